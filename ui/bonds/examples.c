// The examples, and the picture on the start page.
#include "ui/bonds/bench.h"

static SvMolecule *build(const char *shape) {
    SvBuildOptions options;
    sv_build_parse(shape, &options, NULL);
    return sv_build_molecule(&options, NULL);
}

static gpointer make_tube(void) {
    return sv_mol_document_of(build("tube:6,6,19.6"));
}

static gpointer make_c60(void) {
    return sv_mol_document_of(build("fullerene:1,1"));
}

static gpointer make_c140(void) {
    return sv_mol_document_of(build("fullerene:2,1"));
}

static gpointer make_triangulene(void) {
    return sv_mol_document_of(build("triangle:4"));
}

static gpointer make_large_cage(void) {
    return sv_mol_document_of(build("fullerene:13,13"));
}

void sv_mol_draw_card(SvPaint *paint) {
    g_autoptr(SvMolecule) molecule = build("fullerene:1,1");
    sv_perceive(molecule, &(SvPerception){&(SvBondsOptions){}}, NULL);
    SvCamera camera = sv_camera_facing(molecule);
    SvRect card = paint->visible, bounds = sv_mol_scene_bounds(molecule, &camera);
    double scale = MIN(card.width / bounds.width, card.height / bounds.height);
    SvPaint inner;
    cairo_save(paint->cr);
    cairo_translate(paint->cr, card.x + card.width / 2, card.y + card.height / 2);
    cairo_scale(paint->cr, scale, scale);
    sv_paint_begin(&inner, paint->cr, &paint->theme, paint->scale * scale, bounds);
    sv_mol_paint(&inner, molecule, NULL, &camera, TRUE);
    sv_paint_end(&inner);
    cairo_restore(paint->cr);
}

const SvExample sv_mol_examples[] = {
    {N_("Nanotube by Rabin–Vazirani"), "nanotube.sdf", 6, "method=tutte", make_tube},
    {N_("Imatinib"), "imatinib.xyz", 2},
    {N_("Buckminsterfullerene"), "c60.sdf", 3, "skip-sweep=yes", make_c60},
    {N_("Six Medicines"), "medicines.xyz", 2},
    {N_("Augmenting Paths on C140"), "c140.sdf", 5, "skip-sweep=yes", make_c140},
    {N_("A Flake with No Perfect Matching"), "triangulene.sdf", 2, "method=tutte",
     make_triangulene},
    {N_("A Cage of 10,140 Atoms"), "c10140.sdf", 300, NULL, make_large_cage},
    {NULL},
};
