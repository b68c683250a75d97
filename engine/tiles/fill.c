// Drives the sweeps that fill a pattern database, and starts again on the GPU when that pays.
#include "engine/tiles/database.h"

#include "kernels/runtime/pool.h"

#include <sys/mman.h>

SV_KERNEL_DECLARE(sv_tiles_sweep_kernel);

enum {
    SLOTS = SV_TILES_MOST_IN_GROUP,
    SPINS = SV_TILES_IN_WORD * SV_TILES_IN_WORD,
    CORE_SLICE_WORDS = 1 << 21,
    GPU_SLICE_WORDS = 1 << 25,
    GRAIN_WORDS = 1 << 14,
    SHAPE_OVERHEAD_WORDS = 24,
};

// For each word of a table.
constexpr double CORE_SECONDS = 2e-7;
constexpr double GPU_SECONDS = 6e-9;

double sv_tiles_fill_seconds(const SvTilePattern *pattern, int threads, gboolean on_gpu) {
    return sv_tiles_pattern_words(pattern) * (on_gpu ? GPU_SECONDS : CORE_SECONDS / threads);
}

// The inverse of sv_tiles_order_of(), on the cells from 0 up.
static void slots_of(guint word, guint bit, guint count, guint8 *slots) {
    g_assert(count <= SLOTS);
    static const guint8 weights[] = SV_TILES_DIGIT_WEIGHTS;
    slots[0] = 0;
    for (guint tile = 1; tile < count; tile++) {
        slots[tile] = tile - (tile < SV_TILES_IN_WORD ? bit : word) / weights[tile] % (tile + 1);
        for (guint earlier = 0; earlier < tile; earlier++)
            slots[earlier] += slots[earlier] >= slots[tile];
    }
}

static void move_slot(guint8 *slots, guint count, guint from, guint to) {
    for (guint tile = 0; tile < count; tile++) {
        guint closed_up = slots[tile] - (slots[tile] > from);
        slots[tile] = slots[tile] == from ? to : closed_up + (closed_up >= to);
    }
}

// Spin (a, b) moves the tile in slot a, of the first four, to slot b.
static guint32 *make_spins(guint tiles) {
    guint count = MIN(tiles, SV_TILES_IN_WORD), orders = 1;
    for (guint i = 2; i <= count; i++)
        orders *= i;
    guint32 *spins = g_new0(guint32, (gsize)SPINS * SV_TILES_SPIN_WORDS);
    for (guint spin = 0; spin < SPINS; spin++)
        for (guint bit = 0; bit < orders && MAX(spin / 4, spin % 4) < count; bit++) {
            guint8 slots[SLOTS];
            slots_of(0, bit, count, slots);
            move_slot(slots, count, spin / 4, spin % 4);
            guint32 image = 1u << sv_tiles_order_of(slots, count).bit;
            for (guint byte = 0; byte < 256; byte++)
                spins[spin * SV_TILES_SPIN_WORDS + bit / 8 * 256 + byte] |=
                    byte >> bit % 8 & 1 ? image : 0;
        }
    return spins;
}

static SvTileTurn make_turn(const guint8 *slots, guint tiles, guint slot, guint source_slot) {
    guint8 source[SLOTS];
    memcpy(source, slots, tiles);
    move_slot(source, tiles, slot, source_slot);
    guint from = 0, to = 0;
    gboolean is_in_word = FALSE;
    for (guint tile = 0; tile < MIN(tiles, SV_TILES_IN_WORD); tile++) {
        is_in_word |= slots[tile] == slot;
        from += source[tile] < source_slot;
        to += slots[tile] < slot;
    }
    guint spin = is_in_word && from != to ? from * SV_TILES_IN_WORD + to : 0;
    return (SvTileTurn){sv_tiles_order_of(source, tiles).word, spin * SV_TILES_SPIN_WORDS};
}

// A tile that moves up or down passes fewer tiles than the board is wide.
static SvTileTurn *make_turns(const SvTileDatabase *database) {
    guint words = database->table.shape_words, tiles = sv_popcount32(database->pattern.filled);
    SvTileTurn *turns = g_new0(SvTileTurn, (gsize)SLOTS * SLOTS * words);
    for (guint word = 0; word < words; word++) {
        guint8 slots[SLOTS];
        slots_of(word, 0, tiles, slots);
        for (guint slot = 0; slot < tiles; slot++)
            for (guint source = 0; source < tiles; source++)
                if (MAX(slot, source) - MIN(slot, source) < database->pattern.width)
                    turns[(slot * SLOTS + source) * words + word] =
                        make_turn(slots, tiles, slot, source);
    }
    return turns;
}

typedef struct {
    SvTileDatabase *database;
    SvJob *job;
    SvTileProgress *goes_on;
    gpointer data;
    SvStream *gpu;
    SvTileSweep sweep;
    guint32 goal_shape;
    gboolean is_stopped;
} Filler;

static void sweep_range(void *data, size_t begin, size_t end, int worker) {
    const SvTileSweep *sweep = data;
    SV_ISA_PICK(sv_tiles_cpu_sweep)(sweep, sweep->first_shape + begin, sweep->first_shape + end);
}

// The number of levels is not known beforehand. Most work is in the middle ones.
static double share_done(const Filler *filler) {
    const SvTilePattern *pattern = &filler->database->pattern;
    double levels = 4 + 0.62 * sv_popcount32(pattern->filled) * (pattern->width + pattern->height);
    double level =
        filler->sweep.level - 1 + (double)filler->sweep.end_shape / filler->database->shape_count;
    double part = MIN(level / levels, 1);
    return 0.99 * part * part * (3 - 2 * part);
}

static double cpu_seconds_left(const Filler *filler, double share) {
    return (1 - share) *
           sv_tiles_fill_seconds(&filler->database->pattern, sv_job_threads(filler->job), FALSE);
}

// FALSE when it was stopped, or left off for the GPU.
static gboolean sweep_level(Filler *filler) {
    SvTileSweep *sweep = &filler->sweep;
    int threads = sv_job_threads(filler->job);
    guint32 weight = sweep->table.shape_words + SHAPE_OVERHEAD_WORDS;
    guint32 slice = (filler->gpu ? GPU_SLICE_WORDS : (gsize)CORE_SLICE_WORDS * threads) / weight;
    for (sweep->end_shape = 0; sweep->end_shape < filler->database->shape_count;) {
        sweep->first_shape = sweep->end_shape;
        sweep->end_shape = MIN(sweep->first_shape + slice, filler->database->shape_count);
        guint32 count = sweep->end_shape - sweep->first_shape;
        if (filler->gpu)
            sv_stream_launch(filler->gpu, SV_KERNEL_OF(sv_tiles_sweep_kernel),
                             sv_grid_of_teams(count), sweep);
        else
            sv_pool_for(threads, count, GRAIN_WORDS / weight, sweep_range, sweep);
        double share = share_done(filler);
        filler->is_stopped = !filler->goes_on(filler->job, share, filler->data);
        if (filler->is_stopped ||
            (!filler->gpu && sv_job_gpu(filler->job, cpu_seconds_left(filler, share))))
            return FALSE;
    }
    return TRUE;
}

static gboolean sweep_levels(Filler *filler) {
    SvTileSweep *sweep = &filler->sweep;
    guint32 has_grown = TRUE;
    if (!filler->gpu)
        sweep->has_grown = &has_grown;
    gboolean is_whole = TRUE;
    for (sweep->level = 1; has_grown && is_whole; sweep->level++) {
        has_grown = FALSE;
        if (filler->gpu)
            sv_stream_fill(filler->gpu, sweep->has_grown, 0, sizeof has_grown);
        is_whole = sweep_level(filler);
        if (filler->gpu)
            sv_stream_download(filler->gpu, &has_grown, sweep->has_grown, sizeof has_grown);
    }
    sweep->has_grown = NULL;
    return is_whole;
}

static gboolean fill_on_cpu(Filler *filler, GError **error) {
    SvTileSweep *sweep = &filler->sweep;
    gsize bytes = sv_tiles_database_bytes(filler->database);
    memset(sweep->table.bits, 0, bytes);
    sweep->seen = sv_tiles_map_words(bytes, error);
    filler->is_stopped = !sweep->seen;
    if (filler->is_stopped)
        return FALSE;
    sweep->due_levels = g_new0(guint8, filler->database->shape_count);
    sweep->seen[(gsize)filler->goal_shape * sweep->table.shape_words] = 1;
    sweep->due_levels[filler->goal_shape] = 1;
    gboolean is_whole = sweep_levels(filler);
    munmap(sweep->seen, bytes);
    g_free(sweep->due_levels);
    return is_whole;
}

static gboolean fill_on_gpu(Filler *filler) {
    const SvTileDatabase *database = filler->database;
    SvTileSweep *sweep = &filler->sweep;
    SvStream *gpu = filler->gpu;
    gsize mark = sv_stream_mark(gpu), bytes = sv_tiles_database_bytes(database);
    gsize words = database->table.shape_words;
    sweep->table = sv_tiles_database_upload(database, gpu, FALSE);
    sweep->shapes =
        sv_stream_clone(gpu, sweep->shapes, database->shape_count * sizeof(SvTileShape));
    sweep->turns = sv_stream_clone(gpu, sweep->turns, words * SLOTS * SLOTS * sizeof(SvTileTurn));
    sweep->spins =
        sv_stream_clone(gpu, sweep->spins, sizeof(guint32) * SPINS * SV_TILES_SPIN_WORDS);
    sweep->seen = sv_stream_alloc(gpu, bytes);
    sweep->due_levels = sv_stream_alloc(gpu, database->shape_count);
    sweep->has_grown = sv_stream_alloc(gpu, sizeof(guint32));
    if (sv_stream_error(gpu))
        return FALSE;
    sv_stream_fill(gpu, sweep->table.bits, 0, bytes);
    sv_stream_fill(gpu, sweep->seen, 0, bytes);
    sv_stream_fill(gpu, sweep->due_levels, 0, database->shape_count);
    sv_stream_upload(gpu, sweep->seen + filler->goal_shape * words, &(guint32){1}, sizeof(guint32));
    sv_stream_fill(gpu, sweep->due_levels + filler->goal_shape, 1, 1);
    gboolean is_whole = sweep_levels(filler) &&
                        sv_stream_download(gpu, database->table.bits, sweep->table.bits, bytes);
    sv_stream_release(gpu, mark);
    return is_whole;
}

gboolean sv_tiles_database_fill(SvTileDatabase *database, SvJob *job, SvTileProgress *goes_on,
                                gpointer data, GError **error) {
    const SvTilePattern *pattern = &database->pattern;
    g_autofree SvTileTurn *turns = make_turns(database);
    g_autofree guint32 *spins = make_spins(sv_popcount32(pattern->filled));
    Filler filler = {database,
                     job,
                     goes_on,
                     data,
                     .sweep = {database->table, database->shapes, turns, spins},
                     .goal_shape =
                         sv_tiles_shape(&database->table, pattern->filled, pattern->blank)};
    memcpy(filler.sweep.beside, database->beside, sizeof database->beside);
    double seconds = cpu_seconds_left(&filler, 0);
    if (!sv_job_gpu(job, seconds) && fill_on_cpu(&filler, error))
        return TRUE;
    filler.gpu = filler.is_stopped ? NULL : sv_job_gpu(job, seconds);
    return filler.gpu && fill_on_gpu(&filler);
}
