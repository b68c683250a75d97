#include "ui/canvas_private.h"

#include "ui/widgets.h"

#include <math.h>

enum { MARGIN = 24, LEGEND_HEIGHT = 30, LEGEND_PADDING = 10 };

G_DEFINE_FINAL_TYPE(SvCanvas, sv_canvas, ADW_TYPE_BIN)

void sv_camera_begin(SvPaint *paint, cairo_t *cr, const SvTheme *theme, SvCamera camera,
                     gboolean clears) {
    sv_paint_begin(paint, cr, theme, camera.scale,
                   (SvRect){-camera.x / camera.scale, -camera.y / camera.scale,
                            camera.width / camera.scale, camera.height / camera.scale});
    if (clears) {
        sv_paint_source(paint, SV_ROLE_CANVAS, 1);
        cairo_paint(cr);
    }
    cairo_translate(cr, camera.x, camera.y);
    cairo_scale(cr, camera.scale, camera.scale);
}

// Leaves room for the floating groups.
static void apply_fit(SvCanvas *self) {
    SvRect bounds = self->view->bounds(self->data);
    SvCamera *camera = &self->camera;
    double left = gtk_widget_get_visible(self->tool_box) ? 64 : MARGIN,
           width = MAX(camera->width - left - MARGIN, 1),
           height = MAX(camera->height - MARGIN - 56, 1);
    camera->scale = MIN(width / MAX(bounds.width, 1e-9), height / MAX(bounds.height, 1e-9));
    GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self)));
    double most = self->view->most_fit_scale *
                  (window && gtk_widget_has_css_class(window, "presenting") ? 3 : 1);
    camera->scale = CLAMP(camera->scale, 1e-7, most > 0 ? most : 1e7);
    camera->x = round(left + width / 2 - (bounds.x + bounds.width / 2) * camera->scale);
    camera->y = round(MARGIN + height / 2 - (bounds.y + bounds.height / 2) * camera->scale);
}

static void settle_camera(SvCanvas *self) {
    if (self->needs_fit && self->view->bounds && self->camera.width > 0)
        apply_fit(self);
    self->needs_fit = FALSE;
}

typedef struct {
    const SvView *view;
    gpointer scene;
    SvCamera camera;
    SvTheme theme;
    int density;
} Render;

static void free_render(gpointer data) {
    Render *render = data;
    render->view->free_scene(render->scene);
    g_free(render);
}

static void render_scene(GTask *task, gpointer source, gpointer data, GCancellable *cancellable) {
    const Render *render = data;
    cairo_surface_t *picture =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, render->camera.width * render->density,
                                   render->camera.height * render->density);
    cairo_surface_set_device_scale(picture, render->density, render->density);
    cairo_t *cr = cairo_create(picture);
    SvPaint paint;
    sv_camera_begin(&paint, cr, &render->theme, render->camera, TRUE);
    render->view->draw_scene(&paint, render->scene);
    sv_paint_end(&paint);
    cairo_destroy(cr);
    g_task_return_pointer(task, picture, (GDestroyNotify)cairo_surface_destroy);
}

static void on_rendered(GObject *source, GAsyncResult *result, gpointer unused) {
    SvCanvas *self = SV_CANVAS(source);
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    self->picture = g_task_propagate_pointer(G_TASK(result), NULL);
    self->picture_camera = ((Render *)g_task_get_task_data(G_TASK(result)))->camera;
    self->is_rendering = FALSE;
    sv_canvas_redraw(self);
}

static gboolean cameras_agree(SvCamera a, SvCamera b) {
    return a.x == b.x && a.y == b.y && a.scale == b.scale && a.width == b.width &&
           a.height == b.height;
}

static void refresh_picture(SvCanvas *self, const SvTheme *theme) {
    gboolean has_moved = self->has_scene && !cameras_agree(self->camera, self->picture_camera);
    if (!self->view->capture || self->is_rendering || (!self->picture_is_stale && !has_moved))
        return;
    Render render = {self->view, self->view->capture(self->data), self->camera, *theme,
                     gtk_widget_get_scale_factor(self->area)};
    self->picture_is_stale = FALSE;
    self->has_scene = self->is_rendering = render.scene != NULL;
    if (!render.scene) {
        g_clear_pointer(&self->picture, cairo_surface_destroy);
        return;
    }
    g_autoptr(GTask) task = g_task_new(self, NULL, on_rendered, NULL);
    g_task_set_task_data(task, g_memdup2(&render, sizeof render), free_render);
    g_task_run_in_thread(task, render_scene);
}

static void draw_picture(SvCanvas *self, cairo_t *cr) {
    double factor = self->camera.scale / self->picture_camera.scale;
    cairo_save(cr);
    cairo_translate(cr, self->camera.x - self->picture_camera.x * factor,
                    self->camera.y - self->picture_camera.y * factor);
    cairo_scale(cr, factor, factor);
    cairo_set_source_surface(cr, self->picture, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_FAST);
    cairo_paint(cr);
    cairo_restore(cr);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data) {
    SvCanvas *self = data;
    SvTheme theme = sv_theme_current();
    settle_camera(self);
    refresh_picture(self, &theme);
    SvColour ground = sv_theme_colour(&theme, SV_ROLE_CANVAS);
    cairo_set_source_rgb(cr, ground.red, ground.green, ground.blue);
    cairo_paint(cr);
    if (self->has_scene && self->picture)
        draw_picture(self, cr);
    SvPaint paint;
    sv_camera_begin(&paint, cr, &theme, self->camera, FALSE);
    paint.has_scene = self->has_scene;
    paint.density = gtk_widget_get_scale_factor(self->area);
    self->view->draw(&paint, self->data);
    sv_paint_end(&paint);
}

static void on_resize(SvCanvas *self, int width, int height) {
    self->camera.width = width;
    self->camera.height = height;
    self->needs_fit |= self->follows_size;
    g_signal_emit_by_name(self, "resized");
}

static double paint_legend(SvCanvas *self, cairo_t *cr) {
    SvTheme theme = sv_theme_current();
    SvPaint paint = {.theme = theme, .scale = 1};
    if (cr)
        sv_paint_begin(&paint, cr, &theme, 1, (SvRect){});
    double width =
        sv_paint_legend(&paint, self->legend, LEGEND_PADDING, LEGEND_HEIGHT / 2.0, cr != NULL);
    sv_paint_end(&paint);
    return width + 2 * LEGEND_PADDING;
}

static void draw_legend(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer self) {
    if (SV_CANVAS(self)->legend)
        paint_legend(self, cr);
}

void sv_canvas_set_legend(SvCanvas *self, const SvLegendEntry *legend) {
    self->legend = legend;
    gtk_widget_set_visible(self->legend_area, legend != NULL);
    if (legend)
        g_object_set(self->legend_area, "content-width", (int)ceil(paint_legend(self, NULL)),
                     "content-height", LEGEND_HEIGHT, NULL);
    gtk_widget_queue_draw(self->legend_area);
}

void sv_canvas_add_overlay(SvCanvas *self, GtkWidget *widget, GtkAlign horizontal,
                           GtkAlign vertical) {
    gtk_widget_add_css_class(widget, "floating");
    gtk_widget_set_halign(widget, horizontal);
    gtk_widget_set_valign(widget, vertical);
    gtk_overlay_add_overlay(GTK_OVERLAY(self->overlay), widget);
}

void sv_canvas_set_hint(SvCanvas *self, const char *text) {
    gtk_label_set_text(GTK_LABEL(self->hint), text ? text : "");
    gtk_widget_set_visible(self->hint, text != NULL);
}

void sv_canvas_set_tools(SvCanvas *self, const SvTool *tools) {
    GtkToggleButton *first = NULL;
    for (int i = 0; tools[i].icon; i++) {
        GtkWidget *button =
            g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", tools[i].icon, "active", i == 0,
                         "group", first, "has-frame", FALSE, "focus-on-click", FALSE, NULL);
        g_autofree char *tip = g_strdup_printf(_("%s (Ctrl+%d)"), _(tools[i].label), i + 1);
        sv_widget_name(button, _(tools[i].label));
        gtk_widget_set_tooltip_text(button, i < 9 ? tip : _(tools[i].label));
        g_signal_connect_object(button, "toggled", G_CALLBACK(sv_canvas_redraw), self,
                                G_CONNECT_SWAPPED);
        gtk_box_append(GTK_BOX(self->tool_box), button);
        first = first ? first : GTK_TOGGLE_BUTTON(button);
    }
    gtk_widget_set_visible(self->tool_box, TRUE);
}

int sv_canvas_tool(SvCanvas *self) {
    int index = 0;
    for (GtkWidget *tool = gtk_widget_get_first_child(self->tool_box); tool;
         tool = gtk_widget_get_next_sibling(tool), index++)
        if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(tool)))
            return index;
    return 0;
}

void sv_canvas_choose_tool(SvCanvas *self, int index) {
    for (GtkWidget *tool = gtk_widget_get_first_child(self->tool_box); tool;
         tool = gtk_widget_get_next_sibling(tool))
        if (index-- == 0)
            gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(tool), TRUE);
}

const SvView *sv_canvas_view(SvCanvas *self) {
    return self->view;
}

void sv_canvas_redraw(SvCanvas *self) {
    if (self->area)
        gtk_widget_queue_draw(self->area);
}

static void on_motion(double value, gpointer self) {
    sv_canvas_redraw(self);
}

AdwAnimation *sv_canvas_motion_new(SvCanvas *self, guint milliseconds) {
    return adw_timed_animation_new(
        GTK_WIDGET(self), 0, 1, milliseconds,
        adw_callback_animation_target_new(on_motion, g_object_ref(self), g_object_unref));
}

void sv_canvas_invalidate(SvCanvas *self) {
    self->picture_is_stale = TRUE;
    sv_canvas_redraw(self);
}

void sv_canvas_fit(SvCanvas *self) {
    self->follows_size = TRUE;
    sv_canvas_refit(self);
}

void sv_canvas_refit(SvCanvas *self) {
    self->needs_fit |= self->follows_size;
    sv_canvas_redraw(self);
}

void sv_canvas_hold(SvCanvas *self) {
    self->follows_size = FALSE;
}

void sv_canvas_zoom_at(SvCanvas *self, double factor, double x, double y) {
    SvCamera *camera = &self->camera;
    settle_camera(self);
    factor = CLAMP(camera->scale * factor, 1e-7, 1e7) / camera->scale;
    *camera = (SvCamera){x - (x - camera->x) * factor, y - (y - camera->y) * factor,
                         camera->scale * factor, camera->width, camera->height};
    self->follows_size = FALSE;
    sv_canvas_redraw(self);
}

graphene_point_t sv_canvas_to_widget(SvCanvas *self, double x, double y) {
    settle_camera(self);
    return (graphene_point_t){(float)(x * self->camera.scale + self->camera.x),
                              (float)(y * self->camera.scale + self->camera.y)};
}

void sv_canvas_reveal(SvCanvas *self, SvRect rect) {
    graphene_point_t low = sv_canvas_to_widget(self, rect.x, rect.y),
                     high = sv_canvas_to_widget(self, rect.x + rect.width, rect.y + rect.height);
    self->camera.x += low.x<0 ? MARGIN - low.x : high.x>(float) self->camera.width
                          ? (float)(self->camera.width - MARGIN) - high.x
                          : 0;
    self->camera.y += low.y<0 ? MARGIN - low.y : high.y>(float) self->camera.height
                          ? (float)(self->camera.height - MARGIN) - high.y
                          : 0;
    sv_canvas_redraw(self);
}

// A menu's item acts after the menu has closed, so the popover must last a little longer.
static void drop_popover(gpointer popover) {
    if (gtk_widget_get_parent(popover))
        gtk_widget_unparent(popover);
    g_object_unref(popover);
}

static void on_popover_closed(GtkPopover *popover, SvCanvas *self) {
    gtk_widget_grab_focus(GTK_WIDGET(self));
    g_idle_add_once(drop_popover, g_object_ref(popover));
}

void sv_canvas_pop_up(SvCanvas *self, GtkPopover *popover, double x, double y) {
    graphene_point_t at = sv_canvas_to_widget(self, x, y);
    gtk_widget_set_parent(GTK_WIDGET(popover), GTK_WIDGET(self));
    gtk_popover_set_pointing_to(
        popover, &(GdkRectangle){CLAMP((int)at.x, 0, self->camera.width - 1),
                                 CLAMP((int)at.y, 0, self->camera.height - 1), 1, 1});
    g_signal_connect(popover, "closed", G_CALLBACK(on_popover_closed), self);
    gtk_popover_popup(popover);
}

static void zoom(GtkWidget *widget, const char *action, GVariant *unused) {
    SvCanvas *self = SV_CANVAS(widget);
    if (!self->view->bounds)
        return;
    if (g_str_equal(action, "canvas.fit"))
        sv_canvas_fit(self);
    else
        sv_canvas_zoom_at(self, g_str_equal(action, "canvas.zoom-in") ? 1.4 : 1 / 1.4,
                          self->camera.width / 2.0, self->camera.height / 2.0);
}

static gboolean grab_focus(GtkWidget *widget) {
    return SV_CANVAS(widget)->area && gtk_widget_grab_focus(SV_CANVAS(widget)->area);
}

static void dispose(GObject *object) {
    SvCanvas *self = SV_CANVAS(object);
    self->area = NULL;
    for (GtkWidget *child;
         (child = gtk_widget_get_last_child(GTK_WIDGET(self))) && GTK_IS_POPOVER(child);)
        gtk_widget_unparent(child);
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    G_OBJECT_CLASS(sv_canvas_parent_class)->dispose(object);
}

static void sv_canvas_class_init(SvCanvasClass *class) {
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    widget->grab_focus = grab_focus;
    g_signal_new("resized", SV_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_install_action(widget, "canvas.fit", NULL, zoom);
    gtk_widget_class_install_action(widget, "canvas.zoom-in", NULL, zoom);
    gtk_widget_class_install_action(widget, "canvas.zoom-out", NULL, zoom);
}

static void sv_canvas_init(SvCanvas *self) {
    self->camera.scale = 1;
    self->follows_size = self->picture_is_stale = TRUE;
    self->area = g_object_new(GTK_TYPE_DRAWING_AREA, "hexpand", TRUE, "vexpand", TRUE, NULL);
    self->overlay =
        g_object_new(GTK_TYPE_OVERLAY, "child", self->area, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    self->legend_area =
        g_object_new(GTK_TYPE_DRAWING_AREA, "visible", FALSE, "can-target", FALSE, NULL);
    self->tool_box =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
    self->hint = g_object_new(GTK_TYPE_LABEL, "visible", FALSE, "can-target", FALSE, "justify",
                              GTK_JUSTIFY_CENTER, "wrap", TRUE, "width-chars", 24, NULL);
    gtk_widget_add_css_class(self->hint, "dim-label");
    gtk_overlay_add_overlay(GTK_OVERLAY(self->overlay), self->hint);
    adw_bin_set_child(ADW_BIN(self), self->overlay);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->legend_area), draw_legend, self, NULL);
    sv_canvas_add_overlay(self, self->tool_box, GTK_ALIGN_START, GTK_ALIGN_START);
    sv_canvas_add_overlay(self, self->legend_area, GTK_ALIGN_START, GTK_ALIGN_END);
    g_signal_connect_swapped(self->area, "resize", G_CALLBACK(on_resize), self);
    g_signal_connect_object(adw_style_manager_get_default(), "notify",
                            G_CALLBACK(sv_canvas_invalidate), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(adw_style_manager_get_default(), "notify",
                            G_CALLBACK(gtk_widget_queue_draw), self->legend_area,
                            G_CONNECT_SWAPPED);
}

SvCanvas *sv_canvas_new(const SvView *view, gpointer data) {
    SvCanvas *self = g_object_new(SV_TYPE_CANVAS, "name", _(view->name), NULL);
    self->view = view;
    self->data = data;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(view->name), -1);
    gtk_widget_set_focusable(self->area, view->bounds || view->key);
    sv_canvas_add_input(self);
    if (view->bounds) {
        GtkWidget *group = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
        gtk_box_append(GTK_BOX(group),
                       sv_icon_button_new("zoom-out-symbolic", _("Zoom Out"), "canvas.zoom-out"));
        gtk_box_append(GTK_BOX(group),
                       sv_icon_button_new("zoom-fit-best-symbolic", _("Fit"), "canvas.fit"));
        gtk_box_append(GTK_BOX(group),
                       sv_icon_button_new("zoom-in-symbolic", _("Zoom In"), "canvas.zoom-in"));
        sv_canvas_add_overlay(self, group, GTK_ALIGN_END, GTK_ALIGN_END);
    }
    return self;
}
