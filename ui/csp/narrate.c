// A step in one sentence.
#include "ui/csp/bench.h"

#include "engine/csp/infix.h"

enum { MOST_NAMED = 4 };

static const char *name_of(const SvCspGraph *graph, guint variable) {
    return sv_csp_variable(graph->problem, variable)->name;
}

// "2, 3 from B and 1 from C", leaving one variable out. Whether anything was removed.
static gboolean append_removals(GString *out, const SvCspGraph *graph,
                                const SvCspSnapshot *snapshot, guint left_out) {
    guint variables = 0;
    for (guint i = 0; i < snapshot->variable_count; i++) {
        const guint64 *removed = sv_csp_snapshot_removed(snapshot) + graph->boxes[i].first_word;
        gboolean is_vast = sv_csp_is_vast(sv_csp_variable(graph->problem, i)->domain);
        guint words = sv_csp_shown_words(sv_csp_variable(graph->problem, i)->domain),
              count = i == left_out ? 0 : sv_count_bits(removed, words), listed = 0;
        if (!count || ++variables > MOST_NAMED)
            continue;
        g_string_append(out, variables > 1 ? "; " : "");
        if (is_vast)
            g_string_append(out, _("values"));
        else if (count > MOST_NAMED)
            g_string_append_printf(out, _("%u values"), count);
        SV_FOR_BITS (value, removed, is_vast || count > MOST_NAMED ? 0 : words) {
            g_autofree char *text = sv_csp_value_text(graph->problem, i, value);
            g_string_append_printf(out, "%s%s", listed++ ? ", " : "", text);
        }
        g_string_append_printf(out, _(" from %s"), name_of(graph, i));
    }
    if (variables > MOST_NAMED)
        g_string_append_printf(out, _("; and values from %u more"), variables - MOST_NAMED);
    return variables > 0;
}

static char *cause_of(const SvCspGraph *graph, const SvCspSnapshot *snapshot) {
    if (snapshot->constraint < graph->problem->constraints->len)
        return sv_csp_describe(graph->problem,
                               sv_csp_constraint(graph->problem, snapshot->constraint));
    return g_strdup(snapshot->other == SV_NONE ? _("a constraint")
                                               : name_of(graph, snapshot->other));
}

static void tell_revision(GString *out, const SvCspGraph *graph, const SvCspSnapshot *snapshot) {
    g_autofree char *cause = cause_of(graph, snapshot);
    if (append_removals(g_string_append(out, _("Removed ")), graph, snapshot, SV_NONE))
        g_string_append_printf(out, _(": no support in %s."), cause);
    else if (snapshot->node == SV_CSP_NODE_FAILURE)
        g_string_printf(out, _("Nothing satisfies %s."), cause);
    else if (snapshot->variable == SV_NONE)
        g_string_printf(out, _("Every value has support in %s."), cause);
    else
        g_string_printf(out, _("Every value of %s has support in %s."),
                        name_of(graph, snapshot->variable), cause);
    if (snapshot->node == SV_CSP_NODE_FAILURE)
        g_string_append(out, _(" So there is no solution."));
    else
        g_string_append_printf(
            out, snapshot->waiting_count ? _(" %u waiting.") : _(" The queue is empty."),
            snapshot->waiting_count);
}

static void tell_node(GString *out, const SvCspGraph *graph, const SvCspSnapshot *snapshot) {
    g_autofree char *value =
        snapshot->value == SV_NONE
            ? g_strdup(_("its lowest value"))
            : sv_csp_value_text(graph->problem, snapshot->variable, snapshot->value);
    g_autofree char *cause = cause_of(graph, snapshot);
    g_string_printf(out, "%s %s %s", name_of(graph, snapshot->variable),
                    snapshot->step == SV_CSP_STEP_ASSIGN ? "=" : "≠", value);
    gsize length = out->len;
    if (snapshot->node == SV_CSP_NODE_SOLUTION)
        g_string_append(out, _(" completes a solution"));
    else if (snapshot->node == SV_CSP_NODE_FAILURE && snapshot->other != SV_NONE &&
             !sv_csp_snapshot_assigned(snapshot)[snapshot->other])
        g_string_append_printf(out, _(" leaves %s no value, so the search goes back"), cause);
    else if (snapshot->node == SV_CSP_NODE_FAILURE)
        g_string_append_printf(out, _(" clashes with %s, so the search goes back"), cause);
    else if (!append_removals(g_string_append(out, _(" removes ")), graph, snapshot,
                              snapshot->variable))
        g_string_append(g_string_truncate(out, length), _(" removes nothing"));
    g_string_append_c(out, '.');
}

char *sv_csp_narrate(const SvCspGraph *graph, const SvCspSnapshot *snapshot) {
    GString *out = g_string_new(NULL);
    if (snapshot->step == SV_CSP_STEP_ARC || snapshot->step == SV_CSP_STEP_WIDE) {
        tell_revision(out, graph, snapshot);
    } else if (snapshot->step == SV_CSP_STEP_ASSIGN || snapshot->step == SV_CSP_STEP_REFUTE) {
        tell_node(out, graph, snapshot);
    } else if (snapshot->step == SV_CSP_STEP_PATH) {
        guint words = sv_csp_variable(graph->problem, snapshot->variable)->domain->size *
                      SV_WORDS_FOR(sv_csp_variable(graph->problem, snapshot->other)->domain->size);
        guint lost = sv_count_bits(sv_csp_snapshot_pairs(snapshot), words) -
                     sv_count_bits(sv_csp_snapshot_pairs(snapshot) + words, words);
        g_string_printf(out,
                        ngettext("Removed %u pair of %s and %s: no value of %s goes with both.",
                                 "Removed %u pairs of %s and %s: no value of %s goes with both.",
                                 lost),
                        lost, name_of(graph, snapshot->variable), name_of(graph, snapshot->other),
                        name_of(graph, snapshot->via));
    } else if (snapshot->step == SV_CSP_STEP_SAMPLE) {
        g_string_assign(out,
                        _("Searching at full speed. This is where one of the searchers is now."));
    }
    return g_string_free(out, FALSE);
}

char *sv_csp_assumption_text(const SvCspProblem *problem, SvCspAssumption assumption) {
    g_autofree char *first = sv_csp_value_text(problem, assumption.variable, assumption.first);
    g_autofree char *last = sv_csp_value_text(problem, assumption.variable, assumption.last);
    const char *name = sv_csp_variable(problem, assumption.variable)->name;
    return assumption.first == assumption.last ? g_strdup_printf("%s = %s", name, first)
                                               : g_strdup_printf("%s in %s..%s", name, first, last);
}
