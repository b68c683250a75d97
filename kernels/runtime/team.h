// The first kernel shape: a team on one problem. A team is a warp on the GPU and one thread on the
// CPU. Every lane must reach each sv_team_ call together, and what one lane writes, another may
// read only after sv_team_sync().
#pragma once

#include "kernels/runtime/portable.h"

#define SV_TEAM_FOR(i, count) for (uint32_t i = sv_team_lane(); i < (count); i += SV_TEAM_SIZE)

#ifdef __CUDACC__

#define SV_TEAM_SIZE 32
#define SV_WHOLE_WARP 0xffffffffu

SV_INLINE uint32_t sv_team_lane(void) {
    return threadIdx.x % SV_TEAM_SIZE;
}

// The team's number within the launch.
SV_INLINE uint32_t sv_team_number(void) {
    return __shfl_sync(SV_WHOLE_WARP, (blockIdx.x * blockDim.x + threadIdx.x) / SV_TEAM_SIZE, 0);
}

// For ending a launch on time. Only differences mean anything.
SV_INLINE uint32_t sv_team_nanoseconds(void) {
    uint32_t now;
    asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(now));
    return __shfl_sync(SV_WHOLE_WARP, now, 0);
}

SV_INLINE void sv_team_sync(void) {
    __syncwarp();
}
SV_INLINE bool sv_team_any(bool flag) {
    return __any_sync(SV_WHOLE_WARP, flag);
}
SV_INLINE uint32_t sv_team_vote(bool flag) {
    return __ballot_sync(SV_WHOLE_WARP, flag);
}
SV_INLINE uint32_t sv_team_broadcast(uint32_t value, uint32_t lane) {
    return __shfl_sync(SV_WHOLE_WARP, value, lane);
}

#if __CUDA_ARCH__ >= 800
#define SV_TEAM_REDUCE(value, instruction, combined) return instruction(SV_WHOLE_WARP, value)
#else
#define SV_TEAM_REDUCE(value, instruction, combined)                      \
    for (int distance = SV_TEAM_SIZE / 2; distance; distance /= 2) {      \
        uint32_t other = __shfl_xor_sync(SV_WHOLE_WARP, value, distance); \
        value = combined;                                                 \
    }                                                                     \
    return value
#endif

SV_INLINE uint32_t sv_team_min(uint32_t value) {
    SV_TEAM_REDUCE(value, __reduce_min_sync, min(value, other));
}
SV_INLINE uint32_t sv_team_sum(uint32_t value) {
    SV_TEAM_REDUCE(value, __reduce_add_sync, value + other);
}
SV_INLINE uint32_t sv_team_or(uint32_t value) {
    SV_TEAM_REDUCE(value, __reduce_or_sync, value | other);
}

// This lane's part of the bits of a word.
SV_INLINE uint64_t sv_team_share_bits(uint64_t word) {
    return word & (0x100000001ull << sv_team_lane());
}

// Updates of the team's own memory that several lanes may aim at one cell. Adding gives the old
// value.
SV_INLINE uint32_t sv_team_add_to(uint32_t *cell, uint32_t value) {
    return sv_atomic_add32(cell, value);
}
SV_INLINE void sv_team_or_into(uint64_t *cell, uint64_t bits) {
    sv_atomic_or64(cell, bits);
}

#else

#define SV_TEAM_SIZE 1

SV_INLINE uint32_t sv_team_lane(void) {
    return 0;
}
SV_INLINE void sv_team_sync(void) {
}
SV_INLINE bool sv_team_any(bool flag) {
    return flag;
}
SV_INLINE uint32_t sv_team_vote(bool flag) {
    return flag;
}
SV_INLINE uint32_t sv_team_broadcast(uint32_t value, uint32_t lane) {
    return value;
}
SV_INLINE uint32_t sv_team_min(uint32_t value) {
    return value;
}
SV_INLINE uint32_t sv_team_sum(uint32_t value) {
    return value;
}
SV_INLINE uint32_t sv_team_or(uint32_t value) {
    return value;
}
SV_INLINE uint64_t sv_team_share_bits(uint64_t word) {
    return word;
}
SV_INLINE uint32_t sv_team_add_to(uint32_t *cell, uint32_t value) {
    *cell += value;
    return *cell - value;
}
SV_INLINE void sv_team_or_into(uint64_t *cell, uint64_t bits) {
    *cell |= bits;
}

#endif

SV_INLINE bool sv_team_leads(void) {
    return sv_team_lane() == 0;
}

SV_INLINE uint64_t sv_team_or64(uint64_t value) {
    return (uint64_t)sv_team_or((uint32_t)(value >> 32)) << 32 | sv_team_or((uint32_t)value);
}

// In three pieces, each of which a warp can add without overflow.
SV_INLINE int64_t sv_team_sum64(int64_t value) {
    uint64_t sum = 0;
    for (int shift = 0; shift < 64; shift += 22)
        sum += (uint64_t)sv_team_sum((uint32_t)((uint64_t)value >> shift) & 0x3fffff) << shift;
    return (int64_t)sum;
}

// Gives each lane that wants one the next place in a list, in lane order. Every lane holds its own
// copy of the list's length.
SV_INLINE uint32_t sv_team_append(uint32_t *length, bool wanted) {
    uint32_t votes = sv_team_vote(wanted);
    uint32_t place = *length + sv_popcount32(votes & ((1u << sv_team_lane()) - 1));
    *length += SV_TEAM_SIZE == 1 ? votes : sv_popcount32(votes);
    return place;
}

// Takes one ticket for the whole team from a counter that teams share.
SV_INLINE uint32_t sv_team_ticket(uint32_t *counter) {
    return sv_team_broadcast(sv_team_leads() ? sv_atomic_add32(counter, 1) : 0, 0);
}

// Reads a cell that other teams change, so that all lanes see the same value.
SV_INLINE uint32_t sv_team_read(const uint32_t *cell) {
    return sv_team_broadcast(sv_team_leads() ? sv_atomic_load32(cell) : 0, 0);
}
