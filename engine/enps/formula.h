// Formulas, as trees laid out in an array with each operator after its operands.
#pragma once

#include "engine/enps/lexer.h"
#include "kernels/enps/operators.h"

// What walks a formula recurses, so its depth has a limit.
enum { SV_ENPS_DEEPEST_FORMULA = 5000, SV_ENPS_MOST_FORMULA_NODES = 1 << 22 };

typedef struct {
    union {
        double number;
        guint32 variable;
    };
    guint32 size; // of its subtree, which ends with it
    guint16 depth;
    guint8 operation; // an SvEnpsOperator
} SvEnpsNode;

// The right operand, or the only one.
static inline const SvEnpsNode *sv_enps_last_operand(const SvEnpsNode *node) {
    return node - 1;
}
static inline const SvEnpsNode *sv_enps_first_operand(const SvEnpsNode *node) {
    return SV_ENPS_OPERANDS(node->operation) == 2 ? node - 1 - node[-1].size : node - 1;
}
#define SV_ENPS_FOR_VARIABLES(leaf, root)                                            \
    for (const SvEnpsNode *leaf = (root) + 1 - (root)->size; leaf <= (root); leaf++) \
        if (leaf->operation == SV_ENPS_VARIABLE)

// These append to an array of nodes. An operator takes the last one or two subtrees, and is FALSE
// when the formula has grown past the limits.
void sv_enps_add_number(GArray *nodes, double number);
void sv_enps_add_variable(GArray *nodes, guint32 variable);
gboolean sv_enps_add_operator(GArray *nodes, SvEnpsOperator operation, GError **error);

// How an operator is written. Each may be NULL.
typedef struct {
    const char *symbol, *function; // in .pep
    const char *snups, *mathml;    // in XML
} SvEnpsSpelling;

extern const SvEnpsSpelling sv_enps_spellings[SV_ENPS_NUMBER];

// Gives a name's variable, or refuses it through the lexer.
typedef guint32 SvEnpsResolver(SvEnpsLexer *lexer, SvEnpsToken name, gpointer data);

// Appends the formula that comes next and gives its root, which means nothing after a failure.
guint32 sv_enps_parse_formula(SvEnpsLexer *lexer, GArray *nodes, SvEnpsResolver *resolve,
                              gpointer data);
