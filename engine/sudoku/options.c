#include "engine/sudoku/sudoku.h"

#include "kernels/sudoku/genetic.h"

#include <glib/gi18n.h>

#define AT(field) offsetof(SvSudokuOptions, field)

static const SvChoice methods[] = {{"exact", N_("Exact")}, {"ga", N_("Genetic")}, {NULL}};
static const SvChoice sizes[] = {{"4", "4×4"},    {"6", "6×6"},    {"9", "9×9"}, {"12", "12×12"},
                                 {"16", "16×16"}, {"25", "25×25"}, {NULL}};
static const SvChoice techniques[] = {{"any", N_("Any")},
                                      {"singles", N_("Singles")},
                                      {"locked-candidates", N_("Locked Candidates")},
                                      {"naked-pair", N_("Naked Pair")},
                                      {"hidden-pair", N_("Hidden Pair")},
                                      {"naked-triple", N_("Naked Triple")},
                                      {"hidden-triple", N_("Hidden Triple")},
                                      {"x-wing", N_("X-Wing")},
                                      {"swordfish", N_("Swordfish")},
                                      {"xy-wing", N_("XY-Wing")},
                                      {NULL}};
const SvChoice sv_sudoku_symmetries[] = {{"none", N_("None")},
                                         {"half-turn", N_("Half Turn")},
                                         {"quarter-turn", N_("Quarter Turn")},
                                         {"mirror", N_("Mirror")},
                                         {"diagonal", N_("Diagonal")},
                                         {"full", N_("Full")},
                                         {NULL}};

static const SvOption rows[] = {
    {"method", N_("Method"), N_("Exact search, or the genetic algorithm"), SV_OPTION_CHOICE,
     AT(method), .choices = methods},
    {"first", N_("First Solution Only"), N_("Skip the proof that the solution is the only one"),
     SV_OPTION_FLAG, AT(first)},
    {"count", N_("Count Solutions"), N_("Count the solutions, up to the limit"), SV_OPTION_FLAG,
     AT(count)},
    {"limit", N_("Count Up To"), N_("Where counting stops"), SV_OPTION_INTEGER, AT(limit),
     .initial = 1e6, .least = 2, .most = 4e9},
    {"rate", N_("Rate"), N_("Also give the difficulty by human techniques"), SV_OPTION_FLAG,
     AT(rate)},
    {"analyse", N_("Analyse"),
     N_("Also give true candidates, clues that would make it unique, and redundant givens"),
     SV_OPTION_FLAG, AT(analyse)},
    {"diagonal", N_("Diagonal"), N_("Every puzzle's two diagonals must hold each digit too"),
     SV_OPTION_FLAG, AT(diagonal)},
    {"shuffle", N_("Shuffle"), N_("First turn each puzzle into a random equivalent one"),
     SV_OPTION_FLAG, AT(shuffle)},

    {"populations", N_("Populations"), N_("How many populations evolve side by side"),
     SV_OPTION_INTEGER, AT(populations), .most = 16384, .zero_means = N_("Auto")},
    {"individuals", N_("Individuals"), N_("The size of each population"), SV_OPTION_INTEGER,
     AT(individuals), .initial = 32, .least = 2, .most = SV_MOST_INDIVIDUALS},
    {"mutation", N_("Mutation Rate"), N_("Each box's chance of a swap"), SV_OPTION_REAL,
     AT(mutation), .initial = 0.33, .most = 1, .traits = SV_OPTION_LIVE},
    {"crossover", N_("Crossover Rate"), N_("Two parents' chance of being crossed"), SV_OPTION_REAL,
     AT(crossover), .initial = 1, .most = 1, .traits = SV_OPTION_LIVE},
    {"tournament", N_("Tournament"), N_("A parent is the fittest of this many"), SV_OPTION_INTEGER,
     AT(tournament), .initial = 3, .least = 1, .most = 32,
     .traits = SV_OPTION_LIVE | SV_OPTION_ADVANCED},
    {"mutants", N_("Mutants"), N_("The fittest of this many mutants of a child lives"),
     SV_OPTION_INTEGER, AT(mutants), .initial = 2, .least = 1, .most = 32,
     .traits = SV_OPTION_LIVE | SV_OPTION_ADVANCED},
    {"restart", N_("Restart After"),
     N_("Generations without a record before a population starts afresh"), SV_OPTION_INTEGER,
     AT(restart), .initial = 500, .most = 1e9, .zero_means = N_("Never"),
     .traits = SV_OPTION_LIVE | SV_OPTION_ADVANCED},
    {"migration", N_("Migrate Every"),
     N_("Generations between visits by the next population's champion"), SV_OPTION_INTEGER,
     AT(migration), .most = 1e9, .zero_means = N_("Never"),
     .traits = SV_OPTION_LIVE | SV_OPTION_ADVANCED},
    {"generations", N_("Give Up After"), N_("The most generations for one puzzle"),
     SV_OPTION_INTEGER, AT(generations), .initial = 1e5, .most = 4e9, .zero_means = N_("No limit"),
     .traits = SV_OPTION_LIVE | SV_OPTION_ADVANCED},
    {"scale-mutation", N_("Scale Mutation"),
     N_("Lower the mutation rate for grids of more than 9 boxes"), SV_OPTION_FLAG,
     AT(scale_mutation), .initial = 1, .traits = SV_OPTION_LIVE | SV_OPTION_ADVANCED},
    {"fill-singles", N_("Fill Singles First"),
     N_("Help the genetic algorithm by filling forced cells"), SV_OPTION_FLAG, AT(fill_singles),
     .traits = SV_OPTION_ADVANCED},
    {"follow", N_("Follow"), N_("The population to show"), SV_OPTION_INTEGER, AT(follow),
     .initial = 1, .least = 1, .most = 16384,
     .traits = SV_OPTION_LIVE | SV_OPTION_ADVANCED | SV_OPTION_WINDOW_ONLY},

    {"generate", N_("Puzzles"), N_("Make this many puzzles, each with one solution"),
     SV_OPTION_INTEGER, AT(generate), .most = 1e12, .zero_means = N_("None")},
    {"size", N_("Size"), N_("The size of generated puzzles"), SV_OPTION_CHOICE, AT(size),
     .initial = 2, .choices = sizes},
    {"difficulty", N_("Difficulty"), N_("The difficulty of generated puzzles"), SV_OPTION_CHOICE,
     AT(difficulty), .choices = sv_sudoku_levels},
    {"technique", N_("Technique"), N_("The hardest technique that generated puzzles need"),
     SV_OPTION_CHOICE, AT(technique), .choices = techniques},
    {"symmetry", N_("Symmetry"), N_("The pattern of generated puzzles' givens"), SV_OPTION_CHOICE,
     AT(symmetry), .choices = sv_sudoku_symmetries},
};

const SvOptionTable sv_sudoku_option_table = SV_OPTION_TABLE(rows, SvSudokuOptions);
const SvOptionTable sv_sudoku_generator_table = {rows + G_N_ELEMENTS(rows) - 5, 5,
                                                 sizeof(SvSudokuOptions)};

void sv_sudoku_use_tuned_preset(SvSudokuOptions *options) {
    for (const SvOption *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
        if (row->offset >= AT(populations) && row->offset < AT(follow))
            sv_option_set(row, options, row->initial);
}

void sv_sudoku_use_paper_preset(SvSudokuOptions *options) {
    options->populations = 7;
    options->individuals = 150;
    options->tournament = 3;
    options->mutants = 2;
    options->crossover = options->mutation = 0.3;
    options->restart = options->migration = 0;
    options->generations = 100000;
    options->scale_mutation = options->fill_singles = FALSE;
}
