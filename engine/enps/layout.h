// A scene laid out: its obstacles indexed by place, and every robot where it starts.
#pragma once

#include "engine/enps/scene.h"

typedef struct {
    SvEnpsMap map; // the arena's four sides are obstacles too
    SvEnpsPose *poses;
} SvEnpsLayout;

// Fails where robots find no room.
SvEnpsLayout *sv_enps_lay_out(const SvEnpsScene *scene, guint64 seed, GError **error);
void sv_enps_layout_free(SvEnpsLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsLayout, sv_enps_layout_free)
