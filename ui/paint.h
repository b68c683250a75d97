// Drawing, for the screen and for export alike. Workbenches name roles, and hold no colour or font.
// Coordinates are the view's own; widths and sizes marked "pixels" do not grow with the zoom.
#pragma once

#include <glib/gi18n.h>
#include <inttypes.h>
#include <pango/pangocairo.h>

typedef enum {
    SV_ROLE_CANVAS,
    SV_ROLE_ITEM,
    SV_ROLE_GRID,
    SV_ROLE_INK,
    SV_ROLE_SECONDARY,
    SV_ROLE_SELECTED,
    SV_ROLE_IN_HAND,
    SV_ROLE_WAITING,
    SV_ROLE_SETTLED,
    SV_ROLE_CONFLICT,
    SV_ROLE_RULED_OUT,
    SV_ROLE_CATEGORY, // the first of SV_CATEGORIES
} SvRole;

enum { SV_CATEGORIES = 6 };

static inline SvRole sv_category(guint index) {
    return SV_ROLE_CATEGORY + index % SV_CATEGORIES;
}

typedef struct {
    double x, y, width, height;
} SvRect;

typedef struct {
    double red, green, blue;
} SvColour;

typedef struct {
    gboolean dark, high_contrast;
    char font[96];
} SvTheme;

// As the desktop has it now. For the main thread.
SvTheme sv_theme_current(void);
SvColour sv_theme_colour(const SvTheme *theme, SvRole role);
// The scale for quantities, from 0 to 1.
SvColour sv_cividis(double level);

typedef struct {
    cairo_t *cr;
    SvTheme theme;
    double scale;       // pixels to a unit
    SvRect visible;     // what need be drawn
    gboolean is_export; // leave out the selection and the hover
    gboolean has_scene; // the view's scene is already underneath
    double density;     // of the device, whose pixels may be smaller
    PangoLayout *layout;
} SvPaint;

// `cr` must already map the view's coordinates.
void sv_paint_begin(SvPaint *paint, cairo_t *cr, const SvTheme *theme, double scale,
                    SvRect visible);
void sv_paint_end(SvPaint *paint);

gboolean sv_paint_sees(const SvPaint *paint, SvRect rect);

void sv_paint_source(SvPaint *paint, SvRole role, double alpha);
void sv_paint_source_colour(SvPaint *paint, SvColour colour, double alpha);

// These use up the current path. A stroke for SV_ROLE_WAITING is dashed.
void sv_paint_fill(SvPaint *paint, SvRole role, double alpha);
void sv_paint_stroke(SvPaint *paint, SvRole role, double pixels);
// Fills and outlines an item as its state asks; SV_ROLE_ITEM is none in particular.
void sv_paint_item(SvPaint *paint, SvRole state);
// Strokes a link as its state asks; SV_ROLE_ITEM is none in particular.
void sv_paint_link(SvPaint *paint, SvRole state);

// These add to the current path.
void sv_path_rounded(SvPaint *paint, SvRect rect, double radius);
void sv_path_circle(SvPaint *paint, double x, double y, double radius);
void sv_path_line(SvPaint *paint, double x1, double y1, double x2, double y2);
void sv_path_cross(SvPaint *paint, double x, double y, double radius);
void sv_path_diamond(SvPaint *paint, double x, double y, double radius);
// The head of an arrow whose tip is at x, y.
void sv_path_arrowhead(SvPaint *paint, double x, double y, double angle, double length);

// The ring around a selected item.
void sv_paint_selection(SvPaint *paint, SvRect item, double radius);

typedef enum {
    SV_TEXT_CENTRED = 0,
    SV_TEXT_LEFT = 1 << 0,
    SV_TEXT_RIGHT = 1 << 1,
    SV_TEXT_BOLD = 1 << 2,
    SV_TEXT_STRUCK = 1 << 3,
    SV_TEXT_BACKED = 1 << 4, // on a patch of canvas
} SvTextStyle;

#define SV_LABEL_SIZE 13.0

// Whether text of this size is drawn at this zoom.
gboolean sv_paint_is_legible(const SvPaint *paint, double size);
// Plain text, centred on y, with its size in the view's units. Gives its width, or 0 if illegible.
double sv_paint_text(SvPaint *paint, double x, double y, double size, SvRole role,
                     SvTextStyle style, const char *text);
// The same, cut short with an ellipsis to fit `width`.
double sv_paint_text_within(SvPaint *paint, double x, double y, double size, double width,
                            SvRole role, SvTextStyle style, const char *text);
double sv_paint_text_width(SvPaint *paint, double size, SvTextStyle style, const char *text);

// A labelled bar of the scale for quantities.
void sv_paint_colour_bar(SvPaint *paint, SvRect bar, const char *low, const char *high);

typedef enum {
    SV_MARK_ITEM,
    SV_MARK_LINK,
    SV_MARK_DOT,
    SV_MARK_SQUARE,
    SV_MARK_DIAMOND,
    SV_MARK_CROSS
} SvMark;

typedef struct {
    const char *label; // marked with N_(); NULL ends a legend
    SvRole role;
    SvMark mark;
    gboolean is_from_document; // so not to be translated
} SvLegendEntry;

// One row from x, centred on y; only measured unless it `draws`. Gives its width.
double sv_paint_legend(SvPaint *paint, const SvLegendEntry *legend, double x, double y,
                       gboolean draws);

static inline gboolean sv_rect_has(SvRect rect, double x, double y) {
    return x >= rect.x && y >= rect.y && x <= rect.x + rect.width && y <= rect.y + rect.height;
}

static inline SvRect sv_rect_grown(SvRect rect, double by) {
    return (SvRect){rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

static inline SvRect sv_rect_between(double x1, double y1, double x2, double y2) {
    return (SvRect){MIN(x1, x2), MIN(y1, y2), ABS(x2 - x1), ABS(y2 - y1)};
}
