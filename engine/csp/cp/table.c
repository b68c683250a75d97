// Compact-table (Demeulenaere et al., 2016). The words that still have rows are kept first in a
// list.
#include "engine/csp/cp/propagators.h"

#include "engine/csp/compile.h"

typedef struct {
    SvVar *x;
    const guint64 *masks;
    guint64 seen_size, *seen; // the domain at the last run
    guint32 *residues;
} Column;

typedef struct {
    SvPropagator base;
    guint32 words, arity;
    bool is_fresh;
    guint64 live_words, *live, *gathered;
    guint32 *order;
    Column columns[];
} Table;

static inline void update_by_mask(SvStore *store, Table *table, const guint64 *mask, guint64 flip) {
    guint64 count = table->live_words;
    for (guint64 i = count; i-- > 0;) {
        guint32 word = table->order[i];
        guint64 left = table->live[word] & (mask[word] ^ flip);
        if (left == table->live[word])
            continue;
        sv_store_set(store, table->live + word, left);
        if (!left) {
            table->order[i] = table->order[--count];
            table->order[count] = word;
        }
    }
    if (count != table->live_words)
        sv_store_set(store, &table->live_words, count);
}

// Goes by the values that the column lost or by those it kept, whichever are fewer.
static void update(SvStore *store, Table *table, const Column *column) {
    const SvVar *x = column->x;
    bool by_losses =
        column->seen_size - x->now.size < x->now.size && !table->base.constraint->table->is_starred;
    guint64 left = by_losses ? column->seen_size - x->now.size : x->now.size;
    const guint64 *result = NULL;
    for (guint32 word = 0; left; word++) {
        for (guint64 values = x->bits[word] ^ (by_losses ? column->seen[word] : 0); values;
             values &= values - 1, left--) {
            const guint64 *mask =
                column->masks + (gsize)(word * 64 + sv_lowest_bit64(values)) * table->words;
            for (guint64 i = 0; result && i < table->live_words; i++)
                table->gathered[table->order[i]] = result[table->order[i]] | mask[table->order[i]];
            result = result ? table->gathered : mask;
        }
    }
    if (result)
        update_by_mask(store, table, result, by_losses ? G_MAXUINT64 : 0);
}

static inline bool is_supported(const Table *table, const Column *column, guint32 rank) {
    const guint64 *mask = column->masks + (gsize)rank * table->words;
    if (mask[column->residues[rank]] & table->live[column->residues[rank]])
        return true;
    for (guint64 i = 0; i < table->live_words; i++) {
        if (mask[table->order[i]] & table->live[table->order[i]]) {
            column->residues[rank] = table->order[i];
            return true;
        }
    }
    return false;
}

static void filter(SvStore *store, const Table *table, const Column *column) {
    SvVar *x = column->x;
    guint64 any_lost = 0;
    for (guint32 word = 0; word < x->words; word++) {
        guint64 lost = 0;
        for (guint64 values = x->bits[word]; values; values &= values - 1)
            lost |= is_supported(table, column, word * 64 + sv_lowest_bit64(values))
                        ? 0
                        : values & -values;
        store->scratch[word] = ~lost;
        any_lost |= lost;
    }
    if (any_lost)
        sv_keep(store, x, store->scratch);
}

static bool run_table(SvStore *store, SvPropagator *self) {
    Table *table = (Table *)self;
    Column *end = table->columns + table->arity, *changed = NULL;
    guint changes = table->is_fresh ? 2 : 0, open = 0, saves = store->cells.count;
    for (Column *column = table->columns; column < end && table->live_words; column++) {
        if (column->seen_size != column->x->now.size) {
            update(store, table, changed = column);
            changes++;
        }
    }
    if (!table->live_words)
        return false;
    bool lost_rows = table->is_fresh || store->cells.count != saves;
    table->is_fresh = false;
    for (Column *column = table->columns; column < end; column++) {
        SvVar *x = column->x;
        if (lost_rows && !sv_is_fixed(x) && (changes > 1 || column != changed))
            filter(store, table, column);
        open += !sv_is_fixed(x);
        if (column->seen_size == x->now.size)
            continue;
        sv_store_set(store, &column->seen_size, x->now.size);
        for (guint32 word = 0; word < x->words && !sv_is_fixed(x); word++)
            if (column->seen[word] != x->bits[word])
                sv_store_set(store, column->seen + word, x->bits[word]);
    }
    return open > 1 || sv_entail(store, self);
}

// With one word of rows and few values, finding the live rows afresh costs less than keeping them.
static bool run_small_table(SvStore *store, SvPropagator *self) {
    const SvFlatConstraint *c = self->constraint;
    const guint64 *masks = c->table->masks;
    guint64 live = G_MAXUINT64;
    for (guint32 i = 0; i < c->count; masks += sv_var(store, c, i++)->domain->size) {
        guint64 rows = 0;
        for (guint64 values = sv_var(store, c, i)->now.word; values; values &= values - 1)
            rows |= masks[sv_lowest_bit64(values)];
        live &= rows;
    }
    if (!live)
        return false;
    guint open = 0;
    masks = c->table->masks;
    for (guint32 i = 0; i < c->count; masks += sv_var(store, c, i++)->domain->size) {
        SvVar *x = sv_var(store, c, i);
        guint64 lost = 0;
        for (guint64 values = x->now.word; values; values &= values - 1)
            lost |= masks[sv_lowest_bit64(values)] & live ? 0 : values & -values;
        if (lost)
            sv_keep(store, x, &(guint64){~lost});
        open += !sv_is_fixed(x);
    }
    return open > 1 || sv_entail(store, self);
}

static bool is_small(const SvStore *store, const SvFlatConstraint *constraint) {
    enum { MOST_VALUES = 48 };
    guint64 values = 0;
    for (guint32 c = 0; c < constraint->count; c++)
        values += sv_var(store, constraint, c)->domain->size;
    return SV_WORDS_FOR(constraint->table->rows) == 1 && values <= MOST_VALUES;
}

static void post_small_table(SvStore *store, const SvFlatConstraint *constraint) {
    SvPropagator *table =
        sv_propagator_new(store, sizeof *table, constraint, run_small_table, SV_COST_TINY);
    table->is_idempotent = true;
    for (guint32 c = 0; c < constraint->count; c++)
        sv_subscribe(table, sv_var(store, constraint, c), SV_ON_ANY);
}

static void post_compact_table(SvStore *store, const SvFlatConstraint *constraint) {
    Table *table = sv_propagator_new(store, sizeof *table + constraint->count * sizeof(Column),
                                     constraint, run_table, SV_COST_LINEAR);
    table->base.is_idempotent = table->is_fresh = true;
    table->arity = constraint->count;
    table->live_words = table->words = SV_WORDS_FOR(constraint->table->rows);
    table->live = sv_store_alloc(store, table->words * (2 * sizeof(guint64) + sizeof(guint32)));
    table->gathered = table->live + table->words;
    table->order = (guint32 *)(table->gathered + table->words);
    if (table->words)
        sv_fill_bits(table->live, constraint->table->rows);
    for (guint32 word = 0; word < table->words; word++)
        table->order[word] = word;
    const guint64 *masks = constraint->table->masks;
    for (guint32 c = 0; c < constraint->count; c++) {
        SvVar *x = sv_var(store, constraint, c);
        guint64 size = x->domain->size,
                *seen = sv_store_alloc(store, x->words * sizeof *seen + size * sizeof(guint32));
        sv_fill_bits(seen, size);
        table->columns[c] = (Column){x, masks, size, seen, (guint32 *)(seen + x->words)};
        masks += size * table->words;
        sv_subscribe(&table->base, x, SV_ON_ANY);
    }
}

void sv_post_table(SvStore *store, const SvFlatConstraint *constraint) {
    (is_small(store, constraint) ? post_small_table : post_compact_table)(store, constraint);
}
