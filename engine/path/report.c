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
    if (report->layout == SV_PATH_CSV)
        g_string_append_printf(out, "start_x,start_y,goal_x,goal_y,length,steps%s\n",
                               report->has_cells ? ",route" : "");
    else if (report->layout == SV_PATH_JSON)
        g_string_append_c(out, '[');
}

static void append_json(GString *out, const SvPathRoute *route, gboolean has_cells) {
    append_point(g_string_append(out, "{\"start\":"), route->query.start, SV_PATH_JSON);
    append_point(g_string_append(out, ",\"goal\":"), route->query.goal, SV_PATH_JSON);
    g_string_append(out, route->is_found ? ",\"length\":" : ",\"length\":null");
    if (route->is_found) {
        append_length(out, route->length);
        sv_append_integer(g_string_append(out, ",\"steps\":"), route->steps);
    }
    if (route->is_found && has_cells) {
        append_cells(g_string_append(out, ",\"route\":["), route->turns, SV_PATH_JSON);
        g_string_append_c(out, ']');
    }
    g_string_append_c(out, '}');
}

static void append_csv(GString *out, const SvPathRoute *route, gboolean has_cells) {
    append_point(out, route->query.start, SV_PATH_CSV);
    append_point(g_string_append_c(out, ','), route->query.goal, SV_PATH_CSV);
    if (!route->is_found) {
        g_string_append(out, has_cells ? ",none,,\n" : ",none,\n");
        return;
    }
    append_length(g_string_append_c(out, ','), route->length);
    sv_append_integer(g_string_append_c(out, ','), route->steps);
    if (has_cells)
        append_cells(g_string_append(out, ",\""), route->turns, SV_PATH_CSV);
    g_string_append(out, has_cells ? "\"\n" : "\n");
}

void sv_path_report_route(SvPathReport *report, GString *out, const SvPathRoute *route) {
    if (report->layout == SV_PATH_JSON) {
        append_json(g_string_append(out, report->written++ ? ",\n" : "\n"), route,
                    report->has_cells);
    } else if (report->layout == SV_PATH_CSV) {
        append_csv(out, route, report->has_cells);
    } else if (route->is_found) {
        append_length(out, route->length);
        if (report->has_cells)
            append_cells(g_string_append_c(out, '\t'), route->turns, SV_PATH_LINES);
        g_string_append_c(out, '\n');
    } else {
        g_string_append(out, "none\n");
    }
}

void sv_path_report_error(SvPathReport *report, GString *out, const GError *error) {
    if (report->layout == SV_PATH_JSON) {
        g_string_append_printf(out, "%s\n{\"line\":%u,\"error\":", report->written++ ? "," : "",
                               sv_error_place(error).line);
        sv_append_json_text(out, error->message);
        g_string_append_c(out, '}');
    } else {
        g_string_append(out, report->layout == SV_PATH_LINES ? "error\n"
                             : report->has_cells             ? ",,,,error,,\n"
                                                             : ",,,,error,\n");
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
