// Drawing a scene as balls and sticks.
#pragma once

#include "ui/bonds/scene.h"

typedef struct {
    SvColour canvas, ink, stick, in_hand, waiting, settled, conflict, ruled_out;
    gboolean shows_matching; // multiple bonds are drawn as settled
} SvMolColours;

static inline SvColour sv_mol_mix(SvColour from, SvColour to, double share) {
    return (SvColour){from.red + (to.red - from.red) * share,
                      from.green + (to.green - from.green) * share,
                      from.blue + (to.blue - from.blue) * share};
}

SvColour sv_mol_colour_of_bond(const SvMolColours *colours, const SvBond *bond);
// The colour of an atom's state, or NULL.
const SvColour *sv_mol_colour_of_atom(const SvMolColours *colours, const SvAtom *atom);

// Draws what is in view, in whichever of the two ways below suits its size. `rings` may be NULL.
void sv_mol_paint(SvPaint *paint, const SvMolecule *molecule, const GArray *rings,
                  const SvCamera *camera, gboolean shows_matching);

// With cairo's shapes.
void sv_mol_paint_shapes(SvPaint *paint, const SvMolScene *scene, const SvMolColours *colours);
// Straight into pixels, without labels: some fifty times as many parts in a frame.
void sv_mol_paint_pixels(SvPaint *paint, const SvMolScene *scene, const SvMolColours *colours);
