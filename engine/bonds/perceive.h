// From atoms to bonds, orders and charges. docs/bonds.md describes the method.
#pragma once

#include "engine/bonds/contacts.h"
#include "engine/bonds/matching.h"

typedef enum { SV_BONDS_METHOD_AUTO, SV_BONDS_METHOD_TUTTE } SvBondsMethod;
typedef enum { SV_HYDROGENS_AUTO, SV_HYDROGENS_PRESENT, SV_HYDROGENS_ABSENT } SvHydrogenMode;

typedef struct {
    SvBondsMethod method;
    SvHydrogenMode hydrogens;
    gboolean keep_bonds, skip_sweep, coordinate_bonds, use_pdb_cell;
} SvBondsOptions;

extern const SvOptionTable sv_bonds_option_table;

typedef struct SvBondsWatch SvBondsWatch;

typedef struct {
    const SvBondsOptions *options;
    SvJob *job;             // may be NULL
    gboolean on_job_thread; // only then are the pool, the GPU, phases and pauses used
    SvBondsWatch *watch;    // may be NULL
} SvPerception;

// Rewrites the molecule's bonds and charges, keeping its pins. On failure the atoms at fault are
// marked, and FALSE with no error means that it was stopped.
gboolean sv_perceive(SvMolecule *molecule, const SvPerception *how, GError **error);

// Only which atoms are bonded. An atom with too many neighbours keeps the nearest, and is no
// failure.
gboolean sv_perceive_neighbours(SvMolecule *molecule, const SvBondsOptions *options,
                                GError **error);

// A whole perception in two halves, so that one search between them can find the contacts of many
// molecules. The second frees the contacts and what the first gave.
SvAtom *sv_perceive_begin(SvMolecule *molecule, const SvBondsOptions *options);
gboolean sv_perceive_finish(SvMolecule *molecule, SvAtom *before, SvContacts *contacts,
                            const SvPerception *how, GError **error);

void sv_perception_begin_phase(const SvPerception *how, const char *name);
