// The two jobs of the Molecules workbench. Both take SvBondsOptions.
#pragma once

#include "engine/bonds/perceive.h"
#include "engine/bonds/review.h"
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

// Many records, streamed through all cores. Its answer is an SvBondsTally.
extern const SvSolver sv_bonds_batch_solver;

typedef enum {
    SV_BONDS_MOLECULES, // as text in the batch's format
    SV_BONDS_REPORT,  // a line for each: JSON in that format, and otherwise CSV without its header
    SV_BONDS_REVIEWS, // the same as structs
} SvBondsProduct;

typedef struct {
    char **paths;         // files, folders and patterns; or NULL, and then:
    GPtrArray *molecules; // of SvMolecule
    char *name;           // of the file that those came from
    SvBondsProduct product;
    SvChemFormat format;
    SvRingStyle rings;
    guint structures; // the most Kekulé structures to write of each molecule
    gboolean has_charge;
    int charge, multiplicity; // of every molecule, whatever its file says; the second may be 0
    char **reference;         // like `paths`, or NULL
    gboolean problems_only;
} SvBondsBatch;

// A result is this byte and then text: a stretch of the output, or lines for standard error. But
// where the product is reviews, the data of each result is a GPtrArray of SvReview.
typedef enum { SV_BONDS_OUTPUT, SV_BONDS_COMPLAINT } SvBondsResultKind;

typedef struct {
    gsize records, failures, stripped, unfinished, atoms, merged_atoms, passed_over;
    gsize statuses[SV_STATUS_COUNT]; // unless the product is molecules
} SvBondsTally;
