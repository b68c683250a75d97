// A table of text that asks only for the cells in sight, so millions of rows and thousands of
// columns cost nothing. (GtkColumnView makes widgets for every column.)
#pragma once

#include "ui/paint.h"

#include <adwaita.h>

// The row of the headings.
#define SV_TABLE_HEADING (-1)

typedef struct {
    const char *name;
    void (*cell)(gpointer data, gint64 row, guint column, GString *text);
    void (*selected)(gpointer data, gint64 row);  // by the user; optional, as are the rest
    void (*activated)(gpointer data, gint64 row); // by a double click, or Enter
    void (*heading_clicked)(gpointer data, guint column);
    SvRole (*colour)(gpointer data, gint64 row, guint column); // of a cell's text
    guint (*measure)(gpointer data, guint column); // its width in characters, or 0 to sample it
} SvTableSource;

#define SV_TYPE_TABLE (sv_table_get_type())
G_DECLARE_FINAL_TYPE(SvTable, sv_table, SV, TABLE, AdwBin)

SvTable *sv_table_new(const SvTableSource *source, gpointer data);
// Call it whenever the content changes. Columns are as wide as their first and last rows need.
void sv_table_set_size(SvTable *table, gint64 rows, guint columns);
// When only the text of cells has changed.
void sv_table_redraw(SvTable *table);
void sv_table_scroll_to_top(SvTable *table);
// Shown while there are no rows.
void sv_table_set_placeholder(SvTable *table, const char *text);
// -1 selects none.
void sv_table_select(SvTable *table, gint64 row);
