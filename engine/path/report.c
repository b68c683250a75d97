#include "engine/path/report.h"

#include "engine/core/output.h"

#include <math.h>

// Eight decimals, as scenario files have them, in any locale.
static void append_length(GString *out, double length) {
    const gint64 parts = 100000000;
    gint64 whole = (gint64)length, fraction = llround((length - (double)whole) * (double)parts);
    sv_append_integer(out, whole + fraction / parts);
    gsize point = out->len;
    sv_append_integer(out, parts + fraction % parts);
    out->str[point] = '.';
}

static void append_point(GString *out, SvPathPoint point, SvPathLayout layout) {
    if (layout == SV_PATH_JSON)
        g_string_append_c(out, '[');
    sv_append_integer(out, point.x);
    g_string_append_c(out, ',');
    sv_append_integer(out, point.y);
    if (layout == SV_PATH_JSON)
        g_string_append_c(out, ']');
}

static void append_cells(GString *out, const GArray *turns, SvPathLayout layout) {
    SvPathPoint point = g_array_index(turns, SvPathPoint, 0);
    append_point(out, point, layout);
    for (guint i = 1; i < turns->len; i++) {
        for (SvPathPoint to = g_array_index(turns, SvPathPoint, i); !sv_path_same(point, to);) {
            point.x += (to.x > point.x) - (to.x < point.x);
            point.y += (to.y > point.y) - (to.y < point.y);
            g_string_append_c(out, layout == SV_PATH_JSON ? ',' : ' ');
            append_point(out, point, layout);
        }
    }
}

void sv_path_report_begin(SvPathReport *report, GString *out) {
    if (report->layout == SV_PATH_JSON)
        g_string_append_c(out, '[');
    else if (report->is_of_levels)
        g_string_append(out, "file,kind,name,x,y,status,cells,nearest_x,nearest_y\n");
    else if (report->layout == SV_PATH_CSV)
        g_string_append_printf(out, "start_x,start_y,goal_x,goal_y,length,steps%s%s\n",
                               report->has_cells ? ",route" : "",
                               report->has_nearest ? ",nearest_x,nearest_y,nearest_length" : "");
}

static gboolean shows_nearest(const SvPathReport *report, const SvPathRoute *route) {
    return report->has_nearest && route->has_nearest;
}

static void append_json_way(const SvPathReport *report, GString *out, const SvPathRoute *route) {
    append_length(g_string_append(out, ",\"length\":"), route->length);
    sv_append_integer(g_string_append(out, ",\"steps\":"), route->steps);
    if (report->has_cells) {
        append_cells(g_string_append(out, ",\"route\":["), route->turns, SV_PATH_JSON);
        g_string_append_c(out, ']');
    }
}

static void append_json(const SvPathReport *report, GString *out, const SvPathRoute *route) {
    append_point(g_string_append(out, "{\"start\":"), route->query.start, SV_PATH_JSON);
    append_point(g_string_append(out, ",\"goal\":"), route->query.goal, SV_PATH_JSON);
    if (route->is_found)
        append_json_way(report, out, route);
    else
        g_string_append(out, ",\"length\":null");
    if (shows_nearest(report, route)) {
        append_point(g_string_append(out, ",\"nearest\":{\"cell\":"), route->nearest, SV_PATH_JSON);
        append_json_way(report, out, route);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, '}');
}

static void append_csv(const SvPathReport *report, GString *out, const SvPathRoute *route) {
    append_point(out, route->query.start, SV_PATH_CSV);
    append_point(g_string_append_c(out, ','), route->query.goal, SV_PATH_CSV);
    if (route->is_found) {
        append_length(g_string_append_c(out, ','), route->length);
        sv_append_integer(g_string_append_c(out, ','), route->steps);
    } else {
        g_string_append(out, ",none,");
    }
    g_string_append(out, report->has_cells ? "," : "");
    if (report->has_cells && (route->is_found || shows_nearest(report, route))) {
        append_cells(g_string_append_c(out, '"'), route->turns, SV_PATH_CSV);
        g_string_append_c(out, '"');
    }
    if (shows_nearest(report, route)) {
        append_point(g_string_append_c(out, ','), route->nearest, SV_PATH_CSV);
        append_length(g_string_append_c(out, ','), route->length);
    }
    g_string_append(out, report->has_nearest && !route->has_nearest ? ",,,\n" : "\n");
}

static void append_line(const SvPathReport *report, GString *out, const SvPathRoute *route) {
    if (!route->is_found && !shows_nearest(report, route)) {
        g_string_append(out, "none\n");
        return;
    }
    if (!route->is_found) {
        append_point(g_string_append(out, "none\t"), route->nearest, SV_PATH_LINES);
        g_string_append_c(out, '\t');
    }
    append_length(out, route->length);
    if (report->has_cells)
        append_cells(g_string_append_c(out, '\t'), route->turns, SV_PATH_LINES);
    g_string_append_c(out, '\n');
}

static GString *next_item(SvPathReport *report, GString *out) {
    gboolean follows = report->written++ > 0;
    return report->layout == SV_PATH_JSON ? g_string_append(out, follows ? ",\n" : "\n") : out;
}

void sv_path_report_route(SvPathReport *report, GString *out, const SvPathRoute *route) {
    (report->layout == SV_PATH_JSON  ? append_json
     : report->layout == SV_PATH_CSV ? append_csv
                                     : append_line)(report, next_item(report, out), route);
}

static void append_json_finding(GString *out, const SvPathFinding *finding, const char *file) {
    sv_append_json_text(g_string_append(out, "{\"file\":"), file);
    if (finding->marker.name)
        sv_append_json_text(g_string_append(out, ",\"kind\":\"marker\",\"name\":"),
                            finding->marker.name);
    else
        sv_append_integer(g_string_append(out, ",\"kind\":\"region\",\"cells\":"), finding->cells);
    append_point(g_string_append(out, ",\"cell\":"), finding->point, SV_PATH_JSON);
    g_string_append_printf(out, ",\"status\":\"%s\"", sv_path_reach_names[finding->reach]);
    if (finding->has_nearest)
        append_point(g_string_append(out, ",\"nearest\":"), finding->nearest, SV_PATH_JSON);
    g_string_append_c(out, '}');
}

static void append_csv_finding(GString *out, const SvPathFinding *finding, const char *file) {
    sv_append_csv_text(out, file);
    sv_append_csv_text(g_string_append(out, finding->marker.name ? ",marker," : ",region,"),
                       finding->marker.name ?: "");
    append_point(g_string_append_c(out, ','), finding->point, SV_PATH_CSV);
    g_string_append_printf(out, ",%s,", sv_path_reach_names[finding->reach]);
    if (finding->cells)
        sv_append_integer(out, finding->cells);
    if (finding->has_nearest)
        append_point(g_string_append_c(out, ','), finding->nearest, SV_PATH_CSV);
    g_string_append(out, finding->has_nearest ? "\n" : ",,\n");
}

void sv_path_report_level(SvPathReport *report, GString *out, const SvPathLevel *level,
                          const char *file) {
    for (guint i = 0; i < level->findings->len; i++)
        (report->layout == SV_PATH_JSON ? append_json_finding : append_csv_finding)(
            next_item(report, out), &g_array_index(level->findings, SvPathFinding, i), file);
}

void sv_path_report_error(SvPathReport *report, GString *out, const GError *error) {
    if (report->layout == SV_PATH_JSON) {
        g_string_append_printf(next_item(report, out),
                               "{\"line\":%u,\"error\":", sv_error_place(error).line);
        sv_append_json_text(out, error->message);
        g_string_append_c(out, '}');
    } else if (report->layout == SV_PATH_CSV) {
        g_string_append_printf(out, ",,,,error,%s%s\n", report->has_cells ? "," : "",
                               report->has_nearest ? ",,," : "");
    } else {
        g_string_append(out, "error\n");
    }
}

void sv_path_report_end(SvPathReport *report, GString *out) {
    if (report->layout == SV_PATH_JSON)
        g_string_append(out, "\n]\n");
}

void sv_path_write_field(FILE *file, const SvPathField *field, SvPathLayout layout) {
    gboolean is_json = layout == SV_PATH_JSON;
    g_autoptr(GString) out = g_string_new(NULL);
    const char *before = is_json ? "\n[" : "";
    fputs(is_json ? "{\"columns\":[\"x\",\"y\",\"length\",\"dx\",\"dy\"],\"cells\":["
                  : "x,y,length,dx,dy\n",
          file);
    for (SvPathPoint point = {}; point.y < field->map->height; point.y++) {
        for (point.x = 0; point.x < field->map->width; point.x++) {
            guint32 cell = sv_path_cell(field->map, point), arrow = field->arrows[cell];
            if (arrow == SV_PATH_NO_WAY)
                continue;
            SvPathPoint step = arrow == SV_PATH_AT_GOAL
                                   ? (SvPathPoint){}
                                   : (SvPathPoint){sv_path_dx(arrow), sv_path_dy(arrow)};
            append_point(g_string_append(out, before), point, SV_PATH_CSV);
            append_length(g_string_append_c(out, ','),
                          (double)field->distances[cell] / SV_PATH_UNIT);
            append_point(g_string_append_c(out, ','), step, SV_PATH_CSV);
            g_string_append_c(out, is_json ? ']' : '\n');
            before = is_json ? ",\n[" : "";
        }
        fputs(out->str, file);
        g_string_truncate(out, 0);
    }
    fputs(is_json ? "\n]}\n" : "", file);
}
