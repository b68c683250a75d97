// The scenarios, and running a command with its output caught.
#include "tests/faults/scenarios.h"

#include "app/cli/cli.h"

#include <fcntl.h>
#include <unistd.h>

const SvScenario sv_scenarios[] = {
    {"csp csp/zebra.xml --method fc --consistency ac"},
    {"csp csp/australia.xml --method fla --count --consistency pc"},
    {"csp csp/australia.xml --method bt --count"},
    {"csp queens.xml --method fc --count"},
    {"csp queens.xml --method cp --count"},
    {"csp csp/send-more-money.xml --method fla --all"},
    {"csp csp/golomb.xml", .varies = TRUE},
    {"csp csp/golomb.xml --method sat", .varies = TRUE},
    {"csp csp/timetable.xml --explain", .varies = TRUE},
    {"sudoku sudoku/sixty-puzzles.sdm --rate"},
    {"sudoku sudoku/sixteen.sdk --count"},
    {"sudoku sudoku/killer.sdk --analyse"},
    {"sudoku sudoku/easy.sdk --method ga --populations 16 --migration 20"},
    {"sudoku sudoku/easy.sdk --method ga --populations 16 --runs 3 --summary", .varies = TRUE},
    {"sudoku --generate 20"},
    {"bonds bonds/medicines.xyz"},
    {"bonds cage.xyz --method tutte"},
    {"bonds cage.xyz --skip-sweep"},
    {"enps enps/thermostat.pep --steps 40"},
    {"enps enps/thermostat.pep --steps 40 --precision single --sweep wanted=0:30:50"},
    {"enps enps/seek.arena --steps 10 --last"},
    {"enps enps/seek.arena --steps 10 --sweep gain=1,2 --repeats 2"},
    {"path caves.map caves.scen --method astar"},
    {"path caves.map caves.scen --method dijkstra"},
    {"path caves.map caves.scen --method jps"},
    {"path caves.map caves.scen --method graph"},
    {"path caves.map --method flow --to 1,1 --spread tiles --units 50"},
    {"path caves.map --method flow --to 1,1 --spread dijkstra"},
    {"path caves.map caves.scen --runs 2 --summary", .varies = TRUE},
    {"tiles tiles/hardest-eight.tiles --tables small", .varies = TRUE},
    {"tiles tiles/hardest-eight.tiles --heuristic conflict", .varies = TRUE},
    {"tiles tiles/hardest-eight.tiles --method astar --memory 64", .varies = TRUE},
    {NULL},
};

static void write_queens(int size) {
    g_autoptr(GString) xml = g_string_new(NULL);
    g_string_printf(xml,
                    "<instance format='XCSP3' type='CSP'><variables><array id='q' size='[%d]'>"
                    "1..%d</array></variables><constraints>",
                    size, size);
    for (int i = 0; i < size; i++)
        for (int j = 0; j < i; j++)
            g_string_append_printf(
                xml, "<intension>and(ne(q[%d],q[%d]),ne(dist(q[%d],q[%d]),%d))</intension>", i, j,
                i, j, i - j);
    sv_test_write("queens.xml", g_string_append(xml, "</constraints></instance>")->str, -1);
}

static void write_map(int side) {
    g_autoptr(GString) map = g_string_new(NULL), queries = g_string_new("version 1\n");
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_string_printf(map, "type octile\nheight %d\nwidth %d\nmap\n", side, side);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++)
            g_string_append_c(map, x > 2 && x < side - 2 && g_rand_double(dice) < 0.2 ? '@' : '.');
        g_string_append_c(map, '\n');
        if (y % 8 == 0)
            g_string_append_printf(queries, "0\tcaves.map\t%d\t%d\t0\t%d\t%d\t%d\t0\n", side, side,
                                   y, side - 1, side - 1 - y);
    }
    sv_test_write("caves.map", map->str, -1);
    sv_test_write("caves.scen", queries->str, -1);
}

void sv_scenarios_prepare(void) {
    g_auto(SvTestRun) copied = sv_test_shell("cp -r $EXAMPLES/* ~");
    g_assert_cmpint(copied.status, ==, 0);
    g_assert_cmpint(chdir(g_get_home_dir()), ==, 0);
    write_queens(8);
    write_map(48);
    g_auto(SvTestRun) built = sv_scenario_run(&(SvScenario){"bonds --build fullerene:2,1"}, "");
    sv_test_write("cage.xyz", built.out, -1);
}

// Gives a copy of what the descriptor was.
static int redirect(int descriptor, const char *path) {
    int before = dup(descriptor), file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    fflush(NULL);
    dup2(file, descriptor);
    close(file);
    return before;
}

SvTestRun sv_scenario_run(const SvScenario *scenario, const char *more_options) {
    g_autofree char *line = g_strchomp(g_strjoin(" ", scenario->command, more_options, NULL));
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_test_message("%s", line);
    int out = redirect(STDOUT_FILENO, "out"), err = redirect(STDERR_FILENO, "err");
    SvCli cli = {};
    SvExit status = sv_cli_dispatch(&cli, words);
    sv_cli_clear(&cli);
    fflush(NULL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    close(out);
    close(err);
    SvTestRun run = {sv_test_read("out"), sv_test_read("err"), status};
    // A count shows whichever solution came first.
    const char *rest =
        g_str_has_prefix(run.out, "v ") && strstr(line, "--count") ? strchr(run.out, '\n') : NULL;
    if (rest)
        memmove(run.out, rest + 1, strlen(rest));
    return run;
}
