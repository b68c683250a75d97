// Writing molecules.
#pragma once

#include "engine/bonds/records.h"

// By default SDF and CML have Kekulé bonds, and MOL2 and SMILES aromatic ones.
typedef enum { SV_RINGS_AS_USUAL, SV_RINGS_KEKULE, SV_RINGS_AROMATIC } SvRingStyle;

// What comes before the first record of a file, and after the last.
const char *sv_write_opening(SvChemFormat format);
const char *sv_write_closing(SvChemFormat format);

// Appends one record, in any format but PDB. It may set the molecule's aromatic flags.
gboolean sv_write_molecule(SvMolecule *molecule, SvChemFormat format, SvRingStyle rings,
                           GString *out, GError **error);

// The writers of each format. `aromatic` says that the flags are set and are to be used.
void sv_write_sdf(const SvMolecule *molecule, gboolean aromatic, GString *out);
void sv_write_mol2(const SvMolecule *molecule, const SvAdjacency *graph, gboolean aromatic,
                   GString *out);
void sv_write_smiles(const SvMolecule *molecule, const SvAdjacency *graph, gboolean aromatic,
                     GString *out);

// These write at `to`, right-justified in `width`, and give the end. printf would take most of the
// time of a batch.
char *sv_put_integer(char *to, int width, guint32 value);
// With four decimals.
char *sv_put_coordinate(char *to, int width, double value);
