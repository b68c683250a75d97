// An experiment's trials and statistics as CSV or JSON. A heading is a row that shows its names.
#include "engine/core/findings.h"

#include <math.h>

typedef struct {
    GString *out;
    SvTableFormat format;
    gboolean is_heading;
    guint cells;
} Row;

// Our own names and values need no quotes in CSV and no escapes in JSON. NULL is not known.
static void add_cell(Row *row, const char *name, const char *value, gboolean is_text) {
    const char *quote = is_text && value ? "\"" : "";
    if (row->format == SV_TABLE_AS_CSV)
        g_string_append_printf(row->out, "%s%s", row->cells ? "," : "",
                               row->is_heading ? name : value ?: "");
    else if (!row->is_heading)
        g_string_append_printf(row->out, "%s\"%s\": %s%s%s", row->cells ? ", " : "{", name, quote,
                               value ?: "null", quote);
    row->cells++;
}

static void add_number(Row *row, const char *name, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits,
                    value == floor(value) && fabs(value) < 1e19 ? "%.0f" : "%.7g", value);
    add_cell(row, name, isfinite(value) ? digits : NULL, FALSE);
}

static void add_setting(Row *row, const SvDesign *design, guint setting) {
    for (guint i = 0; i < design->axes->len; i++) {
        const SvOption *option = sv_design_axis(design, i)->option;
        g_autofree char *value = sv_option_format(option, sv_design_value(design, setting, i));
        add_cell(row, option->name, value, option->type <= SV_OPTION_CHOICE);
    }
}

static void end_row(const Row *row) {
    g_string_append(row->out, row->format == SV_TABLE_AS_CSV ? "\n" : row->is_heading ? "" : "}\n");
}

static void write_trial(Row row, const SvDesign *design, const SvTrial *trial) {
    add_setting(&row, design, trial->setting);
    add_number(&row, "seed", (double)trial->seed);
    add_number(&row, "success", trial->is_success);
    add_number(&row, "work", (double)trial->work);
    add_cell(&row, "unit", trial->unit, TRUE);
    add_number(&row, "seconds", trial->seconds);
    add_number(&row, "score",
               trial->score_count ? sv_trial_scores(trial)[trial->score_count - 1].value : NAN);
    add_cell(&row, "device", trial->used_gpu ? "gpu" : "cpu", TRUE);
    end_row(&row);
}

void sv_findings_write_heading(GString *out, const SvDesign *design, SvTableFormat format) {
    write_trial((Row){out, format, TRUE}, design, &(SvTrial){});
}

void sv_findings_write_trial(GString *out, const SvDesign *design, const SvTrial *trial,
                             SvTableFormat format) {
    write_trial((Row){out, format}, design, trial);
}

static void add_costs(Row *row, const SvStatistics *statistics, const char *cost) {
    static const char *const names[] = {"mean", "expected", "q1", "median", "q3"};
    const double values[] = {statistics->mean, statistics->expected, statistics->quartiles[0],
                             statistics->quartiles[1], statistics->quartiles[2]};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = g_strjoin("_", names[i], cost, NULL);
        add_number(row, name, values[i]);
    }
}

static void write_setting(Row row, const SvFindings *findings, guint setting) {
    SvStatistics work = sv_findings_statistics(findings, setting, SV_COST_WORK),
                 time = sv_findings_statistics(findings, setting, SV_COST_SECONDS);
    const SvTrial *first =
        row.is_heading ? &(SvTrial){} : g_bytes_get_data(findings->trials->pdata[setting], NULL);
    add_setting(&row, findings->design, setting);
    add_number(&row, "runs", work.runs);
    add_number(&row, "successes", work.successes);
    add_number(&row, "rate", work.rate);
    add_number(&row, "rate_low", work.rate_low);
    add_number(&row, "rate_high", work.rate_high);
    add_cell(&row, "unit", first->unit, TRUE);
    add_costs(&row, &work, "work");
    add_costs(&row, &time, "seconds");
    end_row(&row);
}

void sv_findings_write_summary(GString *out, const SvFindings *findings, SvTableFormat format) {
    guint settings = MIN(sv_design_setting_count(findings->design), findings->trials->len);
    write_setting((Row){out, format, TRUE}, findings, 0);
    for (guint setting = 0; setting < settings; setting++)
        write_setting((Row){out, format}, findings, setting);
}
