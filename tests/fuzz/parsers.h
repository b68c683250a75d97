// Every parser of ours behind one signature, for the fuzzer and for the replay of its cases.
#pragma once

#include <glib.h>

// Reads any bytes, which a NUL follows, and is whether they were accepted. It aborts if they are
// refused without a message, or if what it then writes does not read back the same.
typedef gboolean SvParserFeed(GBytes *bytes);

typedef struct {
    const char *name; // also that of its folder in cases/
    SvParserFeed *feed;
    const char *examples; // a pattern under resources/examples for more seeds, or NULL
} SvParser;

// Ends with a row of NULL.
extern const SvParser sv_parsers[];

gboolean sv_parser_feed(const SvParser *parser, const void *data, gsize size);
