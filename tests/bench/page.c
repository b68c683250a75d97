// Finds and replaces rows in the Markdown tables of the performance page.
#include "tests/bench/page.h"

#include "engine/core/output.h"

#include <string.h>

gboolean sv_bench_page_load(SvBenchPage *page, const char *path, GError **error) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return FALSE;
    g_autofree char **lines = g_strsplit(text, "\n", -1);
    page->lines = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    for (char **line = lines; *line; line++)
        g_ptr_array_add(page->lines, *line);
    return TRUE;
}

gboolean sv_bench_page_save(const SvBenchPage *page, const char *path, GError **error) {
    g_autofree char *text = g_strjoinv("\n", (char **)page->lines->pdata);
    return sv_output_save(path, text, strlen(text), error);
}

static gboolean is_row(const SvBenchPage *page, guint line) {
    return line < page->lines->len && *(char *)page->lines->pdata[line] == '|';
}

// The line of the table's first row that holds `text`, or else the line after the table.
static guint find(const SvBenchPage *page, const char *table, const char *text, gboolean at_start) {
    g_autofree char *mark = g_strdup_printf("<!-- %s -->", table);
    guint line;
    if (!g_ptr_array_find_with_equal_func(page->lines, mark, g_str_equal, &line))
        g_error("the page has no line %s", mark);
    for (line += 2; is_row(page, line); line++)
        if ((at_start ? g_str_has_prefix : g_str_has_suffix)(page->lines->pdata[line], text))
            break;
    return line;
}

static guint find_named(const SvBenchPage *page, const char *table, const char *name) {
    g_autofree char *start = g_strdup_printf("| %s |", name);
    return find(page, table, start, TRUE);
}

const char *sv_bench_page_row(const SvBenchPage *page, const char *table, const char *name) {
    guint line = find_named(page, table, name);
    return is_row(page, line) ? page->lines->pdata[line] : NULL;
}

void sv_bench_page_put(SvBenchPage *page, const char *table, const char *name, const char *cells) {
    guint line = find_named(page, table, name);
    if (is_row(page, line))
        g_ptr_array_remove_index(page->lines, line);
    g_ptr_array_insert(page->lines, (int)line, g_strdup_printf("| %s | %s |", name, cells));
}

char sv_bench_page_machine(SvBenchPage *page, const char *description) {
    g_autofree char *ending = g_strdup_printf("| %s |", description);
    guint line = find(page, "machines", ending, FALSE);
    if (is_row(page, line))
        return ((char *)page->lines->pdata[line])[2];
    char letter[] = "A";
    while (sv_bench_page_row(page, "machines", letter))
        letter[0]++;
    sv_bench_page_put(page, "machines", letter, description);
    return letter[0];
}
