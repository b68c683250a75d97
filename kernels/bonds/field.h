// Arithmetic modulo the prime 2^29 - 3. Up to 64 products add up in 64 bits before a reduction.
#pragma once

#include "kernels/runtime/portable.h"

#define SV_FIELD_BITS 29
#define SV_FIELD_MASK ((1u << SV_FIELD_BITS) - 1)
#define SV_FIELD_PRIME (SV_FIELD_MASK - 2)

// 2^29 is 3 in this field, so high bits fold down.
SV_INLINE uint32_t sv_field_reduce(uint64_t sum) {
    uint64_t once = (sum >> SV_FIELD_BITS) * 3 + (sum & SV_FIELD_MASK);
    uint32_t twice = (uint32_t)(once >> SV_FIELD_BITS) * 3 + ((uint32_t)once & SV_FIELD_MASK);
    return SV_MIN(twice, twice - SV_FIELD_PRIME);
}

SV_INLINE uint32_t sv_field_multiply(uint32_t a, uint32_t b) {
    return sv_field_reduce((uint64_t)a * b);
}

SV_INLINE uint32_t sv_field_negate(uint32_t value) {
    return value ? SV_FIELD_PRIME - value : 0;
}

SV_INLINE uint32_t sv_field_square_times(uint32_t value, int times) {
    for (int i = 0; i < times; i++)
        value = sv_field_multiply(value, value);
    return value;
}

// By Fermat: the power p - 2, which in binary is 26 ones and then 011.
SV_INLINE uint32_t sv_field_invert(uint32_t value) {
    uint32_t ones2 = sv_field_multiply(sv_field_square_times(value, 1), value);
    uint32_t ones4 = sv_field_multiply(sv_field_square_times(ones2, 2), ones2);
    uint32_t ones8 = sv_field_multiply(sv_field_square_times(ones4, 4), ones4);
    uint32_t ones16 = sv_field_multiply(sv_field_square_times(ones8, 8), ones8);
    uint32_t ones24 = sv_field_multiply(sv_field_square_times(ones16, 8), ones8);
    uint32_t ones26 = sv_field_multiply(sv_field_square_times(ones24, 2), ones2);
    return sv_field_multiply(sv_field_square_times(ones26, 3), ones2);
}
