// An arena with its obstacles, and groups of robots with their controllers: an .arena file, which
// docs/enps.md describes. Once read it never changes, and threads may share it.
#pragma once

#include "engine/enps/model.h"
#include "kernels/enps/world.h"

enum { SV_ENPS_MOST_ROBOTS = 1 << 24, SV_ENPS_MOST_OBSTACLES = 100000, SV_ENPS_MOST_GROUPS = 64 };

// Spans are whole items of the text, such as "post = (1, 1, 0.1);".
typedef struct {
    SvEnpsObstacle shape;
    gboolean is_post;
    SvEnpsSpan text;
} SvEnpsSceneObstacle;

// One robot at `from`, or a number of them scattered over a rectangle.
typedef struct {
    gboolean is_scatter;
    guint32 count;
    SvEnpsVector from, to;
    double heading; // radians, counter-clockwise from the x axis
    SvPlace place;
    SvEnpsSpan text;
} SvEnpsPlacement;

typedef struct {
    guint32 variable; // unused for a motor
    guint32 root;     // among the group's nodes
    SvPlace place;
    SvEnpsSpan text, formula;
} SvEnpsWire;

typedef struct {
    char *name;
    SvEnpsModel *model;
    char *model_path; // NULL when the model is in the scene's own text
    double *initial;
    GArray *placements;
    guint32 first_robot, robot_count;
    GArray *inputs;                    // of SvEnpsWire, whose formulas read SvEnpsSense
    SvEnpsWire motors[SV_ENPS_MOTORS]; // whose formulas read from the next array
    GArray *starts; // of SvEnpsWire, for the items "start v = X;", which have no formula
    GArray *motor_variables;
    GArray *nodes;
    guint32 steps_per_tick;
    gboolean resets;   // before each tick
    gboolean is_chain; // only the first robot heads for the leaders or the target
    guint32 leaders;   // a group, or SV_ENPS_NONE
    gboolean has_target;
    SvEnpsVector target;
    struct {
        SvEnpsSpan model; // its name or its file's
        SvEnpsSpan items; // all that follows the model
        SvEnpsSpan target;
    } text;
} SvEnpsGroup;

typedef struct {
    SvEnpsVector size;
    double tick_seconds;
    GArray *obstacles, *groups;
    guint32 robot_count;
    struct {
        SvEnpsSpan size;
        guint32 last_obstacle_end;
    } text;
} SvEnpsScene;

extern const char *const sv_enps_sense_names[SV_ENPS_SENSES];
extern const char *const sv_enps_motor_names[SV_ENPS_MOTORS];

// Whether decoded text starts as a scene does. A NUL must follow the text, here and below.
gboolean sv_enps_is_scene(const char *text, gsize length);
// Controllers in files of their own are found from `folder`, or refused if that is NULL.
SvEnpsScene *sv_enps_read_scene(const char *text, gsize length, const char *folder, GError **error);

SvEnpsScene *sv_enps_scene_ref(SvEnpsScene *scene);
void sv_enps_scene_unref(SvEnpsScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsScene, sv_enps_scene_unref)

static inline SvEnpsGroup *sv_enps_scene_group(const SvEnpsScene *scene, guint index) {
    return &g_array_index(scene->groups, SvEnpsGroup, index);
}

static inline guint sv_enps_scene_group_of(const SvEnpsScene *scene, guint32 robot) {
    guint index = scene->groups->len - 1;
    while (sv_enps_scene_group(scene, index)->first_robot > robot)
        index--;
    return index;
}
