// The Paths workbench's document and its files.
#pragma once

#include "engine/path/world.h"

typedef struct {
    SvPathWorld *world; // always with a start and a goal
    // The file had neither, and the user has not touched those that were picked, so they are not
    // saved.
    gboolean has_picked_ends;
} SvPathDocument;

// Takes over the world.
SvPathDocument *sv_path_document_new(SvPathWorld *world);
SvPathDocument *sv_path_document_copy(const SvPathDocument *document);
void sv_path_document_free(gpointer document);

gboolean sv_path_document_recognises(const char *name, GBytes *bytes);
GBytes *sv_path_document_gather(const char *path, GBytes *bytes, GError **error);
gpointer sv_path_document_read(const char *name, GBytes *bytes, GError **error);
gboolean sv_path_document_fits(const char *name, gconstpointer data);
gboolean sv_path_document_loses_nothing(const char *name, gconstpointer document);
GBytes *sv_path_document_write(const char *name, gconstpointer data, GError **error);
