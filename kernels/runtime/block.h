// A team larger than a warp: a whole block on the GPU, and one thread's vector lanes on the CPU.
// Every thread must reach each sv_block_ call together.
#pragma once

#include "kernels/runtime/spread.h"

// Deals 0..count to the lanes: `first` is the position of this thread's first lane. Arrays are
// padded to SV_WIDEST_SPREAD, since the last vector may reach past the count.
#define SV_BLOCK_FOR(first, count) \
    for (uint32_t first = sv_block_thread(); first < (count); first += sv_block_width())

#ifdef __CUDACC__

SV_INLINE uint32_t sv_block_thread(void) {
    return threadIdx.x;
}
SV_INLINE uint32_t sv_block_width(void) {
    return blockDim.x;
}
SV_INLINE void sv_block_sync(void) {
    __syncthreads();
}
SV_INLINE SvLanes sv_block_positions(uint32_t first) {
    return first;
}
SV_INLINE SvLanes sv_block_load(const uint32_t *words) {
    return *words;
}
SV_INLINE void sv_block_store(uint32_t *words, SvLanes value) {
    *words = value;
}

// Both also do what sv_block_sync() does.
SV_INLINE bool sv_block_any(bool flag) {
    return __syncthreads_or(flag);
}

SV_INLINE uint32_t sv_block_min(SvLanes value) {
    __shared__ uint32_t of_warp[SV_TEAM_SIZE];
    value = sv_team_min(value);
    __syncthreads();
    if (sv_team_leads())
        of_warp[threadIdx.x / SV_TEAM_SIZE] = value;
    __syncthreads();
    return sv_team_min(sv_team_lane() < blockDim.x / SV_TEAM_SIZE ? of_warp[sv_team_lane()] : ~0u);
}

#else

SV_INLINE uint32_t sv_block_thread(void) {
    return 0;
}
SV_INLINE uint32_t sv_block_width(void) {
    return SV_LANES;
}
SV_INLINE void sv_block_sync(void) {
}
SV_INLINE SvLanes sv_block_positions(uint32_t first) {
    return first + sv_spread_positions();
}
SV_INLINE SvLanes sv_block_load(const uint32_t *words) {
    return sv_spread_load(words);
}
SV_INLINE void sv_block_store(uint32_t *words, SvLanes value) {
    sv_spread_store(words, value);
}
SV_INLINE bool sv_block_any(bool flag) {
    return flag;
}
SV_INLINE uint32_t sv_block_min(SvLanes value) {
    return sv_spread_min(value);
}

#endif
