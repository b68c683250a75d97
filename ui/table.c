#include "ui/table.h"

#include "ui/canvas.h"

enum { ROW_HEIGHT = 24, PADDING = 10, SAMPLED_ROWS = 6, LONGEST_CELL = 84 };

constexpr double CHARACTER_WIDTH = 7.6;

struct _SvTable {
    AdwBin parent;
    SvView view;
    const SvTableSource *source;
    gpointer data;
    SvCanvas *canvas;
    GtkAdjustment *across, *down; // in pixels and in rows
    GArray *edges;                // where each column ends
    gint64 rows, selected;
    char *placeholder;
};

G_DEFINE_FINAL_TYPE(SvTable, sv_table, ADW_TYPE_BIN)

static const char *cell_text(SvTable *self, gint64 row, guint column, GString *text) {
    self->source->cell(self->data, row, column, g_string_truncate(text, 0));
    return text->str;
}

static void draw_row(SvTable *self, SvPaint *paint, gint64 row, double top, GString *text) {
    double shift = gtk_adjustment_get_value(self->across), left = -shift;
    if (row == SV_TABLE_HEADING || row == self->selected) {
        cairo_rectangle(paint->cr, 0, top, paint->visible.width, ROW_HEIGHT);
        sv_paint_fill(paint, row == SV_TABLE_HEADING ? SV_ROLE_ITEM : SV_ROLE_SELECTED,
                      row == SV_TABLE_HEADING ? 1 : 0.25);
    }
    for (guint column = 0; column < self->edges->len && left < paint->visible.width; column++) {
        double right = g_array_index(self->edges, double, column) - shift;
        if (column + 1 == self->edges->len)
            right = MAX(right, paint->visible.width);
        SvRole role = self->source->colour && row != SV_TABLE_HEADING
                          ? self->source->colour(self->data, row, column)
                          : SV_ROLE_INK;
        if (right > 0)
            sv_paint_text_within(paint, left + PADDING, top + ROW_HEIGHT / 2.0, SV_LABEL_SIZE,
                                 right - left - PADDING, role,
                                 SV_TEXT_LEFT | (row == SV_TABLE_HEADING ? SV_TEXT_BOLD : 0),
                                 cell_text(self, row, column, text));
        left = right;
    }
}

static void draw(SvPaint *paint, gpointer data) {
    SvTable *self = data;
    g_autoptr(GString) text = g_string_new(NULL);
    gint64 first = (gint64)gtk_adjustment_get_value(self->down);
    for (gint64 i = 0;
         first + i < self->rows && (double)(i + 1) * ROW_HEIGHT < paint->visible.height; i++)
        draw_row(self, paint, first + i, (double)(i + 1) * ROW_HEIGHT, text);
    if (self->rows)
        draw_row(self, paint, SV_TABLE_HEADING, 0, text);
}

static void update_ranges(SvTable *self) {
    double width = gtk_widget_get_width(GTK_WIDGET(self->canvas)),
           total = self->edges->len ? g_array_index(self->edges, double, self->edges->len - 1) : 0;
    int page = MAX(gtk_widget_get_height(GTK_WIDGET(self->canvas)) / ROW_HEIGHT - 1, 1);
    gtk_adjustment_configure(self->across, gtk_adjustment_get_value(self->across), 0,
                             MAX(total, width), 48, width, width);
    gtk_adjustment_configure(self->down, gtk_adjustment_get_value(self->down), 0,
                             (double)MAX(self->rows, page), 1, page, page);
    sv_canvas_set_hint(self->canvas, self->rows ? NULL : self->placeholder);
    sv_canvas_redraw(self->canvas);
}

void sv_table_select(SvTable *self, gint64 row) {
    self->selected = row;
    if (row >= 0)
        gtk_adjustment_clamp_page(self->down, (double)row, (double)row + 1);
    sv_canvas_redraw(self->canvas);
}

static void choose(SvTable *self, gint64 row) {
    if (self->rows == 0)
        return;
    sv_table_select(self, CLAMP(row, 0, self->rows - 1));
    if (self->source->selected)
        self->source->selected(self->data, self->selected);
}

static gboolean activate(SvTable *self) {
    gboolean may = self->source->activated && self->selected >= 0;
    if (may)
        self->source->activated(self->data, self->selected);
    return may;
}

static void click_heading(SvTable *self, double x) {
    guint column = 0;
    while (column + 1 < self->edges->len && x >= g_array_index(self->edges, double, column))
        column++;
    if (self->source->heading_clicked && self->rows)
        self->source->heading_clicked(self->data, column);
}

static void on_pointer(gpointer data, const SvPointer *pointer) {
    SvTable *self = data;
    gint64 row =
        (gint64)gtk_adjustment_get_value(self->down) + (gint64)(pointer->y / ROW_HEIGHT) - 1;
    if (pointer->action != SV_POINTER_PRESS || row >= self->rows)
        return;
    if (pointer->y < ROW_HEIGHT)
        click_heading(self, pointer->x + gtk_adjustment_get_value(self->across));
    else if (pointer->clicks == 2 && row == self->selected)
        activate(self);
    else
        choose(self, row);
}

static void nudge(GtkAdjustment *adjustment, double by) {
    gtk_adjustment_set_value(adjustment, gtk_adjustment_get_value(adjustment) + by);
}

static gboolean on_key(gpointer data, guint key, GdkModifierType modifiers) {
    SvTable *self = data;
    gint64 page = (gint64)gtk_adjustment_get_page_size(self->down);
    switch (key) {
    case GDK_KEY_Up: choose(self, self->selected - 1); break;
    case GDK_KEY_Down: choose(self, self->selected + 1); break;
    case GDK_KEY_Page_Up: choose(self, self->selected - page); break;
    case GDK_KEY_Page_Down: choose(self, self->selected + page); break;
    case GDK_KEY_Home: choose(self, 0); break;
    case GDK_KEY_End: choose(self, self->rows - 1); break;
    case GDK_KEY_Return: return activate(self);
    case GDK_KEY_Left: nudge(self->across, -48); break;
    case GDK_KEY_Right: nudge(self->across, 48); break;
    default: return FALSE;
    }
    return TRUE;
}

static gboolean on_scroll(GtkEventControllerScroll *scroll, double dx, double dy, SvTable *self) {
    double pixels =
        gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL ? 3 * ROW_HEIGHT : 1;
    gboolean sideways =
        (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll)) &
         GDK_SHIFT_MASK) != 0;
    nudge(self->across, (sideways ? dy : dx) * pixels);
    nudge(self->down, (sideways ? dx : dy) * pixels / ROW_HEIGHT);
    return TRUE;
}

void sv_table_set_size(SvTable *self, gint64 rows, guint columns) {
    g_autoptr(GString) text = g_string_new(NULL);
    self->rows = rows;
    self->selected = self->selected < rows ? self->selected : -1;
    g_array_set_size(self->edges, rows ? columns : 0);
    double edge = 0;
    for (guint column = 0; column < self->edges->len; column++) {
        glong longest = 0;
        for (gint64 row = SV_TABLE_HEADING; row < rows;
             row = row == SAMPLED_ROWS ? MAX(rows - 1, row + 1) : row + 1) {
            glong length = g_utf8_strlen(cell_text(self, row, column, text), -1);
            longest = MAX(longest, length);
        }
        guint stated = self->source->measure ? self->source->measure(self->data, column) : 0;
        g_array_index(self->edges, double, column) = edge +=
            CHARACTER_WIDTH * (stated ? stated : (double)CLAMP(longest, 2, LONGEST_CELL)) +
            2 * PADDING;
    }
    update_ranges(self);
}

void sv_table_redraw(SvTable *self) {
    sv_canvas_redraw(self->canvas);
}

void sv_table_scroll_to_top(SvTable *self) {
    gtk_adjustment_set_value(self->down, 0);
}

void sv_table_set_placeholder(SvTable *self, const char *text) {
    g_free(self->placeholder);
    self->placeholder = g_strdup(text);
    update_ranges(self);
}

static void finalize(GObject *object) {
    g_array_unref(SV_TABLE(object)->edges);
    g_free(SV_TABLE(object)->placeholder);
    G_OBJECT_CLASS(sv_table_parent_class)->finalize(object);
}

static gboolean grab_focus(GtkWidget *widget) {
    return gtk_widget_grab_focus(GTK_WIDGET(SV_TABLE(widget)->canvas));
}

static void sv_table_class_init(SvTableClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
}

static void sv_table_init(SvTable *self) {
    self->edges = g_array_new(FALSE, FALSE, sizeof(double));
    self->selected = -1;
}

// It keeps its room, since taking that away would change the ranges again.
static void fade_if_idle(GtkAdjustment *adjustment, GtkWidget *bar) {
    gtk_widget_set_opacity(bar, gtk_adjustment_get_upper(adjustment) >
                                    gtk_adjustment_get_page_size(adjustment));
}

static GtkAdjustment *add_scrollbar(SvTable *self, GtkGrid *grid, GtkOrientation orientation) {
    GtkWidget *bar = gtk_scrollbar_new(orientation, NULL);
    GtkAdjustment *adjustment = gtk_scrollbar_get_adjustment(GTK_SCROLLBAR(bar));
    gtk_grid_attach(grid, bar, orientation == GTK_ORIENTATION_VERTICAL,
                    orientation == GTK_ORIENTATION_HORIZONTAL, 1, 1);
    g_signal_connect_object(adjustment, "value-changed", G_CALLBACK(sv_canvas_redraw), self->canvas,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(adjustment, "changed", G_CALLBACK(fade_if_idle), bar, 0);
    return adjustment;
}

SvTable *sv_table_new(const SvTableSource *source, gpointer data) {
    SvTable *self = g_object_new(SV_TYPE_TABLE, NULL);
    self->source = source;
    self->data = data;
    self->view = (SvView){source->name, .draw = draw, .pointer = on_pointer, .key = on_key};
    self->canvas = sv_canvas_new(&self->view, self);
    GtkGrid *grid =
        g_object_new(GTK_TYPE_GRID, "css-classes", (const char *[]){"view", NULL}, NULL);
    gtk_grid_attach(grid, GTK_WIDGET(self->canvas), 0, 0, 1, 1);
    self->across = add_scrollbar(self, grid, GTK_ORIENTATION_HORIZONTAL);
    self->down = add_scrollbar(self, grid, GTK_ORIENTATION_VERTICAL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(grid));
    GtkEventController *scroll =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    g_signal_connect(scroll, "scroll", G_CALLBACK(on_scroll), self);
    gtk_widget_add_controller(GTK_WIDGET(self->canvas), scroll);
    g_signal_connect_object(self->canvas, "resized", G_CALLBACK(update_ranges), self,
                            G_CONNECT_SWAPPED);
    return self;
}
