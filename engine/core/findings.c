// The statistics of an experiment's trials.
#include "engine/core/findings.h"

#include <math.h>

SvFindings *sv_findings_new(const SvDesign *design) {
    SvFindings findings = {sv_design_ref(design),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    return g_memdup2(&findings, sizeof findings);
}

SvFindings *sv_findings_copy(const SvFindings *findings) {
    SvFindings *copy = sv_findings_new(findings->design);
    for (guint i = 0; i < findings->trials->len; i++)
        sv_findings_add(copy, findings->trials->pdata[i]);
    return copy;
}

void sv_findings_free(SvFindings *findings) {
    sv_design_unref(findings->design);
    g_ptr_array_unref(findings->trials);
    g_free(findings);
}

static const SvTrial *trial_at(const SvFindings *findings, guint index) {
    return g_bytes_get_data(findings->trials->pdata[index], NULL);
}

void sv_findings_add(SvFindings *findings, GBytes *bytes) {
    g_ptr_array_add(findings->trials, g_bytes_ref(bytes));
    const SvTrial *trial = g_bytes_get_data(bytes, NULL), *first = trial_at(findings, 0);
    findings->successes += trial->is_success;
    findings->unit =
        trial == first || g_strcmp0(trial->unit, findings->unit) == 0 ? trial->unit : NULL;
    findings->score_name = trial->score_count ? trial->score_name : findings->score_name;
    findings->work_varies |= trial->work != first->work;
}

static double cost_of(const SvTrial *trial, SvCost cost) {
    return cost == SV_COST_WORK ? (double)trial->work : trial->seconds;
}

static int compare_doubles(gconstpointer one, gconstpointer other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

// Of `count` values, of which those past the end of `sorted` are infinite. Between two values it
// interpolates, as R and NumPy do by default.
static void find_quartiles(const GArray *sorted, guint count, double quartiles[3]) {
    for (int i = 0; i < 3; i++) {
        double place = (count - 1) * (i + 1) / 4.0;
        guint below = (guint)floor(place), above = (guint)ceil(place);
        const double *values = (const double *)sorted->data;
        quartiles[i] = above < sorted->len
                           ? values[below] + (values[above] - values[below]) * (place - below)
                           : INFINITY;
    }
}

GArray *sv_findings_successes(const SvFindings *findings, guint setting, SvCost cost) {
    GArray *costs = g_array_new(FALSE, FALSE, sizeof(double));
    guint stride = sv_design_setting_count(findings->design);
    for (guint i = setting; i < findings->trials->len; i += stride)
        if (trial_at(findings, i)->is_success)
            g_array_append_vals(costs, &(double){cost_of(trial_at(findings, i), cost)}, 1);
    g_array_sort(costs, compare_doubles);
    return costs;
}

static void bound_rate(SvStatistics *statistics) {
    const double z = 1.959963984540054, n = statistics->runs, rate = statistics->successes / n;
    double middle = (rate + z * z / (2 * n)) / (1 + z * z / n),
           reach = z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    statistics->rate = rate;
    statistics->rate_low = rate == 0 ? 0 : middle - reach;
    statistics->rate_high = rate == 1 ? 1 : middle + reach;
}

SvStatistics sv_findings_statistics(const SvFindings *findings, guint setting, SvCost cost) {
    g_autoptr(GArray) successes = sv_findings_successes(findings, setting, cost);
    SvStatistics statistics = {.successes = successes->len};
    guint stride = sv_design_setting_count(findings->design);
    double spent = 0;
    for (guint i = setting; i < findings->trials->len; i += stride, statistics.runs++) {
        spent += cost_of(trial_at(findings, i), cost);
        statistics.most = MAX(statistics.most, cost_of(trial_at(findings, i), cost));
    }
    if (!statistics.runs)
        return statistics;
    bound_rate(&statistics);
    statistics.mean = spent / statistics.runs;
    statistics.expected = successes->len ? spent / successes->len : INFINITY;
    find_quartiles(successes, statistics.runs, statistics.quartiles);
    return statistics;
}

gboolean sv_findings_scores_at(const SvFindings *findings, guint setting, guint most, guint64 work,
                               double quartiles[3]) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    guint stride = sv_design_setting_count(findings->design);
    for (guint i = setting; i < findings->trials->len && i / stride < most; i += stride) {
        const SvTrial *trial = trial_at(findings, i);
        guint reached = trial->score_count;
        while (reached && sv_trial_scores(trial)[reached - 1].work > work)
            reached--;
        if (reached)
            g_array_append_val(values, sv_trial_scores(trial)[reached - 1].value);
        else if (trial->score_count)
            return FALSE;
    }
    g_array_sort(values, compare_doubles);
    if (values->len)
        find_quartiles(values, values->len, quartiles);
    return values->len > 0;
}
