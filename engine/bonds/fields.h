// The data items of an SDF record. Those named solvarium_... hold what a molfile has no place for.
#pragma once

#include "engine/bonds/lines.h"

gboolean sv_fields_read(SvLines *lines, SvMolecule *molecule);
void sv_fields_write(const SvMolecule *molecule, GString *out);

// A line on how missing hydrogens were judged, or NULL.
const char *sv_hydrogen_verdict_text(SvHydrogenVerdict verdict);
const char *sv_ending_text(SvEnding ending);
void sv_append_lattice(const SvMolecule *molecule, const char *before_flags, GString *out);
