#include "engine/tiles/database.h"

#include <sys/mman.h>

enum {
    LOW_MASKS = 1 << SV_TILES_LOW_CELLS,
    RANK_WORDS = LOW_MASKS + (1 << (SV_TILES_MOST_CELLS - SV_TILES_LOW_CELLS)),
};

static guint32 choose(guint from, guint count) {
    guint64 ways = count <= from;
    for (guint i = 0; i < count && ways; i++)
        ways = ways * (from - i) / (i + 1);
    return (guint32)ways;
}

static guint32 shape_words(guint tiles) {
    guint32 words = 1;
    for (guint i = SV_TILES_IN_WORD + 1; i <= tiles; i++)
        words *= i;
    return words;
}

typedef struct {
    guint width;
    guint32 all, first_column, last_column;
} Outline;

static Outline outline_of(guint width, guint height) {
    Outline outline = {width, (1u << width * height) - 1};
    for (guint row = 0; row < height; row++)
        outline.first_column |= 1u << row * width;
    outline.last_column = outline.first_column << (width - 1);
    return outline;
}

static guint32 beside(const Outline *outline, guint32 cells) {
    return outline->all &
           (cells << outline->width | cells >> outline->width |
            (cells & ~outline->first_column) >> 1 | (cells & ~outline->last_column) << 1);
}

static guint32 flood(const Outline *outline, guint32 region, guint32 filled) {
    for (guint32 before = 0; region != before;) {
        before = region;
        region |= beside(outline, region) & ~filled;
    }
    return region;
}

SvTilePattern sv_tiles_pattern(guint width, guint height, guint32 filled, guint blank) {
    Outline outline = outline_of(width, height);
    return (SvTilePattern){width, height, filled,
                           sv_lowest_bit32(flood(&outline, 1u << blank, filled))};
}

double sv_tiles_pattern_words(const SvTilePattern *pattern) {
    constexpr double USUAL_REGIONS = 2;
    guint tiles = sv_popcount32(pattern->filled);
    return USUAL_REGIONS * choose(pattern->width * pattern->height, tiles) * shape_words(tiles);
}

// Sets of cells are ranked in the order of their masks. The high cells know how many lie below
// them.
static guint32 *make_ranks(guint tiles) {
    guint32 *ranks = g_new0(guint32, RANK_WORDS);
    for (guint32 i = 0; i < RANK_WORDS; i++) {
        guint32 cells = i < LOW_MASKS ? i : (i - LOW_MASKS) << SV_TILES_LOW_CELLS;
        if (sv_popcount32(cells) > tiles)
            continue;
        for (guint below = i < LOW_MASKS ? 0 : tiles - sv_popcount32(cells); cells;
             cells &= cells - 1)
            ranks[i] += choose(sv_lowest_bit32(cells), ++below);
    }
    return ranks;
}

static guint32 next_with_as_many_bits(guint32 mask) {
    guint32 carried = mask + (mask & -mask);
    return carried | (mask ^ carried) >> (sv_lowest_bit32(mask) + 2);
}

static void list_shapes(SvTileDatabase *database, const Outline *outline, guint tiles) {
    SvTileLayout *layouts = g_new0(SvTileLayout, database->layout_count);
    GArray *shapes =
        g_array_sized_new(FALSE, FALSE, sizeof(SvTileShape), 2 * database->layout_count);
    guint32 filled = (1u << tiles) - 1;
    for (SvTileLayout *layout = layouts; layout < layouts + database->layout_count; layout++) {
        layout->first_shape = shapes->len;
        for (guint32 free = outline->all & ~filled, number = 0; free; number++) {
            SvTileShape shape = {filled, flood(outline, free & -free, filled)};
            for (guint bit = 0; bit < SV_TILES_REGION_BITS; bit++)
                layout->region_bits[bit] |= number >> bit & 1 ? shape.region : 0;
            g_array_append_val(shapes, shape);
            free &= ~shape.region;
        }
        filled = next_with_as_many_bits(filled);
    }
    database->table.layouts = layouts;
    database->shape_count = shapes->len;
    database->shapes = (SvTileShape *)g_array_free(shapes, FALSE);
}

guint32 *sv_tiles_map_words(gsize bytes, GError **error) {
    void *words = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (words == MAP_FAILED) {
        g_autofree char *size = g_format_size(bytes);
        sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                     "there is no memory for a table of %s; choose smaller tables", size);
        return NULL;
    }
    madvise(words, bytes, MADV_HUGEPAGE);
    return words;
}

gsize sv_tiles_database_bytes(const SvTileDatabase *database) {
    return (gsize)database->shape_count * database->table.shape_words * sizeof(guint32);
}

SvTileDatabase *sv_tiles_database_new(const SvTilePattern *pattern, GError **error) {
    g_autoptr(SvTileDatabase) database = g_new0(SvTileDatabase, 1);
    Outline outline = outline_of(pattern->width, pattern->height);
    guint cells = pattern->width * pattern->height, tiles = sv_popcount32(pattern->filled);
    SvTileTable *table = &database->table;
    database->pattern = *pattern;
    database->layout_count = choose(cells, tiles);
    for (guint cell = 0; cell < cells; cell++) {
        database->beside[cell] = beside(&outline, 1u << cell);
        table->dark_cells |= (cell / pattern->width + cell % pattern->width) % 2 << cell;
    }
    table->goal_parity = sv_popcount32(pattern->filled & table->dark_cells);
    table->shape_words = shape_words(tiles);
    table->ranks = make_ranks(tiles);
    list_shapes(database, &outline, tiles);
    table->bits = sv_tiles_map_words(sv_tiles_database_bytes(database), error);
    return table->bits ? g_steal_pointer(&database) : NULL;
}

void sv_tiles_database_free(SvTileDatabase *database) {
    if (database->table.bits)
        munmap(database->table.bits, sv_tiles_database_bytes(database));
    g_free((gpointer)database->table.ranks);
    g_free((gpointer)database->table.layouts);
    g_free(database->shapes);
    g_free(database);
}

SvTileOrder sv_tiles_order_of(const guint8 *cells, guint count) {
    static const guint8 weights[] = SV_TILES_DIGIT_WEIGHTS;
    SvTileOrder order = {};
    for (guint i = 0; i < count; i++)
        *(i < SV_TILES_IN_WORD ? &order.bit : &order.word) +=
            weights[i] * sv_tiles_next_digit(&order.filled, cells[i]);
    return order;
}

typedef struct {
    guint8 cells[SV_TILES_MOST_IN_GROUP];
    guint32 shape, bit;
    gboolean is_in_order;
} Entry;

static void look_up(const SvTileDatabase *database, Entry *entry, guint blank) {
    const SvTileTable *table = &database->table;
    SvTileOrder order = sv_tiles_order_of(entry->cells, sv_popcount32(database->pattern.filled));
    entry->shape = sv_tiles_shape(table, order.filled, blank);
    entry->bit = table->bits[entry->shape * table->shape_words + order.word] >> order.bit & 1;
    entry->is_in_order = !order.word && !order.bit;
}

static gboolean step_down(const SvTileDatabase *database, Entry *entry) {
    SvTileShape shape = database->shapes[entry->shape];
    guint32 lower_bit = entry->bit ^ !sv_tiles_parity(&database->table, shape.filled);
    for (guint tile = 0; tile < sv_popcount32(shape.filled); tile++) {
        guint cell = entry->cells[tile];
        for (guint32 free = database->beside[cell] & shape.region; free; free &= free - 1) {
            Entry next = *entry;
            next.cells[tile] = sv_lowest_bit32(free);
            look_up(database, &next, cell);
            if (next.bit == lower_bit) {
                *entry = next;
                return TRUE;
            }
        }
    }
    return FALSE;
}

// The bits tell only which way is down, so the value is the length of a walk to the goal.
guint sv_tiles_database_value(const SvTileDatabase *database, const guint8 *cells, guint blank) {
    const SvTilePattern *pattern = &database->pattern;
    guint32 goal = sv_tiles_shape(&database->table, pattern->filled, pattern->blank);
    Entry entry = {};
    memcpy(entry.cells, cells, sv_popcount32(pattern->filled));
    look_up(database, &entry, blank);
    guint value = 0;
    while ((entry.shape != goal || !entry.is_in_order) && value < G_MAXINT8 &&
           step_down(database, &entry))
        value++;
    return value;
}

SvTileTable sv_tiles_database_upload(const SvTileDatabase *database, SvStream *gpu,
                                     gboolean with_bits) {
    SvTileTable table = database->table;
    gsize bytes = sv_tiles_database_bytes(database);
    table.bits = with_bits ? sv_stream_clone(gpu, table.bits, bytes) : sv_stream_alloc(gpu, bytes);
    table.ranks = sv_stream_clone(gpu, table.ranks, RANK_WORDS * sizeof *table.ranks);
    table.layouts =
        sv_stream_clone(gpu, table.layouts, database->layout_count * sizeof *table.layouts);
    return table;
}
