// The second kernel shape: a problem per lane. SvLanes is one 32-bit word in a GPU thread and a
// vector of them on the CPU, so C's arithmetic and bit operators work on both. Comparisons give
// masks of all ones, and sv_lanes_select() stands in for branches.
#pragma once

#include "kernels/runtime/portable.h"

#ifdef __CUDACC__

#define SV_LANES 1
typedef uint32_t SvLanes;

SV_INLINE SvLanes sv_lanes_splat(uint32_t value) {
    return value;
}
SV_INLINE SvLanes sv_lanes_equal(SvLanes a, SvLanes b) {
    return a == b ? ~0u : 0;
}
SV_INLINE SvLanes sv_lanes_less(SvLanes a, SvLanes b) {
    return a < b ? ~0u : 0;
}
SV_INLINE SvLanes sv_lanes_select(SvLanes mask, SvLanes yes, SvLanes no) {
    return mask ? yes : no;
}
SV_INLINE SvLanes sv_lanes_min(SvLanes a, SvLanes b) {
    return min(a, b);
}
SV_INLINE SvLanes sv_lanes_popcount(SvLanes words) {
    return __popc(words);
}
SV_INLINE bool sv_lanes_any(SvLanes words) {
    return words != 0;
}
SV_INLINE uint32_t sv_lanes_get(SvLanes words, int lane) {
    return words;
}
SV_INLINE void sv_lanes_set(SvLanes *words, int lane, uint32_t value) {
    *words = value;
}
// A bit for each lane of a mask.
SV_INLINE uint32_t sv_lanes_bits(SvLanes mask) {
    return mask != 0;
}
SV_INLINE SvLanes sv_lanes_gather(const uint32_t *words, SvLanes positions) {
    return words[positions];
}
// A faster gather, from a table of 16 words.
SV_INLINE SvLanes sv_lanes_look_up(const uint32_t *table, SvLanes positions) {
    return table[positions];
}

#else

#if defined(__AVX512F__)
#define SV_LANES 16
#elif defined(__AVX2__)
#define SV_LANES 8
#else
#define SV_LANES 4
#endif

#if SV_LANES > 4
#include <immintrin.h>
#endif

typedef uint32_t SvLanes __attribute__((vector_size(SV_LANES * sizeof(uint32_t))));

SV_INLINE SvLanes sv_lanes_splat(uint32_t value) {
    return (SvLanes){0} + value;
}
SV_INLINE SvLanes sv_lanes_equal(SvLanes a, SvLanes b) {
    return (SvLanes)(a == b);
}
SV_INLINE SvLanes sv_lanes_less(SvLanes a, SvLanes b) {
    return (SvLanes)(a < b);
}
SV_INLINE SvLanes sv_lanes_select(SvLanes mask, SvLanes yes, SvLanes no) {
    return (mask & yes) | (~mask & no);
}
// A function would first copy the whole vector.
#define sv_lanes_get(words, lane) ((words)[lane])
SV_INLINE void sv_lanes_set(SvLanes *words, int lane, uint32_t value) {
    (*words)[lane] = value;
}

#if SV_LANES == 16

SV_INLINE SvLanes sv_lanes_min(SvLanes a, SvLanes b) {
    return (SvLanes)_mm512_min_epu32((__m512i)a, (__m512i)b);
}
SV_INLINE SvLanes sv_lanes_popcount(SvLanes words) {
    return (SvLanes)_mm512_popcnt_epi32((__m512i)words);
}
SV_INLINE bool sv_lanes_any(SvLanes words) {
    return _mm512_test_epi32_mask((__m512i)words, (__m512i)words) != 0;
}
SV_INLINE uint32_t sv_lanes_bits(SvLanes mask) {
    return _mm512_movepi32_mask((__m512i)mask);
}
SV_INLINE SvLanes sv_lanes_gather(const uint32_t *words, SvLanes positions) {
    return (SvLanes)_mm512_i32gather_epi32((__m512i)positions, words, sizeof *words);
}
SV_INLINE SvLanes sv_lanes_look_up(const uint32_t *table, SvLanes positions) {
    return (SvLanes)_mm512_permutexvar_epi32((__m512i)positions, _mm512_loadu_si512(table));
}

#elif SV_LANES == 8

SV_INLINE SvLanes sv_lanes_min(SvLanes a, SvLanes b) {
    return (SvLanes)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

SV_INLINE SvLanes sv_lanes_popcount(SvLanes words) {
    const __m256i nibble_counts =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i low = _mm256_shuffle_epi8(nibble_counts, (__m256i)(words & 0x0f0f0f0f));
    __m256i high = _mm256_shuffle_epi8(nibble_counts, (__m256i)(words >> 4 & 0x0f0f0f0f));
    return ((SvLanes)low + (SvLanes)high) * 0x01010101 >> 24;
}

SV_INLINE bool sv_lanes_any(SvLanes words) {
    return !_mm256_testz_si256((__m256i)words, (__m256i)words);
}
SV_INLINE uint32_t sv_lanes_bits(SvLanes mask) {
    return _mm256_movemask_ps((__m256)mask);
}
SV_INLINE SvLanes sv_lanes_gather(const uint32_t *words, SvLanes positions) {
    return (SvLanes)_mm256_i32gather_epi32((const int *)words, (__m256i)positions, sizeof *words);
}

SV_INLINE SvLanes sv_lanes_look_up(const uint32_t *table, SvLanes positions) {
    const __m256i *halves = (const __m256i *)table;
    __m256i low = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(halves), (__m256i)positions);
    __m256i high = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(halves + 1), (__m256i)positions);
    return (SvLanes)_mm256_blendv_ps((__m256)low, (__m256)high, (__m256)(positions << 28));
}

#else

SV_INLINE SvLanes sv_lanes_min(SvLanes a, SvLanes b) {
    return sv_lanes_select(sv_lanes_less(a, b), a, b);
}

SV_INLINE SvLanes sv_lanes_popcount(SvLanes words) {
    words -= words >> 1 & 0x55555555;
    words = (words & 0x33333333) + (words >> 2 & 0x33333333);
    words = (words + (words >> 4)) & 0x0f0f0f0f;
    words += words >> 8;
    return (words + (words >> 16)) & 0x3f;
}

SV_INLINE bool sv_lanes_any(SvLanes words) {
    return (words[0] | words[1] | words[2] | words[3]) != 0;
}
SV_INLINE uint32_t sv_lanes_bits(SvLanes mask) {
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
}
SV_INLINE SvLanes sv_lanes_gather(const uint32_t *words, SvLanes at) {
    return (SvLanes){words[at[0]], words[at[1]], words[at[2]], words[at[3]]};
}
SV_INLINE SvLanes sv_lanes_look_up(const uint32_t *table, SvLanes positions) {
    return sv_lanes_gather(table, positions);
}

#endif
#endif
