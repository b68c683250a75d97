#include "engine/enps/inputs.h"

#include "engine/core/input.h"
#include "kernels/enps/code.h"

#include <string.h>

// In place of a column's variable.
enum { STEP_COLUMN = SV_ENPS_NONE - 1, UNNAMED_COLUMN = SV_ENPS_NONE };
enum { MOST_TITLE_LINES = 10 };

typedef struct {
    const char *at, *line_start, *cell_start;
    guint line;
    char separator;
    char decimal_mark; // the one that the numbers so far have used
    GString *cell;
} Csv;

static SvPlace cell_place(const Csv *csv) {
    return sv_place_after((SvPlace){csv->line, 1}, csv->line_start,
                          csv->cell_start - csv->line_start);
}

static gboolean ends_line(char c) {
    return c == '\n' || c == '\r' || !c;
}

static void next_line(Csv *csv) {
    csv->at += strcspn(csv->at, "\r\n");
    csv->at += *csv->at == '\r' && csv->at[1] == '\n' ? 2 : *csv->at != 0;
    csv->line_start = csv->cell_start = csv->at;
    csv->line++;
}

// Names and numbers hold no quotation marks, so those only shield separators. NULL past the last.
static char *next_cell(Csv *csv, guint column) {
    if (column && ends_line(*csv->at))
        return NULL;
    csv->at += column > 0;
    csv->cell_start = csv->at;
    g_string_truncate(csv->cell, 0);
    for (gboolean quoted = FALSE; !ends_line(*csv->at) && (quoted || *csv->at != csv->separator);
         csv->at++) {
        if (*csv->at == '"')
            quoted = !quoted;
        else
            g_string_append_c(csv->cell, *csv->at);
    }
    g_string_replace(csv->cell, "\u00a0", " ", 0);
    g_string_replace(csv->cell, "\u2212", "-", 0);
    return g_strstrip(csv->cell->str);
}

static gboolean is_comment(const char *line) {
    return *line == '#' && sv_input_starts_comment(line, strcspn(line, "\r\n"));
}

static gboolean is_blank_or_comment(const char *line) {
    line += strspn(line, " \t,;\"");
    return ends_line(*line) || is_comment(line);
}

static void find_separator(Csv *csv) {
    char first = csv->at[strcspn(csv->at, ",;\t|\r\n")];
    csv->separator = ends_line(first) ? ',' : first;
}

struct SvEnpsInputReader {
    const SvEnpsModel *model;
    GHashTable *lower_names; // made when first needed; several variables give SV_ENPS_NONE
    GArray *columns;         // empty until the header has come
    Csv csv;
    gboolean is_numbered;
    double last_step;
};

static GHashTable *index_lower_names(const SvEnpsModel *model) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint32 i = 0; i < model->variable_count; i++) {
        char *name = g_ascii_strdown(model->variables[i].name, -1);
        g_hash_table_insert(
            names, name, GUINT_TO_POINTER(g_hash_table_contains(names, name) ? SV_ENPS_NONE : i));
    }
    return names;
}

// Letter case may differ, if that leaves one variable.
static guint32 variable_named(SvEnpsInputReader *reader, const char *name) {
    guint32 exact = sv_enps_model_find(reader->model, name);
    if (exact != SV_ENPS_NONE)
        return exact;
    reader->lower_names = reader->lower_names ?: index_lower_names(reader->model);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    gpointer found;
    return g_hash_table_lookup_extended(reader->lower_names, lower, NULL, &found)
               ? GPOINTER_TO_UINT(found)
               : SV_ENPS_NONE;
}

// A model may have a variable called "step", in any column but the first.
static guint32 column_named(SvEnpsInputReader *reader, const char *name, guint column) {
    guint32 variable = variable_named(reader, name);
    gboolean counts_steps =
        g_ascii_strcasecmp(name, "step") == 0 && (variable == SV_ENPS_NONE || column == 0);
    return counts_steps ? STEP_COLUMN : variable;
}

// A title is words that name nothing, with a header somewhere in the few lines below.
static gboolean is_title(SvEnpsInputReader *reader) {
    Csv csv = reader->csv;
    for (int line = 0; line <= MOST_TITLE_LINES && *csv.at; line++, next_line(&csv)) {
        find_separator(&csv);
        const char *name;
        for (guint column = 0; (name = next_cell(&csv, column)); column++)
            if (column_named(reader, name, column) != UNNAMED_COLUMN)
                return line > 0;
    }
    return FALSE;
}

static gboolean read_header(SvEnpsInputReader *reader, GError **error) {
    Csv *csv = &reader->csv;
    GArray *columns = reader->columns;
    find_separator(csv);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (const char *name; (name = next_cell(csv, columns->len));) {
        guint32 variable = column_named(reader, name, columns->len);
        if (*name && variable == SV_ENPS_NONE)
            return sv_fail_at(error, SV_ERROR_INPUT, cell_place(csv),
                              "the first row must name variables, and the model has no \"%.80s\"",
                              name);
        if (*name && !g_hash_table_add(seen, GUINT_TO_POINTER(variable)))
            return sv_fail_at(error, SV_ERROR_INPUT, cell_place(csv), "\"%s\" has two columns",
                              name);
        g_array_append_val(columns, variable);
    }
    return TRUE;
}

// Where semicolons part the cells, a comma may be the decimal mark. Beside such numbers, "1.000"
// may well be a thousand.
static gboolean read_number(Csv *csv, char *text, double *number, GError **error) {
    char *mark = csv->separator == ';' ? strchr(text, '.') ?: strchr(text, ',') : NULL;
    if (mark && csv->decimal_mark && *mark != csv->decimal_mark)
        return sv_fail_at(error, SV_ERROR_INPUT, cell_place(csv),
                          "\"%.80s\" has a \"%c\", but the decimal mark so far was \"%c\"; write "
                          "numbers without a mark for thousands",
                          text, *mark, csv->decimal_mark);
    if (mark) {
        csv->decimal_mark = *mark;
        *mark = '.';
    }
    char *end;
    *number = g_ascii_strtod(text, &end) + 0;
    return (!*end && isfinite(*number)) ||
           sv_fail_at(error, SV_ERROR_INPUT, cell_place(csv),
                      "expected a number such as -1234.5, not \"%.80s\"", text);
}

static gboolean read_row(Csv *csv, const GArray *columns, SvEnpsInputs *inputs, double *step,
                         GError **error) {
    char *text;
    for (guint i = 0; (text = next_cell(csv, i)); i++) {
        guint32 variable = i < columns->len ? g_array_index(columns, guint32, i) : UNNAMED_COLUMN;
        double value;
        if (!*text)
            continue;
        if (variable == UNNAMED_COLUMN)
            return sv_fail_at(error, SV_ERROR_INPUT, cell_place(csv),
                              "\"%.80s\" is in a column that has no name", text);
        if (!read_number(csv, text, variable == STEP_COLUMN ? step : &value, error))
            return FALSE;
        if (variable != STEP_COLUMN) {
            g_array_append_val(inputs->variables, variable);
            g_array_append_val(inputs->values, value);
        }
    }
    return TRUE;
}

static gboolean read_step(SvEnpsInputReader *reader, SvEnpsInputs *inputs, GError **error) {
    Csv *csv = &reader->csv;
    const char *first = csv->at + strspn(csv->at, " ");
    // Where rows count themselves, one of empty cells is a step without input.
    if (reader->is_numbered ? is_blank_or_comment(csv->at)
                            : is_comment(first) || (ends_line(*first) && reader->columns->len > 1))
        return TRUE;
    double step = reader->is_numbered ? NAN : reader->last_step + 1;
    guint32 begin = inputs->values->len;
    if (!read_row(csv, reader->columns, inputs, &step, error))
        return FALSE;
    if (!(step > reader->last_step && step <= SV_ENPS_MOST_STEPS && step == floor(step)))
        return sv_fail_at(error, SV_ERROR_INPUT, ((SvPlace){csv->line, 1}),
                          "each row's step must be a whole number above the last row's");
    SvEnpsInputRow row = {(guint64)step, begin, inputs->values->len - begin};
    if (row.count)
        g_array_append_val(inputs->rows, row);
    reader->last_step = step;
    return TRUE;
}

// Spreadsheets may state the separator on a line of its own.
static gboolean read_line(SvEnpsInputReader *reader, SvEnpsInputs *inputs, GError **error) {
    Csv *csv = &reader->csv;
    if (reader->columns->len)
        return read_step(reader, inputs, error);
    if (is_blank_or_comment(csv->at) || g_str_has_prefix(csv->at, "sep=") || is_title(reader))
        return TRUE;
    if (!read_header(reader, error))
        return FALSE;
    for (guint i = 0; i < reader->columns->len; i++)
        reader->is_numbered |= g_array_index(reader->columns, guint32, i) == STEP_COLUMN;
    reader->last_step = reader->is_numbered ? -1 : 0;
    return TRUE;
}

SvEnpsInputReader *sv_enps_input_reader_new(const SvEnpsModel *model) {
    SvEnpsInputReader *reader = g_new(SvEnpsInputReader, 1);
    *reader = (SvEnpsInputReader){model,
                                  .columns = g_array_new(FALSE, FALSE, sizeof(guint32)),
                                  {.line = 1, .cell = g_string_new(NULL)},
                                  .last_step = -1};
    return reader;
}

void sv_enps_input_reader_free(SvEnpsInputReader *reader) {
    g_clear_pointer(&reader->lower_names, g_hash_table_unref);
    g_array_unref(reader->columns);
    g_string_free(reader->csv.cell, TRUE);
    g_free(reader);
}

gboolean sv_enps_input_reader_read(SvEnpsInputReader *reader, GBytes *lines, SvEnpsInputs *inputs,
                                   GError **error) {
    g_autoptr(GBytes) decoded = sv_input_decode(lines, error);
    if (!decoded)
        return FALSE;
    gsize length;
    const char *text = g_bytes_get_data(decoded, &length) ?: "";
    Csv *csv = &reader->csv;
    if (strlen(text) < length)
        return sv_fail_at(error, SV_ERROR_INPUT,
                          sv_place_after((SvPlace){csv->line, 1}, text, strlen(text)),
                          "this is not a text file");
    for (csv->at = csv->line_start = csv->cell_start = text; *csv->at; next_line(csv))
        if (!read_line(reader, inputs, error))
            return FALSE;
    return TRUE;
}

gint64 sv_enps_input_reader_step(const SvEnpsInputReader *reader) {
    return (gint64)reader->last_step;
}

gboolean sv_enps_input_reader_end(const SvEnpsInputReader *reader, GError **error) {
    return reader->columns->len ||
           sv_fail_at(error, SV_ERROR_INPUT, ((SvPlace){1, 1}), "the file names no variable");
}

SvEnpsInputs *sv_enps_inputs_new(void) {
    SvEnpsInputs *inputs = g_new(SvEnpsInputs, 1);
    *inputs = (SvEnpsInputs){g_array_new(FALSE, FALSE, sizeof(SvEnpsInputRow)),
                             g_array_new(FALSE, FALSE, sizeof(guint32)),
                             g_array_new(FALSE, FALSE, sizeof(double))};
    return inputs;
}

void sv_enps_inputs_empty(SvEnpsInputs *inputs) {
    g_array_set_size(inputs->rows, 0);
    g_array_set_size(inputs->variables, 0);
    g_array_set_size(inputs->values, 0);
}

SvEnpsInputs *sv_enps_read_inputs(GBytes *bytes, const SvEnpsModel *model, GError **error) {
    g_autoptr(SvEnpsInputReader) reader = sv_enps_input_reader_new(model);
    g_autoptr(SvEnpsInputs) inputs = sv_enps_inputs_new();
    return sv_enps_input_reader_read(reader, bytes, inputs, error) &&
                   sv_enps_input_reader_end(reader, error)
               ? g_steal_pointer(&inputs)
               : NULL;
}

void sv_enps_inputs_free(SvEnpsInputs *inputs) {
    g_array_unref(inputs->rows);
    g_array_unref(inputs->variables);
    g_array_unref(inputs->values);
    g_free(inputs);
}
