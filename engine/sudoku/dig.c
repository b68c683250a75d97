#include "engine/sudoku/dig.h"

#include "engine/core/solver.h"
#include "engine/sudoku/general.h"

enum { PATIENCE = 100 };

// The square's eight symmetries are numbered by three bits: transpose, then flip the rows, then
// flip the columns. A group has a bit for each of its members.
static const guint8 groups[] = {
    [SV_SYMMETRY_NONE] = 1 << 0,
    [SV_SYMMETRY_HALF_TURN] = 1 << 0 | 1 << 6,
    [SV_SYMMETRY_QUARTER_TURN] = 1 << 0 | 1 << 3 | 1 << 5 | 1 << 6,
    [SV_SYMMETRY_MIRROR] = 1 << 0 | 1 << 4,
    [SV_SYMMETRY_DIAGONAL] = 1 << 0 | 1 << 1,
    [SV_SYMMETRY_FULL] = 0xff,
};

static int image_of(int size, int cell, int motion) {
    int row = motion & 1 ? cell % size : cell / size;
    int column = motion & 1 ? cell / size : cell % size;
    return (motion & 2 ? size - 1 - row : row) * size + (motion & 4 ? size - 1 - column : column);
}

SvOrbits sv_sudoku_orbits(const SvSudokuShape *shape, SvSymmetry symmetry) {
    SvOrbits orbits = {.count = 0};
    for (int cell = 0; cell < shape->cell_count; cell++) {
        int first = cell;
        for (int motion = 0; motion < 8; motion++)
            if (groups[symmetry] >> motion & 1)
                first = MIN(first, image_of(shape->size, cell, motion));
        orbits.of_cell[cell] = first < cell ? orbits.of_cell[first] : orbits.count++;
    }
    return orbits;
}

// Human techniques only reach a solution that is the only one.
static gboolean is_fair(const SvSudokuGrid *puzzle, SvLevel level) {
    if (level != SV_LEVEL_ANY && level != SV_LEVEL_EXTREME)
        return sv_sudoku_rate(puzzle->shape, puzzle->cells, sv_level_hardest(level)) !=
               SV_TECHNIQUE_BEYOND;
    SvSudokuState state;
    SvSudokuCount count = {.limit = 2};
    sv_sudoku_state_init(&state, puzzle->shape, puzzle->cells);
    return sv_sudoku_count_by_guessing(&state, PATIENCE, &count) && count.count == 1;
}

SvSudokuGrid sv_sudoku_dig(SvJob *job, const SvSudokuShape *shape, const SvOrbits *orbits,
                           SvLevel level, SvDice *dice) {
    SvSudokuGrid puzzle = sv_sudoku_random_solution(shape, dice);
    int order[SV_SUDOKU_MOST_CELLS];
    sv_dice_order(dice, order, orbits->count);
    for (int i = 0; i < orbits->count && !sv_job_should_stop(job); i++) {
        SvSudokuGrid trial = puzzle;
        for (int cell = 0; cell < shape->cell_count; cell++)
            if (orbits->of_cell[cell] == order[i])
                trial.cells[cell] = 0;
        if (is_fair(&trial, level))
            puzzle = trial;
    }
    return puzzle;
}
