// The start page: a card for each workbench, and the recent files.
#pragma once

#include <gtk/gtk.h>

GtkWidget *sv_start_page_new(void);
// Adds a document to its recent files.
void sv_start_page_remember(const char *path);
