// The side panel: the result, the live figures, the workbench's sections, the method and the
// device.
#include "ui/page_private.h"

#include "engine/core/output.h"
#include "ui/experiment.h"
#include "ui/form.h"

enum { PANEL_WIDTH = 300, FIGURE_MILLISECONDS = 250 };

static const struct {
    const char *title, *icon, *style;
} results[] = {
    [SV_RESULT_NONE] = {N_("Not Run Yet"), "media-playback-start-symbolic", "dim-label"},
    [SV_RESULT_RUNNING] = {N_("Running"), "content-loading-symbolic", "accent"},
    [SV_RESULT_PAUSED] = {N_("Paused"), "media-playback-pause-symbolic", "dim-label"},
    [SV_RESULT_SOLVED] = {N_("Solved and Checked"), "emblem-ok-symbolic", "success"},
    [SV_RESULT_FINISHED] = {N_("Finished"), "emblem-ok-symbolic", "success"},
    [SV_RESULT_NO_SOLUTION] = {N_("No Solution"), "action-unavailable-symbolic", "error"},
    [SV_RESULT_STOPPED] = {N_("Stopped Early"), "media-playback-stop-symbolic", "warning"},
    [SV_RESULT_FAILED] = {N_("Failed"), "dialog-error-symbolic", "error"},
    [SV_RESULT_OUT_OF_DATE] = {N_("Out of Date"), "view-refresh-symbolic", "dim-label"},
};

SvResult sv_page_result(SvPage *page) {
    return page->panel.result;
}

static void show_figures(gpointer data) {
    SvPanel *panel = data;
    panel->refresh = 0;
    for (int i = 0; i < SV_FIGURES; i++) {
        if (panel->pending[i])
            gtk_label_set_text(GTK_LABEL(panel->values[i]), panel->pending[i]);
        g_clear_pointer(&panel->pending[i], g_free);
    }
}

void sv_page_set_result(SvPage *page, SvResult result, const char *detail) {
    SvPanel *panel = &page->panel;
    panel->result = result;
    g_object_set(panel->result_icon, "icon-name", results[result].icon, "css-classes",
                 (const char *[]){results[result].style, NULL}, NULL);
    gtk_label_set_text(GTK_LABEL(panel->result_title), _(results[result].title));
    gtk_label_set_text(GTK_LABEL(panel->result_detail), detail ? detail : "");
    gtk_widget_set_visible(panel->result_detail, detail != NULL);
    gtk_widget_set_opacity(panel->figure_grid, result == SV_RESULT_OUT_OF_DATE ? 0.5 : 1);
}

void sv_page_set_figure(SvPage *page, guint index, const char *caption, const char *value) {
    SvPanel *panel = &page->panel;
    gboolean is_new =
        g_strcmp0(gtk_label_get_text(GTK_LABEL(panel->captions[index])), caption) != 0;
    gtk_label_set_text(GTK_LABEL(panel->captions[index]), caption);
    gtk_widget_set_name(panel->values[index], caption);
    g_free(panel->pending[index]);
    panel->pending[index] = g_strdup(value ? value : "–");
    if (is_new || !sv_page_is_running(page)) {
        g_clear_handle_id(&panel->refresh, g_source_remove);
        show_figures(panel);
    } else if (!panel->refresh) {
        panel->refresh = g_timeout_add_once(FIGURE_MILLISECONDS, show_figures, panel);
    }
}

void sv_page_set_quantity(SvPage *page, guint index, const char *caption, double value) {
    g_autofree char *text = sv_format_quantity(value);
    sv_page_set_figure(page, index, caption, text);
}

void sv_panel_clear(SvPanel *panel) {
    g_clear_handle_id(&panel->refresh, g_source_remove);
    for (int i = 0; i < SV_FIGURES; i++)
        g_clear_pointer(&panel->pending[i], g_free);
}

void sv_page_add_section(SvPage *page, GtkWidget *section) {
    gtk_box_insert_child_after(
        GTK_BOX(page->panel.sections), section,
        gtk_widget_get_prev_sibling(gtk_widget_get_parent(page->panel.form)));
}

gconstpointer sv_page_options(SvPage *page) {
    return page->options;
}
void sv_page_show_option(SvPage *page, const char *name, gboolean shown) {
    sv_form_show_row(page->panel.form, name, shown);
}

static void on_option_changed(const SvOption *option, double value, gpointer data) {
    SvPage *page = data;
    sv_page_remember(page);
    if (sv_page_job(page) && (option->traits & SV_OPTION_LIVE))
        sv_job_set_option(page->run.job, option, value);
    if (page->workbench->option_changed && page->self)
        page->workbench->option_changed(page->self, option);
    if (sv_page_shows_experiment(page))
        sv_design_form_offer(page->experiment);
}

static void on_device_changed(const SvOption *option, double value, gpointer page) {
    sv_page_remember(page);
}

void sv_page_set_option(SvPage *page, const char *name, double value) {
    const SvOption *option = sv_options_find(page->workbench->options, name);
    if (sv_option_get(option, page->options) == value)
        return;
    sv_option_set(option, page->options, value);
    sv_form_refresh(page->panel.form);
    on_option_changed(option, value, page);
}

static GtkWidget *new_result_card(SvPanel *panel) {
    GtkGrid *head = g_object_new(GTK_TYPE_GRID, "column-spacing", 9, "row-spacing", 3, NULL);
    gtk_grid_attach(head, panel->result_icon = gtk_image_new(), 0, 0, 1, 1);
    gtk_grid_attach(head, panel->result_title = sv_label_new("", "heading"), 1, 0, 1, 1);
    gtk_grid_attach(head, panel->result_detail = sv_label_new("", "caption"), 1, 1, 1, 1);
    gtk_widget_set_name(panel->result_title, "Result");
    gtk_widget_set_name(panel->result_detail, "Result Detail");
    panel->figure_grid =
        g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, "column-spacing", 6, NULL);
    for (int i = 0; i < SV_FIGURES; i++) {
        panel->values[i] =
            g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, "ellipsize", PANGO_ELLIPSIZE_END,
                         "max-width-chars", 1, "hexpand", TRUE, "margin-top", 9, "css-classes",
                         (const char *[]){"figure", "numeric", NULL}, NULL);
        panel->captions[i] = sv_label_new("", "caption");
        gtk_widget_add_css_class(panel->captions[i], "dim-label");
        gtk_grid_attach(GTK_GRID(panel->figure_grid), panel->values[i], i % 2, i / 2 * 2, 1, 1);
        gtk_grid_attach(GTK_GRID(panel->figure_grid), panel->captions[i], i % 2, i / 2 * 2 + 1, 1,
                        1);
    }
    GtkWidget *card = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                   "css-classes", (const char *[]){"card", "padded", NULL}, NULL);
    gtk_box_append(GTK_BOX(card), GTK_WIDGET(head));
    gtk_box_append(GTK_BOX(card), panel->figure_grid);
    return card;
}

GtkWidget *sv_panel_new(SvPage *page) {
    SvPanel *panel = &page->panel;
    GtkWidget *method = sv_section_new(_("Method")), *device = sv_section_new(_("Device"));
    gtk_box_append(GTK_BOX(method),
                   panel->form = sv_form_new(page->workbench->options, page->options,
                                             on_option_changed, page));
    gtk_box_append(GTK_BOX(device),
                   sv_form_new(&sv_job_option_table, &page->common, on_device_changed, page));
    panel->sections = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                   18, "css-classes", (const char *[]){"padded", NULL}, NULL);
    gtk_box_append(GTK_BOX(panel->sections), new_result_card(panel));
    gtk_box_append(GTK_BOX(panel->sections), method);
    gtk_box_append(GTK_BOX(panel->sections), device);
    sv_page_set_result(page, SV_RESULT_NONE, NULL);
    GtkWidget *viewport =
        g_object_new(GTK_TYPE_VIEWPORT, "child", panel->sections, "scroll-to-focus", TRUE, NULL);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "width-request", PANEL_WIDTH, "hexpand", FALSE,
                        "css-classes", (const char *[]){"background", NULL}, NULL);
}
