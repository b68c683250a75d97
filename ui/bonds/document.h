// The Molecules document: a file's records. It is a GPtrArray of GBytes, each holding a molecule
// that never changes, so an edit copies one record and shares the rest.
#pragma once

#include "engine/bonds/bonds.h"

static inline const SvMolecule *sv_mol_document_record(const GPtrArray *document, guint record) {
    return g_bytes_get_data(document->pdata[record], NULL);
}

// All three take over the molecule.
GBytes *sv_mol_record_new(SvMolecule *molecule);
GPtrArray *sv_mol_document_of(SvMolecule *molecule);
GPtrArray *sv_mol_document_with(const GPtrArray *document, guint record, SvMolecule *molecule);

// For SvWorkbench.
gboolean sv_mol_document_recognises(const char *name, GBytes *bytes);
gpointer sv_mol_document_read(const char *name, GBytes *bytes, GError **error);
gboolean sv_mol_document_read_beside(const char *path, gpointer document, GError **error);
gboolean sv_mol_document_comes_in_bulk(const char *path);
gpointer sv_mol_document_read_bulk(char *const *paths, GError **error);
GBytes *sv_mol_document_write(const char *name, gconstpointer document, GError **error);
gpointer sv_mol_document_create(void);
gboolean sv_mol_document_loses_nothing(const char *name, gconstpointer document);
const char *sv_mol_document_language(const char *name);
