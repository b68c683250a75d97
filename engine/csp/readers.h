// What the readers share.
#pragma once

#include "engine/csp/formats.h"
#include "engine/csp/scan.h"

// The version of our own notes in XCSP3 files.
enum { SV_CSP_FILE_VERSION = 2 };

typedef struct {
    SvCspProblem *problem;
    GHashTable *variables; // name to index + 1
    GArray *nodes;         // of the constraint being read
    GError **error;
    GArray *parts;      // of that constraint
    guint parted_nodes; // how many nodes they hold
    gint64 room;        // how many more terms the file may stand for
    GHashTable *arrays; // name to index + 1
} SvCspReader;

gboolean sv_csp_read_xcsp2(SvCspReader *reader, const SvXml *root);
gboolean sv_xcsp2_read_global(SvCspReader *reader, const SvXml *constraint, const char *name);
gboolean sv_csp_read_xcsp3(SvCspReader *reader, const SvXml *root);
// Reads what sv_csp_write() adds to XCSP3, once the problem itself is read.
gboolean sv_csp_read_notes(SvCspReader *reader, const SvXmlDocument *document);
gboolean sv_csp_read_flatzinc(SvCspReader *reader, const char *text, SvFznOutput *output);
gboolean sv_csp_read_dimacs(SvCspReader *reader, const char *text, gsize length);

// A few bytes such as "x[]" may stand for millions of terms. This fails if `count` more would be
// too many; spending also counts them as made.
gboolean sv_reader_has_room(const SvCspReader *reader, guint64 count, SvPlace place);
gboolean sv_reader_spend(SvCspReader *reader, guint64 count, SvPlace place);

// The same for variables, whose names are each as long as `stem` and a little more.
static inline gboolean sv_reader_spend_on_cells(SvCspReader *reader, guint64 count,
                                                const char *stem, SvPlace place) {
    return sv_reader_spend(reader, count * (1 + strlen(stem) / sizeof(SvCspNode)), place);
}

gboolean sv_reader_may_have(const SvCspReader *reader, guint64 variables, SvPlace place);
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
