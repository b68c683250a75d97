// Reading our own notes in an XCSP3 file: whether it is a graph to colour, and where its variables
// are drawn. Version 2 is a comment after the instance, since cosoco takes neither a foreign
// element nor a processing instruction. Version 1 was an element, with the same settings as
// attributes.
#include "engine/csp/colouring.h"
#include "engine/csp/readers.h"

#include <math.h>

// The value of name="value" if that comes next, or of the element's attribute; or NULL.
static char *take_setting(SvScan *scan, const char *name) {
    if (scan->element->name)
        return g_strdup(sv_xml_attribute(scan->element, name));
    g_autofree char *opening = g_strconcat(name, "=\"", NULL);
    if (!sv_scan_peek(scan) || !g_str_has_prefix(scan->at, opening))
        return NULL;
    scan->at += strlen(opening);
    char *value = sv_scan_word(scan, "\"");
    sv_scan_take(scan, '"');
    return value;
}

// "NAME X Y". A variable that no longer exists is passed over.
static gboolean read_position(SvCspReader *reader, SvScan *scan) {
    g_autofree char *name = sv_scan_word(scan, "");
    double place[2];
    for (int i = 0; i < 2; i++) {
        char *end;
        place[i] = g_ascii_strtod(scan->at, &end);
        if (end == scan->at || !(fabs(place[i]) < 1e9))
            return sv_scan_expected(scan, "a coordinate");
        scan->at = end;
    }
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->variables, name));
    if (number) {
        SvCspVar *variable = sv_csp_variable(reader->problem, number - 1);
        variable->placed = TRUE;
        variable->x = place[0];
        variable->y = place[1];
    }
    return TRUE;
}

gboolean sv_csp_read_notes(SvCspReader *reader, const SvXmlDocument *document) {
    const SvXml *notes = sv_xml_closing_comment(document, "solvarium version=")
                             ?: sv_xml_child(sv_xml_root(document), "solvarium");
    if (!notes)
        return TRUE;
    SvScan scan = sv_scan_element(notes, reader->error);
    if (!notes->name)
        g_free(sv_scan_word(&scan, ""));
    g_autofree char *version = take_setting(&scan, "version");
    g_autofree char *colours = take_setting(&scan, "colours");
    if (version && g_ascii_strtoull(version, NULL, 10) > SV_CSP_FILE_VERSION)
        return sv_reader_refuse(reader, notes,
                                "this file was saved by a later version of Solvarium");
    // An objective that was added by hand takes the place of the colours.
    reader->problem->is_colouring =
        colours && !reader->problem->objective && sv_csp_is_plain_colouring(reader->problem);
    if (reader->problem->is_colouring && g_str_equal(colours, "fewest"))
        sv_csp_want_fewest_colours(reader->problem);
    while (sv_scan_peek(&scan))
        if (!read_position(reader, &scan))
            return FALSE;
    return TRUE;
}
