// Input past a limit of docs/limits.md is refused with a message, within 2 GB of memory.
#include "tests/support.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/resource.h>

#define XCSP3(variables, constraints)                                         \
    "<instance><variables>" variables "</variables><constraints>" constraints \
    "</constraints></instance>"
#define ONE "<var id='a'>0..1</var>"
#define MANY "<array id='x' size='[100000]'>0..1</array>"
#define PEP(formula) "s={H={m};structure=[m ]m;m={var={x};pr={" formula "->1|x};};}"
#define ARENA(items) "arena={size=(1000,1000);group g={model=s;" items "};}" PEP("x")
#define TMX(inside) "<map width='8192' height='8192' tilewidth='1' tileheight='1'>" inside "</map>"

enum { REPEATS = 100000 };

// What stands between two "@" is repeated, each time with its number in place of any "$".
static const struct {
    const char *command, *text, *message;
} cases[] = {
    {"csp", "<!DOCTYPE a [<!ENTITY a 'aa'><!ENTITY b '@&a;@'><!ENTITY c '@&b;@'>]><a>&c;</a>",
     "entity declarations"},
    {"sudoku", "<!DOCTYPE a [<!ENTITY a '@aa@'>]><opensudoku>@&a;@</opensudoku>",
     "entity declarations"},
    {"enps", "<!DOCTYPE a [<!ENTITY % a '@aa@'>]><membraneSystem/>", "entity declarations"},
    {"csp", "<!DOCTYPE a [<!ATTLIST b c CDATA '@c@'>]><a>@<b/>@</a>", "default attributes"},
    {"csp", "@<a>@", "nested 250 deep"},
    {"csp", XCSP3("<array id='x' size='[1000000][1000000]'>0..1</array>", ""), "4194304 cells"},
    {"csp", XCSP3("<array id='x' size='@[1]@'>0..1</array>", ""), "8 dimensions"},
    {"csp", XCSP3("@<array id='x$' size='[4000000]'>1</array>@", ""), "4194304 variables"},
    {"csp", XCSP3("<array id='@x@' size='[4000000]'>1</array>", ""), "spelt out"},
    {"csp", XCSP3("<var id='a'>0..9999999999999999999</var>", ""), "the limit is 2^62"},
    {"csp", XCSP3(ONE, "<intension>@not(@a@)@</intension>"), "nested more than 1000"},
    {"csp", XCSP3(MANY, "<allDifferent>@x[] @</allDifferent>"), "spelt out"},
    {"csp", XCSP3(MANY, "<group><allDifferent>%...</allDifferent><args>@x[] @</args></group>"),
     "4194304 items"},
    {"csp", XCSP3(MANY, "<slide><list collect='50000'>x[]</list><allEqual>%...</allEqual></slide>"),
     "spelt out"},
    {"csp", "var 1..2: a; constraint int_eq(@[@);", "nested more than 1000"},
    {"csp", "array [1..4000000000] of var 1..2: a;", "4194304 variables"},
    {"csp", "array [1..100000] of var 1..2: a; solve @:: hint(a) @satisfy;", "spelt out"},
    {"csp", "p edge 4000000000 1\n", "4194304 vertices"},
    {"sudoku", "@1234@", "longer than 256 KiB"},
    {"sudoku", "<opensudoku>@<game/><game/>@</opensudoku>", "hold no puzzle"},
    {"enps", PEP("@(@x@)@"), "nested 500 deep"},
    {"enps", PEP("@x+@x"), "5000 operators"},
    {"enps", "s={H={@m$,@};structure=@[m$ @", "nested 60 deep"},
    {"enps", ARENA("scatter=4e9;"), "between 0 and 16777216"},
    {"enps", ARENA("@scatter=1;@"), "1000 scatters"},
    {"bonds", "4000000000\n\nC 0 0 0\n", "from 0 to 20000000"},
    {"bonds", "100000\n\n@C 0 0 0\n@", "packed too closely"},
    {"bonds", "Entering Link 1 =\n@ Input orientation:\n@@ orientation:@", "no whole table"},
    {"path", "type octile\nheight 1000000000\nwidth 3\nmap\n...\n", "1 to 8192 cells"},
    {"path", TMX("@<layer/>@"), "536870912 cells"},
    {"path", TMX("<objectgroup name='walls'>@<object width='9000' height='9000'/>@</objectgroup>"),
     "536870912 cells"},
    {"path", TMX("<objectgroup><object name='a'/>@<object name='a'/>@</objectgroup>"),
     "100000 markers"},
    {"path", TMX("<tileset firstgid='1' source='input'/>"), "not a tileset"},
    {"path", TMX("<tileset firstgid='1' source='.'/>"), "is missing"},
    {"tiles", "@1 @", "the largest board is 5×5"},
    {"tiles", "@tile\n@", "10000 lines"},
};

static char *expand(const char *pattern) {
    g_auto(GStrv) parts = g_strsplit(pattern, "@", -1);
    GString *text = g_string_new(NULL);
    for (int i = 0; parts[i]; i++)
        for (int number = 0; number < (i % 2 ? REPEATS : 1); number++)
            for (const char *c = parts[i]; *c; c++)
                *c == '$' ? g_string_append_printf(text, "%d", number)
                          : (void)g_string_append_c(text, *c);
    return g_string_free(text, FALSE);
}

static void assert_refused(const char *command, const char *path, const char *message) {
    g_auto(SvTestRun) run = sv_test_cli(NULL, command, path, "--backend=cpu", "--threads=1",
                                        g_str_equal(command, "enps") ? "--steps=1" : NULL, NULL);
    sv_assert_contains(run.err, message);
    g_assert_cmpint(run.status, ==, 1);
}

static void test_huge_input(void) {
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = expand(cases[i].text);
        assert_refused(cases[i].command, sv_test_write("input", text, -1), cases[i].message);
    }
}

// So many MiB of one byte, in each of some streams end to end.
static const char *write_bomb(int (*add_filter)(struct archive *), char byte, int mebibytes,
                              int streams) {
    enum { MEBIBYTE = 1 << 20 };
    g_autofree char *filling = g_strnfill(MEBIBYTE, byte), *packed = g_malloc(MEBIBYTE);
    size_t used;
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    add_filter(archive);
    if (streams == 1)
        archive_write_set_options(archive, "compression-level=0");
    archive_write_set_format_raw(archive);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open_memory(archive, packed, MEBIBYTE, &used);
    archive_write_header(archive, entry);
    while (mebibytes--)
        archive_write_data(archive, filling, MEBIBYTE);
    archive_entry_free(entry);
    archive_write_free(archive);
    g_autoptr(GString) bomb = g_string_new(NULL);
    while (streams--)
        g_string_append_len(bomb, packed, (gssize)used);
    return sv_test_write("bomb", bomb->str, (gssize)bomb->len);
}

static void test_compression_bombs(void) {
    assert_refused("csp", write_bomb(archive_write_add_filter_gzip, ' ', 4, 1000), "500 times");
    assert_refused("enps", write_bomb(archive_write_add_filter_bzip2, ' ', 4, 1000), "500 times");
    assert_refused("tiles", write_bomb(archive_write_add_filter_xz, ' ', 4, 1000), "500 times");
    assert_refused("csp", write_bomb(archive_write_add_filter_lzma, ' ', 130, 1), "500 times");
    assert_refused("sudoku", write_bomb(archive_write_add_filter_gzip, '\n', 4, 1000), "no puzzle");
}

// Each text would be a problem of one variable if the other file were read.
static void test_xml_reads_no_other_file(void) {
    sv_test_write("part.xml", ONE, -1);
    sv_test_write("part.dtd", "<!ENTITY part \"" ONE "\">", -1);
    static const char *const texts[][2] = {
        {"<!DOCTYPE instance [<!ENTITY part SYSTEM 'HOME/part.xml'>]>" XCSP3("&part;", ""),
         "entity declarations"},
        {"<!DOCTYPE instance [<!ENTITY % d SYSTEM 'HOME/part.dtd'>%d;]>" XCSP3("&part;", ""),
         "entity declarations"},
        {"<!DOCTYPE instance SYSTEM 'HOME/part.dtd'>" XCSP3("&part;", ""), "not defined"},
        {XCSP3("<include xmlns='http://www.w3.org/2001/XInclude' href='HOME/part.xml'/>", ""),
         "not <include>"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GString) text = g_string_new(texts[i][0]);
        g_string_replace(text, "HOME", g_get_home_dir(), 0);
        assert_refused("csp", sv_test_write("input.xml", text->str, -1), texts[i][1]);
    }
}

int main(int count, char **arguments) {
#ifndef __SANITIZE_ADDRESS__ // which reserves terabytes
    const rlim_t bytes = (rlim_t)2000000 << 10;
    setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
#endif
    sv_test_init(&count, &arguments);
    g_test_add_func("/limits/huge-input", test_huge_input);
    g_test_add_func("/limits/compression-bombs", test_compression_bombs);
    g_test_add_func("/limits/xml-reads-no-other-file", test_xml_reads_no_other_file);
    return g_test_run();
}
