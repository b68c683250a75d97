#include "engine/sudoku/list.h"

#include <string.h>

SvSudokuList *sv_sudoku_list_new(void) {
    return g_new0(SvSudokuList, 1);
}

SvSudokuList *sv_sudoku_list_copy(const SvSudokuList *list) {
    SvSudokuList *copy = sv_sudoku_list_new();
    copy->entries = g_memdup2(list->entries, list->count * sizeof *list->entries);
    copy->cells = g_memdup2(list->cells, list->cell_count);
    copy->count = copy->capacity = list->count;
    copy->cell_count = copy->cell_capacity = list->cell_count;
    for (SvSudokuEntry *entry = copy->entries; entry != copy->entries + copy->count; entry++) {
        entry->label = g_strdup(entry->label);
        entry->rules = g_memdup2(entry->rules, sizeof *entry->rules);
        entry->error = entry->error ? g_error_copy(entry->error) : NULL;
    }
    return copy;
}

void sv_sudoku_list_empty(SvSudokuList *list) {
    for (guint i = 0; i < list->count; i++) {
        if (list->entries[i].label)
            g_free(list->entries[i].label);
        if (list->entries[i].rules)
            g_free(list->entries[i].rules);
        if (list->entries[i].error)
            g_error_free(list->entries[i].error);
    }
    list->count = list->cell_count = 0;
}

void sv_sudoku_list_free(SvSudokuList *list) {
    sv_sudoku_list_empty(list);
    g_free(list->entries);
    g_free(list->cells);
    g_free(list);
}

static SvSudokuEntry *add_entry(SvSudokuList *list, guint line, guint cell_count) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1;
        list->entries = g_renew(SvSudokuEntry, list->entries, list->capacity);
    }
    if (list->cell_count + cell_count >= list->cell_capacity) {
        list->cell_capacity = 2 * list->cell_capacity + SV_SUDOKU_MOST_CELLS;
        list->cells = g_realloc(list->cells, list->cell_capacity);
    }
    list->entries[list->count] = (SvSudokuEntry){.offset = list->cell_count, .line = line};
    list->cell_count += cell_count;
    return &list->entries[list->count++];
}

guint8 *sv_sudoku_list_add(SvSudokuList *list, const SvSudokuShape *shape, guint line,
                           char *label) {
    SvSudokuEntry *entry = add_entry(list, line, shape->cell_count);
    entry->shape = shape;
    entry->label = label;
    return list->cells + entry->offset;
}

void sv_sudoku_entry_set_rules(SvSudokuEntry *entry, const SvSudokuRules *rules) {
    g_free(entry->rules);
    entry->rules = sv_rules_are_classic(rules) ? NULL : g_memdup2(rules, sizeof *rules);
}

void sv_sudoku_list_add_grid(SvSudokuList *list, const SvSudokuGrid *grid,
                             const SvSudokuRules *rules) {
    memcpy(sv_sudoku_list_add(list, grid->shape, 0, NULL), grid->cells, grid->shape->cell_count);
    sv_sudoku_entry_set_rules(&list->entries[list->count - 1], rules);
}

void sv_sudoku_list_add_error(SvSudokuList *list, SvErrorCode code, SvPlace place,
                              const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sv_error_set(&add_entry(list, place.line, 0)->error, code, place, "%s", message);
}
