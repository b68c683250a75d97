// Times Solvarium beside its peers, from tables of shell commands, and writes the figures into
// docs/performance.md, which describes the tables. tests/bench/run starts it.
#include "engine/core/output.h"
#include "kernels/runtime/cpu.h"
#include "tests/bench/page.h"
#include "tests/bench/timing.h"

#include <string.h>

static int runs = 3, limit_seconds = 60;
static char *match, *page_path, *remark;
static SvBenchPage page;
static char machine;

typedef struct {
    GKeyFile *table;
    const char *table_name, *group, *each;
} Case;

typedef struct {
    SvTiming timing;
    const char *trouble; // NULL for a good run, and for one that reached the limit
} Outcome;

// The pattern's first group, or NULL if it does not match.
static char *find(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, text, 0, &found) ? g_match_info_fetch(found, 1) : NULL;
}

// The sum of the pattern's first group over all its matches, or -1 if there is none.
static double add_up(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    double sum = -1;
    for (gboolean more = g_regex_match(regex, text, 0, &found); more;
         more = g_match_info_next(found, NULL)) {
        g_autofree char *number = g_match_info_fetch(found, 1);
        sum = MAX(sum, 0) + g_ascii_strtod(number, NULL);
    }
    return sum;
}

static char *fill_in(const Case *bench, const char *text) {
    GString *filled = g_string_new(text);
    g_string_replace(filled, "$EACH", bench->each, 0);
    return g_string_free(filled, FALSE);
}

// The value of "KEY" or of "KEY PEER", or NULL.
static char *setting(const Case *bench, const char *key, const char *peer) {
    g_autofree char *name = g_strjoin(" ", key, peer, NULL);
    g_autofree char *value = g_key_file_get_value(bench->table, bench->group, name, NULL);
    return value ? fill_in(bench, value) : NULL;
}

static Outcome time_once(const char *command, const char *expected, const char *clock) {
    g_autoptr(GString) printed = g_string_new(NULL);
    Outcome outcome = {sv_time_command(command, limit_seconds, expected != NULL, printed)};
    if (outcome.timing.timed_out)
        return outcome;
    if (clock)
        outcome.timing.seconds = add_up(clock, printed->str);
    if (expected ? !g_regex_match_simple(expected, printed->str, G_REGEX_RAW, 0)
                 : !outcome.timing.succeeded)
        outcome.trouble = outcome.timing.succeeded ? "wrong answer" : "did not run";
    else if (outcome.timing.seconds < 0)
        outcome.trouble = "printed no time";
    if (outcome.trouble)
        printf("  %s: %s: %.*s\n", command, outcome.trouble, (int)strcspn(printed->str, "\n"),
               printed->str);
    return outcome;
}

// Long runs vary little, and are not repeated. Very short ones vary most.
static Outcome time_best(const char *command, const char *expected, const char *clock) {
    double start = sv_now();
    Outcome best = time_once(command, expected, clock);
    double once = sv_now() - start;
    int tries = once < 0.05 ? 5 * runs : runs;
    for (int i = 1; i < tries && once < 2 && !best.trouble; i++) {
        Outcome next = time_once(command, expected, clock);
        best = next.trouble || next.timing.seconds < best.timing.seconds ? next : best;
    }
    return best;
}

static Outcome time_ours(const Case *bench, const char *more_options) {
    g_autofree char *run = setting(bench, "run", NULL);
    g_autofree char *command = g_strjoin(" ", run, more_options, NULL);
    g_autofree char *expected = setting(bench, "expect", NULL);
    g_autofree char *clock = setting(bench, "clock", NULL);
    return time_best(command, expected, clock);
}

static Outcome time_peer(const Case *bench, const char *peer) {
    g_autofree char *command = setting(bench, "peer", peer);
    g_autofree char *expected = setting(bench, "expect", NULL);
    g_autofree char *clock = setting(bench, "clock", peer);
    return time_best(command, expected, clock);
}

static void append_time(GString *text, SvTiming timing) {
    g_autofree char *time = sv_format_seconds(timing.seconds);
    g_string_append_printf(text, "%s%s", timing.timed_out ? "over " : "", time);
}

// FALSE if there is no time to add, and the page's old row has one, so that it should stay.
static gboolean add_beside(GString *row, const char *old_row, const char *who, Outcome theirs,
                           SvTiming ours) {
    g_autofree char *name = g_strdup_printf(" %s ", who);
    if (theirs.trouble)
        return !old_row || !strstr(old_row, name);
    g_string_append_printf(row, "%s%s", g_str_has_suffix(row->str, "|") ? "" : ",", name);
    append_time(row, theirs.timing);
    double ratio = theirs.timing.seconds / ours.seconds;
    int decimals = (ratio < 20) + (ratio < 2) + (ratio < 0.1);
    if (!ours.timed_out && ours.seconds > 0)
        g_string_append_printf(row, " (%.*fx)", decimals, ratio);
    return TRUE;
}

static gboolean add_others(const Case *bench, GString *row, const char *old_row, SvTiming ours) {
    gboolean is_whole = TRUE;
    g_auto(GStrv) keys = g_key_file_get_keys(bench->table, bench->group, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *peer = find("^peer (.*)", *key);
        if (peer)
            is_whole &= add_beside(row, old_row, peer, time_peer(bench, peer), ours);
    }
    g_auto(GStrv) also = g_key_file_get_string_list(bench->table, bench->group, "also", NULL, NULL);
    for (char **options = also; options && *options; options++) {
        g_autofree char *who = g_strdup_printf("`%s`", *options);
        is_whole &= add_beside(row, old_row, who, time_ours(bench, *options), ours);
    }
    g_autofree char *files = setting(bench, "floor", NULL);
    g_autofree char *reading = g_strconcat("cat ", files, NULL);
    if (files)
        add_beside(row, NULL, "floor", time_best(reading, NULL, NULL), ours);
    double target = g_key_file_get_double(bench->table, bench->group, "target", NULL);
    if (target > 0)
        add_beside(row, NULL, "target", (Outcome){{target}}, ours);
    return is_whole;
}

static char *describe_machine(void) {
    g_autoptr(GString) about = g_string_new(NULL);
    sv_time_command("grep 'model name' /proc/cpuinfo; solvarium-cli devices", 60, TRUE, about);
    g_autofree char *processor = find("^model name\\s*: (.*)", about->str);
    g_autofree char *vectors = find("(\\w+) vectors", about->str);
    g_autofree char *gpu = find("^GPU 0: ([^,]*)", about->str);
    return g_strdup_printf("%s, %d cores, %s; %s%s%s | " SV_VERSION, processor ?: "A processor",
                           sv_cpu_count(), vectors, gpu ?: "no GPU", remark ? "; " : "",
                           remark ?: "");
}

// Our command as the page shows it: without the program, what comes before it, or any folders.
static char *shorten(const char *command) {
    g_autofree char *arguments =
        find("(?:solvarium-cli|bench-window|(?=fzn-solvarium)) ?([^;>|]*[^;>| ])", command);
    g_autoptr(GRegex) noise = g_regex_new("\\$[A-Z]+/(\\w+/)?| --stats", 0, 0, NULL);
    return g_regex_replace(noise, arguments, -1, 0, "", 0, NULL);
}

static gboolean run_case(const Case *bench, GError **error) {
    g_autofree char *name = fill_in(bench, bench->group);
    const char *old_row = page_path ? sv_bench_page_seek(&page, bench->table_name, name) : NULL;
    if (match && !g_regex_match_simple(match, name, 0, 0))
        return TRUE;
    printf("%s\n", name);
    g_autofree char *prepare = setting(bench, "prepare", NULL);
    g_autoptr(GString) printed = g_string_new(NULL);
    if (prepare && !sv_time_command(prepare, 10 * limit_seconds, FALSE, printed).succeeded) {
        printf("  not prepared: %s\n", g_strchomp(printed->str));
        return TRUE;
    }
    Outcome ours = time_ours(bench, NULL);
    if (ours.trouble)
        return TRUE;
    g_autoptr(GString) row = g_string_new(NULL);
    append_time(row, ours.timing);
    if (ours.timing.timed_out)
        g_string_append(row, " | |");
    else
        g_string_append_printf(row, " | %zu MB |", ours.timing.peak_bytes / 1000000);
    gboolean is_whole = add_others(bench, row, old_row, ours.timing);
    printf("  %s%s\n", row->str, is_whole ? "" : "; the page keeps its fuller row");
    if (!page_path || !is_whole)
        return TRUE;
    g_autofree char *command = setting(bench, "run", NULL);
    g_autofree char *shown = shorten(command);
    g_autofree char *whole =
        g_strdup_printf("| %s | %s | %c | `%s` |", name, row->str, machine, shown);
    sv_bench_page_put(&page, whole);
    return sv_bench_page_save(&page, page_path, error);
}

static gboolean run_group(Case bench, GError **error) {
    g_autofree char *list = g_key_file_get_value(bench.table, bench.group, "each", NULL);
    g_auto(GStrv) values = g_strsplit(list ?: "-", ";", -1);
    for (char **value = values; *value; value++) {
        bench.each = *value;
        if (!run_case(&bench, error))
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
        {"page", 0, 0, G_OPTION_ARG_FILENAME, &page_path, "Write the rows into this page", "FILE"},
        {"remark", 0, 0, G_OPTION_ARG_STRING, &remark, "What else to say of this machine", "TEXT"},
        {},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("TABLE.ini...");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (g_option_context_parse(context, &count, &arguments, &error) && page_path &&
        sv_bench_page_load(&page, page_path, &error)) {
        g_autofree char *description = describe_machine();
        machine = sv_bench_page_machine(&page, description);
    }
    setlinebuf(stdout);
    for (int i = 1; i < count && !error; i++)
        run_table(arguments[i], &error);
    if (error)
        fprintf(stderr, "solvarium-bench: %s\n", error->message);
    return error != NULL;
}
