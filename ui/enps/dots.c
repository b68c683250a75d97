#include "ui/enps/dots.h"

enum { LARGEST_SIDE = 8192 };
// A smaller dot would fade away.
static const float SMALLEST_RADIUS = 0.6f, FAINTEST = 0.5f;

SvEnpsDots sv_enps_dots_begin(cairo_t *cr) {
    double left, top, right, bottom, scale, unused;
    cairo_matrix_t to_device;
    cairo_get_matrix(cr, &to_device);
    cairo_surface_get_device_scale(cairo_get_target(cr), &scale, &unused);
    cairo_save(cr);
    cairo_identity_matrix(cr);
    cairo_clip_extents(cr, &left, &top, &right, &bottom);
    cairo_restore(cr);
    left = floor(left);
    top = floor(top);
    scale = MIN(scale, LARGEST_SIDE / MAX(right - left, bottom - top));
    SvEnpsDots dots = {cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, (int)ceil((right - left) * scale), (int)ceil((bottom - top) * scale))};
    cairo_matrix_multiply(&dots.to_pixels, &to_device,
                          &(cairo_matrix_t){scale, 0, 0, scale, -left * scale, -top * scale});
    return dots;
}

// `share` is out of 256. Two channels are mixed at a time.
static guint32 mix(guint32 under, guint32 over, guint32 share) {
    const guint32 even = 0x00ff00ff;
    guint32 low = ((over & even) * share + (under & even) * (256 - share)) >> 8 & even;
    return low | (((over >> 8 & even) * share + (under >> 8 & even) * (256 - share)) & ~even);
}

void sv_enps_dots_add(SvEnpsDots *dots, const SvEnpsPose *poses, gsize count, SvColour colour) {
    guint32 *pixels = (guint32 *)cairo_image_surface_get_data(dots->image);
    int width = cairo_image_surface_get_width(dots->image),
        height = cairo_image_surface_get_height(dots->image);
    gsize stride = cairo_image_surface_get_stride(dots->image) / sizeof *pixels;
    guint32 ink = 0xffu << 24 | (guint32)(colour.red * 255) << 16 |
                  (guint32)(colour.green * 255) << 8 | (guint32)(colour.blue * 255);
    const cairo_matrix_t matrix = dots->to_pixels;
    float radius = MAX(SV_ENPS_ROBOT_RADIUS * (float)fabs(matrix.xx), SMALLEST_RADIUS);
    // Cover falls from one to nought across the rim, by the square of the distance.
    float outer = radius + 0.5f, fall = 256 / (2 * radius);
    // A dot that is drawn larger than its robot is fainter, so that a crowd shows its density.
    float enlargement = radius / (SV_ENPS_ROBOT_RADIUS * (float)fabs(matrix.xx));
    float strength = MAX(1 / (enlargement * enlargement), FAINTEST);
    int side = (int)ceilf(2 * radius + 0.5f);
    for (gsize i = 0; i < count && pixels; i++) {
        float x = (float)(poses[i].at.x * matrix.xx + matrix.x0) - 0.5f;
        float y = (float)(poses[i].at.y * matrix.yy + matrix.y0) - 0.5f;
        if (x < -outer || y < -outer || x > width + outer || y > height + outer)
            continue;
        int left = (int)(x + 1.5f * side + 1) - 2 * side,
            top = (int)(y + 1.5f * side + 1) - 2 * side;
        for (int row = MAX(top, 0); row < MIN(top + side, height); row++) {
            for (int column = MAX(left, 0); column < MIN(left + side, width); column++) {
                int share =
                    (int)((outer * outer - (column - x) * (column - x) - (row - y) * (row - y)) *
                          fall);
                guint32 *pixel = &pixels[row * stride + column];
                *pixel = mix(*pixel, ink, (guint32)(CLAMP(share, 0, 256) * strength));
            }
        }
    }
}

void sv_enps_dots_end(SvEnpsDots *dots, cairo_t *cr) {
    cairo_pattern_t *pattern = cairo_pattern_create_for_surface(dots->image);
    cairo_surface_mark_dirty(dots->image);
    cairo_pattern_set_matrix(pattern, &dots->to_pixels);
    cairo_pattern_set_filter(pattern, CAIRO_FILTER_NEAREST);
    cairo_save(cr);
    cairo_set_source(cr, pattern);
    cairo_paint(cr);
    cairo_restore(cr);
    cairo_pattern_destroy(pattern);
    cairo_surface_destroy(dots->image);
}
