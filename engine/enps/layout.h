// A scene laid out: its obstacles indexed by place, and every robot where it starts.
#pragma once

#include "engine/enps/scene.h"

typedef struct {
    SvEnpsMap map; // the arena's four sides are obstacles too
    SvEnpsPose *poses;
} SvEnpsLayout;

// How far the seed may move and turn a robot that has a place of its own.
typedef struct {
    double metres, degrees;
} SvEnpsJitter;

// Fails where robots find no room.
SvEnpsLayout *sv_enps_lay_out(const SvEnpsScene *scene, guint64 seed, SvEnpsJitter jitter,
                              GError **error);
void sv_enps_layout_free(SvEnpsLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsLayout, sv_enps_layout_free)
