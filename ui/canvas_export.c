// A canvas as a picture, through the code that draws it on the screen. The main thread only records
// the overlays; the scene, the pixels and the file are for any thread.
#include "ui/canvas_private.h"

#include "engine/core/error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

enum { MARGIN = 24, LEGEND_HEIGHT = 32, LONGEST_SIDE = 1600, PNG_DENSITY = 2 };

typedef enum { FORMAT_PNG, FORMAT_SVG, FORMAT_PDF } Format;

typedef struct {
    const SvView *view;
    gpointer scene; // or NULL
    cairo_surface_t *overlays;
    SvTheme theme;
    SvCamera camera;
    int height; // with the legend
    Format format;
} Picture;

static SvCamera frame(SvCanvas *canvas, double legend_width) {
    if (!canvas->view->bounds)
        return (SvCamera){0, 0, 1, MAX(canvas->camera.width, 640), MAX(canvas->camera.height, 280)};
    SvRect bounds = canvas->view->bounds(canvas->data);
    double scale = LONGEST_SIDE / MAX(MAX(bounds.width, bounds.height), 1e-9);
    scale = canvas->view->most_fit_scale > 0 ? MIN(scale, canvas->view->most_fit_scale) : scale / 2;
    double width = MAX(bounds.width * scale, legend_width) + 2 * MARGIN;
    return (SvCamera){width / 2 - (bounds.x + bounds.width / 2) * scale, MARGIN - bounds.y * scale,
                      scale, (int)ceil(width), (int)ceil(bounds.height * scale) + 2 * MARGIN};
}

static void record_overlays(SvCanvas *canvas, Picture *picture) {
    double density = picture->format == FORMAT_PNG ? PNG_DENSITY : 1;
    picture->overlays = cairo_recording_surface_create(
        CAIRO_CONTENT_COLOR_ALPHA,
        &(cairo_rectangle_t){0, 0, picture->camera.width * density, picture->height * density});
    cairo_surface_set_device_scale(picture->overlays, density, density);
    cairo_t *cr = cairo_create(picture->overlays);
    SvPaint paint;
    cairo_save(cr);
    sv_camera_begin(&paint, cr, &picture->theme, picture->camera, !picture->scene);
    paint.is_export = TRUE;
    paint.has_scene = picture->scene != NULL;
    canvas->view->draw(&paint, canvas->data);
    cairo_restore(cr);
    paint.scale = 1;
    if (canvas->legend)
        sv_paint_legend(&paint, canvas->legend, MARGIN,
                        picture->camera.height + LEGEND_HEIGHT / 3.0, TRUE);
    sv_paint_end(&paint);
    cairo_destroy(cr);
}

static Picture *take(SvCanvas *canvas, Format format) {
    const SvView *view = canvas->view;
    SvPaint ruler = {.theme = sv_theme_current(), .scale = 1};
    ruler.theme.dark = FALSE;
    SvCamera camera =
        frame(canvas, canvas->legend ? sv_paint_legend(&ruler, canvas->legend, 0, 0, FALSE) : 0);
    sv_paint_end(&ruler);
    Picture *picture = g_new(Picture, 1);
    *picture = (Picture){.view = view,
                         .scene = view->capture ? view->capture(canvas->data) : NULL,
                         .theme = ruler.theme,
                         .camera = camera,
                         .height = camera.height + (canvas->legend ? LEGEND_HEIGHT : 0),
                         .format = format};
    record_overlays(canvas, picture);
    return picture;
}

static void draw(const Picture *picture, cairo_t *cr) {
    if (picture->scene) {
        SvPaint paint;
        cairo_save(cr);
        sv_camera_begin(&paint, cr, &picture->theme, picture->camera, TRUE);
        paint.is_export = paint.has_scene = TRUE;
        picture->view->draw_scene(&paint, picture->scene);
        sv_paint_end(&paint);
        cairo_restore(cr);
    }
    cairo_set_source_surface(cr, picture->overlays, 0, 0);
    cairo_paint(cr);
}

void sv_picture_free(gpointer data) {
    Picture *picture = data;
    if (picture->scene)
        picture->view->free_scene(picture->scene);
    // cairo 1.16 keeps a reference to a recording that went into SVG, so its content goes first.
    cairo_surface_finish(picture->overlays);
    cairo_surface_destroy(picture->overlays);
    g_free(picture);
}

void sv_canvas_draw_into(SvCanvas *canvas, cairo_t *cr, SvRect rect) {
    Picture *picture = take(canvas, FORMAT_PDF);
    double width = picture->camera.width, height = picture->height,
           scale = MIN(rect.width / width, rect.height / height);
    cairo_save(cr);
    cairo_translate(cr, rect.x + (rect.width - width * scale) / 2,
                    rect.y + (rect.height - height * scale) / 2);
    cairo_scale(cr, scale, scale);
    cairo_rectangle(cr, 0, 0, width, height);
    cairo_clip(cr);
    draw(picture, cr);
    cairo_restore(cr);
    sv_picture_free(picture);
}

gpointer sv_canvas_take_picture(SvCanvas *canvas, const char *path, GError **error) {
    static const char *const suffixes[] = {
        [FORMAT_PNG] = ".png", [FORMAT_SVG] = ".svg", [FORMAT_PDF] = ".pdf"};
    g_autofree char *name = g_ascii_strdown(path, -1);
    for (Format format = 0; format < G_N_ELEMENTS(suffixes); format++)
        if (g_str_has_suffix(name, suffixes[format]))
            return take(canvas, format);
    sv_error_set(error, SV_ERROR_USAGE, (SvPlace){},
                 _("a picture's name must end in .png, .svg or .pdf"));
    return NULL;
}

// A failure to write is the file's to report, when it is committed.
static cairo_status_t append(void *file, const unsigned char *data, unsigned length) {
    fwrite(data, 1, length, file);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(const Picture *picture, FILE *file) {
    int width = picture->camera.width, height = picture->height;
    if (picture->format == FORMAT_SVG)
        return cairo_svg_surface_create_for_stream(append, file, width, height);
    if (picture->format == FORMAT_PDF)
        return cairo_pdf_surface_create_for_stream(append, file, width, height);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, width * PNG_DENSITY, height * PNG_DENSITY);
    cairo_surface_set_device_scale(image, PNG_DENSITY, PNG_DENSITY);
    return image;
}

gboolean sv_picture_write(gpointer data, FILE *file, GError **error) {
    const Picture *picture = data;
    cairo_surface_t *surface = new_surface(picture, file);
    cairo_t *cr = cairo_create(surface);
    draw(picture, cr);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    if (picture->format == FORMAT_PNG && !status)
        status = cairo_surface_write_to_png_stream(surface, append, file);
    cairo_surface_finish(surface);
    cairo_surface_destroy(surface);
    return !status || sv_fail(error, SV_ERROR_LIMIT, _("the picture could not be drawn: %s"),
                              cairo_status_to_string(status));
}
