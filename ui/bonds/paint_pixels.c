// cairo draws about a thousand shapes in a frame. For more, discs and lines go straight into an
// image, from back to front, with their edges blended by coverage.
#include "ui/bonds/paint.h"

typedef struct {
    guint32 *pixels;
    int width, height;
    double left, top, scale; // from canvas units to pixels
} Image;

static guint32 pack(SvColour colour) {
    return 0xff000000 | (guint32)(colour.red * 255) << 16 | (guint32)(colour.green * 255) << 8 |
           (guint32)(colour.blue * 255);
}

// Two channels at a time.
static inline guint32 blend(guint32 under, guint32 over, float coverage) {
    guint32 share = (guint32)(CLAMP(coverage, 0, 1) * 256), rest = 256 - share;
    guint32 even = ((under & 0xff00ff) * rest + (over & 0xff00ff) * share) >> 8;
    guint32 odd = (under >> 8 & 0xff00ff) * rest + (over >> 8 & 0xff00ff) * share;
    return (even & 0xff00ff) | (odd & 0xff00ff00);
}

static SvVector to_pixels(const Image *image, SvVector point) {
    return sv_vector((point.x - image->left) * image->scale, (point.y - image->top) * image->scale,
                     point.z);
}

// It shades from `light` in the middle to `dark` at the rim.
static void paint_disc(const Image *image, SvVector centre, float radius, guint32 light,
                       guint32 dark) {
    int left = MAX(0, (int)(centre.x - radius)),
        right = MIN(image->width - 1, (int)(centre.x + radius));
    int top = MAX(0, (int)(centre.y - radius)),
        bottom = MIN(image->height - 1, (int)(centre.y + radius));
    float square = radius * radius, per_square = 1 / square, per_width = 0.5F / radius;
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            float dx = (float)(x + 0.5 - centre.x), dy = (float)(y + 0.5 - centre.y),
                  distance = dx * dx + dy * dy;
            guint32 *pixel = &image->pixels[y * image->width + x];
            *pixel = blend(*pixel, blend(light, dark, distance * per_square),
                           (square - distance) * per_width + 0.5F);
        }
}

// Steps along the longer axis, and fills a short run across it.
static void paint_line(const Image *image, SvVector from, SvVector to, double width,
                       guint32 colour) {
    int along = fabs(to.y - from.y) > fabs(to.x - from.x), sizes[] = {image->width, image->height},
        strides[] = {1, image->width};
    double run = to.axis[along] - from.axis[along],
           slope = fabs(run) > 1e-6 ? (to.axis[!along] - from.axis[!along]) / run : 0;
    float half = (float)(width / 2 * sqrt(1 + slope * slope));
    int first = (int)MAX(0, MIN(from.axis[along], to.axis[along])),
        last = (int)MIN(sizes[along] - 1, MAX(from.axis[along], to.axis[along]));
    for (int step = first; step <= last; step++) {
        float middle = (float)(from.axis[!along] + (step + 0.5 - from.axis[along]) * slope);
        for (int across = MAX(0, (int)(middle - half));
             across <= MIN(sizes[!along] - 1, (int)(middle + half)); across++) {
            guint32 *pixel = &image->pixels[step * strides[along] + across * strides[!along]];
            *pixel =
                blend(*pixel, colour,
                      MIN(middle + half, (float)across + 1) - MAX(middle - half, (float)across));
        }
    }
}

static void paint_atom(const Image *image, const SvMolScene *scene, const SvMolColours *colours,
                       guint32 number) {
    const SvAtom *atom = &scene->molecule->atoms[number];
    const SvColour *state = sv_mol_colour_of_atom(colours, atom);
    SvColour colour = sv_element_colour(atom->element),
             rim = state ? *state : sv_mol_mix(colour, (SvColour){}, 0.45);
    SvVector centre = to_pixels(image, scene->points[number]);
    double fog = sv_mol_scene_fog(scene, centre.z),
           radius = MAX(0.6, sv_ball_radius(atom->element) * image->scale);
    if (atom->flags & (SV_ATOM_IN_HAND | SV_ATOM_AT_FAULT))
        paint_disc(image, centre, (float)radius + 3, pack(rim), pack(rim));
    paint_disc(image, centre, (float)radius, pack(sv_mol_mix(colour, colours->canvas, fog)),
               pack(sv_mol_mix(rim, colours->canvas, fog)));
}

// Lines too close to tell apart become one wider line.
static void paint_bond(const Image *image, const SvMolScene *scene, const SvMolColours *colours,
                       const SvBond *bond) {
    SvVector from = to_pixels(image, scene->points[bond->atoms[0]]),
             to = to_pixels(image, scene->points[bond->atoms[1]]);
    double unit = SV_ANGSTROM * image->scale, width = MAX(0.6, 0.085 * unit);
    if (sv_bond_crosses_cell(bond) || !sv_bond_is_covalent(bond) || unit < 1)
        return;
    guint32 colour = pack(sv_mol_mix(sv_mol_colour_of_bond(colours, bond), colours->canvas,
                                     sv_mol_scene_fog(scene, from.z)));
    int order = bond->order <= SV_ORDER_TRIPLE ? bond->order : 1, lines = unit > 14 ? order : 1;
    SvVector along = sv_vector_subtract(to, from),
             aside = sv_vector_unit(sv_vector(-along.y, along.x, 0));
    for (int line = 0; line < lines; line++) {
        SvVector start = sv_vector_step(from, aside, (line - (lines - 1) / 2.0) * 0.17 * unit);
        paint_line(image, sv_vector_step(start, along, 0.15), sv_vector_step(start, along, 0.85),
                   lines == order ? width : width * order * 1.2, colour);
    }
}

void sv_mol_paint_pixels(SvPaint *paint, const SvMolScene *scene, const SvMolColours *colours) {
    cairo_t *cr = paint->cr;
    double right, bottom, unused = 0;
    Image image = {.scale = 1};
    cairo_clip_extents(cr, &image.left, &image.top, &right, &bottom);
    cairo_user_to_device_distance(cr, &image.scale, &unused);
    image.scale *= paint->density;
    image.width = (int)ceil((right - image.left) * image.scale);
    image.height = (int)ceil((bottom - image.top) * image.scale);
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, image.width, image.height);
    image.pixels = (guint32 *)cairo_image_surface_get_data(surface);
    for (guint32 i = 0; i < scene->part_count && image.pixels; i++) {
        SvPart part = scene->parts[i];
        if (part.kind == SV_PART_ATOM)
            paint_atom(&image, scene, colours, part.number);
        else if (part.kind == SV_PART_BOND)
            paint_bond(&image, scene, colours, &scene->molecule->bonds[part.number]);
    }
    cairo_surface_mark_dirty(surface);
    cairo_save(cr);
    cairo_translate(cr, image.left, image.top);
    cairo_scale(cr, 1 / image.scale, 1 / image.scale);
    cairo_set_source_surface(cr, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_restore(cr);
    cairo_surface_destroy(surface);
}
