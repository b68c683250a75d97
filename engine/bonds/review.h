// One record's row of the report: whether it can be trusted, and if not, where to look.
#pragma once

#include "engine/bonds/reference.h"

// From the best to the worst; a record has the worst that applies.
typedef enum {
    SV_STATUS_OK,
    SV_STATUS_DOUBTFUL,   // it has close calls
    SV_STATUS_UNMATCHED,  // it could not be compared with the reference
    SV_STATUS_CHANGED,    // bonds were made or broken
    SV_STATUS_UNFINISHED, // its calculation was cut short, or did not converge
    SV_STATUS_FAILED,     // it has no sound assignment
    SV_STATUS_UNREADABLE,
    SV_STATUS_COUNT,
} SvStatus;

extern const char *const sv_status_names[SV_STATUS_COUNT];

typedef enum {
    SV_COLUMN_FILE,
    SV_COLUMN_RECORD,
    SV_COLUMN_TITLE,
    SV_COLUMN_STATUS,
    SV_COLUMN_FORMULA,
    SV_COLUMN_CHARGE,
    SV_COLUMN_MULTIPLICITY,
    SV_COLUMN_FRAGMENTS,
    SV_COLUMN_SMILES,
    SV_COLUMN_AT_FAULT,
    SV_COLUMN_CLOSE_CALLS,
    SV_COLUMN_MADE,
    SV_COLUMN_BROKEN,
    SV_COLUMN_MESSAGE,
    SV_COLUMN_COUNT,
} SvReviewColumn;

typedef struct {
    SvStatus status;
    char *cells[SV_COLUMN_COUNT]; // NULL where there is nothing to say
    GArray *pairs;                // of SvPair, or NULL
} SvReview;

// Of an entry that has been perceived, whose error is why it could not be read or solved.
// `reference` may be NULL. It sets the molecule's aromatic flags.
SvReview *sv_review_new(const SvEntry *entry, const SvReference *reference, gboolean is_kekule);
void sv_review_free(SvReview *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvReview, sv_review_free)

gboolean sv_review_column_is_number(SvReviewColumn column);

void sv_review_append_csv_header(GString *out);
void sv_review_append_csv(const SvReview *review, GString *out);
// One object on one line.
void sv_review_append_json(const SvReview *review, GString *out);
