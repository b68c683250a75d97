// Shortest routes on a grid: the options, the jobs and their results.
#pragma once

#include "engine/core/job.h"
#include "engine/path/world.h"
#include "kernels/path/field.h"

typedef enum {
    SV_PATH_AUTO,
    SV_PATH_ASTAR,
    SV_PATH_DIJKSTRA,
    SV_PATH_JUMPS,
    SV_PATH_GRAPH,
    SV_PATH_FLOW,
    SV_PATH_CHECK, // of a level, which finds no routes
} SvPathMethod;

typedef enum { SV_PATH_EIGHT_WAYS, SV_PATH_FOUR_WAYS } SvPathWays;
typedef enum { SV_PATH_SPREAD_AUTO, SV_PATH_SPREAD_DIJKSTRA, SV_PATH_SPREAD_TILES } SvPathSpread;

typedef struct {
    SvPathMethod method;
    SvPathMethod rival; // searches beside the method; SV_PATH_AUTO is none
    SvPathWays ways;
    gboolean cuts_corners;
    gint64 units;
    SvPathSpread spread;
    double band;
    gint64 megabytes;
    gint64 unit_size;
    gboolean offers_nearest; // for a goal that no route reaches; it has no row in the table
} SvPathOptions;

static inline int sv_path_unit_size(const SvPathOptions *options) {
    return (int)MAX(options->unit_size, 1);
}

extern const SvOptionTable sv_path_option_table;
extern const SvChoice sv_path_methods[];

SvPathGrid sv_path_grid(const SvPathMap *map, const SvPathOptions *options);

typedef struct {
    SvPathQuery query;
    gboolean is_found;
    double length;
    guint steps;
    guint64 expanded;
    guint64 cost; // in parts of SV_PATH_UNIT, as the search has it
    // SvPathPoint from the start to the goal, each in a straight or diagonal line from the last.
    // NULL unless the route is found and kept.
    GArray *turns;
    // In place of a route that is not found, the rest may be that to the nearest reachable cell.
    gboolean has_nearest;
    SvPathPoint nearest;
} SvPathRoute;

void sv_path_route_clear(SvPathRoute *route);

typedef struct {
    SvPathMap *map;
    guint64 *distances; // by cell, as in kernels/path/field.h
    guint8 *arrows;
    guint reached; // cells from which a goal can be reached
    guint64 farthest;
} SvPathField;

SvPathField *sv_path_field_ref(const SvPathField *field);
void sv_path_field_unref(SvPathField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvPathField, sv_path_field_unref)

// The way along the arrows, with its cost and its turns.
SvPathRoute sv_path_field_follow(const SvPathField *field, SvPathPoint point);

typedef struct {
    SvPathMethod method; // what `auto` chose
    guint answered, found;
    guint64 expanded[2]; // by the method and its rival
    SvPathField *field;  // of a flow job, once it is whole
    guint units, arrived;
    guint64 ticks;
} SvPathSummary;

// A watched job with no more queries than this shows the search for each in turn.
enum { SV_PATH_MOST_SHOWN = 16 };

// Both jobs honour the unit's size and answer with an SvPathSummary, and their snapshots are
// described in snapshot.h. A result is an array of checked SvPathRoute, in order. Points must be
// within the map.
SvJob *sv_path_route_job(const SvPathMap *map, GArray *queries, gboolean keeps_turns,
                         const SvJobOptions *common, const SvPathOptions *options);
// Makes the field to the world's goals, delivers the route from its start if it has one, and
// releases the units.
SvJob *sv_path_flow_job(const SvPathWorld *world, const SvJobOptions *common,
                        const SvPathOptions *options);
