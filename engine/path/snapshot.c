#include "engine/path/snapshot.h"

#include <math.h>
#include <string.h>

static void free_snapshot(gpointer data) {
    SvPathSnapshot *snapshot = data;
    for (SvPathSight *sight = snapshot->sights; sight < snapshot->sights + snapshot->sight_count;
         sight++) {
        g_clear_pointer(&sight->in_hand, g_array_unref);
        g_clear_pointer(&sight->turns, g_array_unref);
    }
    g_clear_pointer(&snapshot->field, sv_path_field_unref);
    g_free(snapshot);
}

static gpointer move_to(char **end, gpointer array, gsize bytes) {
    if (!array)
        return NULL;
    gpointer moved = memcpy(*end, array, bytes);
    g_free(array);
    *end += bytes;
    return moved;
}

static gsize box_bytes(const SvPathSight *sight) {
    return sizeof(float) * sight->width * sight->height;
}

GBytes *sv_path_snapshot_wrap(const SvPathSnapshot *snapshot) {
    gsize spot_bytes = snapshot->spots ? snapshot->units * sizeof *snapshot->spots : 0;
    gsize size = sizeof *snapshot + spot_bytes;
    for (guint i = 0; i < snapshot->sight_count; i++)
        size += box_bytes(&snapshot->sights[i]) * (snapshot->sights[i].h ? 2 : 1);
    SvPathSnapshot *copy = g_malloc(size);
    *copy = *snapshot;
    char *end = (char *)(copy + 1);
    copy->spots = move_to(&end, copy->spots, spot_bytes);
    for (SvPathSight *sight = copy->sights; sight < copy->sights + copy->sight_count; sight++) {
        sight->g = move_to(&end, sight->g, box_bytes(sight));
        sight->h = move_to(&end, sight->h, box_bytes(sight));
    }
    return g_bytes_new_with_free_func(copy, size, free_snapshot, copy);
}

typedef struct {
    int left, top, right, bottom;
} Box;

static void widen(Box *box, SvPathPoint point) {
    *box = (Box){MIN(box->left, point.x), MIN(box->top, point.y), MAX(box->right, point.x + 1),
                 MAX(box->bottom, point.y + 1)};
}

static Box box_of_cells(const SvPathMap *map, const guint64 *costs) {
    Box box = {map->width, map->height};
    for (int y = 0; y < map->height; y++) {
        const guint64 *row = costs + sv_path_cell(map, (SvPathPoint){0, y});
        int first = 0, last = map->width - 1;
        while (first <= last && row[first] == SV_PATH_FAR)
            first++;
        while (first < last && row[last] == SV_PATH_FAR)
            last--;
        if (first <= last) {
            widen(&box, (SvPathPoint){first, y});
            widen(&box, (SvPathPoint){last, y});
        }
    }
    return box;
}

void sv_path_sight_fill(SvPathSight *sight, const SvPathMap *map, const guint64 *costs,
                        const SvPathPoint *points, gsize count) {
    Box box = points ? (Box){map->width, map->height} : box_of_cells(map, costs);
    for (gsize i = 0; points && i < count; i++)
        if (costs[i] != SV_PATH_FAR)
            widen(&box, points[i]);
    sight->left = box.left;
    sight->top = box.top;
    sight->width = MAX(box.right - box.left, 0);
    sight->height = MAX(box.bottom - box.top, 0);
    sight->lowest_f = NAN;
    sight->in_hand = g_array_new(FALSE, FALSE, sizeof(SvPathPoint));
    sight->g = g_malloc(box_bytes(sight));
    guint reached = 0;
    for (int y = 0; y < sight->height; y++) {
        guint32 first = sv_path_cell(map, (SvPathPoint){box.left, box.top + y});
        for (int x = 0; x < sight->width; x++) {
            guint64 cost = points ? SV_PATH_FAR : costs[first + x];
            sight->g[y * sight->width + x] = cost == SV_PATH_FAR ? NAN : sv_path_rough_length(cost);
            reached += cost != SV_PATH_FAR;
        }
    }
    for (gsize i = 0; points && i < count; i++) {
        gssize index = sv_path_sight_index(sight, points[i]);
        if (costs[i] != SV_PATH_FAR && index >= 0) {
            sight->g[index] = sv_path_rough_length(costs[i]);
            reached++;
        }
    }
    sight->reached = reached;
}

void sv_path_sight_open(SvPathSight *sight, SvPathPoint point, guint64 g, guint64 h,
                        gboolean is_in_hand) {
    gssize index = sv_path_sight_index(sight, point);
    if (index < 0 || signbit(sight->g[index]) || sight->g[index] != sv_path_rough_length(g))
        return;
    sight->g[index] = -sight->g[index];
    sight->open++;
    sight->lowest_f = fmin(sight->lowest_f, (double)(g + h) / SV_PATH_UNIT);
    if (is_in_hand)
        g_array_append_val(sight->in_hand, point);
}
