// Plans for the two search kernels: where a team keeps what, and the dense kernel's rows.
#include "engine/csp/relation.h"
#include "engine/csp/run.h"
#include "kernels/csp/teams.h"

static size_t take_room(size_t *used, size_t count, size_t each) {
    size_t offset = SV_ROUND_UP(*used, 128);
    *used = offset + count * each;
    return offset;
}

// Each removal on the trail takes at least one bit from the state.
static size_t most_removals(const SvCspNetwork *network) {
    size_t bits = 0;
    for (guint word = 0; word < network->state_words; word++)
        bits += sv_popcount64(network->full_state[word]);
    return bits;
}

SvCspPlan sv_csp_general_plan(const SvCspCompiled *compiled, SvCspLook look) {
    const SvCspNetwork *network = &compiled->network;
    size_t count = network->variable_count, live_words = 0, arity = 0, depth = 0, choices = 0;
    for (const SvCspWide *wide = network->wides; wide < network->wides + compiled->wides->len;
         wide++) {
        live_words = MAX(live_words, SV_WORDS_FOR(wide->tuples));
        if (wide->kind != SV_WIDE_EVALUATED)
            continue;
        size_t values = 0,
               stack = sv_csp_stack_depth(network->nodes + wide->first_node, wide->nodes);
        for (guint c = 0; c < wide->arity; c++)
            values += network->variables[network->columns[wide->first_column + c].variable].size;
        arity = MAX(arity, wide->arity);
        depth = MAX(depth, stack);
        choices = MAX(choices, values);
    }
    SvCspPlan plan = {*network, look};
    size_t used = sizeof(SvGeneralTeam);
    SvCspLayout *at = &plan.layout;
    at->state = take_room(&used, network->state_words, sizeof(guint64));
    at->sizes = take_room(&used, count + 1, sizeof(guint32));
    at->closed = take_room(&used, count, sizeof(guint32));
    at->weights = take_room(&used, count, sizeof(float));
    at->keys = take_room(&used, count, sizeof(guint32));
    at->queue = take_room(&used, count, sizeof(guint32));
    at->queued = take_room(&used, count, sizeof(guint32));
    at->frames = take_room(&used, count, sizeof(SvCspFrame));
    at->residues = take_room(&used, network->residue_count, sizeof(guint32));
    at->live_list = take_room(&used, live_words + 1, sizeof(guint32));
    at->inputs = take_room(&used, arity * SV_BATCH, sizeof(gint64));
    at->stack = take_room(&used, depth * SV_BATCH, sizeof(gint64));
    at->choices = take_room(&used, choices, sizeof(guint32));
    at->supported = take_room(&used, choices, sizeof(guint32));
    at->trail = take_room(&used, most_removals(network), sizeof(SvCspRemoval));
    plan.team_bytes = take_room(&used, 0, 0);
    plan.item_bytes = SV_ROUND_UP(sizeof(SvCspItem) + network->domain_words * sizeof(guint64) +
                                      count * (sizeof(float) + 1),
                                  8);
    return plan;
}

// Only the start is cleared, so the pages of a long trail cost nothing until they are used.
void *sv_csp_team_new(const SvCspPlan *plan) {
    void *team = sv_alloc_lines(plan->team_bytes);
    if (!team)
        g_error("out of memory");
    return memset(team, 0, plan->planes ? plan->team_bytes : plan->layout.closed);
}

static guint largest_domain(const SvCspNetwork *network) {
    guint largest = 0;
    for (guint i = 0; i < network->variable_count; i++)
        largest = MAX(largest, network->variables[i].size);
    return largest;
}

gboolean sv_csp_fits_dense(const SvCspCompiled *compiled) {
    guint count = compiled->network.variable_count;
    return count > 0 && count <= SV_DENSE_VARIABLES && compiled->wides->len == 0 &&
           largest_domain(&compiled->network) <= SV_DENSE_VALUES;
}

gsize sv_csp_dense_row_bytes(const SvCspPlan *plan) {
    return (gsize)plan->network.variable_count * plan->rows_per_variable * plan->planes *
           plan->stride * sizeof(guint32);
}

static void set_cell(const SvCspPlan *plan, guint32 *row, guint variable, guint64 values,
                     gboolean stays_open) {
    row[variable] = (guint32)values;
    if (plan->planes == 2)
        row[plan->stride + variable] = (guint32)(values >> 32);
    row[(plan->planes - 1) * plan->stride + variable] |= stays_open ? SV_OPEN_BIT : 0;
}

void sv_csp_make_plan_dense(SvCspPlan *plan, const SvCspCompiled *compiled, const float *weights) {
    // Divisible by every degree up to 15, and small enough that no key overflows.
    enum { SCALE = 360360 };
    const SvCspNetwork *network = &compiled->network;
    guint count = network->variable_count;
    plan->rows_per_variable = largest_domain(network);
    plan->planes = plan->rows_per_variable < 32 ? 1 : 2;
    plan->stride = count <= 32 ? 32 : count <= 64 ? 64 : 128;
    plan->team_bytes =
        SV_DENSE_HEAD_BYTES + (gsize)(count + 1) * plan->planes * plan->stride * sizeof(guint32);
    guint32 *rows = sv_alloc_lines(sv_csp_dense_row_bytes(plan)),
            *scales = g_new0(guint32, plan->stride);
    if (!rows)
        g_error("out of memory");
    memset(rows, 0xff, sv_csp_dense_row_bytes(plan));
    for (guint i = 0; i < count; i++) {
        const SvCspVariable *variable = &network->variables[i];
        scales[i] = SCALE / (guint)weights[i] * SV_DENSE_VARIABLES;
        for (guint value = 0; value < variable->size; value++) {
            guint32 *row =
                rows + (gsize)(i * plan->rows_per_variable + value) * plan->planes * plan->stride;
            set_cell(plan, row, i, SV_BIT(value), FALSE);
            for (guint a = variable->first_arc; a < variable->first_arc + variable->arcs; a++)
                set_cell(plan, row, network->arcs[a].target,
                         network->bits[network->arcs[a].forward + value], TRUE);
        }
    }
    plan->rows = rows;
    plan->scales = scales;
}
