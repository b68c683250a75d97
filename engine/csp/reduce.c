// What consistency has left, as a problem again.
#include "engine/csp/run.h"

static const guint64 *domain_of(const SvCspCompiled *compiled, guint variable) {
    return compiled->domains + sv_csp_slot(compiled, variable)->first_word;
}

// The allowed pairs or the forbidden ones, whichever are fewer.
static SvCspConstraint *tabulate_pair(const SvCspCompiled *compiled, const SvCspPair *pair) {
    const SvCspVariable *one = sv_csp_slot(compiled, pair->one),
                        *other = sv_csp_slot(compiled, pair->other);
    g_autoptr(GArray) allowed = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) forbidden = g_array_new(FALSE, FALSE, sizeof(gint64));
    SV_FOR_BITS (a, domain_of(compiled, pair->one), one->words) {
        SV_FOR_BITS (b, domain_of(compiled, pair->other), other->words) {
            gint64 tuple[] = {compiled->network.values[one->first_value + a],
                              compiled->network.values[other->first_value + b]};
            g_array_append_vals(
                SV_HAS_BIT(sv_csp_bits(compiled, pair->forward + a * other->words), b) ? allowed
                                                                                       : forbidden,
                tuple, 2);
        }
    }
    const GArray *fewer = allowed->len < forbidden->len ? allowed : forbidden;
    g_autoptr(SvCspTable) table =
        sv_csp_table_new((gint64 *)fewer->data, fewer->len / 2, 2, fewer == forbidden);
    return sv_csp_constraint_on_list((guint[]){pair->one, pair->other}, 2, table);
}

SvCspProblem *sv_csp_reduced_problem(const SvCspRun *run) {
    const SvCspCompiled *compiled = run->compiled;
    SvCspProblem *reduced = sv_csp_problem_copy(run->problem);
    reduced->is_colouring = reduced->wants_fewest_colours = FALSE;
    for (guint i = 0; i < reduced->variables->len; i++) {
        g_autoptr(SvDomain) left =
            sv_domain_select(sv_csp_variable(reduced, i)->domain, domain_of(compiled, i));
        sv_csp_set_domain(reduced, i, left);
    }
    // The constraints that were given stay, so that the same variables count.
    for (guint i = 0;
         run->options.consistency == SV_CSP_CONSISTENCY_PATH && i < compiled->pairs->len; i++)
        sv_csp_add_constraint(
            reduced, tabulate_pair(compiled, &g_array_index(compiled->pairs, SvCspPair, i)));
    return reduced;
}
