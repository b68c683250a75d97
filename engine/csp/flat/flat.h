// A problem broken down into the few kinds of constraint that propagators and clause encodings
// know. Subexpressions get variables of their own. Each of those has one value for each solution,
// so counts stay the same.
#pragma once

#include "engine/csp/problem.h"
#include "kernels/csp/network.h"

typedef enum { SV_TEST_EQ, SV_TEST_NE, SV_TEST_LE, SV_TEST_GE } SvTest;

typedef struct {
    guint32 variable;
    SvTest test;
    gint64 value;
} SvLiteral;

// Variable 0 is always 0.
#define SV_ALWAYS ((SvLiteral){0, SV_TEST_EQ, 0})
#define SV_NEVER ((SvLiteral){0, SV_TEST_NE, 0})

static inline SvLiteral sv_negation(SvLiteral literal) {
    return (SvLiteral){literal.variable, literal.test ^ 1,
                       literal.value + (literal.test == SV_TEST_LE) - (literal.test == SV_TEST_GE)};
}
static inline gboolean sv_is_always(SvLiteral literal) {
    return !literal.variable && literal.test == SV_TEST_EQ;
}
static inline gboolean sv_is_never(SvLiteral literal) {
    return !literal.variable && literal.test == SV_TEST_NE;
}

// Equal domains are one object. One with gaps has SV_CSP_MOST_VALUES at most.
typedef struct {
    SvDomain *set;
    gint64 low, high;
    guint64 size;
    gint64 *values; // always there when it has gaps
    guint32 *ranks; // with gaps, unless they are vast: for each number from `low`, how many values
                    // are below it
} SvFlatDomain;

typedef struct {
    SvFlatDomain *domain;
    guint32 origin;        // the problem's variable, or SV_NONE
    guint32 owner;         // the variable that is blamed for this one's failures
    gboolean needs_values; // and not only bounds
    gboolean is_decision, prefers_high;
} SvFlatVariable;

// For each value of one variable, the other's that go with it; and the same the other way round.
typedef struct {
    guint64 *rows[2];
    guint32
        most_conflicts[2]; // with more values than this, the variable supports all of the other's
} SvFlatMatrix;

typedef struct {
    guint32 rows;
    gboolean is_starred;
    guint32 *tuples; // indices of values, or SV_NONE for any
    guint64 *masks;  // for each value of each column, the rows that allow it
} SvFlatTable;

// An automaton unrolled along a word. Node 0 is the start, and every edge is on a path to
// acceptance.
typedef struct {
    guint32 from, to, value;
} SvFlatEdge;

typedef struct {
    guint32 node_count;
    guint32 *first_edges; // of each letter, and then the number of edges
    SvFlatEdge *edges;
} SvFlatLayers;

typedef enum {
    SV_FLAT_CLAUSE, // one of `literals` holds
    SV_FLAT_LINEAR, // if `condition`, the sum of `numbers` times `variables` passes `test` against
                    // `constant`
    SV_FLAT_MATRIX,
    SV_FLAT_TABLE,
    SV_FLAT_DIFFERENT,   // `variables` plus `numbers` differ, unless they are in `except`
    SV_FLAT_ELEMENT,     // the variables are an index from `constant`, a value and a list
    SV_FLAT_MAXIMUM,     // the first is the greatest of the rest; or with `constant` -1, the least
    SV_FLAT_PRODUCT,     // the first is the product of the other two
    SV_FLAT_CUMULATIVE,  // each task's start, length and height, and then the limit
    SV_FLAT_DISJUNCTIVE, // each task's start and length; other constraints imply this one
    SV_FLAT_CIRCUIT,     // successors from `constant`, which are all different already
    SV_FLAT_REGULAR,
    SV_FLAT_LEX, // each place's two variables; with `constant`, the first vector is strictly less
    SV_FLAT_EVALUATED, // `constant` nodes, for the batch evaluator
    SV_FLAT_KINDS,
} SvFlatKind;

typedef struct {
    SvFlatKind kind;
    guint32 count; // of variables or literals
    const guint32 *variables;
    const gint64 *numbers;
    gint64 constant;
    SvTest test;
    SvLiteral condition;
    union {
        const SvLiteral *literals;
        const SvFlatMatrix *matrix;
        const SvFlatTable *table;
        const SvFlatLayers *layers;
        const SvCspTable *except;
        const SvCspNode *nodes;
    };
} SvFlatConstraint;

typedef struct {
    const SvCspProblem *problem;
    GArray *variables, *constraints;
    guint32 *images; // for each variable of the problem
    guint32 cost;    // the variable to make least, or SV_NONE
    gboolean is_refuted;
    GHashTable *domains;
    GPtrArray *blocks; // all that the constraints point to
} SvFlat;

// FALSE means stop.
typedef gboolean SvPoll(gpointer data);

// For clauses, the result has no cumulative, disjunctive, circuit or lex, and its own variables
// need not be determined. NULL without an error after a stop. The problem must outlive the result.
SvFlat *sv_flatten(const SvCspProblem *problem, gboolean for_clauses, SvPoll *poll, gpointer data,
                   GError **error);
void sv_flat_free(SvFlat *flat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvFlat, sv_flat_free)

static inline SvFlatVariable *sv_flat_variable(const SvFlat *flat, guint32 index) {
    return &g_array_index(flat->variables, SvFlatVariable, index);
}
static inline const SvFlatConstraint *sv_flat_constraint(const SvFlat *flat, guint index) {
    return &g_array_index(flat->constraints, SvFlatConstraint, index);
}
