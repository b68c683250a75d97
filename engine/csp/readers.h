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
    GArray *parts;      // of that constraint
    guint parted_nodes; // how many nodes they hold
} SvCspReader;

gboolean sv_csp_read_xcsp2(SvCspReader *reader, const SvXml *root);
gboolean sv_xcsp2_read_global(SvCspReader *reader, const SvXml *constraint, const char *name);
gboolean sv_csp_read_xcsp3(SvCspReader *reader, const SvXml *root);
gboolean sv_csp_read_flatzinc(SvCspReader *reader, const char *text, SvFznOutput *output);
gboolean sv_csp_read_dimacs(SvCspReader *reader, const char *text, gsize length);

// Makes the problem's last variable known by its name.
gboolean sv_reader_register(SvCspReader *reader, SvPlace place);

// An SvResolveName for variables and symbols.
gboolean sv_reader_resolve(const char *name, GArray *nodes, gpointer reader);

// Makes the terms that were added since the last part into one more.
void sv_reader_end_part(SvCspReader *reader, SvCspPart part);
// Makes a constraint of the reader's nodes and parts, and empties them.
SvCspConstraint *sv_reader_take(SvCspReader *reader, SvCspDraft draft);
// Refuses what the solvers could not take, or would overflow on.
gboolean sv_reader_check(const SvCspReader *reader, const SvCspConstraint *constraint);
// Takes, adds and checks a constraint.
gboolean sv_reader_add(SvCspReader *reader, SvCspDraft draft);

// One whole expression.
gboolean sv_reader_expression(SvScan *scan, GArray *nodes, SvResolveName *resolve, gpointer data);

#define sv_reader_fail(reader, element, ...) \
    sv_fail_at((reader)->error, SV_ERROR_INPUT, (element)->place, __VA_ARGS__)
#define sv_reader_refuse(reader, element, ...) \
    sv_fail_at((reader)->error, SV_ERROR_UNSUPPORTED, (element)->place, __VA_ARGS__)

// Leaves `value` as it is when the attribute is absent.
gboolean sv_reader_attribute(SvCspReader *reader, const SvXml *element, const char *name,
                             gint64 least, gint64 *value);

// Refuses a global constraint whose parts do not fit its kind or one another.
gboolean sv_csp_check_parts(const SvCspConstraint *constraint, GError **error);
