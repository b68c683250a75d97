// The Sudoku jobs: solving a list of puzzles, and making new ones.
#pragma once

#include "engine/core/job.h"
#include "engine/sudoku/analysis.h"
#include "engine/sudoku/logic.h"
#include "engine/sudoku/read.h"

typedef enum { SV_SUDOKU_EXACT, SV_SUDOKU_GENETIC, SV_SUDOKU_NO_METHOD } SvSudokuMethod;

typedef enum {
    SV_SYMMETRY_NONE,
    SV_SYMMETRY_HALF_TURN,
    SV_SYMMETRY_QUARTER_TURN,
    SV_SYMMETRY_MIRROR,
    SV_SYMMETRY_DIAGONAL,
    SV_SYMMETRY_FULL,
} SvSymmetry;

typedef struct {
    SvSudokuMethod method;
    gboolean first, count, rate, analyse, shuffle, diagonal;
    gboolean refuses_rules; // the output could not hold them
    gint64 limit;

    gint64 populations, individuals, tournament, mutants;
    double crossover, mutation;
    gint64 restart, migration, generations;
    gboolean scale_mutation, fill_singles;
    gint64 follow; // counts from 1

    gint64 generate; // how many
    int size;        // an index into sv_sudoku_sizes
    SvLevel difficulty;
    SvTechnique technique; // the hardest that a puzzle needs; the easiest of all stands for any
    SvSymmetry symmetry;
} SvSudokuOptions;

extern const SvOptionTable sv_sudoku_option_table;
extern const SvChoice sv_sudoku_symmetries[];
// Its last rows, which are the generator's.
extern const SvOptionTable sv_sudoku_generator_table;

// Set the genetic parameters to those of Sato, Hasegawa and Sato, or back to the defaults.
void sv_sudoku_use_paper_preset(SvSudokuOptions *options);
void sv_sudoku_use_tuned_preset(SvSudokuOptions *options);

typedef enum {
    SV_SUDOKU_UNREADABLE,
    SV_SUDOKU_AS_GIVEN, // no method ran, or it was just made
    SV_SUDOKU_UNSOLVED, // the method gave up or was stopped
    SV_SUDOKU_UNSOLVABLE,
    SV_SUDOKU_SOLVED, // and there may be other solutions
    SV_SUDOKU_UNIQUE,
    SV_SUDOKU_MULTIPLE,
} SvSudokuStatus;

// What became of one puzzle. Its pointers last only as long as the call that it is passed to.
typedef struct {
    guint64 index;
    const SvSudokuEntry *entry;
    const guint8 *givens;
    const guint8 *solution; // checked; NULL if there is none
    SvSudokuStatus status;
    guint32 count;                    // of solutions; at the limit there may be more
    SvTechnique rating;               // with the option `rate`, under the classic rules
    const SvSudokuAnalysis *analysis; // with the option `analyse`, unless it was stopped

    // From the genetic algorithm. The winner counts from 0.
    guint32 populations, winner, generation;
    double seconds;
} SvSudokuRecord;

// The job's results are the bytes that `write` appends for each puzzle, in order and cut between
// puzzles. It runs on many threads at once. `complain` may be NULL; it runs on the job's thread.
typedef struct {
    void (*write)(GString *out, const SvSudokuRecord *record, gconstpointer data);
    void (*complain)(const GError *error, gconstpointer data);
    gconstpointer data;
} SvSudokuReporter;

// The answer of both jobs.
typedef struct {
    guint64 counts[SV_SUDOKU_MULTIPLE + 1]; // by status
    guint32 populations;                    // of the last genetic run
} SvSudokuSummary;

// Takes over one source of puzzles; the other is NULL. Puzzle i of a genetic run uses the seed plus
// i. A watched genetic run sends what snapshot.h describes, and its step is a generation.
SvJob *sv_sudoku_solve_job(SvSudokuList *list, SvSudokuReader *reader, SvSudokuReporter reporter,
                           const SvJobOptions *common, const SvSudokuOptions *options);

SvJob *sv_sudoku_generate_job(SvSudokuReporter reporter, const SvJobOptions *common,
                              const SvSudokuOptions *options);
