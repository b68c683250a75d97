#include "engine/csp/domain.h"

#include <stdlib.h>
#include <string.h>

// What a range with a gap before it needs to find its values' indices quickly.
static guint64 *starts_of(const SvDomain *domain) {
    return (guint64 *)(domain->ranges + domain->count);
}

static int compare_ranges(const void *one, const void *other) {
    gint64 a = ((const SvRange *)one)->first, b = ((const SvRange *)other)->first;
    return (a > b) - (a < b);
}

SvDomain *sv_domain_new(const SvRange *ranges, guint count) {
    SvDomain *domain =
        g_atomic_rc_box_alloc0(sizeof *domain + count * (sizeof *ranges + sizeof(guint64)));
    if (count)
        qsort(memcpy(domain->ranges, ranges, count * sizeof *ranges), count, sizeof *ranges,
              compare_ranges);
    for (guint i = 0; i < count; i++) {
        SvRange range = domain->ranges[i],
                *last = domain->ranges + domain->count - (domain->count > 0);
        if (domain->count && range.first <= last->last + 1)
            last->last = MAX(last->last, range.last);
        else if (range.first <= range.last)
            domain->ranges[domain->count++] = range;
    }
    for (guint i = 0; i < domain->count; i++) {
        starts_of(domain)[i] = domain->size;
        domain->size += (guint64)domain->ranges[i].last - domain->ranges[i].first + 1;
    }
    return domain;
}

SvDomain *sv_domain_new_range(gint64 first, gint64 last) {
    return sv_domain_new(&(SvRange){first, last}, 1);
}
SvDomain *sv_domain_ref(const SvDomain *domain) {
    return g_atomic_rc_box_acquire((SvDomain *)domain);
}
void sv_domain_unref(SvDomain *domain) {
    g_atomic_rc_box_release(domain);
}

guint sv_domain_hash(gconstpointer data) {
    const SvDomain *domain = data;
    guint64 hash = 0;
    for (guint i = 0; i < domain->count; i++)
        hash = (hash * 31 + domain->ranges[i].first) * 31 + domain->ranges[i].last;
    return (guint)hash;
}

gboolean sv_domain_equal(gconstpointer one, gconstpointer other) {
    const SvDomain *a = one, *b = other;
    return a == b ||
           (a->count == b->count && memcmp(a->ranges, b->ranges, a->count * sizeof(SvRange)) == 0);
}

gboolean sv_domain_is_symbolic(const SvDomain *domain) {
    return domain->count && domain->ranges[domain->count - 1].last >= SV_CSP_FIRST_SYMBOL;
}

gint64 sv_domain_value(const SvDomain *domain, guint64 index) {
    guint low = 0;
    for (guint span = domain->count; span > 1; span -= span / 2)
        low += starts_of(domain)[low + span / 2] <= index ? span / 2 : 0;
    return domain->ranges[low].first + (gint64)(index - starts_of(domain)[low]);
}

// The last range that starts at or below the value, or the first.
static guint range_near(const SvDomain *domain, gint64 value) {
    guint low = 0;
    for (guint span = domain->count; span > 1; span -= span / 2)
        low += domain->ranges[low + span / 2].first <= value ? span / 2 : 0;
    return low;
}

gint64 sv_domain_index(const SvDomain *domain, gint64 value) {
    guint near = range_near(domain, value);
    if (!domain->count || value < domain->ranges[near].first || value > domain->ranges[near].last)
        return -1;
    return (gint64)starts_of(domain)[near] + (value - domain->ranges[near].first);
}

guint64 sv_domain_rank(const SvDomain *domain, gint64 value) {
    guint near = range_near(domain, value);
    if (!domain->count || value < domain->ranges[near].first)
        return 0;
    return starts_of(domain)[near] +
           ((guint64)MIN(value, domain->ranges[near].last + 1) - domain->ranges[near].first);
}

SvDomain *sv_domain_select(const SvDomain *domain, const guint64 *bits) {
    g_autofree SvRange *ranges = g_new(SvRange, domain->size);
    guint count = 0;
    for (guint64 i = 0; i < domain->size; i++) {
        gint64 value = sv_domain_value(domain, i);
        if (bits[i / 64] >> i % 64 & 1)
            ranges[count++] = (SvRange){value, value};
    }
    return sv_domain_new(ranges, count);
}

SvDomain *sv_domain_intersect(const SvDomain *one, const SvDomain *other) {
    g_autofree SvRange *ranges = g_new(SvRange, one->count + other->count + 1);
    guint count = 0;
    for (const SvRange *a = one->ranges, *b = other->ranges;
         a < one->ranges + one->count && b < other->ranges + other->count;
         a->last < b->last ? a++ : b++) {
        ranges[count] = (SvRange){MAX(a->first, b->first), MIN(a->last, b->last)};
        count += ranges[count].first <= ranges[count].last;
    }
    return sv_domain_new(ranges, count);
}
