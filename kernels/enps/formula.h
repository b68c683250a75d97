// Evaluating a formula: the one place that gives each operator its meaning.
#pragma once

#include "kernels/enps/values.h"

// An instance's cells, which lie `stride` apart.
typedef struct {
    SvEnpsValues *first;
    uint32_t stride;
} SvEnpsCells;

#define SV_ENPS_CELL(cells, index) (cells).first[(index) * (cells).stride]

SV_OUTLINE SvEnpsValues sv_enps_call_library(SvEnpsOperator operation, SvEnpsValues a,
                                             SvEnpsValues b) {
    SV_ENPS_FOR_LANES (lane)
        SV_ENPS_LANE(a, lane) = (SvEnpsReal)sv_enps_library_function(
            operation, SV_ENPS_LANE(a, lane), SV_ENPS_LANE(b, lane));
    return a;
}

// An operator with one operand ignores `b`.
SV_INLINE SvEnpsValues sv_enps_apply(SvEnpsOperator operation, SvEnpsValues a, SvEnpsValues b) {
    switch (operation) {
    case SV_ENPS_MULTIPLY: return a * b;
    case SV_ENPS_ADD: return a + b;
    case SV_ENPS_SUBTRACT: return a - b;
    case SV_ENPS_DIVIDE: return a / b;
    case SV_ENPS_EQUAL: return sv_enps_one_if(a == b);
    case SV_ENPS_UNEQUAL: return sv_enps_one_if(a != b);
    case SV_ENPS_LESS: return sv_enps_one_if(a < b);
    case SV_ENPS_AT_MOST: return sv_enps_one_if(a <= b);
    case SV_ENPS_GREATER: return sv_enps_one_if(a > b);
    case SV_ENPS_AT_LEAST: return sv_enps_one_if(a >= b);
    case SV_ENPS_MINIMUM: return sv_enps_least(a, b);
    case SV_ENPS_MAXIMUM: return sv_enps_select(a > b, a, b);
    case SV_ENPS_NEGATE: return -a;
    case SV_ENPS_ABS: return sv_enps_abs(a);
    default: return sv_enps_call_library(operation, a, b);
    }
}

typedef struct {
    SvEnpsValues value; // not finite after a fault, and never minus zero
    SvEnpsValues least; // of the formula's variables
    uint32_t faults;    // when asked for: two bits for each lane, its first SvEnpsFault
} SvEnpsEvaluation;

SV_INLINE SvEnpsFault sv_enps_lane_fault(uint32_t faults, int lane) {
    return (SvEnpsFault)(faults >> 2 * lane & 3);
}

SV_INLINE uint32_t sv_enps_add_faults(uint32_t faults, SvEnpsOperator operation, SvEnpsValues a,
                                      SvEnpsValues b, SvEnpsValues result) {
    SV_ENPS_FOR_LANES (lane)
        if (!sv_enps_lane_fault(faults, lane))
            faults |= (uint32_t)sv_enps_fault_of(operation, SV_ENPS_LANE(a, lane),
                                                 SV_ENPS_LANE(b, lane), SV_ENPS_LANE(result, lane))
                      << 2 * lane;
    return faults;
}

SV_INLINE SvEnpsEvaluation sv_enps_evaluate(const SvEnpsInstruction *instructions,
                                            const SvEnpsRoutine *routine, SvEnpsCells cells,
                                            bool finds_faults) {
    SvEnpsValues value = SV_ENPS_CELL(cells, routine->first), least = value;
    if (routine->second == SV_ENPS_BY_FACTOR) {
        value *= SV_ENPS_REAL_OF(routine->factor);
    } else {
        least = sv_enps_least(least, SV_ENPS_CELL(cells, routine->second));
        value *= SV_ENPS_CELL(cells, routine->second);
    }
    // Sums and products pass an infinity on, but other operators can hide it: 1/0 > 2 is finite.
    // Their operands therefore go into a total that stays zero while they are finite.
    SvEnpsValues hidden = sv_enps_splat(0), stack[SV_ENPS_STACK_CELLS], *top = stack;
    uint32_t faults = 0;
    for (uint32_t i = routine->begin; SV_ENPS_SELDOM(i < routine->end); i++) {
        const SvEnpsInstruction next = instructions[i];
        SvEnpsValues a = value, b = sv_enps_splat(SV_ENPS_REAL_OF(next.constant));
        if (next.source == SV_ENPS_FROM_VARIABLE) {
            least = sv_enps_least(least, SV_ENPS_CELL(cells, next.variable));
            b *= SV_ENPS_CELL(cells, next.variable);
        } else if (next.source == SV_ENPS_FROM_STACK) {
            b = *--top; // NOLINT(clang-analyzer-core.uninitialized.Assign): a push came first
        }
        // Most operators are of the first two kinds, and a test costs less than a jump table.
        if (SV_ENPS_MOSTLY_ON_CPU(next.operation == SV_ENPS_ADD)) {
            value = sv_enps_apply(SV_ENPS_ADD, a, b);
        } else if (next.operation == SV_ENPS_MULTIPLY) {
            value = sv_enps_apply(SV_ENPS_MULTIPLY, a, b);
        } else if (next.operation == SV_ENPS_PUSH) {
            *top++ = a;
            value = b;
            continue;
        } else {
            if (next.operand_first) {
                a = b;
                b = value;
            }
            hidden += a * 0 + b * 0;
            value = sv_enps_apply((SvEnpsOperator)next.operation, a, b);
        }
        if (finds_faults)
            faults = sv_enps_add_faults(faults, (SvEnpsOperator)next.operation, a, b, value);
    }
    if (finds_faults)
        faults = sv_enps_add_faults(faults, SV_ENPS_MULTIPLY, value, value, value);
    return (SvEnpsEvaluation){value + hidden, least, faults};
}

// Evaluates a formula again, to learn why its value was not finite.
SV_OUTLINE uint32_t sv_enps_find_faults(const SvEnpsInstruction *instructions,
                                        const SvEnpsRoutine *routine, SvEnpsCells cells) {
    return sv_enps_evaluate(instructions, routine, cells, true).faults;
}
