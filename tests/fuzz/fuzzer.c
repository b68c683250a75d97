// libFuzzer's way in to the parser that SV_PARSER names. Without that, it lists them all.
#include "tests/fuzz/parsers.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

static const SvParser *chosen;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    const char *name = g_getenv("SV_PARSER");
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (chosen = sv_parsers; chosen->name; chosen++) {
        if (!name)
            g_print("%s %s\n", chosen->name, chosen->examples ? chosen->examples : "");
        else if (g_str_equal(name, chosen->name))
            return 0;
    }
    exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    sv_parser_feed(chosen, data, size);
    return 0;
}
