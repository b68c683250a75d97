#include "engine/tiles/partition.h"

enum { SYMMETRIES = 8 };

// A letter for each cell's group, row by row, on a board that lies on its long side with the blank
// in the first corner. The largest for 4x4 and 5x5 are those of Korf and Felner (2002).
static const struct {
    guint width, height;
    const char *groups[3];
} plans[] = {
    {2, 2, {".aaa"}},
    {3, 2, {".aaaaa"}},
    {4, 2, {".aaaaaaa"}},
    {5, 2, {".aabbaaabb"}},
    {3, 3, {".aaaaaaaa"}},
    {4, 3, {".abbaabbcccc", ".abbaabbaabb"}},
    {5, 3, {".aabbaacbbdddcc", ".aabbaaabbccccb", ".aabbaaabbaabbb"}},
    {4, 4, {".abbaabbccddccdd", ".cccaabbaabbaabb", ".aaaaaaabbbbbbbb"}},
    {5, 4, {".aabbeaabbeccddeccdd", ".aabbaaabbdddcbdcccc", ".abbbaabbbaacccaaccc"}},
    {5, 5, {".aabbfaabbfffcceedcceeddd", ".aabbaaabbddccbddceedccee", ".aabbaaabbccabbccdddccddd"}},
};

static const char *plan_for(guint width, guint height, SvTileTableSize size) {
    guint row = 0, column = size - SV_TILES_TABLES_SMALL;
    while (plans[row].width != width || plans[row].height != height)
        row++;
    while (!plans[row].groups[column])
        column--;
    return plans[row].groups[column];
}

// The ways to lay the board on its long side, as where each cell goes.
typedef struct {
    guint count, width, height;
    guint8 cells[SYMMETRIES][SV_TILES_MOST_CELLS];
} Turns;

static Turns list_turns(const SvTileBoard *board) {
    Turns turns = {0, MAX(board->width, board->height), MIN(board->width, board->height)};
    for (guint way = 0; way < SYMMETRIES; way++) {
        gboolean transposes = (way & 1) != 0;
        if ((transposes ? board->height : board->width) != turns.width)
            continue;
        for (guint cell = 0; cell < sv_tiles_cells(board); cell++) {
            guint x = transposes ? cell / board->width : cell % board->width;
            guint y = transposes ? cell % board->width : cell / board->width;
            turns.cells[turns.count][cell] = (way & 2 ? turns.height - 1 - y : y) * turns.width +
                                             (way & 4 ? turns.width - 1 - x : x);
        }
        turns.count++;
    }
    return turns;
}

static guint32 turned_cells(const guint8 *turn, guint32 cells) {
    guint32 turned = 0;
    for (; cells; cells &= cells - 1)
        turned |= 1u << turn[sv_lowest_bit32(cells)];
    return turned;
}

// Of all the ways to turn a group, it takes the lowest, so that like groups meet at one pattern.
static SvTilePattern describe_group(const Turns *turns, guint32 tiles, guint blank,
                                    SvTileGroup *group) {
    static const guint8 weights[] = SV_TILES_DIGIT_WEIGHTS;
    SvTilePattern best = {.filled = G_MAXUINT32};
    for (guint i = 0; i < turns->count; i++) {
        const guint8 *turn = turns->cells[i];
        SvTilePattern pattern =
            sv_tiles_pattern(turns->width, turns->height, turned_cells(turn, tiles), turn[blank]);
        if (pattern.filled < best.filled ||
            (pattern.filled == best.filled && pattern.blank < best.blank)) {
            best = pattern;
            memcpy(group->turned, turn, sizeof group->turned);
        }
    }
    for (guint32 left = tiles; left; left &= left - 1) {
        guint tile = sv_lowest_bit32(left);
        group->tiles[sv_popcount32(best.filled & ((1u << group->turned[tile]) - 1))] = tile;
    }
    for (guint i = 0; i < SV_TILES_MOST_IN_GROUP; i++) {
        group->weights[i] = i < sv_popcount32(tiles) ? weights[i] : 0;
        group->tiles[i] = group->tiles[i < sv_popcount32(tiles) ? i : 0];
    }
    return best;
}

static guint add_pattern(SvTilePartition *partition, const SvTilePattern *pattern) {
    guint i = 0;
    while (i < partition->pattern_count &&
           memcmp(&partition->patterns[i], pattern, sizeof *pattern) != 0)
        i++;
    partition->patterns[i] = *pattern;
    partition->pattern_count = MAX(partition->pattern_count, i + 1);
    return i;
}

static void add_view(SvTilePartition *partition, SvTileGuide *guide, const Turns *turns,
                     const guint8 *turn, const char *plan) {
    guint view = guide->views++;
    guint32 tiles[SV_TILES_MOST_GROUPS] = {};
    for (guint tile = 0; tile < turns->width * turns->height; tile++) {
        if (tile == guide->blank)
            continue;
        guint group = guide->group_of[view][tile] = plan[turn[tile]] - 'a';
        tiles[group] |= 1u << tile;
        partition->group_count = MAX(partition->group_count, group + 1);
    }
    for (gsize group = 0; group < partition->group_count; group++) {
        SvTilePattern pattern =
            describe_group(turns, tiles[group], guide->blank, &guide->groups[view][group]);
        partition->pattern_of[view][group] = add_pattern(partition, &pattern);
        guide->largest_group = MAX(guide->largest_group, sv_popcount32(tiles[group]));
        partition->name[2 * group] = (char)('0' + sv_popcount32(tiles[group]));
        partition->name[2 * group + 1] = group + 1 < partition->group_count ? '-' : '\0';
    }
}

// For a blank that ends away from the corner, the groups slide as tiles would.
static void slide_blank(char *plan, guint width, guint blank) {
    for (guint cell = 0, next; cell != blank; cell = next) {
        next = cell + (cell < blank % width ? 1 : width);
        plan[cell] = plan[next];
    }
}

// A turn that leaves the blank's goal in place gives a second view.
SvTilePartition sv_tiles_partition(const SvTileBoard *goal, SvTileTableSize size,
                                   SvTileGuide *guide) {
    SvTilePartition partition = {};
    Turns turns = list_turns(goal);
    guide->blank = sv_tiles_cell_of(goal, 0);
    guint lowest = SV_TILES_NO_CELL;
    for (guint i = 0; i < turns.count; i++)
        lowest = MIN(lowest, turns.cells[i][guide->blank]);
    g_autofree char *plan = g_strdup(plan_for(turns.width, turns.height, size));
    slide_blank(plan, turns.width, lowest);
    for (guint i = 0; i < turns.count && guide->views < SV_TILES_VIEWS; i++)
        if (turns.cells[i][guide->blank] == lowest && partition.group_count != 1)
            add_view(&partition, guide, &turns, turns.cells[i], plan);
    return partition;
}
