#include "engine/bonds/close_calls.h"

#include "engine/bonds/fields.h"

// On either side of the distance that decides, in angstroms.
constexpr double MARGIN = 0.15;

// The corners of a ring of four are near, and no less unbonded for that.
static gboolean share_a_neighbour(const SvAdjacency *graph, const guint32 *atoms) {
    SV_FOR_LINKS (link, graph, atoms[0])
        if (sv_adjacency_edge(graph, link->to, atoms[1]) != SV_NOBODY)
            return TRUE;
    return FALSE;
}

void sv_close_calls_find_pairs(const SvMolecule *molecule, GArray *pairs) {
    SvContacts near = sv_contacts_within(molecule, SV_CONTACT_SLACK + MARGIN);
    g_auto(SvAdjacency) graph = {};
    for (const SvContact *contact = near.items; contact < near.items + near.count; contact++) {
        const guint32 *atoms = contact->bond.atoms;
        if (contact->excess < SV_CONTACT_SLACK - MARGIN ||
            sv_element_is_metal(molecule->atoms[atoms[0]].element) ||
            sv_element_is_metal(molecule->atoms[atoms[1]].element))
            continue;
        if (!graph.first)
            graph = sv_molecule_adjacency(molecule);
        gboolean is_bonded = sv_adjacency_edge(&graph, atoms[0], atoms[1]) != SV_NOBODY;
        SvPair pair = {{atoms[0], atoms[1]}, is_bonded ? SV_PAIR_LONG_BOND : SV_PAIR_NEAR_MISS};
        if (is_bonded || !share_a_neighbour(&graph, atoms))
            g_array_append_val(pairs, pair);
    }
    g_free(near.items);
}

static GString *next_remark(GString *out) {
    return g_string_append(out, out->len ? "; " : "");
}

// xtb writes its last geometry whether or not that has converged, and only the title tells:
// "energy: -17.8 gnorm: 0.0093 xtb: 6.7.1". Its default is to converge below 0.001.
static gboolean has_steep_gradient(const SvMolecule *molecule) {
    const char *norm = strstr(molecule->title, " gnorm: ");
    return norm && strstr(norm, " xtb: ") && g_ascii_strtod(norm + strlen(" gnorm: "), NULL) > 1e-3;
}

void sv_close_calls_describe(const SvMolecule *molecule, GString *out) {
    int charge = sv_molecule_charge(molecule), unpaired = sv_molecule_unpaired(molecule);
    if (!molecule->atom_count)
        g_string_append(next_remark(out), "it has no atoms");
    if (charge && !molecule->has_total_charge)
        g_string_append_printf(next_remark(out), "the charge %+d was inferred", charge);
    if (unpaired > MAX(molecule->multiplicity - 1, 0)) {
        guint32 first = 0;
        while (!molecule->atoms[first].unpaired)
            first++;
        g_autofree char *name = sv_molecule_atom_name(molecule, first);
        g_string_append_printf(next_remark(out), "%d unpaired, %s %s", unpaired,
                               molecule->atoms[first].unpaired < unpaired ? "the first on" : "on",
                               name);
    }
    if (molecule->verdict == SV_HYDROGENS_STRIPPED)
        g_string_append(next_remark(out), "missing hydrogens were judged by geometry");
    if (has_steep_gradient(molecule))
        g_string_append(next_remark(out), "the gradient is above xtb's default limit");
    if (molecule->ending == SV_ENDING_SADDLE)
        g_string_append(next_remark(out), sv_ending_text(molecule->ending));
}
