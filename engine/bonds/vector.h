// Points and directions in space. Graphene's are single precision, too coarse for coordinates that
// must be written back as they were read.
#pragma once

#include <glib.h>
#include <math.h>

typedef union {
    struct {
        double x, y, z;
    };
    double axis[3];
} SvVector;

static inline SvVector sv_vector(double x, double y, double z) {
    return (SvVector){{x, y, z}};
}

// a + b * times
static inline SvVector sv_vector_step(SvVector a, SvVector b, double times) {
    return sv_vector(a.x + b.x * times, a.y + b.y * times, a.z + b.z * times);
}

static inline SvVector sv_vector_add(SvVector a, SvVector b) {
    return sv_vector_step(a, b, 1);
}

static inline SvVector sv_vector_subtract(SvVector a, SvVector b) {
    return sv_vector_step(a, b, -1);
}

static inline SvVector sv_vector_scale(SvVector a, double times) {
    return sv_vector(a.x * times, a.y * times, a.z * times);
}

static inline double sv_vector_dot(SvVector a, SvVector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline SvVector sv_vector_cross(SvVector a, SvVector b) {
    return sv_vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double sv_vector_length(SvVector a) {
    return sqrt(sv_vector_dot(a, a));
}

// Zero stays zero.
static inline SvVector sv_vector_unit(SvVector a) {
    double length = sv_vector_length(a);
    return length > 1e-12 ? sv_vector_scale(a, 1 / length) : a;
}

// In degrees.
static inline double sv_vector_angle(SvVector a, SvVector b) {
    double cosine = sv_vector_dot(sv_vector_unit(a), sv_vector_unit(b));
    return acos(CLAMP(cosine, -1, 1)) * 180 / G_PI;
}

// The angle between `a` and `b` when seen along `hinge`, from 0 to 180 degrees.
static inline double sv_vector_torsion(SvVector a, SvVector hinge, SvVector b) {
    return sv_vector_angle(sv_vector_cross(hinge, a), sv_vector_cross(hinge, b));
}
