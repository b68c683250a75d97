// Ideal carbon structures, as atoms alone: finding their bonds is the solver's work.
#pragma once

#include "engine/bonds/molecule.h"
#include "engine/core/options.h"

typedef enum {
    SV_BUILD_RING,      // CnHn with n atoms
    SV_BUILD_FLAKE,     // a parallelogram of n by m rings
    SV_BUILD_HEXAGON,   // n rings on a side
    SV_BUILD_TRIANGLE,  // n rings on a side; it has no perfect matching
    SV_BUILD_TUBE,      // (n,m), `length` angstroms long
    SV_BUILD_FULLERENE, // the Goldberg polyhedron (n,m), with 20(n² + nm + m²) atoms
} SvBuildShape;

typedef struct {
    SvBuildShape shape;
    gint64 n, m;
    double length;
} SvBuildOptions;

extern const SvOptionTable sv_build_option_table;

SvMolecule *sv_build_molecule(const SvBuildOptions *options, GError **error);

// "tube:10,10,40": the shape's name, then n, m and the length, as far as they are given.
gboolean sv_build_parse(const char *text, SvBuildOptions *options, GError **error);
