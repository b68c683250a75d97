#include "engine/bonds/feed.h"

#include "kernels/runtime/pool.h"

// For each thread. A long file stays open until its turn, so few are opened at once.
enum {
    STRETCH_BYTES = 1 << 19,
    STRETCH_ATOMS = 1 << 14,
    FILES_AT_ONCE = 128,
    MOST_FILES_AT_ONCE = 256
};

typedef struct {
    const SvChemFile *file;
    SvXtbState state;
    SvRecords *records; // while some are still to be taken
    GArray *entries;    // those that are waiting
    guint count;        // of records so far
    gboolean is_passed_over;
} Source;

struct SvFeed {
    int threads;
    GArray *entries, *records;
    guint next; // the first file not yet opened, or molecule not yet copied
    GArray *files;
    Source *sources;
    guint source_count, next_source, passed_over;
    const GPtrArray *molecules;
    const char *name;
};

static void clear_entry(gpointer data) {
    SvEntry *entry = data;
    sv_molecule_free(entry->molecule);
    g_clear_error(&entry->error);
}

static SvFeed *new_feed(int threads) {
    SvFeed *feed = g_new(SvFeed, 1);
    *feed = (SvFeed){MIN(threads, 64), g_array_new(FALSE, FALSE, sizeof(SvEntry)),
                     g_array_new(FALSE, FALSE, sizeof(SvRecord))};
    g_array_set_clear_func(feed->entries, clear_entry);
    return feed;
}

SvFeed *sv_feed_of_files(char *const *operands, int threads) {
    SvFeed *feed = new_feed(threads);
    feed->files = sv_chem_files_list(operands);
    feed->sources = g_new(Source, MOST_FILES_AT_ONCE);
    return feed;
}

SvFeed *sv_feed_of_molecules(const GPtrArray *molecules, const char *name, int threads) {
    SvFeed *feed = new_feed(threads);
    feed->molecules = molecules;
    feed->name = name;
    return feed;
}

static void close_source(Source *source) {
    g_clear_pointer(&source->records, sv_records_free);
    g_array_set_clear_func(source->entries, clear_entry);
    g_array_unref(source->entries);
}

void sv_feed_free(SvFeed *feed) {
    for (guint i = feed->next_source; i < feed->source_count; i++)
        close_source(&feed->sources[i]);
    g_array_unref(feed->entries);
    g_array_unref(feed->records);
    g_clear_pointer(&feed->files, g_array_unref);
    g_free(feed->sources);
    g_free(feed);
}

void sv_entry_read(SvEntry *entry) {
    if (!entry->record)
        return;
    entry->molecule = sv_record_read(g_steal_pointer(&entry->record), &entry->error);
    if (!entry->molecule)
        return;
    sv_xtb_state_apply(&entry->state, entry->molecule);
    if (entry->names_file && !entry->molecule->file)
        entry->molecule->file = g_strdup(entry->path);
}

SvMolecule *sv_entry_take_molecule(SvEntry *entry) {
    sv_entry_read(entry);
    SvMolecule *molecule =
        entry->molecule ? g_steal_pointer(&entry->molecule) : sv_molecule_unreadable(entry->error);
    g_free(molecule->file);
    molecule->file = g_strdup(entry->path);
    sv_molecule_trim(molecule);
    return molecule;
}

// Takes over the error, which ends the file.
static void add_failure(Source *source, GError *error) {
    SvEntry entry = {source->file->path, source->count + 1, .error = error};
    g_array_append_val(source->entries, entry);
    g_clear_pointer(&source->records, sv_records_free);
}

// The new entries point into `records`.
static void cut_stretch(Source *source, gsize bytes, GArray *records) {
    GError *error = NULL;
    if (!sv_records_take(source->records, bytes, records, &error)) {
        add_failure(source, error);
        return;
    }
    for (guint i = 0; i < records->len; i++) {
        const SvRecord *record = &g_array_index(records, SvRecord, i);
        SvEntry entry = {source->file->path, ++source->count, record->line + 1,
                         .record = record,   source->state,   source->file->was_found};
        g_array_append_val(source->entries, entry);
    }
    if (!records->len)
        g_clear_pointer(&source->records, sv_records_free);
}

// Such as a queue's log, or xtb's trajectory. An empty one is a run that never began.
static gboolean is_other_log(const Source *source, const GError *error) {
    return source->file->was_found && sv_chem_file_is_log(source->file->path) &&
           (error ? error->code == SV_ERROR_UNSUPPORTED
                  : !sv_chem_format_is_calculation(sv_records_format(source->records)));
}

// The state of the folder last looked at, since most files share theirs with the one before.
typedef struct {
    char *folder;
    SvXtbState state;
    GError *error;
} Beside;

static gboolean look_beside(Beside *beside, Source *source, GError **error) {
    if (g_str_equal(source->file->path, "-") ||
        sv_chem_format_is_calculation(sv_records_format(source->records)))
        return TRUE;
    g_autofree char *folder = g_path_get_dirname(source->file->path);
    if (g_strcmp0(folder, beside->folder) != 0) {
        g_clear_error(&beside->error);
        sv_xtb_state_read(folder, &beside->state, &beside->error);
        g_free(beside->folder);
        beside->folder = g_steal_pointer(&folder);
    }
    source->state = beside->state;
    *error = beside->error ? g_error_copy(beside->error) : NULL;
    return !beside->error;
}

static void open_source(Source *source, Beside *beside, GArray *records) {
    g_autoptr(GError) error = source->file->error ? g_error_copy(source->file->error) : NULL;
    source->entries = g_array_new(FALSE, FALSE, sizeof(SvEntry));
    source->records = error ? NULL : sv_records_open(source->file->path, &error);
    source->is_passed_over = is_other_log(source, error);
    if (!source->is_passed_over && (error || !look_beside(beside, source, &error))) {
        add_failure(source, g_steal_pointer(&error));
    } else if (source->is_passed_over) {
        g_clear_pointer(&source->records, sv_records_free);
    } else if (sv_records_come_at_once(source->records)) {
        cut_stretch(source, G_MAXSIZE, records);
        for (guint i = 0; i < source->entries->len; i++)
            sv_entry_read(&g_array_index(source->entries, SvEntry, i));
        g_clear_pointer(&source->records, sv_records_free);
    }
}

static void open_range(void *sources, size_t begin, size_t end, int worker) {
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(SvRecord));
    Beside beside = {};
    for (size_t i = begin; i < end; i++)
        open_source((Source *)sources + i, &beside, records);
    g_free(beside.folder);
    g_clear_error(&beside.error);
}

static gboolean open_more(SvFeed *feed) {
    guint most = MIN(FILES_AT_ONCE * feed->threads, MOST_FILES_AT_ONCE);
    feed->source_count = MIN(feed->files->len - feed->next, most);
    feed->next_source = 0;
    for (guint i = 0; i < feed->source_count; i++)
        feed->sources[i] = (Source){&g_array_index(feed->files, SvChemFile, feed->next++)};
    sv_pool_for(feed->threads, feed->source_count, 1 + feed->source_count / (8 * feed->threads),
                open_range, feed->sources);
    return feed->source_count > 0;
}

// Either the files that have been read, up to a long one, or one stretch of that.
static void take_from_files(SvFeed *feed) {
    while (feed->next_source < feed->source_count || (!feed->entries->len && open_more(feed))) {
        Source *source = &feed->sources[feed->next_source];
        if (source->records && feed->entries->len)
            return;
        if (source->records)
            cut_stretch(source, (gsize)STRETCH_BYTES * feed->threads, feed->records);
        g_array_append_vals(feed->entries, source->entries->data, source->entries->len);
        g_array_set_size(source->entries, 0);
        if (source->records)
            return;
        feed->passed_over += source->is_passed_over;
        close_source(source);
        feed->next_source++;
    }
}

static void take_from_molecules(SvFeed *feed) {
    for (gsize atoms = 0;
         feed->next < feed->molecules->len && atoms < (gsize)STRETCH_ATOMS * feed->threads;) {
        const SvMolecule *molecule = feed->molecules->pdata[feed->next++];
        SvEntry entry = {molecule->file ? molecule->file : feed->name, feed->next};
        if (molecule->unreadable && !molecule->atom_count)
            sv_error_set(&entry.error, SV_ERROR_INPUT, (SvPlace){}, "%s", molecule->unreadable);
        else
            entry.molecule = sv_molecule_copy(molecule);
        g_array_append_val(feed->entries, entry);
        atoms += molecule->atom_count + 1;
    }
}

guint sv_feed_take(SvFeed *feed, SvEntry **entries) {
    g_array_set_size(feed->entries, 0);
    (feed->files ? take_from_files : take_from_molecules)(feed);
    *entries = (SvEntry *)feed->entries->data;
    return feed->entries->len;
}

static void read_range(void *entries, size_t begin, size_t end, int worker) {
    for (size_t i = begin; i < end; i++)
        sv_entry_read((SvEntry *)entries + i);
}

guint sv_feed_take_read(SvFeed *feed, SvEntry **entries) {
    guint count = sv_feed_take(feed, entries);
    sv_pool_for(feed->threads, count, 1 + count / (8 * feed->threads), read_range, *entries);
    return count;
}

gboolean sv_feed_is_one_file(const SvFeed *feed) {
    if (feed->files)
        return feed->files->len == 1;
    const SvMolecule *first = feed->molecules->pdata[0],
                     *last = feed->molecules->pdata[feed->molecules->len - 1];
    return g_strcmp0(first->file, last->file) == 0;
}

double sv_feed_share(const SvFeed *feed) {
    if (!feed->files)
        return (double)feed->next / feed->molecules->len;
    guint done = feed->next - feed->source_count + feed->next_source;
    return feed->files->len > 1 ? (double)done / feed->files->len : -1;
}

guint sv_feed_passed_over(const SvFeed *feed) {
    return feed->passed_over;
}
