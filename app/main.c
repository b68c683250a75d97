// solvarium [--run] [FILE...]: the desktop application.
#include "kernels/runtime/device.h"
#include "ui/window.h"

#include <locale.h>
#include <unistd.h>

static int on_command_line(GApplication *application, GApplicationCommandLine *line) {
    GList *windows = gtk_application_get_windows(GTK_APPLICATION(application));
    SvWindow *window = windows ? windows->data : sv_window_new(GTK_APPLICATION(application));
    if (!windows)
        sv_window_use_settings(window, SV_SCHEMA_DIR);
    GVariantDict *options = g_application_command_line_get_options_dict(line);
    g_autofree const char **names = NULL;
    g_variant_dict_lookup(options, G_OPTION_REMAINING, "^a&ay", &names);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char **name = names; name && *name; name++) {
        g_autoptr(GFile) file = g_application_command_line_create_file_for_arg(line, *name);
        g_strv_builder_add(builder, g_file_peek_path(file) ? g_file_peek_path(file) : *name);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    sv_window_open_all(window, paths, g_variant_dict_contains(options, "run"));
    gtk_window_present(GTK_WINDOW(window));
    sv_device_warm_up();
    return 0;
}

static int on_local_options(GApplication *application, GVariantDict *options) {
    if (!g_variant_dict_contains(options, "version"))
        return -1;
    puts("solvarium " SV_VERSION);
    return 0;
}

int main(int count, char **arguments) {
    setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, SV_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
    const GOptionEntry entries[] = {
        {"run", 0, 0, G_OPTION_ARG_NONE, NULL, _("Start solving each file at once")},
        {"version", 0, 0, G_OPTION_ARG_NONE, NULL, _("Print the version")},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, _("[FILE...]")},
        {NULL},
    };
    GApplication *application =
        G_APPLICATION(sv_application_new(G_APPLICATION_HANDLES_COMMAND_LINE));
    g_application_add_main_option_entries(application, entries);
    g_application_set_option_context_summary(
        application, _("Draw a hard problem, watch it being solved, and export the answer."));
    g_signal_connect(application, "handle-local-options", G_CALLBACK(on_local_options), NULL);
    g_signal_connect(application, "command-line", G_CALLBACK(on_command_line), NULL);
    int status = g_application_run(application, count, arguments);
    // Stopped jobs may still be on the device, which CUDA's exit handlers would pull from under
    // them.
    fflush(NULL);
    _exit(status);
}
