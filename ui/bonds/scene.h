// A molecule as the camera sees it: projected, sorted by depth, and ready to pick or to draw.
#pragma once

#include "engine/bonds/rings.h"
#include "ui/paint.h"

// Canvas units.
#define SV_ANGSTROM 48.0

// Orthographic. Its rows are the screen's right, up and towards the viewer.
typedef struct {
    SvVector rows[3], centre;
} SvCamera;

// Faces the molecule's widest side, or a drawing's plane.
SvCamera sv_camera_facing(const SvMolecule *molecule);
// In radians, about the screen's vertical and horizontal.
void sv_camera_turn(SvCamera *camera, double right, double down);
// x and y are the canvas's, and z grows towards the viewer.
SvVector sv_camera_project(const SvCamera *camera, SvVector position);
// The point under a place of the canvas, at the depth of `beside`.
SvVector sv_camera_unproject(const SvCamera *camera, double x, double y, SvVector beside);

SvColour sv_element_colour(guint element);
// Of its ball, in canvas units.
double sv_ball_radius(guint element);

typedef enum { SV_PART_NONE, SV_PART_ATOM, SV_PART_BOND, SV_PART_RING } SvPartKind;

typedef struct {
    SvPartKind kind;
    guint32 number;
} SvPart;

// The atom or bond nearest to the viewer at a place of the canvas.
SvPart sv_mol_scene_pick(const SvMolecule *molecule, const SvCamera *camera, double x, double y,
                         double slack);

typedef struct {
    const SvMolecule *molecule;
    const SvCamera *camera;
    const GArray *rings; // the aromatic ones, or NULL
    SvVector *points;    // of the atoms
    SvPart *parts;       // those in view, from back to front
    guint32 part_count;
    double nearest, furthest;
} SvMolScene;

SvMolScene sv_mol_scene_make(const SvMolecule *molecule, const GArray *rings,
                             const SvCamera *camera, SvRect view);
// Of all the balls.
SvRect sv_mol_scene_bounds(const SvMolecule *molecule, const SvCamera *camera);
void sv_mol_scene_clear(SvMolScene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvMolScene, sv_mol_scene_clear)

// How much of the canvas's colour distance mixes into something at that depth.
double sv_mol_scene_fog(const SvMolScene *scene, double depth);
