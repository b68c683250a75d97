// What the canvas's drawing, input and export share.
#pragma once

#include "ui/canvas.h"

// A point of the view appears at its coordinates times `scale`, plus x and y.
typedef struct {
    double x, y, scale;
    int width, height;
} SvCamera;

struct _SvCanvas {
    AdwBin parent;
    const SvView *view;
    gpointer data;
    GtkWidget *overlay, *area, *legend_area, *tool_box, *hint;
    const SvLegendEntry *legend;
    SvCamera camera;
    gboolean follows_size, needs_fit;

    cairo_surface_t *picture; // of the scene, as `picture_camera` saw it
    SvCamera picture_camera;
    gboolean picture_is_stale, is_rendering, has_scene;

    SvPointer pointer;
    double mouse_x, mouse_y, press_x, press_y;
    guint32 press_time;
    gboolean may_repeat; // nothing has come between the last press and a second click
    SvCamera camera_at_press;
};

void sv_canvas_add_input(SvCanvas *canvas);
void sv_canvas_zoom_at(SvCanvas *canvas, double factor, double x, double y);
// Clears to the canvas's colour if `clears`, and sets a paint up in the view's coordinates.
void sv_camera_begin(SvPaint *paint, cairo_t *cr, const SvTheme *theme, SvCamera camera,
                     gboolean clears);
