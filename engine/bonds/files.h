// The files that a batch reads, and what xtb keeps beside them.
#pragma once

#include "engine/bonds/molecule.h"

typedef struct {
    char *path;
    gboolean was_found; // in a folder or by a pattern, rather than named
    GError *error;      // for a folder or a pattern that gave no file
} SvChemFile;

// An array of SvChemFile. A folder stands for the files of molecules in it and below it, and a
// pattern with * or ? for what it matches. Numbers in names are ordered by value.
GArray *sv_chem_files_list(char *const *operands);

// By its name: whether a folder is searched for it.
gboolean sv_chem_file_is_wanted(const char *path);
// Whether it is named .log or .out, as the output of many programs is.
gboolean sv_chem_file_is_log(const char *path);

// What the .CHRG and .UHF of a folder say.
typedef struct {
    gboolean has_charge;
    int charge, multiplicity;
} SvXtbState;

gboolean sv_xtb_state_read(const char *folder, SvXtbState *state, GError **error);
// Fills in what the molecule's own file did not say.
void sv_xtb_state_apply(const SvXtbState *state, SvMolecule *molecule);
