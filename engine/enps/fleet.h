// A scene's robots and their controllers, in one or many copies of its arena.
#pragma once

#include "engine/enps/simulation.h"
#include "kernels/enps/swarm.h"

typedef struct {
    SvEnpsCode *code;
    SvEnpsWiring wiring;     // as on the host
    SvEnpsInstances retaken; // takes one robot's steps again, to show their products
} SvEnpsFleetGroup;

typedef struct {
    SvJob *job;
    const SvEnpsScene *scene;
    const SvEnpsOptions *options;
    SvEnpsFleetGroup *groups;
    double programs, values; // in one copy: those that step in a tick, and its variables
    SvEnpsSpace *host;
    guint32 *copy_of;
    SvEnpsSwarm swarm;                 // after a launch
    double timed_ticks, timed_seconds; // of all copies, on the present backend
} SvEnpsFleet;

// Compiles the controllers of the job's scene.
SvEnpsFleet *sv_enps_fleet_new(SvJob *job, GError **error);
void sv_enps_fleet_free(SvEnpsFleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsFleet, sv_enps_fleet_free)

// The GPU, if it would pay for so many more ticks of so many copies.
SvStream *sv_enps_fleet_gpu(const SvEnpsFleet *fleet, double copies, double ticks);
void sv_enps_fleet_move(SvEnpsFleet *fleet, SvStream *stream);

typedef struct {
    guint64 first;
    guint32 count, seeds;
    const SvEnpsPose *poses; // where the robots start, for one seed after another
} SvEnpsCopies;

// Drops the last swarm and starts another. The map must outlive it.
void sv_enps_fleet_launch(SvEnpsFleet *fleet, SvStream *stream, SvEnpsMap map, SvEnpsCopies copies,
                          gboolean keeps_distances);

// For a robot of the first copy that has sensed: the last step of the coming tick, or NULL if it
// has halted. Once it has acted, the check holds its controller against that.
SvEnpsStep *sv_enps_fleet_foresee(SvEnpsFleet *fleet, guint32 robot);
gboolean sv_enps_fleet_check(SvEnpsFleet *fleet, guint32 robot, const SvEnpsStep *step,
                             GError **error);
