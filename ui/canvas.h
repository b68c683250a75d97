// A drawing with pan, zoom and fit, its tools and legend, and its export as a picture. What is
// drawn, and what the pointer does, belongs to a view.
#pragma once

#include "ui/paint.h"

#include <adwaita.h>

typedef enum {
    SV_POINTER_HOVER,
    SV_POINTER_LEAVE,
    SV_POINTER_PRESS,
    SV_POINTER_DRAG,
    SV_POINTER_RELEASE,
    SV_POINTER_MENU
} SvPointerAction;

// In the view's coordinates. A drag starts after a few pixels, and every press has its release.
typedef struct {
    SvPointerAction action;
    double x, y, start_x, start_y;
    double scale;
    int clicks; // 2 for a double click
    gboolean has_dragged;
    GdkModifierType modifiers;
} SvPointer;

typedef struct {
    const char *name; // for assistive technology, and in the Export menu
    // What fitting shows. Without it there is no pan or zoom, and units are the widget's pixels.
    SvRect (*bounds)(gpointer data);
    void (*draw)(SvPaint *paint, gpointer data);

    // For scenes of more than some 1,000 shapes, all optional. `capture` gives what another thread
    // needs to draw the scene, or NULL while it is small. The picture is kept, pan and zoom move it
    // until a new one is ready, and `draw` adds the overlays.
    gpointer (*capture)(gpointer data);
    void (*draw_scene)(SvPaint *paint, gconstpointer scene);
    GDestroyNotify free_scene;

    // Optional. The canvas draws again after each; `key` says whether it used the key.
    void (*pointer)(gpointer data, const SvPointer *pointer);
    gboolean (*key)(gpointer data, guint key, GdkModifierType modifiers);
    double most_fit_scale; // 0 is no limit
} SvView;

typedef struct {
    const char *icon, *label; // a NULL icon ends a list
} SvTool;

#define SV_TYPE_CANVAS (sv_canvas_get_type())
G_DECLARE_FINAL_TYPE(SvCanvas, sv_canvas, SV, CANVAS, AdwBin)

SvCanvas *sv_canvas_new(const SvView *view, gpointer data);
const SvView *sv_canvas_view(SvCanvas *canvas);

// Draws again: the overlays alone, or the scene too.
void sv_canvas_redraw(SvCanvas *canvas);
void sv_canvas_invalidate(SvCanvas *canvas);
// A new animation from 0 to 1, which redraws the overlays while it plays.
enum { SV_MOVE_MILLISECONDS = 250 };
AdwAnimation *sv_canvas_motion_new(SvCanvas *canvas, guint milliseconds);

// Shows all of the bounds, and again whenever the widget changes size, until the user pans or
// zooms.
void sv_canvas_fit(SvCanvas *canvas);
// The same, unless the user has panned or zoomed.
void sv_canvas_refit(SvCanvas *canvas);
// Keeps the camera where it is, as when the user has begun to draw.
void sv_canvas_hold(SvCanvas *canvas);
// Pans, if need be, to bring a rectangle into sight.
void sv_canvas_reveal(SvCanvas *canvas, SvRect rect);

// Both must outlive the canvas. The legend may be NULL.
void sv_canvas_set_legend(SvCanvas *canvas, const SvLegendEntry *legend);
void sv_canvas_set_tools(SvCanvas *canvas, const SvTool *tools);
// The index of the tool in use. Ctrl+1 to 9 choose one.
int sv_canvas_tool(SvCanvas *canvas);
void sv_canvas_choose_tool(SvCanvas *canvas, int index);
// Floats a widget over the drawing.
void sv_canvas_add_overlay(SvCanvas *canvas, GtkWidget *widget, GtkAlign horizontal,
                           GtkAlign vertical);
// Shown in the middle, as for an empty document; NULL hides it.
void sv_canvas_set_hint(SvCanvas *canvas, const char *text);

// From the view's coordinates to the canvas widget's.
graphene_point_t sv_canvas_to_widget(SvCanvas *canvas, double x, double y);
// Points a popover at a place in the view. The canvas drops the popover once it is closed.
void sv_canvas_pop_up(SvCanvas *canvas, GtkPopover *popover, double x, double y);

// The whole view, light, with its legend, as large as fits the rectangle.
void sv_canvas_draw_into(SvCanvas *canvas, cairo_t *cr, SvRect rect);
// The same as it is now, for PNG, SVG or PDF by the path's suffix. Any thread may write it.
gpointer sv_canvas_take_picture(SvCanvas *canvas, const char *path, GError **error);
gboolean sv_picture_write(gpointer picture, FILE *file, GError **error);
void sv_picture_free(gpointer picture);
