// Times Solvarium beside its peers, from tables of shell commands. docs/performance.md describes
// the tables and holds the figures.
#include "engine/core/output.h"
#include "kernels/runtime/cpu.h"

#include <gio/gio.h>
#include <math.h>

enum { TIMED_OUT_STATUS = 124 };

static int runs = 3, limit_seconds = 60;
static char *match;

typedef struct {
    double seconds;
    const char *trouble; // NULL for a good run
} Timing;

typedef struct {
    GKeyFile *table;
    const char *name;
} Case;

static char *setting(const Case *bench, const char *prefix, const char *who) {
    g_autofree char *key = g_strjoin(" ", prefix, who, NULL);
    return g_key_file_get_value(bench->table, bench->name, key, NULL);
}

// Standard output and standard error are read together. A variable that is not set is a failure.
static int run_shell(const char *command, char **output) {
    g_autofree char *limit = g_strdup_printf("%d", limit_seconds);
    g_autoptr(GSubprocess) shell =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, NULL,
                         "timeout", limit, "sh", "-uc", command, NULL);
    if (!shell || !g_subprocess_communicate_utf8(shell, NULL, NULL, output, NULL, NULL))
        return -1;
    return g_subprocess_get_if_exited(shell) ? g_subprocess_get_exit_status(shell) : -1;
}

static gboolean find(const char *pattern, const char *output, double *number) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!regex || !g_regex_match(regex, output, 0, &found))
        return FALSE;
    g_autofree char *digits = number ? g_match_info_fetch(found, 1) : NULL;
    if (digits)
        *number = g_ascii_strtod(digits, NULL);
    return TRUE;
}

static Timing time_once(const Case *bench, const char *who) {
    g_autofree char *command = setting(bench, "run", who);
    g_autofree char *expected = setting(bench, "expect", NULL);
    g_autofree char *own_clock = setting(bench, "seconds", who);
    g_autofree char *output = NULL;
    double start = sv_now();
    int status = run_shell(command, &output);
    Timing timing = {sv_now() - start};
    if (status == TIMED_OUT_STATUS)
        timing.trouble = "over the limit";
    else if (!output || (expected ? !find(expected, output, NULL) : status != 0))
        timing.trouble = status == 0 ? "wrong answer" : "not run";
    else if (own_clock && !find(own_clock, output, &timing.seconds))
        timing.trouble = "printed no time";
    return timing;
}

// Long runs vary little, and are not repeated.
static Timing time_best(const Case *bench, const char *who) {
    Timing best = time_once(bench, who);
    for (int i = 1; i < runs && !best.trouble && best.seconds < 3; i++) {
        Timing next = time_once(bench, who);
        best = next.trouble || next.seconds < best.seconds ? next : best;
    }
    return best;
}

static void run_case(const Case *bench) {
    printf("%s\n", bench->name);
    g_autofree char *prepare = setting(bench, "prepare", NULL);
    g_autofree char *complaint = NULL;
    if (prepare && run_shell(prepare, &complaint) != 0) {
        printf("  not prepared: %s\n", complaint ? g_strchomp(complaint) : "");
        return;
    }
    g_auto(GStrv) keys = g_key_file_get_keys(bench->table, bench->name, NULL, NULL);
    double first = NAN;
    gboolean is_first = TRUE;
    for (char **key = keys; *key; key++) {
        if (!g_str_has_prefix(*key, "run "))
            continue;
        const char *who = *key + strlen("run ");
        Timing timing = time_best(bench, who);
        g_autofree char *time = sv_format_seconds(timing.seconds);
        printf("  %-28s %s", who, timing.trouble ? timing.trouble : time);
        if (!timing.trouble && is_first)
            first = timing.seconds;
        else if (!timing.trouble && !isnan(first))
            printf("  %.1fx", timing.seconds / first);
        putchar('\n');
        fflush(stdout);
        is_first = FALSE;
    }
}

int main(int count, char **arguments) {
    const GOptionEntry entries[] = {
        {"match", 0, 0, G_OPTION_ARG_STRING, &match, "Only the cases whose name matches", "REGEX"},
        {"runs", 0, 0, G_OPTION_ARG_INT, &runs, "Take the best of this many runs (3)", "N"},
        {"limit", 0, 0, G_OPTION_ARG_INT, &limit_seconds, "Seconds that a run may take (60)", "N"},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("TABLE.ini...");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_parse(context, &count, &arguments, &error);
    g_setenv("CLI", "build/app/solvarium-cli", FALSE);
    g_setenv("WORK", "build/bench", FALSE);
    g_mkdir_with_parents(g_getenv("WORK"), 0777);
    for (int i = 1; i < count && !error; i++) {
        g_autoptr(GKeyFile) table = g_key_file_new();
        g_key_file_load_from_file(table, arguments[i], G_KEY_FILE_NONE, &error);
        g_auto(GStrv) names = g_key_file_get_groups(table, NULL);
        for (char **name = names; *name; name++)
            if (!match || find(match, *name, NULL))
                run_case(&(Case){table, *name});
    }
    if (error)
        fprintf(stderr, "solvarium-bench: %s\n", error->message);
    return error != NULL;
}
