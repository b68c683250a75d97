#include "engine/bonds/molecule.h"

#include "engine/core/output.h"

#include <string.h>

SvMolecule *sv_molecule_new(void) {
    SvMolecule *molecule = g_new0(SvMolecule, 1);
    molecule->title = g_strdup("");
    return molecule;
}

SvMolecule *sv_molecule_unreadable(const GError *why) {
    SvMolecule *molecule = sv_molecule_new();
    molecule->unreadable = sv_error_describe(why, NULL);
    molecule->lost_detail = TRUE;
    return molecule;
}

SvMolecule *sv_molecule_copy(const SvMolecule *molecule) {
    SvMolecule *copy = g_memdup2(molecule, sizeof *molecule);
    copy->atom_capacity = copy->atom_count;
    copy->bond_capacity = copy->bond_count;
    copy->atoms = g_memdup2(molecule->atoms, copy->atom_count * sizeof(SvAtom));
    copy->bonds = g_memdup2(molecule->bonds, copy->bond_count * sizeof(SvBond));
    copy->labels = g_memdup2(molecule->labels, copy->atom_count * sizeof(SvAtomLabel));
    copy->title = g_strdup(molecule->title);
    copy->comment = g_strdup(molecule->comment);
    copy->file = g_strdup(molecule->file);
    copy->unreadable = g_strdup(molecule->unreadable);
    if (molecule->fields)
        copy->fields = g_string_new_len(molecule->fields->str, (gssize)molecule->fields->len);
    return copy;
}

void sv_molecule_free(SvMolecule *molecule) {
    if (!molecule)
        return;
    g_free(molecule->atoms);
    g_free(molecule->bonds);
    g_free(molecule->labels);
    g_free(molecule->title);
    g_free(molecule->comment);
    g_free(molecule->file);
    g_free(molecule->unreadable);
    if (molecule->fields)
        g_string_free(molecule->fields, TRUE);
    g_free(molecule);
}

void sv_molecule_trim(SvMolecule *molecule) {
    molecule->atom_capacity = molecule->atom_count;
    molecule->bond_capacity = molecule->bond_count;
    molecule->atoms = g_renew(SvAtom, molecule->atoms, molecule->atom_count);
    molecule->bonds = g_renew(SvBond, molecule->bonds, molecule->bond_count);
}

SvAtom *sv_molecule_add_atom(SvMolecule *molecule, guint element, SvVector position) {
    if (molecule->atom_count == molecule->atom_capacity) {
        molecule->atom_capacity = MAX(64, 2 * molecule->atom_capacity);
        molecule->atoms = g_renew(SvAtom, molecule->atoms, molecule->atom_capacity);
        if (molecule->labels)
            molecule->labels = g_renew(SvAtomLabel, molecule->labels, molecule->atom_capacity);
    }
    if (molecule->labels)
        molecule->labels[molecule->atom_count] = (SvAtomLabel){};
    SvAtom *atom = &molecule->atoms[molecule->atom_count++];
    *atom = (SvAtom){position, element};
    return atom;
}

SvBond *sv_molecule_add_bond(SvMolecule *molecule, guint32 from, guint32 to, SvOrder order) {
    if (molecule->bond_count == molecule->bond_capacity) {
        molecule->bond_capacity = MAX(64, 2 * molecule->bond_capacity);
        molecule->bonds = g_renew(SvBond, molecule->bonds, molecule->bond_capacity);
    }
    SvBond *bond = &molecule->bonds[molecule->bond_count++];
    *bond = (SvBond){{from, to}, .order = order};
    return bond;
}

SvAtomLabel *sv_molecule_label(SvMolecule *molecule, guint32 atom) {
    if (!molecule->labels)
        molecule->labels = g_new0(SvAtomLabel, molecule->atom_capacity);
    return &molecule->labels[atom];
}

void sv_molecule_set_title(SvMolecule *molecule, const char *title, gsize length) {
    char *line = g_strndup(title, length);
    g_free(molecule->title);
    molecule->title = g_strstrip(g_strdelimit(line, "\r\n", ' '));
}

void sv_molecule_remove_atoms(SvMolecule *molecule, const guint8 *marks) {
    g_autofree guint32 *numbers = g_new(guint32, molecule->atom_count);
    guint32 atoms = 0, bonds = 0;
    for (guint32 atom = 0; atom < molecule->atom_count; atom++) {
        numbers[atom] = atoms;
        molecule->atoms[atoms] = molecule->atoms[atom];
        if (molecule->labels)
            molecule->labels[atoms] = molecule->labels[atom];
        atoms += !marks[atom];
    }
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        SvBond bond = molecule->bonds[i];
        if (marks[bond.atoms[0]] || marks[bond.atoms[1]])
            continue;
        bond.atoms[0] = numbers[bond.atoms[0]];
        bond.atoms[1] = numbers[bond.atoms[1]];
        molecule->bonds[bonds++] = bond;
    }
    molecule->atom_count = atoms;
    molecule->bond_count = bonds;
}

SvAdjacency sv_molecule_adjacency(const SvMolecule *molecule) {
    SvAdjacency graph = sv_adjacency_make(molecule->atom_count, molecule->bonds,
                                          molecule->bond_count, sizeof(SvBond));
    guint32 covalent = 0;
    for (guint32 bond = 0; bond < molecule->bond_count; bond++)
        covalent += sv_bond_is_covalent(&molecule->bonds[bond]);
    if (covalent == molecule->bond_count)
        return graph;
    for (guint32 atom = 0, link = 0, kept = 0; atom < graph.count; atom++) {
        for (; link < graph.first[atom + 1]; link++)
            if (sv_bond_is_covalent(&molecule->bonds[graph.links[link].edge]))
                graph.links[kept++] = graph.links[link];
        graph.first[atom + 1] = kept;
    }
    return graph;
}

SvVector sv_molecule_shift(const SvMolecule *molecule, double a, double b, double c) {
    const SvVector *lattice = molecule->lattice;
    return sv_vector_step(sv_vector_step(sv_vector_scale(lattice[0], a), lattice[1], b), lattice[2],
                          c);
}

SvVector sv_molecule_bond_vector(const SvMolecule *molecule, const SvBond *bond, guint32 from) {
    SvVector along = sv_vector_subtract(molecule->atoms[bond->atoms[1]].position,
                                        molecule->atoms[bond->atoms[0]].position);
    if (sv_bond_crosses_cell(bond))
        along = sv_vector_add(
            along, sv_molecule_shift(molecule, bond->image[0], bond->image[1], bond->image[2]));
    return from == bond->atoms[0] ? along : sv_vector_scale(along, -1);
}

double sv_molecule_bond_excess(const SvMolecule *molecule, const SvBond *bond) {
    return sv_vector_length(sv_molecule_bond_vector(molecule, bond, bond->atoms[0])) -
           (sv_element_radius(molecule->atoms[bond->atoms[0]].element) +
            sv_element_radius(molecule->atoms[bond->atoms[1]].element));
}

SvVector sv_molecule_centre(const SvMolecule *molecule) {
    SvVector centre = {};
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        centre = sv_vector_step(centre, molecule->atoms[atom].position, 1.0 / molecule->atom_count);
    return centre;
}

int sv_molecule_charge(const SvMolecule *molecule) {
    int charge = 0;
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        charge += molecule->atoms[atom].charge;
    return charge;
}

int sv_molecule_unpaired(const SvMolecule *molecule) {
    int unpaired = 0;
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        unpaired += molecule->atoms[atom].unpaired;
    return unpaired;
}

// One short is enough: the odd electron of a lone sodium atom is not drawn.
gboolean sv_molecule_lacks_unpaired(const SvMolecule *molecule) {
    if (molecule->multiplicity < 3)
        return FALSE;
    for (guint32 atom = 0; atom < molecule->atom_count; atom++)
        if (sv_element_has_inner_shell_open(molecule->atoms[atom].element))
            return FALSE;
    return sv_molecule_unpaired(molecule) < molecule->multiplicity - 2;
}

void sv_molecule_imply_hydrogens(SvMolecule *molecule) {
    g_autofree int *valences = g_new0(int, molecule->atom_count);
    for (guint32 i = 0; i < molecule->atom_count; i++)
        molecule->atoms[i].flags &= ~SV_ATOM_OPEN;
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        for (int end = 0; end < 2 && sv_bond_is_covalent(bond); end++) {
            valences[bond->atoms[end]] += bond->order;
            if (bond->order > SV_ORDER_TRIPLE)
                molecule->atoms[bond->atoms[end]].flags |= SV_ATOM_OPEN;
        }
    }
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        SvAtom *atom = &molecule->atoms[i];
        int used = valences[i] + atom->unpaired;
        gboolean fills = !(atom->flags & SV_ATOM_OPEN) && atom->element != SV_H;
        atom->hydrogens = fills ? sv_element_valence(atom->element, atom->charge, used) - used : 0;
    }
}

static int compare_symbols(gconstpointer a, gconstpointer b) {
    return strcmp(sv_elements[*(const guint8 *)a].symbol, sv_elements[*(const guint8 *)b].symbol);
}

char *sv_molecule_formula(const SvMolecule *molecule) {
    guint32 counts[SV_ELEMENT_COUNT] = {};
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        counts[molecule->atoms[i].element]++;
        counts[SV_H] += molecule->atoms[i].hydrogens;
    }
    guint8 order[2 + SV_ELEMENT_COUNT] = {SV_C, SV_H};
    gsize end = 2;
    for (guint element = 0; element < SV_ELEMENT_COUNT; element++)
        if (counts[element])
            order[end++] = element;
    qsort(order + 2, end - 2, 1, compare_symbols);
    GString *formula = g_string_new(NULL);
    for (gsize i = counts[SV_C] ? 0 : 2; i < end; i++) {
        guint32 count = counts[order[i]];
        if (count)
            g_string_append(formula, sv_elements[order[i]].symbol);
        if (count > 1)
            sv_append_integer(formula, count);
        counts[order[i]] = 0;
    }
    return g_string_free(formula, FALSE);
}

char *sv_molecule_atom_name(const SvMolecule *molecule, guint32 atom) {
    return g_strdup_printf("%s%u", sv_elements[molecule->atoms[atom].element].symbol, atom + 1);
}

void sv_molecule_list_faults(const SvMolecule *molecule, const char *separator, guint most,
                             GString *out) {
    guint32 count = 0;
    for (guint32 atom = 0; atom < molecule->atom_count; atom++) {
        if (!(molecule->atoms[atom].flags & SV_ATOM_AT_FAULT) || ++count > most)
            continue;
        g_autofree char *name = sv_molecule_atom_name(molecule, atom);
        g_string_append(out, count > 1 ? separator : "");
        g_string_append(out, name);
    }
    if (count > most)
        g_string_append_printf(out, " and %u more", count - most);
}

gboolean sv_molecule_blame(const SvMolecule *molecule, const char *complaint, GError **error) {
    enum { MOST_NAMED = 10 };
    g_autoptr(GString) names = g_string_new(NULL);
    sv_molecule_list_faults(molecule, ", ", MOST_NAMED, names);
    return sv_fail(error, SV_ERROR_INPUT, "%s%s%s", complaint, names->len ? ": " : "", names->str);
}
