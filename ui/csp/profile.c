// A search too large or too quick for a tree: where its nodes lie by depth, and which parts are
// done.
#include "ui/csp/bench.h"

#include "ui/plot.h"

enum { MAP_COLUMNS = 32, MAP_ROWS = SV_MAP_BINS / MAP_COLUMNS };

static void draw_depths(SvPaint *paint, const SvCspSnapshot *snapshot) {
    guint bins = MIN(snapshot->variable_count + 1, SV_DEPTH_BINS);
    SvPlotRanges ranges = {0, snapshot->variable_count + 1, 0, 0};
    for (guint i = 0; i < bins; i++)
        ranges.y_high = MAX(ranges.y_high, snapshot->depths[i]);
    SvRect area = sv_plot_draw_axes(paint, _("Nodes"), _("depth, from samples"), &ranges, 20);
    for (guint i = 0; i < bins; i++) {
        double height = area.height * snapshot->depths[i] / ranges.y_high;
        cairo_rectangle(paint->cr, area.x + area.width * i / bins + 1,
                        area.y + area.height - height, area.width / bins - 2, height);
    }
    sv_paint_fill(paint, sv_category(0), 1);
}

void sv_csp_draw_profile(SvPaint *paint, const SvCspSnapshot *snapshot) {
    double width = paint->visible.width,
           cell = MIN((width - 76) / MAP_COLUMNS, paint->visible.height * 0.4 / MAP_ROWS);
    double top = paint->visible.height - MAP_ROWS * cell - 40;
    paint->visible.height = top - 34;
    draw_depths(paint, snapshot);
    sv_paint_text(paint, 12, top - 16, 12, SV_ROLE_INK, SV_TEXT_LEFT | SV_TEXT_BOLD,
                  _("Work Done, in Reading Order from the Tree's First Branch"));
    for (int i = 0; i < SV_MAP_BINS; i++) {
        int row = i / MAP_COLUMNS;
        cairo_rectangle(paint->cr, 56 + i % MAP_COLUMNS * cell, top + row * cell, cell - 1,
                        cell - 1);
        sv_paint_source_colour(paint, sv_cividis(snapshot->map[i]), 1);
        cairo_fill(paint->cr);
    }
    sv_paint_colour_bar(paint, (SvRect){110, top + MAP_ROWS * cell + 12, 140, 10}, _("Not begun"),
                        _("Done"));
}
