#include "ui/bonds/paint.h"

constexpr double STICK = 0.08 * SV_ANGSTROM;
constexpr double GAP = 0.17 * SV_ANGSTROM;

typedef struct {
    SvPaint *paint;
    cairo_t *cr;
    const SvMolScene *scene;
    const SvMolColours *colours;
    double pixel; // in canvas units
} Painter;

static SvColour fogged(const Painter *p, SvColour colour, double depth) {
    return sv_mol_mix(colour, p->colours->canvas, sv_mol_scene_fog(p->scene, depth));
}

static void use(const Painter *p, SvColour colour, double alpha) {
    cairo_set_source_rgba(p->cr, colour.red, colour.green, colour.blue, alpha);
}

static void add_circle(const Painter *p, double x, double y, double radius) {
    cairo_new_sub_path(p->cr);
    cairo_arc(p->cr, x, y, radius, 0, 2 * G_PI);
}

static void stroke(const Painter *p, double width, gboolean dashed) {
    cairo_set_line_width(p->cr, MAX(width, p->pixel));
    cairo_set_line_cap(p->cr,
                       dashed || width < 3 * p->pixel ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
    cairo_set_dash(p->cr, (double[]){0.13 * SV_ANGSTROM, 0.08 * SV_ANGSTROM}, dashed ? 2 : 0, 0);
    cairo_stroke(p->cr);
}

static void add_line(const Painter *p, SvVector from, SvVector to, SvVector aside, double offset) {
    cairo_move_to(p->cr, from.x + aside.x * offset, from.y + aside.y * offset);
    cairo_line_to(p->cr, to.x + aside.x * offset, to.y + aside.y * offset);
}

// A pin is a square, and a forbidden bond a cross.
static void paint_bond_mark(const Painter *p, const SvBond *bond, SvVector middle) {
    double size = 0.13 * SV_ANGSTROM;
    if (bond->order == SV_ORDER_FORBIDDEN) {
        for (int slope = -1; slope <= 1; slope += 2) {
            cairo_move_to(p->cr, middle.x - size, middle.y - slope * size);
            cairo_line_to(p->cr, middle.x + size, middle.y + slope * size);
        }
        use(p, p->colours->ink, 1);
        stroke(p, STICK * 0.7, FALSE);
    } else if (bond->flags & SV_BOND_PINNED) {
        cairo_rectangle(p->cr, middle.x - size, middle.y - size, 2 * size, 2 * size);
        cairo_fill(p->cr);
    }
}

static void paint_stick(const Painter *p, const SvBond *bond, SvVector from, SvVector to) {
    SvVector aside = sv_vector_unit(sv_vector(from.y - to.y, to.x - from.x, 0));
    SvVector middle = sv_vector_scale(sv_vector_add(from, to), 0.5);
    gboolean in_hand = bond->flags & SV_BOND_IN_HAND;
    SvColour colour = sv_mol_colour_of_bond(p->colours, bond);
    use(p, in_hand ? colour : fogged(p, colour, middle.z), in_hand ? 0.25 : 1);
    if (in_hand) {
        add_line(p, from, to, aside, 0);
        stroke(p, 5.5 * STICK, FALSE);
        use(p, colour, 1);
    }
    int lines = bond->order == SV_ORDER_TRIPLE                                       ? 3
                : bond->order == SV_ORDER_DOUBLE || bond->order == SV_ORDER_AROMATIC ? 2
                                                                                     : 1;
    gboolean is_faint = !sv_bond_is_covalent(bond) || bond->order == SV_ORDER_UNDECIDED;
    for (int line = 0; line < lines; line++) {
        add_line(p, from, to, aside, (line - (lines - 1) / 2.0) * GAP);
        stroke(p, is_faint ? 0.7 * STICK : STICK,
               is_faint || (line && bond->order == SV_ORDER_AROMATIC));
    }
    if (bond->flags & SV_BOND_RESONATES && !(bond->flags & SV_BOND_AROMATIC)) {
        add_line(p, from, to, aside, (lines + 1) / 2.0 * GAP);
        stroke(p, 0.4 * STICK, TRUE);
    }
    paint_bond_mark(p, bond, middle);
}

// A stick runs from the surface of one ball to the other's. Across the cell it is two stubs.
static void paint_bond(const Painter *p, const SvBond *bond) {
    const SvMolecule *molecule = p->scene->molecule;
    gboolean crosses = sv_bond_crosses_cell(bond);
    for (int end = 0; end <= crosses; end++) {
        const SvAtom *atom = &molecule->atoms[bond->atoms[end]],
                     *other = &molecule->atoms[bond->atoms[!end]];
        SvVector reach =
            sv_vector_scale(sv_molecule_bond_vector(molecule, bond, bond->atoms[0]), end ? -0.6
                                                                                     : crosses ? 0.6
                                                                                               : 1);
        SvVector from = p->scene->points[bond->atoms[end]],
                 to = sv_camera_project(p->scene->camera, sv_vector_add(atom->position, reach));
        SvVector along = sv_vector_unit(sv_vector_subtract(to, from));
        paint_stick(p, bond, sv_vector_step(from, along, sv_ball_radius(atom->element)),
                    sv_vector_step(to, along, crosses ? 0 : -sv_ball_radius(other->element)));
    }
}

static void paint_ring(const Painter *p, const SvRing *ring) {
    SvVector centre = {}, first = {}, second = {};
    for (guint i = 0; i < ring->size; i++) {
        if (sv_bond_crosses_cell(&p->scene->molecule->bonds[ring->bonds[i]]))
            return;
        SvVector point = p->scene->points[ring->atoms[i]];
        double angle = 2 * G_PI * i / ring->size, share = 1.0 / ring->size;
        centre = sv_vector_step(centre, point, share);
        first = sv_vector_step(first, point, share * cos(angle));
        second = sv_vector_step(second, point, share * sin(angle));
    }
    enum { CORNERS = 24 };
    for (int i = 0; i < CORNERS; i++) {
        SvVector point = sv_vector_step(sv_vector_step(centre, first, cos(2 * G_PI * i / CORNERS)),
                                        second, sin(2 * G_PI * i / CORNERS));
        cairo_line_to(p->cr, point.x, point.y);
    }
    cairo_close_path(p->cr);
    use(p, fogged(p, sv_mol_mix(p->colours->stick, p->colours->canvas, 0.35), centre.z), 1);
    stroke(p, 0.35 * STICK, FALSE);
}

static void write_label(const Painter *p, const char *text, double x, double y, double size,
                        SvRole role) {
    sv_paint_text(p->paint, x, y, size, role, SV_TEXT_BOLD, text);
    cairo_new_path(p->cr);
}

// Its charge and unpaired electrons stand on a disc beside an atom; a pinned charge is ink.
static void paint_badge(const Painter *p, const SvAtom *atom, SvVector point, double radius) {
    gboolean is_pinned = atom->flags & SV_ATOM_PINNED;
    char text[16] = "";
    if (ABS(atom->charge) > 1 || (is_pinned && !atom->charge))
        g_snprintf(text, sizeof text, "%d", ABS(atom->charge));
    g_strlcat(text, atom->charge > 0 ? "+" : atom->charge < 0 ? "−" : "", sizeof text);
    g_strlcat(text, atom->unpaired > 1 ? "••" : atom->unpaired ? "•" : "", sizeof text);
    double x = point.x + radius * 0.95, y = point.y - radius * 0.95, size = 0.19 * SV_ANGSTROM;
    add_circle(p, x, y, size);
    use(p, is_pinned ? p->colours->ink : p->colours->canvas, 1);
    cairo_fill_preserve(p->cr);
    use(p, p->colours->ink, 1);
    stroke(p, 0.3 * STICK, FALSE);
    write_label(p, text, x, y,
                MAX(size * (g_utf8_strlen(text, -1) > 1 ? 1.25 : 1.7), 9.1 * p->pixel),
                is_pinned ? SV_ROLE_CANVAS : SV_ROLE_INK);
}

static void paint_atom(const Painter *p, guint32 number) {
    static const SvColour white = {1, 1, 1}, black = {0, 0, 0};
    const SvAtom *atom = &p->scene->molecule->atoms[number];
    SvVector point = p->scene->points[number];
    double radius = sv_ball_radius(atom->element);
    SvColour colour = sv_element_colour(atom->element);
    const SvColour *state = sv_mol_colour_of_atom(p->colours, atom);
    gboolean is_marked = atom->flags & (SV_ATOM_IN_HAND | SV_ATOM_AT_FAULT);
    if (is_marked) {
        add_circle(p, point.x, point.y, radius + 2.4 * STICK);
        use(p, *state, 0.25);
        cairo_fill(p->cr);
    }
    // Two discs cost half as much as a disc and its outline.
    double rim = MAX(is_marked ? STICK : state ? 0.7 * STICK : 0.3 * STICK, p->pixel);
    add_circle(p, point.x, point.y, radius + rim / 2);
    use(p, is_marked ? *state : fogged(p, state ? *state : sv_mol_mix(colour, black, 0.5), point.z),
        1);
    cairo_fill(p->cr);
    add_circle(p, point.x, point.y, radius - rim / 2);
    use(p, fogged(p, colour, point.z), 1);
    cairo_fill(p->cr);
    char label[8];
    g_strlcpy(label,
              atom->element == SV_C || atom->element == SV_H ? ""
                                                             : sv_elements[atom->element].symbol,
              sizeof label);
    if (*label && atom->hydrogens)
        g_strlcat(label,
                  atom->hydrogens == 1   ? "H"
                  : atom->hydrogens == 2 ? "H₂"
                  : atom->hydrogens == 3 ? "H₃"
                                         : "H₄",
                  sizeof label);
    if (atom->flags & SV_ATOM_AT_FAULT)
        g_strlcpy(label, "×", sizeof label);
    if (*label) {
        gboolean is_light = colour.red + 2 * colour.green > 1.8;
        write_label(p, label, point.x, point.y,
                    radius * (2.9 / (1.4 + (double)g_utf8_strlen(label, -1))),
                    is_light == p->paint->theme.dark ? SV_ROLE_CANVAS : SV_ROLE_INK);
    } else if (radius > 5 * p->pixel) {
        add_circle(p, point.x - 0.3 * radius, point.y - 0.3 * radius, 0.36 * radius);
        use(p, fogged(p, sv_mol_mix(colour, white, 0.35), point.z), 1);
        cairo_fill(p->cr);
    }
    if (atom->charge || atom->unpaired || atom->flags & SV_ATOM_PINNED)
        paint_badge(p, atom, point, radius);
}

void sv_mol_paint_shapes(SvPaint *paint, const SvMolScene *scene, const SvMolColours *colours) {
    cairo_t *cr = paint->cr;
    Painter p = {paint, cr, scene, colours, 1 / paint->scale};
    cairo_save(cr);
    cairo_new_path(cr);
    for (const SvPart *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        if (part->kind == SV_PART_ATOM)
            paint_atom(&p, part->number);
        else if (part->kind == SV_PART_BOND)
            paint_bond(&p, &scene->molecule->bonds[part->number]);
        else
            paint_ring(&p, &g_array_index(scene->rings, SvRing, part->number));
    }
    cairo_restore(cr);
}
