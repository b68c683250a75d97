// The workbench's items in the Export menu.
#include "engine/path/formats.h"
#include "engine/path/report.h"
#include "ui/path/bench.h"

#include <string.h>

typedef struct {
    SvPathMap *map;
    GArray *routes;
    SvPathField *field;
    char *map_name, *name;
    SvPathLevel *level;
} Answers;

static gpointer copy_answers(gpointer self) {
    const SvPathBench *bench = self;
    const GArray *routes = sv_path_bench_answers(bench);
    const SvPathField *field = sv_path_bench_field(bench);
    const char *name = sv_page_name(bench->page);
    Answers answers = {sv_path_map_ref(sv_path_bench_world(bench)->map),
                       sv_path_routes_new(),
                       field ? sv_path_field_ref(field) : NULL,
                       g_strdup_printf("%.*s.map", (int)strcspn(name, "."), name),
                       g_strdup(name),
                       bench->preview.level ? sv_path_level_ref(bench->preview.level) : NULL};
    sv_path_routes_add(answers.routes, routes->data, routes->len * sizeof(SvPathRoute));
    return g_memdup2(&answers, sizeof answers);
}

static void free_answers(gpointer data) {
    Answers *answers = data;
    sv_path_map_unref(answers->map);
    g_array_unref(answers->routes);
    g_clear_pointer(&answers->field, sv_path_field_unref);
    g_clear_pointer(&answers->level, sv_path_level_unref);
    g_free(answers->map_name);
    g_free(answers->name);
    g_free(answers);
}

// Only whole answers: every query of the scenario, or every goal.
static gboolean has_routes(gpointer self) {
    const SvPathBench *bench = self;
    const SvPathWorld *world = sv_path_bench_world(bench);
    guint wanted = bench->answers->len                     ? world->queries->len
                   : bench->options.method == SV_PATH_FLOW ? 1
                                                           : world->goals->len;
    return !bench->preview.finding.job && sv_path_bench_answers(bench)->len == wanted;
}

static gboolean has_field(gpointer self) {
    return !((SvPathBench *)self)->preview.finding.job && sv_path_bench_field(self);
}

static gboolean has_level(gpointer self) {
    const SvPathPreview *preview = &((SvPathBench *)self)->preview;
    return !preview->checking.job && preview->level;
}

static gboolean write_level(gpointer data, FILE *file, GError **error) {
    const Answers *answers = data;
    SvPathReport report = {SV_PATH_CSV, .is_of_levels = TRUE};
    g_autoptr(GString) text = g_string_new(NULL);
    sv_path_report_begin(&report, text);
    sv_path_report_level(&report, text, answers->level, answers->name);
    fputs(text->str, file);
    return TRUE;
}

static gboolean write_report(const Answers *answers, SvPathReport report, FILE *file) {
    g_autoptr(GString) text = g_string_new(NULL);
    sv_path_report_begin(&report, text);
    for (guint i = 0; i < answers->routes->len; i++) {
        sv_path_report_route(&report, text, &g_array_index(answers->routes, SvPathRoute, i));
        fputs(text->str, file);
        g_string_truncate(text, 0);
    }
    sv_path_report_end(&report, text);
    fputs(text->str, file);
    return TRUE;
}

static gboolean write_routes_csv(gpointer answers, FILE *file, GError **error) {
    return write_report(answers, (SvPathReport){SV_PATH_CSV, TRUE}, file);
}

static gboolean write_routes_json(gpointer answers, FILE *file, GError **error) {
    return write_report(answers, (SvPathReport){SV_PATH_JSON, TRUE}, file);
}

static gboolean write_lengths(gpointer answers, FILE *file, GError **error) {
    return write_report(answers, (SvPathReport){SV_PATH_CSV, FALSE}, file);
}

static gboolean write_field(gpointer answers, FILE *file, GError **error) {
    sv_path_write_field(file, ((Answers *)answers)->field, SV_PATH_CSV);
    return TRUE;
}

static gboolean write_walls(gpointer answers, FILE *file, GError **error) {
    g_autoptr(GBytes) bytes = sv_path_write_map(((Answers *)answers)->map);
    fputs(g_bytes_get_data(bytes, NULL), file);
    return TRUE;
}

static gboolean write_scenario(gpointer data, FILE *file, GError **error) {
    const Answers *answers = data;
    g_autoptr(GString) text = g_string_new(SV_PATH_SCENARIO_HEADER);
    for (guint i = 0; i < answers->routes->len; i++)
        sv_path_write_scenario(text, &g_array_index(answers->routes, SvPathRoute, i), answers->map,
                               answers->map_name);
    fputs(text->str, file);
    return TRUE;
}

const SvExport sv_path_exports[] = {
    {N_("Routes as CSV"), "-routes.csv", has_routes, write_routes_csv, copy_answers, free_answers},
    {N_("Routes as JSON"), "-routes.json", has_routes, write_routes_json, copy_answers,
     free_answers},
    {N_("Lengths as CSV"), "-lengths.csv", has_routes, write_lengths, copy_answers, free_answers},
    {N_("Flow Field as CSV"), "-field.csv", has_field, write_field, copy_answers, free_answers},
    {N_("Level Check as CSV"), "-check.csv", has_level, write_level, copy_answers, free_answers},
    {N_("Walls as Moving AI Map"), ".map", NULL, write_walls, copy_answers, free_answers},
    {N_("Queries as Moving AI Scenario"), ".map.scen", has_routes, write_scenario, copy_answers,
     free_answers},
    {NULL},
};
