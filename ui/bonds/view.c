// The molecule's canvas, and the Tutte matrix beside it.
#include "ui/bonds/bench.h"

enum { MATRIX_WIDTH = 250, MATRIX_MARGIN = 14 };

static const SvTool tools[] = {{"sv-pointer-symbolic", N_("Select and Turn")},
                               {"sv-link-symbolic", N_("Draw Atoms and Bonds")},
                               {"sv-ring-symbolic", N_("Draw Rings")},
                               {"edit-clear-symbolic", N_("Erase")},
                               {NULL}};

static const SvLegendEntry step_legend[] = {{N_("Undecided"), SV_ROLE_WAITING, SV_MARK_LINK},
                                            {N_("In hand"), SV_ROLE_IN_HAND, SV_MARK_LINK},
                                            {N_("Matched"), SV_ROLE_SETTLED, SV_MARK_LINK},
                                            {NULL}};
static const SvLegendEntry plain_legend[] = {{N_("Undecided"), SV_ROLE_WAITING, SV_MARK_LINK},
                                             {N_("Pinned"), SV_ROLE_INK, SV_MARK_SQUARE},
                                             {N_("Forbidden"), SV_ROLE_INK, SV_MARK_CROSS},
                                             {NULL}};
static const SvLegendEntry fault_legend[] = {{N_("At fault"), SV_ROLE_CONFLICT, SV_MARK_CROSS},
                                             {NULL}};

static SvRect bounds(gpointer data) {
    const SvMolBench *bench = data;
    const SvMolecule *molecule = sv_mol_bench_shown(bench);
    SvRect rect = sv_mol_scene_bounds(molecule, &bench->camera);
    return molecule->atom_count ? rect : sv_rect_grown(rect, 4 * SV_ANGSTROM);
}

static void draw_cell(SvPaint *paint, const SvMolecule *molecule, const SvCamera *camera) {
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++) {
            if (corner >> axis & 1)
                continue;
            SvVector start = sv_molecule_shift(molecule, corner & 1, corner >> 1 & 1, corner >> 2);
            SvVector from = sv_camera_project(camera, start),
                     to = sv_camera_project(camera, sv_vector_add(start, molecule->lattice[axis]));
            sv_path_line(paint, from.x, from.y, to.x, to.y);
        }
    sv_paint_stroke(paint, SV_ROLE_RULED_OUT, 1);
}

static void outline_atom(SvPaint *paint, const SvMolBench *bench, const SvAtom *atom) {
    SvVector point = sv_camera_project(&bench->camera, atom->position);
    if (sv_rect_has(sv_rect_grown(paint->visible, SV_ANGSTROM), point.x, point.y))
        sv_path_circle(paint, point.x, point.y, sv_ball_radius(atom->element) + 4 / paint->scale);
}

static void outline_bond(SvPaint *paint, const SvMolBench *bench, const SvMolecule *molecule,
                         const guint32 *ends) {
    SvVector from = sv_camera_project(&bench->camera, molecule->atoms[ends[0]].position),
             to = sv_camera_project(&bench->camera, molecule->atoms[ends[1]].position);
    SvVector middle = sv_vector_scale(sv_vector_add(from, to), 0.5);
    double length = MAX(hypot(to.x - from.x, to.y - from.y) - 0.5 * SV_ANGSTROM, 0.3 * SV_ANGSTROM),
           half = 0.23 * SV_ANGSTROM;
    cairo_save(paint->cr);
    cairo_translate(paint->cr, middle.x, middle.y);
    cairo_rotate(paint->cr, atan2(to.y - from.y, to.x - from.x));
    sv_path_rounded(paint, (SvRect){-length / 2, -half, length, 2 * half}, half / 2);
    cairo_restore(paint->cr);
}

static void draw_selection(SvPaint *paint, const SvMolBench *bench, const SvMolecule *molecule) {
    enum { MOST_OUTLINED = 2000 };
    const guint32 *selected = (const guint32 *)bench->selected->data;
    SvPart hovered = bench->hovered;
    if (hovered.kind == SV_PART_ATOM && hovered.number < molecule->atom_count)
        outline_atom(paint, bench, &molecule->atoms[hovered.number]);
    if (hovered.kind == SV_PART_BOND && hovered.number < molecule->bond_count)
        outline_bond(paint, bench, molecule, molecule->bonds[hovered.number].atoms);
    sv_paint_stroke(paint, SV_ROLE_RULED_OUT, 1.5);
    if (bench->bond_is_selected)
        outline_bond(paint, bench, molecule, selected);
    for (guint i = 0; i < bench->selected->len && !bench->bond_is_selected;
         i += 1 + bench->selected->len / MOST_OUTLINED) {
        outline_atom(paint, bench, &molecule->atoms[selected[i]]);
        sv_paint_stroke(paint, SV_ROLE_SELECTED, 2);
    }
    if (bench->region.width > 0)
        sv_path_rounded(paint, bench->region, 0);
    sv_paint_stroke(paint, SV_ROLE_SELECTED, 2);
}

static const SvLegendEntry pair_legend[] = {{N_("Close call"), SV_ROLE_IN_HAND, SV_MARK_ITEM},
                                            {N_("Made"), SV_ROLE_SETTLED, SV_MARK_ITEM},
                                            {N_("Broken"), SV_ROLE_WAITING, SV_MARK_ITEM},
                                            {NULL}};

// The pairs of atoms that the report points to, or NULL.
static const GArray *pairs_in_sight(const SvMolBench *bench) {
    const SvReview *review = sv_mol_report_review(bench, bench->record);
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    return review && outcome && sv_mol_bench_shown(bench) == outcome->molecule ? review->pairs
                                                                               : NULL;
}

static void draw_pairs(SvPaint *paint, const SvMolBench *bench, const SvMolecule *molecule) {
    enum { MOST_DRAWN = 500 };
    const GArray *pairs = pairs_in_sight(bench);
    for (guint i = 0; pairs && i < MIN(pairs->len, MOST_DRAWN); i++) {
        // Those of the reference come first in the list, and are drawn on top.
        const SvPair *pair = &g_array_index(pairs, SvPair, MIN(pairs->len, MOST_DRAWN) - 1 - i);
        if (MAX(pair->atoms[0], pair->atoms[1]) >= molecule->atom_count)
            continue;
        outline_bond(paint, bench, molecule, pair->atoms);
        sv_paint_stroke(paint, pair_legend[MAX((int)pair->kind - SV_PAIR_NEAR_MISS, 0)].role, 2.5);
    }
}

// The aromatic ones, or NULL.
static GArray *rings_in_sight(const SvMolBench *bench) {
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    return outcome && sv_mol_bench_shown(bench) == outcome->molecule ? outcome->rings : NULL;
}

// A molecule that would take longer than a frame to draw.
typedef struct {
    GBytes *molecule;
    GArray *rings;
    SvCamera camera;
    gboolean shows_matching;
} Capture;

static gpointer capture(gpointer data) {
    enum { MOST_ATOMS_DRAWN_AT_ONCE = 50000 };
    SvMolBench *bench = data;
    const SvMolecule *molecule = sv_mol_bench_shown(bench);
    if (molecule->atom_count <= MOST_ATOMS_DRAWN_AT_ONCE)
        return NULL;
    GArray *rings = rings_in_sight(bench);
    Capture taken = {bench->frozen && !bench->preview
                         ? g_bytes_ref(bench->frozen)
                         : sv_mol_record_new(sv_molecule_copy(molecule)),
                     rings ? g_array_ref(rings) : NULL, bench->camera, molecule == &bench->step};
    if (!bench->frozen && !bench->preview)
        bench->frozen = g_bytes_ref(taken.molecule);
    return g_memdup2(&taken, sizeof taken);
}

static void draw_capture(SvPaint *paint, gconstpointer data) {
    const Capture *taken = data;
    sv_mol_paint(paint, g_bytes_get_data(taken->molecule, NULL), taken->rings, &taken->camera,
                 taken->shows_matching);
}

static void free_capture(gpointer data) {
    Capture *taken = data;
    g_bytes_unref(taken->molecule);
    g_clear_pointer(&taken->rings, g_array_unref);
    g_free(taken);
}

static void draw(SvPaint *paint, gpointer data) {
    const SvMolBench *bench = data;
    const SvMolecule *molecule = sv_mol_bench_shown(bench);
    if (molecule->periodic[0] || molecule->periodic[1] || molecule->periodic[2])
        draw_cell(paint, molecule, &bench->camera);
    if (!paint->has_scene)
        sv_mol_paint(paint, molecule, rings_in_sight(bench), &bench->camera,
                     molecule == &bench->step);
    draw_pairs(paint, bench, molecule);
    if (!paint->is_export)
        draw_selection(paint, bench, molecule);
}

static void paint_entries(SvPaint *paint, const SvBondsSnapshot *snapshot, SvRect square,
                          int side) {
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, side, side);
    guint32 *pixels = (guint32 *)cairo_image_surface_get_data(image);
    for (int i = 0; i < side * side; i++) {
        guint shade = snapshot->picture[i / side * SV_TUTTE_PICTURE + i % side];
        SvColour colour =
            shade >= SV_TUTTE_PIXEL_VALUE
                ? sv_cividis(shade / 255.0)
                : sv_theme_colour(&paint->theme,
                                  shade == SV_TUTTE_PIXEL_ZERO ? SV_ROLE_CANVAS : SV_ROLE_GRID);
        pixels[i] = (guint32)(colour.red * 255) << 16 | (guint32)(colour.green * 255) << 8 |
                    (guint32)(colour.blue * 255);
    }
    cairo_surface_mark_dirty(image);
    cairo_save(paint->cr);
    cairo_translate(paint->cr, square.x, square.y);
    cairo_scale(paint->cr, square.width / side, square.height / side);
    cairo_set_source_surface(paint->cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(paint->cr), CAIRO_FILTER_NEAREST);
    cairo_paint(paint->cr);
    cairo_restore(paint->cr);
    cairo_surface_destroy(image);
    for (int i = 0; i < 2 && snapshot->pivot_pixels[i] != SV_NOBODY; i++) {
        double offset = (snapshot->pivot_pixels[i] + 0.5) * square.width / side;
        sv_path_line(paint, square.x, square.y + offset, square.x + square.width,
                     square.y + offset);
        sv_path_line(paint, square.x + offset, square.y, square.x + offset,
                     square.y + square.height);
    }
    sv_paint_stroke(paint, SV_ROLE_IN_HAND, 2);
}

static void draw_matrix(SvPaint *paint, gpointer data) {
    static const SvLegendEntry legend[] = {{N_("Matched rows"), SV_ROLE_GRID, SV_MARK_SQUARE},
                                           {N_("Newest"), SV_ROLE_IN_HAND, SV_MARK_LINK},
                                           {NULL}};
    const SvBondsSnapshot *snapshot = ((const SvMolBench *)data)->snapshot;
    guint count = snapshot ? snapshot->matrix_size : 0;
    double side = MIN(paint->visible.width - 2 * MATRIX_MARGIN, paint->visible.height - 130);
    SvRect square = {(paint->visible.width - side) / 2, (paint->visible.height - side) / 2 - 8,
                     side, side};
    g_autofree char *size = g_strdup_printf(_("%u × %u%s, modulo 2²⁹ − 3"), count, count,
                                            count > SV_TUTTE_PICTURE ? _(", sampled") : "");
    sv_paint_text(paint, square.x, square.y - 34, SV_LABEL_SIZE, SV_ROLE_INK,
                  SV_TEXT_LEFT | SV_TEXT_BOLD,
                  count && !snapshot->is_inverse ? _("Tutte matrix, being inverted")
                                                 : _("Inverse of the Tutte matrix"));
    sv_paint_text(paint, square.x, square.y - 14, 12, SV_ROLE_SECONDARY, SV_TEXT_LEFT,
                  count ? size : _("Shown while pairs are fixed"));
    if (count)
        paint_entries(paint, snapshot, square, (int)MIN(count, SV_TUTTE_PICTURE));
    sv_path_rounded(paint, square, 0);
    sv_paint_stroke(paint, SV_ROLE_GRID, 1);
    if (!count)
        return;
    sv_paint_colour_bar(paint, (SvRect){square.x + 14, square.y + side + 12, side - 54, 8}, "1",
                        "p − 1");
    sv_paint_legend(paint, legend, square.x, square.y + side + 50, TRUE);
}

GtkWidget *sv_mol_view_new(SvMolBench *bench) {
    static const SvView molecule_view = {N_("Molecule"),
                                         bounds,
                                         draw,
                                         capture,
                                         draw_capture,
                                         free_capture,
                                         .pointer = sv_mol_on_pointer,
                                         .key = sv_mol_on_key,
                                         .most_fit_scale = 1.15};
    static const SvView matrix_view = {N_("Tutte Matrix"), .draw = draw_matrix};
    bench->canvas = sv_canvas_new(&molecule_view, bench);
    bench->matrix = sv_canvas_new(&matrix_view, bench);
    sv_canvas_set_tools(bench->canvas, tools);
    sv_canvas_add_overlay(bench->canvas, sv_mol_tool_options_new(bench), GTK_ALIGN_END,
                          GTK_ALIGN_START);
    g_object_set(bench->canvas, "hexpand", TRUE, NULL);
    g_object_set(bench->matrix, "width-request", MATRIX_WIDTH, "hexpand", FALSE, NULL);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    for (int i = 0; i < 2; i++) {
        gtk_box_append(GTK_BOX(box), GTK_WIDGET(i ? bench->matrix : bench->canvas));
        sv_page_add_picture(bench->page, i ? bench->matrix : bench->canvas);
    }
    return box;
}

void sv_mol_view_refresh(SvMolBench *bench) {
    const SvMolecule *molecule = sv_mol_bench_shown(bench);
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    const SvBondsOptions *options = sv_page_options(bench->page);
    gboolean has_marks = FALSE;
    for (guint32 i = 0; i < molecule->bond_count && !has_marks; i++)
        has_marks = molecule->bonds[i].order == SV_ORDER_UNDECIDED ||
                    molecule->bonds[i].flags & SV_BOND_PINNED;
    sv_canvas_set_legend(bench->canvas, bench->snapshot             ? step_legend
                                        : outcome && outcome->fault ? fault_legend
                                        : pairs_in_sight(bench)     ? pair_legend
                                        : has_marks                 ? plain_legend
                                                                    : NULL);
    sv_canvas_set_hint(bench->canvas,
                       molecule->atom_count ? NULL
                       : molecule->unreadable
                           ? molecule->unreadable
                           : _("Draw atoms and rings with the tools, or choose Build"));
    gtk_widget_set_visible(GTK_WIDGET(bench->matrix), options->method == SV_BONDS_METHOD_TUTTE);
    g_clear_pointer(&bench->frozen, g_bytes_unref);
    sv_canvas_invalidate(bench->canvas);
    sv_canvas_redraw(bench->matrix);
}
