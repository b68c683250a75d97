// A full disk, a read-only folder, a kill, a closed pipe and Ctrl+C, as a shell brings them about.
#include "tests/support.h"

#define ENDLESS "solvarium-cli enps $EXAMPLES/enps/tanks.pep --steps 1e10"

// The script must leave ~/out as it finds it.
static void assert_old_file_is_whole(const char *script, const char *complaint) {
    g_autofree char *whole = g_strdup_printf("mkdir ~/in; cd ~/in; echo old >out; (%s); cat out; "
                                             "chmod +w .; rm -r ~/in",
                                             script);
    g_auto(SvTestRun) run = sv_test_shell(whole);
    sv_assert_contains(run.err, complaint);
    g_assert_cmpstr(run.out, ==, "old\n");
}

// To a program, a limit on a file's size is a disk that fills up.
static void test_full_disk(void) {
    assert_old_file_is_whole("trap '' XFSZ; ulimit -f 64; " ENDLESS " -o out", "cannot write");
    assert_old_file_is_whole("trap '' XFSZ; ulimit -f 1; solvarium-cli sudoku --generate 99 -o out",
                             "cannot write");
    g_auto(SvTestRun) run = sv_test_shell("solvarium-cli csp $EXAMPLES/csp/zebra.xml >/dev/full");
    g_assert_cmpint(run.status, ==, 1);
    sv_assert_contains(run.err, "No space left");
}

static void test_read_only_folder(void) {
    assert_old_file_is_whole(
        "chmod -w .; [ $(id -u) != 0 ] || as='setpriv --bounding-set -dac_override'; "
        "$as solvarium-cli csp $EXAMPLES/csp/zebra.xml -o out",
        "Permission denied");
}

static void test_kill(void) {
    assert_old_file_is_whole(
        ENDLESS " -o out & until grep -qs 'wchar: .......' /proc/$!/io; do sleep 0.01; done; "
                "kill -9 $!; wait $!; echo $? >&2",
        "137");
}

static void test_closed_pipe(void) {
    g_auto(SvTestRun) run = sv_test_shell(ENDLESS " | head -n 2");
    g_assert_cmpstr(run.err, ==, "");
    g_assert_true(g_str_has_prefix(run.out, "step,"));
    g_auto(SvTestRun) told = sv_test_shell("trap '' PIPE; " ENDLESS " | head -n 2");
    sv_assert_contains(told.err, "cannot write the output: Broken pipe");
}

// A shortest ruler of 14 marks takes hours to prove, and its first cost comes at once.
static void test_interrupt(void) {
    enum { MARKS = 14 };
    g_autoptr(GString) xml = g_string_new(NULL);
    g_string_printf(
        xml,
        "<instance format='XCSP3' type='COP'><variables><array id='x' size='[%d]'>0..300"
        "</array></variables><constraints><ordered><list>x[]</list><operator>lt</operator>"
        "</ordered><allDifferent>",
        MARKS);
    for (int i = 0; i < MARKS; i++)
        for (int j = 0; j < i; j++)
            g_string_append_printf(xml, " sub(x[%d],x[%d])", i, j);
    g_string_append_printf(xml,
                           "</allDifferent></constraints><objectives><minimize>x[%d]</minimize>"
                           "</objectives></instance>",
                           MARKS - 1);
    sv_test_write("ruler.xml", xml->str, -1);
    g_auto(SvTestRun) run =
        sv_test_shell("solvarium-cli csp ~/ruler.xml >~/out & "
                      "until grep -qs '^o ' ~/out; do sleep 0.01; done; "
                      "kill -INT $!; wait $!; status=$?; cat ~/out; exit $status");
    g_assert_cmpint(run.status, ==, 3);
    sv_assert_contains(run.out, "\nv <instantiation");
    sv_assert_contains(run.out, "s SATISFIABLE\nd INCOMPLETE");
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/faults/full-disk", test_full_disk);
    g_test_add_func("/faults/read-only-folder", test_read_only_folder);
    g_test_add_func("/faults/kill", test_kill);
    g_test_add_func("/faults/closed-pipe", test_closed_pipe);
    g_test_add_func("/faults/ctrl-c", test_interrupt);
    return g_test_run();
}
