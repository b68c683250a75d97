// One number from each instance that a thread steps: a scalar, or with SV_ENPS_VECTORS a CPU
// vector. SV_ENPS_SINGLE chooses floats. C's operators work on both, and comparisons give an
// SvEnpsMask.
#pragma once

#include "kernels/enps/code.h"
#include "kernels/runtime/lanes.h"

#include <float.h>

#ifdef SV_ENPS_SINGLE
typedef float SvEnpsReal;
typedef int32_t SvEnpsBits;
#define SV_ENPS_REAL_OF(constant) (constant).as_float
#define SV_ENPS_LARGEST FLT_MAX
#define SV_ENPS_SIGN_BIT INT32_MIN
#define SV_ENPS_NAME(name) name##_single
#else
typedef double SvEnpsReal;
typedef int64_t SvEnpsBits;
#define SV_ENPS_REAL_OF(constant) (constant).as_double
#define SV_ENPS_LARGEST DBL_MAX
#define SV_ENPS_SIGN_BIT INT64_MIN
#define SV_ENPS_NAME(name) name##_double
#endif

#ifdef SV_ENPS_VECTORS

typedef SvEnpsReal SvEnpsValues __attribute__((vector_size(sizeof(SvLanes))));
typedef SvEnpsBits SvEnpsMask __attribute__((vector_size(sizeof(SvLanes))));
#define SV_ENPS_LANE(values, lane) (values)[lane]

SV_INLINE SvEnpsValues sv_enps_splat(SvEnpsReal value) {
    return value - (SvEnpsValues){0};
}
SV_INLINE SvEnpsValues sv_enps_select(SvEnpsMask mask, SvEnpsValues yes, SvEnpsValues no) {
    return (SvEnpsValues)((mask & (SvEnpsMask)yes) | (~mask & (SvEnpsMask)no));
}
SV_INLINE bool sv_enps_any(SvEnpsMask mask) {
    return sv_lanes_any((SvLanes)mask);
}
SV_INLINE SvEnpsValues sv_enps_abs(SvEnpsValues values) {
    return (SvEnpsValues)((SvEnpsMask)values & ~SV_ENPS_SIGN_BIT);
}
SV_INLINE SvEnpsMask sv_enps_is_idle(SvEnpsValues product) {
    return (SvEnpsMask)product == SV_ENPS_SIGN_BIT;
}

#else

typedef SvEnpsReal SvEnpsValues;
typedef int SvEnpsMask;
#define SV_ENPS_LANE(values, lane) (values)

SV_INLINE SvEnpsValues sv_enps_splat(SvEnpsReal value) {
    return value;
}
SV_INLINE SvEnpsValues sv_enps_select(SvEnpsMask mask, SvEnpsValues yes, SvEnpsValues no) {
    return __builtin_expect(mask != 0, 1) ? yes : no;
}
SV_INLINE bool sv_enps_any(SvEnpsMask mask) {
    return mask;
}
SV_INLINE SvEnpsValues sv_enps_abs(SvEnpsValues values) {
    return (SvEnpsReal)fabs(values);
}
SV_INLINE SvEnpsMask sv_enps_is_idle(SvEnpsValues product) {
    union {
        SvEnpsReal real;
        SvEnpsBits bits;
    } both = {product};
    return both.bits == SV_ENPS_SIGN_BIT;
}

#endif

#ifdef __CUDACC__
#define SV_ENPS_MOSTLY_ON_CPU(condition) (condition)
#else
#define SV_ENPS_MOSTLY_ON_CPU(condition) SV_ENPS_MOSTLY(condition)
#endif

// Reads a record of the code. The GPU gains from loading it whole, and the CPU from loading each
// field where it is used.
#ifdef __CUDACC__
#define SV_ENPS_RECORD(Type, name, place) const Type name##_copy = *(place), *name = &name##_copy
#else
#define SV_ENPS_RECORD(Type, name, place) const Type *name = (place)
#endif

enum { SV_ENPS_WIDTH = sizeof(SvEnpsValues) / sizeof(SvEnpsReal) };
#define SV_ENPS_FOR_LANES(lane) for (int lane = 0; lane < SV_ENPS_WIDTH; lane++)
// Taken branches, more than instructions, bound a step on the CPU.
#define SV_ENPS_SELDOM(condition) __builtin_expect(condition, 0)
#define SV_ENPS_MOSTLY(condition) !SV_ENPS_SELDOM(!(condition))

SV_INLINE SvEnpsMask sv_enps_not(SvEnpsMask mask) {
    return mask == 0;
}
SV_INLINE SvEnpsValues sv_enps_least(SvEnpsValues a, SvEnpsValues b) {
#ifdef SV_ENPS_VECTORS
    return sv_enps_select(a < b, a, b);
#else
    return a < b ? a : b;
#endif
}
SV_INLINE SvEnpsValues sv_enps_one_if(SvEnpsMask mask) {
    return sv_enps_select(mask, sv_enps_splat(1), sv_enps_splat(0));
}
SV_INLINE SvEnpsMask sv_enps_is_not_finite(SvEnpsValues values) {
    return sv_enps_not(sv_enps_abs(values) <= SV_ENPS_LARGEST);
}
