// To fuzz another parser, add a row to the table at the end, and a small file to cases/NAME/.
#include "tests/fuzz/parsers.h"

#include "engine/bonds/bonds.h"
#include "engine/bonds/build.h"
#include "engine/core/design.h"
#include "engine/core/input.h"
#include "engine/csp/formats.h"
#include "engine/csp/infix.h"
#include "engine/enps/formats.h"
#include "engine/enps/problem.h"
#include "engine/path/formats.h"
#include "engine/sudoku/game.h"
#include "engine/sudoku/read.h"
#include "engine/sudoku/write.h"
#include "engine/tiles/puzzles.h"

#include <glib/gstdio.h>

// A few bytes may stand for millions of variables or cells, and writing those finds nothing new.
enum { MOST_TO_WRITE_BACK = 10000 };

static const char *text_of(GBytes *bytes) {
    return g_bytes_get_data(bytes, NULL);
}

static GBytes *bytes_of(const char *text) {
    return g_bytes_new_static(text, strlen(text));
}

static gboolean refused(const GError *error) {
    g_assert_nonnull(error);
    g_assert_true(*error->message && g_utf8_validate(error->message, -1, NULL));
    return FALSE;
}

static gboolean feed_compressed(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_assert_true(g_file_set_contents_full(path, text_of(bytes), (gssize)g_bytes_get_size(bytes),
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(GBytes) loaded = sv_input_load(path, &error);
    g_unlink(path);
    g_autoptr(GBytes) decoded = loaded ? sv_input_decode(loaded, &error) : NULL;
    return decoded || refused(error);
}

// Each line is a --vary, and the last the --budget.
static gboolean feed_design(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) lines = g_strsplit(text_of(bytes), "\n", -1);
    g_autofree char *budget = *lines ? g_steal_pointer(&lines[g_strv_length(lines) - 1]) : NULL;
    g_autoptr(SvDesign) design =
        sv_design_new(&sv_sudoku_option_table, 2, (const char *const *)lines, budget, &error);
    if (!design)
        return refused(error);
    g_autoptr(GString) command = g_string_new(NULL);
    sv_command_add_design(command, design);
    g_free(sv_design_describe(design, sv_design_setting_count(design) - 1, TRUE));
    sv_design_apply(design, 0, &(SvJobOptions){}, &(SvSudokuOptions){});
    return TRUE;
}

// The text is given to --change and --build, and is the options that a document remembers.
static gboolean feed_options(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    SvSudokuOptions options;
    sv_options_reset(&sv_sudoku_option_table, &options);
    gboolean is_taken = strchr(text_of(bytes), '=') &&
                        sv_options_read_all(&sv_sudoku_option_table, &options, text_of(bytes));
    is_taken |= sv_build_parse(text_of(bytes), &(SvBuildOptions){}, NULL);
    g_autoptr(SvJournal) journal =
        sv_journal_new(&sv_sudoku_option_table, &options, &(SvJobOptions){});
    SvChange change;
    if (sv_change_parse(&sv_sudoku_option_table, text_of(bytes), &change, &error))
        g_array_append_val(journal->changes, change);
    g_autoptr(GString) command = g_string_new("sudoku");
    sv_command_add_journal(command, journal);
    g_autofree char *record = sv_journal_record(journal, command->str);
    g_assert_true(g_utf8_validate(record, -1, NULL));
    return is_taken || journal->changes->len || refused(error);
}

static void write_back_csp(const SvCspProblem *problem) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = sv_csp_write(problem);
    g_autoptr(GBytes) written = bytes_of(text->str);
    g_autoptr(SvCspProblem) again = sv_csp_read(written, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->variables->len, ==, problem->variables->len);
    g_assert_cmpuint(again->constraints->len, ==, problem->constraints->len);
}

static gboolean feed_csp(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvCspProblem) problem = sv_csp_read(bytes, &error);
    if (problem && problem->variables->len + problem->constraints->len < MOST_TO_WRITE_BACK)
        write_back_csp(problem);
    return problem || refused(error);
}

// The text is typed into each of the window's entries in turn.
static gboolean feed_infix(GBytes *bytes) {
    g_autoptr(GBytes) model = bytes_of(
        "<instance><variables><var id='a'>-2..9</var><var id='b' as='a'/><array id='x' "
        "size='[2]'>0 1</array><var id='c' type='symbolic'>red blue</var></variables></instance>");
    g_autoptr(SvCspProblem) problem = sv_csp_read(model, NULL);
    g_autoptr(GError) error = NULL;
    SvCspConstraint *constraint = sv_csp_parse_constraint(problem, text_of(bytes), &error);
    gboolean is_objective = sv_csp_parse_objective(problem, text_of(bytes), NULL);
    g_autoptr(SvDomain) domain = sv_csp_parse_domain(problem, text_of(bytes), NULL);
    if (domain)
        sv_csp_add_variable(problem, "fresh", domain);
    if (constraint) {
        g_autofree char *described = sv_csp_describe(problem, constraint);
        sv_csp_add_constraint(problem, constraint);
        SvCspConstraint *again = sv_csp_parse_constraint(problem, described, &error);
        // The brackets that printing adds may take a very deep rule past the limit.
        g_assert_true(again || !sv_csp_is_typable(constraint) ||
                      strstr(error->message, "too long"));
        g_clear_pointer(&again, sv_csp_constraint_unref);
    }
    write_back_csp(problem);
    return constraint || is_objective || domain || refused(error);
}

static void write_back_sudoku(const SvSudokuGame *game, const char *label) {
    g_autoptr(GString) text = g_string_new(NULL);
    sv_game_append(text, game, label);
    g_autoptr(GBytes) written = bytes_of(text->str);
    g_autoptr(SvSudokuList) list = sv_sudoku_parse(written, NULL);
    g_assert_true(list && list->count == 1 && list->entries[0].shape == game->givens.shape);
    g_autoptr(GArray) played = sv_games_read_progress(list, text->str, NULL);
    SvSudokuGame again =
        played->len ? ((SvSudokuPlayed *)played->data)->game : sv_game_of_entry(list, 0);
    g_assert_cmpmem(again.givens.cells, sizeof again.entries, game->givens.cells,
                    sizeof again.entries);
    g_assert_cmpmem(again.entries, sizeof again.entries, game->entries, sizeof again.entries);
    g_assert_cmpmem(again.marks, sizeof again.marks, game->marks, sizeof again.marks);
}

static gboolean feed_sudoku(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvSudokuList) list = sv_sudoku_parse(bytes, &error);
    g_autoptr(GArray) played = list ? sv_games_read_progress(list, text_of(bytes), &error) : NULL;
    if (!played)
        return refused(error);
    for (guint i = 0; i < played->len; i++)
        write_back_sudoku(&g_array_index(played, SvSudokuPlayed, i).game, NULL);
    for (guint i = 0; i < list->count; i++) {
        if (!list->entries[i].shape)
            return refused(list->entries[i].error);
        SvSudokuGame game = sv_game_of_entry(list, i);
        write_back_sudoku(&game, list->entries[i].label);
    }
    return TRUE;
}

static void write_back_molecule(SvMolecule *molecule, SvChemFormat format) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = g_string_new(sv_write_opening(format));
    if (!sv_write_molecule(molecule, format, SV_RINGS_AS_USUAL, text, NULL) ||
        format > SV_CHEM_CML || !molecule->atom_count)
        return;
    g_autoptr(GBytes) written = bytes_of(g_string_append(text, sv_write_closing(format))->str);
    g_autoptr(GPtrArray) again = sv_molecules_read(
        written, (const char *[]){"a.sdf", "a.xyz", "a.mol2", "a.cml"}[format], &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->len, ==, 1);
    g_assert_cmpuint(((SvMolecule *)again->pdata[0])->atom_count, ==, molecule->atom_count);
}

static gboolean feed_molecules(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) molecules = sv_molecules_read(bytes, "-", &error);
    for (SvChemFormat format = SV_CHEM_SDF; molecules && format <= SV_CHEM_JSON; format++)
        write_back_molecule(molecules->pdata[0], format);
    return molecules || refused(error);
}

static char *write_into(const char *folder, const char *name, GBytes *bytes) {
    char *path = g_build_filename(folder, name, NULL);
    g_assert_true(g_file_set_contents_full(path, text_of(bytes), (gssize)g_bytes_get_size(bytes),
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

static gboolean feed_xtb_state(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *charge = write_into(folder, ".CHRG", bytes),
                    *unpaired = write_into(folder, ".UHF", bytes);
    SvXtbState state;
    gboolean is_read = sv_xtb_state_read(folder, &state, &error);
    g_unlink(charge);
    g_unlink(unpaired);
    g_rmdir(folder);
    g_assert_true(!is_read || state.multiplicity == state.charge + 1);
    return is_read || refused(error);
}

// The file is reported on, with itself as the reference.
static gboolean feed_reference(GBytes *bytes) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *path = write_into(folder, "a", bytes);
    char *paths[] = {path, NULL};
    SvBondsBatch batch = {paths, .product = SV_BONDS_REPORT, .reference = paths};
    SvBondsOptions options;
    sv_options_reset(&sv_bonds_option_table, &options);
    g_autoptr(SvJob) job = sv_job_new(&sv_bonds_batch_solver, &batch, NULL,
                                      &(SvJobOptions){SV_BACKEND_CPU, .threads = 1}, &options);
    sv_job_start(job);
    while (!sv_job_is_drained(job))
        g_bytes_unref(sv_job_take_result(job, 1));
    g_unlink(path);
    g_rmdir(folder);
    return !sv_job_error(job) || refused(sv_job_error(job));
}

static void write_back_model(const SvEnpsModel *model, char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) written = g_bytes_new_take(text, strlen(text));
    g_autoptr(SvEnpsModel) again = sv_enps_read_model(written, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->membrane_count, ==, model->membrane_count);
    g_assert_cmpuint(again->variable_count, ==, model->variable_count);
    g_assert_cmpuint(again->program_count, ==, model->program_count);
}

static gboolean feed_membranes(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvEnpsModel) model = sv_enps_read_model(bytes, &error);
    if (!model)
        return refused(error);
    write_back_model(model, sv_enps_write_pep(model, NULL));
    char *xml = sv_enps_write_xml(model, NULL);
    if (xml)
        write_back_model(model, xml);
    return TRUE;
}

// Without a folder, neither a scene nor a map opens another file.
static gboolean feed_arena(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvEnpsScene) scene =
        sv_enps_read_scene(text_of(bytes), g_bytes_get_size(bytes), NULL, &error);
    if (scene && scene->robot_count < MOST_TO_WRITE_BACK) {
        SvEnpsLayout *layout = sv_enps_lay_out(scene, 1, (SvEnpsJitter){}, NULL);
        g_clear_pointer(&layout, sv_enps_layout_free);
    }
    return scene || refused(error);
}

static SvEnpsModel *small_model(void) {
    static const char text[] = "s = {H = {m}; structure = [m ]m; m = {var = {x, y}; E = {e};};}";
    return sv_enps_read_pep(text, strlen(text), NULL);
}

static gboolean feed_inputs(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvEnpsModel) model = small_model();
    g_autoptr(SvEnpsInputs) inputs = sv_enps_read_inputs(bytes, model, &error);
    return inputs || refused(error);
}

// The text is given to --sweep, --set, --until and --record.
static gboolean feed_sweep(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvEnpsModel) model = small_model();
    g_autoptr(SvEnpsProblem) problem = sv_enps_problem_new(model);
    gboolean is_taken = sv_enps_problem_sweep(problem, text_of(bytes), &error);
    is_taken |= sv_enps_problem_set(problem, text_of(bytes), NULL);
    is_taken |= sv_enps_problem_stop_when(problem, text_of(bytes), NULL);
    is_taken |= sv_enps_problem_record(problem, text_of(bytes), NULL);
    return is_taken || refused(error);
}

static gboolean feed_map(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvPathWorld) world = sv_path_read(bytes, NULL, &error);
    if (!world || sv_path_cell_count(world->map) > MOST_TO_WRITE_BACK)
        return world || refused(error);
    g_autoptr(GBytes) written = sv_path_write(world, SV_PATH_FORMAT_TMX, NULL);
    g_autoptr(SvPathWorld) again = sv_path_read(written, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpmem(again->map->costs, sv_path_cell_count(again->map), world->map->costs,
                    sv_path_cell_count(world->map));
    g_assert_cmpuint(again->goals->len, ==, world->goals->len);
    g_assert_cmpuint(again->markers->len, ==, world->markers->len);
    return TRUE;
}

// Each line is given to --marker.
static gboolean feed_markers(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvPathWorld) world = sv_path_world_new(sv_path_map_new(3, 2, 1, NULL));
    g_autofree char *text = g_utf8_make_valid(text_of(bytes), -1);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);
    for (char **line = lines; *line; line++)
        if (!sv_path_world_add_marker(world, *line, &error))
            return refused(error);
    g_autoptr(GBytes) written = sv_path_write_tmx(world);
    g_assert_true(feed_map(written));
    return TRUE;
}

static gboolean feed_scenario(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvPathMap) map = sv_path_map_new(3, 2, 1, NULL);
    g_autoptr(GArray) records = sv_path_read_scenario(bytes, map, &error);
    for (guint i = 0; records && i < records->len; i++) {
        const SvPathRecord *record = &g_array_index(records, SvPathRecord, i);
        g_assert_true(record->error || (sv_path_map_has(map, record->query.start) &&
                                        sv_path_map_has(map, record->query.goal)));
    }
    return records || refused(error);
}

static gboolean feed_tiles(GBytes *bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvTilePuzzles) puzzles = sv_tiles_puzzles_read_all(bytes, &error);
    if (!puzzles)
        return refused(error);
    g_autoptr(GString) text = g_string_new(NULL);
    sv_tiles_puzzles_write(puzzles, text);
    g_autoptr(GBytes) written = bytes_of(text->str);
    g_autoptr(SvTilePuzzles) again = sv_tiles_puzzles_read_all(written, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->count, ==, puzzles->count);
    for (guint i = 0; i < puzzles->count; i++)
        g_assert_cmpmem(&again->items[i].board, sizeof(SvTileBoard), &puzzles->items[i].board,
                        sizeof(SvTileBoard));
    return TRUE;
}

// Formats that are told apart by their content share a function, and differ in their seeds.
const SvParser sv_parsers[] = {
    {"compressed", feed_compressed},
    {"design", feed_design},
    {"options", feed_options},
    {"xcsp2", feed_csp},
    {"xcsp3", feed_csp, "csp/*.xml"},
    {"flatzinc", feed_csp},
    {"dimacs", feed_csp},
    {"infix", feed_infix},
    {"sudoku", feed_sudoku, "sudoku/*.sd?"},
    {"sudoku-sections", feed_sudoku},
    {"xyz", feed_molecules, "bonds/imatinib.xyz"},
    {"pdb", feed_molecules},
    {"molfile", feed_molecules},
    {"mol2", feed_molecules},
    {"cml", feed_molecules},
    {"gaussian", feed_molecules},
    {"orca", feed_molecules},
    {"xtb-state", feed_xtb_state},
    {"reference", feed_reference},
    {"pep", feed_membranes, "enps/*.pep"},
    {"snups", feed_membranes},
    {"arena", feed_arena, "enps/*.arena"},
    {"inputs", feed_inputs},
    {"sweep", feed_sweep},
    {"map", feed_map},
    {"scenario", feed_scenario},
    {"tmx", feed_map},
    {"png", feed_map},
    {"markers", feed_markers},
    {"tiles", feed_tiles, "tiles/*.tiles"},
    {NULL},
};

// The copy is no longer than it must be, so that ASan sees a read past the NUL.
gboolean sv_parser_feed(const SvParser *parser, const void *data, gsize size) {
    char *copy = g_malloc0(size + 1);
    g_autoptr(GBytes) bytes = g_bytes_new_take(memcpy(copy, data, size), size);
    return parser->feed(bytes);
}
