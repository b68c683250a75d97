// solvarium-cli tiles
#include "app/cli/cli.h"

#include "engine/core/input.h"
#include "engine/tiles/tiles.h"
#include "kernels/runtime/random.h"

extern const SvCommand sv_tiles_command;

typedef struct {
    char *goal, *size;
    int random, walk;
    gboolean csv;
} Extras;

static void clear_extras(Extras *extras) {
    g_free(extras->goal);
    g_free(extras->size);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extras, clear_extras)

typedef struct {
    const SvTilePuzzles *puzzles;
    const char *path;
    SvTileFormat format;
    FILE *file;
    gboolean has_bad_board;
} Writer;

static gboolean write_results(GBytes *bytes, gpointer data) {
    Writer *writer = data;
    gsize size;
    const SvTileResult *results = g_bytes_get_data(bytes, &size);
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; i < size / sizeof *results; i++) {
        const SvTilePuzzle *puzzle = &writer->puzzles->items[results[i].index];
        g_autoptr(GError) excuse = NULL;
        if (results[i].status == SV_TILES_GIVEN_UP)
            sv_error_set(&excuse, SV_ERROR_LIMIT, (SvPlace){puzzle->line, 1}, "%s",
                         results[i].excuse);
        if (puzzle->error || excuse)
            writer->has_bad_board = sv_cli_fail(excuse ? excuse : puzzle->error, writer->path);
        sv_tiles_write_result(text, writer->format, puzzle, &results[i]);
    }
    return fputs(text->str, writer->file) != EOF;
}

static gboolean load_goal(const char *name, SvTileGoal *goal, GError **error) {
    if (sv_tiles_goal_from_name(name, goal))
        return TRUE;
    g_autoptr(GBytes) bytes = sv_input_load(name, error);
    g_autoptr(SvTilePuzzles) boards = bytes ? sv_tiles_puzzles_read_all(bytes, error) : NULL;
    if (!boards)
        return FALSE;
    goal->board = boards->items[0].board;
    return boards->count == 1 ||
           sv_fail_at(error, SV_ERROR_INPUT, ((SvPlace){boards->items[1].line, 1}),
                      "a goal file holds only one board");
}

static SvExit write_random(const SvCli *cli, const Extras *extras, SvTileGoal goal) {
    const char *size = extras->size ? extras->size : "4x4";
    if (cli->file_count || extras->random < 0 || extras->walk < 0)
        return sv_cli_misuse("--random reads no file, and its numbers are not negative");
    if (!g_regex_match_simple("^[2-5]x[2-5]$", size, 0, 0))
        return sv_cli_misuse("--size takes a width and a height, from 2x2 to 5x5");
    SvTileBoard end = sv_tiles_goal_for(&goal, &(SvTileBoard){size[0] - '0', size[2] - '0'});
    g_autoptr(GError) error = NULL;
    g_autoptr(SvOutput) output = sv_output_open(cli->output_path, &error);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; output && i < extras->random; i++) {
        SvTileBoard board =
            sv_tiles_shuffled(&end, extras->walk, sv_random_at(cli->common.seed, i));
        SvTilePuzzles one = {&(SvTilePuzzle){board}, 1, i ? (SvTileGoal){} : goal};
        sv_tiles_puzzles_write(&one, g_string_truncate(text, 0));
        fputs(text->str, sv_output_file(output));
    }
    return output && sv_output_commit(output, &error) ? SV_EXIT_ANSWERED : sv_cli_fail(error, NULL);
}

static SvExit run(SvCli *cli, char **arguments) {
    g_auto(Extras) extras = {};
    const GOptionEntry entries[] = {
        {"goal", 0, 0, G_OPTION_ARG_FILENAME, &extras.goal,
         "Where the blank ends, or a board to reach (default: the file's, else last)",
         "last|first|FILE"},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &extras.csv, "Write CSV"},
        {"random", 0, 0, G_OPTION_ARG_INT, &extras.random, "Write N random solvable boards", "N"},
        {"size", 0, 0, G_OPTION_ARG_STRING, &extras.size, "Their size (default: 4x4)", "WxH"},
        {"walk", 0, 0, G_OPTION_ARG_INT, &extras.walk,
         "Make them by this many random moves from the goal", "N"},
        {NULL},
    };
    SvTileOptions options;
    SvTileGoal goal = {};
    g_autoptr(GError) error = NULL;
    if (!sv_cli_parse(cli, &sv_tiles_command, arguments, &sv_tiles_option_table, &options, entries))
        return SV_EXIT_USAGE;
    if (extras.goal && !load_goal(extras.goal, &goal, &error))
        return sv_cli_fail(error, extras.goal);
    if (extras.random)
        return write_random(cli, &extras, goal);
    if (cli->file_count != 1)
        return sv_cli_misuse("give one file, or - for standard input");
    if (extras.size || extras.walk || (extras.csv && cli->json))
        return sv_cli_misuse("--size and --walk go with --random, and --csv not with --json");
    const char *path = cli->files[0];
    g_autoptr(GBytes) bytes = sv_input_load(path, &error);
    g_autoptr(SvTilePuzzles) puzzles =
        bytes ? sv_tiles_puzzles_read(bytes, extras.goal ? &goal : NULL, &error) : NULL;
    if (!puzzles)
        return sv_cli_fail(error, path);
    g_autoptr(SvJob) job = sv_job_new(&sv_tiles_solver, puzzles, NULL, &cli->common, &options);
    if (cli->design)
        return sv_cli_experiment(cli, g_steal_pointer(&job), path);
    g_autoptr(SvOutput) output = sv_output_open(cli->output_path, &error);
    if (!output)
        return sv_cli_fail(error, NULL);
    Writer writer = {puzzles, path,
                     cli->json    ? SV_TILES_AS_JSON
                     : extras.csv ? SV_TILES_AS_CSV
                                  : SV_TILES_AS_LINES,
                     sv_output_file(output)};
    fputs(sv_tiles_format_heading(writer.format), writer.file);
    sv_cli_run(cli, job, write_results, &writer);
    SvExit status = sv_cli_finish(job, output, path);
    return status == SV_EXIT_ANSWERED && writer.has_bad_board ? SV_EXIT_FAILED : status;
}

const SvCommand sv_tiles_command = {"tiles", "FILE",
                                    "Solve sliding-tile puzzles in the fewest moves", run};
