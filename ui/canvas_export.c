// A canvas as a picture, through the code that draws it on the screen.
#include "ui/canvas_private.h"

#include "engine/core/output.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

enum { MARGIN = 24, LEGEND_HEIGHT = 32, LONGEST_SIDE = 1600, PNG_DENSITY = 2 };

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

static void draw(SvCanvas *canvas, cairo_t *cr, const SvTheme *theme, SvCamera camera) {
    const SvView *view = canvas->view;
    gpointer scene = view->capture ? view->capture(canvas->data) : NULL;
    SvPaint paint;
    cairo_save(cr);
    sv_camera_begin(&paint, cr, theme, camera, TRUE);
    paint.is_export = TRUE;
    paint.has_scene = scene != NULL;
    if (scene) {
        view->draw_scene(&paint, scene);
        view->free_scene(scene);
    }
    view->draw(&paint, canvas->data);
    cairo_restore(cr);
    paint.scale = 1;
    if (canvas->legend)
        sv_paint_legend(&paint, canvas->legend, MARGIN, camera.height + LEGEND_HEIGHT / 3.0, TRUE);
    sv_paint_end(&paint);
}

// Gives the height with the legend.
static int lay_out(SvCanvas *canvas, SvTheme *theme, SvCamera *camera) {
    SvPaint ruler = {.theme = sv_theme_current(), .scale = 1};
    ruler.theme.dark = FALSE;
    *theme = ruler.theme;
    *camera =
        frame(canvas, canvas->legend ? sv_paint_legend(&ruler, canvas->legend, 0, 0, FALSE) : 0);
    sv_paint_end(&ruler);
    return camera->height + (canvas->legend ? LEGEND_HEIGHT : 0);
}

void sv_canvas_draw_into(SvCanvas *canvas, cairo_t *cr, SvRect rect) {
    SvTheme theme;
    SvCamera camera;
    int height = lay_out(canvas, &theme, &camera);
    double scale = MIN(rect.width / camera.width, rect.height / height);
    cairo_save(cr);
    cairo_translate(cr, rect.x + (rect.width - camera.width * scale) / 2,
                    rect.y + (rect.height - height * scale) / 2);
    cairo_scale(cr, scale, scale);
    cairo_rectangle(cr, 0, 0, camera.width, height);
    cairo_clip(cr);
    draw(canvas, cr, &theme, camera);
    cairo_restore(cr);
}

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned length) {
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

gboolean sv_canvas_export(SvCanvas *canvas, const char *path, GError **error) {
    g_autofree char *name = g_ascii_strdown(path, -1);
    gboolean is_png = g_str_has_suffix(name, ".png"), is_svg = g_str_has_suffix(name, ".svg");
    if (!is_png && !is_svg && !g_str_has_suffix(name, ".pdf"))
        return sv_fail(error, SV_ERROR_USAGE, _("a picture's name must end in .png, .svg or .pdf"));
    SvTheme theme;
    SvCamera camera;
    int height = lay_out(canvas, &theme, &camera);

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cairo_surface_t *surface =
        is_png
            ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, camera.width * PNG_DENSITY,
                                         height * PNG_DENSITY)
            : (is_svg ? cairo_svg_surface_create_for_stream
                      : cairo_pdf_surface_create_for_stream)(append, bytes, camera.width, height);
    if (is_png)
        cairo_surface_set_device_scale(surface, PNG_DENSITY, PNG_DENSITY);
    cairo_t *cr = cairo_create(surface);
    draw(canvas, cr, &theme, camera);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    if (is_png && !status)
        status = cairo_surface_write_to_png_stream(surface, append, bytes);
    cairo_surface_finish(surface);
    cairo_surface_destroy(surface);
    if (status)
        return sv_fail(error, SV_ERROR_LIMIT, _("the picture could not be drawn: %s"),
                       cairo_status_to_string(status));
    return sv_output_save(path, (const char *)bytes->data, bytes->len, error);
}
