// Robots that are too many for cairo's shapes, drawn as dots straight into an image's pixels.
#pragma once

#include "kernels/enps/robot.h"

#include "ui/paint.h"

typedef struct {
    cairo_surface_t *image;
    cairo_matrix_t to_pixels; // from metres; it scales and shifts, and does not turn
} SvEnpsDots;

// Covers what `cr`, whose units are metres, may draw on.
SvEnpsDots sv_enps_dots_begin(cairo_t *cr);
void sv_enps_dots_add(SvEnpsDots *dots, const SvEnpsPose *poses, gsize count, SvColour colour);
void sv_enps_dots_end(SvEnpsDots *dots, cairo_t *cr);
