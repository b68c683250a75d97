#include "ui/sudoku/telling.h"

#include <glib/gi18n.h>

static void tell_crossover(GString *text, const SvBreeding *breeding) {
    gboolean by_rows = breeding->side == SV_SIDE_ROWS;
    int taken = __builtin_popcount(breeding->taken), told = 0;
    if (!breeding->crossed) {
        g_string_append(text, _("A was copied"));
        return;
    }
    if (!taken) {
        g_string_append(text, by_rows ? _("B had no better band to give A")
                                      : _("B had no better stack to give A"));
        return;
    }
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; i < SV_MOST_GROUPS; i++) {
        if (breeding->taken >> i & 1) {
            told++;
            g_string_append_printf(list, "%d%s", i + 1,
                                   told == taken       ? ""
                                   : told == taken - 1 ? _(" and ")
                                                       : ", ");
        }
    }
    g_string_append_printf(
        text,
        by_rows ? ngettext("A took band %s from B", "A took bands %s from B", taken)
                : ngettext("A took stack %s from B", "A took stacks %s from B", taken),
        list->str);
}

char *sv_sudoku_tell_generation(const SvSudokuSnapshot *snapshot) {
    const SvVitals *vitals = &snapshot->vitals;
    const SvBreeding *breeding = &snapshot->breeding;
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, _("Generation %u: "), vitals->generation);
    if (vitals->generation == snapshot->born) {
        g_string_append_printf(
            text,
            vitals->generation ? _("population %u starts afresh, with every box filled at random")
                               : _("population %u starts out, with every box filled at random"),
            vitals->followed + 1);
        return g_string_free(text, FALSE);
    }
    tell_crossover(text, breeding);
    if (breeding->swap_count)
        g_string_append_printf(text,
                               ngettext(", and %u swap took the child from %u to %u",
                                        ", and %u swaps took the child from %u to %u",
                                        breeding->swap_count),
                               breeding->swap_count, breeding->child_fitness, vitals->best);
    else
        g_string_append_printf(text, _(", and the child scored %u without a swap"), vitals->best);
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
