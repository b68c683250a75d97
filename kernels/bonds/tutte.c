// Lays out the memory of tutte.h and runs its stages on either backend.
#include "kernels/bonds/tutte.h"

#include "kernels/runtime/pool.h"

#include <stdlib.h>
#include <string.h>

SV_KERNEL_DECLARE(sv_tutte_fill_kernel);
SV_KERNEL_DECLARE(sv_tutte_pick_kernel);
SV_KERNEL_DECLARE(sv_tutte_prepare_kernel);
SV_KERNEL_DECLARE(sv_tutte_update_kernel);
SV_KERNEL_DECLARE(sv_tutte_classify_kernel);
SV_KERNEL_DECLARE(sv_tutte_paint_kernel);

enum { WARP = 32, STRIPS = SV_TUTTE_TILE / SV_TUTTE_STRIP, FEWEST_TILES_FOR_THREADS = 12 };

struct SvTutteRun {
    SvTutte host, device;
    SvStream *gpu;
    size_t stream_mark, work_bytes, shown_bytes;
    int threads;
    SvTutteStage stage;
};

static size_t matrix_bytes(size_t tiles) {
    return tiles * (tiles + 1) / 2 * SV_TUTTE_TILE * SV_TUTTE_TILE * sizeof(uint32_t);
}

size_t sv_tutte_bytes(uint32_t count) {
    size_t working_bytes_per_vertex = (2 * SV_TUTTE_WINDOW + 16) * sizeof(uint32_t);
    return matrix_bytes(SV_DIVIDE_UP(count, SV_TUTTE_TILE)) + count * working_bytes_per_vertex;
}

static void *carve(char *block, size_t *used, size_t bytes) {
    void *part = block ? block + *used : NULL;
    *used += SV_ROUND_UP(bytes, 128);
    return part;
}

// All but the matrix and the graph is one block. It starts with the panel, and with what the host
// looks at.
static void lay_out(SvTutteRun *run, SvTutte *tutte, char *block) {
    size_t used = 0, count = tutte->count, width = (size_t)tutte->tiles * SV_TUTTE_TILE;
    tutte->panel = carve(block, &used, sizeof(SvTuttePanel));
    tutte->mates = carve(block, &used, count * sizeof(uint32_t));
    tutte->status = carve(block, &used, count);
    tutte->missable = carve(block, &used, count);
    tutte->link_allowed = carve(block, &used, run->host.first_link[count]);
    tutte->picture = carve(block, &used, (size_t)SV_TUTTE_PICTURE * SV_TUTTE_PICTURE);
    run->shown_bytes = used;
    tutte->left_out = carve(block, &used, count * sizeof(uint32_t));
    tutte->tile_used = carve(block, &used, tutte->tiles * sizeof(uint32_t));
    tutte->rows = carve(block, &used, width * SV_TUTTE_WINDOW * sizeof(uint32_t));
    tutte->solved = carve(block, &used, width * SV_TUTTE_WINDOW * sizeof(uint32_t));
    run->work_bytes = used;
}

static void run_range(void *data, size_t begin, size_t end, int worker) {
    SvTutteRun *run = data;
    SV_ISA_PICK(sv_tutte_cpu_stage)(&run->host, run->stage, begin, end);
}

static void run_stage(SvTutteRun *run, SvTutteStage stage, size_t items) {
    static const SvKernel kernels[] = {
        SV_KERNEL_OF(sv_tutte_fill_kernel),     SV_KERNEL_OF(sv_tutte_pick_kernel),
        SV_KERNEL_OF(sv_tutte_prepare_kernel),  SV_KERNEL_OF(sv_tutte_update_kernel),
        SV_KERNEL_OF(sv_tutte_classify_kernel), SV_KERNEL_OF(sv_tutte_paint_kernel),
    };
    if (!run->gpu) {
        run->stage = stage;
        sv_pool_for(run->threads, items, SV_TUTTE_TILE, run_range, run);
        return;
    }
    SvGrid grid = {SV_DIVIDE_UP(items, WARP), WARP, 0};
    run->device.matching = run->host.matching;
    run->device.most_pairs = run->host.most_pairs;
    sv_stream_launch(run->gpu, kernels[stage],
                     stage == SV_TUTTE_UPDATE ? sv_grid_of_teams(items) : grid, &run->device);
}

void sv_tutte_run_move_to_gpu(SvTutteRun *run, SvStream *gpu) {
    SvTutte *host = &run->host, *device = &run->device;
    size_t bytes = matrix_bytes(host->tiles), links = host->first_link[host->count];
    run->gpu = gpu;
    run->stream_mark = sv_stream_mark(gpu);
    *device = *host;
    lay_out(run, device, sv_stream_clone(gpu, host->panel, run->work_bytes));
    device->first_link =
        sv_stream_clone(gpu, host->first_link, (host->count + 1) * sizeof(uint32_t));
    device->links = sv_stream_clone(gpu, host->links, links * sizeof(SvTutteLink));
    device->matrix = sv_stream_alloc(gpu, bytes);
    if (host->matrix)
        sv_stream_upload(gpu, device->matrix, host->matrix, bytes);
    else
        sv_stream_fill(gpu, device->matrix, 0, bytes);
    free(host->matrix);
    host->matrix = NULL;
}

bool sv_tutte_run_is_on_gpu(const SvTutteRun *run) {
    return run->gpu != NULL;
}

SvTutteRun *sv_tutte_run_new(uint32_t count, const uint32_t *first_link, const SvTutteLink *links,
                             uint64_t seed, int threads, SvStream *gpu) {
    SvTutteRun *run = calloc(1, sizeof *run);
    if (!run)
        return NULL;
    SvTutte *host = &run->host;
    *host = (SvTutte){count, SV_DIVIDE_UP(count, SV_TUTTE_TILE), .seed = seed,
                      .first_link = first_link, .links = links};
    run->threads =
        host->tiles < FEWEST_TILES_FOR_THREADS ? 1 : SV_MIN(threads, (int)host->tiles / 4);
    lay_out(run, host, NULL);
    lay_out(run, host, sv_alloc_lines(run->work_bytes));
    host->matrix = gpu ? NULL : calloc(1, SV_MAX(matrix_bytes(host->tiles), 1));
    if (!host->panel || (!gpu && !host->matrix)) {
        sv_tutte_run_free(run);
        return NULL;
    }
    memset(host->panel, 0, run->work_bytes);
    if (gpu)
        sv_tutte_run_move_to_gpu(run, gpu);
    run_stage(run, SV_TUTTE_FILL, count);
    return run;
}

void sv_tutte_run_free(SvTutteRun *run) {
    if (run->gpu)
        sv_stream_release(run->gpu, run->stream_mark);
    free(run->host.matrix);
    free(run->host.panel);
    free(run);
}

const SvTuttePanel *sv_tutte_run_panels(SvTutteRun *run, uint32_t panels, uint32_t most_pairs) {
    SvTutte *host = &run->host;
    host->most_pairs = most_pairs;
    for (uint32_t i = 0; i < panels && host->panel->first_open < host->count; i++) {
        run_stage(run, SV_TUTTE_PICK, 1);
        run_stage(run, SV_TUTTE_PREPARE, (size_t)host->tiles * SV_TUTTE_TILE);
        run_stage(run, SV_TUTTE_UPDATE, (size_t)host->tiles * host->tiles * STRIPS);
    }
    if (run->gpu && !sv_stream_download(run->gpu, host->panel, run->device.panel,
                                        offsetof(SvTuttePanel, inverse)))
        host->panel->first_open = host->count;
    return host->panel;
}

void sv_tutte_run_begin_matching(SvTutteRun *run) {
    SvTuttePanel *panel = run->host.panel;
    run_stage(run, SV_TUTTE_CLASSIFY, run->host.count);
    run->host.matching = 1;
    panel->first_open = panel->pivot_count = 0;
    panel->closed_count = panel->left_out_count;
    if (run->gpu)
        sv_stream_upload(run->gpu, run->device.panel, panel, offsetof(SvTuttePanel, pivots));
}

const SvTutte *sv_tutte_run_look(SvTutteRun *run, bool with_picture) {
    if (with_picture)
        run_stage(run, SV_TUTTE_PAINT, (size_t)SV_TUTTE_PICTURE * SV_TUTTE_PICTURE);
    if (run->gpu)
        sv_stream_download(run->gpu, run->host.panel, run->device.panel, run->shown_bytes);
    return &run->host;
}
