// All different. A fixed variable takes its value from the others (propagate.c); this adds the
// filtering of Régin (1994) on bit sets: a value stays only if some matching of variables to values
// uses it.
#include "engine/csp/cp/propagators.h"

enum { MOST_WORDS = 8 };

// Values are numbered from `base`.
typedef struct {
    SvPropagator base;
    gint64 first_value;
    guint32 words, open_count;
    guint32 *open, *matches; // the open variables' places, and each place's value
    gint32 *owners;          // of each value that is in `taken`
    guint64 *masks, taken[MOST_WORDS], visited[MOST_WORDS];
} Matching;

SV_INLINE guint64 *mask_of(const Matching *m, guint32 place, const guint32 words) {
    return m->masks + (gsize)place * words;
}

SV_INLINE void load(const Matching *m, const SvVar *x, gint64 offset, guint64 *mask,
                    const guint32 words) {
    if (words == 1 && !x->values) {
        *mask = x->now.word << (x->base + offset - m->first_value);
        return;
    }
    memset(mask, 0, words * sizeof *mask);
    SV_FOR_RANKS (rank, x) {
        guint64 value = sv_value_at(x, rank) + offset - m->first_value;
        mask[value / 64] |= SV_BIT(value);
    }
}

static bool augment(Matching *m, guint32 place) {
    const guint64 *mask = mask_of(m, place, m->words);
    guint32 value = SV_NONE;
    for (guint32 word = 0; word < m->words && value == SV_NONE; word++)
        if (mask[word] & ~m->taken[word])
            value = word * 64 + sv_lowest_bit64(mask[word] & ~m->taken[word]);
    for (guint32 word = 0; word < m->words && value == SV_NONE; word++) {
        for (guint64 rest; value == SV_NONE && (rest = mask[word] & ~m->visited[word]);) {
            m->visited[word] |= rest & -rest;
            if (augment(m, m->owners[word * 64 + sv_lowest_bit64(rest)]))
                value = word * 64 + sv_lowest_bit64(rest);
        }
    }
    if (value == SV_NONE)
        return false;
    m->taken[value / 64] |= SV_BIT(value);
    m->owners[m->matches[place] = value] = (gint32)place;
    return true;
}

// Keeps as much of the last matching as still holds.
SV_INLINE bool match(SvStore *store, Matching *m, const guint32 words) {
    const SvFlatConstraint *c = m->base.constraint;
    memset(m->taken, 0, words * sizeof *m->taken);
    m->open_count = 0;
    for (guint32 place = 0; place < c->count; place++) {
        if (sv_is_fixed(sv_var(store, c, place)))
            continue;
        guint32 value = m->matches[m->open[m->open_count++] = place];
        load(m, sv_var(store, c, place), c->numbers[place], mask_of(m, place, words), words);
        if (value != SV_NONE && SV_HAS_BIT(mask_of(m, place, words), value) &&
            !SV_HAS_BIT(m->taken, value)) {
            m->taken[value / 64] |= SV_BIT(value);
            m->owners[value] = (gint32)place;
        } else {
            m->matches[place] = SV_NONE;
        }
    }
    for (guint32 i = 0; i < m->open_count; i++)
        if (m->matches[m->open[i]] == SV_NONE &&
            !(memset(m->visited, 0, words * sizeof *m->visited), augment(m, m->open[i])))
            return false;
    return true;
}

// Grows a set of values by those of the variables from `first` on that could move into it, and
// brings those variables to the front. Gives where the others start.
SV_INLINE guint32 gather_movers(Matching *m, guint32 first, guint64 *values, const guint64 *within,
                                const guint32 words) {
    for (guint32 before = SV_NONE; before != first;) {
        before = first;
        for (guint32 i = first; i < m->open_count; i++) {
            guint32 place = m->open[i], value = m->matches[place];
            guint64 meets = 0;
            for (guint32 word = 0; word < words; word++)
                meets |= mask_of(m, place, words)[word] & values[word];
            if (!meets || !SV_HAS_BIT(within, value))
                continue;
            values[value / 64] |= SV_BIT(value);
            m->open[i] = m->open[first];
            m->open[first++] = place;
        }
    }
    return first;
}

SV_INLINE void confine(SvStore *store, const Matching *m, guint32 first, guint32 end,
                       const guint64 *values, const guint32 words) {
    const SvFlatConstraint *c = m->base.constraint;
    for (guint32 i = first; i < end; i++)
        for (guint32 word = 0, place = m->open[i]; word < words; word++)
            for (guint64 lost = mask_of(m, place, words)[word] & ~values[word]; lost;
                 lost &= lost - 1)
                sv_remove(store, sv_var(store, c, place),
                          m->first_value + (gint64)word * 64 + sv_lowest_bit64(lost) -
                              c->numbers[place]);
}

// The values that a chain of displacements from one value can lead to.
SV_INLINE void reach_from(const Matching *m, guint32 value, guint64 *reached, const guint32 words) {
    guint64 done[MOST_WORDS] = {};
    reached[value / 64] = SV_BIT(value);
    for (guint32 word = 0; word < words;) {
        guint64 next = reached[word] & ~done[word];
        if (!next) {
            word++;
            continue;
        }
        done[word] |= next & -next;
        const guint64 *mask = mask_of(m, m->owners[word * 64 + sv_lowest_bit64(next)], words);
        for (word = words; word > 0; word--)
            reached[word - 1] |= mask[word - 1];
    }
}

// First the variables that can reach a free value, and then each strongly connected part of the
// rest, keep to their own values.
SV_INLINE bool filter(SvStore *store, Matching *m, const guint32 words) {
    if (!match(store, m, words))
        return false;
    guint64 values[MOST_WORDS];
    for (guint32 word = 0; word < words; word++)
        values[word] = ~m->taken[word];
    guint32 first = gather_movers(m, 0, values, m->taken, words);
    confine(store, m, 0, first, values, words);
    for (guint32 end; first < m->open_count; first = end) {
        guint64 reached[MOST_WORDS] = {};
        guint32 value = m->matches[m->open[first]];
        reach_from(m, value, reached, words);
        memset(values, 0, words * sizeof *values);
        values[value / 64] = SV_BIT(value);
        confine(store, m, first, end = gather_movers(m, first, values, reached, words), values,
                words);
    }
    return true;
}

static bool run_matching(SvStore *store, SvPropagator *self) {
    Matching *m = (Matching *)self;
    return m->words == 1 ? filter(store, m, 1) : filter(store, m, m->words);
}

void sv_post_different(SvStore *store, const SvFlatConstraint *constraint) {
    SvRange span = {G_MAXINT64, G_MININT64};
    for (guint32 i = 0; i < constraint->count; i++) {
        SvVar *x = sv_var(store, constraint, i);
        SV_LIST_ADD(x->groups, ((SvMembership){constraint, i}));
        span = (SvRange){MIN(span.first, x->domain->low + constraint->numbers[i]),
                         MAX(span.last, x->domain->high + constraint->numbers[i])};
    }
    if (constraint->count < 3 || constraint->except ||
        (guint64)span.last - span.first >= (guint64)64 * MOST_WORDS)
        return;
    Matching *m = sv_propagator_new(store, sizeof *m, constraint, run_matching, SV_COST_OPTIONAL);
    m->base.is_idempotent = true;
    m->first_value = span.first;
    m->words = SV_WORDS_FOR(span.last - span.first + 1);
    m->open = sv_store_alloc(store, constraint->count * sizeof *m->open);
    m->matches = sv_store_alloc(store, constraint->count * sizeof *m->matches);
    m->owners = sv_store_alloc(store, m->words * sizeof(gint32[64]));
    m->masks = sv_store_alloc(store, (gsize)constraint->count * m->words * sizeof *m->masks);
    for (guint32 i = 0; i < constraint->count; i++)
        sv_subscribe(&m->base, sv_var(store, constraint, i), SV_ON_ANY);
}
