// What was decided on slender evidence, or is sound but unexpected.
#pragma once

#include "engine/bonds/reference.h"

// Appends an SvPair for each bond that was nearly too long, and each contact that nearly was a
// bond.
void sv_close_calls_find_pairs(const SvMolecule *molecule, GArray *pairs);

// Appends the other doubts about a solved molecule, each after "; " unless `out` is empty.
void sv_close_calls_describe(const SvMolecule *molecule, GString *out);
