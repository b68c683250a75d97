// Lays out the runs' memory, and takes them through a slice on the CPU or the GPU.
#include "engine/sudoku/populations.h"

#include "kernels/runtime/pool.h"

#include <math.h>

SV_KERNEL_DECLARE(sv_sudoku_evolve_nine_kernel);
SV_KERNEL_DECLARE(sv_sudoku_evolve_kernel);

enum {
    WIDEST_VECTOR = 32,
    // The same whatever the number of threads, so that a run repeats on other computers.
    CPU_POPULATIONS = 64,
    CPU_POPULATIONS_EACH = 16,
    // Runs end at different times, so there are more of them than the device takes at once.
    OVERBOOKING = 2,
    MOST_BYTES = 1 << 30,
    MOST_SHARED_BYTES = 47 << 10,
    // In boxes mutated. Either is a few milliseconds.
    THREAD_SLICE_WORK = 4 << 20,
    PROCESSOR_SLICE_WORK = 8 << 20,
    LONGEST_SLICE = 2048,
};

static gsize matrices_words(const SvEvolution *room) {
    return 2 * SV_GENOME_ROWS(room->layout) * room->stride;
}

static gsize matrices_bytes(const SvEvolution *room) {
    return matrices_words(room) * sizeof(guint32);
}

static gsize fitness_count(const SvPopulations *populations) {
    return SV_SIDES * populations->shape->cell_count + 1;
}

static gsize state_words(const SvPopulations *populations) {
    return fitness_count(populations) +
           populations->room.populations * sizeof(SvIsland) / sizeof(guint32);
}

// Emigrants take turns between two arrays, so that none is overwritten before it has moved in.
static gsize emigrant_words(const SvEvolution *room) {
    return (gsize)room->populations * SV_GENOME_ROWS(room->layout);
}

typedef struct {
    gsize habitats, states, emigrants, genomes;
} Bytes;

static Bytes measure(const SvPopulations *populations) {
    const SvEvolution *room = &populations->room;
    gsize runs = populations->run_count;
    return (Bytes){runs * sizeof(SvHabitat), runs * state_words(populations) * sizeof(guint32),
                   runs * 2 * emigrant_words(room) * sizeof(guint32),
                   runs * room->populations * matrices_bytes(room)};
}

static void place(const SvPopulations *populations, const SvPopulationMemory *memory, gsize index,
                  SvEvolution *run) {
    const SvEvolution *room = &populations->room;
    run->habitat = memory->habitats + index;
    run->reached_at = memory->states + index * state_words(populations);
    run->islands = (SvIsland *)(run->reached_at + fitness_count(populations));
    run->emigrants = memory->emigrants + index * 2 * emigrant_words(room);
    run->genomes = memory->genomes + index * room->populations * matrices_words(room);
}

static SvKernel pick_kernel(const SvEvolution *room, SvGrid *grid) {
    gboolean is_nine = room->layout.words == 1 && matrices_bytes(room) <= MOST_SHARED_BYTES;
    *grid = (SvGrid){room->populations, MIN(room->stride, SV_GENETIC_MOST_THREADS),
                     is_nine ? matrices_bytes(room) : 0};
    return is_nine ? SV_KERNEL_OF(sv_sudoku_evolve_nine_kernel)
                   : SV_KERNEL_OF(sv_sudoku_evolve_kernel);
}

static SvEvolution room_for(const SvSudokuShape *shape, guint count, guint individuals) {
    return (SvEvolution){sv_genome_layout(shape), .populations = count,
                         .stride = SV_ROUND_UP(individuals, WIDEST_VECTOR)};
}

guint sv_populations_automatic(SvStream *stream, const SvSudokuShape *shape, guint individuals) {
    SvEvolution room = room_for(shape, 0, individuals);
    SvGrid grid;
    SvKernel kernel = pick_kernel(&room, &grid);
    gsize count = stream
                      ? sv_stream_resident_blocks(stream, kernel, grid.threads, grid.shared_bytes)
                      : CPU_POPULATIONS;
    return CLAMP(count, 1, MOST_BYTES / matrices_bytes(&room));
}

static void allocate_on_gpu(SvPopulations *populations, SvStream *stream) {
    Bytes bytes = measure(populations);
    populations->stream = stream;
    populations->followed = g_malloc(matrices_bytes(&populations->room));
    populations->device_slices =
        sv_stream_alloc(stream, populations->run_count * sizeof(SvEvolution));
    populations->device = (SvPopulationMemory){
        sv_stream_alloc(stream, bytes.habitats),
        sv_stream_clone(stream, populations->host.states, bytes.states),
        sv_stream_alloc(stream, bytes.emigrants), sv_stream_alloc(stream, bytes.genomes)};
}

SvPopulations *sv_populations_new(SvJob *job, SvStream *stream, const SvSudokuShape *shape,
                                  guint count, guint individuals, guint most_runs, GError **error) {
    SvEvolution room = room_for(shape, count, individuals);
    guint most = MOST_BYTES / matrices_bytes(&room);
    if (count > most) {
        sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){},
                     "%u populations of %u would take more than %d MiB; %u would fit", count,
                     individuals, MOST_BYTES >> 20, most);
        return NULL;
    }
    guint busy = OVERBOOKING * (stream ? sv_populations_automatic(stream, shape, individuals)
                                       : (guint)sv_job_threads(job) * CPU_POPULATIONS_EACH);
    guint runs = CLAMP(MIN(busy, most) / count, 1, most_runs);
    SvPopulations *populations = g_new(SvPopulations, 1);
    *populations = (SvPopulations){
        job, shape, room, g_new0(SvEvolution, runs), runs, .slices = g_new0(SvEvolution, runs)};
    Bytes bytes = measure(populations);
    // On the GPU the last two are never touched, and so take no memory.
    populations->host =
        (SvPopulationMemory){g_malloc0(bytes.habitats), g_malloc0(bytes.states),
                             g_malloc0(bytes.emigrants), g_aligned_alloc(1, bytes.genomes, 128)};
    if (stream)
        allocate_on_gpu(populations, stream);
    else
        memset(populations->host.genomes, 0, bytes.genomes);
    return populations;
}

void sv_populations_free(SvPopulations *populations) {
    if (populations->stream)
        sv_stream_release(populations->stream, 0);
    g_free(populations->host.habitats);
    g_free(populations->host.states);
    g_free(populations->host.emigrants);
    g_aligned_free(populations->host.genomes);
    g_free(populations->runs);
    g_free(populations->slices);
    g_free(populations->followed);
    g_free(populations);
}

void sv_populations_start(SvPopulations *populations, guint index, const guint8 *givens,
                          guint64 seed, const SvSudokuOptions *options) {
    SvEvolution *run = &populations->runs[index], on_device;
    *run = populations->room;
    run->seed = seed;
    run->populations = options->populations ?: run->populations;
    run->individuals = options->individuals;
    place(populations, &populations->host, index, run);
    sv_habitat_init(&populations->host.habitats[index], populations->shape, givens);
    memset(run->reached_at, 0xff, fitness_count(populations) * sizeof(guint32));
    if (!populations->stream || sv_stream_error(populations->stream))
        return;
    place(populations, &populations->device, index, &on_device);
    sv_stream_upload(populations->stream, (void *)on_device.habitat, run->habitat,
                     sizeof(SvHabitat));
    sv_stream_fill(populations->stream, on_device.reached_at, 0xff,
                   fitness_count(populations) * sizeof(guint32));
}

void sv_populations_move_to_gpu(SvPopulations *populations, SvStream *stream) {
    const SvPopulationMemory *host = &populations->host, *device = &populations->device;
    Bytes bytes = measure(populations);
    allocate_on_gpu(populations, stream);
    sv_stream_upload(stream, device->habitats, host->habitats, bytes.habitats);
    sv_stream_upload(stream, device->emigrants, host->emigrants, bytes.emigrants);
    sv_stream_upload(stream, device->genomes, host->genomes, bytes.genomes);
}

static guint64 last_generation(const SvSudokuOptions *options) {
    return options->generations ? options->generations : G_MAXUINT32 - 1;
}

gboolean sv_populations_are_spent(const SvEvolution *run, const SvSudokuOptions *options) {
    return run->end > last_generation(options);
}

void sv_populations_plan(SvPopulations *populations, guint index, const SvSudokuOptions *options,
                         guint64 last) {
    SvEvolution *run = &populations->runs[index], *slice = &populations->slices[index];
    int size = populations->shape->size;
    double mutation = options->mutation * (options->scale_mutation && size > 9 ? 9.0 / size : 1);
    run->mutation = lround(mutation * SV_CERTAIN);
    run->crossover = lround(options->crossover * SV_CERTAIN);
    run->tournament = options->tournament;
    run->mutants = options->mutants;
    run->patience = options->restart;
    run->begin = run->end;
    guint64 end = MIN(MAX(last, run->begin), last_generation(options)) + 1,
            period = options->migration;
    // A slice ends where migration is due.
    run->end = period ? MIN(end, (run->begin / period + 1) * period) : end;

    *slice = *run;
    place(populations, populations->stream ? &populations->device : &populations->host, index,
          slice);
    gsize turn = populations->slice_count % 2, words = emigrant_words(&populations->room);
    gboolean migrates = period && run->begin && run->begin % period == 0;
    slice->immigrants = migrates ? slice->emigrants + (1 - turn) * words : NULL;
    slice->emigrants += turn * words;
}

static guint fitting_length(const SvPopulations *populations) {
    guint64 workers =
        populations->stream ? sv_device_info(0)->processors : sv_job_threads(populations->job);
    guint64 count = 0, most_boxes = 1;
    for (guint i = 0; i < populations->run_count; i++) {
        const SvEvolution *run = &populations->runs[i];
        count += run->populations;
        most_boxes = MAX(most_boxes, (guint64)run->stride * run->mutants * run->layout.bands *
                                         run->layout.stacks * run->layout.words);
    }
    guint64 work = populations->stream ? PROCESSOR_SLICE_WORK : THREAD_SLICE_WORK;
    return CLAMP(work / (SV_DIVIDE_UP(MAX(count, 1), workers) * most_boxes), 1, LONGEST_SLICE);
}

static void evolve_on_cpu(void *data, size_t begin, size_t end, int worker) {
    const SvEvolutions *all = data;
    for (size_t i = begin; i < end; i++)
        if (i % all->room < all->runs[i / all->room].populations)
            SV_ISA_PICK(sv_sudoku_genetic_kernels)
                ->evolve(all->runs + i / all->room, i % all->room);
}

gboolean sv_populations_evolve(SvPopulations *populations) {
    SvStream *stream = populations->stream;
    guint length = fitting_length(populations), count = populations->run_count;
    for (guint i = 0; i < count; i++) {
        SvEvolution *run = &populations->runs[i], *slice = &populations->slices[i];
        slice->end = run->end = run->begin + MIN(run->end - run->begin, length);
        slice->populations = run->populations;
    }
    populations->slice_count++;
    SvEvolutions all = {stream ? populations->device_slices : populations->slices,
                        populations->room.populations};
    if (!stream) {
        sv_pool_for(sv_job_threads(populations->job), count * all.room, 1, evolve_on_cpu, &all);
        return TRUE;
    }
    SvGrid grid;
    SvKernel kernel = pick_kernel(&populations->room, &grid);
    grid.blocks *= count;
    sv_stream_upload(stream, populations->device_slices, populations->slices,
                     count * sizeof(SvEvolution));
    sv_stream_launch(stream, kernel, grid, &all);
    return sv_stream_download(stream, populations->host.states, populations->device.states,
                              measure(populations).states);
}

const SvIsland *sv_populations_winner(const SvPopulations *populations, guint index) {
    const SvEvolution *run = &populations->runs[index];
    const SvIsland *winner = NULL;
    for (const SvIsland *island = run->islands; island < run->islands + run->populations; island++)
        if (island->best == fitness_count(populations) - 1 &&
            (!winner || island->generation < winner->generation))
            winner = island;
    return winner;
}

void sv_populations_decode(SvPopulations *populations, guint index, const SvIsland *island,
                           guint8 *cells) {
    const SvEvolution *run = &populations->runs[index];
    const guint32 *matrix = sv_populations_fetch(populations, index, island - run->islands) +
                            island->generation % 2 * matrices_words(run) / 2;
    sv_genome_decode(populations->shape, matrix + island->champion, run->stride, cells);
}

const guint32 *sv_populations_fetch(SvPopulations *populations, guint index, guint population) {
    const SvEvolution *room = &populations->room;
    gsize offset = ((gsize)index * room->populations + population) * matrices_words(room);
    if (!populations->stream)
        return populations->host.genomes + offset;
    sv_stream_download(populations->stream, populations->followed,
                       populations->device.genomes + offset, matrices_bytes(room));
    return populations->followed;
}
