// A model or a scene, as its text and what that reads as. Every edit is an edit of the text.
#pragma once

#include "engine/enps/editing.h"
#include "engine/enps/layout.h"

typedef struct {
    char *text;
    SvEnpsModel *model; // or
    SvEnpsScene *scene;
    SvEnpsLayout *layout; // the scene's, from the default seed
} SvEnpsDocument;

SvEnpsDocument *sv_enps_document_new(const char *text, GError **error);
SvEnpsDocument *sv_enps_document_ref(const SvEnpsDocument *document);
void sv_enps_document_unref(gpointer document);

// The workbench's calls of the same names.
gboolean sv_enps_recognises(const char *name, GBytes *bytes);
GBytes *sv_enps_gather(const char *path, GBytes *bytes, GError **error);
gpointer sv_enps_document_read(const char *name, GBytes *bytes, GError **error);
GBytes *sv_enps_document_write(const char *name, gconstpointer data, GError **error);
gpointer sv_enps_document_create(void);
const char *sv_enps_document_suffix(gconstpointer document);
gboolean sv_enps_loses_nothing(const char *name, gconstpointer document);
const char *sv_enps_source_language(const char *name);

// A scene with one robot that the document's model drives, wired by the usual names if it has them.
SvEnpsDocument *sv_enps_document_in_arena(const SvEnpsDocument *document);

// The window's own settings are kept in comments: "#@ plot x, y". One that is absent is "".
char *sv_enps_note_get(const char *text, const char *key);
void sv_enps_note_set(SvEnpsEdit *edit, const char *key, const char *value);
