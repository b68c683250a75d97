// The level check in the window: its markers on the canvas, its table, and what is said about it.
#include "ui/path/bench.h"

enum { MOST_DRAWN = 200, MOST_LABELLED = 40, MOST_NAMED = 3 };
enum { NAME_COLUMN, CELL_COLUMN, STATUS_COLUMN, NEAREST_COLUMN, COLUMN_COUNT };

static const SvPathFinding *finding_at(const SvPathLevel *level, gint64 index) {
    return &g_array_index(level->findings, SvPathFinding, index);
}

static SvRect rect_of(SvPathArea area) {
    return sv_rect_between(area.left, area.top, area.right, area.bottom);
}

static void draw_marker(SvPaint *paint, const SvPathFinding *finding, gboolean has_label) {
    gboolean is_reached = finding->reach == SV_PATH_REACHED;
    SvRole role = is_reached ? SV_ROLE_SETTLED : SV_ROLE_CONFLICT;
    SvRect rect = rect_of(finding->marker.area);
    double x = finding->point.x + 0.5, y = finding->point.y + 0.5, pixel = 1 / paint->scale,
           radius = 0.75 * sv_path_marker_radius(paint->scale);
    if (rect.width * rect.height > 1) {
        cairo_rectangle(paint->cr, rect.x, rect.y, rect.width, rect.height);
        sv_paint_stroke(paint, is_reached ? SV_ROLE_RULED_OUT : role, is_reached ? 1 : 1.5);
    }
    if (finding->has_nearest) {
        sv_path_line(paint, x, y, finding->nearest.x + 0.5, finding->nearest.y + 0.5);
        sv_path_draw_offer(paint, finding->nearest);
    }
    sv_path_circle(paint, x, y, radius + 2 * pixel);
    sv_paint_fill(paint, SV_ROLE_CANVAS, 1);
    if (is_reached) {
        cairo_rectangle(paint->cr, x - 0.7 * radius, y - 0.7 * radius, 1.4 * radius, 1.4 * radius);
        sv_paint_fill(paint, role, 1);
    } else {
        sv_path_cross(paint, x, y, 0.6 * radius);
        sv_paint_stroke(paint, role, 2.5);
    }
    if (has_label)
        sv_paint_text_within(
            paint, x, y - 1.8 * radius - 9 * pixel, SV_LABEL_SIZE * pixel, 160 * pixel, SV_ROLE_INK,
            SV_TEXT_BACKED | (is_reached ? 0 : SV_TEXT_BOLD), finding->marker.name);
}

void sv_path_draw_markers(SvPaint *paint, const SvPathLevel *level, gboolean are_reached) {
    for (guint i = level->ends, drawn = 0; i < level->markers && drawn < MOST_DRAWN; i++) {
        const SvPathFinding *finding = finding_at(level, i);
        if ((finding->reach == SV_PATH_REACHED) == are_reached &&
            sv_paint_sees(paint, sv_rect_grown(rect_of(finding->marker.area), 80 / paint->scale)))
            draw_marker(paint, finding, drawn++ < MOST_LABELLED);
    }
}

static void fill_cell(gpointer self, gint64 row, guint column, GString *text) {
    static const char *const headings[] = {N_("Marker or Region"), N_("Cell"), N_("Status"),
                                           N_("Nearest Reachable Cell")};
    const SvPathLevel *level = ((SvPathBench *)self)->preview.level;
    if (row == SV_TABLE_HEADING)
        g_string_append(text, _(headings[column]));
    if (row == SV_TABLE_HEADING || !level)
        return;
    const SvPathFinding *finding = finding_at(level, row);
    if (column == NAME_COLUMN && finding->marker.name)
        g_string_append(text, finding->marker.name);
    else if (column == NAME_COLUMN)
        g_string_append_printf(
            text, ngettext("A region of %'u cell", "A region of %'u cells", finding->cells),
            finding->cells);
    else if (column == CELL_COLUMN)
        g_string_append_printf(text, "%d, %d", finding->point.x, finding->point.y);
    else if (column == STATUS_COLUMN)
        g_string_append_printf(text, "%s %s", finding->reach == SV_PATH_REACHED ? "✓" : "✗",
                               _(sv_path_reach_names[finding->reach]));
    else if (finding->has_nearest)
        g_string_append_printf(text, "%d, %d", finding->nearest.x, finding->nearest.y);
}

static SvRole colour_cell(gpointer self, gint64 row, guint column) {
    const SvPathLevel *level = ((SvPathBench *)self)->preview.level;
    if (!level || column != STATUS_COLUMN)
        return level && row >= level->markers ? SV_ROLE_SECONDARY : SV_ROLE_INK;
    return finding_at(level, row)->reach == SV_PATH_REACHED ? SV_ROLE_SETTLED : SV_ROLE_CONFLICT;
}

static guint measure_column(gpointer self, guint column) {
    return column == NAME_COLUMN || column == NEAREST_COLUMN ? 26 : 12;
}

static void on_row_selected(gpointer self, gint64 row) {
    SvPathBench *bench = self;
    const SvPathLevel *level = bench->preview.level;
    if (!level || row < 0 || !sv_path_map_has(level->map, finding_at(level, row)->point))
        return;
    sv_path_bench_point_at(bench, finding_at(level, row)->point);
    sv_canvas_redraw(bench->canvas);
}

void sv_path_bench_add_level_table(SvPathBench *bench) {
    static const SvTableSource source = {N_("Level Table"), fill_cell, on_row_selected,
                                         .colour = colour_cell, .measure = measure_column};
    bench->level_table = sv_table_new(&source, bench);
    sv_page_add_drawer(bench->page, _("Level"), GTK_WIDGET(bench->level_table));
}

void sv_path_bench_follow_level(SvPathBench *bench) {
    const SvPathLevel *level = bench->preview.level;
    sv_table_set_size(bench->level_table, level ? level->findings->len : 0, COLUMN_COUNT);
}

static char *verdict_of(const SvPathLevel *level) {
    guint missed = level->markers - level->reached_markers, named = 0;
    if (!missed)
        return g_strdup_printf(_("All %u markers can be reached"), level->markers);
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("%u of %u markers cannot be reached"), missed, level->markers);
    for (guint i = 0; i < level->markers && named < MOST_NAMED; i++)
        if (finding_at(level, i)->reach != SV_PATH_REACHED)
            g_string_append_printf(text, "%s %s", named++ ? "," : ":",
                                   finding_at(level, i)->marker.name);
    return g_string_free(g_string_append(text, missed > named ? "…" : ""), FALSE);
}

void sv_path_tell_of_level(SvPage *page, const SvPathLevel *level) {
    g_autofree char *verdict = verdict_of(level);
    sv_page_say(page, "%s", verdict);
    sv_page_set_quantity(page, 0, _("markers reached"), level->reached_markers);
    sv_page_set_quantity(page, 1, _("not reached"), level->markers - level->reached_markers);
    sv_page_set_quantity(page, 2, _("cells in reach"), level->cells[SV_PATH_REACHED]);
    sv_page_set_quantity(page, 3, _("regions cut off"), level->cut_off_regions);
}

void sv_path_show_verdict(SvPage *page, const SvPathLevel *level) {
    gboolean passes = level->reached_markers == level->markers;
    g_autofree char *verdict = verdict_of(level);
    g_autofree char *detail = g_strconcat(verdict, g_str_has_suffix(verdict, "…") ? "" : ".", NULL);
    sv_page_set_result(page, passes ? SV_RESULT_SOLVED : SV_RESULT_NO_SOLUTION, detail);
}
