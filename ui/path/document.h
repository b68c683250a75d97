// The Paths workbench's document and its files.
#pragma once

#include "engine/path/world.h"

typedef struct {
    SvPathWorld *world; // always with a start and a goal
    // The file lacked them, and the user has not touched those that were picked, so they are not
    // saved.
    gboolean has_picked_start, has_picked_goal;
} SvPathDocument;

static inline gboolean sv_path_document_has_own_ends(const SvPathDocument *document) {
    return !document->has_picked_start || !document->has_picked_goal;
}

// Takes over the world.
SvPathDocument *sv_path_document_new(SvPathWorld *world);
SvPathDocument *sv_path_document_copy(const SvPathDocument *document);
void sv_path_document_free(gpointer document);
// A copy of the world, in which picked ends stay only if there is nothing else to reach.
SvPathWorld *sv_path_document_to_check(const SvPathDocument *document);

gboolean sv_path_document_recognises(const char *name, GBytes *bytes);
GBytes *sv_path_document_gather(const char *path, GBytes *bytes, GError **error);
gpointer sv_path_document_read(const char *name, GBytes *bytes, GError **error);
gboolean sv_path_document_fits(const char *name, gconstpointer data);
gboolean sv_path_document_loses_nothing(const char *name, gconstpointer document);
GBytes *sv_path_document_write(const char *name, gconstpointer data, GError **error);
