// Other Kekulé structures of a solved molecule: the same charges and pins, with double bonds moved.
#pragma once

#include "engine/bonds/matching.h"
#include "engine/bonds/molecule.h"

// Gives up to `most` structures, the molecule's own first, each as GBytes with an order for every
// bond. `is_all` tells whether there is no other; the search also ends after a fixed amount of
// work.
GPtrArray *sv_kekule_list(const SvMolecule *molecule, guint most, const SvMatchContext *context,
                          gboolean *is_all);

void sv_kekule_apply(SvMolecule *molecule, GBytes *structure);
