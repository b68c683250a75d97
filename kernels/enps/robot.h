// The e-puck: its body, its sensors and its wheels. Lengths are in metres. Only operations that
// IEEE 754 rounds exactly are used, so that a robot takes the same path on the CPU and the GPU.
#pragma once

#include "kernels/runtime/portable.h"

#include <math.h>

// From the e-puck's entry in the Webots guide.
#define SV_ENPS_ROBOT_RADIUS 0.0355f
#define SV_ENPS_WHEEL_RADIUS 0.0205f
#define SV_ENPS_AXLE 0.052f
#define SV_ENPS_FASTEST_WHEEL 6.28f // radians a second
#define SV_ENPS_SENSOR_RANGE 0.07f
enum { SV_ENPS_RAYS = 8 };

// How far from its centre a robot senses.
#define SV_ENPS_REACH (SV_ENPS_ROBOT_RADIUS + SV_ENPS_SENSOR_RANGE + 0.001f)
// So that a tick neither turns a robot far nor takes it through a wall.
#define SV_ENPS_LONGEST_TICK 0.1

typedef struct {
    float x, y;
} SvEnpsVector;

typedef struct __attribute__((aligned(16))) {
    SvEnpsVector at, facing;
} SvEnpsPose;

// All points within `radius` of a segment: a wall or, when both ends are one, a post.
typedef struct {
    SvEnpsVector from, to;
    float radius;
} SvEnpsObstacle;

SV_INLINE SvEnpsVector sv_enps_minus(SvEnpsVector a, SvEnpsVector b) {
    return (SvEnpsVector){a.x - b.x, a.y - b.y};
}
SV_INLINE SvEnpsVector sv_enps_along(SvEnpsVector from, SvEnpsVector direction, float times) {
    return (SvEnpsVector){from.x + times * direction.x, from.y + times * direction.y};
}
SV_INLINE float sv_enps_dot(SvEnpsVector a, SvEnpsVector b) {
    return a.x * b.x + a.y * b.y;
}
SV_INLINE float sv_enps_cross(SvEnpsVector a, SvEnpsVector b) {
    return a.x * b.y - a.y * b.x;
}
SV_INLINE float sv_enps_apart_squared(SvEnpsVector a, SvEnpsVector b) {
    return sv_enps_dot(sv_enps_minus(a, b), sv_enps_minus(a, b));
}
SV_INLINE SvEnpsVector sv_enps_turned(SvEnpsVector vector, SvEnpsVector turn) {
    return (SvEnpsVector){vector.x * turn.x - vector.y * turn.y,
                          vector.x * turn.y + vector.y * turn.x};
}

// A point as the robot sees it: x ahead and y to its left.
SV_INLINE SvEnpsVector sv_enps_seen_from(SvEnpsPose pose, SvEnpsVector point) {
    SvEnpsVector offset = sv_enps_minus(point, pose.at);
    return (SvEnpsVector){sv_enps_dot(pose.facing, offset), sv_enps_cross(pose.facing, offset)};
}

// atan2, from halving the angle twice and four terms of the series; good to 1e-6.
SV_INLINE float sv_enps_angle_of(SvEnpsVector vector) {
    float across = fabsf(vector.x), up = fabsf(vector.y);
    float slope = up == 0 ? 0 : SV_MIN(across, up) / SV_MAX(across, up);
    SV_UNROLLED_FOR (i, 2)
        slope /= 1 + sqrtf(1 + slope * slope);
    float square = slope * slope;
    float angle = 4 * slope * (1 - square * (1.0f / 3 - square * (1.0f / 5 - square / 7)));
    angle = up > across ? (float)M_PI_2 - angle : angle;
    angle = vector.x < 0 ? (float)M_PI - angle : angle;
    return vector.y < 0 ? -angle : angle;
}

// Where a sensor's ray leaves the body, and which way it points, in the robot's frame. They are
// numbered clockwise from the front right, at 17, 46, 90 and 151 degrees to each side.
SV_INLINE SvEnpsPose sv_enps_ray(int sensor) {
    const SvEnpsPose left[] = {{{0.033733f, 0.011141f}, {0.956305f, 0.292372f}},
                               {{0.023527f, 0.026581f}, {0.694658f, 0.719340f}},
                               {{0, 0.0355f}, {0, 1}},
                               {{-0.031714f, 0.015950f}, {-0.874620f, 0.484810f}}};
    SvEnpsPose ray = left[sensor < SV_ENPS_RAYS / 2 ? sensor : SV_ENPS_RAYS - 1 - sensor];
    float side = sensor < SV_ENPS_RAYS / 2 ? -1 : 1;
    return (SvEnpsPose){{ray.at.x, side * ray.at.y}, {ray.facing.x, side * ray.facing.y}};
}

// A curve of our own through the guide's figures: 4095 at contact, 1500 at 1 cm, 67 out of range.
SV_INLINE float sv_enps_reading_at(float distance) {
    float near = distance * (1 / 0.0084f);
    return 67 + 4028 * (1 - distance / SV_ENPS_SENSOR_RANGE) / (1 + near * near);
}

// These shorten each ray to what it meets. Their points are in the robot's frame.
SV_INLINE void sv_enps_see_disc(float *distances, SvEnpsVector centre, float radius) {
    SV_UNROLLED_FOR (i, SV_ENPS_RAYS) {
        SvEnpsVector seen = sv_enps_seen_from(sv_enps_ray(i), centre);
        float half_chord_squared = radius * radius - seen.y * seen.y;
        // Which rays hit is too random for a branch.
        float distance = seen.x - sqrtf(fabsf(half_chord_squared));
        distance += (float)(SV_MIN(half_chord_squared, seen.x) <= 0) * 1e6f;
        distances[i] = SV_MIN(distances[i], distance);
    }
}

SV_INLINE void sv_enps_see_wall(float *distances, SvEnpsVector from, SvEnpsVector to,
                                float radius) {
    float length = sqrtf(sv_enps_apart_squared(from, to));
    SvEnpsVector direction = {(to.x - from.x) / length, (to.y - from.y) / length};
    SV_UNROLLED_FOR (i, SV_ENPS_RAYS) {
        SvEnpsPose ray = sv_enps_ray(i);
        SvEnpsVector start = sv_enps_seen_from((SvEnpsPose){from, direction}, ray.at);
        float drift = sv_enps_cross(direction, ray.facing);
        if (start.y * drift >= 0)
            continue;
        float distance = (fabsf(start.y) - radius) / fabsf(drift);
        float along = start.x + distance * sv_enps_dot(direction, ray.facing);
        if (along >= 0 && along <= length && distance > -SV_ENPS_ROBOT_RADIUS)
            distances[i] = SV_MIN(distances[i], distance);
    }
}

SV_INLINE SvEnpsVector sv_enps_nearest_on(SvEnpsObstacle obstacle, SvEnpsVector point) {
    SvEnpsVector span = sv_enps_minus(obstacle.to, obstacle.from);
    float length_squared = sv_enps_dot(span, span);
    if (length_squared == 0)
        return obstacle.from;
    float share = sv_enps_dot(sv_enps_minus(point, obstacle.from), span) / length_squared;
    return sv_enps_along(obstacle.from, span, SV_MAX(0.0f, SV_MIN(share, 1.0f)));
}

// From the obstacle's surface to the point; negative inside.
SV_INLINE float sv_enps_gap_to(SvEnpsObstacle obstacle, SvEnpsVector point) {
    return sqrtf(sv_enps_apart_squared(point, sv_enps_nearest_on(obstacle, point))) -
           obstacle.radius;
}

SV_INLINE void sv_enps_see_obstacle(float *distances, SvEnpsPose pose, SvEnpsObstacle obstacle) {
    if (sv_enps_gap_to(obstacle, pose.at) > SV_ENPS_REACH)
        return;
    SvEnpsVector from = sv_enps_seen_from(pose, obstacle.from);
    SvEnpsVector to = sv_enps_seen_from(pose, obstacle.to);
    sv_enps_see_disc(distances, from, obstacle.radius);
    if (sv_enps_apart_squared(from, to) > 0) {
        sv_enps_see_disc(distances, to, obstacle.radius);
        sv_enps_see_wall(distances, from, to, obstacle.radius);
    }
}

// Half the turn, then straight ahead, then the other half. Wheel speeds are in radians a second.
SV_INLINE SvEnpsPose sv_enps_drive(SvEnpsPose pose, float left, float right, float seconds) {
    left = SV_MAX(-SV_ENPS_FASTEST_WHEEL, SV_MIN(left, SV_ENPS_FASTEST_WHEEL));
    right = SV_MAX(-SV_ENPS_FASTEST_WHEEL, SV_MIN(right, SV_ENPS_FASTEST_WHEEL));
    float half = SV_ENPS_WHEEL_RADIUS / SV_ENPS_AXLE / 2 * (right - left) * seconds;
    float square = half * half;
    SvEnpsVector turn = {1 - square / 2 * (1 - square / 12),
                         half * (1 - square / 6 * (1 - square / 20))};
    SvEnpsVector midway = sv_enps_turned(pose.facing, turn), facing = sv_enps_turned(midway, turn);
    float rescale = (3 - sv_enps_dot(facing, facing)) / 2; // keeps its length at one
    return (SvEnpsPose){
        sv_enps_along(pose.at, midway, SV_ENPS_WHEEL_RADIUS / 2 * (left + right) * seconds),
        {facing.x * rescale, facing.y * rescale}};
}
