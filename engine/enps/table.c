#include "engine/enps/table.h"

#include "engine/core/output.h"
#include "engine/enps/digits.h"
#include "kernels/runtime/pool.h"

enum { PIECE_BYTES = 64 << 10 };

static void append_text(const SvEnpsTable *table, GString *out, const char *text) {
    (table->as_json ? sv_append_json_text : sv_append_csv_text)(out, text);
}

static void append_heading(const SvEnpsTable *table, GString *out, const char *text) {
    g_string_append(out, out->len ? "," : "");
    append_text(table, out, text);
}

static void write_headings(const SvEnpsTable *table, const GString *headings, FILE *file) {
    fprintf(file, table->as_json ? "{\"columns\": [%s], \"rows\": [" : "%s\n", headings->str);
}

static const char *const run_headings[] = {"step", NULL};
static const char *const sweep_headings[] = {"instance", "step", "status", NULL};
static const char *const arena_headings[] = {"tick", "robot", "group", "x", "y", "heading", NULL};

// A variable may be called as one of the table's own columns is.
static void append_variable(const SvEnpsTable *table, GString *out, const char *name) {
    const char *const *own = table->problem->scene ? arena_headings
                             : table->is_sweep     ? sweep_headings
                                                   : run_headings;
    g_autofree char *heading =
        g_strconcat(g_strv_contains(own, name) ? "variable " : "", name, NULL);
    append_heading(table, out, heading);
}

static void append_axis_headings(const SvEnpsTable *table, GString *out) {
    const SvEnpsProblem *problem = table->problem;
    for (guint i = 0; i < problem->axes->len; i++) {
        guint32 variable = g_array_index(problem->axes, SvEnpsAxis, i).variable;
        g_autofree char *heading =
            g_strconcat("initial ", sv_enps_problem_model(problem)->variables[variable].name, NULL);
        append_heading(table, out, heading);
    }
}

void sv_enps_table_write_head(const SvEnpsTable *table, FILE *file) {
    const SvEnpsProblem *problem = table->problem;
    g_autoptr(GString) out = g_string_new(NULL);
    if (table->is_sweep)
        append_heading(table, out, "instance");
    append_axis_headings(table, out);
    for (const char *const *own = problem->scene ? arena_headings : run_headings; *own; own++)
        append_heading(table, out, *own);
    for (guint i = 0; problem->recorded && i < problem->recorded->len; i++)
        append_variable(table, out, problem->recorded->pdata[i]);
    for (guint i = 0; !problem->recorded && problem->model && i < problem->model->variable_count;
         i++)
        append_variable(table, out, problem->model->variables[i].name);
    if (table->is_sweep)
        append_heading(table, out, "status");
    write_headings(table, out, file);
}

static void append_status(const SvEnpsTable *table, GString *out, SvEnpsHalt halt) {
    if (!SV_ENPS_HALT_FAULT(halt)) {
        append_text(table, out, halt == SV_ENPS_RUNNING ? "done" : "condition met");
        return;
    }
    g_autoptr(GError) error = sv_enps_explain_fault(table->problem->model, halt);
    g_prefix_error(&error, "error: ");
    append_text(table, out, error->message);
}

static void append_row(const SvEnpsTable *table, GString *out, const SvEnpsRow *row,
                       gsize columns) {
    const SvEnpsProblem *problem = table->problem;
    if (table->is_sweep) {
        sv_append_integer(out, (gint64)row->instance);
        g_string_append_c(out, ',');
    }
    for (guint i = 0; i < problem->axes->len; i++) {
        sv_enps_append_number(out,
                              sv_enps_problem_point(problem, row->instance / table->repeats, i));
        g_string_append_c(out, ',');
    }
    sv_append_integer(out, (gint64)row->step);
    if (problem->scene) {
        guint group = sv_enps_scene_group_of(problem->scene, (guint32)row->instance);
        sv_append_integer(g_string_append_c(out, ','), (gint64)row->instance);
        append_text(table, g_string_append_c(out, ','),
                    sv_enps_scene_group(problem->scene, group)->name);
    }
    for (gsize i = 0; i < columns; i++) {
        double value = row->values[i];
        g_string_append_c(out, ',');
        if (isnan(value) || (!problem->scene && SV_ENPS_HALT_FAULT(row->halt)))
            g_string_append(out, table->as_json ? "null" : "");
        else // a pose is in floats, which hold no more than micrometres and microradians
            sv_enps_append_number(
                out, problem->scene && i < SV_ENPS_POSE_COLUMNS ? round(value * 1e6) / 1e6 : value);
    }
    if (table->is_sweep)
        append_status(table, g_string_append_c(out, ','), row->halt);
}

typedef struct {
    const SvEnpsTable *table;
    const char *rows;
    gsize row_bytes, rows_per_piece;
    GString **pieces;
} Writing;

static void write_piece(void *data, size_t begin, size_t end, int worker) {
    const Writing *writing = data;
    const SvEnpsTable *table = writing->table;
    GString *out = writing->pieces[begin / writing->rows_per_piece] =
        g_string_sized_new(2 * PIECE_BYTES);
    for (gsize i = begin; i < end; i++) {
        if (table->as_json)
            g_string_append(out, table->rows + i ? ",\n[" : "\n[");
        append_row(table, out, (const SvEnpsRow *)(writing->rows + i * writing->row_bytes),
                   (writing->row_bytes - sizeof(SvEnpsRow)) / sizeof(double));
        g_string_append_c(out, table->as_json ? ']' : '\n');
    }
}

// Digits take longer than the steps that made them, so all threads write.
void sv_enps_table_write_rows(SvEnpsTable *table, GBytes *result, FILE *file) {
    gsize row_bytes = sv_enps_row_bytes(table->problem),
          count = g_bytes_get_size(result) / row_bytes;
    gsize rows_per_piece = SV_DIVIDE_UP(PIECE_BYTES, row_bytes),
          piece_count = SV_DIVIDE_UP(count, rows_per_piece);
    g_autofree GString **pieces = g_new(GString *, piece_count);
    sv_pool_for(
        table->threads, count, rows_per_piece, write_piece,
        &(Writing){table, g_bytes_get_data(result, NULL), row_bytes, rows_per_piece, pieces});
    for (gsize i = 0; i < piece_count; i++) {
        fwrite(pieces[i]->str, 1, pieces[i]->len, file);
        g_string_free(pieces[i], TRUE);
    }
    table->rows += count;
}

static void append_verdict(const SvEnpsTable *table, GString *out, const SvEnpsVerdict *verdict) {
    const SvEnpsProblem *problem = table->problem;
    for (guint i = 0; i < problem->axes->len; i++)
        sv_enps_append_number(g_string_append_c(out, ','),
                              sv_enps_problem_point(problem, verdict->point, i));
    for (guint i = 0; i < sv_enps_measure_count(problem); i++)
        sv_enps_append_number(g_string_append_c(out, ','), verdict->measures[i]);
    g_autoptr(GError) error =
        verdict->halt == SV_ENPS_RUNNING ? NULL : sv_enps_explain_verdict(problem, verdict);
    g_prefix_error(&error, "error: ");
    append_text(table, g_string_append_c(out, ','), error ? error->message : "done");
}

void sv_enps_table_write_ranking(const SvEnpsTable *table, const GArray *verdicts, FILE *file) {
    g_autoptr(GString) out = g_string_new(NULL);
    append_heading(table, out, "rank");
    append_axis_headings(table, out);
    for (guint i = 0; verdicts->len && i < sv_enps_measure_count(table->problem); i++)
        append_heading(table, out, sv_enps_measure_names[i]);
    append_heading(table, out, "status");
    write_headings(table, out, file);
    for (guint i = 0; i < verdicts->len; i++) {
        sv_append_integer(g_string_assign(out, !table->as_json ? "" : i ? ",\n[" : "\n["), i + 1);
        append_verdict(table, out, &g_array_index(verdicts, SvEnpsVerdict, i));
        fputs(g_string_append_c(out, table->as_json ? ']' : '\n')->str, file);
    }
}
