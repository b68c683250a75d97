// Every solution that is met bears witness for all its digits. A digit with two witnesses is
// possible and not decisive, so the others are tried, unless every solution has been met.
#include "engine/sudoku/analysis.h"

#include "kernels/runtime/random.h"

typedef struct {
    SvDigits seen[SV_SUDOKU_MOST_CELLS], seen_twice[SV_SUDOKU_MOST_CELLS];
    guint64 first_witnesses[SV_SUDOKU_MOST_CELLS][SV_SUDOKU_MOST_SIZE]; // hashes
} Witnesses;

static void take_witness(const SvSudokuGrid *solution, gpointer data) {
    Witnesses *witnesses = data;
    guint64 hash = 0;
    for (int cell = 0; cell < solution->shape->cell_count; cell++)
        hash = sv_random_mix(hash + solution->cells[cell]);
    for (int cell = 0; cell < solution->shape->cell_count; cell++) {
        SvDigits bit = sv_digit_bit(solution->cells[cell]);
        guint64 *first = &witnesses->first_witnesses[cell][solution->cells[cell] - 1];
        *first = witnesses->seen[cell] & bit ? *first : hash;
        witnesses->seen[cell] |= bit;
        witnesses->seen_twice[cell] |= *first != hash ? bit : 0;
    }
}

static gboolean try_digit(const SvSudokuGrid *puzzle, int cell, int digit, SvSudokuCount *search) {
    SvSudokuGrid trial = *puzzle;
    trial.cells[cell] = digit;
    return !search->should_stop(search->stop_data) &&
           sv_sudoku_count(trial.shape, trial.cells, search);
}

static gboolean try_candidates(const SvSudokuGrid *puzzle, int cell, SvSudokuCount search,
                               SvSudokuAnalysis *analysis) {
    const Witnesses *witnesses = search.see_data;
    search.limit = 2;
    for (SvDigits left = sv_rules_candidates(search.rules, puzzle, cell); left; left &= left - 1) {
        SvDigits bit = left & -left;
        search.count = witnesses->seen_twice[cell] & bit ? 2 : (witnesses->seen[cell] & bit) != 0;
        if (search.count < 2 && analysis->count == SV_ANALYSIS_MOST_SOLUTIONS &&
            !try_digit(puzzle, cell, sv_lowest_digit(bit), &search))
            return FALSE;
        analysis->possible[cell] |= search.count ? bit : 0;
        analysis->decisive[cell] |= search.count == 1 && analysis->count > 1 ? bit : 0;
    }
    return TRUE;
}

static gboolean try_without(const SvSudokuGrid *puzzle, int cell, SvSudokuCount search,
                            SvSudokuAnalysis *analysis) {
    SvDigits others =
        sv_rules_candidates(search.rules, puzzle, cell) & ~sv_digit_bit(puzzle->cells[cell]);
    search.limit = 1;
    search.see = NULL;
    for (search.count = 0; others && !search.count; others &= others - 1)
        if (!try_digit(puzzle, cell, sv_lowest_digit(others), &search))
            return FALSE;
    analysis->is_binding[cell] = search.count;
    return TRUE;
}

gboolean sv_sudoku_analyse(const SvSudokuGrid *puzzle, SvSudokuCount search,
                           SvSudokuAnalysis *analysis) {
    g_autofree Witnesses *witnesses = g_new0(Witnesses, 1);
    search.limit = SV_ANALYSIS_MOST_SOLUTIONS;
    search.see = take_witness;
    search.see_data = witnesses;
    if (!sv_sudoku_count(puzzle->shape, puzzle->cells, &search))
        return FALSE;
    *analysis = (SvSudokuAnalysis){search.count};
    for (int cell = 0; cell < puzzle->shape->cell_count; cell++)
        if (!(puzzle->cells[cell] ? try_without : try_candidates)(puzzle, cell, search, analysis))
            return FALSE;
    return TRUE;
}
