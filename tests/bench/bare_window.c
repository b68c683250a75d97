// The least that a libadwaita window of our size can do: it opens, draws one frame and exits.
#include <adwaita.h>
#include <unistd.h>

static void on_painted(GdkFrameClock *clock) {
    _exit(0);
}

int main(void) {
    AdwApplication *application =
        adw_application_new("io.github.solvarium.Bare", G_APPLICATION_NON_UNIQUE);
    g_application_register(G_APPLICATION(application), NULL, NULL);
    GtkWidget *header = g_object_new(ADW_TYPE_HEADER_BAR, "valign", GTK_ALIGN_START, NULL);
    GtkWidget *window =
        g_object_new(ADW_TYPE_APPLICATION_WINDOW, "application", application, "title", "Bare",
                     "default-width", 1280, "default-height", 800, "content", header, NULL);
    gtk_window_present(GTK_WINDOW(window));
    g_signal_connect(gtk_widget_get_frame_clock(window), "after-paint", G_CALLBACK(on_painted),
                     NULL);
    for (;;)
        g_main_context_iteration(NULL, TRUE);
}
