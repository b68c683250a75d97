// DIMACS graphs, as problems of colouring.
#include "engine/csp/colouring.h"
#include "engine/csp/readers.h"

typedef struct {
    SvCspReader *reader;
    GHashTable *edges;
    gint64 vertices, declared_edges, edge_lines; // vertices is -1 before the "p" line
} Graph;

static gboolean read_header(Graph *graph, SvScan *scan) {
    if (graph->vertices >= 0)
        return sv_scan_fail(scan, "a second \"p\" line");
    sv_scan_peek(scan);
    SvScan before = *scan;
    g_autofree char *kind = sv_scan_word(scan, "");
    if (g_ascii_strncasecmp(kind, "edge", 4) != 0 && g_ascii_strcasecmp(kind, "col") != 0)
        return sv_fail_at(scan->error, SV_ERROR_UNSUPPORTED, sv_scan_place(&before),
                          "DIMACS \"%s\" is not supported, only \"edge\"", kind);
    if (!sv_scan_integer(scan, &graph->vertices) || !sv_scan_integer(scan, &graph->declared_edges))
        return FALSE;
    if (graph->vertices < 0 || graph->vertices > SV_CSP_MOST_VARIABLES)
        return sv_fail_at(scan->error, SV_ERROR_LIMIT, sv_scan_place(&before),
                          "a graph may have from 0 to %d vertices", SV_CSP_MOST_VARIABLES);
    g_autoptr(SvDomain) domain = sv_domain_new_range(1, 1);
    for (gint64 i = 1; i <= graph->vertices; i++) {
        char name[24];
        g_snprintf(name, sizeof name, "v%d", (int)i);
        sv_csp_add_variable(graph->reader->problem, name, domain);
    }
    return TRUE;
}

static gboolean read_edge(Graph *graph, SvScan *scan) {
    gint64 ends[2];
    if (graph->vertices < 0)
        return sv_scan_fail(scan, "an edge comes before the line \"p edge VERTICES EDGES\"");
    for (int i = 0; i < 2; i++) {
        sv_scan_peek(scan);
        SvScan before = *scan;
        if (!sv_scan_integer(scan, &ends[i]))
            return FALSE;
        if (ends[i] < 1 || ends[i] > graph->vertices)
            return sv_scan_fail(&before, "vertices are numbered from 1 to %d",
                                (int)graph->vertices);
    }
    graph->edge_lines++;
    // Files list edges in both directions, and published results ignore loops.
    guint low = MIN(ends[0], ends[1]) - 1, high = MAX(ends[0], ends[1]) - 1;
    if (low != high &&
        g_hash_table_add(graph->edges, GSIZE_TO_POINTER((gsize)low * graph->vertices + high)))
        sv_csp_add_constraint(graph->reader->problem,
                              sv_csp_constraint_compare(SV_OP_NE, low, high));
    return TRUE;
}

static gboolean read_line(Graph *graph, SvScan *scan) {
    char kind = g_ascii_tolower(sv_scan_peek(scan));
    // "n" gives a vertex a weight, which plain colouring has no use for.
    if (!kind || kind == 'c' ||
        (kind == 'n' && graph->vertices >= 0 && g_ascii_isspace(scan->at[1])))
        return TRUE;
    if ((kind != 'p' && kind != 'e') || !g_ascii_isspace(scan->at[1]))
        return sv_scan_expected(
            scan, graph->vertices < 0 ? "XCSP, or a DIMACS graph's line \"p edge VERTICES EDGES\""
                                      : "a line \"e VERTEX VERTEX\"");
    scan->at++;
    return (kind == 'p' ? read_header : read_edge)(graph, scan) &&
           (!sv_scan_peek(scan) || sv_scan_expected(scan, "the end of the line"));
}

gboolean sv_csp_read_dimacs(SvCspReader *reader, const char *text, gsize length) {
    g_autoptr(GHashTable) edges = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    Graph graph = {reader, edges, -1};
    SvPlace place = {0, 1};
    for (const char *at = text; at < text + length; at += 1 + (at[0] == '\r' && at[1] == '\n')) {
        g_string_append_len(g_string_truncate(line, 0), at, (gssize)strcspn(at, "\r\n"));
        at += line->len;
        place.line++;
        if (!*at && at < text + length)
            return sv_fail_at(reader->error, SV_ERROR_INPUT, place, "this is not a text file");
        SvScan scan = sv_scan_text(line->str, reader->error);
        if (!read_line(&graph, &scan))
            return reader->error &&
                   sv_error_move(reader->error,
                                 (SvPlace){place.line, sv_error_place(*reader->error).column});
    }
    if (graph.vertices < 0)
        return sv_fail_at(reader->error, SV_ERROR_INPUT, place,
                          "there is no line \"p edge VERTICES EDGES\"");
    // Some files count each edge twice and list it once, so only another shortfall shows a cut.
    if (graph.edge_lines < graph.declared_edges && 2 * graph.edge_lines != graph.declared_edges)
        return sv_fail_at(reader->error, SV_ERROR_INPUT, place,
                          "the file ends after %" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT
                          " edges that its \"p\" line announces",
                          graph.edge_lines, graph.declared_edges);
    reader->problem->is_colouring = TRUE;
    sv_csp_want_fewest_colours(reader->problem);
    return TRUE;
}
