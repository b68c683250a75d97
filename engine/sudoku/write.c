#include "engine/sudoku/write.h"

#include "engine/core/output.h"
#include "engine/sudoku/sections.h"

#include <string.h>

SvSudokuLayout sv_sudoku_layout_of_path(const char *path, SvSudokuLayout otherwise) {
    static const struct {
        const char *suffix;
        SvSudokuLayout layout;
    } suffixes[] = {{".sdk", SV_LAYOUT_SDK},
                    {".sdm", SV_LAYOUT_LINE},
                    {".ss", SV_LAYOUT_GRID},
                    {".csv", SV_LAYOUT_CSV}};
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (gsize i = 0; dot && i < G_N_ELEMENTS(suffixes); i++)
        if (g_ascii_strcasecmp(dot, suffixes[i].suffix) == 0)
            return suffixes[i].layout;
    return otherwise;
}

const char *sv_sudoku_status_name(SvSudokuStatus status) {
    static const char *const names[] = {"error",  "given",  "unsolved", "unsolvable",
                                        "solved", "unique", "multiple"};
    return names[status];
}

static void append_symbols(GString *out, const guint8 *restrict cells, int count) {
    g_string_set_size(out, out->len + count);
    char *restrict text = out->str + out->len - count;
    for (int i = 0; i < count; i++)
        text[i] = (char)(cells[i] + (cells[i] == 0 ? '.' : cells[i] <= 9 ? '0' : 'A' - 10));
}

static void append_numbers(GString *out, const guint8 *cells, int count, int width) {
    for (int i = 0; i < count; i++) {
        g_string_append(out, i ? " " : "");
        g_string_append(out, width > 1 && cells[i] < 10 ? " " : "");
        if (cells[i])
            sv_append_integer(out, cells[i]);
        else
            g_string_append_c(out, '.');
    }
}

static void append_rule(GString *out, const SvSudokuShape *shape, int width) {
    for (int box = 0; box < shape->box_rows; box++) {
        g_string_append(out, box ? "-+-" : "");
        for (int i = 1; i < shape->box_columns * (width + 1); i++)
            g_string_append_c(out, '-');
    }
    g_string_append_c(out, '\n');
}

static void append_rows(GString *out, const SvSudokuShape *shape, const guint8 *cells,
                        gboolean has_rules) {
    const int size = shape->size, width = size > 9 ? 2 : 1;
    for (int row = 0; row < size; row++, cells += size) {
        if (has_rules && row && row % shape->box_rows == 0)
            append_rule(out, shape, width);
        for (int column = 0; column < size; column += shape->box_columns) {
            g_string_append(out, !column ? "" : has_rules ? " | " : size > 9 ? " " : "");
            if (has_rules || size > 9)
                append_numbers(out, cells + column, shape->box_columns, width);
            else
                append_symbols(out, cells + column, shape->box_columns);
        }
        g_string_append_c(out, '\n');
    }
}

void sv_sudoku_append_grid(GString *out, SvSudokuLayout layout, const SvSudokuShape *shape,
                           const guint8 *cells) {
    if (layout == SV_LAYOUT_GRID || layout == SV_LAYOUT_SDK)
        append_rows(out, shape, cells, layout == SV_LAYOUT_GRID);
    else if (layout == SV_LAYOUT_LINE && shape->size > 9)
        append_numbers(out, cells, shape->cell_count, 1);
    else
        append_symbols(out, cells, shape->cell_count);
}

static const guint8 *grid_to_show(const SvSudokuRecord *record) {
    return record->status == SV_SUDOKU_AS_GIVEN ? record->givens : record->solution;
}

static gboolean has_count(const SvSudokuRecord *record, const SvSudokuStyle *style) {
    return style->options.count && record->status >= SV_SUDOKU_UNSOLVABLE;
}

static gboolean has_rating(const SvSudokuRecord *record, const SvSudokuStyle *style) {
    return style->options.rate && grid_to_show(record) && record->status != SV_SUDOKU_MULTIPLE &&
           !record->entry->rules;
}

static const char *level_name(SvTechnique rating) {
    return sv_sudoku_levels[sv_technique_level(rating)].name;
}

static void append_count(GString *out, const SvSudokuRecord *record, const SvSudokuStyle *style) {
    g_string_append(out, record->count == style->options.limit ? "at least " : "");
    sv_append_integer(out, record->count);
}

static void write_line(GString *out, const SvSudokuRecord *record, const SvSudokuStyle *style) {
    if (has_count(record, style))
        append_count(out, record, style);
    else if (grid_to_show(record))
        sv_sudoku_append_grid(out, SV_LAYOUT_LINE, record->entry->shape, grid_to_show(record));
    else
        g_string_append(out, sv_sudoku_status_name(record->status));
    if (record->status == SV_SUDOKU_MULTIPLE && !has_count(record, style))
        g_string_append(out, "\tmultiple");
    if (has_rating(record, style))
        g_string_append_printf(out, "\t%s\t%s", level_name(record->rating),
                               sv_rating_name(record->rating));
    g_string_append_c(out, '\n');
}

// Remarks are the comment lines of .sdk: #D describes, #L gives the level and #C comments.
static void write_rows(GString *out, const SvSudokuRecord *record, const SvSudokuStyle *style) {
    g_string_append(out, record->index ? "\n" : "");
    if (record->entry->label)
        g_string_append_printf(out, "#D %s\n", record->entry->label);
    if (has_rating(record, style))
        g_string_append_printf(out, "#L %s (%s)\n", level_name(record->rating),
                               sv_rating_name(record->rating));
    if (record->status == SV_SUDOKU_MULTIPLE || !grid_to_show(record))
        g_string_append_printf(out, "#C %s\n", sv_sudoku_status_name(record->status));
    if (has_count(record, style)) {
        g_string_append(out, "#C solutions: ");
        append_count(out, record, style);
        g_string_append_c(out, '\n');
    }
    if (grid_to_show(record))
        sv_sudoku_append_grid(out, style->layout, record->entry->shape, grid_to_show(record));
}

static void append_word(GString *out, const SvSudokuRecord *record, const guint8 *cells) {
    if (record->entry->shape && cells)
        append_symbols(out, cells, record->entry->shape->cell_count);
}

static void write_csv(GString *out, const SvSudokuRecord *record, const SvSudokuStyle *style) {
    if (record->index == 0)
        g_string_append(out, "puzzle,solution,status,solutions,difficulty,technique,name\n");
    append_word(out, record, record->givens);
    g_string_append_c(out, ',');
    append_word(out, record, record->solution);
    g_string_append_printf(out, ",%s,", sv_sudoku_status_name(record->status));
    if (has_count(record, style))
        append_count(out, record, style);
    gboolean is_rated = has_rating(record, style);
    g_string_append_printf(out, ",%s,%s,", is_rated ? level_name(record->rating) : "",
                           is_rated ? sv_rating_name(record->rating) : "");
    sv_append_csv_text(out, record->entry->label ? record->entry->label : "");
    g_string_append_c(out, '\n');
}

static void append_steps(GString *out, const SvSudokuRecord *record, gboolean is_json) {
    SvSudokuState state;
    SvHint hint;
    if (record->entry->rules) {
        g_string_append(out, is_json ? "" : "# Our techniques know only the classic rules.\n");
        return;
    }
    sv_sudoku_state_init(&state, record->entry->shape, record->givens);
    for (int i = 0; sv_sudoku_find_hint(&state, 0, SV_TECHNIQUE_BEYOND, &hint); i++) {
        g_autofree char *sentence = sv_sudoku_explain_hint(&state, &hint);
        g_string_append(out, !is_json ? "# " : i ? ", \"" : "\"");
        g_string_append_printf(out, "%s: %s%c", sv_technique_name(hint.technique), sentence,
                               is_json ? '"' : '\n');
        sv_sudoku_apply_hint(&state, &hint);
    }
    if (state.empty_count && !is_json)
        g_string_append_printf(out, "# %d cells are left that need chains or trial.\n",
                               state.empty_count);
}

typedef enum {
    FINDING_CANDIDATES,
    FINDING_CLUES,
    FINDING_REDUNDANT,
    FINDING_CULPRITS,
    FINDINGS
} Finding;

static SvDigits found_in(const SvSudokuRecord *record, Finding finding, int cell) {
    const SvSudokuAnalysis *analysis = record->analysis;
    SvDigits given = sv_digit_bit(record->givens[cell]);
    switch (finding) {
    case FINDING_CANDIDATES:
        return sv_is_one_digit(analysis->possible[cell]) ? 0 : analysis->possible[cell];
    case FINDING_CLUES: return analysis->decisive[cell];
    case FINDING_REDUNDANT: return analysis->count && !analysis->is_binding[cell] ? given : 0;
    default: return !analysis->count && analysis->is_binding[cell] ? given : 0;
    }
}

// " r1c2=4,5 r3c1=7", or the members of a JSON object.
static char *list_finding(const SvSudokuRecord *record, Finding finding, gboolean is_json) {
    GString *out = g_string_new(NULL);
    for (int cell = 0; cell < record->entry->shape->cell_count; cell++) {
        SvDigits digits = found_in(record, finding, cell);
        if (!digits)
            continue;
        g_string_append(out, !is_json ? " " : out->len ? ", \"" : "\"");
        sv_sudoku_append_cell_name(out, record->entry->shape, cell);
        g_string_append(out, is_json ? "\": [" : "=");
        for (; digits; digits &= digits - 1)
            g_string_append_printf(out, sv_is_one_digit(digits) ? "%d" : "%d,",
                                   sv_lowest_digit(digits));
        g_string_append(out, is_json ? "]" : "");
    }
    return g_string_free(out, FALSE);
}

static void append_analysis(GString *out, const SvSudokuRecord *record, gboolean is_json) {
    static const char *const names[FINDINGS][2] = {
        {"undecided", "undecided"},
        {"unique with any one of", "unique_with"},
        {"redundant", "redundant"},
        {"solvable without any one of", "solvable_without"}};
    guint32 count = record->analysis->count;
    gboolean is_limit = count == SV_ANALYSIS_MOST_SOLUTIONS;
    if (is_json)
        g_string_append_printf(out, ", \"analysis\": {\"solutions\": %u, \"is_limit\": %s", count,
                               is_limit ? "true" : "false");
    else
        g_string_append_printf(out, "# solutions: %s%u\n", is_limit ? "at least " : "", count);
    for (Finding finding = 0; finding < FINDINGS; finding++) {
        g_autofree char *list = list_finding(record, finding, is_json);
        if (is_json || *list)
            g_string_append_printf(out, is_json ? ", \"%s\": {%s}" : "# %s:%s\n",
                                   names[finding][is_json], list);
    }
    g_string_append(out, is_json ? "}" : "");
}

static void write_json(GString *out, const SvSudokuRecord *record, const SvSudokuStyle *style) {
    const SvSudokuEntry *entry = record->entry;
    g_string_append_printf(out, "{\"status\": \"%s\"", sv_sudoku_status_name(record->status));
    if (entry->line)
        g_string_append_printf(out, ", \"line\": %u", entry->line);
    if (entry->error || entry->label) {
        g_string_append(out, entry->error ? ", \"error\": " : ", \"name\": ");
        sv_append_json_text(out, entry->error ? entry->error->message : entry->label);
    }
    const guint8 *grids[] = {entry->shape ? record->givens : NULL, record->solution};
    for (int i = 0; i < 2 && grids[i]; i++) {
        g_string_append(out, i ? ", \"solution\": \"" : ", \"puzzle\": \"");
        append_word(out, record, grids[i]);
        g_string_append_c(out, '"');
    }
    if (has_count(record, style))
        g_string_append_printf(out, ", \"solutions\": %u, \"is_limit\": %s", record->count,
                               record->count == style->options.limit ? "true" : "false");
    if (has_rating(record, style))
        g_string_append_printf(out, ", \"difficulty\": \"%s\", \"technique\": \"%s\"",
                               level_name(record->rating), sv_rating_name(record->rating));
    if (record->populations) {
        char seconds[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(out, ", \"populations\": %u, \"generation\": %u, \"seconds\": %s",
                               record->populations, record->generation,
                               g_ascii_formatd(seconds, sizeof seconds, "%.6f", record->seconds));
    }
    if (record->populations && record->solution)
        g_string_append_printf(out, ", \"winner\": %u", record->winner + 1);
    if (entry->shape && record->analysis)
        append_analysis(out, record, TRUE);
    if (style->explains && grid_to_show(record)) {
        g_string_append(out, ", \"steps\": [");
        append_steps(out, record, TRUE);
        g_string_append_c(out, ']');
    }
    g_string_append(out, "}\n");
}

void sv_sudoku_write_record(GString *out, const SvSudokuRecord *record, gconstpointer data) {
    const SvSudokuStyle *style = data;
    switch (style->layout) {
    case SV_LAYOUT_LINE: write_line(out, record, style); break;
    case SV_LAYOUT_CSV: write_csv(out, record, style); return;
    case SV_LAYOUT_JSON: write_json(out, record, style); return;
    default: write_rows(out, record, style);
    }
    if (record->entry->rules && grid_to_show(record) &&
        (style->layout != SV_LAYOUT_LINE || !record->solution)) {
        sv_sections_append(out, record->entry->shape, record->entry->rules);
        g_string_append(out, "[End]\n");
    }
    if (record->analysis)
        append_analysis(out, record, FALSE);
    if (style->explains && grid_to_show(record))
        append_steps(out, record, FALSE);
}
