// The operators of production functions, and the meaning of those that come from the maths library.
// step.h has the meaning of the others, which work on whole vectors.
#pragma once

#include "kernels/runtime/portable.h"

#include <math.h>

typedef enum {
    // Two operands.
    SV_ENPS_MULTIPLY,
    SV_ENPS_ADD,
    SV_ENPS_EQUAL,
    SV_ENPS_UNEQUAL,
    SV_ENPS_SUBTRACT,
    SV_ENPS_DIVIDE,
    SV_ENPS_LESS,
    SV_ENPS_AT_MOST,
    SV_ENPS_GREATER,
    SV_ENPS_AT_LEAST,
    SV_ENPS_MINIMUM,
    SV_ENPS_MAXIMUM,
    SV_ENPS_REMAINDER,
    SV_ENPS_POWER,
    SV_ENPS_ATAN2,
    // One operand.
    SV_ENPS_NEGATE,
    SV_ENPS_ABS,
    SV_ENPS_FLOOR,
    SV_ENPS_SQRT,
    SV_ENPS_EXP,
    SV_ENPS_LOG,
    SV_ENPS_LOG10,
    SV_ENPS_LOG2,
    SV_ENPS_SIN,
    SV_ENPS_COS,
    SV_ENPS_TAN,
    SV_ENPS_COT,
    SV_ENPS_ASIN,
    SV_ENPS_ACOS,
    SV_ENPS_ATAN,
    SV_ENPS_ACOT,
    // No operand: the leaves of a formula.
    SV_ENPS_NUMBER,
    SV_ENPS_VARIABLE,
} SvEnpsOperator;

#define SV_ENPS_OPERANDS(operation) \
    ((operation) < SV_ENPS_NEGATE ? 2 : (operation) < SV_ENPS_NUMBER ? 1 : 0)
// Whether the last bits may differ between the CPU's maths library and the GPU's.
#define SV_ENPS_IS_INEXACT(operation)                                \
    ((operation) == SV_ENPS_POWER || (operation) == SV_ENPS_ATAN2 || \
     ((operation) >= SV_ENPS_EXP && (operation) <= SV_ENPS_ACOT))

SV_OUTLINE double sv_enps_library_function(SvEnpsOperator operation, double a, double b) {
    switch (operation) {
    case SV_ENPS_REMAINDER: return fmod(a, b);
    case SV_ENPS_POWER: return b == 2 ? a * a : pow(a, b);
    case SV_ENPS_ATAN2: return atan2(a, b);
    case SV_ENPS_FLOOR: return floor(a);
    case SV_ENPS_SQRT: return sqrt(a);
    case SV_ENPS_EXP: return exp(a);
    case SV_ENPS_LOG: return log(a);
    case SV_ENPS_LOG10: return log10(a);
    case SV_ENPS_LOG2: return log2(a);
    case SV_ENPS_SIN: return sin(a);
    case SV_ENPS_COS: return cos(a);
    case SV_ENPS_TAN: return tan(a);
    case SV_ENPS_COT: return 1 / tan(a);
    case SV_ENPS_ASIN: return asin(a);
    case SV_ENPS_ACOS: return acos(a);
    case SV_ENPS_ATAN: return atan(a);
    case SV_ENPS_ACOT: return atan(1 / a);
    default: return NAN;
    }
}

typedef enum {
    SV_ENPS_NO_FAULT,
    SV_ENPS_DIVISION_BY_ZERO,
    SV_ENPS_OUT_OF_DOMAIN,
    SV_ENPS_OVERFLOW,
} SvEnpsFault;

// Operands that are not finite, with no fault before, come from a product that overflowed.
SV_INLINE SvEnpsFault sv_enps_fault_of(SvEnpsOperator operation, double a, double b,
                                       double result) {
    if (!isfinite(a) || !isfinite(b))
        return SV_ENPS_OVERFLOW;
    if (isfinite(result))
        return SV_ENPS_NO_FAULT;
    bool divides = operation == SV_ENPS_DIVIDE || operation == SV_ENPS_REMAINDER;
    if (divides ? b == 0 : (operation == SV_ENPS_POWER || operation == SV_ENPS_COT) && a == 0)
        return SV_ENPS_DIVISION_BY_ZERO;
    bool is_logarithm = operation >= SV_ENPS_LOG && operation <= SV_ENPS_LOG2;
    return isnan(result) || is_logarithm ? SV_ENPS_OUT_OF_DOMAIN : SV_ENPS_OVERFLOW;
}
