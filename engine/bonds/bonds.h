// The two jobs of the Molecules workbench. Both take SvBondsOptions.
#pragma once

#include "engine/bonds/perceive.h"
#include "engine/bonds/write.h"

// One molecule, for the window. Its snapshots are SvBondsSnapshot, and a step is a group of bonds,
// a pair, a blossom, a path or a conjugated system.
extern const SvSolver sv_bonds_solver;

typedef struct {
    SvMolecule *molecule;
    GError *fault;         // when there is no sound assignment; the atoms at fault are marked
    GPtrArray *structures; // as sv_kekule_list() gives them; NULL with a fault
    gboolean has_all_structures;
    GArray *rings; // the aromatic ones, as SvRing; NULL with a fault
} SvBondsAnswer;

// Files, streamed through all cores.
extern const SvSolver sv_bonds_batch_solver;

typedef struct {
    char **paths;
    SvChemFormat format;
    SvRingStyle rings;
    guint structures; // the most Kekulé structures to write of each molecule
    gboolean has_charge;
    int charge; // of every molecule, whatever its file says
} SvBondsBatch;

// A result is this byte and then text: a stretch of the output, or a line for standard error.
typedef enum { SV_BONDS_OUTPUT, SV_BONDS_COMPLAINT } SvBondsResultKind;

typedef struct {
    gsize records, failures, stripped, atoms, merged_atoms;
} SvBondsTally;
