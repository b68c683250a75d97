// The tables of docs/performance.md. Each follows a line "<!-- NAME -->", and a row is known by its
// first cell, so figures from several machines and runs can stand together.
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *lines;
    guint next_line;
    gboolean has_row;
} SvBenchPage;

gboolean sv_bench_page_load(SvBenchPage *page, const char *path, GError **error);
gboolean sv_bench_page_save(const SvBenchPage *page, const char *path, GError **error);

// The row whose first cell is `name`, or NULL.
const char *sv_bench_page_seek(SvBenchPage *page, const char *table, const char *name);
// Replaces the row just sought. A new one goes below the last that was found, so the order holds.
void sv_bench_page_put(SvBenchPage *page, const char *row);

// The machine's letter in the table "machines", to which it is added if it is new.
char sv_bench_page_machine(SvBenchPage *page, const char *description);
