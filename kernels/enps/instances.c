#include "kernels/enps/instances.h"

#include "kernels/enps/access.h"
#include "kernels/enps/launchers.h"

enum {
    PASS_BLOCK_THREADS = 256,
    PASS_GRAIN = 8192, // fewer programs are done before another thread wakes
    CPU_GRAIN_WORK = 4096,
    LEAST_PROGRAMS_PER_WARP = 5,

};
enum { SLOT_VARIABLES, SLOT_VALUES, SLOT_CELLS };

#define BY_PRECISION(code, pick, name) \
    ((code)->is_single ? pick(name##_single) : pick(name##_double))

static size_t real_bytes(const SvEnpsCode *code) {
    return code->is_single ? sizeof(float) : sizeof(double);
}

static void borrow_code(SvEnpsSpace *space, SvEnpsCode *code) {
    sv_enps_space_borrow(space, &code->routines,
                         (code->program_count + code->has_condition) * sizeof *code->routines);
    sv_enps_space_borrow(space, &code->instructions,
                         code->instruction_count * sizeof *code->instructions);
    sv_enps_space_borrow(space, &code->updates, code->update_count * sizeof *code->updates);
    sv_enps_space_borrow(space, &code->terms, code->term_count * sizeof *code->terms);
    if (code->draws)
        sv_enps_space_borrow(space, &code->draws, code->program_count * sizeof *code->draws);
}

void sv_enps_instances_init(SvEnpsInstances *instances, SvEnpsSpace *space, const SvEnpsCode *code,
                            uint32_t capacity, uint64_t seed) {
    SvEnpsState state = {.variable_count = code->variable_count,
                         .is_single = code->is_single,
                         .is_tiled = capacity > 1};
    *instances = (SvEnpsInstances){space, {*code, state, seed}};
    SvEnpsAdvance *work = &instances->work;
    size_t lanes = SV_ROUND_UP(capacity, SV_ENPS_TILE);
    size_t values = state.is_tiled ? lanes * code->variable_count : SV_ENPS_CELL_COUNT(code);
    borrow_code(space, &work->code);
    sv_enps_space_add(space, &work->state.values, values * real_bytes(code));
    sv_enps_space_add(space, &work->state.halts, lanes * sizeof(SvEnpsHalt));
    sv_enps_space_add(space, &work->any_running, sizeof *work->any_running);
}

void sv_enps_instances_start(SvEnpsInstances *instances, uint64_t first_number, uint32_t count,
                             const double *values, uint64_t steps) {
    SvEnpsAdvance *work = &instances->work;
    instances->count = count;
    work->first_number = first_number;
    work->step = steps + 1;
    work->tiles = SV_DIVIDE_UP(count, SV_ENPS_TILE);
    // Lanes past the last instance count as halted. They get values too, lest they keep failing.
    uint32_t lanes = work->state.is_tiled ? work->tiles * SV_ENPS_TILE : 1;
    sv_enps_space_fill(instances->space, work->state.halts, 0xff, lanes * sizeof(SvEnpsHalt));
    sv_enps_instances_put_same(
        instances, (SvEnpsSelection){0, lanes, NULL, work->code.variable_count}, values);
    sv_enps_space_fill(instances->space, work->state.halts + count, 0,
                       (lanes - count) * sizeof(SvEnpsHalt));
    uint32_t idle_cell = SV_ENPS_IDLE_CELL(&work->code);
    if (!work->state.is_tiled)
        sv_enps_instances_put(instances, (SvEnpsSelection){0, 1, &idle_cell, 1},
                              &(double){SV_ENPS_IDLE});
}

static void *send(SvEnpsSpace *space, int slot, const void *host, size_t bytes) {
    if (!host || !sv_enps_space_stream(space))
        return (void *)host;
    void *room = sv_enps_space_scratch(space, slot, bytes);
    sv_enps_space_write(space, room, host, bytes);
    return room;
}

static SvEnpsAccess access_to(SvEnpsInstances *instances, SvEnpsSelection where) {
    return (SvEnpsAccess){.state = instances->work.state,
                          .variables = send(instances->space, SLOT_VARIABLES, where.variables,
                                            where.columns * sizeof *where.variables),
                          .first = where.first,
                          .instances = where.instances,
                          .columns = where.columns,
                          .count = (size_t)where.instances * where.columns};
}

static void put(SvEnpsInstances *instances, SvEnpsSelection where, const double *values,
                bool is_one_row) {
    SvEnpsAccess access = access_to(instances, where);
    access.is_one_row = is_one_row;
    access.values = send(instances->space, SLOT_VALUES, values,
                         (is_one_row ? where.columns : access.count) * sizeof *values);
    sv_enps_put_values(instances->space, access);
}

void sv_enps_instances_put(SvEnpsInstances *instances, SvEnpsSelection where, const double *rows) {
    put(instances, where, rows, false);
}

void sv_enps_instances_put_same(SvEnpsInstances *instances, SvEnpsSelection where,
                                const double *row) {
    put(instances, where, row, true);
}

void sv_enps_instances_take(SvEnpsInstances *instances, SvEnpsSelection where, double *rows) {
    SvEnpsSpace *space = instances->space;
    SvEnpsAccess access = access_to(instances, where);
    size_t bytes = access.count * sizeof *rows;
    access.values =
        sv_enps_space_stream(space) ? sv_enps_space_scratch(space, SLOT_VALUES, bytes) : rows;
    sv_enps_take_values(space, access);
    if (access.values != rows)
        sv_enps_space_read(space, rows, access.values, bytes);
}

void sv_enps_instances_take_halts(SvEnpsInstances *instances, uint32_t first, uint32_t count,
                                  SvEnpsHalt *halts) {
    sv_enps_space_read(instances->space, halts, instances->work.state.halts + first,
                       count * sizeof *halts);
}

static void advance_alone_on_cpu(SvEnpsAdvance work, int threads) {
    const SvEnpsCode *code = &work.code;
    const SvEnpsAloneLaunchers *launchers = BY_PRECISION(code, SV_ISA_PICK, sv_enps_alone);
    if (threads == 1 || code->program_count < 2 * PASS_GRAIN) {
        launchers->advance(&work);
        return;
    }
    for (; work.steps; work.steps--, work.step++) {
        sv_pool_for(threads, code->program_count, PASS_GRAIN, launchers->produce, &work);
        sv_pool_for(threads, code->update_count, PASS_GRAIN, launchers->update, &work);
        launchers->test(&work, 0, code->has_condition, 0);
    }
}

static void launch_pass(SvStream *stream, SvKernel kernel, uint32_t count,
                        const SvEnpsAdvance *work) {
    sv_stream_launch(stream, kernel,
                     (SvGrid){SV_DIVIDE_UP(count, PASS_BLOCK_THREADS), PASS_BLOCK_THREADS}, work);
}

static void advance_alone_on_gpu(SvEnpsAdvance work, SvStream *stream) {
    const SvEnpsCode *code = &work.code;
    SvKernel produce = BY_PRECISION(code, SV_KERNEL_OF, sv_enps_produce_kernel),
             update = BY_PRECISION(code, SV_KERNEL_OF, sv_enps_update_kernel),
             test = BY_PRECISION(code, SV_KERNEL_OF, sv_enps_test_kernel);
    for (; work.steps; work.steps--, work.step++) {
        launch_pass(stream, produce, code->program_count, &work);
        launch_pass(stream, update, code->update_count, &work);
        launch_pass(stream, test, code->has_condition, &work);
    }
}

static void advance_tiles_on_cpu(SvEnpsAdvance work, SvEnpsSpace *space) {
    const SvEnpsCode *code = &work.code;
    int threads = sv_enps_space_threads(space);
    size_t cells = SV_ENPS_CELL_COUNT(code);
    work.scratch =
        sv_enps_space_scratch(space, SLOT_CELLS, threads * cells * SV_ENPS_CPU_CELL_BYTES);
    sv_pool_for(threads, work.tiles, SV_DIVIDE_UP(CPU_GRAIN_WORK, cells * work.steps),
                BY_PRECISION(code, SV_ISA_PICK, sv_enps_tiles), &work);
}

static SvKernel tile_kernel(const SvEnpsCode *code, bool is_shared) {
    return is_shared ? BY_PRECISION(code, SV_KERNEL_OF, sv_enps_shared_tile_kernel)
                     : BY_PRECISION(code, SV_KERNEL_OF, sv_enps_large_tile_kernel);
}

static size_t tile_bytes(const SvEnpsCode *code) {
    return SV_ENPS_CELL_COUNT(code) * real_bytes(code) * SV_ENPS_TILE;
}

// As many blocks as run at once, each with the fewest warps that keep the device four fifths
// as full as it can be: fewer wait less for each other.
static SvGrid plan_tile_grid(const SvEnpsCode *code, SvStream *stream) {
    bool is_shared = tile_bytes(code) <= sv_device_info(0)->block_shared_bytes;
    SvGrid best = {};
    size_t most_threads = 0;
    uint32_t most_warps = SV_MAX(code->program_count / LEAST_PROGRAMS_PER_WARP, 1);
    for (uint32_t warps = SV_MIN(most_warps, SV_ENPS_MOST_TILE_WARPS); warps; warps--) {
        SvGrid grid = {0, 32 * (int)warps, is_shared ? tile_bytes(code) : 0};

        grid.blocks = sv_stream_resident_blocks(stream, tile_kernel(code, is_shared), grid.threads,
                                                grid.shared_bytes);
        most_threads = SV_MAX(most_threads, grid.blocks * grid.threads);
        if (grid.blocks * grid.threads * 5 >= most_threads * 4)
            best = grid;
        if (!is_shared) // each block needs its own cells in global memory
            break;
    }
    return best;
}

static void advance_tiles_on_gpu(SvEnpsInstances *instances, SvStream *stream) {
    SvEnpsAdvance work = instances->work;
    if (!instances->tile_grid.threads)
        instances->tile_grid = plan_tile_grid(&work.code, stream);
    SvGrid grid = instances->tile_grid;
    grid.blocks = grid.shared_bytes ? work.tiles : SV_MIN(grid.blocks, work.tiles);
    if (!grid.shared_bytes)
        work.scratch = sv_enps_space_scratch(instances->space, SLOT_CELLS,
                                             grid.blocks * tile_bytes(&work.code));
    sv_stream_launch(stream, tile_kernel(&work.code, grid.shared_bytes), grid, &work);
}

void sv_enps_instances_advance(SvEnpsInstances *instances, uint32_t steps) {
    SvEnpsAdvance *work = &instances->work;
    SvStream *stream = sv_enps_space_stream(instances->space);
    work->steps = steps;
    if (work->state.is_tiled) {
        sv_enps_space_fill(instances->space, work->any_running, 0, sizeof *work->any_running);
        if (stream)
            advance_tiles_on_gpu(instances, stream);
        else
            advance_tiles_on_cpu(*work, instances->space);
    } else if (stream) {
        advance_alone_on_gpu(*work, stream);
    } else {
        advance_alone_on_cpu(*work, sv_enps_space_threads(instances->space));
    }
    work->step += steps;
}

bool sv_enps_instances_any_running(SvEnpsInstances *instances) {
    if (!instances->work.state.is_tiled) {
        SvEnpsHalt halt;
        sv_enps_instances_take_halts(instances, 0, 1, &halt);
        return halt == SV_ENPS_RUNNING;
    }
    uint32_t any;
    sv_enps_space_read(instances->space, &any, instances->work.any_running, sizeof any);
    return any;
}
