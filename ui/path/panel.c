// The Map section of the side panel, and the table of routes.
#include "ui/form.h"
#include "ui/path/bench.h"
#include "ui/widgets.h"

#include <math.h>

#define AT(field) offsetof(SvPathSettings, field)

static const SvChoice colourings[] = {{"f", "f = g + h"},
                                      {"g", N_("g, from Start")},
                                      {"h", N_("h, to Goal")},
                                      {"state", N_("Open or Closed")},
                                      {NULL}};

static const SvOption setting_rows[] = {
    {"brush", N_("Brush"), N_("The side of the brush, in cells"), SV_OPTION_INTEGER, AT(brush),
     .initial = 1, .least = 1, .most = 256},
    {"cost", N_("Terrain Cost"), N_("How many times longer painted ground takes to cross"),
     SV_OPTION_INTEGER, AT(cost), .initial = 5, .least = 2, .most = SV_PATH_MOST_COST},
    {"colouring", N_("Colour By"), N_("What the colours of reached cells show"), SV_OPTION_CHOICE,
     AT(colouring), .choices = colourings},
    {"reach", N_("Show Unreachable"), N_("Mark the ground that the unit cannot get to"),
     SV_OPTION_FLAG, AT(shows_reach), .initial = 1},
    {"arrows", N_("Arrows"), N_("Show which way the field points"), SV_OPTION_FLAG, AT(has_arrows),
     .initial = 1},
};

static const SvOptionTable setting_table = SV_OPTION_TABLE(setting_rows, SvPathSettings);

static void describe_search(GString *text, const SvPathBench *bench, const SvPathSight *sight) {
    gssize index = sv_path_sight_index(sight, bench->cursor);
    if (index < 0 || isnan(sight->g[index]))
        return;
    SvPathGrid grid = sv_path_grid(sv_path_bench_world(bench)->map, &bench->options);
    double g = fabsf(sight->g[index]), h = sv_path_sight_h(sight, &grid, bench->cursor);
    g_string_append_printf(text, ", %s\nf %.2f = g %.2f + h %.2f",
                           signbit(sight->g[index]) ? _("open") : _("closed"), g + h, g, h);
}

void sv_path_bench_describe_cell(SvPathBench *bench) {
    const SvPathMap *map = sv_path_bench_world(bench)->map;
    const SvPathSnapshot *snapshot = sv_path_bench_snapshot(bench);
    const SvPathField *field = sv_path_bench_field(bench);
    if (!bench->has_cursor || !sv_path_map_has(map, bench->cursor)) {
        gtk_label_set_text(GTK_LABEL(bench->cell_label), _("Point at a cell to see its values\n"));
        return;
    }
    guint32 cell = sv_path_cell(map, bench->cursor);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, map->costs[cell] ? _("%d, %d: cost %u") : _("%d, %d: wall"),
                    bench->cursor.x, bench->cursor.y, map->costs[cell]);
    const SvPathLevel *level = bench->preview.level;
    if (level && level->map == map && map->costs[cell] && level->reach[cell] != SV_PATH_REACHED)
        g_string_append_printf(text, ", %s", _(sv_path_reach_names[level->reach[cell]]));
    if (snapshot && bench->cursor_pane < snapshot->sight_count)
        describe_search(text, bench, snapshot->sights + bench->cursor_pane);
    else if (field && field->arrows[cell] != SV_PATH_NO_WAY)
        g_string_append_printf(text, _("\n%.2f to the nearest goal"),
                               (double)field->distances[cell] / SV_PATH_UNIT);
    // Always two lines, so that the panel keeps still.
    if (!strchr(text->str, '\n'))
        g_string_append_c(text, '\n');
    gtk_label_set_text(GTK_LABEL(bench->cell_label), text->str);
}

static void on_setting_changed(const SvOption *option, double value, gpointer self) {
    SvPathBench *bench = self;
    if (option->offset == AT(cost))
        sv_canvas_choose_tool(bench->canvas, SV_PATH_TOOL_TERRAIN);
    sv_path_bench_choose_legend(bench);
    sv_canvas_invalidate(bench->canvas);
}

static void generate(GTask *task, gpointer source, gpointer recipe, GCancellable *cancellable) {
    g_task_return_pointer(task, sv_path_document_new(sv_path_generate(recipe, g_random_int())),
                          sv_path_document_free);
}

static void on_generated(GObject *source, GAsyncResult *result, gpointer self) {
    SvPathDocument *document = g_task_propagate_pointer(G_TASK(result), NULL);
    if (document)
        sv_page_commit(((SvPathBench *)self)->page, document, _("Generate Map"), SV_EDIT_PLAIN);
}

static void on_generate(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvPathBench *bench = self;
    g_autoptr(GTask) task = g_task_new(NULL, bench->closing, on_generated, bench);
    g_task_set_task_data(task, g_memdup2(&bench->recipe, sizeof bench->recipe), g_free);
    g_task_run_in_thread(task, generate);
}

static void on_solve_scenario(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvPathBench *bench = self;
    bench->wants_scenario = TRUE;
    sv_page_restart(bench->page, TRUE);
    bench->wants_scenario = FALSE;
    sv_page_show_drawer(bench->page, _("Routes"));
}

static GtkWidget *new_generator_button(SvPathBench *bench) {
    sv_options_reset(&sv_path_recipe_table, &bench->recipe);
    GtkWidget *column = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                     "spacing", 6, "width-request", 270, NULL);
    GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "child", column, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", _("Replace Map"), "action-name",
                                     "page.generate", NULL);
    gtk_box_append(GTK_BOX(column), sv_form_new(&sv_path_recipe_table, &bench->recipe, NULL, NULL));
    gtk_box_append(GTK_BOX(column), button);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(gtk_popover_popdown), popover);
    return g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Generate"), "name", "Generate", "popover",
                        popover, "hexpand", TRUE, NULL);
}

// The scenario's queries if there are any, and otherwise the routes from the start.
static void fill_cell(gpointer self, gint64 row, guint column, GString *text) {
    static const char *const headings[] = {N_("Query"),  N_("Start"), N_("Goal"),
                                           N_("Length"), N_("Steps"), N_("Expanded")};
    const SvPathBench *bench = self;
    const GArray *queries = sv_path_bench_world(bench)->queries,
                 *routes = queries->len ? bench->answers : sv_path_bench_answers(bench);
    const SvPathRoute *route =
        row >= 0 && row < routes->len ? &g_array_index(routes, SvPathRoute, row) : NULL;
    const SvPathQuery *query = row >= 0 && row < queries->len
                                   ? &g_array_index(queries, SvPathQuery, row)
                               : route ? &route->query
                                       : NULL;
    if (row == SV_TABLE_HEADING)
        g_string_append(text, _(headings[column]));
    else if (column == 0)
        g_string_append_printf(text, "%" G_GINT64_FORMAT, row + 1);
    else if (column <= 2 && query)
        g_string_append_printf(text, "%d, %d", (column == 1 ? query->start : query->goal).x,
                               (column == 1 ? query->start : query->goal).y);
    else if (route && !route->is_found && column == 3)
        g_string_append(text, _("none"));
    else if (route && route->is_found && column == 3)
        g_string_append_printf(text, "%.4f", route->length);
    else if (route && route->is_found && column == 4)
        g_string_append_printf(text, "%u", route->steps);
    else if (route && column == 5 && (queries->len || routes == bench->routes))
        g_string_append_printf(text, "%" G_GUINT64_FORMAT, route->expanded);
}

static void on_row_selected(gpointer self, gint64 row) {
    SvPathBench *bench = self;
    const SvPathDocument *document = sv_page_document(bench->page);
    if (row < 0 || row >= document->world->queries->len)
        return;
    SvPathDocument *chosen = sv_path_document_copy(document);
    SvPathQuery query = g_array_index(document->world->queries, SvPathQuery, row);
    chosen->world->start = query.start;
    g_array_append_val(g_array_set_size(chosen->world->goals, 0), query.goal);
    if (!bench->runs_scenario)
        sv_page_reset(bench->page);
    sv_page_commit(bench->page, chosen, _("Choose Query"),
                   SV_EDIT_KEEPS_RESULTS |
                       (sv_path_document_has_own_ends(chosen) ? SV_EDIT_MERGES : SV_EDIT_UNSEEN));
}

const GArray *sv_path_bench_answers(const SvPathBench *bench) {
    if (bench->answers->len)
        return bench->answers;
    return bench->routes->len ? bench->routes : bench->preview.routes;
}

void sv_path_bench_follow_scenario(SvPathBench *bench) {
    guint count = sv_path_bench_world(bench)->queries->len;
    gtk_widget_set_visible(bench->scenario_button, count > 0);
    sv_table_set_size(bench->table, count ? count : sv_path_bench_answers(bench)->len, 6);
}

void sv_path_bench_build_panel(SvPathBench *bench) {
    static const GActionEntry actions[] = {{"generate", on_generate},
                                           {"solve-scenario", on_solve_scenario}};
    static const SvTableSource source = {N_("Routes Table"), fill_cell, on_row_selected};
    sv_page_add_actions(bench->page, actions, G_N_ELEMENTS(actions), bench);
    sv_options_reset(&setting_table, &bench->settings);
    GtkWidget *section = sv_section_new(_("Map")),
              *buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    bench->cell_label = sv_label_new("", "numeric");
    gtk_widget_add_css_class(bench->cell_label, "caption");
    gtk_widget_set_name(bench->cell_label, "Cell");
    bench->settings_form = sv_form_new(&setting_table, &bench->settings, on_setting_changed, bench);
    bench->scenario_button = g_object_new(GTK_TYPE_BUTTON, "label", _("Solve All"), "action-name",
                                          "page.solve-scenario", "hexpand", TRUE, "tooltip-text",
                                          _("Answer every query of the scenario"), NULL);
    gtk_box_append(GTK_BOX(buttons), new_generator_button(bench));
    gtk_box_append(GTK_BOX(buttons), bench->scenario_button);
    gtk_box_append(GTK_BOX(section), bench->cell_label);
    gtk_box_append(GTK_BOX(section), bench->settings_form);
    gtk_box_append(GTK_BOX(section), buttons);
    sv_page_add_section(bench->page, section);
    bench->table = sv_table_new(&source, bench);
    sv_page_add_drawer(bench->page, _("Routes"), GTK_WIDGET(bench->table));
    sv_path_bench_add_level_table(bench);
}
