// The canvas's pointer, wheel and keys.
#include "ui/canvas_private.h"

#include <math.h>

enum { DRAG_PIXELS = 4, WHEEL_PIXELS = 48 };

static void tell(SvCanvas *self, SvPointerAction action, gpointer controller, double x, double y) {
    SvPointer *pointer = &self->pointer;
    pointer->action = action;
    pointer->scale = self->camera.scale;
    pointer->x = (x - self->camera.x) / self->camera.scale;
    pointer->y = (y - self->camera.y) / self->camera.scale;
    pointer->modifiers = gtk_event_controller_get_current_event_state(controller) &
                         gtk_accelerator_get_default_mod_mask();
    if (action == SV_POINTER_PRESS) {
        pointer->start_x = pointer->x;
        pointer->start_y = pointer->y;
        pointer->has_dragged = FALSE;
    }
    if (self->view->pointer && self->area) {
        self->view->pointer(self->data, pointer);
        sv_canvas_redraw(self);
    }
}

// GTK's own count starts again whenever a press changes the widgets or a frame is slow.
static int count_clicks(SvCanvas *self, guint32 time, double x, double y) {
    int most_time, most_distance;
    g_object_get(gtk_widget_get_settings(self->area), "gtk-double-click-time", &most_time,
                 "gtk-double-click-distance", &most_distance, NULL);
    gboolean repeats = self->may_repeat && time - self->press_time <= (guint32)most_time &&
                       hypot(x - self->press_x, y - self->press_y) <= most_distance;
    self->may_repeat = TRUE;
    self->press_time = time;
    self->press_x = x;
    self->press_y = y;
    return repeats ? self->pointer.clicks + 1 : 1;
}

static void on_press(GtkGestureClick *click, int clicks, double x, double y, SvCanvas *self) {
    guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(click));
    gtk_widget_grab_focus(self->area);
    self->pointer.clicks = count_clicks(
        self, gtk_event_controller_get_current_event_time(GTK_EVENT_CONTROLLER(click)), x, y);
    if (button != GDK_BUTTON_MIDDLE)
        tell(self, button == GDK_BUTTON_SECONDARY ? SV_POINTER_MENU : SV_POINTER_PRESS, click, x,
             y);
}

static void continue_drag(SvCanvas *self, GtkGestureDrag *drag, SvPointerAction action, double dx,
                          double dy) {
    double x, y;
    gtk_gesture_drag_get_start_point(drag, &x, &y);
    self->pointer.has_dragged |= hypot(dx, dy) >= DRAG_PIXELS;
    self->may_repeat &= !self->pointer.has_dragged;
    if (self->pointer.has_dragged || action == SV_POINTER_RELEASE)
        tell(self, action, drag, x + dx, y + dy);
}

static void on_drag(GtkGestureDrag *drag, double dx, double dy, SvCanvas *self) {
    continue_drag(self, drag, SV_POINTER_DRAG, dx, dy);
}
static void on_release(GtkGestureDrag *drag, double dx, double dy, SvCanvas *self) {
    continue_drag(self, drag, SV_POINTER_RELEASE, dx, dy);
}

static void on_motion(GtkEventController *motion, double x, double y, SvCanvas *self) {
    gboolean has_moved = x != self->mouse_x || y != self->mouse_y;
    self->may_repeat &= hypot(x - self->press_x, y - self->press_y) <= 2 * DRAG_PIXELS;
    self->mouse_x = x;
    self->mouse_y = y;
    if (has_moved && !(gtk_event_controller_get_current_event_state(motion) &
                       (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK)))
        tell(self, SV_POINTER_HOVER, motion, x, y);
}

static void on_leave(GtkEventController *motion, SvCanvas *self) {
    tell(self, SV_POINTER_LEAVE, motion, self->mouse_x, self->mouse_y);
}

static void pan_to(SvCanvas *self, double x, double y) {
    self->camera.x = x;
    self->camera.y = y;
    self->follows_size = FALSE;
    sv_canvas_redraw(self);
}

static void remember_camera(SvCanvas *self) {
    self->camera_at_press = self->camera;
}
static void on_pan(GtkGestureDrag *drag, double dx, double dy, SvCanvas *self) {
    pan_to(self, self->camera_at_press.x + dx, self->camera_at_press.y + dy);
}

static void on_pinch(GtkGesture *pinch, double factor, SvCanvas *self) {
    double x = self->mouse_x, y = self->mouse_y;
    gtk_gesture_get_bounding_box_center(pinch, &x, &y);
    sv_canvas_zoom_at(self, self->camera_at_press.scale * factor / self->camera.scale, x, y);
}

static gboolean on_scroll(GtkEventControllerScroll *scroll, double dx, double dy, SvCanvas *self) {
    GdkModifierType modifiers =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
    double pixels =
        gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL ? WHEEL_PIXELS : 1;
    gboolean sideways = (modifiers & GDK_SHIFT_MASK) != 0;
    if (modifiers & GDK_CONTROL_MASK)
        sv_canvas_zoom_at(self, pow(1.25, -dy * pixels / WHEEL_PIXELS), self->mouse_x,
                          self->mouse_y);
    else
        pan_to(self, self->camera.x - (sideways ? dy : dx) * pixels,
               self->camera.y - (sideways ? dx : dy) * pixels);
    return TRUE;
}

static gboolean on_key(GtkEventController *keys, guint key, guint code, GdkModifierType modifiers,
                       SvCanvas *self) {
    self->may_repeat = FALSE;
    if (self->view->key &&
        self->view->key(self->data, key, modifiers & gtk_accelerator_get_default_mod_mask())) {
        sv_canvas_redraw(self);
        return TRUE;
    }
    return key == GDK_KEY_space && gtk_widget_activate_action(self->area, "win.run", NULL);
}

static gpointer add(SvCanvas *self, gpointer controller, guint button) {
    if (GTK_IS_GESTURE_SINGLE(controller))
        gtk_gesture_single_set_button(controller, button);
    gtk_widget_add_controller(self->area, controller);
    return controller;
}

void sv_canvas_add_input(SvCanvas *self) {
    g_object_connect(add(self, gtk_gesture_drag_new(), GDK_BUTTON_PRIMARY), "signal::drag-update",
                     on_drag, self, "signal::drag-end", on_release, self, NULL);
    g_object_connect(add(self, gtk_gesture_click_new(), 0), "signal::pressed", on_press, self,
                     NULL);
    g_object_connect(add(self, gtk_event_controller_motion_new(), 0), "signal::motion", on_motion,
                     self, "signal::leave", on_leave, self, NULL);
    g_object_connect(add(self, gtk_event_controller_key_new(), 0), "signal::key-pressed", on_key,
                     self, NULL);
    if (!self->view->bounds)
        return;
    g_object_connect(add(self, gtk_gesture_drag_new(), GDK_BUTTON_MIDDLE),
                     "swapped-signal::drag-begin", remember_camera, self, "signal::drag-update",
                     on_pan, self, NULL);
    g_object_connect(add(self, gtk_gesture_zoom_new(), 0), "swapped-signal::begin", remember_camera,
                     self, "signal::scale-changed", on_pinch, self, NULL);
    g_object_connect(
        add(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), 0),
        "signal::scroll", on_scroll, self, NULL);
}
