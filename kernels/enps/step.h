// The step of an enzymatic numerical P system (García-Quismondo and Pérez-Jiménez, "Implementing
// ENPS by Means of GPUs for AI Applications"). The paper's five phases make two passes: a program
// is selected and evaluated, and a variable is consumed and given its shares in a fixed order.
#pragma once

#include "kernels/enps/formula.h"
#include "kernels/runtime/random.h"

// The instances that one thread steps together.
typedef struct {
    SvEnpsCells cells;
    SvEnpsHalt *halts;
    uint64_t seed, number, step; // `number` is the first lane's
} SvEnpsLanes;

SV_INLINE void sv_enps_halt(SvEnpsHalt *cell, SvEnpsHalt halt) {
    if (halt < sv_atomic_load64(cell))
        sv_atomic_min64(cell, halt);
}

// `place` is a halt without its fault.
SV_OUTLINE void sv_enps_report(SvEnpsHalt *halts, SvEnpsHalt place, SvEnpsMask among,
                               uint32_t faults) {
    SV_ENPS_FOR_LANES (lane)
        if (SV_ENPS_LANE(among, lane) && sv_enps_lane_fault(faults, lane))
            sv_enps_halt(halts + lane, place | sv_enps_lane_fault(faults, lane));
}

SV_INLINE bool sv_enps_wins_draw(SvEnpsDraw draw, uint64_t seed, uint64_t number, uint64_t step) {
    uint64_t bits = sv_random_at(sv_random_at(sv_random_at(seed, number), step), draw.membrane);
    return sv_random_below(bits, draw.tickets) == draw.ticket;
}

SV_OUTLINE SvEnpsMask sv_enps_draw(SvEnpsDraw draw, uint64_t seed, uint64_t number, uint64_t step) {
    SvEnpsMask won = {0};
    SV_ENPS_FOR_LANES (lane)
        SV_ENPS_LANE(won, lane) = sv_enps_wins_draw(draw, seed, number + lane, step) ? -1 : 0;
    return won;
}

SV_INLINE void sv_enps_produce(const SvEnpsCode *code, uint32_t program, const SvEnpsLanes *lanes) {
    SV_ENPS_RECORD(SvEnpsRoutine, routine, &code->routines[program]);
    const SvEnpsValues idle = sv_enps_splat(SV_ENPS_IDLE);
    const uint32_t enzyme = routine->enzyme;
    SvEnpsEvaluation result = sv_enps_evaluate(code->instructions, routine, lanes->cells, false);
    SvEnpsValues product = result.value;
    if (SV_ENPS_MOSTLY(enzyme < SV_ENPS_WHEN_DRAWN))
        product = sv_enps_select(SV_ENPS_CELL(lanes->cells, enzyme) > result.least, product, idle);
    else if (SV_ENPS_SELDOM(enzyme == SV_ENPS_WHEN_DRAWN))
        product = sv_enps_select(
            sv_enps_draw(code->draws[program], lanes->seed, lanes->number, lanes->step), product,
            idle);
    SV_ENPS_CELL(lanes->cells, code->variable_count + program) = product;
    if (SV_ENPS_SELDOM(sv_enps_any(sv_enps_is_not_finite(product))))
        sv_enps_report(
            lanes->halts, SV_ENPS_HALT(lanes->step, SV_ENPS_IN_PRODUCTION, program, 0),
            sv_enps_is_not_finite(product),
            sv_enps_find_faults(code->instructions, &code->routines[program], lanes->cells));
}

SV_INLINE SvEnpsValues sv_enps_unless_consumed(SvEnpsValues value, uint32_t consumer,
                                               const SvEnpsLanes *lanes) {
    return sv_enps_select(sv_enps_not(sv_enps_is_idle(SV_ENPS_CELL(lanes->cells, consumer))),
                          sv_enps_splat(0), value);
}

SV_INLINE SvEnpsValues sv_enps_add_share(const SvEnpsCode *code, SvEnpsValues sum,
                                         SvEnpsConstant fraction, uint32_t product,
                                         const SvEnpsLanes *lanes) {
    const uint32_t overflow_in_every_lane = ~0u;
    sum += SV_ENPS_REAL_OF(fraction) * SV_ENPS_CELL(lanes->cells, product);
    if (SV_ENPS_SELDOM(sv_enps_any(sv_enps_is_not_finite(sum))))
        sv_enps_report(
            lanes->halts,
            SV_ENPS_HALT(lanes->step, SV_ENPS_IN_SHARE, product - code->variable_count, 0),
            sv_enps_is_not_finite(sum), overflow_in_every_lane);
    return sum;
}

SV_INLINE void sv_enps_update(const SvEnpsCode *code, uint32_t index, const SvEnpsLanes *lanes) {
    SV_ENPS_RECORD(SvEnpsUpdate, update, &code->updates[index]);
    SvEnpsValues *variable = &SV_ENPS_CELL(lanes->cells, update->variable);
    SvEnpsValues sum = sv_enps_unless_consumed(*variable, update->consumer, lanes);
    if (SV_ENPS_SELDOM(update->more_consumers < update->end)) {
        for (uint32_t i = update->more_consumers; i < update->more_shares; i++)
            sum = sv_enps_unless_consumed(sum, code->terms[i].product, lanes);
        sum = sv_enps_add_share(code, sum, update->fraction, update->product, lanes);
        for (uint32_t i = update->more_shares; i < update->end; i++)
            sum = sv_enps_add_share(code, sum, code->terms[i].fraction, code->terms[i].product,
                                    lanes);
    } else {
        sum = sv_enps_add_share(code, sum, update->fraction, update->product, lanes);
    }
    *variable = sum;
}

// Halts the lanes that meet the stop condition, and tells which they are.
SV_INLINE SvEnpsMask sv_enps_test_condition(const SvEnpsCode *code, const SvEnpsLanes *lanes) {
    const SvEnpsRoutine *routine = &code->routines[code->program_count];
    SvEnpsValues value = sv_enps_evaluate(code->instructions, routine, lanes->cells, false).value;
    SvEnpsMask halts = value != 0;
    if (SV_ENPS_SELDOM(sv_enps_any(halts))) {
        uint32_t faults = sv_enps_any(sv_enps_is_not_finite(value))
                              ? sv_enps_find_faults(code->instructions, routine, lanes->cells)
                              : 0;
        SV_ENPS_FOR_LANES (lane)
            if (SV_ENPS_LANE(halts, lane))
                sv_enps_halt(lanes->halts + lane, SV_ENPS_HALT(lanes->step, SV_ENPS_IN_CONDITION, 0,
                                                               sv_enps_lane_fault(faults, lane)));
    }
    return halts;
}
