// Integer expressions in postfix form, evaluated for many assignments at once.
#pragma once

#include "kernels/runtime/team.h"

typedef enum {
    SV_OP_CONSTANT,
    SV_OP_VARIABLE,
    SV_OP_NEG,
    SV_OP_ABS,
    SV_OP_SQR,
    SV_OP_ADD,
    SV_OP_SUB,
    SV_OP_MUL,
    SV_OP_DIV,
    SV_OP_MOD,
    SV_OP_POW,
    SV_OP_MIN,
    SV_OP_MAX,
    SV_OP_DIST,
    SV_OP_LT,
    SV_OP_LE,
    SV_OP_GT,
    SV_OP_GE,
    SV_OP_EQ,
    SV_OP_NE,
    SV_OP_IN, // the first operand is among the others
    SV_OP_NOTIN,
    SV_OP_NOT,
    SV_OP_AND,
    SV_OP_OR,
    SV_OP_XOR,
    SV_OP_IFF,
    SV_OP_IMP,
    SV_OP_IF,
    SV_OP_COUNT,
} SvCspOperator;

typedef struct {
    uint32_t op;       // an SvCspOperator
    uint32_t operands; // how many it takes from the stack
    int64_t value;     // a constant, or a variable's position in the scope
} SvCspNode;

// The result of dividing by zero. It spreads through every operator except where and, or, imp and
// if do not depend on it, and a constraint that comes out undefined is not satisfied.
#define SV_UNDEFINED INT64_MIN

// Assignments in a batch. Inputs and stack are rows of this many values.
#define SV_BATCH 64

SV_INLINE bool sv_is_true(int64_t value) {
    return (value != 0) & (value != SV_UNDEFINED);
}

SV_INLINE int64_t sv_power(int64_t base, int64_t exponent) {
    if (exponent < 0)
        return SV_UNDEFINED;
    uint64_t result = 1;
    for (uint64_t square = base; exponent; exponent >>= 1, square *= square)
        result *= exponent & 1 ? square : 1;
    return (int64_t)result;
}

#define SV_EACH_PAIR(result)                 \
    SV_TEAM_FOR (i, width) {                 \
        int64_t a = first[i], b = second[i]; \
        first[i] = (result);                 \
    }                                        \
    break
// The model refuses expressions that could overflow, so only undefined values need care.
#define SV_EACH_DEFINED(result) \
    SV_EACH_PAIR((a == SV_UNDEFINED) | (b == SV_UNDEFINED) ? SV_UNDEFINED : (int64_t)(result))

// For one operand, `second` is `first`.
SV_INLINE void sv_apply_to_pairs(uint32_t op, int64_t *first, const int64_t *second,
                                 uint32_t width) {
    switch (op) {
    case SV_OP_NEG: SV_EACH_DEFINED(-a);
    case SV_OP_ABS: SV_EACH_DEFINED(a < 0 ? -a : a);
    case SV_OP_NOT: SV_EACH_DEFINED(a == 0);
    case SV_OP_ADD: SV_EACH_DEFINED(a + b);
    case SV_OP_SUB: SV_EACH_DEFINED(a - b);
    case SV_OP_SQR:
    case SV_OP_MUL: SV_EACH_DEFINED(a * b);
    case SV_OP_DIV: SV_EACH_DEFINED(b ? a / b : SV_UNDEFINED);
    case SV_OP_MOD: SV_EACH_DEFINED(b ? a % b : SV_UNDEFINED);
    case SV_OP_POW: SV_EACH_DEFINED(sv_power(a, b));
    case SV_OP_MIN: SV_EACH_DEFINED(SV_MIN(a, b));
    case SV_OP_MAX: SV_EACH_DEFINED(SV_MAX(a, b));
    case SV_OP_DIST: SV_EACH_DEFINED(a < b ? b - a : a - b);
    case SV_OP_LT: SV_EACH_DEFINED(a < b);
    case SV_OP_LE: SV_EACH_DEFINED(a <= b);
    case SV_OP_GT: SV_EACH_DEFINED(a > b);
    case SV_OP_GE: SV_EACH_DEFINED(a >= b);
    case SV_OP_EQ: SV_EACH_DEFINED(a == b);
    case SV_OP_NE: SV_EACH_DEFINED(a != b);
    case SV_OP_XOR: SV_EACH_DEFINED((a != 0) != (b != 0));
    case SV_OP_IFF: SV_EACH_DEFINED((a != 0) == (b != 0));
    case SV_OP_AND:
        SV_EACH_PAIR((a == 0) | (b == 0)                         ? 0
                     : (a == SV_UNDEFINED) | (b == SV_UNDEFINED) ? SV_UNDEFINED
                                                                 : 1);
    case SV_OP_OR: SV_EACH_PAIR(sv_is_true(a) || sv_is_true(b) ? 1 : (a | b));
    default: SV_EACH_PAIR(a == 0 || sv_is_true(b) ? 1 : a == SV_UNDEFINED ? a : b); // imp
    }
}

// The operators that cannot be taken two operands at a time, for one assignment.
SV_INLINE int64_t sv_apply_to_many(uint32_t op, const int64_t *operands, uint32_t count) {
    int64_t first = operands[0];
    if (op == SV_OP_IF)
        return first == SV_UNDEFINED ? first : operands[(first ? 1 : 2) * SV_BATCH];
    uint32_t repeats = 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t value = operands[i * SV_BATCH];
        if (value == SV_UNDEFINED)
            return value;
        if (op == SV_OP_NE)
            for (uint32_t j = 0; j < i; j++)
                repeats += value == operands[j * SV_BATCH];
        else if (i > 0)
            repeats += op == SV_OP_IFF ? (value != 0) == (first != 0) : value == first;
    }
    return op == SV_OP_IN                        ? repeats > 0
           : op == SV_OP_NE || op == SV_OP_NOTIN ? repeats == 0
                                                 : repeats == count - 1;
}

// Leaves `width` results at the bottom of the stack. Associative operators must have two operands.
// A lane only touches its own assignments, so the team need not sync.
SV_INLINE void sv_evaluate(const SvCspNode *nodes, uint32_t count,
                           const int64_t *__restrict__ inputs, int64_t *__restrict__ stack,
                           uint32_t width) {
    int64_t *top = stack;
    for (uint32_t n = 0; n < count; n++, top += SV_BATCH) {
        SvCspNode node = nodes[n];
        top -= node.operands * SV_BATCH;
        if (node.op == SV_OP_CONSTANT) {
            SV_TEAM_FOR (i, width)
                top[i] = node.value;
        } else if (node.op == SV_OP_VARIABLE) {
            SV_TEAM_FOR (i, width)
                top[i] = inputs[node.value * SV_BATCH + i];
        } else if (node.operands > 2 || node.op == SV_OP_IN || node.op == SV_OP_NOTIN) {
            SV_TEAM_FOR (i, width)
                top[i] = sv_apply_to_many(node.op, top + i, node.operands);
        } else {
            sv_apply_to_pairs(node.op, top, top + (node.operands - 1) * SV_BATCH, width);
        }
    }
}
