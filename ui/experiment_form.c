// The controls of an experiment's design.
#include "ui/experiment.h"

#include "ui/form.h"
#include "ui/page_private.h"

enum { USUAL_RUNS = 30, MOST_TRIALS_IN_WINDOW = 200000 };

static const SvOption *chosen_option(const SvVariedRow *row) {
    guint index = gtk_drop_down_get_selected(GTK_DROP_DOWN(row->option));
    return index < row->choices->len ? row->choices->pdata[index] : NULL;
}

static const char *text_of(GtkWidget *entry) {
    return gtk_editable_get_text(GTK_EDITABLE(entry));
}

static void offer_table(SvVariedRow *row, GtkStringList *labels, const SvOptionTable *table,
                        GtkWidget *form, const SvOption *wanted) {
    for (const SvOption *option = table->rows; option < table->rows + table->count; option++) {
        if (option == wanted ||
            (sv_design_can_vary(option) && (!form || sv_form_shows_row(form, option->name)))) {
            g_ptr_array_add(row->choices, (gpointer)option);
            gtk_string_list_append(labels, _(option->label));
        }
    }
}

static void choose(SvExperiment *experiment, SvVariedRow *row, const SvOption *wanted) {
    const SvPage *page = experiment->page;
    g_autoptr(GtkStringList) labels = gtk_string_list_new((const char *[]){_("Nothing"), NULL});
    guint index = 0;
    g_ptr_array_set_size(row->choices, 1);
    offer_table(row, labels, page->workbench->options, page->panel.form, wanted);
    offer_table(row, labels, &sv_job_option_table, NULL, wanted);
    g_ptr_array_find(row->choices, wanted, &index);
    experiment->form.is_filling = TRUE;
    g_object_set(row->option, "model", labels, "selected", index, NULL);
    experiment->form.is_filling = FALSE;
    gtk_widget_set_sensitive(row->values, wanted != NULL);
}

void sv_design_form_offer(SvExperiment *experiment) {
    for (SvVariedRow *row = experiment->form.varied; row < experiment->form.varied + SV_VARIED_ROWS;
         row++)
        choose(experiment, row, chosen_option(row));
}

// All of a list's choices, or a number as it is now.
static char *suggest_values(const SvPage *page, const SvOption *option) {
    if (option->type <= SV_OPTION_CHOICE)
        return g_strdelimit(sv_option_placeholder(option), "|", ',');
    gboolean is_own = sv_options_find(page->workbench->options, option->name) == option;
    return sv_option_format(option, sv_option_get(option, is_own ? page->options : &page->common));
}

static void on_option_chosen(GtkWidget *list, GParamSpec *unused, SvExperiment *experiment) {
    SvVariedRow *row = experiment->form.varied;
    while (row->option != list)
        row++;
    if (experiment->form.is_filling)
        return;
    const SvOption *option = chosen_option(row);
    g_autofree char *values = option ? suggest_values(experiment->page, option) : g_strdup("");
    gtk_editable_set_text(GTK_EDITABLE(row->values), values);
    gtk_widget_set_sensitive(row->values, option != NULL);
    sv_page_remember(experiment->page);
}

static void on_edited(SvExperiment *experiment) {
    gtk_widget_set_visible(experiment->form.mistake, FALSE);
    sv_page_remember(experiment->page);
}

static void on_entered(SvExperiment *experiment) {
    sv_run_start(experiment->page, SV_START_EXPERIMENT);
}

static GtkWidget *add_entry(SvExperiment *experiment, const char *name, const char *placeholder,
                            const char *tip) {
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", placeholder, "tooltip-text",
                                    tip, "width-chars", 8, "max-width-chars", 8, NULL);
    sv_widget_name(entry, name);
    g_object_connect(entry, "swapped-signal::changed", on_edited, experiment,
                     "swapped-signal::activate", on_entered, experiment, NULL);
    return entry;
}

static void add_labelled(GtkGrid *grid, const char *text, GtkWidget *control, int column,
                         int line) {
    gtk_grid_attach(grid,
                    g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 1.0F, "margin-start",
                                 column ? 12 : 0, NULL),
                    column, line, 1, 1);
    gtk_grid_attach(grid, control, column + 1, line, 1, 1);
}

GtkWidget *sv_design_form_new(SvExperiment *experiment) {
    SvDesignForm *form = &experiment->form;
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 6, "row-spacing", 6,
                                 "css-classes", (const char *[]){"padded", NULL}, NULL);
    for (int i = 0; i < SV_VARIED_ROWS; i++) {
        SvVariedRow *row = &form->varied[i];
        row->choices = g_ptr_array_new();
        row->option = g_object_new(GTK_TYPE_DROP_DOWN, "width-request", 150, NULL);
        row->values = add_entry(experiment, i ? _("Second Values") : _("Values"), "",
                                _("Values with commas between them, or FROM:TO:COUNT"));
        gtk_widget_set_hexpand(row->values, TRUE);
        sv_widget_name(row->option, i ? _("Second Option") : _("Option to Vary"));
        g_signal_connect(row->option, "notify::selected", G_CALLBACK(on_option_chosen), experiment);
        add_labelled(grid, i ? _("and") : _("Vary"), row->option, 0, i);
        gtk_grid_attach(grid, row->values, 2, i, 1, 1);
    }
    form->runs = gtk_spin_button_new_with_range(1, MOST_TRIALS_IN_WINDOW, 1);
    g_object_set(form->runs, "value", (double)USUAL_RUNS, "tooltip-text",
                 _("For each setting, from one seed after another"), NULL);
    sv_widget_name(form->runs, _("Runs"));
    g_signal_connect_swapped(form->runs, "value-changed", G_CALLBACK(on_edited), experiment);
    add_labelled(grid, _("Runs"), form->runs, 3, 0);
    form->budget = add_entry(experiment, _("Budget"), _("None"),
                             _("What a run may spend: so many of the method’s own steps, such as "
                               "generations or nodes, or a time such as 1.5s"));
    add_labelled(grid, _("Budget"), form->budget, 3, 1);
    form->mistake = sv_label_new("", "error");
    g_object_set(form->mistake, "visible", FALSE, "name", "Design Mistake", NULL);
    gtk_grid_attach(grid, form->mistake, 1, SV_VARIED_ROWS, 4, 1);
    return GTK_WIDGET(grid);
}

static GStrv list_varied(const SvDesignForm *form) {
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (const SvVariedRow *row = form->varied; row < form->varied + SV_VARIED_ROWS; row++) {
        g_autofree char *text = chosen_option(row) ? g_strjoin("=", chosen_option(row)->name,
                                                               text_of(row->values), NULL)
                                                   : NULL;
        if (text)
            g_strv_builder_add(texts, text);
    }
    return g_strv_builder_end(texts);
}

SvDesign *sv_design_form_read(SvExperiment *experiment, GError **error) {
    const SvDesignForm *form = &experiment->form;
    gtk_spin_button_update(GTK_SPIN_BUTTON(form->runs));
    g_auto(GStrv) varied = list_varied(form);
    g_autofree char *budget = g_strstrip(g_strdup(text_of(form->budget)));
    SvDesign *design = sv_design_new(experiment->page->workbench->options,
                                     gtk_spin_button_get_value_as_int(GTK_SPIN_BUTTON(form->runs)),
                                     (const char *const *)varied, *budget ? budget : NULL, error);
    if (design && sv_design_trial_count(design) > MOST_TRIALS_IN_WINDOW) {
        g_clear_pointer(&design, sv_design_unref);
        sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                     _("The window makes %d runs at most; the command line makes more."),
                     MOST_TRIALS_IN_WINDOW);
    }
    gtk_label_set_text(GTK_LABEL(form->mistake), design ? "" : (*error)->message);
    gtk_widget_set_visible(form->mistake, !design);
    return design;
}

char *sv_design_form_text(const SvExperiment *experiment) {
    const SvDesignForm *form = &experiment->form;
    g_auto(GStrv) varied = list_varied(form);
    g_autofree char *axes = g_strjoinv(";", varied);
    return g_strdup_printf("runs=%d;budget=%s;%s",
                           gtk_spin_button_get_value_as_int(GTK_SPIN_BUTTON(form->runs)),
                           text_of(form->budget), axes);
}

void sv_design_form_fill(SvExperiment *experiment, const char *text) {
    SvDesignForm *form = &experiment->form;
    SvVariedRow *row = form->varied;
    g_auto(GStrv) parts = g_strsplit(text, ";", -1);
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) pair = g_strsplit(*part, "=", 2);
        if (g_strv_length(pair) != 2)
            continue;
        const SvOption *option = sv_options_find(experiment->page->workbench->options, pair[0])
                                     ?: sv_options_find(&sv_job_option_table, pair[0]);
        if (g_str_equal(pair[0], "runs")) {
            gtk_spin_button_set_value(GTK_SPIN_BUTTON(form->runs),
                                      (double)g_ascii_strtoll(pair[1], NULL, 10));
        } else if (g_str_equal(pair[0], "budget")) {
            gtk_editable_set_text(GTK_EDITABLE(form->budget), pair[1]);
        } else if (option && row < form->varied + SV_VARIED_ROWS) {
            choose(experiment, row, option);
            gtk_editable_set_text(GTK_EDITABLE((row++)->values), pair[1]);
        }
    }
}
