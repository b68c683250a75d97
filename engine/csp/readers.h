// What the readers share.
#pragma once

#include "engine/csp/formats.h"
#include "engine/csp/scan.h"

// The version of our own element in XCSP3 files.
enum { SV_CSP_FILE_VERSION = 1 };

typedef struct {
    SvCspProblem *problem;
    GHashTable *variables; // name to index + 1
    GArray *nodes;         // of the constraint being read
    GError **error;
} SvCspReader;

gboolean sv_csp_read_xcsp2(SvCspReader *reader, const SvXml *root);
gboolean sv_csp_read_xcsp3(SvCspReader *reader, const SvXml *root);
gboolean sv_csp_read_dimacs(SvCspReader *reader, const char *text, gsize length);

// Makes the problem's last variable known by its name.
gboolean sv_reader_register(SvCspReader *reader, SvPlace place);

// An SvResolveName for variables and symbols.
gboolean sv_reader_resolve(const char *name, GArray *nodes, gpointer reader);

// Adds a constraint made of the reader's nodes, and empties them.
gboolean sv_reader_add(SvCspReader *reader, SvCspDraft draft);

// One whole expression.
gboolean sv_reader_expression(SvScan *scan, GArray *nodes, SvResolveName *resolve, gpointer data);

#define sv_reader_fail(reader, element, ...) \
    sv_fail_at((reader)->error, SV_ERROR_INPUT, (element)->place, __VA_ARGS__)
#define sv_reader_refuse(reader, element, ...) \
    sv_fail_at((reader)->error, SV_ERROR_UNSUPPORTED, (element)->place, __VA_ARGS__)

// XCSP3's names for many cells: adds those of "x[]" or "x[1..3][0]" to an array of guint.
gboolean sv_xcsp3_cells(SvCspReader *reader, SvScan at, const char *word, int *array,
                        GArray *cells);
gboolean sv_xcsp3_is_compact(const char *word);
gboolean sv_xcsp3_read_variables(SvCspReader *reader, const SvXml *variables);
