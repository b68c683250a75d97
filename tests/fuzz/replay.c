// Feeds each parser the files in its folder of cases/: the fuzzer's seeds, and the smallest case of
// each fault that it has found. Those named "bad-..." must be refused, and the others accepted.
#include "tests/fuzz/parsers.h"
#include "tests/support.h"

static void replay(const SvParser *parser) {
    const char *folder = g_test_get_filename(G_TEST_DIST, "fuzz", "cases", parser->name, NULL);
    g_autoptr(GDir) cases = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(cases);
    for (const char *name; (name = g_dir_read_name(cases));) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *data = NULL;
        gsize size;
        g_test_message("%s/%s", parser->name, name);
        g_assert_true(g_file_get_contents(path, &data, &size, NULL));
        g_assert_cmpint(sv_parser_feed(parser, data, size), ==, !g_str_has_prefix(name, "bad-"));
    }
}

static void test_saved_cases(void) {
    for (const SvParser *parser = sv_parsers; parser->name; parser++)
        replay(parser);
}

static void test_under_a_decimal_comma(void) {
    sv_test_use_decimal_comma();
    test_saved_cases();
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/fuzz/saved-cases", test_saved_cases);
    g_test_add_func("/fuzz/under-a-decimal-comma", test_under_a_decimal_comma);
    return g_test_run();
}
