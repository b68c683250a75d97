#include "ui/sudoku/telling.h"

static void tell_crossover(GString *text, const SvBreeding *breeding) {
    const char *group = breeding->side == SV_SIDE_ROWS ? "band" : "stack";
    int taken = __builtin_popcount(breeding->taken), told = 0;
    if (!breeding->crossed) {
        g_string_append(text, "A was copied");
        return;
    }
    if (!taken) {
        g_string_append_printf(text, "B had no better %s to give A", group);
        return;
    }
    g_string_append_printf(text, "A took %s%s ", group, taken > 1 ? "s" : "");
    for (int i = 0; i < SV_MOST_GROUPS; i++) {
        if (breeding->taken >> i & 1) {
            told++;
            g_string_append_printf(text, "%d%s", i + 1,
                                   told == taken       ? ""
                                   : told == taken - 1 ? " and "
                                                       : ", ");
        }
    }
    g_string_append(text, " from B");
}

char *sv_sudoku_tell_generation(const SvSudokuSnapshot *snapshot) {
    const SvVitals *vitals = &snapshot->vitals;
    const SvBreeding *breeding = &snapshot->breeding;
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "Generation %u: ", vitals->generation);
    if (vitals->generation == snapshot->born) {
        g_string_append_printf(text, "population %u starts %s, with every box filled at random",
                               vitals->followed + 1, vitals->generation ? "afresh" : "out");
        return g_string_free(text, FALSE);
    }
    tell_crossover(text, breeding);
    if (breeding->swap_count)
        g_string_append_printf(text, ", and %u swap%s took the child from %u to %u",
                               breeding->swap_count, breeding->swap_count > 1 ? "s" : "",
                               breeding->child_fitness, vitals->best);
    else
        g_string_append_printf(text, ", and the child scored %u without a swap", vitals->best);
    return g_string_free(text, FALSE);
}

void sv_sudoku_append_history(GString *out, const GArray *history) {
    g_string_append(out, "generation,best_of_all,population,best,mean,diversity\n");
    for (guint i = 0; i < history->len; i++) {
        const SvVitals *vitals = &g_array_index(history, SvVitals, i);
        char mean[G_ASCII_DTOSTR_BUF_SIZE], diversity[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(
            out, "%u,%u,%u,%u,%s,%s\n", vitals->generation, vitals->best_of_all,
            vitals->followed + 1, vitals->best,
            g_ascii_formatd(mean, sizeof mean, "%.2f", vitals->mean),
            g_ascii_formatd(diversity, sizeof diversity, "%.4f", vitals->diversity));
    }
}
