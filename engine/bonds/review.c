#include "engine/bonds/review.h"

#include "engine/bonds/close_calls.h"
#include "engine/bonds/fields.h"
#include "engine/bonds/write.h"
#include "engine/core/output.h"

// In one cell.
enum { MOST_LISTED = 20 };

const char *const sv_status_names[] = {"ok",         "doubtful", "unmatched", "changed",
                                       "unfinished", "failed",   "unreadable"};

static const char *const column_names[SV_COLUMN_COUNT] = {
    "file",        "record",       "title",        "status", "formula",
    "charge",      "multiplicity", "fragments",    "smiles", "atoms_at_fault",
    "close_calls", "bonds_made",   "bonds_broken", "message"};

gboolean sv_review_column_is_number(SvReviewColumn column) {
    return column == SV_COLUMN_RECORD || column == SV_COLUMN_CHARGE ||
           column == SV_COLUMN_MULTIPLICITY || column == SV_COLUMN_FRAGMENTS;
}

// A review being made, and the text of the cell in hand.
typedef struct {
    SvReview *review;
    SvMolecule *molecule;
    GString *text;
} Reviewer;

// Gives whether there was any text. That may be a user's, in any encoding.
static gboolean end_cell(Reviewer *r, SvReviewColumn column) {
    if (r->text->len)
        r->review->cells[column] = g_utf8_make_valid(r->text->str, (gssize)r->text->len);
    g_string_truncate(r->text, 0);
    return r->review->cells[column] != NULL;
}

static void put_text(Reviewer *r, SvReviewColumn column, const char *text) {
    g_string_append(r->text, text);
    end_cell(r, column);
}

static void put_number(Reviewer *r, SvReviewColumn column, gint64 value) {
    sv_append_integer(r->text, value);
    end_cell(r, column);
}

// Only the message of the worst status is kept.
static void worsen(Reviewer *r, SvStatus status, const char *message) {
    if (status < r->review->status)
        return;
    r->review->status = status;
    if (!message)
        return;
    g_free(r->review->cells[SV_COLUMN_MESSAGE]);
    r->review->cells[SV_COLUMN_MESSAGE] = g_strdup(message);
}

static guint count_fragments(const SvMolecule *molecule) {
    g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
    g_autofree guint8 *seen = g_new0(guint8, graph.count);
    g_autofree guint32 *found = g_new(guint32, graph.count);
    guint count = 0;
    for (guint32 atom = 0; atom < graph.count; atom++)
        count += !seen[atom] && sv_adjacency_flood(&graph, atom, seen, FALSE, TRUE, found);
    return count;
}

static void describe_pair(const SvMolecule *molecule, const SvPair *pair, GString *out) {
    g_autofree char *one = sv_molecule_atom_name(molecule, pair->atoms[0]),
                    *other = sv_molecule_atom_name(molecule, pair->atoms[1]);
    g_string_append_printf(out, "%s%s-%s",
                           pair->kind == SV_PAIR_LONG_BOND   ? "long bond "
                           : pair->kind == SV_PAIR_NEAR_MISS ? "nearly bonded "
                                                             : "",
                           one, other);
    if (pair->kind > SV_PAIR_NEAR_MISS || molecule->has_lattice)
        return;
    char length[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(length, sizeof length, "%.2f",
                    sv_vector_length(sv_vector_subtract(molecule->atoms[pair->atoms[0]].position,
                                                        molecule->atoms[pair->atoms[1]].position)));
    g_string_append_printf(out, " at %s", length);
}

static void list_pairs(Reviewer *r, SvPairKind first_kind, SvPairKind last_kind) {
    guint count = 0;
    for (guint i = 0; i < r->review->pairs->len; i++) {
        const SvPair *pair = &g_array_index(r->review->pairs, SvPair, i);
        if (pair->kind >= first_kind && pair->kind <= last_kind && ++count <= MOST_LISTED)
            describe_pair(r->molecule, pair, g_string_append(r->text, count > 1 ? "; " : ""));
    }
    if (count > MOST_LISTED)
        g_string_append_printf(r->text, " and %u more", count - MOST_LISTED);
}

static void compare(Reviewer *r, const SvEntry *entry, const SvReference *reference) {
    g_autoptr(GError) error = NULL;
    if (!sv_reference_compare(reference, entry, r->review->pairs, &error))
        worsen(r, SV_STATUS_UNMATCHED, error->message);
    for (SvPairKind kind = SV_PAIR_MADE; kind <= SV_PAIR_BROKEN; kind++) {
        list_pairs(r, kind, kind);
        if (end_cell(r, kind == SV_PAIR_MADE ? SV_COLUMN_MADE : SV_COLUMN_BROKEN))
            worsen(r, SV_STATUS_CHANGED, NULL);
    }
}

static void judge_neighbours(Reviewer *r, const SvEntry *entry, const SvReference *reference) {
    r->review->pairs = g_array_new(FALSE, FALSE, sizeof(SvPair));
    put_number(r, SV_COLUMN_FRAGMENTS, count_fragments(r->molecule));
    if (reference)
        compare(r, entry, reference);
    sv_close_calls_find_pairs(r->molecule, r->review->pairs);
    list_pairs(r, SV_PAIR_LONG_BOND, SV_PAIR_NEAR_MISS);
    if (!entry->error)
        sv_close_calls_describe(r->molecule, r->text);
    if (end_cell(r, SV_COLUMN_CLOSE_CALLS))
        worsen(r, SV_STATUS_DOUBTFUL, NULL);
    if (!r->review->pairs->len)
        g_clear_pointer(&r->review->pairs, g_array_unref);
}

static void describe_molecule(Reviewer *r, gboolean is_solved, gboolean is_kekule) {
    SvMolecule *molecule = r->molecule;
    g_autofree char *formula = sv_molecule_formula(molecule);
    put_text(r, SV_COLUMN_TITLE, molecule->title);
    put_text(r, SV_COLUMN_FORMULA, formula);
    if (is_solved || molecule->has_total_charge)
        put_number(r, SV_COLUMN_CHARGE,
                   is_solved ? sv_molecule_charge(molecule) : molecule->total_charge);
    if (molecule->multiplicity)
        put_number(r, SV_COLUMN_MULTIPLICITY, molecule->multiplicity);
    sv_molecule_list_faults(molecule, " ", MOST_LISTED, r->text);
    end_cell(r, SV_COLUMN_AT_FAULT);
    if (is_solved &&
        sv_write_molecule(molecule, SV_CHEM_SMILES, is_kekule ? SV_RINGS_KEKULE : SV_RINGS_AS_USUAL,
                          r->text, NULL))
        g_string_truncate(r->text, strcspn(r->text->str, "\t\n"));
    end_cell(r, SV_COLUMN_SMILES);
    if (molecule->ending >= SV_ENDING_NOT_CONVERGED)
        worsen(r, SV_STATUS_UNFINISHED, sv_ending_text(molecule->ending));
}

SvReview *sv_review_new(const SvEntry *entry, const SvReference *reference, gboolean is_kekule) {
    g_autoptr(GString) text = g_string_new(NULL);
    Reviewer r = {g_new0(SvReview, 1), entry->molecule, text};
    put_text(&r, SV_COLUMN_FILE, entry->path);
    put_number(&r, SV_COLUMN_RECORD, entry->number);
    if (r.molecule)
        describe_molecule(&r, !entry->error, is_kekule);
    // Atoms that overlap are given no bonds, and would seem to have broken them all.
    if (r.molecule && (!entry->error || r.molecule->bond_count))
        judge_neighbours(&r, entry, reference);
    if (entry->error) {
        g_autofree char *message = sv_error_describe(entry->error, NULL);
        worsen(&r, r.molecule ? SV_STATUS_FAILED : SV_STATUS_UNREADABLE, message);
    }
    put_text(&r, SV_COLUMN_STATUS, sv_status_names[r.review->status]);
    return r.review;
}

void sv_review_free(SvReview *review) {
    if (!review)
        return;
    for (int column = 0; column < SV_COLUMN_COUNT; column++)
        g_free(review->cells[column]);
    g_clear_pointer(&review->pairs, g_array_unref);
    g_free(review);
}

void sv_review_append_csv_header(GString *out) {
    for (int column = 0; column < SV_COLUMN_COUNT; column++)
        g_string_append_printf(out, "%s%s", column ? "," : "", column_names[column]);
    g_string_append_c(out, '\n');
}

void sv_review_append_csv(const SvReview *review, GString *out) {
    for (int column = 0; column < SV_COLUMN_COUNT; column++) {
        const char *cell = review->cells[column];
        if (cell && sv_review_column_is_number(column))
            g_string_append(out, cell);
        else if (cell)
            sv_append_csv_text(out, cell);
        g_string_append_c(out, column + 1 < SV_COLUMN_COUNT ? ',' : '\n');
    }
}

void sv_review_append_json(const SvReview *review, GString *out) {
    for (int column = 0; column < SV_COLUMN_COUNT; column++) {
        const char *cell = review->cells[column];
        g_string_append(out, column ? ", \"" : "{\"");
        g_string_append(out, column_names[column]);
        g_string_append(out, "\": ");
        if (cell && !sv_review_column_is_number(column))
            sv_append_json_text(out, cell);
        else
            g_string_append(out, cell ? cell : "null");
    }
    g_string_append(out, "}\n");
}
