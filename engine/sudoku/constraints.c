#include "engine/sudoku/constraints.h"

static const double CELL_PITCH = 110, BOX_GAP = 40;

SvCspProblem *sv_sudoku_as_constraints(const SvSudokuGrid *puzzle) {
    const SvSudokuShape *shape = puzzle->shape;
    SvCspProblem *problem = sv_csp_problem_new();
    int array = sv_csp_add_array(problem, "x", (guint[]){shape->size, shape->size}, 2);
    for (int cell = 0; cell < shape->cell_count; cell++) {
        int given = puzzle->cells[cell], row = cell / shape->size, column = cell % shape->size;
        int band = row / shape->box_rows, stack = column / shape->box_columns;
        g_autoptr(SvDomain) domain =
            sv_domain_new_range(MAX(given, 1), given ? given : shape->size);
        sv_csp_add_cell(problem, array, cell, domain);
        SvCspVar *variable = sv_csp_variable(problem, cell);
        variable->placed = TRUE;
        variable->x = column * CELL_PITCH + stack * BOX_GAP;
        variable->y = row * CELL_PITCH + band * BOX_GAP;
    }
    for (int house = 0; house < shape->house_count; house++) {
        guint scope[SV_SUDOKU_MOST_SIZE];
        for (int i = 0; i < shape->size; i++)
            scope[i] = shape->houses[house][i];
        sv_csp_add_constraint(problem, sv_csp_constraint_on_list(scope, shape->size, NULL));
    }
    return problem;
}
