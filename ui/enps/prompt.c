// Editing in place: a popover with one line of text, which stays open until the model reads.
#include "engine/enps/digits.h"
#include "ui/enps/bench.h"
#include "ui/widgets.h"

typedef struct {
    SvEnpsBench *bench;
    SvEnpsPart part; // whose index is SV_ENPS_NONE when it is new
    guint32 membrane;
    SvEnpsKind kind;
    GtkWidget *popover, *mistake;
} Prompt;

static gboolean need_name(const char *name, GError **error) {
    return sv_enps_is_name(name) ||
           sv_fail(error, SV_ERROR_INPUT,
                   _("a name has letters, digits and _, and starts with no digit"));
}

// "x = 3", or "x" for 0.
static gboolean read_declaration(const char *text, char **name, double *value, GError **error) {
    const char *sign = strchr(text, '='), *digits = sign ? sign + 1 : "0";
    *name = g_strstrip(g_strndup(text, strcspn(text, "=")));
    SvEnpsLexer lexer = sv_enps_lexer(digits, strlen(digits));
    *value = sv_enps_expect_number(&lexer).number;
    sv_enps_expect(&lexer, SV_ENPS_TOKEN_END, _("nothing after the number"));
    return sv_enps_lexer_finish(&lexer, error) && need_name(*name, error);
}

static gboolean is_running(const SvEnpsBench *self) {
    return sv_page_job(self->page) && self->history && !self->history->is_sweep;
}

static double initial_value(const SvEnpsBench *self, guint32 variable) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    return self->document->scene
               ? sv_enps_scene_group(self->document->scene, self->group)->initial[variable]
               : model->declarations[model->variables[variable].declaration].initial;
}

static void keep_value(const SvEnpsBench *self, SvEnpsEdit *edit, guint32 variable, double value) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    if (self->document->scene)
        sv_enps_set_weight(edit, self->document->scene, self->group, variable, value);
    else
        sv_enps_set_initial(edit, model, model->variables[variable].declaration, value);
}

// A value that still is as it began is a weight, and the document keeps its change too.
static gboolean change_in_run(SvEnpsBench *self, SvEnpsEdit *edit, guint32 variable, double value,
                              GError **error) {
    SvEnpsMembranePicture picture = sv_enps_membrane_picture(self);
    double initial = initial_value(self, variable);
    sv_job_change(sv_page_job(self->page),
                  sv_enps_change_for_job(sv_enps_shown_model(self), self->document->scene,
                                         (SvEnpsChange){self->group, variable, value}));
    sv_page_toast(self->page, _("The value changes at the next step"));
    if (sv_enps_shown_value(&picture, variable) == initial &&
        (!picture.step || picture.step->cells[variable] == initial))
        keep_value(self, edit, variable, value);
    return sv_enps_commit(self, edit, _("Change Value"), SV_EDIT_KEEPS_RESULTS, error);
}

static gboolean apply_declaration(const Prompt *prompt, SvEnpsEdit *edit, const char *text,
                                  GError **error) {
    SvEnpsBench *self = prompt->bench;
    const SvEnpsModel *model = sv_enps_shown_model(self);
    g_autofree char *name = NULL;
    double value;
    if (!read_declaration(text, &name, &value, error))
        return FALSE;
    guint32 index = prompt->part.index, known = sv_enps_model_find(model, name);
    guint32 variable = index == SV_ENPS_NONE ? SV_ENPS_NONE : model->declarations[index].variable;
    if (known != SV_ENPS_NONE && known != variable)
        return sv_fail(error, SV_ERROR_INPUT, _("there is a variable \"%s\" already"), name);
    if (index == SV_ENPS_NONE) {
        sv_enps_declare(edit, model, prompt->membrane, prompt->kind, name, value);
        return sv_enps_commit(self, edit, _("Add Variable"), SV_EDIT_PLAIN, error);
    }
    if (known == variable && is_running(self))
        return change_in_run(self, edit, variable, value, error);
    if (known != variable)
        sv_enps_rename_variable(edit, model, self->document->scene, variable, name);
    index = model->variables[variable].declaration;
    SvEnpsMembranePicture picture = sv_enps_membrane_picture(self);
    if (value != (is_running(self) ? sv_enps_shown_value(&picture, variable)
                                   : model->declarations[index].initial))
        sv_enps_set_initial(edit, model, index, value);
    return sv_enps_commit(self, edit, _("Edit Variable"), SV_EDIT_PLAIN, error);
}

static gboolean apply(const Prompt *prompt, const char *text, GError **error) {
    SvEnpsBench *self = prompt->bench;
    const SvEnpsModel *model = sv_enps_shown_model(self);
    g_auto(SvEnpsEdit) edit = sv_enps_edit(self->document->text);
    guint32 index = prompt->part.index;
    if (prompt->part.kind == SV_ENPS_PART_DECLARATION)
        return apply_declaration(prompt, &edit, text, error);
    if (prompt->part.kind == SV_ENPS_PART_MEMBRANE) {
        if (!need_name(text, error))
            return FALSE;
        sv_enps_rename_membrane(&edit, model, index, text);
        return sv_enps_commit(self, &edit, _("Rename Membrane"), SV_EDIT_PLAIN, error);
    }
    if (strpbrk(text, "{};#"))
        return sv_fail(error, SV_ERROR_INPUT, _("write only what goes between a program's braces"));
    g_autofree char *before = index == SV_ENPS_NONE
                                  ? NULL
                                  : sv_enps_span_text(edit.text, model->programs[index].text.body);
    if (!before)
        sv_enps_add_program(&edit, model, prompt->membrane, text);
    else if (!g_str_equal(before, text))
        sv_enps_replace(&edit, model->programs[index].text.body, "%s", text);
    return sv_enps_commit(self, &edit, before ? _("Edit Program") : _("Add Program"), SV_EDIT_PLAIN,
                          error);
}

static void on_entered(GtkWidget *entry, Prompt *prompt) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(entry))));
    // Undo reaches the document while the popover is open.
    const SvEnpsModel *model = sv_enps_shown_model(prompt->bench);
    gboolean is_stale =
        !model || prompt->membrane >= model->membrane_count ||
        (prompt->part.index != SV_ENPS_NONE && !sv_enps_part_exists(model, prompt->part));
    if (is_stale || apply(prompt, text, &error))
        gtk_popover_popdown(GTK_POPOVER(prompt->popover));
    else
        sv_show_mistake(entry, prompt->mistake, error->message);
}

static void ask(Prompt given, SvRect at, const char *text, int selected_from, const char *help) {
    Prompt *prompt = g_memdup2(&given, sizeof given);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "width-chars",
                                    given.part.kind == SV_ENPS_PART_PROGRAM ? 40 : 26, NULL);
    GtkWidget *hint = sv_label_new(help, "caption");
    prompt->mistake = sv_label_new("", "error");
    prompt->popover = g_object_new(GTK_TYPE_POPOVER, "child", box, NULL);
    sv_widget_name(entry, _("Definition"));
    gtk_widget_set_name(prompt->mistake, "Mistake");
    gtk_widget_add_css_class(hint, "dim-label");
    gtk_widget_set_visible(prompt->mistake, FALSE);
    gtk_box_append(GTK_BOX(box), entry);
    gtk_box_append(GTK_BOX(box), hint);
    gtk_box_append(GTK_BOX(box), prompt->mistake);
    g_object_set_data_full(G_OBJECT(prompt->popover), "prompt", prompt, g_free);
    g_signal_connect(entry, "activate", G_CALLBACK(on_entered), prompt);
    sv_canvas_pop_up(given.bench->membranes.canvas, GTK_POPOVER(prompt->popover),
                     at.x + MIN(at.width / 2, 90), at.y + MIN(at.height, 42));
    gtk_widget_grab_focus(entry);
    gtk_editable_select_region(GTK_EDITABLE(entry), selected_from, -1);
}

static const char *const PROGRAM_HELP =
    N_("Such as 2*x -> 1|y + 3|z, or with an enzyme 2*x [e ->] 1|y");

void sv_enps_prompt_edit(SvEnpsBench *self, SvEnpsPart part) {
    const SvEnpsModel *model = sv_enps_shown_model(self);
    Prompt prompt = {self, part, sv_enps_part_membrane(model, part)};
    SvRect box = sv_enps_diagram_box(self->membranes.diagram, part);
    if (part.kind == SV_ENPS_PART_MEMBRANE) {
        ask(prompt, box, model->membranes[part.index].name, 0, _("The membrane's label"));
    } else if (part.kind == SV_ENPS_PART_PROGRAM) {
        g_autofree char *body =
            sv_enps_span_text(self->document->text, model->programs[part.index].text.body);
        ask(prompt, box, body, 0, _(PROGRAM_HELP));
    } else if (part.kind == SV_ENPS_PART_DECLARATION) {
        SvEnpsMembranePicture picture = sv_enps_membrane_picture(self);
        guint32 variable = model->declarations[part.index].variable;
        g_autoptr(GString) text = g_string_new(model->variables[variable].name);
        int value_start = (int)g_utf8_strlen(g_string_append(text, " = ")->str, -1);
        picture.step = is_running(self) ? picture.step : NULL;
        sv_enps_append_number(text, sv_enps_shown_value(&picture, variable));
        ask(prompt, box, text->str, value_start,
            is_running(self) ? _("A new value joins the run under way")
                             : _("Its name and initial value"));
    }
}

void sv_enps_prompt_add(SvEnpsBench *self, guint32 membrane, SvEnpsPartKind part, SvEnpsKind kind) {
    g_autofree char *name =
        sv_enps_fresh_name(sv_enps_shown_model(self), kind == SV_ENPS_KIND_ENZYME ? "e" : "x");
    g_autofree char *text =
        part == SV_ENPS_PART_PROGRAM ? g_strdup("") : g_strconcat(name, " = 0", NULL);
    ask((Prompt){self, {part, SV_ENPS_NONE}, membrane, kind},
        sv_enps_diagram_box(self->membranes.diagram, (SvEnpsPart){SV_ENPS_PART_MEMBRANE, membrane}),
        text, 0, part == SV_ENPS_PART_PROGRAM ? _(PROGRAM_HELP) : _("Its name and initial value"));
}
