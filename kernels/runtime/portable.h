// What lets one C header compile as CPU code and, under nvcc, as GPU code.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define SV_INLINE static __device__ __forceinline__
#define SV_OUTLINE static __device__ __noinline__ __attribute__((unused))
#define SV_KERNEL extern "C" __global__ void
#define SV_UNROLL _Pragma("unroll")
#else
#define SV_INLINE static inline __attribute__((always_inline))
#define SV_OUTLINE static __attribute__((noinline, unused))
#define SV_UNROLL _Pragma("GCC unroll 16")
#endif

// For loops whose count is a constant after inlining, so that small arrays stay in registers.
#define SV_UNROLLED_FOR(i, count) SV_UNROLL for (int i = 0; i < (count); i++)

#define SV_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SV_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SV_DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))
#define SV_ROUND_UP(a, b) (SV_DIVIDE_UP(a, b) * (b))

// The bit searches need a word that is not zero. The atomics are relaxed and return the old value.
#ifdef __CUDACC__

SV_INLINE uint32_t sv_popcount32(uint32_t word) {
    return __popc(word);
}
SV_INLINE uint32_t sv_popcount64(uint64_t word) {
    return __popcll(word);
}
// __ffs would take two of the slow bit instructions.
SV_INLINE uint32_t sv_lowest_bit32(uint32_t word) {
    return 31 - __clz(word & -word);
}
SV_INLINE uint32_t sv_lowest_bit64(uint64_t word) {
    return 63 - __clzll(word & -word);
}
SV_INLINE uint32_t sv_highest_bit64(uint64_t word) {
    return 63 - __clzll(word);
}
SV_INLINE uint32_t sv_float_bits(float value) {
    return __float_as_uint(value);
}

SV_INLINE uint32_t sv_atomic_load32(const uint32_t *cell) {
    return *(const volatile uint32_t *)cell;
}
SV_INLINE uint32_t sv_atomic_add32(uint32_t *cell, uint32_t value) {
    return atomicAdd(cell, value);
}
SV_INLINE uint32_t sv_atomic_or32(uint32_t *cell, uint32_t bits) {
    return atomicOr(cell, bits);
}
SV_INLINE uint32_t sv_atomic_and32(uint32_t *cell, uint32_t bits) {
    return atomicAnd(cell, bits);
}
SV_INLINE uint32_t sv_atomic_min32(uint32_t *cell, uint32_t value) {
    return atomicMin(cell, value);
}
SV_INLINE uint64_t sv_atomic_add64(uint64_t *cell, uint64_t value) {
    return atomicAdd((unsigned long long *)cell, value);
}
SV_INLINE uint64_t sv_atomic_or64(uint64_t *cell, uint64_t bits) {
    return atomicOr((unsigned long long *)cell, bits);
}
SV_INLINE uint64_t sv_atomic_and64(uint64_t *cell, uint64_t bits) {
    return atomicAnd((unsigned long long *)cell, bits);
}
SV_INLINE uint32_t sv_atomic_swap32(uint32_t *cell, uint32_t value) {
    return atomicExch(cell, value);
}
SV_INLINE uint64_t sv_atomic_load64(const uint64_t *cell) {
    return *(const volatile uint64_t *)cell;
}
SV_INLINE uint64_t sv_atomic_min64(uint64_t *cell, uint64_t value) {
    return atomicMin((unsigned long long *)cell, value);
}
SV_INLINE uint64_t sv_atomic_cas64(uint64_t *cell, uint64_t expected, uint64_t value) {
    return atomicCAS((unsigned long long *)cell, expected, value);
}

#else

SV_INLINE uint32_t sv_popcount32(uint32_t word) {
    return __builtin_popcount(word);
}
SV_INLINE uint32_t sv_popcount64(uint64_t word) {
    return __builtin_popcountll(word);
}
SV_INLINE uint32_t sv_lowest_bit32(uint32_t word) {
    return __builtin_ctz(word);
}
SV_INLINE uint32_t sv_lowest_bit64(uint64_t word) {
    return __builtin_ctzll(word);
}
SV_INLINE uint32_t sv_highest_bit64(uint64_t word) {
    return 63 - __builtin_clzll(word);
}
SV_INLINE uint32_t sv_float_bits(float value) {
    union {
        float value;
        uint32_t bits;
    } both = {value};
    return both.bits;
}

SV_INLINE uint32_t sv_atomic_load32(const uint32_t *cell) {
    return __atomic_load_n(cell, __ATOMIC_RELAXED);
}
SV_INLINE uint32_t sv_atomic_add32(uint32_t *cell, uint32_t value) {
    return __atomic_fetch_add(cell, value, __ATOMIC_RELAXED);
}
SV_INLINE uint32_t sv_atomic_or32(uint32_t *cell, uint32_t bits) {
    return __atomic_fetch_or(cell, bits, __ATOMIC_RELAXED);
}
SV_INLINE uint32_t sv_atomic_and32(uint32_t *cell, uint32_t bits) {
    return __atomic_fetch_and(cell, bits, __ATOMIC_RELAXED);
}
SV_INLINE uint32_t sv_atomic_min32(uint32_t *cell, uint32_t value) {
    uint32_t old = sv_atomic_load32(cell);
    while (value < old && !__atomic_compare_exchange_n(cell, &old, value, true, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED)) {
    }
    return old;
}
SV_INLINE uint64_t sv_atomic_add64(uint64_t *cell, uint64_t value) {
    return __atomic_fetch_add(cell, value, __ATOMIC_RELAXED);
}
SV_INLINE uint64_t sv_atomic_or64(uint64_t *cell, uint64_t bits) {
    return __atomic_fetch_or(cell, bits, __ATOMIC_RELAXED);
}
SV_INLINE uint64_t sv_atomic_and64(uint64_t *cell, uint64_t bits) {
    return __atomic_fetch_and(cell, bits, __ATOMIC_RELAXED);
}
SV_INLINE uint32_t sv_atomic_swap32(uint32_t *cell, uint32_t value) {
    return __atomic_exchange_n(cell, value, __ATOMIC_RELAXED);
}
SV_INLINE uint64_t sv_atomic_load64(const uint64_t *cell) {
    return __atomic_load_n(cell, __ATOMIC_RELAXED);
}
SV_INLINE uint64_t sv_atomic_min64(uint64_t *cell, uint64_t value) {
    uint64_t old = sv_atomic_load64(cell);
    while (value < old && !__atomic_compare_exchange_n(cell, &old, value, true, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED)) {
    }
    return old;
}
SV_INLINE uint64_t sv_atomic_cas64(uint64_t *cell, uint64_t expected, uint64_t value) {
    __atomic_compare_exchange_n(cell, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

#endif
