// The state of a Molecules tab, which its parts share.
#pragma once

#include "engine/bonds/build.h"
#include "engine/bonds/watch.h"
#include "ui/bonds/document.h"
#include "ui/bonds/paint.h"
#include "ui/table.h"
#include "ui/workbench.h"

typedef enum { SV_MOL_SELECT, SV_MOL_DRAW, SV_MOL_RING, SV_MOL_ERASE } SvMolTool;

// What a run found for a record. It holds until that record is edited.
typedef struct {
    SvMolecule *molecule;
    char *fault;
    GArray *rings;
    GPtrArray *structures;
    guint structure;
    gboolean has_all_structures;

} SvMolOutcome;

typedef struct {
    GtkWidget *section, *heading, *atom_rows, *bond_rows, *element, *charge, *order;
    GtkWidget *total, *mistake, *structure_row, *structure_label, *build_mistake;
    gboolean is_filling;
} SvMolPanel;

typedef struct {
    SvPage *page;
    SvCanvas *canvas, *matrix;
    SvTable *records;
    SvMolPanel panel;
    GtkWidget *element_choice, *ring_choice;
    SvBuildOptions build;

    guint record;
    GHashTable *outcomes;            // from a record's GBytes
    const SvBondsSnapshot *snapshot; // the step in sight, or NULL
    SvMolecule step;                 // that step's atoms and bonds
    SvMolecule *preview;             // while something is dragged
    gboolean was_flat;

    SvCamera camera, camera_at_press;
    GArray *selected; // atoms; two of them, when `bond_is_selected`
    gboolean bond_is_selected;
    SvPart hovered, pressed;
    SvRect region; // being selected, when it has a width
} SvMolBench;

const SvMolecule *sv_mol_bench_record(const SvMolBench *bench);
// The current record's, or NULL.
SvMolOutcome *sv_mol_bench_outcome(const SvMolBench *bench);
// The preview, the step, the answer or else the record.
const SvMolecule *sv_mol_bench_shown(const SvMolBench *bench);
void sv_mol_bench_refresh(SvMolBench *bench);
void sv_mol_bench_browse(SvMolBench *bench, int direction);

// editing.c. A change starts from a copy of the record, and its commit takes that over.
SvMolecule *sv_mol_edit_begin(const SvMolBench *bench);
void sv_mol_edit_commit(SvMolBench *bench, SvMolecule *molecule, const char *label);
void sv_mol_select(SvMolBench *bench, SvPart part, gboolean extends);
// The selected bond of a molecule, or SV_NOBODY.
guint32 sv_mol_selected_bond(const SvMolBench *bench, const SvMolecule *molecule);
// These act on the selection.
void sv_mol_set_element(SvMolBench *bench, guint element);
void sv_mol_pin_charge(SvMolBench *bench, gboolean is_pinned, int charge);
void sv_mol_pin_order(SvMolBench *bench, SvOrder order);
void sv_mol_delete(SvMolBench *bench);
void sv_mol_grow(SvMolBench *bench, guint element);
void sv_mol_add_ring(SvMolBench *bench, guint size, double x, double y);
// These on the whole record.
void sv_mol_add_hydrogens(SvMolBench *bench);
void sv_mol_tidy(SvMolBench *bench);

// input.c
void sv_mol_on_pointer(gpointer data, const SvPointer *pointer);
gboolean sv_mol_on_key(gpointer data, guint key, GdkModifierType modifiers);
GtkWidget *sv_mol_tool_options_new(SvMolBench *bench);

// view.c
GtkWidget *sv_mol_view_new(SvMolBench *bench);
void sv_mol_view_refresh(SvMolBench *bench);

// panel.c
void sv_mol_panel_add(SvMolBench *bench);
void sv_mol_panel_refresh(SvMolBench *bench);

// exports.c
extern const SvExport sv_mol_exports[];
