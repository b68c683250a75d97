// How the GPU's teams share one launch of a search. See SvCspRound.
#pragma once

#include "kernels/csp/launch.h"
#include "kernels/csp/teams.h"

// A launch ends early once one team in this many is idle.
enum { SV_IDLE_ONE_IN = 8, SV_MOST_GIFTS = 3 };

SV_INLINE SvCspItem *sv_ring_item(const SvCspRound *round, uint32_t ticket) {
    return (SvCspItem *)(round->ring +
                         (ticket & (round->ring_capacity - 1)) * round->plan.item_bytes);
}

// Whether the team has work, after taking an item if it had none.
SV_INLINE bool sv_round_find_work(const SvCspRound *round, bool dense, void *team) {
    if (((SvCspTeam *)team)->busy)
        return true;
    uint32_t ticket = sv_team_ticket(&round->traffic->head);
    if (ticket - round->head >= round->tail - round->head)
        return false;
    sv_csp_load(&round->plan, dense, team, sv_ring_item(round, ticket));
    return true;
}

SV_INLINE bool sv_round_goes_on(const SvCspRound *round, bool dense, void *team, uint32_t start) {
    if (!((SvCspTeam *)team)->busy)
        sv_csp_tally(&round->plan, dense, team, round->tally);
    bool sink_is_full =
        round->plan.lists && sv_team_read(round->sink.count) >= round->sink.capacity;
    return !sink_is_full && sv_team_nanoseconds() - start < round->nanoseconds &&
           sv_team_read(&round->traffic->idle) * SV_IDLE_ONE_IN <= round->team_count;
}

SV_INLINE void sv_round_finish(const SvCspRound *round, bool dense, void *team) {
    SvCspTraffic *traffic = round->traffic;
    bool busy = ((SvCspTeam *)team)->busy;
    if (sv_team_leads())
        sv_atomic_add32(busy ? &traffic->busy : &traffic->idle, 1);
    if (!busy)
        return;
    sv_csp_tally(&round->plan, dense, team, round->tally);
    if (round->peeked && sv_team_ticket(&traffic->peeks) == 0)
        sv_csp_peek(&round->plan, dense, team, round->peeked);
    // A stock beyond the idle teams lets those that finish next go on without a new launch.
    uint32_t idle = sv_team_read(&traffic->idle);
    uint32_t wanted = SV_MAX(idle ? round->team_count : 0, round->least_stock);
    uint32_t gifts = 2 * idle > round->team_count ? SV_MOST_GIFTS : 1;
    for (; gifts && sv_csp_can_split(&round->plan, dense, team); gifts--) {
        if (sv_team_read(&traffic->tail) - round->tail >= wanted)
            return;
        uint32_t ticket = sv_team_ticket(&traffic->tail);
        if (ticket - round->head >= round->ring_capacity)
            return;
        sv_csp_split(&round->plan, dense, team, sv_ring_item(round, ticket));
    }
}

#define SV_RUN_ROUND(round, dense, advance)                                                 \
    if (sv_team_number() >= (round)->team_count)                                            \
        return;                                                                             \
    void *team = (round)->teams + sv_team_number() * (round)->plan.team_bytes;              \
    for (uint32_t start = sv_team_nanoseconds(); sv_round_find_work(round, dense, team);) { \
        advance;                                                                            \
        if (!sv_round_goes_on(round, dense, team, start))                                   \
            break;                                                                          \
    }                                                                                       \
    sv_round_finish(round, dense, team)
