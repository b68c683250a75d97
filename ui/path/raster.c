// The parts of a scene that are too many for cairo's shapes: cells and units.
#include "ui/path/scene.h"

#include <math.h>

enum { LEVELS = 256, MOST_MASK_PIXELS = 4096 };

static SvColour blend(SvColour under, SvColour over, double share) {
    return (SvColour){under.red + (over.red - under.red) * share,
                      under.green + (over.green - under.green) * share,
                      under.blue + (over.blue - under.blue) * share};
}

static guint32 pixel_of(SvColour colour) {
    return (guint32)(colour.red * 255 + 0.5) << 16 | (guint32)(colour.green * 255 + 0.5) << 8 |
           (guint32)(colour.blue * 255 + 0.5);
}

SvColour sv_path_level_colour(const SvTheme *theme, double level) {
    return blend(sv_cividis(level), sv_theme_colour(theme, SV_ROLE_CANVAS), SV_PATH_VEIL);
}

typedef struct {
    guint32 ground[SV_PATH_MOST_COST + 1], levels[LEVELS], open, cut_off, too_tight;
} Palette;

static void mix_palette(Palette *palette, const SvTheme *theme, SvPathColouring colouring,
                        gboolean is_outlined) {
    SvColour item = sv_theme_colour(theme, SV_ROLE_ITEM),
             waiting = sv_theme_colour(theme, SV_ROLE_WAITING);
    palette->ground[SV_PATH_WALL] =
        pixel_of(blend(item, sv_theme_colour(theme, SV_ROLE_INK), theme->dark ? 0.55 : 0.92));
    for (int cost = 1; cost <= SV_PATH_MOST_COST; cost++)
        palette->ground[cost] = pixel_of(
            blend(item, sv_theme_colour(theme, sv_category(5)), 0.9 * (1 - pow(cost, -0.4))));
    guint32 closed = pixel_of(blend(item, sv_theme_colour(theme, SV_ROLE_RULED_OUT), 0.45));
    for (int level = 0; level < LEVELS; level++)
        palette->levels[level] =
            colouring == SV_PATH_BY_STATE
                ? closed
                : pixel_of(sv_path_level_colour(theme, level / (LEVELS - 1.0)));
    palette->cut_off = pixel_of(blend(item, sv_theme_colour(theme, SV_ROLE_CONFLICT), 0.18));
    palette->too_tight = pixel_of(blend(item, sv_theme_colour(theme, SV_ROLE_IN_HAND), 0.4));
    palette->open = pixel_of(blend(item, waiting, is_outlined ? 0.18 : 1));
}

// Dear ground shows through the colour of a value.
static guint32 cell_pixel(const SvPathPane *pane, const Palette *palette, SvPathPoint point,
                          gboolean has_values, gboolean fills_open) {
    guint cost = sv_path_row(pane->scene->map, point.y)[point.x];
    double value = has_values && cost ? sv_path_pane_value(pane, point) : NAN;
    const SvPathLevel *checked = pane->scene->level;
    SvPathReach reach =
        checked && cost ? checked->reach[sv_path_cell(checked->map, point)] : SV_PATH_REACHED;
    if (isnan(value))
        return reach == SV_PATH_CUT_OFF     ? palette->cut_off
               : reach == SV_PATH_TOO_TIGHT ? palette->too_tight
                                            : palette->ground[cost];
    if (fills_open && pane->sight &&
        signbit(pane->sight->g[sv_path_sight_index(pane->sight, point)]))
        return palette->open;
    int level = (int)((value - pane->low) * ((LEVELS - 1) / (pane->high - pane->low)));
    guint32 pixel = palette->levels[CLAMP(level, 0, LEVELS - 1)];
    return cost == 1 ? pixel
                     : pixel - (pixel >> 2 & 0x3f3f3f) + (palette->ground[cost] >> 2 & 0x3f3f3f);
}

void sv_path_raster_cells(SvPaint *paint, const SvPathPane *pane, gboolean has_values) {
    double pixels = paint->scale * paint->density;
    int step = (int)CLAMP(1 / pixels, 1, SV_PATH_MOST_SIDE);
    int width = SV_DIVIDE_UP(pane->right - pane->left, step),
        height = SV_DIVIDE_UP(pane->bottom - pane->top, step);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    guchar *data = cairo_image_surface_get_data(image);
    gboolean is_outlined = paint->scale >= SV_PATH_OUTLINE_PIXELS;
    gboolean fills_open = !is_outlined || pane->scene->colouring == SV_PATH_BY_STATE;
    Palette palette;
    mix_palette(&palette, &paint->theme, pane->sight ? pane->scene->colouring : SV_PATH_BY_G,
                is_outlined);
    for (int y = 0; data && y < height; y++) {
        guint32 *row = (guint32 *)(data + y * cairo_image_surface_get_stride(image));
        for (int x = 0; x < width; x++)
            row[x] = cell_pixel(pane, &palette,
                                (SvPathPoint){pane->left + x * step, pane->top + y * step},
                                has_values, fills_open);
    }
    cairo_surface_mark_dirty(image);
    cairo_t *cr = paint->cr;
    cairo_save(cr);
    cairo_rectangle(cr, pane->left, pane->top, pane->right - pane->left, pane->bottom - pane->top);
    cairo_translate(cr, pane->left, pane->top);
    cairo_scale(cr, step, step);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
    cairo_pattern_set_filter(cairo_get_source(cr),
                             pixels >= 1.5 ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_BILINEAR);
    cairo_fill(cr);
    cairo_restore(cr);
    cairo_surface_destroy(image);
}

// Takes over the mask, which has so many pixels to a cell.
static void paint_through(SvPaint *paint, cairo_surface_t *mask, double left, double top,
                          double pixels, SvRole role) {
    cairo_surface_mark_dirty(mask);
    cairo_save(paint->cr);
    cairo_translate(paint->cr, left, top);
    cairo_scale(paint->cr, 1 / pixels, 1 / pixels);
    sv_paint_source(paint, role, 1);
    cairo_mask_surface(paint->cr, mask, 0, 0);
    cairo_restore(paint->cr);
    cairo_surface_destroy(mask);
}

// Slanting lines over the ground that is cut off.
void sv_path_raster_hatching(SvPaint *paint, const SvPathPane *pane) {
    enum { PITCH = 8 };
    const SvPathLevel *level = pane->scene->level;
    double density = paint->density;
    SvRect seen =
        sv_rect_between(MAX(pane->left, paint->visible.x), MAX(pane->top, paint->visible.y),
                        MIN(pane->right, paint->visible.x + paint->visible.width),
                        MIN(pane->bottom, paint->visible.y + paint->visible.height));
    double pixels = MIN(paint->scale * density, MOST_MASK_PIXELS / MAX(seen.width, seen.height));
    int width = (int)(seen.width * pixels), height = (int)(seen.height * pixels),
        pitch = (int)(PITCH * density);
    cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, width, height);
    guchar *data = cairo_image_surface_get_data(mask);
    for (int y = 0; data && y < height; y++) {
        guchar *row = data + y * cairo_image_surface_get_stride(mask);
        for (int x = pitch - 1 - y % pitch; x < width; x += pitch) {
            SvPathPoint point = {(int)(seen.x + (x + 0.5) / pixels),
                                 (int)(seen.y + (y + 0.5) / pixels)};
            row[x] = level->reach[sv_path_cell(level->map, point)] == SV_PATH_CUT_OFF ? 255 : 0;
        }
    }
    paint_through(paint, mask, seen.x, seen.y, pixels, SV_ROLE_CONFLICT);
}

// Adds a soft disc to a mask.
static void stamp(guchar *data, int stride, int width, int height, float x, float y, float radius,
                  float strength) {
    for (int row = MAX((int)(y - radius), 0); row <= MIN((int)(y + radius), height - 1); row++) {
        for (int column = MAX((int)(x - radius), 0); column <= MIN((int)(x + radius), width - 1);
             column++) {
            float dx = (float)column + 0.5f - x, dy = (float)row + 0.5f - y;
            float cover = (radius * radius - dx * dx - dy * dy) / radius;
            guchar *pixel = data + row * stride + column;
            *pixel += (guchar)((float)(255 - *pixel) * CLAMP(cover, 0, 1) * strength);
        }
    }
}

// Dots shrink and fade as the crowd grows, so that it shows its density and leaves the field in
// view.
void sv_path_raster_units(SvPaint *paint, const SvPathPane *pane, const SvPathSnapshot *snapshot) {
    const SvPathMap *map = pane->scene->map;
    double density = paint->density;
    double pixels =
        MIN(paint->scale * density,
            (double)MOST_MASK_PIXELS / MAX(pane->right - pane->left, pane->bottom - pane->top));
    int width = (int)ceil((pane->right - pane->left) * pixels),
        height = (int)ceil((pane->bottom - pane->top) * pixels);
    cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, width, height);
    guchar *data = cairo_image_surface_get_data(mask);
    double room = 0.25 * pixels * sqrt((double)snapshot->field->reached / snapshot->units);
    float radius = (float)CLAMP(room, 0.95, 4 * density),
          strength = (float)CLAMP(1.3 * room, 0.25, 1);
    float scale = (float)(pixels * MAX(map->width, map->height) / G_MAXUINT16);
    for (guint i = 0; data && i < snapshot->units; i++)
        stamp(data, cairo_image_surface_get_stride(mask), width, height,
              (float)snapshot->spots[i].x * scale - (float)(pane->left * pixels),
              (float)snapshot->spots[i].y * scale - (float)(pane->top * pixels), radius, strength);
    paint_through(paint, mask, pane->left, pane->top, pixels, sv_category(5));
}
