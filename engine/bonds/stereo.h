// Which atoms are alike, and which centres and double bonds have a configuration to write.
#pragma once

#include "engine/bonds/molecule.h"

typedef struct {
    guint64 *classes;      // equal for atoms that look the same from their bonds outwards
    guint8 *is_centre;     // for each atom
    guint8 *has_two_sides; // for each bond
} SvStereo;

// The aromatic flags must be set.
SvStereo sv_stereo_find(const SvMolecule *molecule, const SvAdjacency *graph);
void sv_stereo_clear(SvStereo *stereo);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvStereo, sv_stereo_clear)

// The unit vector along a bond. In a drawing, a wedge lifts it out of the plane.
SvVector sv_stereo_direction(const SvMolecule *molecule, guint32 number, guint32 from);
