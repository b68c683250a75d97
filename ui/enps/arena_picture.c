#include "ui/enps/dots.h"
#include "ui/enps/pictures.h"

enum { MOST_SHAPED_ROBOTS = 2500, MOST_TRAILS = 1000 };
// A robot's radius in pixels, below which it is a dot, and above which it shows all its rays.
constexpr double DOT_PIXELS = 2.5;
constexpr double ALL_RAYS_PIXELS = 9;

SvRect sv_enps_arena_bounds(const SvEnpsScene *scene) {
    return (SvRect){0, -scene->size.y, scene->size.x, scene->size.y};
}

void sv_enps_stroke_obstacle(SvPaint *paint, SvEnpsObstacle shape, double more_pixels, SvRole role,
                             double alpha) {
    sv_path_line(paint, shape.from.x, -shape.from.y, shape.to.x, -shape.to.y);
    sv_paint_source(paint, role, alpha);
    cairo_set_line_width(paint->cr,
                         MAX(2 * shape.radius, 2 / paint->scale) + 2 * more_pixels / paint->scale);
    cairo_stroke(paint->cr);
}

static void draw_floor(SvPaint *paint, const SvEnpsScene *scene) {
    SvRect floor = sv_enps_arena_bounds(scene), seen = paint->visible;
    double pitch = pow(10, ceil(log10(24 / paint->scale)));
    for (int i = (int)MAX(1, seen.x / pitch); i * pitch < MIN(floor.width, seen.x + seen.width);
         i++)
        sv_path_line(paint, i * pitch, floor.y, i * pitch, 0);
    for (int i = (int)MAX(1, -(seen.y + seen.height) / pitch);
         i * pitch < MIN(floor.height, -seen.y); i++)
        sv_path_line(paint, 0, -i * pitch, floor.width, -i * pitch);
    sv_paint_stroke(paint, SV_ROLE_GRID, 0.6);
    floor = sv_rect_grown(floor, 1.5 / paint->scale);
    cairo_rectangle(paint->cr, floor.x, floor.y, floor.width, floor.height);
    sv_paint_stroke(paint, SV_ROLE_SECONDARY, 3);
    g_autofree char *size = g_strdup_printf("%g × %g m", scene->size.x, scene->size.y);
    sv_paint_text(paint, floor.x + floor.width, floor.y - 11 / paint->scale, 11 / paint->scale,
                  SV_ROLE_SECONDARY, SV_TEXT_RIGHT, size);
    for (guint i = 0; i < scene->obstacles->len; i++) {
        SvEnpsObstacle shape = g_array_index(scene->obstacles, SvEnpsSceneObstacle, i).shape;
        if (sv_paint_sees(paint, sv_rect_grown(sv_rect_between(shape.from.x, -shape.from.y,
                                                               shape.to.x, -shape.to.y),
                                               shape.radius)))
            sv_enps_stroke_obstacle(paint, shape, 0, SV_ROLE_SECONDARY, 1);
    }
}

void sv_enps_draw_robot(SvPaint *paint, SvEnpsPose pose, SvRole role) {
    const double radius = SV_ENPS_ROBOT_RADIUS;
    SvEnpsVector nose = sv_enps_along(pose.at, pose.facing, 0.8f * SV_ENPS_ROBOT_RADIUS);
    sv_path_circle(paint, pose.at.x, -pose.at.y, radius);
    sv_paint_fill(paint, role, 1);
    if (radius * paint->scale < 1.5 * DOT_PIXELS)
        return;
    sv_path_arrowhead(paint, nose.x, -nose.y, -atan2f(pose.facing.y, pose.facing.x), 1.1 * radius);
    sv_paint_fill(paint, SV_ROLE_CANVAS, 0.95);
}

void sv_enps_draw_rays(SvPaint *paint, SvEnpsPose pose, const float *distances, gboolean all) {
    for (int i = 0; i < SV_ENPS_RAYS; i++) {
        gboolean hits = distances[i] < SV_ENPS_SENSOR_RANGE;
        if (!hits && !all)
            continue;
        SvEnpsPose ray = sv_enps_ray(i);
        SvEnpsVector from = sv_enps_along(pose.at, sv_enps_turned(ray.at, pose.facing), 1);
        SvEnpsVector to =
            sv_enps_along(from, sv_enps_turned(ray.facing, pose.facing), distances[i]);
        sv_path_line(paint, from.x, -from.y, to.x, -to.y);
        sv_paint_stroke(paint, hits ? SV_ROLE_IN_HAND : SV_ROLE_RULED_OUT,
                        !hits ? 0.6
                        : all ? 2.5
                              : 1.25);
    }
}

void sv_enps_draw_trail(SvPaint *paint, const GPtrArray *trails, guint32 robot, SvEnpsVector now,
                        SvRole role) {
    for (guint i = 0; i < trails->len; i++) {
        const SvEnpsArenaView *past = g_bytes_get_data(trails->pdata[i], NULL);
        cairo_line_to(paint->cr, past->poses[robot].at.x, -past->poses[robot].at.y);
    }
    cairo_line_to(paint->cr, now.x, -now.y);
    sv_paint_source(paint, role, 0.4);
    cairo_set_line_width(paint->cr,
                         CLAMP(SV_ENPS_ROBOT_RADIUS * paint->scale / 3, 1, 2) / paint->scale);
    cairo_stroke(paint->cr);
}

static void draw_dots(SvPaint *paint, const SvEnpsScene *scene, const SvEnpsPose *poses) {
    cairo_save(paint->cr);
    cairo_scale(paint->cr, 1, -1);
    SvEnpsDots dots = sv_enps_dots_begin(paint->cr);
    for (guint i = 0; i < scene->groups->len; i++) {
        const SvEnpsGroup *group = sv_enps_scene_group(scene, i);
        sv_enps_dots_add(&dots, poses + group->first_robot, group->robot_count,
                         sv_theme_colour(&paint->theme, sv_category(i)));
    }
    sv_enps_dots_end(&dots, paint->cr);
    cairo_restore(paint->cr);
}

static void draw_shapes(SvPaint *paint, const SvEnpsScene *scene, const SvEnpsPose *poses,
                        const SvEnpsArenaView *view, const GArray *robots) {
    double pixels = SV_ENPS_ROBOT_RADIUS * paint->scale;
    for (guint i = 0; i < robots->len; i++) {
        guint32 robot = g_array_index(robots, guint32, i);
        if (view && view->distances && pixels > 1.5 * DOT_PIXELS)
            sv_enps_draw_rays(paint, poses[robot], view->distances + robot * SV_ENPS_RAYS,
                              pixels > ALL_RAYS_PIXELS);
        sv_enps_draw_robot(paint, poses[robot], sv_category(sv_enps_scene_group_of(scene, robot)));
        if (view && view->bumped[robot] && pixels > 1.5 * DOT_PIXELS) {
            sv_path_cross(paint, poses[robot].at.x, -poses[robot].at.y, SV_ENPS_ROBOT_RADIUS * 0.7);
            sv_paint_stroke(paint, SV_ROLE_CONFLICT, MIN(pixels / 4, 2.5));
        }
    }
}

void sv_enps_draw_arena(SvPaint *paint, const SvEnpsDocument *document, const SvEnpsArenaView *view,
                        const GPtrArray *trails) {
    const SvEnpsScene *scene = document->scene;
    const SvEnpsPose *poses = view ? view->poses : document->layout->poses;
    draw_floor(paint, scene);
    g_autoptr(GArray) robots = g_array_new(FALSE, FALSE, sizeof(guint32));
    SvRect seen = sv_rect_grown(paint->visible, SV_ENPS_REACH);
    for (guint32 i = 0; i < scene->robot_count && robots->len <= MOST_SHAPED_ROBOTS; i++)
        if (sv_rect_has(seen, poses[i].at.x, -poses[i].at.y))
            g_array_append_val(robots, i);
    for (guint i = 0; trails && i < robots->len && robots->len <= MOST_TRAILS; i++) {
        guint32 robot = g_array_index(robots, guint32, i);
        sv_enps_draw_trail(paint, trails, robot, poses[robot].at,
                           sv_category(sv_enps_scene_group_of(scene, robot)));
    }
    if (robots->len > MOST_SHAPED_ROBOTS ||
        (robots->len > MOST_TRAILS && SV_ENPS_ROBOT_RADIUS * paint->scale < DOT_PIXELS))
        draw_dots(paint, scene, poses);
    else
        draw_shapes(paint, scene, poses, view, robots);
    for (guint i = 0; i < scene->groups->len; i++) {
        const SvEnpsGroup *group = sv_enps_scene_group(scene, i);
        if (!group->has_target)
            continue;
        sv_path_diamond(paint, group->target.x, -group->target.y, 9 / paint->scale);
        sv_paint_source(paint, sv_category(i), 1);
        cairo_fill_preserve(paint->cr);
        sv_paint_stroke(paint, SV_ROLE_CANVAS, 1.5);
    }
}
