#include "engine/csp/race.h"

void sv_race_init(SvCspRace *race, SvCspRun *run) {
    *race = (SvCspRace){run,
                        {race},
                        g_ptr_array_new_with_free_func(g_free),
                        .turn = sv_job_threads(run->job) == 1 ? &race->lead : NULL};
    g_mutex_init(&race->lock);
    g_cond_init(&race->changed);
    run->race = race;
}

static void announce(SvCspRace *race, atomic_bool *flag, gboolean value) {
    g_mutex_lock(&race->lock);
    *flag = value;
    g_cond_broadcast(&race->changed);
    g_mutex_unlock(&race->lock);
}

void sv_race_end(SvCspRace *race) {
    if (!race->rivals)
        return;
    announce(race, &race->is_over, TRUE);
    for (guint i = 0; i < race->rivals->len; i++)
        g_clear_pointer(&((SvCspRacer *)race->rivals->pdata[i])->thread, g_thread_join);
    g_clear_pointer(&race->rivals, g_ptr_array_unref);
    g_mutex_clear(&race->lock);
    g_cond_clear(&race->changed);
    race->run->race = NULL;
}

SvCspRacer *sv_race_enter(SvCspRace *race, SvRacerWork *work, gpointer data, double delay) {
    SvCspRacer rival = {race, race->rivals->len + 1, work, data, .start = sv_now() + delay, 1};
    g_ptr_array_add(race->rivals, g_memdup2(&rival, sizeof rival));
    return race->rivals->pdata[race->rivals->len - 1];
}

void sv_race_hold(SvCspRace *race, gboolean holds) {
    if (race->is_held != !!holds)
        announce(race, &race->is_held, holds);
}

void sv_race_decide(SvCspRace *race) {
    race->is_decided = true;
    announce(race, &race->is_over, TRUE);
}

static gboolean goes_on(const SvCspRace *race) {
    const SvCspRun *run = race->run;
    gboolean has_answer =
        run->has_witness && run->options.goal == SV_CSP_FIRST && !run->problem->objective;
    return !race->is_over && !has_answer && !run->is_unsound && !sv_job_should_stop(run->job) &&
           !(run->deadline > 0 && sv_now() > run->deadline);
}

static gboolean takes_turns(const SvCspRacer *racer) {
    return racer->share > 0 && sv_job_threads(racer->race->run->job) == 1;
}

// Hands the core back, if the rival has it, and waits until it may go on.
static void rest(SvCspRacer *rival, gboolean hands_back) {
    SvCspRace *race = rival->race;
    g_mutex_lock(&race->lock);
    if (hands_back && race->turn == rival) {
        race->turn = &race->lead;
        g_cond_broadcast(&race->changed);
    }
    while (!rival->has_ended && !race->is_over &&
           (race->is_held || (takes_turns(rival) && race->turn != rival)))
        g_cond_wait(&race->changed, &race->lock);
    g_mutex_unlock(&race->lock);
}

static gpointer run_rival(gpointer data) {
    SvCspRacer *rival = data;
    rest(rival, FALSE);
    if (goes_on(rival->race))
        rival->work(rival, rival->data);
    g_mutex_lock(&rival->race->lock);
    rival->has_ended = TRUE;
    g_mutex_unlock(&rival->race->lock);
    rest(rival, TRUE);
    return NULL;
}

static void lend_core(SvCspRace *race, SvCspRacer *rival) {
    g_mutex_lock(&race->lock);
    rival->deadline = sv_now() + rival->share * SV_SLICE_SECONDS;
    race->turn = rival->has_ended ? race->turn : rival;
    g_cond_broadcast(&race->changed);
    while (race->turn == rival && !race->is_over)
        g_cond_wait(&race->changed, &race->lock);
    g_mutex_unlock(&race->lock);
}

static void tend_rivals(SvCspRace *race) {
    double now = sv_now();
    gboolean is_slice_over = now >= race->lead.deadline;
    sv_race_hold(race, FALSE);
    for (guint i = 0; i < race->rivals->len; i++) {
        SvCspRacer *rival = race->rivals->pdata[i];
        if (!rival->thread && now >= rival->start)
            rival->thread = g_thread_new("solvarium-rival", run_rival, rival);
        if (rival->thread && is_slice_over && takes_turns(rival) && goes_on(race))
            lend_core(race, rival);
    }
    if (is_slice_over)
        race->lead.deadline = sv_now() + SV_SLICE_SECONDS;
}

gboolean sv_racer_poll(SvCspRacer *racer) {
    SvCspRace *race = racer->race;
    if (sv_racer_leads(racer) && !sv_csp_is_followed(race->run))
        tend_rivals(race);
    else if (!sv_racer_leads(racer) &&
             (race->is_held || (takes_turns(racer) && sv_now() >= racer->deadline)))
        rest(racer, TRUE);
    return goes_on(race);
}

void sv_racer_scale_share(SvCspRacer *racer, double factor) {
    racer->share = racer->share * factor;
}
