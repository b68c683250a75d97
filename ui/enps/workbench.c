// The Membranes workbench.
#include "engine/enps/formats.h"
#include "ui/enps/bench.h"
#include "ui/page.h"

// A larger model needs the room that the drawer would take.
enum { FEW_PROGRAMS = 12 };
enum { MODEL_PACE = 5, ARENA_PACE = 50, ARENA_TICKS = 3000 };

SvEnpsModel *sv_enps_shown_model(const SvEnpsBench *self) {
    const SvEnpsScene *scene = self->document->scene;
    return !scene               ? self->document->model
           : scene->groups->len ? sv_enps_scene_group(scene, self->group)->model
                                : NULL;
}

gboolean sv_enps_commit(SvEnpsBench *self, SvEnpsEdit *edit, const char *label, SvEdit kind,
                        GError **error) {
    g_autofree char *text = sv_enps_edit_finish(edit);
    if (g_str_equal(text, self->document->text))
        return TRUE;
    SvEnpsDocument *document = sv_enps_document_new(text, error);
    if (document)
        sv_page_commit(self->page, document, label, kind);
    return document != NULL;
}

gboolean sv_enps_commit_or_say(SvEnpsBench *self, SvEnpsEdit *edit, const char *label,
                               SvEdit kind) {
    g_autoptr(GError) error = NULL;
    if (!sv_enps_commit(self, edit, label, kind, &error))
        sv_page_say(self->page, _("Nothing was changed, since then %s"), error->message);
    return !error;
}

void sv_enps_choose_group(SvEnpsBench *self, guint group) {
    if (group == self->group)
        return;
    self->group = group;
    self->membranes.selected = (SvEnpsPart){};
    const SvEnpsGroup *chosen = sv_enps_scene_group(self->document->scene, group);
    if (self->arena.selected.kind != SV_ENPS_THING_ROBOT ||
        sv_enps_scene_group_of(self->document->scene, self->arena.selected.index) != group) {
        self->arena.selected = (SvEnpsThing){};
        sv_page_set_option(self->page, "robot", chosen->first_robot);
    }
    sv_enps_update_membrane_view(self);
    sv_enps_update_arena_view(self);
    sv_enps_update_wiring_panel(self);
    sv_enps_replot(self);
}

static void arrange_for_first_document(SvEnpsBench *self) {
    const SvEnpsScene *scene = self->document->scene;
    gboolean sweeps = *sv_enps_note(self, SV_ENPS_NOTE_ACROSS) != '\0';
    sv_page_show_view(self->page, scene ? _("Arena") : sweeps ? _("Sweep") : _("Membranes"));
    sv_page_open_drawer(self->page,
                        scene ? scene->robot_count == 1
                              : !sweeps && self->document->model->program_count <= FEW_PROGRAMS);
    // A model's pace and length would hardly move a robot. Examples bring their own.
    if (scene && sv_page_pace(self->page) == MODEL_PACE) {
        sv_page_set_pace(self->page, ARENA_PACE);
        sv_page_set_option(self->page, "steps", ARENA_TICKS);
    }
}

static void document_changed(gpointer data) {
    static const char *const arena_options[] = {"repeats", "rank", "noise", "shift", "turn"};
    SvEnpsBench *self = data;
    SvEnpsDocument *old = self->document;
    self->document = sv_enps_document_ref(sv_page_document(self->page));
    const SvEnpsScene *scene = self->document->scene;
    self->group = scene && self->group < scene->groups->len ? self->group : 0;
    gboolean changes_kind = !old || !old->scene != !scene;
    if (changes_kind) {
        sv_page_set_view_visible(self->page, _("Arena"), scene != NULL);
        sv_page_set_view_visible(self->page, _("Sweep"), !scene);
        sv_page_show_option(self->page, "phases", !scene);
        for (gsize i = 0; i < G_N_ELEMENTS(arena_options); i++)
            sv_page_show_option(self->page, arena_options[i], scene != NULL);
    }
    sv_enps_update_settings(self, old);
    if (!old)
        arrange_for_first_document(self);
    sv_enps_update_membrane_view(self);
    sv_enps_update_arena_view(self);
    sv_enps_update_wiring_panel(self);
    sv_enps_update_ranking(self);
    if (!self->snapshot) {
        sv_enps_begin_history(self, NULL, FALSE);
        sv_enps_show(self, NULL);
    }
    g_clear_pointer(&old, sv_enps_document_unref);
}

static void option_changed(gpointer data, const SvOption *option) {
    SvEnpsBench *self = data;
    if (g_str_equal(option->name, "robot"))
        sv_enps_replot(self);
    if (g_str_equal(option->name, "rank"))
        sv_enps_update_ranking(self);
    sv_canvas_invalidate(self->membranes.canvas);
}

static gpointer open_page(SvPage *page) {
    static const char *const hidden[] = {"last", "robot"};
    SvEnpsBench *self = g_new0(SvEnpsBench, 1);
    self->page = page;
    sv_enps_add_arena_view(self);
    sv_enps_add_membrane_view(self);
    sv_enps_add_sweep_view(self);
    sv_enps_add_history(self);
    sv_page_add_drawer(page, _("Robot"), GTK_WIDGET(self->arena.inset));
    sv_enps_add_wiring_panel(self);
    sv_enps_add_settings(self);
    sv_enps_add_ranking(self);
    for (gsize i = 0; i < G_N_ELEMENTS(hidden); i++)
        sv_page_show_option(page, hidden[i], FALSE);
    return self;
}

static void close_page(gpointer data) {
    SvEnpsBench *self = data;
    g_clear_object(&self->membranes.flow);
    g_clear_pointer(&self->membranes.diagram, sv_enps_diagram_unref);
    g_clear_pointer(&self->history, sv_enps_history_unref);
    g_clear_pointer(&self->settings.inputs, g_bytes_unref);
    g_ptr_array_unref(self->arena.trails);
    g_array_unref(self->plotted);
    sv_enps_clear_ranking(self);
    g_free(self->wiring.shape);
    sv_enps_document_unref(self->document);
    g_free(self);
}

static void draw_card(SvPaint *paint) {
    static const char text[] =
        "s={H={Skin,Cell};structure=[Skin [Cell]Cell ]Skin; Skin={var={x};var0=(4);};"
        "Cell={var={y};E={e};E0=(9);var0=(3);pr={2*y [e ->] 1|x + 2|y};};}";
    g_autoptr(SvEnpsModel) model = sv_enps_read_pep(text, strlen(text), NULL);
    g_autoptr(SvEnpsDiagram) diagram = sv_enps_diagram_new(model, text);
    g_autofree SvEnpsStep *step = sv_enps_first_step(model);
    sv_enps_draw_membranes_within(paint, &(SvEnpsMembranePicture){diagram, step, .flow = 1},
                                  sv_rect_grown(paint->visible, -8));
}

static const SvExample examples[] = {
    {N_("Thermostat: Enzymes at Work"), "thermostat.pep", 5, "steps=30"},
    {N_("Avoiding Obstacles"), "avoider.arena", 100, "steps=2500"},
    {N_("A Swarm of 600"), "swarm.arena", 100, "steps=2500"},
    {N_("Three Tanks: A First System"), "tanks.pep", 5, "steps=25"},
    {N_("Following a Leader"), "follow.arena", 100, "steps=2000"},
    {N_("Seeking a Target"), "seek.arena", 50, "steps=700"},
    {N_("Tuning the Seekers"), "seek.arena", 100, "steps=700 repeats=8 noise=2 shift=0.05 turn=90"},
    {N_("A Crowd of 100,000"), "crowd.arena", 50, "steps=1000"},
    {N_("The Avoider's 41 Programs"), "avoid41.pep", 1, "steps=4"},
    {N_("Sweep: The Mandelbrot Set"), "mandelbrot.pep", 0, "steps=60"},
    {NULL},
};

const SvWorkbench sv_enps_workbench = {
    .id = "enps",
    .title = N_("Membranes"),
    .summary = N_("Numerical P systems, and the robots they drive"),
    .explanation = N_(
        "A <b>membrane</b> holds variables and programs. The program <tt>2*x [e ->] 3|y + 1|z</tt> "
        "produces 2x and shares it out, three parts to y and one to z.\n\n"
        "A step has five phases. <b>Select:</b> a program fires if its <b>enzyme</b> e is greater "
        "than the least of its variables, or if it has no enzyme. <b>Consume:</b> the variables of "
        "the firing programs become 0. <b>Produce:</b> their formulas are worked out from the old "
        "values. <b>Share:</b> each product is split. <b>Add:</b> the shares reach their "
        "variables.\n\n"
        "On the canvas, M, V, E and P add a membrane, variable, enzyme or program, and Enter "
        "edits. "
        "Drag a membrane into another to nest it. Editing a value during a run changes it in that "
        "run.\n\n"
        "In an <b>arena</b>, each robot has its own instance of a model. At each tick its sensors "
        "set some variables, the model steps, and other variables turn its wheels. Under "
        "<b>Tuning</b>, name the weights to try, and each set runs in arenas of its own."),
    .examples = examples,
    .draw_card = draw_card,
    .recognises = sv_enps_recognises,
    .gather = sv_enps_gather,
    .read = sv_enps_document_read,
    .write = sv_enps_document_write,
    .create = sv_enps_document_create,
    .free_document = sv_enps_document_unref,
    .suffix = ".pep",
    .suffix_of = sv_enps_document_suffix,
    .loses_nothing = sv_enps_loses_nothing,
    .source_language = sv_enps_source_language,
    .options = &sv_enps_option_table,
    .pace = MODEL_PACE,
    .open = open_page,
    .close = close_page,
    .document_changed = document_changed,
    .option_changed = option_changed,
    .start = sv_enps_start,
    .describe = sv_enps_describe,
    .show = sv_enps_show,
    .record = sv_enps_record,
    .take_result = sv_enps_take_result,
    .finish = sv_enps_finish,
    .exports = sv_enps_exports,
};
