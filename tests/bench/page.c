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

static guint first_row(const SvBenchPage *page, const char *table) {
    g_autofree char *mark = g_strdup_printf("<!-- %s -->", table);
    guint line;
    if (!g_ptr_array_find_with_equal_func(page->lines, mark, g_str_equal, &line))
        g_error("the page has no line %s", mark);
    return line + 3;
}

const char *sv_bench_page_seek(SvBenchPage *page, const char *table, const char *name) {
    g_autofree char *start = g_strdup_printf("| %s |", name);
    guint first = first_row(page, table), line = first;
    while (is_row(page, line) && !g_str_has_prefix(page->lines->pdata[line], start))
        line++;
    page->has_row = is_row(page, line);
    if (page->has_row)
        page->next_line = line + 1;
    else if (page->next_line < first || page->next_line > line)
        page->next_line = first;
    return page->has_row ? page->lines->pdata[line] : NULL;
}

void sv_bench_page_put(SvBenchPage *page, const char *row) {
    if (page->has_row)
        g_ptr_array_remove_index(page->lines, --page->next_line);
    g_ptr_array_insert(page->lines, (int)page->next_line++, g_strdup(row));
}

char sv_bench_page_machine(SvBenchPage *page, const char *description) {
    for (char letter[] = "A";; letter[0]++) {
        g_autofree char *row = g_strdup_printf("| %s | %s |", letter, description);
        const char *found = sv_bench_page_seek(page, "machines", letter);
        if (!found)
            sv_bench_page_put(page, row);
        if (!found || g_str_equal(found, row))
            return letter[0];
    }
}
