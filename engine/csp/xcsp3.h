// What the parts of the XCSP3 reader share.
#pragma once

#include "engine/csp/readers.h"

typedef struct {
    SvCspReader *reader;
    GPtrArray *cells; // for each array, the index + 1 of each cell's variable
    // Within a group:
    const SvXml *args;
    GPtrArray *arguments;
    guint first_of_rest; // what %... starts with
    SvCspTable *table;   // of the template
    GHashTable *states;  // the names in that table, if it holds transitions, to their numbers + 1
    GString *filled;
} SvXcsp3;

// xcsp3_variables.c
gboolean sv_xcsp3_read_variables(SvCspReader *reader, const SvXml *variables);
// XCSP3's names for many cells: adds those of "x[]" or "x[1..3][0]" to an array of guint.
gboolean sv_xcsp3_cells(SvCspReader *reader, SvScan at, const char *word, int *array,
                        GArray *cells);
gboolean sv_xcsp3_is_compact(const char *word);

// xcsp3_lists.c
// An element's text, with a group's arguments in place of its parameters. Valid until the next
// call.
gboolean sv_xcsp3_text(SvXcsp3 *instance, const SvXml *element, const char *separator,
                       SvScan *scan);
// Both add an element's terms to the reader's nodes. Rows are "x[][]" or "(a,b)(c,d)".
gboolean sv_xcsp3_list(SvXcsp3 *instance, const SvXml *element, guint *count);
gboolean sv_xcsp3_rows(SvXcsp3 *instance, const SvXml *element, guint *width);
// Adds the text of each item to an array, with compact lists spelt out.
gboolean sv_xcsp3_items(SvXcsp3 *instance, const SvXml *element, GPtrArray *items);

// xcsp3_globals.c
gboolean sv_xcsp3_read_global(SvXcsp3 *instance, const SvXml *element);
gboolean sv_xcsp3_read_objectives(SvXcsp3 *instance, const SvXml *objectives);

static inline gboolean sv_xcsp3_add(SvXcsp3 *instance, const SvXml *element, SvCspDraft draft) {
    draft.place = (instance->args ? instance->args : element)->place;
    return sv_reader_add(instance->reader, draft);
}
