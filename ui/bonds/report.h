// The Report view: every record's review in a table that sorts and filters. The list beside the
// canvas shows the same rows.
#pragma once

#include "engine/bonds/bonds.h"
#include "ui/table.h"
#include "ui/workbench.h"

// The rows, without their widgets. A review holds until its record is edited.
typedef struct {
    GPtrArray *reviewed; // the document that was checked, or NULL
    GPtrArray *reviews;  // of its first records
    GArray *records;     // in sight, as guint, in their order
    guint filled;        // a bit for each column that one of those has something in
    SvReviewColumn order;
    gboolean is_reversed, problems_only;
} SvMolRows;

void sv_mol_rows_init(SvMolRows *rows);
void sv_mol_rows_clear(SvMolRows *rows);
// Forgets the reviews, and expects those of this document.
void sv_mol_rows_restart(SvMolRows *rows, const GPtrArray *document);
// NULL when the record has not been checked as it is now.
const SvReview *sv_mol_rows_review(const SvMolRows *rows, const GPtrArray *document, guint record);
// Filters and sorts anew.
void sv_mol_rows_arrange(SvMolRows *rows, const GPtrArray *document);
// -1 when the record is filtered out.
gint64 sv_mol_rows_find(const SvMolRows *rows, guint record);

typedef struct {
    SvMolRows rows;
    SvTable *table, *list;
    GtkWidget *view, *order_choice, *reverse, *reference_button, *count;
    guint8 shown[SV_COLUMN_COUNT]; // for each column in sight, which it is
    gsize counts[SV_STATUS_COUNT];
    char *reference;      // a path, or NULL
    gboolean is_checking; // the page's job, or its last, is over all records
} SvMolReport;
