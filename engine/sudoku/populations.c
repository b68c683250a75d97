#include "engine/sudoku/populations.h"

#include "kernels/runtime/pool.h"

SV_KERNEL_DECLARE(sv_sudoku_evolve_nine_kernel);
SV_KERNEL_DECLARE(sv_sudoku_evolve_kernel);

enum {
    WIDEST_VECTOR = 32,
    // The same whatever the number of threads, so that a run repeats on other computers.
    CPU_POPULATIONS = 64,
    MOST_BYTES = 1 << 30,
    MOST_SHARED_BYTES = 47 << 10,
    // In boxes mutated. Either is a few milliseconds.
    THREAD_SLICE_WORK = 4 << 20,
    PROCESSOR_SLICE_WORK = 8 << 20,
};

static gsize matrices_bytes(const SvEvolution *run) {
    return 2 * SV_GENOME_ROWS(run->layout) * run->stride * sizeof(guint32);
}

// Emigrants take turns between two arrays, so that none is overwritten before it has moved in.
static gsize emigrant_words(const SvEvolution *run) {
    return (gsize)run->populations * SV_GENOME_ROWS(run->layout);
}

static SvKernel pick_kernel(const SvEvolution *run, SvGrid *grid) {
    gboolean is_nine = run->layout.words == 1 && matrices_bytes(run) <= MOST_SHARED_BYTES;
    *grid = (SvGrid){run->populations, MIN(run->stride, SV_GENETIC_MOST_THREADS),
                     is_nine ? matrices_bytes(run) : 0};
    return is_nine ? SV_KERNEL_OF(sv_sudoku_evolve_nine_kernel)
                   : SV_KERNEL_OF(sv_sudoku_evolve_kernel);
}

static guint populations_to_fill(SvStream *stream, const SvEvolution *run) {
    SvGrid grid;
    SvKernel kernel = pick_kernel(run, &grid);
    return MAX(sv_stream_resident_blocks(stream, kernel, grid.threads, grid.shared_bytes), 1);
}

static void allocate_on_gpu(SvPopulations *populations, SvStream *stream) {
    const SvEvolution *run = &populations->run;
    SvEvolution *device = &populations->device;
    populations->stream = stream;
    populations->followed = g_malloc(matrices_bytes(run));
    device->habitat = sv_stream_alloc(stream, sizeof(SvHabitat));
    device->solved_at = sv_stream_alloc(stream, sizeof(guint32));
    device->islands = sv_stream_alloc(stream, run->populations * sizeof(SvIsland));
    device->emigrants = sv_stream_alloc(stream, 2 * emigrant_words(run) * sizeof(guint32));
    device->genomes = sv_stream_alloc(stream, run->populations * matrices_bytes(run));
}

SvPopulations *sv_populations_new(SvJob *job, SvStream *stream, const SvSudokuShape *shape,
                                  guint count, guint individuals, GError **error) {
    SvEvolution run = {sv_genome_layout(shape), .individuals = individuals,
                       .stride = SV_ROUND_UP(individuals, WIDEST_VECTOR)};
    guint most = MOST_BYTES / matrices_bytes(&run);
    guint fitting = stream ? populations_to_fill(stream, &run) : CPU_POPULATIONS;
    run.populations = count ? count : MIN(fitting, most);
    if (run.populations > most) {
        sv_error_set(error, SV_ERROR_LIMIT, (SvPlace){0},
                     "%u populations of %u would take more than %d MiB; %u would fit", count,
                     individuals, MOST_BYTES >> 20, most);
        return NULL;
    }
    SvPopulations *populations = g_new0(SvPopulations, 1);
    populations->job = job;
    run.habitat = &populations->habitat;
    run.solved_at = &populations->solved_at;
    run.islands = g_new0(SvIsland, run.populations);
    if (!stream) {
        run.emigrants = g_new0(guint32, 2 * emigrant_words(&run));
        run.genomes = g_aligned_alloc0(run.populations, matrices_bytes(&run), 128);
    }
    populations->run = run;
    if (stream)
        allocate_on_gpu(populations, stream);
    return populations;
}

void sv_populations_free(SvPopulations *populations) {
    if (populations->stream)
        sv_stream_release(populations->stream, 0);
    g_free(populations->run.islands);
    g_free(populations->run.emigrants);
    g_aligned_free(populations->run.genomes);
    g_free(populations->followed);
    g_free(populations);
}

static void upload_puzzle(SvPopulations *populations) {
    const SvEvolution *run = &populations->run, *device = &populations->device;
    SvStream *stream = populations->stream;
    sv_stream_upload(stream, (void *)device->habitat, run->habitat, sizeof(SvHabitat));
    sv_stream_upload(stream, device->solved_at, run->solved_at, sizeof(guint32));
    sv_stream_upload(stream, device->islands, run->islands, run->populations * sizeof(SvIsland));
}

void sv_populations_reset(SvPopulations *populations, const SvSudokuShape *shape,
                          const guint8 *givens, guint64 seed) {
    sv_habitat_init(&populations->habitat, shape, givens);
    populations->run.seed = seed;
    populations->run.end = 0;
    populations->solved_at = G_MAXUINT32;
    if (populations->stream)
        upload_puzzle(populations);
}

void sv_populations_move_to_gpu(SvPopulations *populations, SvStream *stream) {
    const SvEvolution *run = &populations->run, *device = &populations->device;
    allocate_on_gpu(populations, stream);
    upload_puzzle(populations);
    sv_stream_upload(stream, device->genomes, run->genomes, run->populations * matrices_bytes(run));
    sv_stream_upload(stream, device->emigrants, run->emigrants,
                     2 * emigrant_words(run) * sizeof(guint32));
}

guint sv_populations_slice_length(const SvPopulations *populations) {
    const SvEvolution *run = &populations->run;
    guint workers =
        populations->stream ? sv_device_info(0)->processors : sv_job_threads(populations->job);
    guint64 boxes = (guint64)SV_DIVIDE_UP(run->populations, workers) * run->stride * run->mutants *
                    run->layout.bands * run->layout.stacks * run->layout.words;
    return CLAMP((populations->stream ? PROCESSOR_SLICE_WORK : THREAD_SLICE_WORK) / boxes, 1, 2048);
}

static void evolve_on_cpu(void *run, size_t begin, size_t end, int worker) {
    for (size_t population = begin; population < end; population++)
        SV_ISA_PICK(sv_sudoku_genetic_kernels)->evolve(run, population);
}

gboolean sv_populations_evolve(SvPopulations *populations, guint generations, gboolean migrates) {
    SvEvolution *run = &populations->run;
    SvStream *stream = populations->stream;
    run->begin = run->end;
    run->end += generations;

    SvEvolution slice = *run;
    const SvEvolution *memory = stream ? &populations->device : run;
    gsize turn = populations->slices++ % 2;
    slice.habitat = memory->habitat;
    slice.islands = memory->islands;
    slice.genomes = memory->genomes;
    slice.solved_at = memory->solved_at;
    slice.emigrants = memory->emigrants + turn * emigrant_words(run);
    slice.immigrants = migrates ? memory->emigrants + (1 - turn) * emigrant_words(run) : NULL;
    if (!stream) {
        sv_pool_for(sv_job_threads(populations->job), run->populations, 1, evolve_on_cpu, &slice);
        return TRUE;
    }
    SvGrid grid;
    SvKernel kernel = pick_kernel(run, &grid);
    sv_stream_launch(stream, kernel, grid, &slice);
    return sv_stream_download(stream, run->islands, slice.islands,
                              run->populations * sizeof(SvIsland));
}

const guint32 *sv_populations_fetch(SvPopulations *populations, guint population) {
    gsize bytes = matrices_bytes(&populations->run), offset = population * bytes / sizeof(guint32);
    if (!populations->stream)
        return populations->run.genomes + offset;
    sv_stream_download(populations->stream, populations->followed,
                       populations->device.genomes + offset, bytes);
    return populations->followed;
}
