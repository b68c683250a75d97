// One face for the teams of both kernels. A plan without planes is for the general one.
#pragma once

#include "kernels/csp/dense_items.h"
#include "kernels/csp/general.h"

SV_INLINE void sv_csp_load(const SvCspPlan *plan, bool dense, void *team, const SvCspItem *item) {
    if (dense)
        sv_dense_load(plan, team, item);
    else
        sv_general_load(plan, team, item);
}

SV_INLINE void sv_csp_tally(const SvCspPlan *plan, bool dense, void *team, SvCspTally *tally) {
    uint64_t left = !((SvCspTeam *)team)->busy ? 0
                    : dense                    ? sv_dense_share_left(plan, team)
                                               : sv_general_share_left(plan, team);
    sv_team_tally(plan, (SvCspTeam *)team, left, tally);
}

// The rest are for a busy team.
SV_INLINE bool sv_csp_can_split(const SvCspPlan *plan, bool dense, void *team) {
    return dense ? sv_dense_can_split(team) : sv_general_can_split(plan, team);
}

SV_INLINE void sv_csp_split(const SvCspPlan *plan, bool dense, void *team, SvCspItem *item) {
    if (dense)
        sv_dense_split(plan, team, item);
    else
        sv_general_split(plan, team, item);
}

SV_INLINE void sv_csp_peek(const SvCspPlan *plan, bool dense, void *team, SvCspItem *item) {
    if (dense)
        sv_dense_peek(plan, team, item);
    else
        sv_general_peek(plan, team, item);
}
