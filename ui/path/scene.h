// The picture of a map with its search or its flow field. A unit is a cell. It may be drawn on any
// thread.
#pragma once

#include "engine/path/level.h"
#include "engine/path/snapshot.h"
#include "ui/paint.h"

typedef enum { SV_PATH_BY_F, SV_PATH_BY_G, SV_PATH_BY_H, SV_PATH_BY_STATE } SvPathColouring;

// It owns a reference to each part.
typedef struct {
    SvPathMap *map;
    SvPathOptions options;
    SvPathColouring colouring;
    gboolean has_arrows, has_captions;
    GBytes *snapshot;     // or NULL
    SvPathField *field;   // or NULL
    GPtrArray *routes[2]; // arrays of turns, for each pane; or NULL
    SvPathLevel *level;   // whose unreachable ground is shown, or NULL
} SvPathScene;

void sv_path_scene_clear(SvPathScene *scene);
void sv_path_scene_draw(SvPaint *paint, const SvPathScene *scene);

// With a rival, the map is shown twice.
guint sv_path_pane_count(const SvPathOptions *options);
SvRect sv_path_pane(const SvPathMap *map, guint index);
// Moves the paint's origin to the pane's, until it leaves.
void sv_path_enter_pane(SvPaint *paint, SvRect pane);
void sv_path_leave_pane(SvPaint *paint, SvRect pane);

void sv_path_draw_routes(SvPaint *paint, const GPtrArray *routes);
// The same as part of the current path, which the next draws dashed, with a dot at its end.
void sv_path_trace_route(SvPaint *paint, const GArray *turns);
void sv_path_draw_offer(SvPaint *paint, SvPathPoint nearest);
void sv_path_draw_ends(SvPaint *paint, const SvPathWorld *world, int unit_size);
// Of a start or a goal, which stay large enough to see and to drag.
double sv_path_marker_radius(double scale);

// A reached cell's heuristic.
double sv_path_sight_h(const SvPathSight *sight, const SvPathGrid *grid, SvPathPoint point);

// What scene.c shares with raster.c: one pane's cells and how their values become colours.
typedef struct {
    const SvPathScene *scene;
    const SvPathSight *sight; // or NULL
    SvPathGrid grid;
    double low, high;
    int left, top, right, bottom; // the cells in sight
} SvPathPane;

// The quantity that colours a cell, or NAN.
double sv_path_pane_value(const SvPathPane *pane, SvPathPoint point);
SvColour sv_path_level_colour(const SvTheme *theme, double level);
void sv_path_raster_cells(SvPaint *paint, const SvPathPane *pane, gboolean has_values);
void sv_path_raster_hatching(SvPaint *paint, const SvPathPane *pane);
void sv_path_raster_units(SvPaint *paint, const SvPathPane *pane, const SvPathSnapshot *snapshot);

// From this many pixels to a cell, cells have outlines.
#define SV_PATH_OUTLINE_PIXELS 7.0
// How much of the canvas shows through the scale's colours, so that walls stand out from its ends.
#define SV_PATH_VEIL 0.38
