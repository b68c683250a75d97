// solvarium-cli path
#include "app/cli/path.h"

#include "engine/core/input.h"
#include "engine/path/formats.h"
#include "engine/path/generate.h"

#include <string.h>

extern const SvCommand sv_path_command;

typedef struct {
    SvPathRequest request;
    char *generate;
    gboolean has_paths, converts, checks;

    const char *map_path, *scenario_path;
    char *found_path, *map_name;
    SvPathWorld *world;
    GArray *records; // of a scenario
    guint next_record;
    gboolean has_bad_record, writes_scenario;
    SvPathReport report;
    SvOutput *output;
    GString *text;
} Command;

static void clear_command(Command *command) {
    g_free(command->request.from);
    g_strfreev(command->request.to);
    g_strfreev(command->request.markers);
    g_free(command->generate);
    g_free(command->found_path);
    g_free(command->map_name);
    g_clear_pointer(&command->world, sv_path_world_free);
    g_clear_pointer(&command->records, g_array_unref);
    g_clear_pointer(&command->output, sv_output_close);
    g_string_free(command->text, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Command, clear_command)

static const char *find_misuse(const SvCli *cli, const Command *command) {
    gboolean flows = command->request.options.method == SV_PATH_FLOW;
    gboolean checks = command->request.options.method == SV_PATH_CHECK;
    if (checks && (!cli->file_count || command->generate || command->converts ||
                   command->has_paths || command->request.options.units))
        return "a check takes maps, and writes no routes or maps";
    if (checks)
        return cli->design && cli->file_count > 1 ? "an experiment takes one map" : NULL;
    if (command->request.markers && !command->generate && !command->converts)
        return "--marker needs --check or --convert";
    if (command->request.options.offers_nearest && flows)
        return "--nearest is for routes, not for a flow field";
    if (command->generate ? cli->file_count > 0 : cli->file_count < 1 || cli->file_count > 2)
        return "give a map and, if you like, a scenario; or --generate KIND";
    if (cli->file_count == 2 && (command->request.from || command->request.to))
        return "give a scenario, or --from and --to, not both";
    if (cli->file_count == 2 && flows)
        return "a flow field takes its goals from --to or from the map, not from a scenario";
    if (command->request.options.units && !flows)
        return "--units needs --method flow";
    return NULL;
}

gboolean sv_path_request_place(const SvPathRequest *request, SvPathWorld *world, GError **error) {
    if (request->from &&
        !sv_path_parse_point(world->map, request->from, "start", &world->start, error))
        return FALSE;
    world->has_start |= request->from != NULL;
    if (request->to)
        g_array_set_size(world->goals, g_strv_length(request->to));
    for (guint i = 0; request->to && request->to[i]; i++)
        if (!sv_path_parse_point(world->map, request->to[i], "goal",
                                 &g_array_index(world->goals, SvPathPoint, i), error))
            return FALSE;
    for (char **marker = request->markers; marker && *marker; marker++)
        if (!sv_path_world_add_marker(world, *marker, error))
            return FALSE;
    return TRUE;
}

SvPathLayout sv_path_layout_of(const SvCli *cli) {
    g_autofree char *name = g_ascii_strdown(cli->output_path ?: "", -1);
    if (cli->json || g_str_has_suffix(name, ".json"))
        return SV_PATH_JSON;
    return g_str_has_suffix(name, ".csv") ? SV_PATH_CSV : SV_PATH_LINES;
}

// "KIND", "KIND:WIDTHxHEIGHT" or "KIND:WIDTHxHEIGHT:SCALE".
static SvPathWorld *generate(const char *text, guint64 seed, GError **error) {
    g_auto(GStrv) parts = g_strsplit_set(text, ":x", (int)sv_path_recipe_table.count);
    SvPathRecipe recipe;
    sv_options_reset(&sv_path_recipe_table, &recipe);
    for (gsize i = 0; parts[i]; i++) {
        if (!sv_option_parse(sv_path_recipe_table.rows + i, &recipe, parts[i], NULL)) {
            g_autofree char *kinds = sv_option_placeholder(sv_path_recipe_table.rows);
            sv_error_set(error, SV_ERROR_USAGE, (SvPlace){},
                         "--generate takes %s, then :WIDTHxHEIGHT from 4 to %d and :SCALE if you "
                         "like, not \"%s\"",
                         kinds, SV_PATH_MOST_SIDE, text);
            return NULL;
        }
    }
    return sv_path_generate(&recipe, seed);
}

static void take_records(Command *command) {
    g_array_set_size(command->world->queries, 0);
    for (guint i = 0; i < command->records->len; i++) {
        const SvPathRecord *record = &g_array_index(command->records, SvPathRecord, i);
        if (record->error)
            sv_cli_fail(record->error, command->scenario_path);
        else
            g_array_append_val(command->world->queries, record->query);
        command->has_bad_record |= record->error != NULL;
    }
}

// A scenario alone brings the map that lies beside it.
static SvExit read_files(SvCli *cli, Command *command) {
    g_autoptr(GError) error = NULL;
    const char *last = cli->files[cli->file_count - 1];
    g_autoptr(GBytes) bytes = sv_input_load(last, &error);
    if (!bytes)
        return sv_cli_fail(error, last);
    command->map_path = cli->files[0];
    if (cli->file_count == 1 && sv_path_format_of_content(bytes) == SV_PATH_FORMAT_SCENARIO &&
        !(command->map_path = command->found_path = sv_path_find_map(last, bytes, &error)))
        return sv_cli_fail(error, last);
    command->scenario_path = command->map_path == last ? NULL : last;
    g_autofree char *folder = g_path_get_dirname(last);
    command->world = command->scenario_path ? sv_path_load(command->map_path, &error)
                                            : sv_path_read(bytes, folder, &error);
    if (!command->world)
        return sv_cli_fail(error, command->map_path);
    if (command->scenario_path &&
        !(command->records = sv_path_read_scenario(bytes, command->world->map, &error)))
        return sv_cli_fail(error, last);
    if (command->records)
        take_records(command);
    command->map_name = sv_input_plain_name(command->map_path);
    return SV_EXIT_ANSWERED;
}

// A Tiled map's art, or a picture's colours, would be gone.
static gboolean holds_more_than_is_read(const char *path) {
    g_autoptr(GBytes) bytes = sv_input_load(path, NULL);
    g_autoptr(SvPathWorld) world = sv_path_load(path, NULL);
    g_autoptr(GBytes) again =
        world ? sv_path_write(world, sv_path_format_of_name(path), NULL) : NULL;
    return !bytes || !again || (!world->map->letters && !g_bytes_equal(bytes, again));
}

// A scenario that is answered anew keeps its queries, unless some are bad.
static gboolean would_lose_input(const SvCli *cli, const Command *command) {
    const char *path = cli->output_path;
    if (command->map_path && sv_output_replaces(path, command->map_path))
        return !command->converts || holds_more_than_is_read(path);
    return command->scenario_path && sv_output_replaces(path, command->scenario_path) &&
           (command->has_bad_record || command->request.from || command->request.to ||
            sv_path_format_of_name(path) != SV_PATH_FORMAT_SCENARIO);
}

static SvExit write_map(const SvCli *cli, Command *command) {
    g_autoptr(GError) error = NULL;
    guint cheapest, dearest;
    sv_path_map_cost_range(command->world->map, &cheapest, &dearest);
    SvPathFormat plain = dearest > 1 ? SV_PATH_FORMAT_TMX : SV_PATH_FORMAT_MAP;
    g_autoptr(GBytes) bytes =
        sv_path_write(command->world,
                      cli->output_path ? sv_path_format_of_name(cli->output_path) : plain, &error);
    if (!bytes || !sv_output_save(cli->output_path, g_bytes_get_data(bytes, NULL),
                                  g_bytes_get_size(bytes), &error))
        return sv_cli_fail(error, NULL);
    return command->has_bad_record ? SV_EXIT_FAILED : SV_EXIT_ANSWERED;
}

static gboolean flush(Command *command) {
    gboolean is_written = fputs(command->text->str, sv_output_file(command->output)) != EOF;
    g_string_truncate(command->text, 0);
    return is_written;
}

static void pass_bad_records(Command *command) {
    for (; command->records && command->next_record < command->records->len;
         command->next_record++) {
        const GError *error =
            g_array_index(command->records, SvPathRecord, command->next_record).error;
        if (!error)
            return;
        if (!command->writes_scenario)
            sv_path_report_error(&command->report, command->text, error);
    }
}

static gboolean write_routes(GBytes *result, gpointer data) {
    Command *command = data;
    gsize size;
    gboolean is_written = TRUE;
    for (const SvPathRoute *route = g_bytes_get_data(result, &size); size;
         size -= sizeof *route, route++) {
        if (command->writes_scenario)
            sv_path_write_scenario(command->text, route, command->world->map, command->map_name);
        else
            sv_path_report_route(&command->report, command->text, route);
        command->next_record++;
        pass_bad_records(command);
        is_written &= flush(command);
    }
    return is_written;
}

static void write_flow(Command *command, const SvPathSummary *summary) {
    FILE *file = sv_output_file(command->output);
    if (!command->request.options.units)
        sv_path_write_field(file, summary->field, command->report.layout);
    else if (command->report.layout == SV_PATH_JSON)
        fprintf(file, "{\"units\":%u,\"arrived\":%u,\"ticks\":%" G_GUINT64_FORMAT "}\n",
                summary->units, summary->arrived, summary->ticks);
    else
        fprintf(file, "units,arrived,ticks\n%u,%u,%" G_GUINT64_FORMAT "\n", summary->units,
                summary->arrived, summary->ticks);
}

static SvJob *new_job(const SvCli *cli, Command *command, GError **error) {
    SvPathWorld *world = command->world;
    if (command->request.options.method == SV_PATH_FLOW) {
        world->has_start = command->request.from && !command->request.options.units;
        if (world->goals->len)
            return sv_path_flow_job(world, &cli->common, &command->request.options);
        sv_error_set(error, SV_ERROR_USAGE, (SvPlace){}, "a flow field needs --to X,Y");
        return NULL;
    }
    gboolean is_scenario =
        !command->request.from && !command->request.to && (command->records || world->queries->len);
    g_autoptr(GArray) queries =
        is_scenario ? g_array_ref(world->queries) : sv_path_world_trips(world);
    if (!is_scenario)
        g_clear_pointer(&command->records, g_array_unref);
    if (is_scenario || queries->len)
        return sv_path_route_job(world->map, queries, command->has_paths, &cli->common,
                                 &command->request.options);
    sv_error_set(error, SV_ERROR_USAGE, (SvPlace){}, "give a scenario, or --from X,Y and --to X,Y");
    return NULL;
}

static SvExit solve(SvCli *cli, Command *command) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvJob) job = new_job(cli, command, &error);
    if (job && cli->design)
        return sv_cli_experiment(cli, g_steal_pointer(&job), command->map_path);
    if (!job || !(command->output = sv_output_open(cli->output_path, &error)))
        return sv_cli_fail(error, NULL);
    gboolean has_routes =
        command->request.options.method != SV_PATH_FLOW || command->world->has_start;
    command->report = (SvPathReport){sv_path_layout_of(cli), command->has_paths,
                                     command->request.options.offers_nearest};
    command->writes_scenario = command->report.layout != SV_PATH_JSON &&
                               sv_path_format_of_name(cli->output_path) == SV_PATH_FORMAT_SCENARIO;
    if (has_routes) {
        g_string_append(command->text, command->writes_scenario ? SV_PATH_SCENARIO_HEADER : "");
        sv_path_report_begin(&command->report, command->text);
        pass_bad_records(command);
    }
    sv_cli_run(cli, job, write_routes, command);
    const SvPathSummary *summary = sv_job_answer(job);
    if (has_routes && !sv_job_error(job)) {
        sv_path_report_end(&command->report, command->text);
        flush(command);
    } else if (summary && summary->field) {
        write_flow(command, summary);
    }
    SvExit status = sv_cli_finish(job, command->output, command->map_path);
    return command->has_bad_record ? SV_EXIT_FAILED : status;
}

static SvExit run(SvCli *cli, char **arguments) {
    g_auto(Command) command = {.text = g_string_new(NULL)};
    const GOptionEntry extras[] = {
        {"from", 0, 0, G_OPTION_ARG_STRING, &command.request.from,
         "The start: a column and a row, from 0", "X,Y"},
        {"to", 0, 0, G_OPTION_ARG_STRING_ARRAY, &command.request.to, "A goal; there may be several",
         "X,Y"},
        {"paths", 0, 0, G_OPTION_ARG_NONE, &command.has_paths, "Add the cells of each route"},
        {"nearest", 0, 0, G_OPTION_ARG_NONE, &command.request.options.offers_nearest,
         "Where there is no route, give that to the nearest reachable cell"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &command.checks,
         "Fail unless the markers of each map can all reach one another"},
        // As bytes, since builds often run in the C locale, which has no accents.
        {"marker", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &command.request.markers,
         "A marker besides the map's own; there may be several", "NAME=X,Y"},
        {"convert", 0, 0, G_OPTION_ARG_NONE, &command.converts,
         "Write the map itself, in the format of -o's suffix"},
        {"generate", 0, 0, G_OPTION_ARG_STRING, &command.generate,
         "Write a new map: maze, rooms, caves, terrain, noise or empty", "KIND[:WxH[:SCALE]]"},
        {NULL},
    };
    if (!sv_cli_parse(cli, &sv_path_command, arguments, &sv_path_option_table,
                      &command.request.options, extras))
        return SV_EXIT_USAGE;
    if (command.checks)
        command.request.options.method = SV_PATH_CHECK;
    if (find_misuse(cli, &command))
        return sv_cli_misuse("%s", find_misuse(cli, &command));
    if (command.request.options.method == SV_PATH_CHECK)
        return sv_path_check_levels(cli, &command.request);
    g_autoptr(GError) error = NULL;
    if (command.generate && !(command.world = generate(command.generate, cli->common.seed, &error)))
        return sv_cli_fail(error, NULL);
    SvExit status = command.generate ? SV_EXIT_ANSWERED : read_files(cli, &command);
    if (status != SV_EXIT_ANSWERED)
        return status;
    if (would_lose_input(cli, &command))
        return sv_cli_misuse("%s holds more than would be written; give -o another name",
                             cli->output_path);
    if (!sv_path_request_place(&command.request, command.world, &error))
        return sv_cli_fail(error, command.map_path);
    return command.generate || command.converts ? write_map(cli, &command) : solve(cli, &command);
}

const SvCommand sv_path_command = {"path", "MAP [SCENARIO]",
                                   "Find shortest routes and flow fields on a grid map", run};
