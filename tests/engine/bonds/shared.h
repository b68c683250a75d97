#pragma once

#include "engine/bonds/bonds.h"
#include "tests/support.h"

void add_matching_tests(void);
void add_chemistry_tests(void);
void add_format_tests(void);

SvMolecule *read_text(const char *text, const char *name);
SvMolecule *build_shape(const char *shape);
void perceive(SvMolecule *molecule);
char *write_text(SvMolecule *molecule, SvChemFormat format);
guint count_order(const SvMolecule *molecule, guint order);
