// Groups of variables that grow by joining. A group's leader is its earliest member.
#pragma once

#include <glib.h>

static inline guint *sv_leaders_new(guint count) {
    guint *leaders = g_new0(guint, count + 1);
    for (guint i = 0; i < count; i++)
        leaders[i] = i;
    return leaders;
}

static inline guint sv_find_leader(guint *leaders, guint member) {
    while (leaders[member] != member)
        member = leaders[member] = leaders[leaders[member]];
    return member;
}

static inline void sv_join_leaders(guint *leaders, guint one, guint other) {
    one = sv_find_leader(leaders, one);
    other = sv_find_leader(leaders, other);
    leaders[MAX(one, other)] = MIN(one, other);
}
