// A set of values, as ranges. Domains never change, and variables share them.
#pragma once

#include <glib.h>

// Integers stay below this in size. A value from it upwards is a symbol of the problem.
#define SV_CSP_FIRST_SYMBOL ((gint64)1 << 62)

typedef struct {
    gint64 first, last;
} SvRange;

typedef struct {
    guint64 size;
    guint count;
    SvRange ranges[]; // rising, with gaps between them
} SvDomain;

// The ranges may overlap and come in any order.
SvDomain *sv_domain_new(const SvRange *ranges, guint count);
SvDomain *sv_domain_new_range(gint64 first, gint64 last);
SvDomain *sv_domain_ref(const SvDomain *domain);
void sv_domain_unref(SvDomain *domain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvDomain, sv_domain_unref)

guint sv_domain_hash(gconstpointer domain);
gboolean sv_domain_equal(gconstpointer one, gconstpointer other);
gboolean sv_domain_is_symbolic(const SvDomain *domain);

// A value's index counts from the lowest. That of an absent value is -1.
gint64 sv_domain_value(const SvDomain *domain, guint64 index);
gint64 sv_domain_index(const SvDomain *domain, gint64 value);
// How many values are below this one.
guint64 sv_domain_rank(const SvDomain *domain, gint64 value);

SvDomain *sv_domain_intersect(const SvDomain *one, const SvDomain *other);
// The values whose index is set in `bits`.
SvDomain *sv_domain_select(const SvDomain *domain, const guint64 *bits);
