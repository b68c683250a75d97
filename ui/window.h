// The application and its window.
#pragma once

#include "ui/page.h"

#define SV_TYPE_WINDOW (sv_window_get_type())
G_DECLARE_FINAL_TYPE(SvWindow, sv_window, SV, WINDOW, AdwApplicationWindow)

// An application whose start-up loads the style sheet, icons and languages.
AdwApplication *sv_application_new(GApplicationFlags flags);

// Also reopens the work that a crash left unsaved.
SvWindow *sv_window_new(GtkApplication *application);

// Restores the window's size, side panel and style, and keeps them from now on. `schema_folder` is
// where the settings' schema is installed.
void sv_window_use_settings(SvWindow *window, const char *schema_folder);

// Reads the file on another thread, opens it in a tab, and runs it if asked to.
void sv_window_open(SvWindow *window, const char *path, gboolean runs);
// The same for each, except that many files of molecules share one tab, as a folder does.
void sv_window_open_all(SvWindow *window, char *const *paths, gboolean runs);

// NULL on the start page.
SvPage *sv_window_page(SvWindow *window);
