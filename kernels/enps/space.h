// The arrays of a simulation, all on the CPU or all on the GPU, and loops over them that run where
// they are. Host code above this is the same for both, and a running simulation can move.
#pragma once

#include "kernels/runtime/device.h"
#include "kernels/runtime/pool.h"

typedef struct SvEnpsSpace SvEnpsSpace;

// `stream` is NULL for the CPU. Spaces on one stream must be freed in reverse order of arrival.
SvEnpsSpace *sv_enps_space_new(SvStream *stream, int threads);
void sv_enps_space_free(SvEnpsSpace *space);

SvStream *sv_enps_space_stream(const SvEnpsSpace *space);
int sv_enps_space_threads(const SvEnpsSpace *space);

// Takes every array to the GPU, and rewrites the pointers to them.
void sv_enps_space_move(SvEnpsSpace *space, SvStream *stream);

// `home` is the address of a pointer, and must last as long as the space. The first makes an array
// of zeros. The second takes in the constant host array that is pointed to, which must last too.
void sv_enps_space_add(SvEnpsSpace *space, void *home, size_t bytes);
void sv_enps_space_borrow(SvEnpsSpace *space, void *home, size_t bytes);

void sv_enps_space_fill(SvEnpsSpace *space, void *array, int byte, size_t bytes);
void sv_enps_space_write(SvEnpsSpace *space, void *array, const void *host, size_t bytes);
void sv_enps_space_read(SvEnpsSpace *space, void *host, const void *array, size_t bytes);

// Room for a loop's passing input or output, good until that slot is asked for again.
enum { SV_ENPS_SCRATCH_SLOTS = 3 };
void *sv_enps_space_scratch(SvEnpsSpace *space, int slot, size_t bytes);

// For SV_ENPS_LOOP.
void sv_enps_space_loop(SvEnpsSpace *space, SvKernel kernel, SvPoolRange *range, void *argument,
                        size_t count);
