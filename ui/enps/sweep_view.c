// A sweep over one variable as a plot, or over two as a heat map.
#include "ui/enps/bench.h"
#include "ui/enps/telling.h"
#include "ui/plot.h"
#include "ui/widgets.h"

enum { LEVELS = 256, MOST_MARKS = 4000 };

// NAN for an instance that failed.
static double outcome_of(const SvEnpsHistory *history, gsize instance) {
    const SvEnpsRow *row = sv_enps_history_row(history, instance);
    return SV_ENPS_HALT_FAULT(row->halt)     ? NAN
           : history->problem->recorded->len ? row->values[0]
                                             : (double)row->step;
}

static void extend(double *low, double *high, double value) {
    *low = value < *low ? value : *low;
    *high = value > *high ? value : *high;
}

static const SvEnpsAxis *axis_of(const SvEnpsHistory *history, guint index) {
    return &g_array_index(history->problem->axes, SvEnpsAxis, index);
}

static void extend_over(double *low, double *high, const SvEnpsAxis *axis) {
    for (guint32 i = 0; i < axis->count; i++)
        extend(low, high, axis->values[i]);
}

static void draw_points(SvPaint *paint, const SvEnpsHistory *history, SvRect area,
                        SvPlotRanges ranges) {
    gsize count = sv_enps_history_length(history), stride = count / MOST_MARKS + 1;
    for (gsize i = 0; i < count; i += stride) {
        double x = area.x + area.width * (axis_of(history, 0)->values[i] - ranges.x_low) /
                                (ranges.x_high - ranges.x_low);
        double y = area.y + area.height * (ranges.y_high - outcome_of(history, i)) /
                                (ranges.y_high - ranges.y_low);
        if (isnan(y)) {
            sv_path_cross(paint, x, area.y + area.height, 3);
            sv_paint_stroke(paint, SV_ROLE_CONFLICT, 1.5);
            continue;
        }
        if (count > 200)
            cairo_rectangle(paint->cr, x - 1, y - 1, 2, 2);
        else
            sv_path_circle(paint, x, y, 3);
        sv_paint_fill(paint, sv_category(0), 1);
    }
}

// For each pixel along an axis, the nearest of its values; or -1 beyond them.
static int *nearest_values(const SvEnpsAxis *axis, int pixels, double first, double last) {
    int *nearest = g_new(int, pixels);
    double *gaps = g_new(double, pixels), per_pixel = (last - first) / pixels;
    int low = pixels, high = 0;
    for (int p = 0; p < pixels; p++)
        gaps[p] = INFINITY;
    for (guint32 i = 0; i < axis->count; i++) {
        double at = (axis->values[i] - first) / per_pixel - 0.5;
        int p = CLAMP((int)round(at), 0, pixels - 1);
        low = MIN(low, p);
        high = MAX(high, p);
        for (int step = -1; step <= 1; step += 2) {
            for (int q = p + (step > 0); q >= 0 && q < pixels && fabs(q - at) < gaps[q];
                 q += step) {
                gaps[q] = fabs(q - at);
                nearest[q] = (int)i;
            }
        }
    }
    for (int p = 0; p < pixels; p++)
        nearest[p] = p >= low && p <= high ? nearest[p] : -1;
    g_free(gaps);
    return nearest;
}

static guint32 pixel_of(SvColour colour) {
    return 0xffu << 24 | (guint32)(colour.red * 255) << 16 | (guint32)(colour.green * 255) << 8 |
           (guint32)(colour.blue * 255);
}

static void draw_heat(SvPaint *paint, const SvEnpsHistory *history, SvRect area,
                      SvPlotRanges ranges, double low, double high) {
    int width = (int)area.width, height = (int)area.height;
    g_autofree int *columns =
        nearest_values(axis_of(history, 0), width, ranges.x_low, ranges.x_high);
    g_autofree int *rows = nearest_values(axis_of(history, 1), height, ranges.y_high, ranges.y_low);
    guint32 ramp[LEVELS], failed = pixel_of(sv_theme_colour(&paint->theme, SV_ROLE_CONFLICT));
    for (int i = 0; i < LEVELS; i++)
        ramp[i] = pixel_of(sv_cividis((double)i / (LEVELS - 1)));
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    guint32 *pixels = (guint32 *)cairo_image_surface_get_data(image);
    gsize done = sv_enps_history_length(history);
    double per_unit = high > low ? (LEVELS - 1) / (high / 2 - low / 2) : 0;
    for (int x = 0; x < width; x++) {
        for (int y = 0; y < height && columns[x] >= 0; y++) {
            gsize instance = (gsize)columns[x] * axis_of(history, 1)->count + rows[y];
            if (rows[y] < 0 || instance >= done)
                continue;
            double level = (outcome_of(history, instance) / 2 - low / 2) * per_unit;
            pixels[y * width + x] = isnan(level) ? failed : ramp[(int)CLAMP(level, 0, LEVELS - 1)];
        }
    }
    cairo_surface_mark_dirty(image);
    cairo_set_source_surface(paint->cr, image, area.x, area.y);
    cairo_paint(paint->cr);
    cairo_surface_destroy(image);
    if (low <= high)
        sv_paint_colour_bar(paint, (SvRect){area.x + area.width - 200, 9, 140, 10},
                            sv_enps_digits(low).text, sv_enps_digits(high).text);
}

static void draw(SvPaint *paint, gpointer data) {
    const SvEnpsHistory *history = ((SvEnpsBench *)data)->history;
    if (!history || !history->is_sweep) {
        sv_paint_text(paint, paint->visible.width / 2, paint->visible.height / 2, 14,
                      SV_ROLE_SECONDARY, SV_TEXT_CENTRED,
                      _("Run an instance for each initial value: name=from:to:count. A second "
                        "variable makes a heat map."));
        return;
    }
    const SvEnpsProblem *problem = history->problem;
    gboolean is_map = problem->axes->len > 1;
    double low = INFINITY, high = -INFINITY;
    for (gsize i = 0; i < sv_enps_history_length(history); i++)
        extend(&low, &high, outcome_of(history, i));
    SvPlotRanges ranges = {INFINITY, -INFINITY, is_map ? INFINITY : low, is_map ? -INFINITY : high};
    extend_over(&ranges.x_low, &ranges.x_high, axis_of(history, 0));
    if (is_map)
        extend_over(&ranges.y_low, &ranges.y_high, axis_of(history, 1));
    const SvEnpsVariable *variables = problem->model->variables;
    g_autofree char *title = g_strdup_printf(
        _("Last %s"), problem->recorded->len ? (char *)problem->recorded->pdata[0] : "step");
    g_autofree char *across =
        g_strconcat(_("initial "), variables[axis_of(history, 0)->variable].name,
                    is_map ? _(", across, and ") : NULL,
                    variables[axis_of(history, is_map)->variable].name, _(", up"), NULL);
    SvRect area = sv_plot_draw_axes(paint, title, across, &ranges, 24);
    if (is_map)
        draw_heat(paint, history, area, ranges, low, high);
    else
        draw_points(paint, history, area, ranges);
}

static void add_entry(SvEnpsBench *self, GtkWidget *bar, const char *label, SvEnpsNote note,
                      const char *placeholder) {
    GtkWidget *entry = sv_enps_note_entry(self, note, placeholder);
    g_object_set(entry, "hexpand", TRUE, "margin-end", 6, NULL);
    sv_widget_name(entry, label);
    gtk_box_append(GTK_BOX(bar), gtk_label_new(label));
    gtk_box_append(GTK_BOX(bar), entry);
}

void sv_enps_add_sweep_view(SvEnpsBench *self) {
    static const SvView view = {N_("Sweep Plot"), .draw = draw};
    GtkWidget *bar = g_object_new(GTK_TYPE_BOX, "spacing", 6, "css-classes",
                                  (const char *[]){"padded", NULL}, NULL);
    add_entry(self, bar, _("Across"), SV_ENPS_NOTE_ACROSS, "x=0:10:101");
    add_entry(self, bar, _("Up"), SV_ENPS_NOTE_UP, _("y=0:1:51, or nothing"));
    add_entry(self, bar, _("Show"), SV_ENPS_NOTE_SHOW, _("A variable, or step"));
    self->sweep.canvas = sv_canvas_new(&view, self);
    self->sweep.view = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(self->sweep.view), bar);
    gtk_box_append(GTK_BOX(self->sweep.view), GTK_WIDGET(self->sweep.canvas));
    sv_page_add_view(self->page, _("Sweep"), "view-grid-symbolic", self->sweep.view);
    sv_page_add_picture(self->page, self->sweep.canvas);
}
