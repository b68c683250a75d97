// What the pointer and the keys do on the canvas.
#include "engine/bonds/edit.h"
#include "engine/bonds/tidy.h"
#include "ui/bonds/bench.h"
#include "ui/widgets.h"

static const char *const elements[] = {"C",  "H",  "N", "O", "S",  "P", "F",
                                       "Cl", "Br", "I", "B", "Si", NULL};

constexpr double RADIANS_PER_PIXEL = 0.01;
constexpr double KEY_RADIANS = 0.15;
constexpr double SLACK_PIXELS = 3;

GtkWidget *sv_mol_tool_options_new(SvMolBench *bench) {
    GtkWidget *box =
        g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"linked", NULL}, NULL);
    bench->element_choice = gtk_drop_down_new_from_strings(elements);
    GtkStringList *ring_sizes = gtk_string_list_new(NULL);
    for (int size = 3; size <= 8; size++)
        gtk_string_list_take(ring_sizes, g_strdup_printf(_("%d-ring"), size));
    bench->ring_choice = gtk_drop_down_new(G_LIST_MODEL(ring_sizes), NULL);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(bench->ring_choice), 6 - 3);
    for (int i = 0; i < 2; i++) {
        GtkWidget *choice = i ? bench->ring_choice : bench->element_choice;
        sv_widget_name(choice, i ? _("Ring to Draw") : _("Element to Draw"));
        gtk_widget_set_tooltip_text(choice, i ? _("Ring to Draw") : _("Element to Draw"));
        gtk_box_append(GTK_BOX(box), choice);
    }
    return box;
}

static guint chosen_element(const SvMolBench *bench) {
    const char *symbol = elements[gtk_drop_down_get_selected(GTK_DROP_DOWN(bench->element_choice))];
    return sv_element_find(symbol, strlen(symbol));
}

static guint chosen_ring(const SvMolBench *bench) {
    return 3 + gtk_drop_down_get_selected(GTK_DROP_DOWN(bench->ring_choice));
}

static SvPart pick(const SvMolBench *bench, const SvMolecule *molecule, const SvPointer *pointer) {
    return sv_mol_scene_pick(molecule, &bench->camera, pointer->x, pointer->y,
                             SLACK_PIXELS / pointer->scale);
}

static gboolean is_selected(const SvMolBench *bench, SvPart part) {
    for (guint i = 0; i < bench->selected->len && part.kind == SV_PART_ATOM; i++)
        if (g_array_index(bench->selected, guint32, i) == part.number)
            return !bench->bond_is_selected;
    return FALSE;
}

static void move_selection(const SvMolBench *bench, SvMolecule *molecule,
                           const SvPointer *pointer) {
    SvVector start = sv_camera_unproject(&bench->camera, pointer->start_x, pointer->start_y,
                                         bench->camera.centre);
    SvVector shift = sv_vector_subtract(
        sv_camera_unproject(&bench->camera, pointer->x, pointer->y, start), start);
    for (guint i = 0; i < bench->selected->len; i++) {
        SvAtom *atom = &molecule->atoms[g_array_index(bench->selected, guint32, i)];
        atom->position = sv_vector_add(atom->position, shift);
    }
}

// To the atom under the pointer, or to a new one a bond away at a multiple of 30 degrees.
static void draw_bond(const SvMolBench *bench, SvMolecule *molecule, const SvPointer *pointer) {
    const SvCamera *camera = &bench->camera;
    SvPart target = pick(bench, molecule, pointer);
    guint element = chosen_element(bench);
    guint32 from = bench->pressed.kind == SV_PART_ATOM
                       ? bench->pressed.number
                       : sv_edit_place_atom(molecule, element,
                                            sv_camera_unproject(camera, pointer->start_x,
                                                                pointer->start_y, camera->centre));
    if (target.kind != SV_PART_ATOM) {
        SvVector start = molecule->atoms[from].position, seen = sv_camera_project(camera, start);
        double angle =
            round(atan2(pointer->y - seen.y, pointer->x - seen.x) / (G_PI / 6)) * (G_PI / 6);
        double length =
            SV_ANGSTROM * (molecule->is_flat
                               ? SV_DRAWN_BOND
                               : sv_bond_lengths(molecule->atoms[from].element, element).single);
        target.number =
            sv_edit_place_atom(molecule, element,
                               sv_camera_unproject(camera, seen.x + length * cos(angle),
                                                   seen.y + length * sin(angle), start));
    }
    if (target.number != from)
        sv_edit_join(molecule, from, target.number);
}

static void select_region(SvMolBench *bench, gboolean extends) {
    const SvMolecule *molecule = sv_mol_bench_shown(bench);
    g_autofree guint8 *was_selected = g_new0(guint8, molecule->atom_count + 1);
    for (guint i = 0; i < bench->selected->len && extends; i++)
        was_selected[g_array_index(bench->selected, guint32, i)] = TRUE;
    g_array_set_size(bench->selected, 0);
    for (guint32 atom = 0; atom < molecule->atom_count; atom++) {
        SvVector point = sv_camera_project(&bench->camera, molecule->atoms[atom].position);
        if (was_selected[atom] || sv_rect_has(bench->region, point.x, point.y))
            g_array_append_val(bench->selected, atom);
    }
    bench->region = (SvRect){};
    sv_mol_select(bench, (SvPart){SV_PART_NONE}, TRUE);
}

typedef enum { TURN, REGION, MOVE, BOND } Gesture;

// In space a plain drag turns, so that only an atom that was selected first can be moved by
// mistake.
static Gesture gesture_of(const SvMolBench *bench, const SvPointer *pointer) {
    gboolean is_flat = sv_mol_bench_record(bench)->is_flat,
             on_atom = bench->pressed.kind == SV_PART_ATOM;
    if (sv_canvas_tool(bench->canvas) == SV_MOL_DRAW && (is_flat || on_atom))
        return BOND;
    if (on_atom && (is_flat || is_selected(bench, bench->pressed)))
        return MOVE;
    return is_flat || pointer->modifiers & GDK_SHIFT_MASK ? REGION : TURN;
}

static void drag(SvMolBench *bench, const SvPointer *pointer) {
    Gesture gesture = gesture_of(bench, pointer);
    g_clear_pointer(&bench->preview, sv_molecule_free);
    sv_canvas_invalidate(bench->canvas);
    if (gesture == TURN) {
        double radians = RADIANS_PER_PIXEL * pointer->scale;
        bench->camera = bench->camera_at_press;
        sv_camera_turn(&bench->camera, (pointer->x - pointer->start_x) * radians,
                       (pointer->y - pointer->start_y) * radians);
    } else if (gesture == REGION) {
        bench->region = sv_rect_between(pointer->start_x, pointer->start_y, pointer->x, pointer->y);
    } else {
        if (gesture == MOVE && !is_selected(bench, bench->pressed))
            sv_mol_select(bench, bench->pressed, FALSE);
        bench->preview = sv_molecule_copy(sv_mol_bench_shown(bench));
        (gesture == MOVE ? move_selection : draw_bond)(bench, bench->preview, pointer);
    }
}

static void drop(SvMolBench *bench, const SvPointer *pointer) {
    Gesture gesture = gesture_of(bench, pointer);
    g_clear_pointer(&bench->preview, sv_molecule_free);
    sv_canvas_invalidate(bench->canvas);
    if (gesture == REGION)
        select_region(bench, pointer->modifiers & GDK_SHIFT_MASK);
    if (gesture != MOVE && gesture != BOND)
        return;
    SvMolecule *molecule = sv_mol_edit_begin(bench);
    (gesture == MOVE ? move_selection : draw_bond)(bench, molecule, pointer);
    sv_mol_edit_commit(bench, molecule, gesture == MOVE ? _("Move") : _("Add Bond"));
}

// Free, then pinned as single, double and triple.
static void cycle_order(SvMolBench *bench) {
    const SvMolecule *record = sv_mol_bench_record(bench);
    guint32 bond = sv_mol_selected_bond(bench, record);
    guint order = bond != SV_NOBODY && record->bonds[bond].flags & SV_BOND_PINNED
                      ? record->bonds[bond].order
                      : 0;
    sv_mol_pin_order(bench, order == SV_ORDER_TRIPLE ? SV_ORDER_UNDECIDED
                                                     : order % SV_ORDER_UNDECIDED + 1);
}

static void draw_at(SvMolBench *bench, SvPart part, const SvPointer *pointer) {
    guint element = chosen_element(bench);
    if (part.kind == SV_PART_BOND) {
        cycle_order(bench);
    } else if (part.kind == SV_PART_ATOM) {
        (sv_mol_bench_shown(bench)->atoms[part.number].element == element
             ? sv_mol_grow
             : sv_mol_set_element)(bench, element);
    } else {
        SvMolecule *molecule = sv_mol_edit_begin(bench);
        sv_edit_place_atom(
            molecule, element,
            sv_camera_unproject(&bench->camera, pointer->x, pointer->y, bench->camera.centre));
        sv_mol_edit_commit(bench, molecule, _("Add Atom"));
    }
}

static void click(SvMolBench *bench, const SvPointer *pointer) {
    SvMolTool tool = sv_canvas_tool(bench->canvas);
    SvPart part = pick(bench, sv_mol_bench_shown(bench), pointer);
    sv_mol_select(bench, part, tool == SV_MOL_SELECT && pointer->modifiers & GDK_SHIFT_MASK);
    if (tool == SV_MOL_ERASE)
        sv_mol_delete(bench);
    else if (tool == SV_MOL_RING)
        sv_mol_add_ring(bench, chosen_ring(bench), pointer->x, pointer->y);
    else if (tool == SV_MOL_DRAW || pointer->clicks == 2)
        draw_at(bench, part, pointer);
}

static void show_menu(SvMolBench *bench, const SvPointer *pointer) {
    static const char *const bond_items[] = {N_("Pin as Single"),
                                             "page.order(1)",
                                             N_("Pin as Double"),
                                             "page.order(2)",
                                             N_("Pin as Triple"),
                                             "page.order(3)",
                                             N_("Forbid"),
                                             "page.order(0)",
                                             N_("Free"),
                                             "page.order(8)",
                                             N_("Delete"),
                                             "page.delete",
                                             NULL};
    static const char *const atom_items[] = {N_("Pin as +1"),
                                             "page.charge(1)",
                                             N_("Pin as Neutral"),
                                             "page.charge(0)",
                                             N_("Pin as −1"),
                                             "page.charge(-1)",
                                             N_("Free"),
                                             "page.free-charge",
                                             N_("Delete"),
                                             "page.delete",
                                             NULL};
    static const char *const other_items[] = {N_("Add Hydrogens"), "page.hydrogens", N_("Tidy"),
                                              "page.tidy", NULL};
    SvPart part = pick(bench, sv_mol_bench_shown(bench), pointer);
    if (!is_selected(bench, part))
        sv_mol_select(bench, part, FALSE);
    g_autoptr(GMenu) menu = g_menu_new();
    for (const char *const *item = part.kind == SV_PART_BOND ? bond_items
                                   : part.kind               ? atom_items
                                                             : other_items;
         *item; item += 2)
        g_menu_append(menu, _(item[0]), item[1]);
    sv_canvas_pop_up(bench->canvas,
                     GTK_POPOVER(gtk_popover_menu_new_from_model(G_MENU_MODEL(menu))), pointer->x,
                     pointer->y);
}

void sv_mol_on_pointer(gpointer data, const SvPointer *pointer) {
    SvMolBench *bench = data;
    bench->hovered = (SvPart){SV_PART_NONE};
    switch (pointer->action) {
    case SV_POINTER_HOVER: bench->hovered = pick(bench, sv_mol_bench_shown(bench), pointer); break;
    case SV_POINTER_PRESS:
        bench->pressed = pick(bench, sv_mol_bench_shown(bench), pointer);
        bench->camera_at_press = bench->camera;
        break;
    case SV_POINTER_DRAG: drag(bench, pointer); break;
    case SV_POINTER_RELEASE: (pointer->has_dragged ? drop : click)(bench, pointer); break;
    case SV_POINTER_MENU: show_menu(bench, pointer); break;
    default: break;
    }
}

// The nearest atom that lies that way on the screen.
static void move_focus(SvMolBench *bench, double right, double down, gboolean extends) {
    const SvMolecule *molecule = sv_mol_bench_shown(bench);
    guint32 from = bench->selected->len
                       ? g_array_index(bench->selected, guint32, bench->selected->len - 1)
                       : SV_NOBODY,
            best = SV_NOBODY;
    SvVector start = from == SV_NOBODY
                         ? sv_vector(-right, -down, 0)
                         : sv_camera_project(&bench->camera, molecule->atoms[from].position);
    double least = INFINITY;
    for (guint32 atom = 0; atom < molecule->atom_count; atom++) {
        SvVector offset = sv_vector_subtract(
            sv_camera_project(&bench->camera, molecule->atoms[atom].position), start);
        double ahead = offset.x * right + offset.y * down,
               cost = 2 * sv_vector_length(offset) - ahead;
        if ((ahead > 0.5 || from == SV_NOBODY) && cost < least) {
            least = cost;
            best = atom;
        }
    }
    if (best == SV_NOBODY)
        return;
    sv_mol_select(bench, (SvPart){SV_PART_ATOM, best}, extends);
    SvVector point = sv_camera_project(&bench->camera, molecule->atoms[best].position);
    sv_canvas_reveal(bench->canvas, sv_rect_grown((SvRect){point.x, point.y}, SV_ANGSTROM));
}

static void nudge_charge(SvMolBench *bench, int change) {
    if (bench->selected->len)
        sv_mol_pin_charge(
            bench, TRUE,
            sv_mol_bench_shown(bench)->atoms[g_array_index(bench->selected, guint32, 0)].charge +
                change);
}

static gboolean on_edit_key(SvMolBench *bench, guint key) {
    static const char letters[] = "chnospflbi"; // in the order of `elements`
    const char *letter = key > ' ' && key < 128 ? strchr(letters, (int)key) : NULL;
    if (letter) {
        gtk_drop_down_set_selected(GTK_DROP_DOWN(bench->element_choice), letter - letters);
        sv_mol_set_element(bench, chosen_element(bench));
        return TRUE;
    }
    switch (key) {
    case '1':
    case '2':
    case '3': sv_mol_pin_order(bench, key - '0'); break;
    case 'x': sv_mol_pin_order(bench, SV_ORDER_FORBIDDEN); break;
    case '0':
        bench->selected->len == 2 ? sv_mol_pin_order(bench, SV_ORDER_UNDECIDED)
                                  : sv_mol_pin_charge(bench, FALSE, 0);
        break;
    case '+':
    case '-': nudge_charge(bench, key == '+' ? 1 : -1); break;
    case 'r':
        bench->bond_is_selected =
            sv_mol_selected_bond(bench, sv_mol_bench_shown(bench)) != SV_NOBODY;
        sv_mol_add_ring(bench, chosen_ring(bench), 0, 0);
        break;
    case ',':
    case '.': sv_mol_bench_browse(bench, key == '.' ? 1 : -1); break;
    case GDK_KEY_Return: sv_mol_grow(bench, chosen_element(bench)); break;
    case GDK_KEY_Delete:
    case GDK_KEY_BackSpace: sv_mol_delete(bench); break;
    case GDK_KEY_Escape: sv_mol_select(bench, (SvPart){SV_PART_NONE}, FALSE); break;
    default: return FALSE;
    }
    return TRUE;
}

gboolean sv_mol_on_key(gpointer data, guint key, GdkModifierType modifiers) {
    SvMolBench *bench = data;
    int right = (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
        down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (!right && !down)
        return !(modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) && on_edit_key(bench, key);
    if (!(modifiers & GDK_CONTROL_MASK)) {
        move_focus(bench, right, down, modifiers & GDK_SHIFT_MASK);
    } else if (!sv_mol_bench_record(bench)->is_flat) {
        sv_camera_turn(&bench->camera, right * KEY_RADIANS, down * KEY_RADIANS);
        sv_canvas_invalidate(bench->canvas);
    }
    return TRUE;
}
