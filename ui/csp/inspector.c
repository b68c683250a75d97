// The side panel's Selection: names, values and constraints as text, checked as they are typed.
#include "ui/csp/bench.h"

#include "engine/csp/colouring.h"
#include "engine/csp/infix.h"
#include "engine/csp/ranges.h"

typedef enum {
    FIELD_NAME,
    FIELD_VALUES,
    FIELD_EXPRESSION,
    FIELD_NEW,
    FIELD_OBJECTIVE,
    FIELD_COLOURS,
    FIELDS
} Field;

enum { LONGEST_TEXT = 2000 };

struct SvCspInspector {
    SvCspBench *bench;
    GtkWidget *heading, *summary, *mistake, *relations, *table_button, *matrix, *by_hand, *assumed;
    GtkWidget *rows[FIELDS], *entries[FIELDS];
    gboolean is_filling, is_typed[FIELDS];
};

static const struct {
    const char *label, *hint, *edit;
} fields[] = {
    {N_("Name"), NULL, N_("Rename")},
    {N_("Values"), N_("1..9, 2 3 5, red green"), N_("Change Values")},
    {N_("Rule"), NULL, N_("Change Constraint")},
    {N_("New Rule"), "abs(a - b) != 2", N_("Add Constraint")},
    {N_("Objective"), "minimize a + b", N_("Change Objective")},
    {N_("Colours"), N_("fewest"), N_("Change Colours")},
};

static gboolean apply_values(const SvCspBench *bench, SvCspProblem *problem, const char *text,
                             GError **error) {
    g_autoptr(SvDomain) domain = sv_csp_parse_domain(problem, text, error);
    for (guint i = 0; domain && i < bench->selected->len; i++)
        sv_csp_set_domain(problem, sv_csp_selected(bench, i), domain);
    for (guint i = 0; domain && i < problem->constraints->len; i++)
        if (!sv_csp_check_constraint(problem, sv_csp_constraint(problem, i), error))
            return FALSE;
    problem->wants_fewest_colours = FALSE;
    return domain &&
           (!problem->objective || sv_csp_check_arithmetic(problem, problem->objective, error));
}

static gboolean apply_colours(SvCspProblem *problem, const char *text, GError **error) {
    guint64 colours;
    if (!*text || g_ascii_strcasecmp(text, _("fewest")) == 0)
        sv_csp_want_fewest_colours(problem);
    else if (g_ascii_string_to_unsigned(text, 10, 1, SV_CSP_MOST_VALUES, &colours, NULL))
        sv_csp_set_colours(problem, colours);
    else
        return sv_fail(error, SV_ERROR_INPUT, _("give a number of colours, or \"fewest\""));
    return TRUE;
}

// The problem as the field's text would make it.
static SvCspProblem *try_field(const SvCspInspector *inspector, Field field, GError **error) {
    const SvCspBench *bench = inspector->bench;
    g_autofree char *text =
        g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(inspector->entries[field]))));
    g_autoptr(SvCspProblem) problem = sv_csp_begin_edit(bench);
    SvCspConstraint *constraint = NULL;
    if (field == FIELD_NAME) {
        if (!sv_csp_check_name(problem, (int)sv_csp_selected(bench, 0), text, error))
            return NULL;
        if (!g_str_equal(text, sv_csp_variable(problem, sv_csp_selected(bench, 0))->name))
            sv_csp_rename_variable(problem, sv_csp_selected(bench, 0), text);
    } else if (field == FIELD_OBJECTIVE) {
        if (!sv_csp_parse_objective(problem, text, error))
            return NULL;
    } else if (field == FIELD_VALUES || field == FIELD_COLOURS) {
        if (!(field == FIELD_VALUES ? apply_values(bench, problem, text, error)
                                    : apply_colours(problem, text, error)))
            return NULL;
    } else if ((field == FIELD_NEW && !*text) ||
               !(constraint = sv_csp_parse_constraint(problem, text, error))) {
        return NULL;
    } else if (field == FIELD_NEW) {
        sv_csp_add_constraint(problem, constraint);
    } else {
        sv_csp_replace_constraint(problem, bench->selected_constraint, constraint);
    }
    return g_steal_pointer(&problem);
}

static Field field_of(const SvCspInspector *inspector, gconstpointer entry) {
    Field field = 0;
    while (inspector->entries[field] != entry)
        field++;
    return field;
}

static void on_typed(GtkWidget *entry, SvCspInspector *inspector) {
    if (inspector->is_filling)
        return;
    Field field = field_of(inspector, entry);
    inspector->is_typed[field] = TRUE;
    g_autoptr(GError) error = NULL;
    g_autoptr(SvCspProblem) problem = try_field(inspector, field, &error);
    g_autoptr(PangoAttrList) marks = pango_attr_list_new();
    if (error && sv_error_place(error).column) {
        const char *text = gtk_editable_get_text(GTK_EDITABLE(entry));
        PangoAttribute *underline = pango_attr_underline_new(PANGO_UNDERLINE_ERROR);
        underline->start_index =
            g_utf8_offset_to_pointer(
                text, MIN(sv_error_place(error).column - 1, g_utf8_strlen(text, -1))) -
            text;
        pango_attr_list_insert(marks, underline);
    }
    if (error)
        *error->message = g_ascii_toupper(*error->message);
    gtk_entry_set_attributes(GTK_ENTRY(entry), marks);
    sv_show_mistake(entry, inspector->mistake, error ? error->message : NULL);
}

// Whether the field holds nothing that is wrong.
static gboolean commit_field(SvCspInspector *inspector, Field field) {
    if (!inspector->is_typed[field] || inspector->is_filling)
        return TRUE;
    SvCspProblem *problem = try_field(inspector, field, NULL);
    if (!problem)
        return FALSE;
    inspector->is_typed[field] = FALSE;
    sv_csp_commit(inspector->bench, problem, _(fields[field].edit));
    return TRUE;
}

static void on_activate(GtkWidget *entry, SvCspInspector *inspector) {
    Field field = field_of(inspector, entry);
    if (commit_field(inspector, field) && field != FIELD_NEW)
        gtk_widget_grab_focus(GTK_WIDGET(inspector->bench->canvas));
}

// Leaving a field keeps what was typed, except a new rule, which waits for Enter.
static void on_leave(GtkEventController *focus, SvCspInspector *inspector) {
    Field field = field_of(inspector, gtk_event_controller_get_widget(focus));
    if (field != FIELD_NEW && gtk_widget_get_mapped(inspector->entries[field]))
        commit_field(inspector, field);
}

static gboolean on_key(GtkEventController *keys, guint key, guint code, GdkModifierType modifiers,
                       SvCspInspector *inspector) {
    if (key != GDK_KEY_Escape)
        return FALSE;
    inspector->is_typed[FIELD_NEW] = FALSE;
    sv_csp_inspector_update(inspector);
    return gtk_widget_grab_focus(GTK_WIDGET(inspector->bench->canvas));
}

// NULL hides the field.
static void fill(SvCspInspector *inspector, Field field, const char *text) {
    GtkWidget *entry = inspector->entries[field];
    gtk_widget_set_visible(inspector->rows[field], text != NULL);
    if (field == FIELD_NEW && inspector->is_typed[field])
        return;
    inspector->is_typed[field] = FALSE;
    if (text && !g_str_equal(text, gtk_editable_get_text(GTK_EDITABLE(entry))))
        gtk_editable_set_text(GTK_EDITABLE(entry), text);
    gtk_entry_set_attributes(GTK_ENTRY(entry), NULL);
    sv_show_mistake(entry, inspector->mistake, NULL);
}

// Empty unless all the selected variables have the same.
static char *shared_values(const SvCspBench *bench) {
    const SvCspProblem *problem = bench->graph->problem;
    const SvDomain *domain = sv_csp_variable(problem, sv_csp_selected(bench, 0))->domain;
    GString *text = g_string_new(NULL);
    guint alike = 0;
    while (alike < bench->selected->len &&
           sv_domain_equal(domain, sv_csp_variable(problem, sv_csp_selected(bench, alike))->domain))
        alike++;
    if (alike == bench->selected->len)
        sv_csp_append_domain(text, problem, domain);
    return g_string_free(text, FALSE);
}

static void show_assumptions(SvCspInspector *inspector) {
    const SvCspBench *bench = inspector->bench;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < bench->assumptions->len; i++) {
        g_autofree char *one = sv_csp_assumption_text(
            bench->graph->problem, g_array_index(bench->assumptions, SvCspAssumption, i));
        g_string_append_printf(text, "%s%s", i ? ", " : _("By hand: "), one);
    }
    gtk_label_set_text(GTK_LABEL(inspector->assumed), text->str);
    gtk_widget_set_visible(inspector->by_hand, text->len > 0);
}

static char *tell_size(guint variables, guint constraints) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, ngettext("%u variable, ", "%u variables, ", variables), variables);
    g_string_append_printf(text, ngettext("%u constraint", "%u constraints", constraints),
                           constraints);
    return g_string_free(text, FALSE);
}

void sv_csp_inspector_update(SvCspInspector *inspector) {
    const SvCspBench *bench = inspector->bench;
    const SvCspProblem *problem = bench->graph->problem;
    const SvCspConstraint *constraint = bench->selected_constraint >= 0
                                            ? sv_csp_constraint(problem, bench->selected_constraint)
                                            : NULL;
    guint count = bench->selected->len, arity = constraint ? constraint->arity : count;
    g_autofree char *heading = g_strdup_printf(constraint   ? _("Constraint")
                                               : count == 1 ? _("Variable")
                                               : count      ? _("%u Variables")
                                                            : _("Problem"),
                                               count);
    g_autofree char *values = count ? shared_values(bench) : NULL;
    g_autofree char *summary = constraint
                                   ? sv_csp_describe(problem, constraint)
                                   : tell_size(problem->variables->len, problem->constraints->len);
    if (strlen(summary) > LONGEST_TEXT)
        *g_utf8_next_char(g_utf8_find_prev_char(summary, summary + LONGEST_TEXT)) = '\0';
    g_autofree char *colours =
        problem->wants_fewest_colours || !problem->variables->len
            ? g_strdup(_("fewest"))
            : g_strdup_printf("%u", (guint)sv_csp_variable(problem, 0)->domain->size);
    gboolean is_typable =
        constraint && sv_csp_is_typable(constraint) && strlen(summary) < LONGEST_TEXT;
    g_autofree char *objective =
        count || constraint || problem->is_colouring ? NULL : sv_csp_describe_objective(problem);
    inspector->is_filling = TRUE;
    gtk_label_set_text(GTK_LABEL(inspector->heading), heading);
    g_object_set(inspector->summary, "label", summary, "visible", !count && !is_typable, NULL);
    fill(inspector, FIELD_NAME,
         count == 1 ? sv_csp_variable(problem, sv_csp_selected(bench, 0))->name : NULL);
    fill(inspector, FIELD_VALUES, values);
    fill(inspector, FIELD_EXPRESSION, is_typable ? summary : NULL);
    fill(inspector, FIELD_NEW, constraint ? NULL : "");
    fill(inspector, FIELD_OBJECTIVE,
         objective && strlen(objective) < LONGEST_TEXT ? objective : NULL);
    fill(inspector, FIELD_COLOURS, problem->is_colouring && !count && !constraint ? colours : NULL);
    inspector->is_filling = FALSE;
    gtk_widget_set_visible(inspector->relations, arity > 1);
    gtk_widget_set_visible(inspector->table_button, count == 2);
    int height = sv_csp_matrix_height(bench);
    g_object_set(inspector->matrix, "height-request", height, "visible", height > 0, NULL);
    sv_canvas_redraw(SV_CANVAS(inspector->matrix));
    show_assumptions(inspector);
}

void sv_csp_inspector_focus(SvCspInspector *inspector) {
    Field field = 0;
    while (field < FIELD_NEW && !gtk_widget_get_visible(inspector->rows[field]))
        field++;
    gtk_widget_grab_focus(gtk_widget_get_visible(inspector->rows[field]) ? inspector->entries[field]
                                                                         : inspector->matrix);
}

static GtkWidget *new_field(SvCspInspector *inspector, Field field) {
    GtkWidget *entry = inspector->entries[field] = g_object_new(
        GTK_TYPE_ENTRY, "placeholder-text", fields[field].hint ? _(fields[field].hint) : NULL,
        "hexpand", TRUE, "width-chars", 8, NULL);
    GtkEventController *focus = gtk_event_controller_focus_new(),
                       *keys = gtk_event_controller_key_new();
    sv_widget_name(entry, _(fields[field].label));
    g_object_connect(entry, "signal::changed", on_typed, inspector, "signal::activate", on_activate,
                     inspector, NULL);
    g_signal_connect(focus, "leave", G_CALLBACK(on_leave), inspector);
    g_signal_connect(keys, "key-pressed", G_CALLBACK(on_key), inspector);
    gtk_widget_add_controller(entry, focus);
    gtk_widget_add_controller(entry, keys);
    GtkWidget *row = inspector->rows[field] = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_box_append(GTK_BOX(row), g_object_new(GTK_TYPE_LABEL, "label", _(fields[field].label),
                                              "xalign", 0.0F, "width-request", 68, NULL));
    gtk_box_append(GTK_BOX(row), entry);
    return row;
}

static GtkWidget *new_relations(SvCspInspector *inspector) {
    static const char *const relations[][3] = {{"=", "eq", N_("Equal")},
                                               {"≠", "ne", N_("All Different")},
                                               {"<", "lt", N_("Rising")},
                                               {">", "gt", N_("Falling")},
                                               {N_("Pairs"), "table", N_("Allowed Pairs")}};
    GtkWidget *row =
        g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"linked", NULL}, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(relations); i++) {
        inspector->table_button = g_object_new(
            GTK_TYPE_BUTTON, "label", _(relations[i][0]), "tooltip-text", _(relations[i][2]),
            "hexpand", TRUE, "focus-on-click", FALSE, "action-name", "page.relate", "action-target",
            g_variant_new_string(relations[i][1]), NULL);
        sv_widget_name(inspector->table_button, _(relations[i][2]));
        gtk_box_append(GTK_BOX(row), inspector->table_button);
    }
    return row;
}

SvCspInspector *sv_csp_inspector_new(SvCspBench *bench) {
    SvCspInspector *inspector = g_new0(SvCspInspector, 1);
    inspector->bench = bench;
    GtkBox *section = GTK_BOX(sv_section_new(""));
    inspector->heading = gtk_widget_get_first_child(GTK_WIDGET(section));
    gtk_box_append(section, inspector->summary = sv_label_new("", "dim-label"));
    g_object_set(inspector->summary, "lines", 4, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    for (Field field = 0; field < FIELDS; field++)
        gtk_box_append(section, new_field(inspector, field));
    gtk_box_append(section, inspector->mistake = sv_label_new("", "error"));
    gtk_widget_set_name(inspector->mistake, "Mistake");
    gtk_box_append(section, inspector->relations = new_relations(inspector));
    gtk_box_append(section, inspector->matrix = GTK_WIDGET(sv_csp_matrix_editor_new(bench)));
    g_object_set(inspector->matrix, "overflow", GTK_OVERFLOW_HIDDEN, "vexpand", FALSE,
                 "css-classes", (const char *[]){"card", NULL}, NULL);
    gtk_box_append(section, inspector->by_hand = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    gtk_box_append(GTK_BOX(inspector->by_hand), inspector->assumed = sv_label_new("", NULL));
    gtk_box_append(GTK_BOX(inspector->by_hand),
                   g_object_new(GTK_TYPE_BUTTON, "label", _("Take Back"), "action-name",
                                "page.take-back", "valign", GTK_ALIGN_CENTER, "focus-on-click",
                                FALSE, NULL));
    sv_page_add_section(bench->page, GTK_WIDGET(section));
    return inspector;
}
