// XCSP 2.1's weightedSum, element and cumulative, whose parameters are text with tags amid it.
#include "engine/csp/readers.h"

// The parameters without their brackets. A tag such as <le/> is a node with that operator, and
// <nil/> has none.
typedef struct {
    const SvCspNode *at;
    guint count;
} Items;

#define NIL SV_OP_COUNT

static gboolean read_items(SvCspReader *reader, const SvXml *parameters, GArray *items) {
    const SvXml *tag = parameters->first_child;
    for (SvScan scan = sv_scan_element(parameters, reader->error);;) {
        char next = sv_scan_peek(&scan);
        if (tag && parameters->text + tag->offset_in_parent <= scan.at) {
            SvCspOperator op = sv_csp_operator_named(tag->name, strlen(tag->name));
            if ((op < SV_OP_LT || op > SV_OP_NE) && !sv_xml_is(tag, "nil"))
                return sv_reader_refuse(reader, tag, "<%s> among the parameters is not supported",
                                        tag->name);
            sv_csp_nodes_add(items, op, 0, 0);
            tag = tag->next;
        } else if (!next) {
            return TRUE;
        } else if (strchr("[]{}", next)) {
            scan.at++;
        } else if (sv_scan_sees_integer(&scan)) {
            if (!sv_scan_term(&scan, items, sv_reader_resolve, reader))
                return FALSE;
        } else {
            SvScan before = scan;
            g_autofree char *name = sv_scan_word(&scan, "{}");
            gboolean is_known = sv_reader_resolve(name, items, reader);
            if (!is_known && g_str_has_suffix(name, "]"))
                name[strlen(name) - 1] = '\0';
            if (!is_known && !sv_reader_resolve(name, items, reader))
                return sv_scan_fail(&before, "there is no variable \"%s\"", name);
        }
    }
}

// Whether each of the items is a term.
static gboolean add_part(SvCspReader *reader, const SvCspNode *first, guint count, gsize stride,
                         SvCspPart part) {
    gboolean are_terms = TRUE;
    for (const SvCspNode *item = first; count-- > 0; item += stride) {
        are_terms &= item->op <= SV_OP_VARIABLE;
        g_array_append_vals(reader->nodes, item, 1);
    }
    sv_reader_end_part(reader, part);
    return are_terms;
}

static gboolean weighted_sum(SvCspReader *reader, Items items) {
    guint count = items.count / 2 - 1;
    SvCspOperator op = items.at[items.count - 2].op;
    return items.count % 2 == 0 && op >= SV_OP_LT && op != NIL &&
           add_part(reader, items.at + 1, count, 2, (SvCspPart){SV_PART_LIST}) &&
           add_part(reader, items.at, count, 2, (SvCspPart){SV_PART_COEFFS}) &&
           add_part(reader, items.at + items.count - 1, 1, 1,
                    (SvCspPart){SV_PART_CONDITION, .op = op});
}

static gboolean element(SvCspReader *reader, Items items) {
    return add_part(reader, items.at + 1, items.count - 2, 1,
                    (SvCspPart){SV_PART_LIST, .start = 1}) &&
           add_part(reader, items.at, 1, 1, (SvCspPart){SV_PART_INDEX}) &&
           add_part(reader, items.at + items.count - 1, 1, 1,
                    (SvCspPart){SV_PART_CONDITION, .op = SV_OP_EQ});
}

// A task is its origin, duration, end and height. One of the first three may be left to follow from
// the others.
static gboolean cumulative(SvCspReader *reader, Items items) {
    static const SvCspRole roles[] = {SV_PART_ORIGINS, SV_PART_LENGTHS, SV_PART_ENDS};
    static const int others[][2] = {{2, 1}, {2, 0}, {0, 1}};
    const SvCspNode *limit = items.at + items.count - 1;
    gboolean is_sound = items.count % 4 == 1, needs_ends = FALSE;
    for (int column = 0; column < 3 && is_sound && (column < 2 || needs_ends); column++) {
        for (const SvCspNode *task = items.at; task < limit; task += 4) {
            int terms = (task[0].op <= SV_OP_VARIABLE) + (task[1].op <= SV_OP_VARIABLE) +
                        (task[2].op <= SV_OP_VARIABLE);
            is_sound &= terms >= 2;
            needs_ends |= terms == 3;
            if (task[column].op <= SV_OP_VARIABLE)
                g_array_append_vals(reader->nodes, task + column, 1);
            else
                g_array_append_vals(reader->nodes,
                                    (SvCspNode[]){task[others[column][0]],
                                                  task[others[column][1]],
                                                  {column < 2 ? SV_OP_SUB : SV_OP_ADD, 2}},
                                    3);
        }
        sv_reader_end_part(reader, (SvCspPart){roles[column]});
    }
    return is_sound &&
           add_part(reader, items.at + 3, items.count / 4, 4, (SvCspPart){SV_PART_HEIGHTS}) &&
           add_part(reader, limit, 1, 1, (SvCspPart){SV_PART_CONDITION, .op = SV_OP_LE});
}

gboolean sv_xcsp2_read_global(SvCspReader *reader, const SvXml *constraint, const char *name) {
    static const struct {
        const char *name, *form;
        SvCspKind kind;
        gboolean (*read)(SvCspReader *reader, Items items);
    } globals[] = {
        {"weightedSum", "[ { 2 X } { 3 Y } ] <le/> 12", SV_CSP_SUM, weighted_sum},
        {"element", "INDEX [ X Y ] VALUE", SV_CSP_ELEMENT, element},
        {"cumulative", "[ { ORIGIN DURATION END HEIGHT } ] LIMIT", SV_CSP_CUMULATIVE, cumulative}};
    for (gsize i = 0; i < G_N_ELEMENTS(globals); i++) {
        if (g_ascii_strcasecmp(name, globals[i].name) != 0)
            continue;
        const SvXml *parameters = sv_xml_need_child(constraint, "parameters", reader->error);
        g_autoptr(GArray) items = sv_csp_nodes_new();
        if (!parameters || !read_items(reader, parameters, items))
            return FALSE;
        if (items->len < 2 ||
            !globals[i].read(reader, (Items){(SvCspNode *)items->data, items->len}))
            return sv_reader_fail(reader, parameters, "%s takes parameters such as %s",
                                  globals[i].name, globals[i].form);
        return sv_reader_add(reader, (SvCspDraft){globals[i].kind, .place = constraint->place});
    }
    return sv_reader_refuse(reader, constraint, "the constraint \"%s\" is not supported", name);
}
