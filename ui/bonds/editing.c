// The selection, and the edits that act on it.
#include "engine/bonds/edit.h"
#include "engine/bonds/tidy.h"
#include "ui/bonds/bench.h"

static guint32 selected_atom(const SvMolBench *bench, guint place) {
    return g_array_index(bench->selected, guint32, place);
}

// Atoms that a run merged are gone from its answer, whose numbers the selection has.
SvMolecule *sv_mol_edit_begin(const SvMolBench *bench) {
    const SvMolecule *shown = sv_mol_bench_shown(bench), *record = sv_mol_bench_record(bench);
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    return sv_molecule_copy(outcome && shown->atom_count < record->atom_count ? outcome->molecule
                                                                              : record);
}

void sv_mol_edit_commit(SvMolBench *bench, SvMolecule *molecule, const char *label) {
    sv_edit_finish(molecule);
    sv_page_commit(bench->page,
                   sv_mol_document_with(sv_page_document(bench->page), bench->record, molecule),
                   label, SV_EDIT_PLAIN);
}

// A molecule that was solved is solved again at once, around the change.
static void commit_and_solve(SvMolBench *bench, SvMolecule *molecule, const char *label) {
    gboolean was_solved = sv_mol_bench_outcome(bench) != NULL;
    sv_mol_edit_commit(bench, molecule, label);
    if (was_solved)
        sv_page_restart(bench->page, TRUE);
}

void sv_mol_select(SvMolBench *bench, SvPart part, gboolean extends) {
    if (!extends || part.kind == SV_PART_BOND)
        g_array_set_size(bench->selected, 0);
    guint place = 0;
    while (place < bench->selected->len && selected_atom(bench, place) != part.number)
        place++;
    if (part.kind == SV_PART_BOND)
        g_array_append_vals(bench->selected, sv_mol_bench_shown(bench)->bonds[part.number].atoms,
                            2);
    else if (part.kind == SV_PART_ATOM && place < bench->selected->len)
        g_array_remove_index(bench->selected, place);
    else if (part.kind == SV_PART_ATOM)
        g_array_append_val(bench->selected, part.number);
    bench->bond_is_selected = part.kind == SV_PART_BOND;
    sv_mol_bench_refresh(bench);
}

guint32 sv_mol_selected_bond(const SvMolBench *bench, const SvMolecule *molecule) {
    return bench->selected->len == 2
               ? sv_edit_find_bond(molecule, selected_atom(bench, 0), selected_atom(bench, 1))
               : SV_NOBODY;
}

void sv_mol_set_element(SvMolBench *bench, guint element) {
    if (!bench->selected->len || bench->bond_is_selected)
        return;
    SvMolecule *molecule = sv_mol_edit_begin(bench);
    for (guint i = 0; i < bench->selected->len; i++) {
        SvAtom *atom = &molecule->atoms[selected_atom(bench, i)];
        *atom = (SvAtom){atom->position, element};
    }
    commit_and_solve(bench, molecule, _("Change Element"));
}

void sv_mol_pin_charge(SvMolBench *bench, gboolean is_pinned, int charge) {
    if (!bench->selected->len || bench->bond_is_selected || ABS(charge) > SV_MOST_CHARGE)
        return;
    SvMolecule *molecule = sv_mol_edit_begin(bench);
    for (guint i = 0; i < bench->selected->len; i++)
        sv_edit_pin_charge(molecule, selected_atom(bench, i), is_pinned, charge);
    commit_and_solve(bench, molecule, is_pinned ? _("Pin Charge") : _("Free Charge"));
}

// Two selected atoms without a bond get one.
void sv_mol_pin_order(SvMolBench *bench, SvOrder order) {
    if (bench->selected->len != 2 || selected_atom(bench, 0) == selected_atom(bench, 1))
        return;
    SvMolecule *molecule = sv_mol_edit_begin(bench);
    guint32 bond = sv_edit_join(molecule, selected_atom(bench, 0), selected_atom(bench, 1));
    sv_edit_pin_bond(molecule, bond, order);
    if (order == SV_ORDER_UNDECIDED && !molecule->lists_bonds && bench->bond_is_selected)
        sv_edit_remove_bond(molecule, bond);
    else if (order == SV_ORDER_UNDECIDED && !molecule->is_flat && !bench->bond_is_selected)
        molecule->bonds[bond].flags = SV_BOND_PINNED;
    bench->bond_is_selected = TRUE;
    commit_and_solve(bench, molecule, order == SV_ORDER_UNDECIDED ? _("Free Bond") : _("Pin Bond"));
}

// In space the distances would bring a deleted bond back, so it is forbidden instead.
void sv_mol_delete(SvMolBench *bench) {
    if (bench->bond_is_selected && !sv_mol_bench_record(bench)->is_flat) {
        sv_mol_pin_order(bench, SV_ORDER_FORBIDDEN);
        return;
    }
    if (!bench->selected->len)
        return;
    SvMolecule *molecule = sv_mol_edit_begin(bench);
    g_autofree guint8 *marks = g_new0(guint8, molecule->atom_count);
    for (guint i = 0; i < bench->selected->len && !bench->bond_is_selected; i++)
        marks[selected_atom(bench, i)] = TRUE;
    guint32 bond = bench->bond_is_selected ? sv_mol_selected_bond(bench, molecule) : SV_NOBODY;
    if (bond != SV_NOBODY)
        sv_edit_remove_bond(molecule, bond);
    sv_molecule_remove_atoms(molecule, marks);
    g_array_set_size(bench->selected, 0);
    bench->bond_is_selected = FALSE;
    sv_mol_edit_commit(bench, molecule, _("Delete"));
}

void sv_mol_grow(SvMolBench *bench, guint element) {
    SvMolecule *molecule = sv_mol_edit_begin(bench);
    guint32 from =
        bench->selected->len ? selected_atom(bench, bench->selected->len - 1) : SV_NOBODY;
    SvVector position = bench->camera.centre;
    if (from != SV_NOBODY) {
        double length = molecule->is_flat
                            ? SV_DRAWN_BOND
                            : sv_bond_lengths(molecule->atoms[from].element, element).single;
        position = sv_vector_step(molecule->atoms[from].position,
                                  sv_roomiest_direction(sv_mol_bench_shown(bench), from), length);
    }
    guint32 atom = sv_edit_place_atom(molecule, element, position);
    if (from != SV_NOBODY && from != atom)
        sv_edit_join(molecule, from, atom);
    sv_mol_edit_commit(bench, molecule, _("Add Atom"));
    sv_mol_select(bench, (SvPart){SV_PART_ATOM, atom}, FALSE);
}

// Fused onto the selected bond, hung on the selected atom, or else around a place of the canvas.
void sv_mol_add_ring(SvMolBench *bench, guint size, double x, double y) {
    SvMolecule *molecule = sv_mol_edit_begin(bench);
    const SvCamera *camera = &bench->camera;
    if (bench->bond_is_selected && selected_atom(bench, 0) != selected_atom(bench, 1)) {
        sv_edit_fuse_ring(molecule, size,
                          sv_edit_join(molecule, selected_atom(bench, 0), selected_atom(bench, 1)),
                          camera->rows[2]);
    } else if (bench->selected->len == 1) {
        guint32 from = selected_atom(bench, 0);
        SvVector away = sv_roomiest_direction(sv_mol_bench_shown(bench), from);
        SvVector corner = sv_vector_step(molecule->atoms[from].position, away, SV_DRAWN_BOND);
        SvVector normal = sv_vector_unit(
            sv_vector_step(camera->rows[2], away, -sv_vector_dot(camera->rows[2], away)));
        sv_edit_add_ring(molecule, size,
                         sv_vector_step(corner, away, SV_DRAWN_BOND / (2 * sin(G_PI / size))),
                         sv_vector_scale(away, -1), normal);
        sv_edit_join(molecule, from, sv_edit_place_atom(molecule, SV_C, corner));
    } else {
        sv_edit_add_ring(molecule, size, sv_camera_unproject(camera, x, y, camera->centre),
                         camera->rows[1], camera->rows[2]);
    }
    sv_mol_edit_commit(bench, molecule, _("Add Ring"));
    sv_mol_select(bench, (SvPart){SV_PART_NONE}, FALSE);
}

// The answer in sight, or one found now. Without one, a run shows why.
static SvMolecule *solved_copy(SvMolBench *bench) {
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    if (outcome && !outcome->fault)
        return sv_molecule_copy(outcome->molecule);
    SvBondsOptions options = *(const SvBondsOptions *)sv_page_options(bench->page);
    options.method = SV_BONDS_METHOD_AUTO;
    g_autoptr(SvMolecule) molecule = sv_molecule_copy(sv_mol_bench_record(bench));
    if (sv_perceive(molecule, &(SvPerception){&options}, NULL))
        return g_steal_pointer(&molecule);
    sv_page_restart(bench->page, TRUE);
    return NULL;
}

void sv_mol_add_hydrogens(SvMolBench *bench) {
    g_autoptr(SvMolecule) molecule = solved_copy(bench);
    if (!molecule)
        return;
    guint32 before = molecule->atom_count;
    sv_add_hydrogens(molecule);
    if (molecule->atom_count == before) {
        sv_page_toast(bench->page, _("No hydrogens are missing"));
        return;
    }
    molecule->verdict = SV_HYDROGENS_UNJUDGED;
    molecule->knows_resonance = FALSE;
    commit_and_solve(bench, g_steal_pointer(&molecule), _("Add Hydrogens"));
}

// A drawing can be tidied even when it has no solution.
void sv_mol_tidy(SvMolBench *bench) {
    const SvMolecule *record = sv_mol_bench_record(bench);
    g_autoptr(SvMolecule) tidied = record->is_flat ? sv_molecule_copy(record) : solved_copy(bench);
    if (!tidied)
        return;
    sv_tidy(tidied);
    SvMolecule *molecule =
        sv_molecule_copy(tidied->atom_count == record->atom_count ? record : tidied);
    for (guint32 i = 0; i < molecule->atom_count; i++)
        molecule->atoms[i].position = tidied->atoms[i].position;
    commit_and_solve(bench, molecule, _("Tidy"));
}
