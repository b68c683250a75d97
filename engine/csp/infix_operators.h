// The operators that are written between their operands, for parsing and printing alike.
#pragma once

#include "engine/csp/infix.h"

enum { LOOSEST = 1, NEGATION = 5, COMPARISON = 6, SIGN = 9, TIGHTEST = 11 };

// An operator's first row is how it is written. A spelling comes before any that it starts with.
static const struct {
    const char *spelling;
    SvCspOperator op;
    int level;
} binary[] = {
    {"<->", SV_OP_IFF, 1},     {"iff", SV_OP_IFF, 1},     {"->", SV_OP_IMP, 2},
    {"=>", SV_OP_IMP, 2},      {"implies", SV_OP_IMP, 2}, {"or", SV_OP_OR, 3},
    {"||", SV_OP_OR, 3},       {"xor", SV_OP_XOR, 3},     {"and", SV_OP_AND, 4},
    {"&&", SV_OP_AND, 4},      {"!=", SV_OP_NE, 6},       {"≠", SV_OP_NE, 6},
    {"<>", SV_OP_NE, 6},       {"<=", SV_OP_LE, 6},       {"≤", SV_OP_LE, 6},
    {">=", SV_OP_GE, 6},       {"≥", SV_OP_GE, 6},        {"<", SV_OP_LT, 6},
    {">", SV_OP_GT, 6},        {"=", SV_OP_EQ, 6},        {"in", SV_OP_IN, 6},
    {"notin", SV_OP_NOTIN, 6}, {"+", SV_OP_ADD, 7},       {"-", SV_OP_SUB, 7},
    {"−", SV_OP_SUB, 7},       {"*", SV_OP_MUL, 8},       {"×", SV_OP_MUL, 8},
    {"/", SV_OP_DIV, 8},       {"%", SV_OP_MOD, 8},       {"mod", SV_OP_MOD, 8},
    {"^", SV_OP_POW, 10},
};
