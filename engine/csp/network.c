// The compiled network's arrays: their room, their links and their copy on the device.
#include "engine/csp/compile.h"

enum { MOST_WORDS = 1 << 28 };

void sv_csp_compiled_free(SvCspCompiled *compiled) {
    GArray *arrays[] = {compiled->variables, compiled->values,      compiled->arcs,
                        compiled->bits,      compiled->uses,        compiled->wides,
                        compiled->columns,   compiled->nodes,       compiled->full_state,
                        compiled->pairs,     compiled->wide_origins};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(compiled->domains);
    g_free(compiled);
}

void sv_fill_bits(guint64 *words, gsize count) {
    for (gsize i = 0; i < count; i += 64)
        words[i / 64] = count - i < 64 ? SV_BIT(count) - 1 : G_MAXUINT64;
}

gboolean sv_csp_reserve(SvCspCompiled *compiled, guint64 words, guint32 *offset, GError **error) {
    *offset = compiled->bits->len;
    if (*offset + words > MOST_WORDS)
        return sv_fail(
            error, SV_ERROR_LIMIT,
            "the constraints would take more than 2 GiB as bit sets, which is the limit");
    g_array_set_size(compiled->bits, *offset + words);
    return TRUE;
}

gboolean sv_csp_reserve_pair(SvCspCompiled *compiled, SvCspPair *pair, GError **error) {
    const SvCspVariable *one = sv_csp_slot(compiled, pair->one),
                        *other = sv_csp_slot(compiled, pair->other);
    return sv_csp_reserve(compiled, (guint64)one->size * other->words, &pair->forward, error) &&
           sv_csp_reserve(compiled, (guint64)other->size * one->words, &pair->backward, error);
}

// Swaps ever smaller quarters across the diagonal.
static void transpose_block(guint64 rows[64]) {
    guint64 mask = G_MAXUINT32;
    for (guint half = 32; half; half /= 2, mask ^= mask << half) {
        for (guint base = 0; base < 64; base += 2 * half) {
            for (guint i = base; i < base + half; i++) {
                guint64 swapped = (rows[i] >> half ^ rows[i + half]) & mask;
                rows[i] ^= swapped << half;
                rows[i + half] ^= swapped;
            }
        }
    }
}

void sv_transpose_bits(const guint64 *from, guint rows, guint columns, guint64 *to) {
    gsize row_words = SV_WORDS_FOR(columns), column_words = SV_WORDS_FOR(rows);
    for (guint down = 0; down < column_words; down++) {
        for (guint across = 0; across < row_words; across++) {
            guint64 block[64] = {};
            for (guint row = down * 64; row < MIN(rows, down * 64 + 64); row++)
                block[row % 64] = from[row * row_words + across];
            transpose_block(block);
            for (guint row = across * 64; row < MIN(columns, across * 64 + 64); row++)
                to[row * column_words + down] = block[row % 64];
        }
    }
}

void sv_csp_transpose(SvCspCompiled *compiled, const SvCspPair *pair) {
    sv_transpose_bits(sv_csp_bits(compiled, pair->forward), sv_csp_slot(compiled, pair->one)->size,
                      sv_csp_slot(compiled, pair->other)->size,
                      sv_csp_bits(compiled, pair->backward));
}

static guint most_conflicts(const SvCspCompiled *compiled, GHashTable *known, guint source,
                            SvCspArc arc) {
    gpointer cached;
    if (g_hash_table_lookup_extended(known, GUINT_TO_POINTER(arc.backward), NULL, &cached))
        return GPOINTER_TO_UINT(cached);
    const SvCspVariable *from = sv_csp_slot(compiled, source);
    guint most = 0;
    for (guint value = 0; value < sv_csp_slot(compiled, arc.target)->size; value++) {
        guint conflicts =
            from->size -
            sv_count_bits(sv_csp_bits(compiled, arc.backward + value * from->words), from->words);
        most = MAX(most, conflicts);
    }
    g_hash_table_insert(known, GUINT_TO_POINTER(arc.backward), GUINT_TO_POINTER(most));
    return most;
}

static int compare_targets(const void *one, const void *other) {
    return (int)((const SvCspArc *)one)->target - (int)((const SvCspArc *)other)->target;
}

static void link_arcs(SvCspCompiled *compiled, SvCspVariable *variables) {
    const SvCspPair *pairs = (SvCspPair *)compiled->pairs->data,
                    *end = pairs + compiled->pairs->len;
    SvCspArc *arcs = (SvCspArc *)g_array_set_size(compiled->arcs, 2 * compiled->pairs->len)->data;
    for (const SvCspPair *pair = pairs; pair < end; pair++) {
        variables[pair->one].arcs++;
        variables[pair->other].arcs++;
    }
    for (guint i = 0, next = 0; i < compiled->variables->len; variables[i++].arcs = 0) {
        variables[i].first_arc = next;
        next += variables[i].arcs;
    }
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (const SvCspPair *pair = pairs; pair < end; pair++) {
        SvCspArc both[] = {{pair->other, pair->forward, pair->backward},
                           {pair->one, pair->backward, pair->forward}};
        for (int i = 0; i < 2; i++) {
            guint source = both[1 - i].target;
            both[i].most_conflicts = most_conflicts(compiled, known, source, both[i]);
            arcs[variables[source].first_arc + variables[source].arcs++] = both[i];
        }
    }
    for (guint i = 0; i < compiled->variables->len; i++)
        if (variables[i].arcs)
            qsort(arcs + variables[i].first_arc, variables[i].arcs, sizeof *arcs, compare_targets);
}

static void link_uses(SvCspCompiled *compiled, SvCspVariable *variables) {
    const SvCspColumn *columns = (SvCspColumn *)compiled->columns->data;
    guint32 *uses = (guint32 *)g_array_set_size(compiled->uses, compiled->columns->len)->data;
    for (guint i = 0; i < compiled->columns->len; i++)
        variables[columns[i].variable].uses++;
    for (guint i = 0, next = 0; i < compiled->variables->len; variables[i++].uses = 0) {
        variables[i].first_use = next;
        next += variables[i].uses;
    }
    for (guint w = 0; w < compiled->wides->len; w++) {
        const SvCspWide *wide = &g_array_index(compiled->wides, SvCspWide, w);
        for (guint c = 0; c < wide->arity; c++) {
            SvCspVariable *variable = &variables[columns[wide->first_column + c].variable];
            uses[variable->first_use + variable->uses++] = w;
        }
    }
}

// Points a network at the arrays, or at what `move` makes of them.
static SvCspNetwork view(const SvCspCompiled *compiled,
                         const void *(*move)(GArray *array, SvStream *stream), SvStream *stream) {
    SvCspNetwork network = compiled->network;
    network.variables = move(compiled->variables, stream);
    network.values = move(compiled->values, stream);
    network.arcs = move(compiled->arcs, stream);
    network.bits = move(compiled->bits, stream);
    network.uses = move(compiled->uses, stream);
    network.wides = move(compiled->wides, stream);
    network.columns = move(compiled->columns, stream);
    network.nodes = move(compiled->nodes, stream);
    network.full_state = move(compiled->full_state, stream);
    network.state_words = compiled->full_state->len;
    return network;
}

static const void *stay(GArray *array, SvStream *stream) {
    return array->data;
}

static const void *upload(GArray *array, SvStream *stream) {
    return array->len ? sv_stream_clone(stream, array->data,
                                        (gsize)array->len * g_array_get_element_size(array))
                      : NULL;
}

void sv_csp_link(SvCspCompiled *compiled) {
    SvCspVariable *variables = (SvCspVariable *)compiled->variables->data;
    for (guint i = 0; i < compiled->variables->len; i++)
        variables[i].arcs = variables[i].uses = 0;
    link_arcs(compiled, variables);
    link_uses(compiled, variables);
    compiled->network = view(compiled, stay, NULL);
}

SvCspNetwork sv_csp_upload(const SvCspCompiled *compiled, SvStream *stream) {
    return view(compiled, upload, stream);
}
