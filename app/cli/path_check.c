// solvarium-cli path --check
#include "app/cli/path.h"

#include "engine/path/formats.h"
#include "engine/path/report.h"

// In the words of a compiler, so that a build's log and an editor lead to the place.
static void complain(const SvPathFinding *finding, const char *file) {
    static const char *const faults[] = {"is outside the map", "is in a wall",
                                         "is where the unit does not fit", "is cut off"};
    g_autofree char *nearest = g_strdup_printf("; the nearest reachable cell is %d,%d",
                                               finding->nearest.x, finding->nearest.y);
    g_autoptr(GError) error = NULL;
    sv_error_set(&error, SV_ERROR_INPUT, finding->marker.place, "\"%s\" at %d,%d %s%s",
                 finding->marker.name, finding->point.x, finding->point.y, faults[finding->reach],
                 finding->has_nearest ? nearest : "");
    sv_cli_fail(error, file);
}

static void tell(const SvPathLevel *level, const char *file) {
    for (guint i = 0; i < level->markers; i++)
        if (g_array_index(level->findings, SvPathFinding, i).reach != SV_PATH_REACHED)
            complain(&g_array_index(level->findings, SvPathFinding, i), file);
    fprintf(stderr, "%s: %u of %u markers can be reached", file, level->reached_markers,
            level->markers);
    if (level->cut_off_regions)
        fprintf(stderr, "; %u region%s of %u cells %s cut off", level->cut_off_regions,
                level->cut_off_regions > 1 ? "s" : "", level->cells[SV_PATH_CUT_OFF],
                level->cut_off_regions > 1 ? "are" : "is");
    fputc('\n', stderr);
}

// With nothing to reach, a build would pass for no reason.
static SvJob *new_job(const SvCli *cli, const SvPathRequest *request, const char *file,
                      GError **error) {
    g_autoptr(SvPathWorld) world = sv_path_load(file, error);
    if (!world || !sv_path_request_place(request, world, error))
        return NULL;
    if (sv_path_world_can_be_checked(world))
        return sv_path_level_job(world, &cli->common, &request->options);
    sv_error_set(error, SV_ERROR_INPUT, (SvPlace){},
                 "a check needs two markers or more: name objects in Tiled, or give --marker "
                 "NAME=X,Y");
    return NULL;
}

static SvExit check(SvCli *cli, const SvPathRequest *request, const char *file,
                    SvPathReport *report, GString *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvJob) job = new_job(cli, request, file, &error);
    if (!job)
        return sv_cli_fail(error, file);
    if (cli->design)
        return sv_cli_experiment(cli, g_steal_pointer(&job), file);
    sv_cli_run(cli, job, NULL, NULL);
    const SvPathLevel *level = sv_job_answer(job);
    if (!level)
        return sv_job_error(job) ? sv_cli_fail(sv_job_error(job), file) : SV_EXIT_STOPPED;
    sv_path_report_level(report, text, level, file);
    tell(level, file);
    return level->reached_markers == level->markers ? SV_EXIT_ANSWERED : SV_EXIT_FAILED;
}

SvExit sv_path_check_levels(SvCli *cli, const SvPathRequest *request) {
    for (char **file = cli->files; *file; file++)
        if (sv_output_replaces(cli->output_path, *file))
            return sv_cli_misuse("%s is a map; give -o another name", *file);
    g_autoptr(GString) text = g_string_new(NULL);
    SvPathReport report = {sv_path_layout_of(cli) == SV_PATH_JSON ? SV_PATH_JSON : SV_PATH_CSV,
                           .is_of_levels = TRUE};
    sv_path_report_begin(&report, text);
    SvExit worst = SV_EXIT_ANSWERED;
    for (char **file = cli->files; *file && worst <= SV_EXIT_FAILED; file++) {
        SvExit status = check(cli, request, *file, &report, text);
        worst = MAX(worst, status);
    }
    sv_path_report_end(&report, text);
    g_autoptr(GError) error = NULL;
    if (report.written && !sv_output_save(cli->output_path, text->str, text->len, &error))
        return sv_cli_fail(error, NULL);
    return worst;
}
