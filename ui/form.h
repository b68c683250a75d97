// An options table as a form.
#pragma once

#include "engine/core/options.h"

#include <gtk/gtk.h>

typedef void SvOptionChanged(const SvOption *option, double value, gpointer data);

// Edits `values`, which must outlive it. `changed` hears of every change.
GtkWidget *sv_form_new(const SvOptionTable *table, void *values, SvOptionChanged *changed,
                       gpointer data);
// Shows what `values` hold now.
void sv_form_refresh(GtkWidget *form);
gboolean sv_form_shows_row(GtkWidget *form, const char *name);
void sv_form_show_row(GtkWidget *form, const char *name, gboolean shown);
