#include "ui/paint.h"

#include <math.h>

constexpr double STATE_FILL = 0.18;
constexpr double SMALLEST_TEXT_PIXELS = 8;
// Text is laid out at one size and scaled, so that it keeps its shape at every zoom.
constexpr double LAYOUT_SIZE = 16;
constexpr guint MOST_KEPT_LABELS = 1000;

void sv_paint_begin(SvPaint *paint, cairo_t *cr, const SvTheme *theme, double scale,
                    SvRect visible) {
    *paint = (SvPaint){cr, *theme, scale, visible};
    cairo_surface_get_device_scale(cairo_get_target(cr), &paint->density, NULL);
    cairo_set_tolerance(cr, 0.25);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
}

void sv_paint_end(SvPaint *paint) {
    g_clear_object(&paint->layout);
}

gboolean sv_paint_sees(const SvPaint *paint, SvRect rect) {
    SvRect seen = paint->visible;
    return rect.x <= seen.x + seen.width && rect.y <= seen.y + seen.height &&
           rect.x + rect.width >= seen.x && rect.y + rect.height >= seen.y;
}

void sv_paint_source_colour(SvPaint *paint, SvColour colour, double alpha) {
    cairo_set_source_rgba(paint->cr, colour.red, colour.green, colour.blue, alpha);
}
void sv_paint_source(SvPaint *paint, SvRole role, double alpha) {
    sv_paint_source_colour(paint, sv_theme_colour(&paint->theme, role), alpha);
}

void sv_paint_fill(SvPaint *paint, SvRole role, double alpha) {
    sv_paint_source(paint, role, alpha);
    cairo_fill(paint->cr);
}

void sv_paint_stroke(SvPaint *paint, SvRole role, double pixels) {
    sv_paint_source(paint, role, 1);
    cairo_set_line_width(paint->cr, (pixels + paint->theme.high_contrast) / paint->scale);
    cairo_set_dash(paint->cr, (double[]){4 / paint->scale, 5 / paint->scale},
                   role == SV_ROLE_WAITING ? 2 : 0, 0);
    cairo_stroke(paint->cr);
    cairo_set_dash(paint->cr, NULL, 0, 0);
}

static void add_halo(SvPaint *paint, SvRole state) {
    if (state != SV_ROLE_IN_HAND)
        return;
    sv_paint_source(paint, state, 0.25);
    cairo_set_line_width(paint->cr, 11 / paint->scale);
    cairo_stroke_preserve(paint->cr);
}

static double outline_pixels(SvRole state) {
    return state == SV_ROLE_IN_HAND                              ? 3
           : state == SV_ROLE_ITEM || state == SV_ROLE_RULED_OUT ? 1.25
                                                                 : 2;
}

void sv_paint_item(SvPaint *paint, SvRole state) {
    gboolean is_plain =
        state == SV_ROLE_ITEM || state == SV_ROLE_RULED_OUT || state == SV_ROLE_WAITING;
    add_halo(paint, state);
    sv_paint_source(paint, is_plain ? SV_ROLE_ITEM : SV_ROLE_CANVAS, 1);
    cairo_fill_preserve(paint->cr);
    if (!is_plain) {
        sv_paint_source(paint, state, STATE_FILL);
        cairo_fill_preserve(paint->cr);
    }
    sv_paint_stroke(paint, state == SV_ROLE_ITEM ? SV_ROLE_RULED_OUT : state,
                    outline_pixels(state));
}

void sv_paint_link(SvPaint *paint, SvRole state) {
    add_halo(paint, state);
    sv_paint_stroke(paint, state == SV_ROLE_ITEM ? SV_ROLE_RULED_OUT : state,
                    state == SV_ROLE_CONFLICT ? 3 : outline_pixels(state));
}

void sv_path_rounded(SvPaint *paint, SvRect rect, double radius) {
    radius = MIN(radius, MIN(rect.width, rect.height) / 2);
    double left = rect.x + radius, top = rect.y + radius, right = rect.x + rect.width - radius,
           bottom = rect.y + rect.height - radius;
    cairo_new_sub_path(paint->cr);
    cairo_arc(paint->cr, right, top, radius, -G_PI_2, 0);
    cairo_arc(paint->cr, right, bottom, radius, 0, G_PI_2);
    cairo_arc(paint->cr, left, bottom, radius, G_PI_2, G_PI);
    cairo_arc(paint->cr, left, top, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(paint->cr);
}

void sv_path_circle(SvPaint *paint, double x, double y, double radius) {
    cairo_new_sub_path(paint->cr);
    cairo_arc(paint->cr, x, y, radius, 0, 2 * G_PI);
}

void sv_path_line(SvPaint *paint, double x1, double y1, double x2, double y2) {
    cairo_move_to(paint->cr, x1, y1);
    cairo_line_to(paint->cr, x2, y2);
}

void sv_path_cross(SvPaint *paint, double x, double y, double radius) {
    sv_path_line(paint, x - radius, y - radius, x + radius, y + radius);
    sv_path_line(paint, x - radius, y + radius, x + radius, y - radius);
}

void sv_path_diamond(SvPaint *paint, double x, double y, double radius) {
    sv_path_line(paint, x, y - radius, x + radius, y);
    cairo_line_to(paint->cr, x, y + radius);
    cairo_line_to(paint->cr, x - radius, y);
    cairo_close_path(paint->cr);
}

void sv_path_arrowhead(SvPaint *paint, double x, double y, double angle, double length) {
    sv_path_line(paint, x, y, x - length * cos(angle - 0.42), y - length * sin(angle - 0.42));
    cairo_line_to(paint->cr, x - length * cos(angle + 0.42), y - length * sin(angle + 0.42));
    cairo_close_path(paint->cr);
}

void sv_paint_selection(SvPaint *paint, SvRect item, double radius) {
    if (paint->is_export)
        return;
    double gap = 4 / paint->scale;
    sv_path_rounded(paint, sv_rect_grown(item, gap), radius + gap);
    sv_paint_stroke(paint, SV_ROLE_SELECTED, 2);
}

gboolean sv_paint_is_legible(const SvPaint *paint, double size) {
    return size * paint->scale >= SMALLEST_TEXT_PIXELS;
}

static PangoLayout *new_layout(const SvTheme *theme) {
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string(theme->font);
    pango_font_description_set_absolute_size(font, LAYOUT_SIZE * PANGO_SCALE);
    pango_context_set_font_description(context, font);
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    return layout;
}

static PangoLayout *new_label(SvPaint *paint, SvTextStyle style, int width, const char *text) {
    if (!paint->layout)
        paint->layout = new_layout(&paint->theme);
    PangoLayout *label = pango_layout_copy(paint->layout);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    if (style & SV_TEXT_BOLD)
        pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    pango_layout_set_attributes(label, attributes);
    pango_layout_set_width(label, width);
    pango_layout_set_text(label, text, -1);
    return label;
}

// The same labels come back in every frame, so each thread keeps those that it has shaped.
static PangoLayout *find_label(SvPaint *paint, SvTextStyle style, int width, const char *text) {
    static GPrivate own_labels = G_PRIVATE_INIT((GDestroyNotify)g_hash_table_unref);
    GHashTable *labels = g_private_get(&own_labels);
    if (!labels || g_hash_table_size(labels) > MOST_KEPT_LABELS) {
        labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
        g_private_replace(&own_labels, labels);
    }
    g_autofree char *key =
        g_strdup_printf("%s %d %d %s", paint->theme.font, style & SV_TEXT_BOLD, width, text);
    PangoLayout *label = g_hash_table_lookup(labels, key);
    if (!label) {
        label = new_label(paint, style, width, text);
        g_hash_table_insert(labels, g_steal_pointer(&key), label);
    }
    return label;
}

static SvRect size_of(PangoLayout *label) {
    int width, height;
    pango_layout_get_size(label, &width, &height);
    return (SvRect){0, 0, (double)width / PANGO_SCALE, (double)height / PANGO_SCALE};
}

// At the size of the layout, and valid until the next call.
static PangoLayout *lay_out(SvPaint *paint, SvTextStyle style, double most_width,
                            const char *text) {
    PangoLayout *whole = find_label(paint, style, -1, text);
    return size_of(whole).width <= most_width
               ? whole
               : find_label(paint, style, (int)(MAX(most_width, 0) * PANGO_SCALE), text);
}

double sv_paint_text_width(SvPaint *paint, double size, SvTextStyle style, const char *text) {
    return size_of(lay_out(paint, style, INFINITY, text)).width * size / LAYOUT_SIZE;
}

double sv_paint_text_within(SvPaint *paint, double x, double y, double size, double width,
                            SvRole role, SvTextStyle style, const char *text) {
    if (!sv_paint_is_legible(paint, size))
        return 0;
    double factor = size / LAYOUT_SIZE;
    PangoLayout *label = lay_out(paint, style, width / factor, text);
    SvRect box = size_of(label);
    cairo_save(paint->cr);
    cairo_translate(paint->cr,
                    x - box.width * factor *
                            (style & SV_TEXT_LEFT    ? 0
                             : style & SV_TEXT_RIGHT ? 1
                                                     : 0.5),
                    y - box.height * factor / 2);
    cairo_scale(paint->cr, factor, factor);
    cairo_new_path(paint->cr);
    if (style & SV_TEXT_BACKED) {
        sv_path_rounded(paint, (SvRect){-4, 0, box.width + 8, box.height}, 6);
        sv_paint_fill(paint, SV_ROLE_CANVAS, 0.92);
    }
    sv_paint_source(paint, role, 1);
    cairo_move_to(paint->cr, 0, 0);
    pango_cairo_show_layout(paint->cr, label);
    cairo_new_path(paint->cr);
    if (style & SV_TEXT_STRUCK) {
        cairo_rectangle(paint->cr, -2, box.height * 0.52, box.width + 4, 1.5);
        cairo_fill(paint->cr);
    }
    cairo_restore(paint->cr);
    return box.width * factor;
}

double sv_paint_text(SvPaint *paint, double x, double y, double size, SvRole role,
                     SvTextStyle style, const char *text) {
    return sv_paint_text_within(paint, x, y, size, INFINITY, role, style, text);
}

void sv_paint_colour_bar(SvPaint *paint, SvRect bar, const char *low, const char *high) {
    cairo_pattern_t *ramp = cairo_pattern_create_linear(bar.x, 0, bar.x + bar.width, 0);
    for (int i = 0; i <= 4; i++) {
        SvColour colour = sv_cividis(i / 4.0);
        cairo_pattern_add_color_stop_rgb(ramp, i / 4.0, colour.red, colour.green, colour.blue);
    }
    cairo_set_source(paint->cr, ramp);
    sv_path_rounded(paint, bar, 3 / paint->scale);
    cairo_fill(paint->cr);
    cairo_pattern_destroy(ramp);
    double size = 11 / paint->scale, middle = bar.y + bar.height / 2;
    sv_paint_text(paint, bar.x - size / 2, middle, size, SV_ROLE_SECONDARY, SV_TEXT_RIGHT, low);
    sv_paint_text(paint, bar.x + bar.width + size / 2, middle, size, SV_ROLE_SECONDARY,
                  SV_TEXT_LEFT, high);
}

static void draw_mark(SvPaint *paint, const SvLegendEntry *entry, double x, double y) {
    switch (entry->mark) {
    case SV_MARK_ITEM:
        sv_path_rounded(paint, (SvRect){x - 6, y - 5, 12, 10}, 3);
        sv_paint_item(paint, entry->role);
        return;
    case SV_MARK_LINK:
        sv_path_line(paint, x - 7, y, x + 7, y);
        sv_paint_link(paint, entry->role);
        return;
    case SV_MARK_CROSS:
        sv_path_cross(paint, x, y, 4);
        sv_paint_stroke(paint, entry->role, 2);
        return;
    case SV_MARK_DOT: sv_path_circle(paint, x, y, 5); break;
    case SV_MARK_SQUARE: cairo_rectangle(paint->cr, x - 5, y - 5, 10, 10); break;
    case SV_MARK_DIAMOND: sv_path_diamond(paint, x, y, 7); break;
    }
    sv_paint_fill(paint, entry->role, 1);
}

double sv_paint_legend(SvPaint *paint, const SvLegendEntry *legend, double x, double y,
                       gboolean draws) {
    double at = x;
    for (const SvLegendEntry *entry = legend; entry->label; entry++) {
        const char *label = entry->is_from_document ? entry->label : _(entry->label);
        if (draws) {
            draw_mark(paint, entry, at + 8, y);
            sv_paint_text(paint, at + 22, y, 12, SV_ROLE_SECONDARY, SV_TEXT_LEFT, label);
        }
        at += 22 + sv_paint_text_width(paint, 12, 0, label) + (entry[1].label ? 14 : 0);
    }
    return at - x;
}
