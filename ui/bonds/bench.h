// The state of a Molecules tab, which its parts share.
#pragma once

#include "engine/bonds/build.h"
#include "engine/bonds/watch.h"
#include "ui/bonds/document.h"
#include "ui/bonds/paint.h"
#include "ui/bonds/report.h"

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
    GtkWidget *review_section, *review;
    GtkWidget *total, *multiplicity, *mistake, *structure_row, *structure_label, *build_mistake;
    gboolean is_filling;
} SvMolPanel;

typedef struct {
    SvPage *page;
    SvCanvas *canvas, *matrix;
    SvMolReport report;
    SvMolPanel panel;
    GtkWidget *element_choice, *ring_choice;
    SvBuildOptions build;

    guint record;
    GHashTable *outcomes;            // from a record's GBytes
    const SvBondsSnapshot *snapshot; // the step in sight, or NULL
    SvMolecule step;                 // that step's atoms and bonds
    SvMolecule *preview;             // while something is dragged
    GBytes *frozen;                  // a copy of a huge molecule in sight, for the canvas's thread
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
SvMolOutcome *sv_mol_bench_outcome_of(const SvMolBench *bench, guint record);
// The preview, the step, the answer or else the record.
const SvMolecule *sv_mol_bench_shown(const SvMolBench *bench);
void sv_mol_bench_refresh(SvMolBench *bench);
void sv_mol_bench_choose_record(SvMolBench *bench, guint record);
gboolean sv_mol_bench_is_in_report(const SvMolBench *bench);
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

// report.c
GtkWidget *sv_mol_report_new(SvMolBench *bench);
void sv_mol_report_refresh(SvMolBench *bench);
// NULL when the record has not been checked as it is now.
const SvReview *sv_mol_report_review(const SvMolBench *bench, guint record);
const char *sv_mol_status_label(SvStatus status);

// checking.c
SvJob *sv_mol_check_start(SvMolBench *bench, const SvJobOptions *common, gconstpointer options);
void sv_mol_check_describe(const SvMolBench *bench, SvRecipe *recipe);
void sv_mol_check_take_result(gpointer self, GBytes *result);
// Sets the Result row and the sentence.
void sv_mol_check_tell(const SvMolBench *bench);
void sv_mol_check_show_figures(const SvMolBench *bench);

// examples.c
extern const SvExample sv_mol_examples[];
void sv_mol_draw_card(SvPaint *paint);

// exports.c
extern const SvExport sv_mol_exports[];
