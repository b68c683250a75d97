// Narrowing domains.
#include "engine/csp/cp/store.h"

static inline void save(SvStore *store, SvVar *x) {
    if (x->saved_at != store->moment) {
        x->saved_at = store->moment;
        SV_LIST_ADD(store->extents, ((SvSavedExtent){x, x->now}));
    }
}

static inline bool announce(SvStore *store, SvVar *x, gint64 low, gint64 high) {
    guint32 events = 1 << SV_ON_ANY | (low == high) << SV_ON_FIX |
                     (low != x->now.low) << SV_ON_LOW | (high != x->now.high) << SV_ON_HIGH;
    x->now.low = low;
    x->now.high = high;
    if (!x->events)
        store->queue[store->queue_tail++ & store->queue_mask] = x;
    x->cause = !x->events || x->cause == store->running ? store->running : NULL;
    x->events |= events;
    store->changes++;
    return true;
}

static inline void clear_bits(SvStore *store, SvVar *x, guint64 word, guint64 lost) {
    if (!(lost &= x->bits[word]))
        return;
    x->now.size -= sv_popcount64(lost);
    if (x->words == 1)
        x->now.word ^= lost;
    else
        sv_store_set(store, x->bits + word, x->bits[word] ^ lost);
}

// After bits have gone, finds the bounds again from the words that held them.
static inline bool announce_bits(SvStore *store, SvVar *x) {
    guint64 first = 0, last = 0;
    if (x->words > 1) {
        for (first = sv_rank_of(x, x->now.low) / 64; !x->bits[first];)
            first++;
        for (last = sv_rank_of(x, x->now.high) / 64; !x->bits[last];)
            last--;
    }
    return announce(store, x, sv_value_at(x, first * 64 + sv_lowest_bit64(x->bits[first])),
                    sv_value_at(x, last * 64 + sv_highest_bit64(x->bits[last])));
}

// Clears the ranks from `first` to `last`.
static inline void clear_span(SvStore *store, SvVar *x, guint64 first, guint64 last) {
    for (guint64 word = first / 64; word <= last / 64; word++)
        clear_bits(store, x, word,
                   (word == first / 64 ? -SV_BIT(first) : G_MAXUINT64) &
                       (word == last / 64 ? 2 * SV_BIT(last) - 1 : G_MAXUINT64));
}

static inline bool set_interval(SvStore *store, SvVar *x, gint64 low, gint64 high) {
    x->now.size = (guint64)high - low + 1;
    return announce(store, x, low, high);
}

bool sv_raise_low(SvStore *store, SvVar *x, gint64 low) {
    if (low > x->now.high)
        return false;
    save(store, x);
    if (!x->bits)
        return set_interval(store, x, low, x->now.high);
    clear_span(store, x, sv_rank_of(x, x->now.low), sv_rank_of(x, low) - 1);
    return announce_bits(store, x);
}

bool sv_lower_high(SvStore *store, SvVar *x, gint64 high) {
    if (high < x->now.low)
        return false;
    save(store, x);
    if (!x->bits)
        return set_interval(store, x, x->now.low, high);
    clear_span(store, x, sv_rank_of(x, high + 1), sv_rank_of(x, x->now.high));
    return announce_bits(store, x);
}

bool sv_fix(SvStore *store, SvVar *x, gint64 value) {
    if (!sv_has(x, value))
        return false;
    if (sv_is_fixed(x))
        return true;
    save(store, x);
    guint64 rank = sv_rank_of(x, value);
    for (guint64 word = 0; word < x->words; word++)
        clear_bits(store, x, word, word == rank / 64 ? ~SV_BIT(rank) : G_MAXUINT64);
    return set_interval(store, x, value, value);
}

bool sv_remove_present(SvStore *store, SvVar *x, gint64 value) {
    if (!x->bits || sv_is_fixed(x))
        return value == x->now.low ? sv_raise_low(store, x, value + 1)
                                   : value != x->now.high || sv_lower_high(store, x, value - 1);
    save(store, x);
    guint64 rank = sv_rank_of(x, value);
    clear_bits(store, x, rank / 64, SV_BIT(rank));
    return announce_bits(store, x);
}

bool sv_keep(SvStore *store, SvVar *x, const guint64 *kept) {
    guint64 left = 0, lost = 0;
    for (guint32 word = 0; word < x->words; word++) {
        left |= x->bits[word] & kept[word];
        lost |= x->bits[word] & ~kept[word];
    }
    if (!left || !lost)
        return left != 0;
    save(store, x);
    for (guint32 word = 0; word < x->words; word++)
        clear_bits(store, x, word, ~kept[word]);
    return announce_bits(store, x);
}

bool sv_enforce(SvStore *store, SvLiteral literal) {
    SvVar *x = store->variables + literal.variable;
    switch (literal.test) {
    case SV_TEST_EQ: return sv_fix(store, x, literal.value);
    case SV_TEST_NE: return sv_remove(store, x, literal.value);
    case SV_TEST_LE: return sv_at_most(store, x, literal.value);
    default: return sv_at_least(store, x, literal.value);
    }
}
