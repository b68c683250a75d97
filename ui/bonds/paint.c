#include "ui/bonds/paint.h"

enum { MOST_SHAPES_ON_SCREEN = 1000, MOST_SHAPES_IN_EXPORT = 60000 };

SvColour sv_mol_colour_of_bond(const SvMolColours *colours, const SvBond *bond) {
    if (bond->flags & SV_BOND_IN_HAND)
        return colours->in_hand;
    if (bond->order == SV_ORDER_FORBIDDEN)
        return colours->ruled_out;
    if (bond->flags & SV_BOND_PINNED)
        return colours->ink;
    if (bond->order == SV_ORDER_UNDECIDED)
        return colours->waiting;
    gboolean is_multiple = bond->order == SV_ORDER_DOUBLE || bond->order == SV_ORDER_TRIPLE;
    return is_multiple && colours->shows_matching ? colours->settled : colours->stick;
}

const SvColour *sv_mol_colour_of_atom(const SvMolColours *colours, const SvAtom *atom) {
    return atom->flags & SV_ATOM_AT_FAULT  ? &colours->conflict
           : atom->flags & SV_ATOM_IN_HAND ? &colours->in_hand
           : atom->flags & SV_ATOM_WAITING ? &colours->waiting
                                           : NULL;
}

void sv_mol_paint(SvPaint *paint, const SvMolecule *molecule, const GArray *rings,
                  const SvCamera *camera, gboolean shows_matching) {
    const SvTheme *theme = &paint->theme;
    SvMolColours colours = {sv_theme_colour(theme, SV_ROLE_CANVAS),
                            sv_theme_colour(theme, SV_ROLE_INK),
                            sv_theme_colour(theme, SV_ROLE_SECONDARY),
                            sv_theme_colour(theme, SV_ROLE_IN_HAND),
                            sv_theme_colour(theme, SV_ROLE_WAITING),
                            sv_theme_colour(theme, SV_ROLE_SETTLED),
                            sv_theme_colour(theme, SV_ROLE_CONFLICT),
                            sv_theme_colour(theme, SV_ROLE_RULED_OUT),
                            shows_matching};
    g_auto(SvMolScene) scene = sv_mol_scene_make(molecule, rings, camera, paint->visible);
    if (scene.part_count <= (paint->is_export ? MOST_SHAPES_IN_EXPORT : MOST_SHAPES_ON_SCREEN))
        sv_mol_paint_shapes(paint, &scene, &colours);
    else
        sv_mol_paint_pixels(paint, &scene, &colours);
}
