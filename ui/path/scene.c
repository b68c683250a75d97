#include "ui/path/scene.h"

#include "engine/core/output.h"
#include "engine/path/footprint.h"

#include <math.h>

enum { ARROW_PIXELS = 17, MOST_DOTS = 6000, NUMBER_PIXELS = 34, BAR_PIXELS = 110 };

void sv_path_scene_clear(SvPathScene *scene) {
    sv_path_map_unref(scene->map);
    g_clear_pointer(&scene->snapshot, g_bytes_unref);
    g_clear_pointer(&scene->field, sv_path_field_unref);
    g_clear_pointer(&scene->level, sv_path_level_unref);
    g_clear_pointer(&scene->routes[0], g_ptr_array_unref);
    g_clear_pointer(&scene->routes[1], g_ptr_array_unref);
}

guint sv_path_pane_count(const SvPathOptions *options) {
    return options->rival && options->method < SV_PATH_FLOW ? 2 : 1;
}

// Very wide maps go one above the other.
SvRect sv_path_pane(const SvPathMap *map, guint index) {
    gboolean is_stacked = map->width > 1.7 * map->height;
    return (SvRect){is_stacked ? 0 : index * map->width * 1.04,
                    is_stacked ? index * (map->height + map->width * 0.06) : 0, map->width,
                    map->height};
}

void sv_path_enter_pane(SvPaint *paint, SvRect pane) {
    cairo_translate(paint->cr, pane.x, pane.y);
    paint->visible.x -= pane.x;
    paint->visible.y -= pane.y;
}

void sv_path_leave_pane(SvPaint *paint, SvRect pane) {
    sv_path_enter_pane(paint, (SvRect){-pane.x, -pane.y});
}

double sv_path_sight_h(const SvPathSight *sight, const SvPathGrid *grid, SvPathPoint point) {
    if (sight->h)
        return sight->h[sv_path_sight_index(sight, point)];
    if (sight->method == SV_PATH_DIJKSTRA || sight->method == SV_PATH_FLOW)
        return 0;
    return sv_path_rough_length(
        sv_path_least_cost(grid, point.x - sight->query.goal.x, point.y - sight->query.goal.y));
}

double sv_path_pane_value(const SvPathPane *pane, SvPathPoint point) {
    const SvPathScene *scene = pane->scene;
    if (!pane->sight) {
        guint64 distance =
            scene->field ? scene->field->distances[sv_path_cell(scene->map, point)] : SV_PATH_FAR;
        return distance == SV_PATH_FAR ? NAN : sv_path_rough_length(distance);
    }
    gssize index = sv_path_sight_index(pane->sight, point);
    double g = index < 0 ? NAN : fabsf(pane->sight->g[index]);
    if (isnan(g) || scene->colouring == SV_PATH_BY_G || pane->sight->method == SV_PATH_FLOW)
        return g;
    return sv_path_sight_h(pane->sight, &pane->grid, point) +
           (scene->colouring == SV_PATH_BY_H ? 0 : g);
}

// A search by jumps or corners reaches few cells, which are lost on a large map unless they are
// dots.
static gboolean is_dotted(const SvPaint *paint, const SvPathSight *sight) {
    return sight && (sight->method == SV_PATH_JUMPS || sight->method == SV_PATH_GRAPH) &&
           sight->reached <= MOST_DOTS && paint->scale < SV_PATH_OUTLINE_PIXELS;
}

static void find_range(SvPathPane *pane) {
    const SvPathSight *sight = pane->sight;
    pane->low = sight ? INFINITY : 0;
    pane->high =
        !sight && pane->scene->field ? sv_path_rough_length(pane->scene->field->farthest) : 0;
    for (int y = 0; sight && y < sight->height; y++) {
        for (int x = 0; x < sight->width; x++) {
            if (isnan(sight->g[y * sight->width + x]))
                continue;
            double value = sv_path_pane_value(pane, (SvPathPoint){sight->left + x, sight->top + y});
            pane->low = MIN(pane->low, value);
            pane->high = MAX(pane->high, value);
        }
    }
    pane->low = isinf(pane->low) ? 0 : floor(pane->low);
    pane->high = MAX(ceil(pane->high), pane->low + 1);
}

static void draw_lines(SvPaint *paint, const SvPathPane *pane) {
    for (int x = pane->left; x <= pane->right; x++)
        sv_path_line(paint, x, pane->top, x, pane->bottom);
    for (int y = pane->top; y <= pane->bottom; y++)
        sv_path_line(paint, pane->left, y, pane->right, y);
    sv_paint_source(paint, SV_ROLE_RULED_OUT, 0.2);
    cairo_set_line_width(paint->cr, 1 / paint->scale);
    cairo_stroke(paint->cr);
}

static void draw_reached(SvPaint *paint, const SvPathPane *pane, SvPathPoint point) {
    double value = sv_path_pane_value(pane, point), pixel = 1 / paint->scale;
    if (isnan(value))
        return;
    gboolean is_open = signbit(pane->sight->g[sv_path_sight_index(pane->sight, point)]);
    gboolean is_dot = is_dotted(paint, pane->sight);
    if (is_dot) {
        sv_path_circle(paint, point.x + 0.5, point.y + 0.5, 3 * pixel);
        double level = (value - pane->low) / (pane->high - pane->low);
        sv_paint_source_colour(paint,
                               pane->scene->colouring == SV_PATH_BY_STATE
                                   ? sv_theme_colour(&paint->theme, SV_ROLE_GRID)
                                   : sv_path_level_colour(&paint->theme, level),
                               1);
        cairo_fill_preserve(paint->cr);
    } else if (is_open) {
        cairo_rectangle(paint->cr, point.x + 1.5 * pixel, point.y + 1.5 * pixel, 1 - 3 * pixel,
                        1 - 3 * pixel);
    } else {
        return;
    }
    sv_paint_source(paint, is_open ? SV_ROLE_WAITING : SV_ROLE_RULED_OUT, 1);
    cairo_set_line_width(paint->cr, (is_open ? 1.5 : 1) * pixel);
    cairo_stroke(paint->cr);
}

// A cell's value if it has one, and otherwise its cost.
static void draw_number(SvPaint *paint, const SvPathPane *pane, SvPathPoint point) {
    guint cost = sv_path_row(pane->scene->map, point.y)[point.x];
    double value = pane->sight && pane->scene->colouring != SV_PATH_BY_STATE
                       ? sv_path_pane_value(pane, point)
                       : NAN;
    char text[32];
    if (!isnan(value))
        g_snprintf(text, sizeof text, "%.*f", value < 100, value);
    else if (cost > 1 && !pane->scene->field)
        g_snprintf(text, sizeof text, "×%u", cost);
    else
        return;
    sv_paint_text(paint, point.x + 0.5, point.y + 0.22, MIN(0.3, SV_LABEL_SIZE / paint->scale),
                  SV_ROLE_INK, SV_TEXT_CENTRED, text);
}

// Zoomed out, one cell in so many shows its arrow.
static void draw_arrows(SvPaint *paint, const SvPathPane *pane) {
    const SvPathField *field = pane->scene->field;
    int step = (int)CLAMP(ceil((paint->scale >= 11 ? 1 : ARROW_PIXELS) / paint->scale), 1,
                          SV_PATH_MOST_SIDE);
    double reach = MIN(0.3 * step, 9 / paint->scale);
    for (int y = pane->top / step * step + step / 2; y < pane->bottom; y += step) {
        for (int x = pane->left / step * step + step / 2; x < pane->right; x += step) {
            guint arrow = field->arrows[sv_path_cell(field->map, (SvPathPoint){x, y})];
            if (arrow >= SV_PATH_DIRECTIONS)
                continue;
            double length = arrow < SV_PATH_SIDES ? reach : reach / G_SQRT2;
            double dx = sv_path_dx(arrow) * length, dy = sv_path_dy(arrow) * length;
            sv_path_line(paint, x + 0.5 - dx, y + 0.5 - dy, x + 0.5 + dx, y + 0.5 + dy);
            cairo_move_to(paint->cr, x + 0.5 + 0.3 * dx - 0.55 * dy,
                          y + 0.5 + 0.3 * dy + 0.55 * dx);
            cairo_line_to(paint->cr, x + 0.5 + dx, y + 0.5 + dy);
            cairo_line_to(paint->cr, x + 0.5 + 0.3 * dx + 0.55 * dy,
                          y + 0.5 + 0.3 * dy - 0.55 * dx);
        }
        sv_paint_source(paint, SV_ROLE_INK, 0.55);
        cairo_set_line_width(paint->cr, 1 / paint->scale);
        cairo_stroke(paint->cr);
    }
}

static void draw_caption(SvPaint *paint, const SvPathPane *pane, guint index) {
    const SvPathScene *scene = pane->scene;
    double pixel = 1 / paint->scale, y = -12 * pixel, width = scene->map->width;
    SvPathMethod method = pane->sight ? pane->sight->method
                          : index     ? scene->options.rival
                                      : scene->options.method;
    g_autofree char *count = sv_format_quantity(pane->sight ? (double)pane->sight->expanded : 0);
    g_autofree char *size = g_strdup_printf("%d × %d", scene->map->width, scene->map->height);
    g_autofree char *expanded = g_strdup_printf(_("%s expanded"), count);
    gboolean is_pair = sv_path_pane_count(&scene->options) == 2;
    double used = sv_paint_text(paint, 0, y, 12 * pixel, SV_ROLE_INK, SV_TEXT_LEFT | SV_TEXT_BOLD,
                                method || is_pair ? _(sv_path_methods[method].label) : "");
    used += used > 0 ? 9 * pixel : 0;
    used += sv_paint_text(paint, used, y, 12 * pixel, SV_ROLE_SECONDARY, SV_TEXT_LEFT,
                          is_pair && pane->sight ? expanded : size);
    if (pane->sight ? scene->colouring == SV_PATH_BY_STATE : !scene->field)
        return;
    g_autofree char *low = g_strdup_printf(
        "%s  %.0f",
        method == SV_PATH_FLOW ? _("to go") : (const char *[]){"f", "g", "h"}[scene->colouring],
        pane->low);
    g_autofree char *high = g_strdup_printf("%.0f", pane->high);
    double right = width - sv_paint_text_width(paint, 11 * pixel, 0, high) - 6 * pixel;
    double length = MIN(BAR_PIXELS * pixel,
                        right - used - sv_paint_text_width(paint, 11 * pixel, 0, low) - 18 * pixel);
    SvRect bar = {right - length, y - 4 * pixel, length, 8 * pixel};
    if (length < 24 * pixel)
        return;
    sv_paint_colour_bar(paint, bar, low, high);
    cairo_rectangle(paint->cr, bar.x, bar.y, bar.width, bar.height);
    sv_paint_fill(paint, SV_ROLE_CANVAS, SV_PATH_VEIL);
}

static void draw_pane(SvPaint *paint, const SvPathPane *pane, const SvPathSnapshot *snapshot) {
    const SvPathScene *scene = pane->scene;
    gboolean is_outlined = paint->scale >= SV_PATH_OUTLINE_PIXELS,
             has_dots = is_dotted(paint, pane->sight);
    sv_path_raster_cells(paint, pane, !has_dots);
    if (scene->level && scene->level->cells[SV_PATH_CUT_OFF])
        sv_path_raster_hatching(paint, pane);
    if (is_outlined)
        draw_lines(paint, pane);
    for (int y = pane->top; (is_outlined || has_dots) && y < pane->bottom; y++) {
        for (int x = pane->left; x < pane->right; x++) {
            if (pane->sight)
                draw_reached(paint, pane, (SvPathPoint){x, y});
            if (paint->scale >= NUMBER_PIXELS)
                draw_number(paint, pane, (SvPathPoint){x, y});
        }
    }
    if (scene->field && scene->has_arrows)
        draw_arrows(paint, pane);
    if (snapshot && snapshot->spots)
        sv_path_raster_units(paint, pane, snapshot);
    cairo_rectangle(paint->cr, 0, 0, scene->map->width, scene->map->height);
    sv_paint_stroke(paint, SV_ROLE_RULED_OUT, 1);
}

void sv_path_scene_draw(SvPaint *paint, const SvPathScene *scene) {
    const SvPathMap *map = scene->map;
    const SvPathSnapshot *snapshot =
        scene->snapshot ? g_bytes_get_data(scene->snapshot, NULL) : NULL;
    for (guint i = 0; i < sv_path_pane_count(&scene->options); i++) {
        sv_path_enter_pane(paint, sv_path_pane(map, i));
        SvRect seen = paint->visible;
        SvPathPane pane = {scene,
                           snapshot && i < snapshot->sight_count ? snapshot->sights + i : NULL,
                           sv_path_grid(map, &scene->options),
                           .left = (int)CLAMP(floor(seen.x), 0, map->width),
                           .top = (int)CLAMP(floor(seen.y), 0, map->height),
                           .right = (int)CLAMP(ceil(seen.x + seen.width), 0, map->width),
                           .bottom = (int)CLAMP(ceil(seen.y + seen.height), 0, map->height)};
        find_range(&pane);
        if (pane.left < pane.right && pane.top < pane.bottom)
            draw_pane(paint, &pane, snapshot);
        if (scene->routes[i])
            sv_path_draw_routes(paint, scene->routes[i]);
        if (scene->has_captions)
            draw_caption(paint, &pane, i);
        sv_path_leave_pane(paint, sv_path_pane(map, i));
    }
}

// Only the stretches in sight are drawn, and turns within a pixel of the last are left out.
void sv_path_trace_route(SvPaint *paint, const GArray *turns) {
    SvPathPoint last = g_array_index(turns, SvPathPoint, 0);
    cairo_move_to(paint->cr, last.x + 0.5, last.y + 0.5);
    for (guint k = 1; k < turns->len; k++) {
        SvPathPoint point = g_array_index(turns, SvPathPoint, k);
        SvRect span = sv_rect_between(last.x, last.y, point.x, point.y);
        if (MAX(span.width, span.height) * paint->scale < 1.5 && k + 1 < turns->len)
            continue;
        (sv_paint_sees(paint, sv_rect_grown(span, 2)) ? cairo_line_to : cairo_move_to)(
            paint->cr, point.x + 0.5, point.y + 0.5);
        last = point;
    }
}

void sv_path_draw_offer(SvPaint *paint, SvPathPoint nearest) {
    double radius = 0.6 * sv_path_marker_radius(paint->scale);
    sv_paint_stroke(paint, SV_ROLE_WAITING, 2);
    sv_path_circle(paint, nearest.x + 0.5, nearest.y + 0.5, radius);
    sv_paint_fill(paint, SV_ROLE_WAITING, 1);
}

void sv_path_draw_routes(SvPaint *paint, const GPtrArray *routes) {
    cairo_t *cr = paint->cr;
    for (guint i = 0; i < routes->len; i++)
        sv_path_trace_route(paint, routes->pdata[i]);
    double width = CLAMP(0.28 * paint->scale, 2, 5) + paint->theme.high_contrast;
    cairo_save(cr);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_width(cr, (width + 2) / paint->scale);
    sv_paint_source(paint, SV_ROLE_CANVAS, 0.9);
    cairo_stroke_preserve(cr);
    cairo_set_line_width(cr, width / paint->scale);
    sv_paint_source(paint, SV_ROLE_SETTLED, 1);
    cairo_stroke(cr);
    cairo_restore(cr);
}

double sv_path_marker_radius(double scale) {
    return CLAMP(0.42, 7 / scale, 14 / scale);
}

static void fill_marker(SvPaint *paint, SvRole role) {
    sv_paint_source(paint, role, 1);
    cairo_fill_preserve(paint->cr);
    sv_paint_stroke(paint, paint->theme.dark ? SV_ROLE_INK : SV_ROLE_CANVAS, 1.5);
}

void sv_path_draw_ends(SvPaint *paint, const SvPathWorld *world, int unit_size) {
    double radius = sv_path_marker_radius(paint->scale);
    if (unit_size > 1) {
        SvPathPoint corner = sv_path_footprint_corner(world->start, unit_size);
        cairo_rectangle(paint->cr, corner.x, corner.y, unit_size, unit_size);
        sv_paint_item(paint, sv_category(0));
    }
    for (guint i = 0; i < world->goals->len; i++) {
        SvPathPoint goal = g_array_index(world->goals, SvPathPoint, i);
        sv_path_diamond(paint, goal.x + 0.5, goal.y + 0.5, 1.35 * radius);
    }
    fill_marker(paint, SV_ROLE_SETTLED);
    sv_path_circle(paint, world->start.x + 0.5, world->start.y + 0.5, radius);
    fill_marker(paint, sv_category(0));
}
