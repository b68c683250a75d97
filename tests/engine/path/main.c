#include "tests/engine/path/shared.h"

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    add_search_tests();
    add_format_tests();
    add_level_tests();
    return g_test_run();
}
