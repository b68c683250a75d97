// What the arena's tools do to the scene's text.
#include "engine/enps/digits.h"
#include "ui/enps/bench.h"

constexpr double SCATTERED_PER_SQUARE_METRE = 25;

// "keyword = (1, 2);", to the millimetre.
static char *item_of(const char *keyword, const double *numbers, int count) {
    GString *item = g_string_new(keyword);
    for (int i = 0; i < count; i++)
        sv_enps_append_plain_number(g_string_append(item, i ? ", " : " = ("),
                                    round(numbers[i] * 1000) / 1000 + 0);
    return g_string_free(g_string_append(item, ");"), FALSE);
}
#define ITEM_OF(keyword, ...) \
    item_of(keyword, (double[]){__VA_ARGS__}, G_N_ELEMENTS(((double[]){__VA_ARGS__})))

static char *obstacle_item(SvEnpsObstacle shape) {
    return sv_enps_apart_squared(shape.from, shape.to) == 0
               ? ITEM_OF("post", shape.from.x, shape.from.y, shape.radius)
               : ITEM_OF("wall", shape.from.x, shape.from.y, shape.to.x, shape.to.y,
                         2 * shape.radius);
}

// Takes over the item, which replaces the span or, if that is empty, follows its end.
static void put_item(SvEnpsBench *self, SvEnpsSpan span, char *item, const char *label) {
    g_auto(SvEnpsEdit) edit = sv_enps_edit(self->document->text);
    if (span.begin < span.end)
        sv_enps_replace(&edit, span, "%s", item);
    else
        sv_enps_add_item(&edit, span.end, "%s", item);
    g_free(item);
    sv_enps_commit_or_say(self, &edit, label, SV_EDIT_PLAIN);
}

static SvEnpsSpan after(guint32 offset) {
    return (SvEnpsSpan){offset, offset};
}

static SvEnpsSpan after_placements(const SvEnpsBench *self, guint index) {
    const SvEnpsGroup *group = sv_enps_scene_group(self->document->scene, index);
    const GArray *placements = group->placements;
    return after(placements->len
                     ? g_array_index(placements, SvEnpsPlacement, placements->len - 1).text.end
                     : group->text.items.begin);
}

void sv_enps_add_obstacle(SvEnpsBench *self, SvEnpsObstacle shape) {
    put_item(self, after(self->document->scene->text.last_obstacle_end), obstacle_item(shape),
             _("Add Obstacle"));
}

void sv_enps_add_robot(SvEnpsBench *self, SvEnpsPose pose) {
    put_item(self, after_placements(self, self->group),
             ITEM_OF("robot", pose.at.x, pose.at.y,
                     round(atan2f(pose.facing.y, pose.facing.x) * 180 / G_PI)),
             _("Add Robot"));
}

void sv_enps_add_scatter(SvEnpsBench *self, SvEnpsVector from, SvEnpsVector to) {
    double count = ceil(fabsf((to.x - from.x) * (to.y - from.y)) * SCATTERED_PER_SQUARE_METRE);
    put_item(self, after_placements(self, self->group),
             ITEM_OF("scatter", count, from.x, from.y, to.x, to.y), _("Scatter Robots"));
}

void sv_enps_set_target(SvEnpsBench *self, guint group, SvEnpsVector at) {
    SvEnpsSpan span = sv_enps_scene_group(self->document->scene, group)->text.target;
    put_item(self, span.end ? span : after_placements(self, group), ITEM_OF("target", at.x, at.y),
             _("Set Target"));
}

static const SvEnpsPlacement *placement_of(const SvEnpsScene *scene, guint32 robot) {
    const SvEnpsGroup *group = sv_enps_scene_group(scene, sv_enps_scene_group_of(scene, robot));
    const SvEnpsPlacement *placement = (SvEnpsPlacement *)group->placements->data;
    for (robot -= group->first_robot; robot >= placement->count; placement++)
        robot -= placement->count;
    return placement;
}

void sv_enps_move_thing(SvEnpsBench *self, SvEnpsThing thing, SvEnpsVector by) {
    const SvEnpsScene *scene = self->document->scene;
    if (thing.kind == SV_ENPS_THING_TARGET) {
        sv_enps_set_target(self, thing.index,
                           sv_enps_along(sv_enps_scene_group(scene, thing.index)->target, by, 1));
    } else if (thing.kind == SV_ENPS_THING_OBSTACLE) {
        const SvEnpsSceneObstacle *obstacle =
            &g_array_index(scene->obstacles, SvEnpsSceneObstacle, thing.index);
        SvEnpsObstacle shape = obstacle->shape;
        put_item(self, obstacle->text,
                 obstacle_item((SvEnpsObstacle){sv_enps_along(shape.from, by, 1),
                                                sv_enps_along(shape.to, by, 1), shape.radius}),
                 _("Move"));
    } else if (thing.kind == SV_ENPS_THING_ROBOT) {
        const SvEnpsPlacement *placement = placement_of(scene, thing.index);
        const SvEnpsArenaView *view = sv_enps_shown_arena(self);
        SvEnpsVector at =
            sv_enps_along(view ? view->poses[thing.index].at : placement->from, by, 1);
        if (placement->is_scatter)
            sv_page_say(self->page, _("A scattered robot cannot be moved by itself"));
        else
            put_item(self, placement->text,
                     ITEM_OF("robot", at.x, at.y, placement->heading * 180 / G_PI), _("Move"));
    }
}

// A scattered robot takes its whole scatter along.
void sv_enps_remove_thing(SvEnpsBench *self, SvEnpsThing thing) {
    const SvEnpsScene *scene = self->document->scene;
    g_auto(SvEnpsEdit) edit = sv_enps_edit(self->document->text);
    if (thing.kind)
        sv_enps_remove_item(
            &edit, thing.kind == SV_ENPS_THING_ROBOT ? placement_of(scene, thing.index)->text
                   : thing.kind == SV_ENPS_THING_TARGET
                       ? sv_enps_scene_group(scene, thing.index)->text.target
                       : g_array_index(scene->obstacles, SvEnpsSceneObstacle, thing.index).text);
    sv_enps_commit_or_say(self, &edit, _("Delete"), SV_EDIT_PLAIN);
}
