#include "ui/plot.h"

#include "engine/core/output.h"

#include <math.h>

enum { MOST_POINTS = 1024, LABEL_WIDTH = 96, TICK_SIZE = 11 };

typedef struct {
    double x, y;
} Point;

// Each run of `stride` points is kept as its lowest and its highest.
typedef struct {
    char *label;
    SvRole role;
    GArray *points;
    guint stride, pending;
} Series;

typedef struct {
    SvView view;
    const char *x_label;
    GArray *series;
    double cursor;
} Plot;

static Plot *plot_of(SvCanvas *canvas) {
    return g_object_get_data(G_OBJECT(canvas), "plot");
}

static double round_step(double span, double count) {
    double rough = span / MAX(count, 1), power = pow(10, floor(log10(rough)));
    return power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
}

static void draw_tick(SvPaint *paint, double x, double y, SvTextStyle style, double value,
                      double step) {
    g_autofree char *size = fabs(value) >= 1e4 && step >= fabs(value) / 100
                                ? sv_format_quantity(fabs(value))
                                : g_strdup_printf("%.6g", fabs(value));
    g_autofree char *text = g_strconcat(value < 0 ? "−" : "", size, NULL);
    sv_paint_text(paint, x, y, TICK_SIZE, SV_ROLE_SECONDARY, style, text);
}

static void widen(double *low, double *high) {
    if (!(*low <= *high) || !isfinite(*high - *low))
        *low = *high = 0;
    if (*high - *low <= fabs(*high) * 1e-9)
        *high = *low + MAX(fabs(*low) * 0.1, 1);
}

SvRect sv_plot_draw_axes(SvPaint *paint, const char *title, const char *x_label,
                         SvPlotRanges *ranges, double right_margin) {
    SvRect area = {56, 32, MAX(paint->visible.width - 56 - right_margin, 1),
                   MAX(paint->visible.height - 32 - 24, 1)};
    double title_width = sv_paint_text_within(paint, 12, 14, 12, paint->visible.width - 24,
                                              SV_ROLE_INK, SV_TEXT_LEFT | SV_TEXT_BOLD, title);
    g_autofree char *against = g_strdup_printf(_("by %s"), x_label);
    sv_paint_text_within(paint, 17 + title_width, 14, 12, paint->visible.width - title_width - 24,
                         SV_ROLE_SECONDARY, SV_TEXT_LEFT, against);
    widen(&ranges->x_low, &ranges->x_high);
    widen(&ranges->y_low, &ranges->y_high);
    double step = round_step(ranges->y_high - ranges->y_low, area.height / 32),
           first = floor(ranges->y_low / step);
    int count = (int)(ceil(ranges->y_high / step) - first);
    ranges->y_low = first * step;
    ranges->y_high = (first + count) * step;
    for (int i = 0; i <= count; i++) {
        double y = floor(area.y + area.height * (1 - (double)i / MAX(count, 1))) + 0.5;
        sv_path_line(paint, area.x, y, area.x + area.width, y);
        sv_paint_stroke(paint, SV_ROLE_GRID, 1);
        draw_tick(paint, area.x - 6, y, SV_TEXT_RIGHT, (first + i) * step, step);
    }
    step = round_step(ranges->x_high - ranges->x_low, area.width / 64);
    first = ceil(ranges->x_low / step);
    for (int i = 0; !ranges->has_own_x_ticks && (first + i) * step <= ranges->x_high; i++)
        draw_tick(paint,
                  area.x + area.width * ((first + i) * step - ranges->x_low) /
                               (ranges->x_high - ranges->x_low),
                  area.y + area.height + 12, SV_TEXT_CENTRED, (first + i) * step, step);
    return area;
}

static SvPlotRanges measure(const Plot *plot) {
    SvPlotRanges ranges = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (guint s = 0; s < plot->series->len; s++) {
        const GArray *points = g_array_index(plot->series, Series, s).points;
        for (const Point *p = (Point *)points->data; p < (Point *)points->data + points->len; p++)
            ranges = (SvPlotRanges){MIN(ranges.x_low, p->x), MAX(ranges.x_high, p->x),
                                    MIN(ranges.y_low, p->y), MAX(ranges.y_high, p->y)};
    }
    // The axis reaches down to zero, unless that would flatten the lines.
    if (!(ranges.y_low > ranges.y_high / 2 && ranges.y_low < ranges.y_high))
        ranges.y_low = MIN(ranges.y_low, 0);
    ranges.y_high = MAX(ranges.y_high, ranges.y_low);
    return ranges;
}

// The nearest height to `y` that no earlier label has taken.
static double free_height(const double *taken, guint count, double y, SvRect area) {
    for (int tries = 0; tries < 40; tries++) {
        int rows = (tries + 1) / 2;
        double candidate = y + (tries % 2 ? 13.0 : -13.0) * rows;
        gboolean is_free = candidate >= area.y - 6 && candidate <= area.y + area.height;
        for (guint i = 0; i < count; i++)
            is_free &= fabs(taken[i] - candidate) >= 12;
        if (is_free)
            return candidate;
    }
    return y;
}

static void draw(SvPaint *paint, gpointer data) {
    const Plot *plot = data;
    SvPlotRanges ranges = measure(plot);
    gboolean has_labels = plot->series->len > 1;
    SvRect area = sv_plot_draw_axes(paint, plot->view.name, plot->x_label, &ranges,
                                    has_labels ? LABEL_WIDTH : 20);
    double x_scale = area.width / (ranges.x_high - ranges.x_low),
           y_scale = area.height / (ranges.y_high - ranges.y_low);
    g_autofree double *label_heights = g_new0(double, plot->series->len);
    for (guint s = 0, labels = 0; s < plot->series->len; s++) {
        const Series *series = &g_array_index(plot->series, Series, s);
        double y = 0;
        for (const Point *p = (Point *)series->points->data;
             p < (Point *)series->points->data + series->points->len; p++)
            cairo_line_to(paint->cr, area.x + (p->x - ranges.x_low) * x_scale,
                          y = area.y + (ranges.y_high - p->y) * y_scale);
        cairo_set_line_join(paint->cr, CAIRO_LINE_JOIN_BEVEL);
        sv_paint_stroke(paint, series->role, 2);
        if (!has_labels || !series->points->len)
            continue;
        y = label_heights[labels] = free_height(label_heights, labels, y, area);
        labels++;
        sv_path_circle(paint, area.x + area.width + 8, y, 3);
        sv_paint_fill(paint, series->role, 1);
        sv_paint_text_within(paint, area.x + area.width + 15, y, TICK_SIZE, LABEL_WIDTH - 17,
                             SV_ROLE_INK, SV_TEXT_LEFT, series->label);
    }
    if (!paint->is_export && plot->cursor >= ranges.x_low && plot->cursor <= ranges.x_high) {
        double x = area.x + (plot->cursor - ranges.x_low) * x_scale;
        sv_path_line(paint, x, area.y, x, area.y + area.height);
        sv_paint_stroke(paint, SV_ROLE_IN_HAND, 1.5);
    }
}

static void clear_series(gpointer series) {
    g_free(((Series *)series)->label);
    g_array_unref(((Series *)series)->points);
}

static void free_plot(gpointer plot) {
    g_array_unref(((Plot *)plot)->series);
    g_free(plot);
}

SvCanvas *sv_plot_new(const char *title, const char *x_label) {
    Plot *plot = g_new(Plot, 1);
    *plot = (Plot){{title, .draw = draw}, x_label, g_array_new(FALSE, FALSE, sizeof(Series)), NAN};
    g_array_set_clear_func(plot->series, clear_series);
    SvCanvas *canvas = sv_canvas_new(&plot->view, plot);
    g_object_set_data_full(G_OBJECT(canvas), "plot", plot, free_plot);
    return canvas;
}

guint sv_plot_add_series(SvCanvas *canvas, const char *label, SvRole role) {
    Series series = {g_strdup(label), role, g_array_new(FALSE, FALSE, sizeof(Point)), 2};
    return g_array_append_val(plot_of(canvas)->series, series)->len - 1;
}

// Writes the lowest and the highest of some points, in their order, over `out`.
static void keep_extremes(const Point *points, guint count, Point *out) {
    guint low = 0, high = count - 1;
    for (guint i = 0; i < count; i++) {
        low = points[i].y < points[low].y ? i : low;
        high = points[i].y > points[high].y ? i : high;
    }
    Point first = points[MIN(low, high)], second = points[MAX(low, high)];
    out[0] = first;
    out[1] = second;
}

void sv_plot_append(SvCanvas *canvas, guint index, double x, double y) {
    Series *series = &g_array_index(plot_of(canvas)->series, Series, index);
    if (!isfinite(x) || !isfinite(y))
        return;
    Point *points = (Point *)g_array_append_vals(series->points, &(Point){x, y}, 1)->data;
    guint count = series->points->len;
    if (++series->pending > 2) {
        keep_extremes(points + count - 3, 3, points + count - 3);
        count--;
    }
    series->pending %= series->stride;
    if (count >= MOST_POINTS && !series->pending) {
        for (guint i = 0; i < count / 4; i++)
            keep_extremes(points + 4 * i, 4, points + 2 * i);
        count /= 2;
        series->stride *= 2;
    }
    g_array_set_size(series->points, count);
    sv_canvas_redraw(canvas);
}

void sv_plot_clear(SvCanvas *canvas) {
    GArray *all = plot_of(canvas)->series;
    for (guint i = 0; i < all->len; i++) {
        Series *series = &g_array_index(all, Series, i);
        *series = (Series){series->label, series->role, g_array_set_size(series->points, 0), 2};
    }
    sv_plot_set_cursor(canvas, NAN);
}

void sv_plot_remove_series(SvCanvas *canvas) {
    g_array_set_size(plot_of(canvas)->series, 0);
    sv_canvas_redraw(canvas);
}

void sv_plot_set_cursor(SvCanvas *canvas, double x) {
    plot_of(canvas)->cursor = x;
    sv_canvas_redraw(canvas);
}
