#include "kernels/csp/round.h"

SV_KERNEL __launch_bounds__(128) sv_csp_general_kernel(const __grid_constant__ SvCspRound round) {
    SV_RUN_ROUND(&round, false,
                 sv_general_advance(&round.plan, team, &round.sink, round.budget, false));
}

SV_KERNEL __launch_bounds__(128) sv_csp_arc_pass_kernel(const __grid_constant__ SvCspArcPass pass) {
    uint32_t number = sv_team_number();
    if (number >= pass.team_count)
        return;
    SvGeneral general = sv_general_open(&pass.plan, pass.teams + number * pass.plan.team_bytes, 0);
    bool alive = sv_propagate_share(&general, pass.domains, number, pass.team_count, pass.budget);
    uint32_t removals = sv_trail_mark(&general), news = alive ? 0 : SV_ARC_WIPED_OUT;
    SV_TEAM_FOR (i, removals) {
        SvCspRemoval removal = SV_TRAIL(&general)[i];
        if (removal.word < pass.plan.network.domain_words) {
            sv_atomic_and64(&pass.next_domains[removal.word], ~removal.bits);
            news |= SV_ARC_CHANGED;
        }
    }
    if (news)
        sv_atomic_or32(pass.news, news);
}

SV_KERNEL __launch_bounds__(128) sv_csp_path_pass_kernel(const __grid_constant__ SvPathPass pass) {
    if (sv_team_number() < pass.row_count)
        sv_path_revise_row(&pass, pass.first_row + sv_team_number());
}
