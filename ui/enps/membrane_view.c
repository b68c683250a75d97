// The canvas on which a model is edited and watched.
#include "ui/enps/bench.h"

typedef enum { TOOL_SELECT, TOOL_MEMBRANE, TOOL_VARIABLE, TOOL_ENZYME, TOOL_PROGRAM } Tool;
enum { MOST_PROGRAMS_DRAWN_AT_ONCE = 24, FLOW_MILLISECONDS = 250 };

static const SvTool tools[] = {
    {"sv-pointer-symbolic", N_("Select")},        {"sv-membrane-symbolic", N_("Add Membrane")},
    {"sv-variable-symbolic", N_("Add Variable")}, {"sv-enzyme-symbolic", N_("Add Enzyme")},
    {"sv-program-symbolic", N_("Add Program")},   {NULL}};

static const SvLegendEntry legend[] = {{N_("Fires"), SV_ROLE_IN_HAND},
                                       {N_("Idle"), SV_ROLE_RULED_OUT},
                                       {N_("Consumed"), SV_ROLE_WAITING},
                                       {N_("Changed"), SV_ROLE_SETTLED},
                                       {NULL}};

SvEnpsMembranePicture sv_enps_membrane_picture(const SvEnpsBench *self) {
    const SvEnpsOptions *options = sv_page_options(self->page);
    AdwAnimation *flow = self->membranes.flow;
    return (SvEnpsMembranePicture){
        self->membranes.diagram,
        sv_enps_shown_step(self),
        options->by_phase && !self->document->scene,
        adw_animation_get_state(flow) == ADW_ANIMATION_PLAYING ? adw_animation_get_value(flow) : 1,
        self->membranes.selected,
        self->membranes.hovered};
}

static SvRect bounds(gpointer data) {
    const SvEnpsDiagram *diagram = ((SvEnpsBench *)data)->membranes.diagram;
    return diagram ? sv_enps_diagram_box(diagram, (SvEnpsPart){}) : (SvRect){0, 0, 1, 1};
}

static gpointer capture(gpointer data) {
    SvEnpsBench *self = data;
    SvEnpsMembranePicture picture = sv_enps_membrane_picture(self);
    if (!picture.diagram ||
        picture.diagram->model->program_count + picture.diagram->model->membrane_count / 2 <=
            MOST_PROGRAMS_DRAWN_AT_ONCE)
        return NULL;
    picture.diagram = sv_enps_diagram_ref(self->membranes.diagram);
    picture.step = picture.step ? g_memdup2(picture.step, sv_enps_step_bytes(picture.step)) : NULL;
    return g_memdup2(&picture, sizeof picture);
}

static void draw_scene(SvPaint *paint, gconstpointer picture) {
    sv_enps_draw_membranes(paint, picture);
}

static void free_scene(gpointer data) {
    SvEnpsMembranePicture *picture = data;
    sv_enps_diagram_unref((SvEnpsDiagram *)picture->diagram);
    g_free((gpointer)picture->step);
    g_free(picture);
}

static SvEnpsPart part_at(const SvEnpsBench *self, double x, double y) {
    return sv_enps_diagram_part_at(self->membranes.diagram, (graphene_point_t){(float)x, (float)y});
}

// The membrane that the dragged one would go into, or SV_ENPS_NONE.
static guint32 drop_target(const SvEnpsBench *self, const SvPointer *drag) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    guint32 target = sv_enps_part_membrane(model, part_at(self, drag->x, drag->y));
    return drag->has_dragged && self->membranes.selected.kind == SV_ENPS_PART_MEMBRANE &&
                   sv_enps_can_move_membrane(model, self->membranes.selected.index, target)
               ? target
               : SV_ENPS_NONE;
}

static void draw(SvPaint *paint, gpointer data) {
    SvEnpsBench *self = data;
    SvEnpsMembranePicture picture = sv_enps_membrane_picture(self);
    if (picture.diagram && !paint->has_scene)
        sv_enps_draw_membranes(paint, &picture);
    SvRect skin = bounds(self);
    if (picture.diagram && !picture.diagram->model->variable_count && !paint->is_export)
        sv_paint_text(paint, skin.width / 2, skin.height + 24, 11, SV_ROLE_SECONDARY,
                      SV_TEXT_CENTRED,
                      _("Choose a tool and click in a membrane, or press M, V, E or P"));
    if (!picture.diagram || !picture.selected.kind || paint->is_export)
        return;
    SvRect box = sv_enps_diagram_box(picture.diagram, picture.selected);
    gboolean is_membrane = picture.selected.kind == SV_ENPS_PART_MEMBRANE;
    sv_paint_selection(paint, box, is_membrane ? 16 : 6);
    const SvPointer *drag = &self->membranes.drag;
    if (!is_membrane || drag->action != SV_POINTER_DRAG)
        return;
    guint32 target = drop_target(self, drag);
    if (target != SV_ENPS_NONE) {
        sv_path_rounded(
            paint,
            sv_enps_diagram_box(picture.diagram, (SvEnpsPart){SV_ENPS_PART_MEMBRANE, target}), 16);
        sv_paint_link(paint, SV_ROLE_IN_HAND);
    }
    sv_path_rounded(paint,
                    (SvRect){box.x + drag->x - drag->start_x, box.y + drag->y - drag->start_y,
                             box.width, box.height},
                    16);
    sv_paint_stroke(paint, SV_ROLE_WAITING, 2);
}

// For those who cannot see the ring. A run's own sentence comes first.
static void say_part(SvEnpsBench *self, SvEnpsPart part) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    const char *membrane = model->membranes[sv_enps_part_membrane(model, part)].name;
    if (part.kind == SV_ENPS_PART_PROGRAM) {
        g_autofree char *body =
            sv_enps_span_text(self->document->text, model->programs[part.index].text.body);
        sv_page_say(self->page, _("Program in %s: %s"), membrane, body);
    } else if (part.kind == SV_ENPS_PART_DECLARATION) {
        const SvEnpsDeclaration *declaration = &model->declarations[part.index];
        sv_page_say(self->page, _("%s in %s: %s = %g"),
                    declaration->kind == SV_ENPS_KIND_ENZYME ? _("Enzyme") : _("Variable"),
                    membrane, model->variables[declaration->variable].name, declaration->initial);
    } else {
        sv_page_say(self->page, _("Membrane %s"), membrane);
    }
}

static void select_part(SvEnpsBench *self, SvEnpsPart part) {
    self->membranes.selected = part;
    if (part.kind && !self->snapshot)
        say_part(self, part);
    sv_canvas_invalidate(self->membranes.canvas);
}

static void add(SvEnpsBench *self, Tool tool) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    guint32 membrane = sv_enps_part_membrane(model, self->membranes.selected),
            next = model->membrane_count;
    if (tool != TOOL_MEMBRANE) {
        sv_enps_prompt_add(self, membrane,
                           tool == TOOL_PROGRAM ? SV_ENPS_PART_PROGRAM : SV_ENPS_PART_DECLARATION,
                           tool == TOOL_ENZYME ? SV_ENPS_KIND_ENZYME : SV_ENPS_KIND_VARIABLE);
        return;
    }
    g_auto(SvEnpsEdit) edit = sv_enps_edit(self->document->text);
    g_autofree char *name = sv_enps_fresh_name(model, "m");
    sv_enps_add_membrane(&edit, model, membrane, name);
    if (sv_enps_commit_or_say(self, &edit, _("Add Membrane"), SV_EDIT_PLAIN))
        select_part(self, (SvEnpsPart){SV_ENPS_PART_MEMBRANE, next});
}

static void remove_selected(SvEnpsBench *self) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    SvEnpsPart part = self->membranes.selected;
    guint32 home = sv_enps_part_membrane(model, part);
    g_auto(SvEnpsEdit) edit = sv_enps_edit(self->document->text);
    if (part.kind == SV_ENPS_PART_PROGRAM)
        sv_enps_remove_item(&edit, model->programs[part.index].text.item);
    else if (part.kind == SV_ENPS_PART_DECLARATION)
        sv_enps_remove_declaration(&edit, model, part.index);
    else if (home != model->skin)
        sv_enps_remove_membrane(&edit, model, home);
    if (sv_enps_commit_or_say(self, &edit, _("Delete"), SV_EDIT_PLAIN))
        select_part(self, part.kind == SV_ENPS_PART_MEMBRANE
                              ? (SvEnpsPart){}
                              : (SvEnpsPart){SV_ENPS_PART_MEMBRANE, home});
}

static void move_selected(SvEnpsBench *self, guint32 parent) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    if (parent == SV_ENPS_NONE)
        return;
    g_auto(SvEnpsEdit) edit = sv_enps_edit(self->document->text);
    sv_enps_move_membrane(&edit, model, self->membranes.selected.index, parent);
    sv_enps_commit_or_say(self, &edit, _("Move Membrane"), SV_EDIT_PLAIN);
}

// Into the membrane before it, or out of its parent, as in an outline.
static void shift_selected(SvEnpsBench *self, gboolean inwards) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    guint32 index = self->membranes.selected.index, sibling = SV_ENPS_NONE;
    if (self->membranes.selected.kind != SV_ENPS_PART_MEMBRANE || index == model->skin)
        return;
    guint32 parent = model->membranes[index].parent;
    SV_ENPS_FOR_CHILDREN (child, model, parent)
        sibling = model->membranes[child].next_sibling == index ? child : sibling;
    move_selected(self, inwards ? sibling : model->membranes[parent].parent);
}

static gboolean on_key(gpointer data, guint key, GdkModifierType modifiers) {
    SvEnpsBench *self = data;
    SvEnpsPart part = self->membranes.selected;
    if (!self->membranes.diagram || (modifiers & ~GDK_SHIFT_MASK))
        return FALSE;
    int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
        dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (dx || dy) {
        select_part(self, sv_enps_diagram_part_towards(self->membranes.diagram, part, dx, dy));
        SvRect box = sv_enps_diagram_box(self->membranes.diagram, self->membranes.selected);
        sv_canvas_reveal(self->membranes.canvas,
                         (SvRect){box.x, box.y, MIN(box.width, 200), MIN(box.height, 50)});
        return TRUE;
    }
    switch (key) {
    case GDK_KEY_m: add(self, TOOL_MEMBRANE); break;
    case GDK_KEY_v: add(self, TOOL_VARIABLE); break;
    case GDK_KEY_e: add(self, TOOL_ENZYME); break;
    case GDK_KEY_p: add(self, TOOL_PROGRAM); break;
    case GDK_KEY_i:
    case GDK_KEY_o: shift_selected(self, key == GDK_KEY_i); break;
    case GDK_KEY_t:
        if (part.kind == SV_ENPS_PART_DECLARATION)
            sv_enps_toggle_plotted(self,
                                   sv_enps_shown_model(self)->declarations[part.index].variable);
        break;
    case GDK_KEY_Return: sv_enps_prompt_edit(self, part); break;
    case GDK_KEY_Delete: remove_selected(self); break;
    case GDK_KEY_Escape: select_part(self, (SvEnpsPart){}); break;
    default: return FALSE;
    }
    return TRUE;
}

static void on_menu_item(GSimpleAction *action, GVariant *key, gpointer self) {
    on_key(self, g_variant_get_uint32(key), 0);
}

// Each item stands for a key.
static void pop_up_menu(SvEnpsBench *self, const SvPointer *pointer) {
    static const struct {
        const char *label, *key;
        SvEnpsPartKind only;
    } items[] = {{N_("Edit"), "Return"},
                 {N_("Plot, or Stop Plotting"), "t", SV_ENPS_PART_DECLARATION},
                 {N_("Add Variable"), "v"},
                 {N_("Add Enzyme"), "e"},
                 {N_("Add Program"), "p"},
                 {N_("Add Membrane"), "m"},
                 {N_("Move In"), "i", SV_ENPS_PART_MEMBRANE},
                 {N_("Move Out"), "o", SV_ENPS_PART_MEMBRANE},
                 {N_("Delete"), "Delete"}};
    g_autoptr(GMenu) menu = g_menu_new();
    for (gsize i = 0; i < G_N_ELEMENTS(items); i++) {
        g_autoptr(GMenuItem) item = g_menu_item_new(_(items[i].label), NULL);
        g_menu_item_set_action_and_target(item, "page.membrane-key", "u",
                                          gdk_keyval_from_name(items[i].key));
        g_menu_item_set_attribute(item, "accel", "s", items[i].key);
        if (!items[i].only || items[i].only == self->membranes.selected.kind)
            g_menu_append_item(menu, item);
    }
    sv_canvas_pop_up(self->membranes.canvas,
                     GTK_POPOVER(gtk_popover_menu_new_from_model(G_MENU_MODEL(menu))), pointer->x,
                     pointer->y);
}

static void on_pointer(gpointer data, const SvPointer *pointer) {
    SvEnpsBench *self = data;
    if (!self->membranes.diagram)
        return;
    SvEnpsPart part = pointer->action == SV_POINTER_LEAVE ? (SvEnpsPart){}
                                                          : part_at(self, pointer->x, pointer->y);
    Tool tool = sv_canvas_tool(self->membranes.canvas);
    self->membranes.drag = *pointer;
    if (!sv_enps_same_part(part, self->membranes.hovered))
        sv_canvas_invalidate(self->membranes.canvas);
    self->membranes.hovered = part;
    if (pointer->action == SV_POINTER_PRESS || pointer->action == SV_POINTER_MENU)
        select_part(self, part);
    if (pointer->action == SV_POINTER_MENU)
        pop_up_menu(self, pointer);
    if (pointer->action != SV_POINTER_RELEASE)
        return;
    if (pointer->has_dragged) {
        move_selected(self, drop_target(self, pointer));
    } else if (tool != TOOL_SELECT) {
        sv_canvas_choose_tool(self->membranes.canvas, TOOL_SELECT);
        add(self, tool);
    } else if (pointer->clicks == 2 && part.kind) {
        sv_enps_prompt_edit(self, part);
    } else if (pointer->clicks == 2) {
        add(self, TOOL_MEMBRANE);
    }
}

void sv_enps_update_membrane_view(SvEnpsBench *self) {
    SvEnpsModel *model = sv_enps_shown_model(self);
    g_clear_pointer(&self->membranes.diagram, sv_enps_diagram_unref);
    self->membranes.diagram = model ? sv_enps_diagram_new(model, self->document->text) : NULL;
    self->membranes.hovered = (SvEnpsPart){};
    if (!model || !sv_enps_part_exists(model, self->membranes.selected))
        self->membranes.selected = (SvEnpsPart){};
    sv_canvas_set_hint(self->membranes.canvas,
                       model ? NULL
                             : _("The arena has no group of robots yet: add one in the source"));
    sv_canvas_refit(self->membranes.canvas);
    sv_canvas_invalidate(self->membranes.canvas);
}

void sv_enps_add_membrane_view(SvEnpsBench *self) {
    static const SvView view = {N_("Membrane Diagram"),
                                bounds,
                                draw,
                                capture,
                                draw_scene,
                                free_scene,
                                on_pointer,
                                on_key,
                                1.35};
    SvCanvas *canvas = self->membranes.canvas = sv_canvas_new(&view, self);
    self->membranes.flow = sv_canvas_motion_new(canvas, FLOW_MILLISECONDS);
    sv_canvas_set_tools(canvas, tools);
    sv_canvas_set_legend(canvas, legend);
    sv_page_add_actions(self->page, &(GActionEntry){"membrane-key", on_menu_item, "u"}, 1, self);
    sv_page_add_view(self->page, _("Membranes"), "sv-membrane-symbolic", GTK_WIDGET(canvas));
}
