// Cumulative by its timetable, and edge finding for tasks that cannot overlap.
#include "engine/csp/cp/propagators.h"

// From `time` until the next step, the parts of tasks that are sure to run there are this high.
typedef struct {
    gint64 time, height;
} Step;

typedef struct {
    SvPropagator base;
    guint32 step_count;
    Step steps[];
} Timetable;

static gint64 build_profile(SvStore *store, Timetable *table) {
    const SvFlatConstraint *c = table->base.constraint;
    Step *steps = table->steps;
    guint32 count = 0, kept = 0;
    for (guint32 task = 0; task + 1 < c->count; task += 3) {
        const SvVar *start = sv_var(store, c, task);
        gint64 end = start->now.low + sv_var(store, c, task + 1)->now.low,
               height = sv_var(store, c, task + 2)->now.low;
        for (int side = 0; side < 2 && start->now.high < end && height > 0; side++) {
            Step step = side ? (Step){end, -height} : (Step){start->now.high, height};
            guint32 at = count++;
            for (; at > 0 && steps[at - 1].time > step.time; at--)
                steps[at] = steps[at - 1];
            steps[at] = step;
        }
    }
    gint64 height = 0, peak = 0;
    for (guint32 i = 0; i < count; i++) {
        height += steps[i].height;
        if (i + 1 < count && steps[i + 1].time == steps[i].time)
            continue;
        steps[kept++] = (Step){steps[i].time, height};
        peak = MAX(peak, height);
    }
    table->step_count = kept;
    return peak;
}

// Moves a task off the steps that it does not fit on.
static bool push_task(SvStore *store, const Timetable *table, guint32 task, SvRange own,
                      gint64 limit) {
    const SvFlatConstraint *c = table->base.constraint;
    SvVar *start = sv_var(store, c, task);
    gint64 length = sv_var(store, c, task + 1)->now.low,
           room = limit - sv_var(store, c, task + 2)->now.low, low = start->now.low,
           high = start->now.high;
    const Step *first = table->steps, *last = first + table->step_count - 1;
    for (const Step *step = first; step < last && step->time < low + length; step++)
        if (step->height > room && step[1].time > low &&
            (step->time < own.first || step->time >= own.last))
            low = step[1].time;
    for (const Step *step = last; step > first && step->time > high; step--)
        if (step[-1].height > room && step[-1].time < high + length &&
            (step[-1].time < own.first || step[-1].time >= own.last))
            high = step[-1].time - length;
    return sv_at_least(store, start, low) && sv_at_most(store, start, high);
}

static bool run_timetable(SvStore *store, SvPropagator *self) {
    Timetable *table = (Timetable *)self;
    const SvFlatConstraint *c = self->constraint;
    SvVar *limit = sv_var(store, c, c->count - 1);
    gint64 peak = build_profile(store, table);
    guint64 changes = store->changes;
    if (!sv_at_least(store, limit, peak))
        return false;
    for (guint32 task = 0; task + 1 < c->count; task += 3) {
        SvVar *start = sv_var(store, c, task), *length = sv_var(store, c, task + 1),
              *height = sv_var(store, c, task + 2);
        // A variable that serves twice may have changed since the profile was made, and the next
        // run will have it right.
        if (store->changes != changes && (start->events || length->events || height->events))
            continue;
        if (length->now.low > 0 && !sv_at_most(store, height, limit->now.high))
            return false;
        if (length->now.low > 0 && !sv_is_fixed(start) &&
            height->now.low + peak > limit->now.high && table->step_count &&
            !push_task(store, table, task,
                       (SvRange){start->now.high, start->now.low + length->now.low},
                       limit->now.high))
            return false;
    }
    return true;
}

void sv_post_cumulative(SvStore *store, const SvFlatConstraint *constraint) {
    Timetable *table = sv_propagator_new(store, sizeof *table + constraint->count * sizeof(Step),
                                         constraint, run_timetable, SV_COST_LARGE);
    for (guint32 i = 0; i < constraint->count; i++)
        sv_subscribe_to_bounds(&table->base, sv_var(store, constraint, i));
}

typedef struct {
    gint64 release, deadline, length;
    gint64 completion, bound;
    guint32 place;
} Job;

// The jobs stay sorted by release from run to run: forwards in time, and then backwards.
typedef struct {
    SvPropagator base;
    Job jobs[];
} Machine;

static void load_jobs(SvStore *store, const SvFlatConstraint *c, Job *jobs, guint32 count,
                      bool is_backwards) {
    for (guint32 i = 0; i < count; i++) {
        const SvVar *start = sv_var(store, c, jobs[i].place);
        gint64 length = sv_var(store, c, jobs[i].place + 1)->now.low,
               release = is_backwards ? -start->now.high - length : start->now.low;
        Job job = {release, is_backwards ? -start->now.low : start->now.high + length,
                   length,  0,
                   release, jobs[i].place};
        guint32 at = i;
        for (; at > 0 && jobs[at - 1].release > release; at--)
            jobs[at] = jobs[at - 1];
        jobs[at] = job;
    }
}

// The quadratic algorithm of Nuijten (1994), for one deadline: a job that cannot end among those
// due by then comes after them.
static bool find_edges(Job *jobs, guint32 count, gint64 deadline) {
    gint64 work = 0, completion = G_MININT64 / 2, earlier = G_MININT64 / 2;
    for (guint32 i = count; i-- > 0; jobs[i].completion = completion) {
        if (jobs[i].deadline <= deadline) {
            work += jobs[i].length;
            completion = MAX(completion, jobs[i].release + work);
        }
    }
    for (Job *job = jobs; job < jobs + count; job++) {
        if (job->deadline <= deadline) {
            earlier = MAX(earlier, job->release + work);
            work -= job->length;
        } else if (earlier + job->length > deadline) {
            job->bound = MAX(job->bound, completion);
        } else if (job->release + work + job->length > deadline) {
            job->bound = MAX(job->bound, job->completion);
        }
    }
    return completion <= deadline;
}

static bool run_edge_finding(SvStore *store, SvPropagator *self) {
    guint32 count = self->constraint->count / 2;
    for (gsize is_backwards = 0; is_backwards < 2; is_backwards++) {
        Job *jobs = ((Machine *)self)->jobs + is_backwards * count;
        load_jobs(store, self->constraint, jobs, count, is_backwards);
        for (guint32 i = 0; i < count; i++)
            if (!find_edges(jobs, count, jobs[i].deadline))
                return false;
        for (const Job *job = jobs; job < jobs + count; job++) {
            SvVar *start = sv_var(store, self->constraint, job->place);
            if (!(is_backwards ? sv_at_most(store, start, -job->bound - job->length)
                               : sv_at_least(store, start, job->bound)))
                return false;
        }
    }
    return true;
}

void sv_post_disjunctive(SvStore *store, const SvFlatConstraint *constraint) {
    Machine *machine = sv_propagator_new(store, sizeof *machine + constraint->count * sizeof(Job),
                                         constraint, run_edge_finding, SV_COST_OPTIONAL);
    for (guint32 i = 0; i < constraint->count; i++) {
        machine->jobs[i].place = 2 * i % constraint->count;
        sv_subscribe_to_bounds(&machine->base, sv_var(store, constraint, i));
    }
}
