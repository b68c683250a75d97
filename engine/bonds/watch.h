// Turns the steps of a perception into snapshots for the window.
#pragma once

#include "engine/bonds/ground.h"
#include "engine/bonds/system.h"

// A snapshot is this struct, then its atoms, then its bonds. The last has none, and stands for the
// answer.
typedef struct {
    char sentence[160];
    guint32 atom_count, bond_count;
    guint32 number;      // counting the snapshots from 1
    guint32 matrix_size; // 0 when there is no picture
    gboolean is_inverse;
    guint32 pivot_pixels[2]; // where the newest pair was, or SV_NOBODY
    guint8 picture[SV_TUTTE_PICTURE * SV_TUTTE_PICTURE];
    SvAtom atoms[];
} SvBondsSnapshot;

static inline SvBond *sv_bonds_snapshot_bonds(const SvBondsSnapshot *snapshot) {
    return (SvBond *)(snapshot->atoms + snapshot->atom_count);
}

struct SvBondsWatch {
    SvJob *job;
    const SvMolecule *molecule;
    const SvGround *ground;
    guint32 snapshot_count;
};

// All of these take a NULL watch. Those that show a step are FALSE to stop.
gboolean sv_watch_is_followed(const SvBondsWatch *watch);
gboolean sv_watch_connecting(SvBondsWatch *watch, const SvMolecule *molecule,
                             const SvContact *longest);
// Has the context show its steps on the molecule.
void sv_watch_matching(SvBondsWatch *watch, const SvMolecule *molecule, const SvGround *ground,
                       SvMatchContext *context);
void sv_watch_end(SvBondsWatch *watch, const char *sentence);
gboolean sv_watch_weighed(SvBondsWatch *watch, const SvMolecule *molecule,
                          const guint8 *extra_orders, const SvSystem *system);
