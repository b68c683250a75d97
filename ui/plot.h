// A line plot. It is a canvas, so it exports like any other view.
#pragma once

#include "ui/canvas.h"

// The labels name the axes with their units, and must outlive the plot.
SvCanvas *sv_plot_new(const char *title, const char *x_label);

// Gives the series' index. A long series is thinned, keeping its peaks.
guint sv_plot_add_series(SvCanvas *plot, const char *label, SvRole role);
void sv_plot_append(SvCanvas *plot, guint series, double x, double y);
// Empties the series, or removes them too.
void sv_plot_clear(SvCanvas *plot);
void sv_plot_remove_series(SvCanvas *plot);

// Where the timeline stands; NAN hides the cursor.
void sv_plot_set_cursor(SvCanvas *plot, double x);

// For plots of other kinds: draws the title, axes and grid into the visible area, leaving
// `right_margin` free, and gives the area within the axes. The ranges are widened to round numbers.
typedef struct {
    double x_low, x_high, y_low, y_high;
    gboolean has_own_x_ticks;
} SvPlotRanges;

SvRect sv_plot_draw_axes(SvPaint *paint, const char *title, const char *x_label,
                         SvPlotRanges *ranges, double right_margin);
