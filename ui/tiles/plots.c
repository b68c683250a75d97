// The search by bound, and the estimate along the solution.
#include "engine/core/output.h"
#include "ui/plot.h"
#include "ui/tiles/bench.h"

#include <math.h>

static void draw_bar(SvPaint *paint, SvRect bar, guint bound, guint64 nodes, SvRole state) {
    g_autofree char *count = sv_format_quantity((double)nodes), *f = g_strdup_printf("%u", bound);
    double middle = bar.x + bar.width / 2;
    sv_path_rounded(paint, bar, 3);
    sv_paint_item(paint, state);
    if (sv_paint_text_width(paint, 11, 0, count) < bar.width + 8)
        sv_paint_text(paint, middle, bar.y - 11, 11, SV_ROLE_INK, SV_TEXT_CENTRED, count);
    sv_paint_text(paint, middle, bar.y + bar.height + 13, 11, SV_ROLE_SECONDARY, SV_TEXT_CENTRED,
                  f);
}

// Each pass takes several times the last, so the heights are logarithms.
static void draw_bounds(SvPaint *paint, gpointer self) {
    const SvTileBench *bench = self;
    const SvTileSnapshot *snapshot = bench->snapshot;
    SvRect area = {18, 52, paint->visible.width - 36, MAX(paint->visible.height - 52 - 26, 1)};
    double width = sv_paint_text(paint, 12, 14, 12, SV_ROLE_INK, SV_TEXT_LEFT | SV_TEXT_BOLD,
                                 _("Nodes expanded"));
    sv_paint_text(paint, 17 + width, 14, 12, SV_ROLE_SECONDARY, SV_TEXT_LEFT,
                  _("by f bound, on a log scale"));
    guint bars = 0;
    double tallest = log(100);
    for (guint bound = 0; snapshot && bound <= snapshot->bound; bound++) {
        bars += snapshot->by_bound[bound] > 0;
        tallest = MAX(tallest, log1p((double)snapshot->by_bound[bound]));
    }
    if (!bars)
        sv_paint_text(paint, area.x + area.width / 2, paint->visible.height / 2, SV_LABEL_SIZE,
                      SV_ROLE_SECONDARY, SV_TEXT_CENTRED, _("Run one board to see its search"));
    double pitch = area.width / MAX(bars, 7), x = area.x;
    for (guint bound = 0; bars && bound <= snapshot->bound; bound++) {
        guint64 nodes = snapshot->by_bound[bound];
        double height = area.height * log1p((double)nodes) / tallest;
        if (!nodes)
            continue;
        draw_bar(paint,
                 (SvRect){x + pitch * 0.12, area.y + area.height - height, pitch * 0.76, height},
                 bound, nodes,
                 bound < snapshot->bound     ? SV_ROLE_RULED_OUT
                 : snapshot->shares.estimate ? SV_ROLE_IN_HAND
                                             : SV_ROLE_SETTLED);
        x += pitch;
    }
}

void sv_tiles_build_plots(SvTileBench *bench) {
    static const SvView view = {N_("Search by Bound"), .draw = draw_bounds};
    bench->bounds_plot = sv_canvas_new(&view, bench);
    bench->solution_plot = sv_plot_new(_("Moves to go"), _("move of the solution"));
    sv_plot_add_series(bench->solution_plot, _("true"), sv_category(0));
    sv_plot_add_series(bench->solution_plot, _("estimate h"), sv_category(1));
    sv_page_add_plot(bench->page, bench->bounds_plot);
    sv_page_add_plot(bench->page, bench->solution_plot);
}
