#include "engine/sudoku/constraints.h"

constexpr double CELL_PITCH = 110;
constexpr double BOX_GAP = 40;

// A table propagates fully, but a large cage has too many orders of its digits.
enum { MOST_TABLE_ROWS = 50000, MOST_TABLE_STEPS = 1 << 21, MOST_IMPLIED_CELLS = 5 };

typedef struct {
    int size, width;
    gint64 row[SV_SUDOKU_MOST_SIZE];
    GArray *values;
    int steps;
} Filling;

static gboolean list_rows(Filling *filling, int filled, SvDigits used, int sum_left) {
    int open = filling->width - filled;
    if (sum_left < open * (open + 1) / 2 || sum_left > open * (2 * filling->size + 1 - open) / 2)
        return TRUE;
    if (open == 0)
        return g_array_append_vals(filling->values, filling->row, filled)->len <=
               (guint)MOST_TABLE_ROWS * filled;
    for (int digit = 1; digit <= filling->size; digit++) {
        filling->row[filled] = digit;
        if (++filling->steps > MOST_TABLE_STEPS ||
            (!(used & sv_digit_bit(digit)) &&
             !list_rows(filling, filled + 1, used | sv_digit_bit(digit), sum_left - digit)))
            return FALSE;
    }
    return TRUE;
}

static SvCspConstraint *new_sum(const SvSudokuGroup *cage) {
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    for (int i = 0; i < cage->count; i++)
        sv_csp_nodes_add(nodes, SV_OP_VARIABLE, 0, cage->cells[i]);
    sv_csp_nodes_add(nodes, SV_OP_ADD, cage->count, 0);
    sv_csp_nodes_add(nodes, SV_OP_CONSTANT, 0, cage->sum);
    sv_csp_nodes_add(nodes, SV_OP_EQ, 2, 0);
    return sv_csp_constraint_new(
        (SvCspDraft){SV_CSP_EXPRESSION, (SvCspNode *)nodes->data, nodes->len});
}

static void add_group(SvCspProblem *problem, int size, const SvSudokuGroup *group) {
    guint scope[SV_SUDOKU_MOST_SIZE];
    for (int i = 0; i < group->count; i++)
        scope[i] = group->cells[i];
    gboolean has_sum = group->sum && !(group->count == size && group->sum == size * (size + 1) / 2);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(gint64));
    if (has_sum && list_rows(&(Filling){size, group->count, .values = values}, 0, 0, group->sum)) {
        g_autoptr(SvCspTable) table = sv_csp_table_new(
            (gint64 *)values->data, values->len / group->count, group->count, FALSE);
        sv_csp_add_constraint(problem, sv_csp_constraint_on_list(scope, group->count, table));
        return;
    }
    if (group->count > 1)
        sv_csp_add_constraint(problem, sv_csp_constraint_on_list(scope, group->count, NULL));
    if (has_sum)
        sv_csp_add_constraint(problem, new_sum(group));
}

SvCspProblem *sv_sudoku_as_constraints(const SvSudokuGrid *puzzle, const SvSudokuRules *rules) {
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
    g_autoptr(GArray) groups = sv_rules_groups(rules, shape);
    for (guint i = 0; i < groups->len; i++)
        add_group(problem, shape->size, &g_array_index(groups, SvSudokuGroup, i));
    return problem;
}

static SvSudokuGroup rest_of_house(const SvSudokuGroup *house, const SvSudokuShape *shape,
                                   const SvSudokuRules *rules) {
    int outside[SV_SUDOKU_MOST_CELLS + 1] = {}; // for each cage, its cells beyond the house
    for (int cell = 0; cell < shape->cell_count; cell++)
        outside[rules->cages[cell]]++;
    for (int i = 0; i < house->count; i++)
        outside[rules->cages[house->cells[i]]]--;
    SvSudokuGroup rest = {.sum = shape->size * (shape->size + 1) / 2};
    for (int i = 0; i < house->count; i++) {
        int cell = house->cells[i], cage = rules->cages[cell];
        if (cage && !outside[cage] && rules->sums[cage - 1])
            rest.sum -= rules->sums[cell];
        else
            rest.cells[rest.count++] = cell;
    }
    return rest;
}

void sv_sudoku_add_implied_sums(SvCspProblem *problem, const SvSudokuShape *shape,
                                const SvSudokuRules *rules) {
    g_autoptr(GArray) groups = sv_rules_groups(rules, shape);
    for (guint i = 0; i < groups->len; i++) {
        const SvSudokuGroup *house = &g_array_index(groups, SvSudokuGroup, i);
        SvSudokuGroup rest = rest_of_house(house, shape, rules);
        if (house->count == shape->size && rest.count > 0 && rest.count <= MOST_IMPLIED_CELLS &&
            rest.count < house->count && rest.sum > 0)
            add_group(problem, shape->size, &rest);
    }
}
