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
    gboolean names_folders; // since most files have the name of another, as xtb's do
} SvMolRows;

// The message says why a record is listed, so a doubtful one has its close calls there.
static inline const char *sv_mol_review_cell(const SvReview *review, SvReviewColumn column) {
    gboolean is_doubt = column == SV_COLUMN_MESSAGE && review->status == SV_STATUS_DOUBTFUL;
    return review->cells[is_doubt ? SV_COLUMN_CLOSE_CALLS : column];
}

void sv_mol_rows_init(SvMolRows *rows);
void sv_mol_rows_clear(SvMolRows *rows);
// Forgets the reviews, and expects those of this document.
void sv_mol_rows_restart(SvMolRows *rows, const GPtrArray *document);
// NULL when the record has not been checked as it is now.
const SvReview *sv_mol_rows_review(const SvMolRows *rows, const GPtrArray *document, guint record);
// What tells a record from the others: the end of its path if it is one of a folder's, and
// otherwise its title.
const char *sv_mol_rows_name(const SvMolRows *rows, const SvMolecule *molecule);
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
