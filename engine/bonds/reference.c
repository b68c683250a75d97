#include "engine/bonds/reference.h"

#include "engine/bonds/organometals.h"
#include "engine/core/input.h"
#include "engine/core/solver.h"
#include "kernels/runtime/pool.h"

typedef struct {
    guint8 *elements; // NULL for a record that could not be read
    guint64 *bonds;   // each as its two atoms, in order
    guint32 atom_count, bond_count;
} Outline;

struct SvReference {
    GArray *outlines;
    GHashTable *names; // each to a place among those, from 1; or to 0 when several share it
    SvBondsOptions options;
    gboolean is_one_file, pairs_in_order;
};

static void clear_outline(gpointer data) {
    g_free(((Outline *)data)->elements);
    g_free(((Outline *)data)->bonds);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, clear_outline)

static int compare_bonds(const void *a, const void *b) {
    guint64 one = *(const guint64 *)a, other = *(const guint64 *)b;
    return (one > other) - (one < other);
}

// A drawing may join sodium to its anion, where we would not.
static gboolean counts_as_bond(const SvMolecule *molecule, const SvBond *bond,
                               const SvBondsOptions *options) {
    if (options->coordinate_bonds)
        return bond->order != SV_ORDER_FORBIDDEN;
    for (int end = 0; end < 2; end++) {
        guint element = molecule->atoms[bond->atoms[end]].element;
        if (sv_element_is_metal(element) && !sv_element_is_organometal(element))
            return FALSE;
    }
    return sv_bond_is_covalent(bond);
}

static Outline outline_of(const SvMolecule *molecule, const SvBondsOptions *options) {
    Outline outline = {g_new(guint8, molecule->atom_count + 1),
                       g_new(guint64, molecule->bond_count + 1), molecule->atom_count};
    for (guint32 i = 0; i < molecule->atom_count; i++)
        outline.elements[i] = molecule->atoms[i].element;
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const guint32 *ends = molecule->bonds[i].atoms;
        if (counts_as_bond(molecule, &molecule->bonds[i], options))
            outline.bonds[outline.bond_count++] =
                (guint64)MIN(ends[0], ends[1]) << 32 | MAX(ends[0], ends[1]);
    }
    qsort(outline.bonds, outline.bond_count, sizeof(guint64), compare_bonds);
    return outline;
}

// What a record may be known by, the most telling first: its file's name without the suffix, its
// title, the first word of that, and its folder's name.
static GStrv names_of(const SvEntry *entry) {
    const char *title = entry->molecule ? entry->molecule->title : "";
    const char *path =
        entry->molecule && entry->molecule->file ? entry->molecule->file : entry->path;
    g_autofree char *folder = g_path_get_dirname(path);
    char *names[] = {sv_input_plain_name(path), g_strdup(title),
                     g_strndup(title, strcspn(title, " \t")), g_path_get_basename(folder), NULL};
    char *dot = strrchr(names[0], '.');
    if (dot)
        *dot = '\0';
    return g_memdup2(names, sizeof names);
}

static void add_names(SvReference *reference, const SvEntry *entry, guint place) {
    g_auto(GStrv) names = names_of(entry);
    for (char **name = names; *name; name++) {
        gpointer known;
        gboolean is_shared = g_hash_table_lookup_extended(reference->names, *name, NULL, &known) &&
                             GPOINTER_TO_UINT(known) != place;
        if (**name)
            g_hash_table_insert(reference->names, g_strdup(*name),
                                GUINT_TO_POINTER(is_shared ? 0 : place));
    }
}

typedef struct {
    const SvReference *reference;
    SvEntry *entries;
    Outline *outlines;
} Stretch;

static void outline_range(void *data, size_t begin, size_t end, int worker) {
    const Stretch *stretch = data;
    const SvBondsOptions *options = &stretch->reference->options;
    for (size_t i = begin; i < end; i++) {
        SvEntry *entry = &stretch->entries[i];
        sv_entry_read(entry);
        if (entry->molecule && sv_perceive_neighbours(entry->molecule, options, &entry->error))
            stretch->outlines[i] = outline_of(entry->molecule, options);
    }
}

static SvReference *new_reference(const SvBondsOptions *options, const SvFeed *feed) {
    SvReference *reference = g_new(SvReference, 1);
    *reference = (SvReference){g_array_new(FALSE, TRUE, sizeof(Outline)),
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                               *options, sv_feed_is_one_file(feed)};
    reference->options.keep_bonds = TRUE;
    g_array_set_clear_func(reference->outlines, clear_outline);
    return reference;
}

SvReference *sv_reference_load(char *const *operands, SvJob *job, GError **error) {
    sv_job_begin_phase(job, "reference");
    g_autoptr(SvFeed) feed = sv_feed_of_files(operands, sv_job_threads(job));
    g_autoptr(SvReference) reference = new_reference(sv_job_options(job), feed);
    g_autofree char *complaint = NULL;
    gboolean has_any = FALSE;
    SvEntry *entries;
    for (guint count; (count = sv_feed_take(feed, &entries));) {
        guint before = reference->outlines->len;
        g_array_set_size(reference->outlines, before + count);
        Stretch stretch = {reference, entries,
                           &g_array_index(reference->outlines, Outline, before)};
        sv_pool_for(sv_job_threads(job), count, 16, outline_range, &stretch);
        for (guint i = 0; i < count; i++) {
            add_names(reference, &entries[i], before + i + 1);
            has_any |= !entries[i].error;
            if (entries[i].error && !complaint)
                complaint = sv_error_describe(entries[i].error, entries[i].path);
        }
        if (!sv_job_checkpoint(job))
            return NULL;
    }
    if (!has_any)
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "cannot use the reference: %s",
                     complaint ? complaint : "it holds no molecule");
    return has_any ? g_steal_pointer(&reference) : NULL;
}

void sv_reference_free(SvReference *reference) {
    g_array_unref(reference->outlines);
    g_hash_table_unref(reference->names);
    g_free(reference);
}

// Counting from 1, or 0.
static guint find_by_name(const SvReference *reference, const SvEntry *entry) {
    g_auto(GStrv) names = names_of(entry);
    guint place = 0;
    for (char **name = names; *name && !place; name++)
        place = GPOINTER_TO_UINT(g_hash_table_lookup(reference->names, *name));
    return place;
}

void sv_reference_meet(SvReference *reference, const SvEntry *first) {
    reference->pairs_in_order = reference->is_one_file && !find_by_name(reference, first);
}

static const Outline *find_counterpart(const SvReference *reference, const SvEntry *entry) {
    guint count = reference->outlines->len;
    guint place = count == 1                  ? 1
                  : reference->pairs_in_order ? entry->number
                                              : find_by_name(reference, entry);
    return place && place <= count ? &g_array_index(reference->outlines, Outline, place - 1) : NULL;
}

static void list_missing(const Outline *from, const Outline *in, SvPairKind kind, GArray *pairs) {
    for (guint32 i = 0; i < from->bond_count; i++)
        if (!bsearch(&from->bonds[i], in->bonds, in->bond_count, sizeof(guint64), compare_bonds))
            g_array_append_vals(
                pairs, &(SvPair){{from->bonds[i] >> 32, (guint32)from->bonds[i]}, kind}, 1);
}

gboolean sv_reference_compare(const SvReference *reference, const SvEntry *entry, GArray *pairs,
                              GError **error) {
    const Outline *meant = find_counterpart(reference, entry);
    if (!meant || !meant->elements)
        return sv_fail(error, SV_ERROR_INPUT, "%s",
                       meant ? "its reference could not be read"
                             : "no one record of the reference has its name");
    g_auto(Outline) found = outline_of(entry->molecule, &reference->options);
    if (found.atom_count != meant->atom_count)
        return sv_fail(error, SV_ERROR_INPUT, "it has %u atoms, and its reference %u",
                       found.atom_count, meant->atom_count);
    for (guint32 i = 0; i < found.atom_count; i++)
        if (found.elements[i] != meant->elements[i])
            return sv_fail(error, SV_ERROR_INPUT, "its atom %u is %s, and that of its reference %s",
                           i + 1, sv_elements[found.elements[i]].symbol,
                           sv_elements[meant->elements[i]].symbol);
    list_missing(&found, meant, SV_PAIR_MADE, pairs);
    list_missing(meant, &found, SV_PAIR_BROKEN, pairs);
    return TRUE;
}
