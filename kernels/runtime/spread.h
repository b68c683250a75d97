// Consecutive words spread over a team's registers: one per lane of the warp on the GPU, one per
// vector lane on the CPU. For team kernels whose whole state is too hot for memory.
#pragma once

#include "kernels/runtime/lanes.h"
#include "kernels/runtime/team.h"

// Words in one SvLanes, over the whole team.
#define SV_SPREAD (SV_TEAM_SIZE * SV_LANES)

// Arrays that both backends spread are padded to a multiple of this many words.
#define SV_WIDEST_SPREAD 32

#ifdef __CUDACC__

SV_INLINE SvLanes sv_spread_load(const uint32_t *words) {
    return words[sv_team_lane()];
}
// For memory that no kernel in flight writes.
SV_INLINE SvLanes sv_spread_load_constant(const uint32_t *words, uint32_t offset) {
    return __ldg(words + (offset + sv_team_lane()));
}
SV_INLINE void sv_spread_store(uint32_t *words, SvLanes spread) {
    words[sv_team_lane()] = spread;
}
SV_INLINE SvLanes sv_spread_positions(void) {
    return sv_team_lane();
}
SV_INLINE uint32_t sv_spread_min(SvLanes spread) {
    return sv_team_min(spread);
}

// The word at `position` of `count` spreads laid end to end.
SV_INLINE uint32_t sv_spread_get(const SvLanes *spreads, int count, uint32_t position) {
    SvLanes holder = spreads[0];
    SV_UNROLLED_FOR (i, count - 1)
        holder = position >= (i + 1u) * SV_SPREAD ? spreads[i + 1] : holder;
    return sv_team_broadcast(holder, position);
}

#else

#include <string.h>

SV_INLINE SvLanes sv_spread_load(const uint32_t *words) {
    SvLanes spread;
    memcpy(&spread, words, sizeof spread);
    return spread;
}

SV_INLINE SvLanes sv_spread_load_constant(const uint32_t *words, uint32_t offset) {
    return sv_spread_load(words + offset);
}
SV_INLINE void sv_spread_store(uint32_t *words, SvLanes spread) {
    memcpy(words, &spread, sizeof spread);
}

SV_INLINE SvLanes sv_spread_positions(void) {
    static const uint32_t positions[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return sv_spread_load(positions);
}

SV_INLINE uint32_t sv_spread_min(SvLanes spread) {
#if SV_LANES == 16
    return _mm512_reduce_min_epu32((__m512i)spread);
#elif SV_LANES == 8
    __m128i least = _mm_min_epu32(_mm256_castsi256_si128((__m256i)spread),
                                  _mm256_extracti128_si256((__m256i)spread, 1));
    least = _mm_min_epu32(least, _mm_shuffle_epi32(least, 0x4e));
    return _mm_cvtsi128_si32(_mm_min_epu32(least, _mm_shuffle_epi32(least, 0xb1)));
#else
    return SV_MIN(SV_MIN(spread[0], spread[1]), SV_MIN(spread[2], spread[3]));
#endif
}

#define SV_MOST_SPREAD_WORDS 128

SV_INLINE uint32_t sv_spread_get(const SvLanes *spreads, int count, uint32_t position) {
    // Indexing a copy lets the caller's array stay in registers.
    uint32_t words[SV_MOST_SPREAD_WORDS] __attribute__((aligned(sizeof(SvLanes))));
    SV_UNROLLED_FOR (i, count)
        sv_spread_store(words + i * SV_SPREAD, spreads[i]);
    return words[position];
}

#endif

SV_INLINE bool sv_spread_any(SvLanes spread) {
    return sv_team_any(sv_lanes_any(spread));
}
