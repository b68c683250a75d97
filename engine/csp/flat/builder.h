// What the parts of flattening share. Nothing here returns a failure: after one, or a stop, the
// rest does no more than it must.
#pragma once

#include "engine/csp/flat/flat.h"

// A variable with more values is only a bit set if a table needs it to be.
enum { SV_FLAT_MOST_TRACKED = 1 << 12 };

typedef struct {
    SvFlat *flat;
    gboolean for_clauses;
    SvPoll *poll;
    gpointer data;
    GError **error;
    gboolean has_ended;
    guint calls;
    guint64 bytes, cases; // spent so far on constraints, and on tabulating
    GHashTable *known;    // from a key to what was made for it
} SvFlattener;

typedef struct {
    guint32 variable;
    gint64 factor;
} SvTerm;

typedef struct {
    GArray *terms;
    gint64 constant;
} SvSum;

static inline SvSum sv_sum_new(void) {
    return (SvSum){g_array_new(FALSE, FALSE, sizeof(SvTerm))};
}
static inline void sv_sum_clear(SvSum *sum) {
    g_clear_pointer(&sum->terms, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvSum, sv_sum_clear)

static inline SvFlatDomain *sv_flat_domain(const SvFlattener *f, guint32 variable) {
    return sv_flat_variable(f->flat, variable)->domain;
}

// builder.c
gboolean sv_flat_goes_on(SvFlattener *f);
// Whether so many more bytes are within the limit. If not, flattening fails.
gboolean sv_flat_afford(SvFlattener *f, guint64 bytes);
// Zeros that last as long as the model.
gpointer sv_flat_alloc(SvFlattener *f, gsize bytes);
// What is kept under a key, which is 16 zero bytes at first. `kind` keeps the users' keys apart.
gpointer sv_flat_memo(SvFlattener *f, char kind, gconstpointer key, gsize bytes, gconstpointer more,
                      gsize more_bytes, gboolean *is_new);

guint32 sv_flat_add_variable(SvFlattener *f, const SvDomain *domain);
guint32 sv_flat_add_range(SvFlattener *f, SvRange range);
guint32 sv_flat_constant(SvFlattener *f, gint64 value);
const gint64 *sv_flat_values(SvFlattener *f, guint32 variable);
// Copies the variables and numbers.
void sv_flat_post(SvFlattener *f, SvFlatConstraint constraint);

// In its one form: SV_ALWAYS or SV_NEVER if the domain decides, and a bound where that says the
// same.
SvLiteral sv_flat_literal(const SvFlattener *f, guint32 variable, SvTest test, gint64 value);
SvLiteral sv_flat_add_truth(SvFlattener *f);
void sv_flat_clause(SvFlattener *f, const SvLiteral *literals, guint count);
void sv_flat_imply(SvFlattener *f, SvLiteral premise, SvLiteral conclusion);
// Makes `result` hold exactly when one of the literals does; and a literal of which that is so.
void sv_flat_equate_any(SvFlattener *f, SvLiteral result, const SvLiteral *literals, guint count);
SvLiteral sv_flat_any(SvFlattener *f, const SvLiteral *literals, guint count);
SvLiteral sv_flat_both(SvFlattener *f, SvLiteral one, SvLiteral other);

// sums.c. Tests compare the sum with 0, and all of these may reorder it.
void sv_sum_add(SvFlattener *f, SvSum *sum, guint32 variable, gint64 factor);
void sv_sum_add_truth(SvFlattener *f, SvSum *sum, SvLiteral literal, gint64 factor);
void sv_sum_tidy(SvSum *sum);
void sv_sum_post(SvFlattener *f, SvSum *sum, SvTest test, SvLiteral condition);
// Makes `result` hold exactly when the test does.
void sv_sum_equate(SvFlattener *f, SvSum *sum, SvTest test, SvLiteral result);
SvLiteral sv_sum_literal(SvFlattener *f, SvSum *sum, SvTest test);
guint32 sv_sum_variable(SvFlattener *f, SvSum *sum);

// tables.c
// Tabulates an expression on the model's variables, if it has few enough cases and solutions.
gboolean sv_flat_tabulate(SvFlattener *f, const SvCspNode *nodes, guint count, guint64 most_cases,
                          guint32 most_rows);
void sv_flat_evaluate(SvFlattener *f, const SvCspNode *nodes, guint count);
// A table that `is_lasting` outlives the flattening, and its work is shared among the constraints
// that have it.
void sv_flat_table(SvFlattener *f, const guint32 *variables, const SvCspTable *table,
                   gboolean is_lasting);

// expressions.c. The terms of a constraint, on the model's variables.
typedef struct {
    SvFlattener *f;
    SvCspNode *nodes;
    guint *starts, *ends; // where each node's subtree starts, and each term's last node
    SvRange *ranges;
} SvTerms;

SvTerms sv_terms_new(SvFlattener *f, const SvCspConstraint *constraint);
void sv_terms_clear(SvTerms *terms);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvTerms, sv_terms_clear)
// These take a subtree by its last node. What they are given must be defined in every solution.
void sv_terms_add_to(const SvTerms *terms, guint node, SvSum *sum, gint64 factor);
guint32 sv_terms_variable(const SvTerms *terms, guint node);
SvLiteral sv_terms_literal(const SvTerms *terms, guint node);
void sv_terms_equate(const SvTerms *terms, guint node, guint32 result);

// Operands from the last to the first.
#define SV_FOR_OPERANDS(operand, terms, node)                                        \
    for (guint operand##_left = (terms)->nodes[node].operands, operand = (node) - 1; \
         operand##_left-- > 0; operand = (terms)->starts[operand] - 1)

static inline guint sv_terms_before(const SvTerms *terms, guint node) {
    return terms->starts[node] - 1;
}

// For a comparison of two operands: their difference, and how it is tested.
gboolean sv_terms_is_comparison(const SvTerms *terms, guint node);
SvTest sv_terms_compare(const SvTerms *terms, guint node, SvSum *sum);
// Adds a literal for each way in which a subtree can be true; or if it `is_negated`, false.
void sv_terms_add_ways(const SvTerms *terms, guint node, gboolean is_negated, GArray *literals);

// assertions.c. An SvCspTakePiece.
gboolean sv_flat_assert(gpointer flattener, const SvCspConstraint *expression);
// Whether a part of a subtree may be undefined while the whole is not.
gboolean sv_terms_may_hide_undefined(const SvTerms *terms, guint node);

// globals.c
void sv_flat_global(SvFlattener *f, const SvCspConstraint *constraint);
// schedules.c and words.c
void sv_flat_cumulative(const SvTerms *terms, const SvCspConstraint *constraint);
void sv_flat_no_overlap(const SvTerms *terms, const SvCspConstraint *constraint);
void sv_flat_regular(const SvTerms *terms, const SvCspConstraint *constraint);
void sv_flat_lex(const SvTerms *terms, const SvCspConstraint *constraint);
// The variable with its values tracked; or if it has too many, an equal one that has only `values`.
guint32 sv_flat_confine(SvFlattener *f, guint32 variable, const SvDomain *values);
