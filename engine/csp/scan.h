// The small languages inside XCSP: domains, tuples and functional expressions.
#pragma once

#include "engine/core/xml.h"
#include "engine/csp/problem.h"

// A position in a text. Errors are placed within `element` when there is one, and otherwise by
// counting from `start`.
typedef struct {
    const char *at, *start;
    const SvXml *element;
    GError **error;
} SvScan;

SvScan sv_scan_element(const SvXml *element, GError **error);
SvScan sv_scan_text(const char *text, GError **error);

// FALSE, with an error at the scan's position.
#define sv_scan_fail(scan, ...) \
    sv_fail_at((scan)->error, SV_ERROR_INPUT, sv_scan_place(scan), __VA_ARGS__)
SvPlace sv_scan_place(const SvScan *scan);
// "expected WHAT, not ...".
gboolean sv_scan_expected(SvScan *scan, const char *what);

// All of these skip white space first. Peeking gives NUL at the end.
char sv_scan_peek(SvScan *scan);
gboolean sv_scan_take(SvScan *scan, char wanted);
gboolean sv_scan_sees_integer(SvScan *scan);
gboolean sv_scan_integer(SvScan *scan, gint64 *value);
// Up to white space or one of `stops`; it may be empty.
char *sv_scan_word(SvScan *scan, const char *stops);

// Letters, digits and underscores, starting with a letter: XCSP3's rule.
gboolean sv_csp_is_identifier(const char *text);

// An integer or a symbol that the problem knows.
gboolean sv_scan_value(SvScan *scan, const SvCspProblem *problem, gint64 *value);

// "(1,red,*)".
gboolean sv_scan_tuple(SvScan *scan, const SvCspProblem *problem, guint width, gint64 *values);

// Integers and ranges, to the end of the text. With `symbols`, names too, which join that problem.
SvDomain *sv_scan_domain(SvScan *scan, SvCspProblem *symbols);

// Adds the nodes that a name stands for. FALSE if it stands for nothing.
typedef gboolean SvResolveName(const char *name, GArray *nodes, gpointer data);

// One term such as "add(x[1],2)".
gboolean sv_scan_term(SvScan *scan, GArray *nodes, SvResolveName *resolve, gpointer data);

// Checks an operator's number of operands, at the place where it was named, and adds its node.
gboolean sv_scan_add_operator(SvScan named_at, GArray *nodes, SvCspOperator op, guint operands);

enum { SV_DEEPEST_EXPRESSION = 1000 };
