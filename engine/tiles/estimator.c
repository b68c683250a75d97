#include "engine/tiles/estimator.h"

#include "kernels/tiles/estimate.h"

constexpr double LOAD_SECONDS_PER_WORD = 3e-9;

SvTileEstimator *sv_tiles_estimator_new(const SvTileBoard *goal, SvTileHeuristic heuristic,
                                        SvTileTableSize size) {
    SvTileEstimator *estimator = g_new0(SvTileEstimator, 1);
    SvTileGuide *guide = &estimator->guide;
    estimator->goal = *goal;
    *guide = (SvTileGuide){heuristic,
                           {goal->height, goal->width},
                           sv_tiles_cell_of(goal, 0),
                           .strides = {-goal->width, goal->width, -1, 1}};
    guide->lines[0][SV_TILES_NO_CELL] = guide->lines[1][SV_TILES_NO_CELL] = SV_TILES_MOST_SIDE;
    for (guint cell = 0; cell < sv_tiles_cells(goal); cell++) {
        guint row = guide->lines[0][cell] = cell / goal->width;
        guint column = guide->lines[1][cell] = cell % goal->width;
        guide->legal_moves[cell] = (row > 0) | (row + 1 < goal->height) << 1 | (column > 0) << 2 |
                                   (column + 1 < goal->width) << 3;
        for (guint tile = 0; tile < sv_tiles_cells(goal); tile++)
            guide->costs[tile][cell] = tile == guide->blank ? 0
                                       : heuristic == SV_TILES_MISPLACED
                                           ? tile != cell
                                           : sv_tiles_distance(goal, tile, cell);
    }
    if (heuristic == SV_TILES_PATTERNS)
        estimator->partition = sv_tiles_partition(goal, size, guide);
    return estimator;
}

void sv_tiles_estimator_free(SvTileEstimator *estimator) {
    for (guint i = 0; i < estimator->partition.pattern_count; i++)
        g_clear_pointer(&estimator->databases[i], sv_tiles_database_free);
    g_free(estimator);
}

static double cost_of(const SvTilePattern *pattern, int threads, gboolean on_gpu) {
    return sv_tiles_cache_has(pattern) ? LOAD_SECONDS_PER_WORD * sv_tiles_pattern_words(pattern)
                                       : sv_tiles_fill_seconds(pattern, threads, on_gpu);
}

double sv_tiles_estimator_cost(const SvTileEstimator *estimator, int threads, gboolean on_gpu) {
    double seconds = 0;
    for (guint i = 0; i < estimator->partition.pattern_count; i++)
        seconds += cost_of(&estimator->partition.patterns[i], threads, on_gpu);
    return seconds;
}

static void hand_out_tables(const SvTilePartition *partition, const SvTileTable *tables,
                            SvTileGuide *guide) {
    for (guint view = 0; view < guide->views; view++)
        for (guint group = 0; group < partition->group_count; group++)
            guide->groups[view][group].table = tables[partition->pattern_of[view][group]];
}

// One table's place in the progress of all.
typedef struct {
    SvTileProgress *goes_on;
    gpointer data;
    double start, length;
} Stretch;

static gboolean report_stretch(SvJob *job, double share, gpointer data) {
    const Stretch *stretch = data;
    return stretch->goes_on(job, stretch->start + share * stretch->length, stretch->data);
}

static gboolean load_database(SvTileDatabase *database, SvJob *job, Stretch *stretch,
                              GError **error) {
    if (sv_tiles_cache_load(database))
        return TRUE;
    sv_job_begin_phase(job, "build tables");
    if (!sv_tiles_database_fill(database, job, report_stretch, stretch, error))
        return FALSE;
    sv_job_begin_phase(job, "cache tables");
    g_autoptr(GError) failure = NULL;
    if (!sv_tiles_cache_save(database, &failure))
        sv_job_note(job, "cache", "%s", failure->message);
    return TRUE;
}

gboolean sv_tiles_estimator_load(SvTileEstimator *estimator, SvJob *job, SvTileProgress *goes_on,
                                 gpointer data, GError **error) {
    const SvTilePartition *partition = &estimator->partition;
    SvTileTable tables[G_N_ELEMENTS(estimator->databases)];
    Stretch stretch = {goes_on, data};
    double whole = sv_tiles_estimator_cost(estimator, 1, FALSE);
    for (guint i = 0; i < partition->pattern_count; i++) {
        sv_job_begin_phase(job, "load tables");
        stretch.start += stretch.length;
        stretch.length = cost_of(&partition->patterns[i], 1, FALSE) / whole;
        estimator->databases[i] = sv_tiles_database_new(&partition->patterns[i], error);
        if (!estimator->databases[i] ||
            !load_database(estimator->databases[i], job, &stretch, error))
            return FALSE;
        tables[i] = estimator->databases[i]->table;
    }
    hand_out_tables(partition, tables, &estimator->guide);
    return TRUE;
}

const SvTileGuide *sv_tiles_estimator_upload(const SvTileEstimator *estimator, SvStream *gpu) {
    SvTileTable tables[G_N_ELEMENTS(estimator->databases)];
    SvTileGuide guide = estimator->guide;
    for (guint i = 0; i < estimator->partition.pattern_count; i++)
        tables[i] = sv_tiles_database_upload(estimator->databases[i], gpu, TRUE);
    hand_out_tables(&estimator->partition, tables, &guide);
    return sv_stream_clone(gpu, &guide, sizeof guide);
}

static SvTileNode place_tiles(const SvTileEstimator *estimator, const SvTileBoard *board) {
    SvTileNode node = {};
    memset(node.places, SV_TILES_NO_CELL, sizeof node.places);
    for (guint cell = 0; cell < sv_tiles_cells(board); cell++)
        node.places[sv_tiles_cell_of(&estimator->goal, board->tiles[cell])] = cell;
    return node;
}

SvTileBoard sv_tiles_board_of_node(const SvTileEstimator *estimator, const SvTileNode *node) {
    SvTileBoard board = estimator->goal;
    for (guint tile = 0; tile < sv_tiles_cells(&board); tile++)
        board.tiles[node->places[tile]] = estimator->goal.tiles[tile];
    return board;
}

static guint group_value(const SvTileEstimator *estimator, const SvTileNode *node, guint view,
                         guint number) {
    const SvTileGroup *group = &estimator->guide.groups[view][number];
    guint8 cells[SV_TILES_MOST_IN_GROUP];
    for (guint i = 0; i < SV_TILES_MOST_IN_GROUP; i++)
        cells[i] = group->turned[node->places[group->tiles[i]]];
    return sv_tiles_database_value(
        estimator->databases[estimator->partition.pattern_of[view][number]], cells,
        group->turned[node->places[estimator->guide.blank]]);
}

SvTileNode sv_tiles_node_of(const SvTileEstimator *estimator, const SvTileBoard *board) {
    const SvTileGuide *guide = &estimator->guide;
    SvTileNode node = place_tiles(estimator, board);
    for (guint view = 0; view < guide->views; view++)
        for (guint group = 0; group < estimator->partition.group_count; group++) {
            guint value = group_value(estimator, &node, view, group);
            node.estimates[view] += value;
            node.marks[view] |= (value >> 1 & 1) << group;
        }
    for (guint tile = 0; tile < sv_tiles_cells(board) && !guide->views; tile++)
        node.estimates[0] += guide->costs[tile][node.places[tile]];
    for (guint axis = 0; axis < 2 && guide->heuristic == SV_TILES_CONFLICTS; axis++)
        for (guint line = 0; line < guide->sides[axis]; line++)
            node.estimates[0] += 2 * sv_tiles_conflicts(guide, &node, axis, line);
    return node;
}

// Takes tiles out of each line for as long as that leaves fewer in conflict.
static void share_conflicts(const SvTileGuide *guide, const SvTileNode *node, guint axis,
                            SvTileShares *shares) {
    SvTileNode left = *node;
    for (guint tile = 0; tile < guide->sides[0] * guide->sides[1]; tile++) {
        guint line = guide->lines[axis][tile], cell = node->places[tile];
        guint before = sv_tiles_conflicts(guide, &left, axis, line);
        left.places[tile] = SV_TILES_NO_CELL;
        if (sv_tiles_conflicts(guide, &left, axis, line) < before) {
            shares->detours[cell] += 2;
            shares->shares[cell] += 2;
        } else {
            left.places[tile] = cell;
        }
    }
}

SvTileShares sv_tiles_shares(const SvTileEstimator *estimator, const SvTileBoard *board) {
    const SvTileGuide *guide = &estimator->guide;
    SvTileNode node = sv_tiles_node_of(estimator, board);
    SvTileShares shares = {sv_tiles_estimate(&node),
                           .group_count = estimator->partition.group_count};
    for (guint tile = 0; tile < sv_tiles_cells(board); tile++) {
        shares.shares[node.places[tile]] = guide->costs[tile][node.places[tile]];
        shares.groups[node.places[tile]] = guide->group_of[0][tile];
    }
    for (guint group = 0; group < shares.group_count; group++)
        shares.values[group] = group_value(estimator, &node, 0, group);
    for (guint axis = 0; axis < 2 && guide->heuristic == SV_TILES_CONFLICTS; axis++)
        share_conflicts(guide, &node, axis, &shares);
    return shares;
}
