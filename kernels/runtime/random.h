// Random numbers keyed by seed and position, so that they do not depend on who draws them or when.
// The mixer is the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include "kernels/runtime/portable.h"

SV_INLINE uint64_t sv_random_mix(uint64_t word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ull;
    word = (word ^ word >> 27) * 0x94d049bb133111ebull;
    return word ^ word >> 31;
}

SV_INLINE uint64_t sv_random_at(uint64_t seed, uint64_t position) {
    return sv_random_mix(sv_random_mix(seed) + (position + 1) * 0x9e3779b97f4a7c15ull);
}

// Maps random bits to 0..bound-1.
SV_INLINE uint32_t sv_random_below(uint64_t bits, uint32_t bound) {
    return (uint32_t)((bits >> 32) * bound >> 32);
}
