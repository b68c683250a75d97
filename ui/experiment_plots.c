// An experiment's three plots. A setting has one colour in all of them, and the first names it.
#include "ui/experiment.h"

#include "engine/core/output.h"
#include "ui/plot.h"

#include <math.h>

enum { RIGHT_MARGIN = 18, TICK_SIZE = 11, MOST_STAIRS = 200 };

constexpr double BAND = 0.16;
constexpr double FAINT = 0.3;

typedef struct {
    SvPaint *paint;
    const SvExperiment *experiment;
    SvPlotRanges ranges;
    SvRect area;
} Frame;

static double x_of(const Frame *frame, double x) {
    return frame->area.x + frame->area.width * (x - frame->ranges.x_low) /
                               (frame->ranges.x_high - frame->ranges.x_low);
}

static double y_of(const Frame *frame, double y) {
    return frame->area.y + frame->area.height * (frame->ranges.y_high - y) /
                               (frame->ranges.y_high - frame->ranges.y_low);
}

static const SvStatistics *statistics_of(const SvExperiment *experiment, guint setting) {
    return &g_array_index(experiment->statistics, SvStatistics, setting);
}

static gboolean is_singled_out(const Frame *frame, guint setting) {
    return !frame->paint->is_export && frame->experiment->selected == (int)setting;
}

// Many settings take the part of the scale for quantities that shows on this canvas.
static void use_colour(const Frame *frame, guint setting, double alpha) {
    SvPaint *paint = frame->paint;
    guint count = sv_design_setting_count(frame->experiment->findings->design);
    if (frame->experiment->selected >= 0 && !paint->is_export && !is_singled_out(frame, setting))
        alpha *= FAINT;
    if (count <= SV_CATEGORIES)
        sv_paint_source(paint, sv_category(setting), alpha);
    else
        sv_paint_source_colour(
            paint,
            sv_cividis((paint->theme.dark ? 0.35 : 0) +
                       (paint->theme.dark ? 0.65 : 0.85) * setting / (count - 1)),
            alpha);
}

static void stroke(const Frame *frame, guint setting) {
    use_colour(frame, setting, 1);
    cairo_set_line_width(frame->paint->cr,
                         2 + is_singled_out(frame, setting) + frame->paint->theme.high_contrast);
    cairo_stroke(frame->paint->cr);
}

static void label_x(const Frame *frame, double x, const char *text) {
    sv_paint_text(frame->paint, x_of(frame, x), frame->area.y + frame->area.height + 12, TICK_SIZE,
                  SV_ROLE_SECONDARY, SV_TEXT_CENTRED, text);
}

static Frame draw_frame(SvPaint *paint, const SvExperiment *experiment, const char *title,
                        const char *x_label, SvPlotRanges ranges) {
    ranges.has_own_x_ticks = TRUE;
    SvRect area = sv_plot_draw_axes(paint, title, x_label, &ranges, RIGHT_MARGIN);
    return (Frame){paint, experiment, ranges, area};
}

// The x axis holds logarithms.
static void label_decades(const Frame *frame, SvCost cost) {
    int first = (int)ceil(frame->ranges.x_low), last = (int)floor(frame->ranges.x_high);
    int step = 1 + (int)((frame->ranges.x_high - frame->ranges.x_low) * 48 / frame->area.width);
    for (int decade = first; decade <= last; decade += step) {
        double value = pow(10, decade);
        g_autofree char *text = cost == SV_COST_SECONDS && value < 1
                                    ? g_strdup_printf(_("%g ms"), value * 1000)
                                : cost == SV_COST_SECONDS ? g_strdup_printf(_("%g s"), value)
                                : decade < 4              ? g_strdup_printf("%g", value)
                                                          : sv_format_quantity(value);
        label_x(frame, decade, text);
    }
}

double sv_experiment_published(const SvExperiment *experiment, guint setting) {
    return experiment->shows_published ? experiment->example->published[setting] : NAN;
}

static void draw_rate(const Frame *frame, guint setting, double radius) {
    const SvStatistics *found = statistics_of(frame->experiment, setting);
    SvPaint *paint = frame->paint;
    double x = x_of(frame, setting),
           published = sv_experiment_published(frame->experiment, setting);
    sv_path_line(paint, x, y_of(frame, 100 * found->rate_low), x,
                 y_of(frame, 100 * found->rate_high));
    stroke(frame, setting);
    sv_path_circle(paint, x, y_of(frame, 100 * found->rate), radius);
    cairo_fill(paint->cr);
    if (!isnan(published)) {
        sv_path_diamond(paint, x + 10, y_of(frame, published), 4);
        sv_paint_stroke(paint, SV_ROLE_INK, 1.25);
    }
}

static char *name_axes(const SvDesign *design) {
    GString *names = g_string_new(design->axes->len ? NULL : _("setting"));
    for (guint i = 0; i < design->axes->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               sv_design_axis(design, i)->option->name);
    return g_string_free(names, FALSE);
}

static void draw_rates(SvPaint *paint, gpointer data) {
    const SvExperiment *experiment = data;
    const SvDesign *design = experiment->findings ? experiment->findings->design : NULL;
    guint count = design ? sv_design_setting_count(design) : 1;
    g_autofree char *names = design ? name_axes(design) : g_strdup(_("setting"));
    Frame frame = draw_frame(paint, experiment, _("Success (%)"), names,
                             (SvPlotRanges){-0.5, count - 0.5, 0, 100});
    double free_from = 0;
    for (guint setting = 0; design && setting < experiment->statistics->len; setting++) {
        draw_rate(&frame, setting, CLAMP(frame.area.width / count / 2, 1.5, 4.5));
        if (x_of(&frame, setting) < free_from)
            continue;
        g_autofree char *label = sv_design_describe(design, setting, FALSE);
        double half = sv_paint_text_width(paint, TICK_SIZE, SV_TEXT_CENTRED, label) / 2;
        if (x_of(&frame, setting) - half >= free_from) {
            label_x(&frame, setting, label);
            free_from = x_of(&frame, setting) + half + 6;
        }
    }
    if (!experiment->shows_published)
        return;
    double right = frame.area.x + frame.area.width, y = frame.area.y + frame.area.height - 12;
    right -=
        sv_paint_text(paint, right, y, TICK_SIZE, SV_ROLE_SECONDARY, SV_TEXT_RIGHT, _("published"));
    sv_path_diamond(paint, right - 9, y, 4);
    sv_paint_stroke(paint, SV_ROLE_INK, 1.25);
}

static const SvCurves *curves_at(const SvExperiment *experiment, guint index) {
    return &g_array_index(experiment->curves, SvCurves, index);
}

static double logarithm(double cost, SvCost kind) {
    return log10(MAX(cost, kind == SV_COST_WORK ? 1 : 1e-6));
}

static void draw_stairs(const Frame *frame, const SvCurves *curves) {
    const SvStatistics *found = statistics_of(frame->experiment, curves->setting);
    cairo_t *cr = frame->paint->cr;
    SvCost cost = frame->experiment->cost;
    guint count = curves->successes->len, stairs = MIN(count, MOST_STAIRS);
    double y = y_of(frame, 0);
    cairo_move_to(cr, frame->area.x, y);
    for (guint stair = 1; stair <= stairs; stair++) {
        guint reached = (guint)((guint64)stair * count / stairs);
        double x =
            x_of(frame, logarithm(g_array_index(curves->successes, double, reached - 1), cost));
        cairo_line_to(cr, x, y);
        cairo_line_to(cr, x, y = y_of(frame, 100.0 * reached / found->runs));
    }
    cairo_line_to(cr, x_of(frame, logarithm(found->most, cost)), y);
    stroke(frame, curves->setting);
}

static void draw_budgets(SvPaint *paint, gpointer data) {
    const SvExperiment *experiment = data;
    SvCost cost = experiment->cost;
    double least = INFINITY, most = 0;
    for (guint i = 0; i < experiment->curves->len; i++) {
        const SvCurves *curves = curves_at(experiment, i);
        most = MAX(most, statistics_of(experiment, curves->setting)->most);
        if (curves->successes->len)
            least = MIN(least, g_array_index(curves->successes, double, 0));
    }
    gboolean has_runs = experiment->curves->len > 0;
    g_autofree char *label = has_runs && cost == SV_COST_WORK
                                 ? g_strdup_printf(_("budget of %s"), experiment->findings->unit)
                                 : g_strdup(_("budget"));
    double low = floor(logarithm(MIN(least, most), cost) - 0.01);
    Frame frame = draw_frame(paint, experiment, _("Success (%)"), label,
                             (SvPlotRanges){low, MAX(logarithm(most, cost), low + 1), 0, 100});
    if (has_runs)
        label_decades(&frame, cost);
    for (guint i = 0; i < experiment->curves->len; i++)
        draw_stairs(&frame, curves_at(experiment, i));
}

static void trace_quartile(const Frame *frame, const GArray *points, int quartile,
                           gboolean backwards) {
    for (guint i = 0; i < points->len; i++) {
        const SvScorePoint *point =
            &g_array_index(points, SvScorePoint, backwards ? points->len - 1 - i : i);
        cairo_line_to(frame->paint->cr, x_of(frame, logarithm(point->work, SV_COST_WORK)),
                      y_of(frame, point->quartiles[quartile]));
    }
}

static void draw_scores(SvPaint *paint, const SvExperiment *experiment) {
    SvPlotRanges ranges = {0, 1, INFINITY, -INFINITY};
    for (guint i = 0; i < experiment->curves->len; i++) {
        const GArray *points = curves_at(experiment, i)->scores;
        for (const SvScorePoint *p = (SvScorePoint *)points->data;
             p < (SvScorePoint *)points->data + points->len; p++)
            ranges = (SvPlotRanges){0, MAX(ranges.x_high, logarithm(p->work, SV_COST_WORK)),
                                    MIN(ranges.y_low, p->quartiles[0]),
                                    MAX(ranges.y_high, p->quartiles[2])};
    }
    g_autofree char *title = g_strdup_printf(_("Best %s"), experiment->findings->score_name);
    g_autofree char *label =
        g_strdup_printf(_("%s: median, quartiles"), experiment->findings->unit);
    Frame frame = draw_frame(paint, experiment, title, label, ranges);
    label_decades(&frame, SV_COST_WORK);
    for (guint i = 0; i < experiment->curves->len; i++) {
        const SvCurves *curves = curves_at(experiment, i);
        trace_quartile(&frame, curves->scores, 0, FALSE);
        trace_quartile(&frame, curves->scores, 2, TRUE);
        use_colour(&frame, curves->setting, BAND);
        cairo_fill(paint->cr);
    }
    for (guint i = 0; i < experiment->curves->len; i++) {
        trace_quartile(&frame, curves_at(experiment, i)->scores, 1, FALSE);
        stroke(&frame, curves_at(experiment, i)->setting);
    }
}

// A quartile that too few runs reached runs off the top.
static void draw_costs(SvPaint *paint, const SvExperiment *experiment) {
    guint count = experiment->findings ? experiment->statistics->len : 0;
    double most = 0;
    for (guint setting = 0; setting < count; setting++) {
        const SvStatistics *found = statistics_of(experiment, setting);
        most = MAX(most, MIN(found->quartiles[2], found->most));
    }
    gboolean by_work = count && experiment->cost == SV_COST_WORK;
    double scale = by_work || most >= 1 ? 1 : 1000;
    g_autofree char *title = g_strdup_printf(_("Cost (%s)"), by_work ? experiment->findings->unit
                                                             : scale > 1 ? "ms"
                                                                         : "s");
    Frame frame = draw_frame(paint, experiment, title, _("setting: median, quartiles"),
                             (SvPlotRanges){-0.5, MAX(count, 1) - 0.5, 0, most * scale});
    double width = CLAMP(frame.area.width / MAX(count, 1) * 0.6, 1, 36);
    for (guint setting = 0; setting < count; setting++) {
        const double *quartiles = statistics_of(experiment, setting)->quartiles;
        double left = x_of(&frame, setting) - width / 2, y[3];
        for (int i = 0; i < 3; i++)
            y[i] = y_of(&frame, MIN(quartiles[i] * scale, frame.ranges.y_high));
        cairo_rectangle(paint->cr, left, y[2], width, y[0] - y[2]);
        use_colour(&frame, setting, 2 * BAND);
        cairo_fill(paint->cr);
        if (isfinite(quartiles[1]))
            sv_path_line(paint, left, y[1], left + width, y[1]);
        stroke(&frame, setting);
        g_autofree char *label = sv_design_describe(experiment->findings->design, setting, FALSE);
        sv_paint_text_within(paint, x_of(&frame, setting), frame.area.y + frame.area.height + 12,
                             TICK_SIZE, frame.area.width / count, SV_ROLE_SECONDARY,
                             SV_TEXT_CENTRED, count <= SV_MOST_CURVES ? label : "");
    }
}

// A method without a score has only what its runs cost.
static void draw_spread(SvPaint *paint, gpointer data) {
    const SvExperiment *experiment = data;
    const SvFindings *findings = experiment->findings;
    (findings && findings->score_name && findings->unit ? draw_scores : draw_costs)(paint,
                                                                                    experiment);
}

void sv_experiment_add_plots(SvExperiment *experiment) {
    static const SvView views[SV_EXPERIMENT_PLOTS] = {
        {N_("Success by Setting"), .draw = draw_rates},
        {N_("Success by Budget"), .draw = draw_budgets},
        {N_("Median and Quartiles"), .draw = draw_spread}};
    for (int i = 0; i < SV_EXPERIMENT_PLOTS; i++)
        experiment->plots[i] = sv_canvas_new(&views[i], experiment);
}
