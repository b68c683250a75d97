#include "engine/sudoku/rules.h"

#include <string.h>

gboolean sv_rules_have_cages(const SvSudokuRules *rules) {
    static const SvSudokuRules classic;
    return rules && memcmp(rules->cages, classic.cages, sizeof classic.cages) != 0;
}

gboolean sv_rules_are_classic(const SvSudokuRules *rules) {
    return !rules || !(rules->has_diagonals || rules->regions[0] || sv_rules_have_cages(rules));
}

int sv_rules_region(const SvSudokuRules *rules, const SvSudokuShape *shape, int cell) {
    return rules && rules->regions[0]
               ? rules->regions[cell] - 1
               : shape->houses_of[cell][SV_HOUSE_BOX] - SV_HOUSE_BOX * shape->size;
}

int sv_rules_region_size(const SvSudokuRules *rules, const SvSudokuShape *shape, int region) {
    int size = 0;
    for (int cell = 0; cell < shape->cell_count; cell++)
        size += sv_rules_region(rules, shape, cell) == region;
    return size;
}

gboolean sv_rules_are_whole(const SvSudokuRules *rules, const SvSudokuShape *shape,
                            GError **error) {
    for (int cell = 0; rules && rules->regions[0] && cell < shape->cell_count; cell++) {
        int size = sv_rules_region_size(rules, shape, sv_rules_region(rules, shape, cell));
        if (size != shape->size)
            return sv_fail(error, SV_ERROR_INPUT, "the region of r%dc%d has %d cells, not %d",
                           cell / shape->size + 1, cell % shape->size + 1, size, shape->size);
    }
    return TRUE;
}

static gboolean is_on_diagonal(const SvSudokuShape *shape, int cell, int diagonal) {
    int row = cell / shape->size, column = cell % shape->size;
    return row == (diagonal ? shape->size - 1 - column : column);
}

typedef enum {
    GROUP_ROW,
    GROUP_COLUMN,
    GROUP_REGION,
    GROUP_DIAGONAL,
    GROUP_CAGE,
    GROUP_KINDS
} GroupKind;

static gboolean is_member(const SvSudokuRules *rules, const SvSudokuShape *shape, GroupKind kind,
                          int index, int cell) {
    switch (kind) {
    case GROUP_ROW: return cell / shape->size == index;
    case GROUP_COLUMN: return cell % shape->size == index;
    case GROUP_REGION: return sv_rules_region(rules, shape, cell) == index;
    case GROUP_DIAGONAL: return is_on_diagonal(shape, cell, index);
    default: return rules->cages[cell] == index + 1;
    }
}

static void add_group(GArray *groups, const SvSudokuRules *rules, const SvSudokuShape *shape,
                      GroupKind kind, int index) {
    SvSudokuGroup group = {.sum = kind == GROUP_CAGE ? rules->sums[index] : 0};
    for (int cell = 0; cell < shape->cell_count; cell++) {
        if (!is_member(rules, shape, kind, index, cell))
            continue;
        if (group.count == shape->size)
            return;
        group.cells[group.count++] = cell;
    }
    g_array_append_val(groups, group);
}

GArray *sv_rules_groups(const SvSudokuRules *rules, const SvSudokuShape *shape) {
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(SvSudokuGroup));
    for (GroupKind kind = GROUP_ROW; kind <= GROUP_REGION; kind++)
        for (int i = 0; i < shape->size; i++)
            add_group(groups, rules, shape, kind, i);
    for (int i = 0; rules && rules->has_diagonals && i < 2; i++)
        add_group(groups, rules, shape, GROUP_DIAGONAL, i);
    for (int cell = 0; rules && cell < shape->cell_count; cell++)
        if (rules->cages[cell] == cell + 1)
            add_group(groups, rules, shape, GROUP_CAGE, cell);
    return groups;
}

gboolean sv_rules_are_peers(const SvSudokuRules *rules, const SvSudokuShape *shape, int cell,
                            int other) {
    if (!rules || cell == other)
        return sv_sudoku_are_peers(shape, cell, other);
    for (int i = 0; rules->has_diagonals && i < 2; i++)
        if (is_on_diagonal(shape, cell, i) && is_on_diagonal(shape, other, i))
            return TRUE;
    const guint8 *these = shape->houses_of[cell], *those = shape->houses_of[other];
    return these[SV_HOUSE_ROW] == those[SV_HOUSE_ROW] ||
           these[SV_HOUSE_COLUMN] == those[SV_HOUSE_COLUMN] ||
           sv_rules_region(rules, shape, cell) == sv_rules_region(rules, shape, other) ||
           (rules->cages[cell] && rules->cages[cell] == rules->cages[other]);
}

SvDigits sv_rules_candidates(const SvSudokuRules *rules, const SvSudokuGrid *grid, int cell) {
    SvDigits digits = sv_all_digits(grid->shape);
    for (int other = 0; other < grid->shape->cell_count; other++)
        if (grid->cells[other] && sv_rules_are_peers(rules, grid->shape, cell, other))
            digits &= ~sv_digit_bit(grid->cells[other]);
    return digits;
}

static void mark_clashes(const SvSudokuGroup *group, const guint8 *cells, guint8 *clashes) {
    SvDigits seen = 0, repeated = 0;
    int sum = 0, empty = 0;
    for (int i = 0; i < group->count; i++) {
        int digit = cells[group->cells[i]];
        repeated |= seen & sv_digit_bit(digit);
        seen |= sv_digit_bit(digit);
        sum += digit;
        empty += !digit;
    }
    if (group->sum && (empty ? sum + empty > group->sum : sum != group->sum))
        repeated = seen;
    for (int i = 0; i < group->count; i++)
        clashes[group->cells[i]] |= (repeated & sv_digit_bit(cells[group->cells[i]])) != 0;
}

int sv_rules_find_clashes(const SvSudokuRules *rules, const SvSudokuShape *shape,
                          const guint8 *cells, guint8 *clashes) {
    if (sv_rules_are_classic(rules))
        return sv_sudoku_find_clashes(shape, cells, clashes);
    g_autoptr(GArray) groups = sv_rules_groups(rules, shape);
    memset(clashes, 0, shape->cell_count);
    for (guint i = 0; i < groups->len; i++)
        mark_clashes(&g_array_index(groups, SvSudokuGroup, i), cells, clashes);
    return sv_sudoku_count_filled(shape, clashes);
}

void sv_rules_extend_region(SvSudokuRules *rules, const SvSudokuShape *shape, int from, int to) {
    guint8 regions[SV_SUDOKU_MOST_CELLS] = {};
    gboolean are_boxes = TRUE;
    for (int cell = 0; cell < shape->cell_count; cell++) {
        regions[cell] = 1 + sv_rules_region(rules, shape, cell == to ? from : cell);
        are_boxes &= regions[cell] == 1 + sv_rules_region(NULL, shape, cell);
    }
    for (int cell = 0; cell < shape->cell_count; cell++)
        rules->regions[cell] = are_boxes ? 0 : regions[cell];
}

// Names the cells of a cage after its first one, which may have changed.
static void rename_cage(SvSudokuRules *rules, int name) {
    int first = 0, sum = rules->sums[name - 1];
    rules->sums[name - 1] = 0;
    for (int cell = 0; cell < SV_SUDOKU_MOST_CELLS; cell++) {
        if (rules->cages[cell] != name)
            continue;
        first = first ? first : cell + 1;
        rules->cages[cell] = first;
    }
    if (first)
        rules->sums[first - 1] = sum;
}

gboolean sv_rules_extend_cage(SvSudokuRules *rules, const SvSudokuShape *shape, int from, int to) {
    int name = rules->cages[from] ? rules->cages[from] : from + 1, left = rules->cages[to],
        size = 0;
    for (int cell = 0; cell < shape->cell_count; cell++)
        size += cell != to && rules->cages[cell] == name;
    if (size == shape->size)
        return FALSE;
    rules->cages[from] = rules->cages[to] = name;
    if (left)
        rename_cage(rules, left);
    rename_cage(rules, name);
    return TRUE;
}

void sv_rules_set_sum(SvSudokuRules *rules, int cell, int sum) {
    if (!rules->cages[cell])
        rules->cages[cell] = cell + 1;
    rules->sums[rules->cages[cell] - 1] = sum;
}

void sv_rules_remove_cage(SvSudokuRules *rules, int cell) {
    int name = rules->cages[cell];
    for (int other = 0; name && other < SV_SUDOKU_MOST_CELLS; other++)
        if (rules->cages[other] == name)
            rules->cages[other] = rules->sums[other] = 0;
}
