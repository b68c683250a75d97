// Times Solvarium beside its peers, from tables of shell commands, and writes the figures into
// docs/performance.md, which describes the tables.
#include "engine/core/output.h"
#include "kernels/runtime/cpu.h"
#include "tests/bench/page.h"
#include "tests/bench/timing.h"

#include <string.h>

static int runs = 3, limit_seconds = 60;
static char *match, *page_path, *remark;
static SvBenchPage page;

typedef struct {
    GKeyFile *table;
    const char *table_name, *group;
    char *name;
} Case;

typedef struct {
    SvTiming timing;
    const char *trouble; // NULL for a good run, and for one that reached the limit
} Outcome;

static char *setting(const Case *bench, const char *prefix, const char *who) {
    g_autofree char *key = g_strjoin(" ", prefix, who, NULL);
    return g_key_file_get_value(bench->table, bench->group, key, NULL);
}

// The pattern's first group, or its whole match if it has none; NULL if it does not match.
static char *find(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!regex || !g_regex_match(regex, text, 0, &found))
        return NULL;
    return g_match_info_fetch(found, g_regex_get_capture_count(regex) > 0);
}

static char *replace(const char *pattern, const char *text, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static Outcome time_once(const char *command, const char *expected, const char *own_clock) {
    g_autoptr(GString) printed = g_string_new(NULL);
    Outcome outcome = {sv_time_command(command, limit_seconds, printed)};
    g_autofree char *answer = expected ? find(expected, printed->str) : NULL;
    g_autofree char *seconds = own_clock ? find(own_clock, printed->str) : NULL;
    if (outcome.timing.timed_out)
        return outcome;
    if (expected ? !answer : !outcome.timing.succeeded)
        outcome.trouble = outcome.timing.succeeded ? "wrong answer" : "not run";
    else if (own_clock && !seconds)
        outcome.trouble = "printed no time";
    else if (own_clock)
        outcome.timing.seconds = g_ascii_strtod(seconds, NULL);
    return outcome;
}

// Long runs vary little, and are not repeated. Very short ones vary most.
static Outcome time_best(const char *command, const char *expected, const char *own_clock) {
    double start = sv_now();
    Outcome best = time_once(command, expected, own_clock);
    double once = sv_now() - start;
    for (int left = once > 3      ? 0
                    : once > 0.05 ? runs - 1
                                  : 5 * runs - 1;
         left > 0 && !best.trouble; left--) {
        Outcome next = time_once(command, expected, own_clock);
        best = next.trouble || next.timing.seconds < best.timing.seconds ? next : best;
    }
    return best;
}

static Outcome time_run(const Case *bench, const char *who) {
    g_autofree char *command = setting(bench, "run", who);
    g_autofree char *expected = setting(bench, "expect", NULL);
    g_autofree char *own_clock = setting(bench, "seconds", who);
    return time_best(command, expected, own_clock);
}

static void append_time(GString *text, SvTiming timing) {
    g_autofree char *time = sv_format_seconds(timing.seconds);
    g_string_append_printf(text, "%s%s", timing.timed_out ? "over " : "", time);
}

static void append_beside(GString *text, const char *who, SvTiming theirs, SvTiming ours) {
    g_string_append_printf(text, "%s%s ", text->len ? ", " : "", who);
    append_time(text, theirs);
    double ratio = theirs.seconds / ours.seconds;
    if (!ours.timed_out && ours.seconds > 0)
        g_string_append_printf(text, " (%.*fx)",
                               ratio < 0.1 ? 3
                               : ratio < 2 ? 2
                                           : ratio < 20,
                               ratio);
}

// From our program's name up to the first redirection or pipe, without the folders.
static char *shorten(const char *command) {
    g_autofree char *ours =
        find("(?:\\$CLI |\\$WINDOW |\\$CLI\\)/)(.*?)(?: 2?>| \\||;|$)", command);
    g_autofree char *each = replace("\\$EACH", ours ? ours : command, g_getenv("EACH"));
    return replace("\\$[A-Z]+/|resources/examples/\\w+/| --stats", each, "");
}

static char *describe_machine(void) {
    g_autofree char *about = NULL;
    g_file_get_contents("/proc/cpuinfo", &about, NULL, NULL);
    g_autofree char *processor = find("^model name\\s*: (.*)", about ? about : "");
    g_autoptr(GString) devices = g_string_new(NULL);
    sv_time_command("$CLI devices", limit_seconds, devices);
    g_autofree char *gpu = find("^GPU 0: ([^,]*)", devices->str);
    return g_strdup_printf("%s, %d cores, %s%s%s", processor ? processor : "A processor",
                           sv_cpu_count(), gpu ? gpu : "no GPU", remark ? "; " : "",
                           remark ? remark : "");
}

// A row that has a peer or a device that this run lacked is worth more than the new one.
static gboolean would_lose(const Case *bench, const char *who) {
    const char *row = page_path ? sv_bench_page_row(&page, bench->table_name, bench->name) : NULL;
    g_autofree char *quoted = g_regex_escape_string(who, -1);
    g_autofree char *pattern = g_strdup_printf("[|,] %s (over|fails|[0-9])", quoted);
    return row && g_regex_match_simple(pattern, row, 0, 0);
}

// Times all but the first run, then the floor. FALSE if the page's row should stay.
static gboolean time_others(const Case *bench, char **keys, SvTiming ours, GString *beside) {
    gboolean is_whole = TRUE;
    for (char **key = keys; *key; key++) {
        if (!g_str_has_prefix(*key, "run "))
            continue;
        const char *who = *key + strlen("run ");
        Outcome theirs = time_run(bench, who);
        if (theirs.trouble) {
            printf("  %s: %s\n", who, theirs.trouble);
            is_whole &= !would_lose(bench, who);
        } else {
            append_beside(beside, who, theirs.timing, ours);
        }
    }
    g_autofree char *files = setting(bench, "floor", NULL);
    g_autofree char *reading = files ? g_strdup_printf("cat %s >/dev/null", files) : NULL;
    Outcome floor = files ? time_best(reading, NULL, NULL) : (Outcome){};
    if (files && !floor.trouble)
        append_beside(beside, "floor", floor.timing, ours);
    double target = g_key_file_get_double(bench->table, bench->group, "target", NULL);
    if (target > 0)
        append_beside(beside, "target", (SvTiming){target}, ours);
    return is_whole;
}

static gboolean run_case(const Case *bench, GError **error) {
    g_auto(GStrv) keys = g_key_file_get_keys(bench->table, bench->group, NULL, NULL);
    char **first = keys;
    while (*first && !g_str_has_prefix(*first, "run "))
        first++;
    if (!*first)
        return sv_fail(error, SV_ERROR_INPUT, "[%s] has no run", bench->group);
    printf("%s\n", bench->name);
    g_autofree char *prepare = setting(bench, "prepare", NULL);
    Outcome prepared = prepare ? time_once(prepare, NULL, NULL) : (Outcome){};
    Outcome ours = prepared.trouble || prepared.timing.timed_out
                       ? (Outcome){.trouble = "not prepared"}
                       : time_run(bench, *first + strlen("run "));
    if (ours.trouble) {
        printf("  %s\n", ours.trouble);
        return TRUE;
    }
    g_autoptr(GString) beside = g_string_new(NULL);
    gboolean is_whole = time_others(bench, first + 1, ours.timing, beside);
    g_autofree char *command = setting(bench, *first, NULL);
    g_autofree char *shown = shorten(command);
    g_autoptr(GString) cells = g_string_new(NULL);
    append_time(cells, ours.timing);
    g_string_append_printf(cells, " | %zu MB | %s", ours.timing.peak_bytes / 1000000, beside->str);
    printf("  %s\n", cells->str);
    if (!page_path || !is_whole)
        return TRUE;
    static char *machine;
    machine = machine ? machine : describe_machine();
    g_string_append_printf(cells, " | %c | `%s`", sv_bench_page_machine(&page, machine), shown);
    sv_bench_page_put(&page, bench->table_name, bench->name, cells->str);
    return sv_bench_page_save(&page, page_path, error);
}

// A group with `each` is a case for each of its values, which is $EACH in its name and commands.
static gboolean run_group(Case bench, GError **error) {
    g_autofree char *list = setting(&bench, "each", NULL);
    g_auto(GStrv) values = g_strsplit(list ? list : "-", ";", -1);
    for (char **value = values; *value; value++) {
        g_setenv("EACH", *value, TRUE);
        g_autofree char *name = bench.name = replace("\\$EACH", bench.group, *value);
        if ((!match || g_regex_match_simple(match, name, 0, 0)) && !run_case(&bench, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run_table(const char *path, GError **error) {
    g_autoptr(GKeyFile) table = g_key_file_new();
    if (!g_key_file_load_from_file(table, path, G_KEY_FILE_NONE, error))
        return FALSE;
    g_autofree char *table_name = g_path_get_basename(path);
    g_auto(GStrv) groups = g_key_file_get_groups(table, NULL);
    for (char **group = groups; *group; group++)
        if (!run_group((Case){table, table_name, *group}, error))
            return FALSE;
    return TRUE;
}

int main(int count, char **arguments) {
    const GOptionEntry entries[] = {
        {"match", 0, 0, G_OPTION_ARG_STRING, &match, "Only the cases whose name matches", "REGEX"},
        {"runs", 0, 0, G_OPTION_ARG_INT, &runs, "Take the best of this many runs (3)", "N"},
        {"limit", 0, 0, G_OPTION_ARG_INT, &limit_seconds, "Seconds that a run may take (60)", "N"},
        {"update", 0, 0, G_OPTION_ARG_FILENAME, &page_path, "Write the rows into this page",
         "FILE"},
        {"remark", 0, 0, G_OPTION_ARG_STRING, &remark, "What else to say of this machine", "TEXT"},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("TABLE.ini...");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (g_option_context_parse(context, &count, &arguments, &error) && page_path)
        sv_bench_page_load(&page, page_path, &error);
    setlinebuf(stdout);
    g_setenv("CLI", "build/app/solvarium-cli", FALSE);
    g_setenv("WINDOW", "build/tests/bench/bench-window", FALSE);
    g_setenv("BARE_WINDOW", "build/tests/bench/bench-bare-window", FALSE);
    g_setenv("WORK", "build/bench", FALSE);
    g_mkdir_with_parents(g_getenv("WORK"), 0777);
    g_autofree char *work = g_canonicalize_filename(g_getenv("WORK"), NULL);
    g_setenv("XDG_CACHE_HOME", work, TRUE);
    for (int i = 1; i < count && !error; i++)
        run_table(arguments[i], &error);
    if (error)
        fprintf(stderr, "solvarium-bench: %s\n", error->message);
    return error != NULL;
}
