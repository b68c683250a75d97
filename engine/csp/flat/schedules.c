// Cumulative and no overlap.
#include "engine/csp/flat/builder.h"

#include "engine/csp/expand.h"

enum { MOST_TASK_MOMENTS = 1 << 16, MOST_PAIRED_TASKS = 300 };

typedef struct {
    guint32 start, length, height;
} Task;

static gint64 least(const SvFlattener *f, guint32 variable) {
    return sv_flat_domain(f, variable)->low;
}

static gint64 most(const SvFlattener *f, guint32 variable) {
    return sv_flat_domain(f, variable)->high;
}

static SvRange horizon_of(const SvFlattener *f, const Task *tasks, guint count) {
    SvRange horizon = {count ? least(f, tasks->start) : 0, count ? least(f, tasks->start) : 0};
    for (const Task *task = tasks; task < tasks + count; task++)
        horizon = (SvRange){MIN(horizon.first, least(f, task->start)),
                            MAX(horizon.last, most(f, task->start) + most(f, task->length))};
    return horizon;
}

// The tasks that surely take time and are higher than `height` cannot overlap. Gives their number.
static guint post_disjunctive(SvFlattener *f, const Task *tasks, guint count, gint64 height) {
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (const Task *task = tasks; task < tasks + count; task++)
        if (least(f, task->length) > 0 && least(f, task->height) > height)
            g_array_append_vals(variables, task, 2);
    if (variables->len > 2 * 2 && !f->for_clauses)
        sv_flat_post(
            f, (SvFlatConstraint){SV_FLAT_DISJUNCTIVE, variables->len, (guint32 *)variables->data});
    return variables->len / 2;
}

static void post_cumulative(SvFlattener *f, const Task *tasks, guint count, guint32 limit) {
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_array_append_val(g_array_append_vals(variables, tasks, 3 * count), limit);
    sv_flat_post(
        f, (SvFlatConstraint){SV_FLAT_CUMULATIVE, variables->len, (guint32 *)variables->data});
    post_disjunctive(f, tasks, count, most(f, limit) / 2);
}

static void end_before_start(SvFlattener *f, SvSum *sum, Task early, Task late) {
    sv_sum_add(f, sum, early.start, 1);
    sv_sum_add(f, sum, early.length, 1);
    sv_sum_add(f, sum, late.start, -1);
}

// Two tasks that do not fit side by side get an order to branch on.
static void order_clashing_pairs(SvFlattener *f, const Task *tasks, guint count, gint64 limit) {
    for (guint i = 0; i < count && count <= MOST_PAIRED_TASKS && sv_flat_goes_on(f); i++) {
        for (guint j = 0; j < i; j++) {
            if (least(f, tasks[i].height) + least(f, tasks[j].height) <= limit ||
                least(f, tasks[i].length) <= 0 || least(f, tasks[j].length) <= 0)
                continue;
            g_auto(SvSum) before = sv_sum_new();
            g_auto(SvSum) after = sv_sum_new();
            end_before_start(f, &before, tasks[j], tasks[i]);
            end_before_start(f, &after, tasks[i], tasks[j]);
            sv_sum_post(f, &after, SV_TEST_LE, sv_negation(sv_sum_literal(f, &before, SV_TEST_LE)));
        }
    }
}

// The load at each moment, if the tasks' shapes are known and the moments are few.
static gboolean post_moments(SvFlattener *f, const Task *tasks, guint count, guint32 limit) {
    SvRange horizon = horizon_of(f, tasks, count);
    for (const Task *task = tasks; task < tasks + count; task++)
        if (sv_flat_domain(f, task->length)->size > 1 ||
            sv_flat_domain(f, task->height)->size > 1 ||
            horizon.last - horizon.first > MOST_TASK_MOMENTS / count)
            return FALSE;
    for (gint64 time = horizon.first; time < horizon.last && sv_flat_goes_on(f); time++) {
        g_auto(SvSum) load = sv_sum_new();
        for (const Task *task = tasks; task < tasks + count; task++)
            sv_sum_add_truth(f, &load,
                             sv_flat_both(f, (SvLiteral){task->start, SV_TEST_LE, time},
                                          (SvLiteral){task->start, SV_TEST_GE,
                                                      time + 1 - least(f, task->length)}),
                             least(f, task->height));
        sv_sum_add(f, &load, limit, -1);
        sv_sum_post(f, &load, SV_TEST_LE, SV_ALWAYS);
    }
    return TRUE;
}

void sv_flat_cumulative(const SvTerms *t, const SvCspConstraint *constraint) {
    SvFlattener *f = t->f;
    const SvCspPart *origins = sv_csp_part(constraint, SV_PART_ORIGINS),
                    *lengths = sv_csp_part(constraint, SV_PART_LENGTHS),
                    *heights = sv_csp_part(constraint, SV_PART_HEIGHTS),
                    *ends = sv_csp_part(constraint, SV_PART_ENDS),
                    *condition = sv_csp_part(constraint, SV_PART_CONDITION);
    g_autofree Task *tasks = g_new(Task, origins->count + 1);
    guint count = 0;
    for (guint i = 0; i < origins->count; i++) {
        Task task = tasks[count] = (Task){sv_terms_variable(t, t->ends[origins->first + i]),
                                          sv_terms_variable(t, t->ends[lengths->first + i]),
                                          sv_terms_variable(t, t->ends[heights->first + i])};
        count += most(f, task.length) > 0 && most(f, task.height) > 0;
        if (ends) {
            g_auto(SvSum) end = sv_sum_new();
            end_before_start(f, &end, task, (Task){sv_terms_variable(t, t->ends[ends->first + i])});
            sv_sum_post(f, &end, SV_TEST_EQ, SV_ALWAYS);
        }
    }
    g_auto(SvSum) capacity = sv_sum_new();
    capacity.constant = -(condition->op == SV_OP_LT);
    sv_terms_add_to(t, t->ends[condition->first], &capacity, 1);
    guint32 limit = sv_sum_variable(f, &capacity);
    sv_flat_clause(f, &(SvLiteral){limit, SV_TEST_GE, 0}, 1);
    order_clashing_pairs(f, tasks, count, most(f, limit));
    if (!f->for_clauses)
        post_cumulative(f, tasks, count, limit);
    else if (!post_moments(f, tasks, count, limit))
        sv_csp_expand(f->flat->problem, constraint, sv_flat_assert, f);
}

// Beside the pairs, tasks in a line are reasoned about together, and rectangles are a load on each
// axis.
void sv_flat_no_overlap(const SvTerms *t, const SvCspConstraint *constraint) {
    SvFlattener *f = t->f;
    const SvCspPart *origins = sv_csp_part(constraint, SV_PART_ORIGINS),
                    *lengths = sv_csp_part(constraint, SV_PART_LENGTHS);
    guint width = origins->width, count = origins->count / width;
    if (!sv_csp_expand(f->flat->problem, constraint, sv_flat_assert, f) || width > 2)
        return;
    g_autofree Task *tasks = g_new0(Task, (gsize)width * count + 1);
    for (guint i = 0; i < origins->count; i++) {
        tasks[i % width * count + i / width] =
            (Task){sv_terms_variable(t, t->ends[origins->first + i]),
                   sv_terms_variable(t, t->ends[lengths->first + i]),
                   width == 1 ? sv_flat_constant(f, 1)
                              : sv_terms_variable(t, t->ends[lengths->first + (i ^ 1)])};
        if (t->ranges[t->ends[lengths->first + i]].first < 0)
            return;
    }
    if (width == 1)
        post_disjunctive(f, tasks, count, 0);
    for (gsize axis = 0; width == 2 && axis < 2; axis++) {
        SvRange across = horizon_of(f, tasks + (1 - axis) * count, count);
        guint32 limit = sv_flat_constant(f, across.last - across.first);
        if (f->for_clauses)
            post_moments(f, tasks + axis * count, count, limit);
        else
            post_cumulative(f, tasks + axis * count, count, limit);
    }
}
