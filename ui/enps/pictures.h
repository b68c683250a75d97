// The two pictures, as plain functions of what they show.
#pragma once

#include "engine/enps/snapshot.h"
#include "ui/enps/diagram.h"
#include "ui/enps/document.h"

typedef struct {
    const SvEnpsDiagram *diagram;
    const SvEnpsStep *step; // may be NULL
    gboolean by_phase;      // otherwise a whole step is shown at once
    double flow;            // how far the shares have come along their arrows, from 0 to 1
    SvEnpsPart selected, hovered;
} SvEnpsMembranePicture;

void sv_enps_draw_membranes(SvPaint *paint, const SvEnpsMembranePicture *picture);
// Shrunk to fit a box of pixels. It leaves `paint` in the diagram's units.
void sv_enps_draw_membranes_within(SvPaint *paint, const SvEnpsMembranePicture *picture,
                                   SvRect room);
// The value that a variable shows.
double sv_enps_shown_value(const SvEnpsMembranePicture *picture, guint32 variable);

// The arena's views are in metres, with y negated since a canvas counts downwards.
SvRect sv_enps_arena_bounds(const SvEnpsScene *scene);
// `view` is NULL before a run. `trails` is an array of older snapshots' bytes, or NULL.
void sv_enps_draw_arena(SvPaint *paint, const SvEnpsDocument *document, const SvEnpsArenaView *view,
                        const GPtrArray *trails);
void sv_enps_stroke_obstacle(SvPaint *paint, SvEnpsObstacle shape, double more_pixels, SvRole role,
                             double alpha);
void sv_enps_draw_robot(SvPaint *paint, SvEnpsPose pose, SvRole role);
void sv_enps_draw_rays(SvPaint *paint, SvEnpsPose pose, const float *distances, gboolean all);
void sv_enps_draw_trail(SvPaint *paint, const GPtrArray *trails, guint32 robot, SvEnpsVector now,
                        SvRole role);
