#include "kernels/enps/space.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/portable.h"

#include <stdlib.h>
#include <string.h>

enum { LOOP_BLOCK_THREADS = 256, LOOP_GRAIN = 2048 };

typedef struct Array {
    void **home;
    size_t bytes;
    void *owned; // on the host
    struct Array *next;
} Array;

struct SvEnpsSpace {
    SvStream *stream;
    size_t stream_mark;
    int threads;
    Array *arrays;
    struct {
        void *room;
        size_t bytes;
    } scratch[SV_ENPS_SCRATCH_SLOTS];
};

static void *needed(void *memory) {
    if (!memory)
        abort();
    return memory;
}

SvEnpsSpace *sv_enps_space_new(SvStream *stream, int threads) {
    SvEnpsSpace *space = needed(calloc(1, sizeof *space));
    *space = (SvEnpsSpace){stream, stream ? sv_stream_mark(stream) : 0, threads};
    return space;
}

static void forget_arrays(SvEnpsSpace *space) {
    for (Array *array; (array = space->arrays);) {
        space->arrays = array->next;
        free(array->owned);
        free(array);
    }
    for (int i = 0; i < SV_ENPS_SCRATCH_SLOTS && !space->stream; i++)
        free(space->scratch[i].room);
    memset(space->scratch, 0, sizeof space->scratch);
}

void sv_enps_space_free(SvEnpsSpace *space) {
    forget_arrays(space);
    if (space->stream)
        sv_stream_release(space->stream, space->stream_mark);
    free(space);
}

SvStream *sv_enps_space_stream(const SvEnpsSpace *space) {
    return space->stream;
}

int sv_enps_space_threads(const SvEnpsSpace *space) {
    return space->threads;
}

void sv_enps_space_move(SvEnpsSpace *space, SvStream *stream) {
    space->stream_mark = sv_stream_mark(stream);
    for (Array *array = space->arrays; array; array = array->next)
        *array->home = sv_stream_clone(stream, *array->home, array->bytes);
    forget_arrays(space);
    space->stream = stream;
}

static void remember(SvEnpsSpace *space, void **home, size_t bytes, void *owned) {
    Array *array = needed(malloc(sizeof *array));
    *array = (Array){home, bytes, owned, space->arrays};
    space->arrays = array;
}

static void *allocate(SvEnpsSpace *space, size_t bytes) {
    return space->stream ? sv_stream_alloc(space->stream, bytes) : needed(sv_alloc_lines(bytes));
}

void sv_enps_space_add(SvEnpsSpace *space, void *home, size_t bytes) {
    void *array = *(void **)home = allocate(space, bytes);
    sv_enps_space_fill(space, array, 0, bytes);
    if (!space->stream)
        remember(space, home, bytes, array);
}

void sv_enps_space_borrow(SvEnpsSpace *space, void *home, size_t bytes) {
    if (space->stream)
        *(void **)home = sv_stream_clone(space->stream, *(void **)home, bytes);
    else
        remember(space, home, bytes, NULL);
}

void sv_enps_space_fill(SvEnpsSpace *space, void *array, int byte, size_t bytes) {
    if (space->stream)
        sv_stream_fill(space->stream, array, byte, bytes);
    else
        memset(array, byte, bytes);
}

void sv_enps_space_write(SvEnpsSpace *space, void *array, const void *host, size_t bytes) {
    if (space->stream)
        sv_stream_upload(space->stream, array, host, bytes);
    else if (bytes)
        memcpy(array, host, bytes);
}

void sv_enps_space_read(SvEnpsSpace *space, void *host, const void *array, size_t bytes) {
    if (space->stream)
        sv_stream_download(space->stream, host, array, bytes);
    else if (bytes)
        memcpy(host, array, bytes);
}

void *sv_enps_space_scratch(SvEnpsSpace *space, int slot, size_t bytes) {
    if (bytes > space->scratch[slot].bytes) {
        if (!space->stream)
            free(space->scratch[slot].room);
        // A stream frees nothing until the end, so doubling bounds the waste.
        space->scratch[slot].bytes = SV_MAX(bytes, 2 * space->scratch[slot].bytes);
        space->scratch[slot].room = allocate(space, space->scratch[slot].bytes);
    }
    return space->scratch[slot].room;
}

void sv_enps_space_loop(SvEnpsSpace *space, SvKernel kernel, SvPoolRange *range, void *argument,
                        size_t count) {
    if (space->stream)
        sv_stream_launch(space->stream, kernel,
                         (SvGrid){SV_DIVIDE_UP(count, LOOP_BLOCK_THREADS), LOOP_BLOCK_THREADS},
                         argument);
    else
        sv_pool_for(space->threads, count, LOOP_GRAIN, range, argument);
}
