#include "engine/sudoku/batch.h"

#include "kernels/runtime/pool.h"

SV_KERNEL_DECLARE(sv_sudoku_solve_kernel);
SV_KERNEL_DECLARE(sv_sudoku_dig_kernel);

enum {
    CPU_SLICE_PASSES = 1 << 15,
    GPU_SLICE_PASSES = 1 << 11,
    // Lanes fall idle at the end of a thread's piece, so pieces are long; but threads fall idle at
    // the end of a batch, so each gets several.
    LEAST_PIECE = 64,
    PIECES_PER_THREAD = 4,
    CPU_BATCH_PER_THREAD = 1 << 13,
    GPU_BATCH = 1 << 19,
    // More would only make each lane slower, and the wait for the last puzzle longer.
    GPU_BLOCKS_PER_PROCESSOR = 4,
};

// What it takes to move a grid to the GPU and back.
constexpr double GPU_SECONDS_PER_GRID = 15e-9;

typedef struct {
    void *states, *frames;
} Room;

struct SvBatchRunner {
    SvJob *job;
    const SvExactKernels *kernels;
    int threads;
    Room *rooms; // of the CPU's threads
    double cpu_seconds, cpu_grids;

    SvStream *stream; // NULL while the work is on the CPU
    SvExactBatch device;
    guint device_capacity;
};

SvBatchRunner *sv_batch_runner_new(SvJob *job) {
    SvBatchRunner *runner = g_new0(SvBatchRunner, 1);
    runner->job = job;
    runner->kernels = SV_ISA_PICK(sv_sudoku_exact_kernels);
    runner->threads = sv_job_threads(job);
    runner->rooms = g_new0(Room, runner->threads);
    return runner;
}

void sv_batch_runner_free(SvBatchRunner *runner) {
    for (int i = 0; i < runner->threads; i++) {
        g_aligned_free(runner->rooms[i].states);
        g_aligned_free(runner->rooms[i].frames);
    }
    g_free(runner->rooms);
    g_free(runner);
}

guint sv_batch_runner_plan(SvBatchRunner *runner, double share) {
    // With no end in sight, expect as much work again as there has been.
    double saving = runner->cpu_seconds - runner->cpu_grids * GPU_SECONDS_PER_GRID;
    if (!runner->stream)
        runner->stream = sv_job_gpu(runner->job, share > 0 ? saving * (1 - share) / share : saving);
    return runner->stream ? GPU_BATCH : MIN(runner->threads * CPU_BATCH_PER_THREAD, GPU_BATCH);
}

typedef struct {
    SvBatchRunner *runner;
    const SvExactBatch *batch;
} Pieces;

static void run_piece(void *data, size_t begin, size_t end, int worker) {
    const Pieces *pieces = data;
    const SvExactKernels *kernels = pieces->runner->kernels;
    Room *room = &pieces->runner->rooms[worker];
    if (!room->states) {
        room->states = g_aligned_alloc0(kernels->lanes, SV_LANE_STATE_BYTES, 128);
        room->frames = g_aligned_alloc(kernels->lanes, SV_LANE_FRAME_BYTES, 128);
    }
    SvExactTally tally = {.unfinished = 1};
    SvExactBatch piece = *pieces->batch;
    piece.grids += begin;
    piece.counts = piece.counts ? piece.counts + begin : NULL;
    piece.first += begin;
    piece.count = end - begin;
    piece.passes = CPU_SLICE_PASSES;
    piece.tally = &tally;
    piece.states = room->states;
    piece.frames = room->frames;
    piece.threads = 1;
    while (tally.unfinished && !sv_job_should_stop(pieces->runner->job)) {
        tally.unfinished = 0;
        (piece.orbits ? kernels->dig : kernels->solve)(&piece);
    }
}

static gboolean run_on_cpu(SvBatchRunner *runner, const SvExactBatch *batch) {
    double start = sv_now();
    int pieces = runner->threads == 1 ? 1 : runner->threads * PIECES_PER_THREAD;
    sv_pool_for(runner->threads, batch->count, MAX(SV_DIVIDE_UP(batch->count, pieces), LEAST_PIECE),
                run_piece, &(Pieces){runner, batch});
    runner->cpu_seconds += sv_now() - start;
    runner->cpu_grids += batch->count;
    return !sv_job_should_stop(runner->job);
}

static void prepare_device(SvBatchRunner *runner, const SvExactBatch *batch, SvKernel kernel) {
    SvStream *stream = runner->stream;
    SvExactBatch *device = &runner->device;
    sv_stream_release(stream, 0);
    size_t blocks = sv_stream_resident_blocks(stream, kernel, SV_EXACT_BLOCK_THREADS, 0);
    size_t block_bytes = (size_t)SV_EXACT_BLOCK_THREADS * SV_LANE_FRAME_BYTES;
    blocks = MIN(blocks, (size_t)sv_device_info(0)->processors * GPU_BLOCKS_PER_PROCESSOR);
    blocks = MIN(blocks, sv_stream_free_bytes(stream) / 2 / block_bytes);
    blocks = MAX(MIN(blocks, SV_DIVIDE_UP(batch->count, SV_EXACT_BLOCK_THREADS)), 1);
    device->threads = blocks * SV_EXACT_BLOCK_THREADS;
    device->passes = GPU_SLICE_PASSES;
    device->frames = sv_stream_alloc(stream, blocks * block_bytes);
    device->states = sv_stream_alloc(stream, (size_t)device->threads * SV_LANE_STATE_BYTES);
    sv_stream_fill(stream, device->states, 0, (size_t)device->threads * SV_LANE_STATE_BYTES);
    device->tally = sv_stream_alloc(stream, sizeof *device->tally);
    device->grids = sv_stream_alloc(stream, batch->count * sizeof *device->grids);
    device->counts = sv_stream_alloc(stream, batch->count * sizeof *device->counts);
    device->orbits = sv_stream_clone(stream, batch->orbits, batch->orbit_count * sizeof(SvOrbit));
    runner->device_capacity = batch->count;
}

static gboolean run_on_gpu(SvBatchRunner *runner, const SvExactBatch *batch, SvKernel kernel) {
    SvStream *stream = runner->stream;
    SvExactBatch *device = &runner->device;
    gsize count_bytes = batch->counts ? batch->count * sizeof *batch->counts : 0;
    device->count = batch->count;
    device->limit = batch->limit;
    device->orbit_count = batch->orbit_count;
    device->seed = batch->seed;
    device->first = batch->first;
    sv_stream_upload(stream, device->grids, batch->grids, batch->count * sizeof *batch->grids);
    sv_stream_upload(stream, device->counts, batch->counts, count_bytes);
    SvGrid grid = {device->threads / SV_EXACT_BLOCK_THREADS, SV_EXACT_BLOCK_THREADS};
    SvExactTally tally = {};
    do {
        tally = (SvExactTally){MIN(tally.next, batch->count)};
        sv_stream_upload(stream, device->tally, &tally, sizeof tally);
        sv_stream_launch(stream, kernel, grid, device);
        sv_stream_download(stream, &tally, device->tally, sizeof tally);
    } while (tally.unfinished && sv_job_checkpoint(runner->job));
    sv_stream_download(stream, batch->grids, device->grids, batch->count * sizeof *batch->grids);
    if (count_bytes)
        sv_stream_download(stream, batch->counts, device->counts, count_bytes);
    return !sv_stream_error(stream) && !tally.unfinished;
}

gboolean sv_batch_runner_run(SvBatchRunner *runner, const SvExactBatch *batch, const char *phase) {
    SvKernel kernel =
        batch->orbits ? SV_KERNEL_OF(sv_sudoku_dig_kernel) : SV_KERNEL_OF(sv_sudoku_solve_kernel);
    if (runner->stream && batch->count > runner->device_capacity) {
        sv_job_begin_phase(runner->job, "prepare the GPU");
        prepare_device(runner, batch, kernel);
    }
    sv_job_begin_phase(runner->job, phase);
    if (batch->count == 0)
        return TRUE;
    return runner->stream ? run_on_gpu(runner, batch, kernel) : run_on_cpu(runner, batch);
}

const SvStream *sv_batch_runner_stream(const SvBatchRunner *runner) {
    return runner->stream;
}
