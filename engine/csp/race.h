// Several searchers on one run, each on a thread of its own, until one settles the answer. The lead
// is the job's own thread, and the only one that a client sees. With a single core they take turns.
//
// These are not pool workers, since CaDiCaL and a deep propagation cannot end within a slice.
#pragma once

#include "engine/csp/run.h"

typedef struct SvCspRacer SvCspRacer;
typedef void SvRacerWork(SvCspRacer *racer, gpointer data);

struct SvCspRacer {
    SvCspRace *race;
    guint number; // the lead's is 0
    SvRacerWork *work;
    gpointer data;
    GThread *thread;
    double start;         // when it is due
    _Atomic double share; // of the lead's time on a single core; or 0 if it needs no core
    double deadline;      // of its turn
    gboolean has_ended;
};

struct SvCspRace {
    SvCspRun *run;
    SvCspRacer lead;
    GPtrArray *rivals;
    GMutex lock;
    GCond changed;
    SvCspRacer *turn; // who has the single core, or NULL when there are more
    atomic_bool is_over, is_held;
    atomic_bool is_decided; // nothing that the run has not found is left
};

void sv_race_init(SvCspRace *race, SvCspRun *run);
// Ends the race and waits for the rivals. More than once does no harm.
void sv_race_end(SvCspRace *race);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvCspRace, sv_race_end)

// For the lead. The rival only starts if the race lasts for `delay` more seconds.
SvCspRacer *sv_race_enter(SvCspRace *race, SvRacerWork *work, gpointer data, double delay);
// Rivals rest while a client steps the lead.
void sv_race_hold(SvCspRace *race, gboolean holds);

void sv_race_decide(SvCspRace *race);

// To be called every millisecond or so. It may wait for the racer's turn, and FALSE means leave.
gboolean sv_racer_poll(SvCspRacer *racer);

void sv_racer_scale_share(SvCspRacer *racer, double factor);

static inline gboolean sv_racer_leads(const SvCspRacer *racer) {
    return racer->number == 0;
}
