#include "engine/path/level.h"

#include "engine/core/solver.h"
#include "engine/path/check.h"
#include "engine/path/footprint.h"

#include <glib/gi18n.h>
#include <string.h>

const char *const sv_path_reach_names[] = {N_("outside"), N_("in a wall"), N_("too tight"),
                                           N_("cut off"), N_("reached")};

typedef struct {
    SvPathLevel *level;
    const SvPathRegions *regions; // of the cells where the unit can stand
    guint32 home;                 // the one that it is in
    int size;
} Survey;

SvPathLevel *sv_path_level_ref(const SvPathLevel *level) {
    return g_atomic_rc_box_acquire((SvPathLevel *)level);
}

static void clear_level(gpointer data) {
    SvPathLevel *level = data;
    sv_path_map_unref(level->map);
    g_free(level->reach);
    g_array_unref(level->findings);
}

void sv_path_level_unref(SvPathLevel *level) {
    g_atomic_rc_box_release_full(level, clear_level);
}

static SvPathFinding *finding_at(const SvPathLevel *level, guint index) {
    return &g_array_index(level->findings, SvPathFinding, index);
}

// Takes over the marker's name.
static void add_marker(SvPathLevel *level, SvPathMarker marker) {
    SvPathFinding finding = {marker, sv_path_area_middle(marker.area)};
    g_array_append_val(level->findings, finding);
    level->markers++;
}

static SvPathLevel *new_level(const SvPathWorld *world) {
    SvPathLevel *level = g_atomic_rc_box_new0(SvPathLevel);
    level->map = sv_path_map_ref(world->map);
    level->findings = g_array_new(FALSE, TRUE, sizeof(SvPathFinding));
    g_array_set_clear_func(level->findings, sv_path_marker_clear);
    if (world->has_start)
        add_marker(level, (SvPathMarker){g_strdup("start"), sv_path_area_of(world->start)});
    for (guint i = 0; i < world->goals->len; i++)
        add_marker(level,
                   (SvPathMarker){world->goals->len > 1 ? g_strdup_printf("goal %u", i + 1)
                                                        : g_strdup("goal"),
                                  sv_path_area_of(g_array_index(world->goals, SvPathPoint, i))});
    level->ends = level->markers;
    for (guint i = 0; i < world->markers->len; i++) {
        const SvPathMarker *marker = &g_array_index(world->markers, SvPathMarker, i);
        add_marker(level, (SvPathMarker){g_strdup(marker->name), marker->area, marker->place});
    }
    return level;
}

typedef struct {
    guint32 votes, last_voter;
} Ballot;

// A marker votes once for each region from which the unit can get onto it.
static void vote(const Survey *survey, guint marker, guint weight, Ballot *ballots) {
    SvPathArea area = sv_path_area_within(
        survey->level->map,
        sv_path_area_around(finding_at(survey->level, marker)->marker.area, survey->size));
    for (int y = area.top; y < area.bottom; y++) {
        for (const SvPathRun *run = sv_path_run_from(survey->regions, (SvPathPoint){area.left, y});
             run < sv_path_row_end(survey->regions, y) && run->left < area.right; run++) {
            Ballot *ballot = ballots + run->region;
            if (ballot->last_voter != marker + 1)
                *ballot = (Ballot){ballot->votes + weight, marker + 1};
        }
    }
}

static guint32 elect_home(const Survey *survey, gboolean has_start) {
    const SvPathRegions *regions = survey->regions;
    g_autofree Ballot *ballots = g_new0(Ballot, regions->count + 1);
    guint markers = survey->level->markers;
    for (guint i = 0; i < markers; i++)
        vote(survey, i, has_start && i == 0 ? markers : 1, ballots);
    guint32 home = sv_path_largest_region(regions);
    for (guint32 region = 0; region < regions->count; region++)
        if (ballots[region].votes > ballots[home].votes ||
            (ballots[region].votes == ballots[home].votes &&
             regions->sizes[region] > regions->sizes[home]))
            home = region;
    return home;
}

static void mark_cells(const Survey *survey) {
    SvPathLevel *level = survey->level;
    const SvPathMap *map = level->map;
    g_autofree guint8 *stands = g_malloc0(sv_path_cell_count(map));
    for (int y = 0; y < map->height; y++)
        SV_PATH_FOR_RUNS (run, survey->regions, y)
            memset(stands + sv_path_cell(map, (SvPathPoint){run->left, y}),
                   run->region == survey->home ? SV_PATH_REACHED : SV_PATH_CUT_OFF,
                   run->right - run->left);
    guint8 *reach = level->reach = sv_path_cover(map, stands, survey->size);
    guint tight = 0, cut_off = 0, reached = 0;
    const guint8 *costs = map->costs;
    for (gsize cell = 0, end = sv_path_cell_count(map); cell < end; cell++) {
        guint8 value = MAX(reach[cell], SV_PATH_IN_WALL + !!costs[cell]);
        reach[cell] = value;
        tight += value == SV_PATH_TOO_TIGHT;
        cut_off += value == SV_PATH_CUT_OFF;
        reached += value == SV_PATH_REACHED;
    }
    level->cells[SV_PATH_TOO_TIGHT] = tight;
    level->cells[SV_PATH_CUT_OFF] = cut_off;
    level->cells[SV_PATH_REACHED] = reached;
}

static void judge_marker(const Survey *survey, SvPathFinding *finding) {
    SvPathLevel *level = survey->level;
    SvPathArea area = sv_path_area_within(level->map, finding->marker.area);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            finding->reach =
                MAX(finding->reach, level->reach[sv_path_cell(level->map, (SvPathPoint){x, y})]);
    level->reached_markers += finding->reach == SV_PATH_REACHED;
    finding->has_nearest = finding->reach != SV_PATH_REACHED && finding->reach != SV_PATH_OUTSIDE &&
                           survey->home != SV_PATH_NO_REGION;
    if (finding->has_nearest)
        finding->nearest =
            sv_path_nearest_cell(survey->regions, survey->home, sv_path_area_middle(area));
}

static int compare_sizes(gconstpointer a, gconstpointer b, gpointer sizes) {
    return (int)((guint32 *)sizes)[*(const guint32 *)b] -
           (int)((guint32 *)sizes)[*(const guint32 *)a];
}

// The largest of the regions that are cut off, in order.
static GArray *choose_regions(const Survey *survey) {
    const SvPathRegions *regions = survey->regions;
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 region = 0, too_small = 0; region < regions->count; region++) {
        if (region != survey->home && regions->sizes[region] > too_small)
            g_array_append_val(chosen, region);
        if (chosen->len < 2 * SV_PATH_MOST_LISTED_REGIONS && region + 1 < regions->count)
            continue;
        g_array_sort_with_data(chosen, compare_sizes, regions->sizes);
        if (chosen->len > SV_PATH_MOST_LISTED_REGIONS) {
            g_array_set_size(chosen, SV_PATH_MOST_LISTED_REGIONS);
            too_small = regions->sizes[g_array_index(chosen, guint32, chosen->len - 1)];
        }
    }
    return chosen;
}

static void take_in_run(SvPathFinding *finding, const SvPathRun *run, int y) {
    SvPathArea *area = &finding->marker.area;
    if (!finding->cells) {
        *finding = (SvPathFinding){.point = {run->left, y}, SV_PATH_CUT_OFF};
        *area = sv_path_area_of(finding->point);
    }
    *area =
        (SvPathArea){MIN(area->left, run->left), area->top, MAX(area->right, run->right), y + 1};
    finding->cells += run->right - run->left;
}

static void list_regions(const Survey *survey) {
    SvPathLevel *level = survey->level;
    g_autoptr(GArray) chosen = choose_regions(survey);
    g_autofree guint16 *ranks = g_new0(guint16, survey->regions->count + 1);
    for (guint i = 0; i < chosen->len; i++)
        ranks[g_array_index(chosen, guint32, i)] = i + 1;
    g_array_set_size(level->findings, level->markers + chosen->len);
    for (int y = 0; y < level->map->height; y++)
        SV_PATH_FOR_RUNS (run, survey->regions, y)
            if (ranks[run->region])
                take_in_run(finding_at(level, level->markers + ranks[run->region] - 1), run, y);
    level->cut_off_regions = MAX(survey->regions->count, 1) - 1;
}

static SvOutcome run_job(SvJob *job, GError **error) {
    const SvPathWorld *world = sv_job_problem(job);
    int size = sv_path_unit_size(sv_job_options(job));
    sv_job_begin_phase(job, "find the regions");
    g_autoptr(SvPathMap) fitted = sv_path_map_for_unit(world->map, size);
    g_autoptr(SvPathRegions) regions = sv_path_regions_new(fitted);
    g_autoptr(SvPathLevel) level = new_level(world);
    Survey survey = {level, regions, .size = size};
    survey.home = elect_home(&survey, world->has_start);
    mark_cells(&survey);
    list_regions(&survey);
    for (guint i = 0; i < level->markers; i++) {
        if (sv_job_should_stop(job))
            return SV_OUTCOME_STOPPED;
        judge_marker(&survey, finding_at(level, i));
    }
    sv_job_begin_phase(job, "check");
    if (regions->count && !sv_path_check_region(fitted, regions, survey.home)) {
        sv_error_set(error, SV_ERROR_CHECK, (SvPlace){}, "the regions failed their check");
        return SV_OUTCOME_FAILED;
    }
    sv_job_set_work(job, "cells", level->cells[SV_PATH_REACHED]);
    if (level->reached_markers < level->markers)
        sv_job_miss(job);
    sv_job_set_answer(job, sv_path_level_ref(level), (GDestroyNotify)sv_path_level_unref);
    return SV_OUTCOME_DONE;
}

SvJob *sv_path_level_job(const SvPathWorld *world, const SvJobOptions *common,
                         const SvPathOptions *options) {
    static const SvSolver solver = {&sv_path_option_table, run_job};
    return sv_job_new(&solver, sv_path_world_copy(world), (GDestroyNotify)sv_path_world_free,
                      common, options);
}
