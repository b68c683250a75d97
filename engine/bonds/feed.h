// The records of many files as one sequence, a stretch at a time. Short files and calculations are
// read side by side on the pool; a long file is streamed.
#pragma once

#include "engine/bonds/files.h"
#include "engine/bonds/records.h"

// A record, or a file that gave none. After sv_entry_read() it has a molecule or an error.
typedef struct {
    const char *path;
    guint number; // in its file, from 1
    guint line;   // from 1, or 0
    SvMolecule *molecule;
    GError *error;
    // Until it is read:
    const SvRecord *record;
    SvXtbState state;
    gboolean names_file;
} SvEntry;

typedef struct SvFeed SvFeed;

// Of files, folders and patterns, as sv_chem_files_list() takes them.
SvFeed *sv_feed_of_files(char *const *operands, int threads);
// Of copies of these molecules, which must outlive the feed. `name` is for those without a file.
SvFeed *sv_feed_of_molecules(const GPtrArray *molecules, const char *name, int threads);
void sv_feed_free(SvFeed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvFeed, sv_feed_free)

// The next entries, which last until the next call, and how many there are: 0 at the end. Their
// molecules and errors may be taken over.
guint sv_feed_take(SvFeed *feed, SvEntry **entries);
// The same, all of them read.
guint sv_feed_take_read(SvFeed *feed, SvEntry **entries);

// On any thread, and as often as you like.
void sv_entry_read(SvEntry *entry);

// An entry's molecule, or else one without atoms that tells why it could not be read. Either
// names its file.
SvMolecule *sv_entry_take_molecule(SvEntry *entry);

gboolean sv_feed_is_one_file(const SvFeed *feed);
// How much has been taken, or a negative number when that is not known.
double sv_feed_share(const SvFeed *feed);
// The logs in a folder that were neither Gaussian's nor ORCA's.
guint sv_feed_passed_over(const SvFeed *feed);
