// Which records the report shows, and in what order.
#include "ui/bonds/document.h"
#include "ui/bonds/report.h"

void sv_mol_rows_init(SvMolRows *rows) {
    *rows =
        (SvMolRows){.records = g_array_new(FALSE, FALSE, sizeof(guint)), .order = SV_COLUMN_RECORD};
}

static void forget_reviews(SvMolRows *rows) {
    g_clear_pointer(&rows->reviewed, g_ptr_array_unref);
    g_clear_pointer(&rows->reviews, g_ptr_array_unref);
}

void sv_mol_rows_clear(SvMolRows *rows) {
    forget_reviews(rows);
    g_array_unref(rows->records);
}

void sv_mol_rows_restart(SvMolRows *rows, const GPtrArray *document) {
    forget_reviews(rows);
    rows->reviewed = g_ptr_array_ref((GPtrArray *)document);
    rows->reviews = g_ptr_array_new_with_free_func((GDestroyNotify)sv_review_free);
}

const SvReview *sv_mol_rows_review(const SvMolRows *rows, const GPtrArray *document, guint record) {
    return rows->reviews && record < rows->reviews->len &&
                   rows->reviewed->pdata[record] == document->pdata[record]
               ? rows->reviews->pdata[record]
               : NULL;
}

// The last so many parts of a path.
static const char *path_end(const char *path, int parts) {
    const char *at = path + strlen(path);
    while (at > path && (at[-1] != '/' || --parts))
        at--;
    return at;
}

const char *sv_mol_rows_name(const SvMolRows *rows, const SvMolecule *molecule) {
    return molecule->file ? path_end(molecule->file, 1 + rows->names_folders) : molecule->title;
}

static gboolean file_names_repeat(const GPtrArray *document) {
    enum { MOST_SAMPLED = 200 };
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint record = 0; record < MIN(document->len, MOST_SAMPLED); record++) {
        const char *path = sv_mol_document_record(document, record)->file ?: "";
        g_hash_table_add(paths, (char *)path);
        g_hash_table_add(names, (char *)path_end(path, 1));
    }
    return 2 * g_hash_table_size(names) <= g_hash_table_size(paths);
}

// What a row sorts by. Keys lie side by side, since chasing 50,000 pointers would miss a frame.
typedef struct {
    const char *text;
    gint64 number;
    guint record;
} Key;

static Key key_of(const SvMolRows *rows, const GPtrArray *document, guint record) {
    const SvReview *review = sv_mol_rows_review(rows, document, record);
    const char *cell = review ? sv_mol_review_cell(review, rows->order) : NULL;
    if (rows->order == SV_COLUMN_RECORD)
        return (Key){.number = record, record};
    if (rows->order == SV_COLUMN_TITLE)
        return (Key){sv_mol_rows_name(rows, sv_mol_document_record(document, record)), 0, record};
    if (!cell)
        return (Key){.number = G_MAXINT64, record};
    if (rows->order == SV_COLUMN_STATUS)
        return (Key){.number = -(gint64)review->status, record};
    return sv_review_column_is_number(rows->order)
               ? (Key){NULL, g_ascii_strtoll(cell, NULL, 10), record}
               : (Key){cell, 0, record};
}

// Empty cells come last either way, and ties stay in the order of the file.
static int compare_keys(gconstpointer a, gconstpointer b, gpointer is_reversed) {
    const Key *one = a, *other = b;
    int order = one->text && other->text
                    ? strverscmp(one->text, other->text)
                    : (one->number > other->number) - (one->number < other->number);
    return is_reversed && MAX(one->number, other->number) < G_MAXINT64 ? -order : order;
}

void sv_mol_rows_arrange(SvMolRows *rows, const GPtrArray *document) {
    g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(Key), document->len);
    rows->filled = 0;
    rows->names_folders = file_names_repeat(document);
    for (guint record = 0; record < document->len; record++) {
        const SvReview *review = sv_mol_rows_review(rows, document, record);
        Key key = key_of(rows, document, record);
        if (rows->problems_only && review && review->status == SV_STATUS_OK)
            continue;
        g_array_append_val(keys, key);
        for (int column = 0; review && column < SV_COLUMN_COUNT; column++)
            rows->filled |= (guint)(sv_mol_review_cell(review, column) != NULL) << column;
    }
    if (rows->order != SV_COLUMN_RECORD || rows->is_reversed)
        g_array_sort_with_data(keys, compare_keys, GINT_TO_POINTER(rows->is_reversed));
    g_array_set_size(rows->records, keys->len);
    for (guint i = 0; i < keys->len; i++)
        g_array_index(rows->records, guint, i) = g_array_index(keys, Key, i).record;
}

gint64 sv_mol_rows_find(const SvMolRows *rows, guint record) {
    for (guint i = 0; i < rows->records->len; i++)
        if (g_array_index(rows->records, guint, i) == record)
            return i;
    return -1;
}
