// A stretch of the timeline as a PDF, with a page and a sentence for each step. Views draw on the
// main thread, so it takes one step at each idle moment, behind a dialog that can cancel it.
#include "ui/page_private.h"

#include "engine/core/output.h"

#include <cairo-pdf.h>

// A4 on its side, in points.
enum { WIDTH = 842, HEIGHT = 595, MARGIN = 36, SENTENCE_HEIGHT = 56, FOOT_HEIGHT = 18 };
enum { USUAL_PAGES = 100 };

typedef struct {
    SvPage *page;
    SvCanvas *canvas;
    guint first, next, last, position_before;
    GBytes *first_snapshot; // to see that the timeline is still the same
    char *path;
    SvOutput *output;
    cairo_surface_t *surface;
    GtkWidget *dialog, *bar; // the dialog is NULL once it has been closed
} Handout;

static void draw_sentence(SvPaint *paint, const char *sentence) {
    g_autoptr(PangoLayout) layout = pango_cairo_create_layout(paint->cr);
    PangoFontDescription *font = pango_font_description_from_string(paint->theme.font);
    pango_font_description_set_absolute_size(font, 18 * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(layout, (WIDTH - 2 * MARGIN) * PANGO_SCALE);
    pango_layout_set_height(layout, -2);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_text(layout, sentence, -1);
    sv_paint_source(paint, SV_ROLE_INK, 1);
    cairo_move_to(paint->cr, MARGIN, MARGIN);
    pango_cairo_show_layout(paint->cr, layout);
}

static void draw_page(const Handout *handout) {
    SvPage *page = handout->page;
    cairo_t *cr = cairo_create(handout->surface);
    sv_canvas_draw_into(handout->canvas, cr,
                        (SvRect){MARGIN, MARGIN + SENTENCE_HEIGHT, WIDTH - 2 * MARGIN,
                                 HEIGHT - 2 * MARGIN - SENTENCE_HEIGHT - FOOT_HEIGHT});
    SvTheme theme = sv_theme_current();
    SvPaint paint;
    theme.dark = FALSE;
    sv_paint_begin(&paint, cr, &theme, 1, (SvRect){0, 0, WIDTH, HEIGHT});
    draw_sentence(&paint, gtk_label_get_text(GTK_LABEL(page->run.sentence)));
    g_autofree char *number = g_strdup_printf(_("Step %u"), handout->next + 1);
    sv_paint_text_within(&paint, MARGIN, HEIGHT - MARGIN, 10, WIDTH / 2.0, SV_ROLE_SECONDARY,
                         SV_TEXT_LEFT, page->name);
    sv_paint_text(&paint, WIDTH - MARGIN, HEIGHT - MARGIN, 10, SV_ROLE_SECONDARY, SV_TEXT_RIGHT,
                  number);
    sv_paint_end(&paint);
    cairo_show_page(cr);
    cairo_destroy(cr);
}

static void free_handout(gpointer data) {
    Handout *handout = data;
    cairo_surface_destroy(handout->surface);
    sv_output_close(handout->output);
    if (handout->dialog)
        gtk_window_destroy(GTK_WINDOW(handout->dialog));
    g_clear_weak_pointer(&handout->dialog);
    g_bytes_unref(handout->first_snapshot);
    g_object_unref(handout->page);
    g_free(handout->path);
    g_free(handout);
}

static void end(Handout *handout, gboolean is_whole) {
    g_autoptr(GError) error = NULL;
    cairo_surface_finish(handout->surface);
    cairo_status_t status = cairo_surface_status(handout->surface);
    if (status)
        sv_error_set(&error, SV_ERROR_LIMIT, (SvPlace){}, "%s", cairo_status_to_string(status));
    else if (is_whole)
        sv_output_commit(handout->output, &error);
    sv_run_show_step(handout->page, handout->position_before);
    if (is_whole)
        sv_page_report_export(handout->page, handout->path, FALSE, error);
}

static gboolean add_page(gpointer data) {
    Handout *handout = data;
    SvPage *page = handout->page;
    if (page->is_closed ||
        g_queue_peek_nth(&page->run.snapshots, handout->first) != handout->first_snapshot)
        return G_SOURCE_REMOVE;
    if (handout->next > handout->last || !handout->dialog ||
        !gtk_widget_get_visible(handout->dialog)) {
        end(handout, handout->next > handout->last);
        return G_SOURCE_REMOVE;
    }
    sv_run_show_step(page, handout->next);
    draw_page(handout);
    handout->next++;
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(handout->bar),
                                  (double)(handout->next - handout->first) /
                                      (handout->last + 1 - handout->first));
    return G_SOURCE_CONTINUE;
}

// A failure to write is the file's to report, when it is committed.
static cairo_status_t write_bytes(void *file, const unsigned char *data, unsigned length) {
    fwrite(data, 1, length, file);
    return CAIRO_STATUS_SUCCESS;
}

static GtkWidget *new_dialog(SvPage *page, const char *heading, const char *body,
                             GtkWidget *content) {
    GtkWidget *dialog =
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(page))), heading, body);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "cancel", _("_Cancel"));
    g_object_set(dialog, "extra-child", content, "close-response", "cancel", NULL);
    return dialog;
}

// The stretch is its first step times this, plus its last.
enum { STRETCH_BASE = 1 << 15 };

static void on_path_chosen(GtkWidget *widget, const char *path, gpointer stretch) {
    SvPage *page = SV_PAGE(widget);
    guint first = GPOINTER_TO_UINT(stretch) / STRETCH_BASE,
          last = GPOINTER_TO_UINT(stretch) % STRETCH_BASE;
    g_autoptr(GError) error = NULL;
    SvOutput *output =
        path && last < page->run.snapshots.length ? sv_output_open(path, &error) : NULL;
    if (error)
        sv_page_report_export(page, path, FALSE, error);
    if (!output)
        return;
    Handout *handout = g_new(Handout, 1);
    *handout = (Handout){
        g_object_ref(page),
        sv_page_canvas(page) ?: page->pictures->pdata[0],
        first,
        first,
        last,
        page->run.position,
        g_bytes_ref(g_queue_peek_nth(&page->run.snapshots, first)),
        g_strdup(path),
        output,
        cairo_pdf_surface_create_for_stream(write_bytes, sv_output_file(output), WIDTH, HEIGHT),
        .bar = gtk_progress_bar_new()};
    cairo_pdf_surface_set_metadata(handout->surface, CAIRO_PDF_METADATA_TITLE, page->name);
    cairo_pdf_surface_set_metadata(handout->surface, CAIRO_PDF_METADATA_CREATOR,
                                   "Solvarium " SV_VERSION);
    g_set_weak_pointer(&handout->dialog,
                       new_dialog(page, _("Drawing the Steps"), NULL, handout->bar));
    gtk_window_present(GTK_WINDOW(handout->dialog));
    g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, add_page, handout, free_handout);
}

static guint step_in(GObject *dialog, const char *end) {
    GtkSpinButton *spin = g_object_get_data(dialog, end);
    gtk_spin_button_update(spin);
    return gtk_spin_button_get_value_as_int(spin) - 1;
}

static void on_stretch_chosen(GObject *dialog, const char *response, SvPage *page) {
    guint from = step_in(dialog, "from"), to = step_in(dialog, "to");
    g_autofree char *name = sv_page_name_with(page, "-steps.pdf");
    sv_choose_file(GTK_WIDGET(page), _("Export"), name, on_path_chosen,
                   GUINT_TO_POINTER(MIN(from, to) * STRETCH_BASE + MAX(from, to)));
}

static GtkWidget *add_spin(GtkWidget *rows, const char *label, guint count, guint step) {
    GtkWidget *spin = gtk_spin_button_new_with_range(1, count, 1);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(spin), MIN(step + 1, count));
    sv_rows_add(rows, label, spin);
    return spin;
}

void sv_page_export_steps(SvPage *page) {
    sv_run_show_step(page, page->run.position);
    guint count = page->run.snapshots.length,
          first = sv_page_is_live(page) ? 0 : page->run.position;
    g_autofree char *body = g_strdup_printf(
        ngettext("The timeline holds %u step. Each becomes a page, with its sentence.",
                 "The timeline holds %u steps. Each becomes a page, with its sentence.", count),
        count);
    GtkWidget *rows = sv_rows_new(), *dialog = new_dialog(page, _("Export Steps"), body, rows);
    g_object_set_data(G_OBJECT(dialog), "from", add_spin(rows, _("From Step"), count, first));
    g_object_set_data(G_OBJECT(dialog), "to",
                      add_spin(rows, _("To Step"), count, first + USUAL_PAGES - 1));
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "export", _("_Export…"));
    adw_message_dialog_set_response_appearance(ADW_MESSAGE_DIALOG(dialog), "export",
                                               ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "export");
    g_signal_connect_object(dialog, "response::export", G_CALLBACK(on_stretch_chosen), page, 0);
    gtk_window_present(GTK_WINDOW(dialog));
}
