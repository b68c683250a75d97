// SD records: V2000, or V3000 when that cannot hold the molecule.
#include "engine/bonds/fields.h"
#include "engine/bonds/write.h"

#include <stdio.h>

enum { MOST_LINE_BYTES = 160, V2000_MOST = 999, ENTRIES_IN_A_LINE = 8, NO_VALENCE = 15 };

static inline char *put_whole(char *to, int width, gboolean is_negative, guint32 value) {
    int length = 1 + is_negative;
    for (guint32 rest = value; rest >= 10; rest /= 10)
        length++;
    memset(to, ' ', 8);
    char *end = to + MAX(width, length), *at = end;
    do
        *--at = (char)('0' + value % 10);
    while (value /= 10);
    if (is_negative)
        at[-1] = '-';
    return end;
}

char *sv_put_integer(char *to, int width, guint32 value) {
    return put_whole(to, width, FALSE, value);
}

char *sv_put_coordinate(char *to, int width, double value) {
    gint64 units = (gint64)(fabs(value) * 1e4 + 0.5);
    guint32 fraction = units % 10000;
    to = put_whole(to, width - 5, value < 0 && units, units / 10000);
    to[0] = '.';
    for (int place = 4; place; place--, fraction /= 10)
        to[place] = (char)('0' + fraction % 10);
    return to + 5;
}

// Room for one line, which end_line() closes.
static char *begin_line(GString *out) {
    gsize length = out->len;
    if (length + MOST_LINE_BYTES >= out->allocated_len)
        g_string_set_size(out, length + MOST_LINE_BYTES);
    return out->str + length;
}

static void end_line(GString *out, char *end) {
    end[0] = '\n';
    end[1] = '\0';
    out->len = end + 1 - out->str;
}

static guint type_of(const SvBond *bond, gboolean aromatic) {
    return aromatic && bond->flags & SV_BOND_AROMATIC ? SV_ORDER_AROMATIC : bond->order;
}

static int charge_of(const SvMolecule *molecule, const SvAtom *atom) {
    return atom->charge;
}

// 1 is a singlet, 2 a doublet and 3 a triplet.
static int radical_of(const SvMolecule *molecule, const SvAtom *atom) {
    if (atom->unpaired == 2 && molecule->multiplicity == 1)
        return 1;
    return atom->unpaired ? MIN(atom->unpaired, 2) + 1 : 0;
}

static int isotope_of(const SvMolecule *molecule, const SvAtom *atom) {
    return atom->isotope;
}

static gboolean would_gain_hydrogens(const SvAtom *atom) {
    return atom->unpaired > 2 || (sv_element_is_metal(atom->element) && !atom->charge);
}

// For each atom, the valence to declare where a reader would guess other hydrogens, or else 0. NULL
// when no atom needs one.
static guint8 *declare_valences(const SvMolecule *molecule) {
    guint32 first = 0;
    while (first < molecule->atom_count && !would_gain_hydrogens(&molecule->atoms[first]))
        first++;
    if (first == molecule->atom_count)
        return NULL;
    guint8 *valences = g_new0(guint8, molecule->atom_count);
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        for (int end = 0; end < 2 && sv_bond_is_covalent(bond); end++)
            valences[bond->atoms[end]] += bond->order <= SV_ORDER_TRIPLE ? bond->order : 1;
    }
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        int valence = valences[i] + molecule->atoms[i].hydrogens;
        valences[i] = !would_gain_hydrogens(&molecule->atoms[i]) ? 0
                      : valence                                  ? MIN(valence, NO_VALENCE - 1)
                                                                 : NO_VALENCE;
    }
    return valences;
}

static void write_property(const SvMolecule *molecule, const char *name,
                           int (*value_of)(const SvMolecule *, const SvAtom *), GString *out) {
    guint32 left = 0;
    for (guint32 i = 0; i < molecule->atom_count; i++)
        left += value_of(molecule, &molecule->atoms[i]) != 0;
    for (guint32 i = 0; left;) {
        guint32 count = MIN(left, ENTRIES_IN_A_LINE);
        g_string_append_printf(out, "M  %s%3u", name, count);
        for (left -= count; count; i++)
            if (value_of(molecule, &molecule->atoms[i])) {
                g_string_append_printf(out, "%4u%4d", i + 1,
                                       value_of(molecule, &molecule->atoms[i]));
                count--;
            }
        g_string_append_c(out, '\n');
    }
}

static void write_v2000(const SvMolecule *molecule, guint32 bond_count, gboolean aromatic,
                        GString *out) {
    char *at =
        sv_put_integer(sv_put_integer(begin_line(out), 3, molecule->atom_count), 3, bond_count);
    end_line(out, stpcpy(at, molecule->is_chiral ? "  0  0  1  0  0  0  0  0999 V2000"
                                                 : "  0  0  0  0  0  0  0  0999 V2000"));
    gboolean has_properties = FALSE;
    g_autofree guint8 *valences = declare_valences(molecule);
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        const SvAtom *atom = &molecule->atoms[i];
        const char *symbol = sv_elements[atom->element].symbol;
        at = begin_line(out);
        for (int axis = 0; axis < 3; axis++)
            at = sv_put_coordinate(at, 10, atom->position.axis[axis]);
        char *end = stpcpy(at, "     0  0  0  0  0  0  0  0  0  0  0  0");
        at[1] = symbol[0];
        at[2] = (char)(symbol[1] ? symbol[1] : ' ');
        int valence = valences ? valences[i] : 0;
        at[19] = valence >= 10 ? '1' : ' ';
        at[20] = (char)('0' + valence % 10);
        end_line(out, end);
        has_properties |= atom->charge || atom->unpaired || atom->isotope;
    }
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        if (bond->order == SV_ORDER_FORBIDDEN)
            continue;
        at = sv_put_integer(sv_put_integer(begin_line(out), 3, bond->atoms[0] + 1), 3,
                            bond->atoms[1] + 1);
        end_line(out,
                 sv_put_integer(sv_put_integer(at, 3, type_of(bond, aromatic)), 3, bond->wedge));
    }
    if (has_properties) {
        write_property(molecule, "CHG", charge_of, out);
        write_property(molecule, "RAD", radical_of, out);
        write_property(molecule, "ISO", isotope_of, out);
    }
}

static void write_v3000_atom(const SvMolecule *molecule, guint32 number, int valence,
                             GString *out) {
    const SvAtom *atom = &molecule->atoms[number];
    char *at = sv_put_integer(stpcpy(begin_line(out), "M  V30 "), 0, number + 1);
    at = stpcpy(stpcpy(at, " "), sv_elements[atom->element].symbol);
    for (int axis = 0; axis < 3; axis++)
        at = sv_put_coordinate(stpcpy(at, " "), 0, atom->position.axis[axis]);
    at = stpcpy(at, " 0");
    if (atom->charge)
        at += sprintf(at, " CHG=%d", atom->charge);
    if (atom->unpaired)
        at += sprintf(at, " RAD=%d", radical_of(molecule, atom));
    if (atom->isotope)
        at += sprintf(at, " MASS=%d", atom->isotope);
    if (valence)
        at += sprintf(at, " VAL=%d", valence == NO_VALENCE ? -1 : valence);
    end_line(out, at);
}

static void write_v3000(const SvMolecule *molecule, guint32 bond_count, gboolean aromatic,
                        GString *out) {
    static const char *const wedges[8] = {[SV_WEDGE_UP] = " CFG=1",
                                          [SV_WEDGE_CROSSED] = " CFG=2",
                                          [SV_WEDGE_WAVY] = " CFG=2",
                                          [SV_WEDGE_DOWN] = " CFG=3"};
    g_string_append_printf(out,
                           "  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\n"
                           "M  V30 COUNTS %u %u 0 0 %d\nM  V30 BEGIN ATOM\n",
                           molecule->atom_count, bond_count, molecule->is_chiral);
    g_autofree guint8 *valences = declare_valences(molecule);
    for (guint32 i = 0; i < molecule->atom_count; i++)
        write_v3000_atom(molecule, i, valences ? valences[i] : 0, out);
    g_string_append(out, bond_count ? "M  V30 END ATOM\nM  V30 BEGIN BOND\n" : "M  V30 END ATOM\n");
    for (guint32 i = 0, written = 0; i < molecule->bond_count; i++) {
        const SvBond *bond = &molecule->bonds[i];
        if (bond->order == SV_ORDER_FORBIDDEN)
            continue;
        guint32 numbers[] = {++written, type_of(bond, aromatic), bond->atoms[0] + 1,
                             bond->atoms[1] + 1};
        char *at = stpcpy(begin_line(out), "M  V30");
        for (gsize k = 0; k < G_N_ELEMENTS(numbers); k++)
            at = sv_put_integer(stpcpy(at, " "), 0, numbers[k]);
        end_line(out, wedges[bond->wedge] ? stpcpy(at, wedges[bond->wedge]) : at);
    }
    g_string_append(out, bond_count ? "M  V30 END BOND\nM  V30 END CTAB\n" : "M  V30 END CTAB\n");
}

// Text that would end the record, or pass for the mark of UTF-16, is moved off the first column.
static void write_header_line(const char *text, GString *out) {
    if (text && (g_str_has_prefix(text, "$$$$") || g_str_has_prefix(text, "M  END") ||
                 (guchar)*text >= 0xfe))
        g_string_append_c(out, ' ');
    g_string_append_c(g_string_append(out, text ? text : ""), '\n');
}

void sv_write_sdf(const SvMolecule *molecule, gboolean aromatic, GString *out) {
    guint32 bond_count = 0;
    gboolean fits = molecule->atom_count <= V2000_MOST;
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        bond_count += molecule->bonds[i].order != SV_ORDER_FORBIDDEN;
        fits &= molecule->bonds[i].order != SV_ORDER_COORDINATE;
    }
    for (guint32 i = 0; i < molecule->atom_count && fits; i++)
        for (int axis = 0; axis < 3; axis++)
            fits &= fabs(molecule->atoms[i].position.axis[axis]) < 9999.999;
    write_header_line(molecule->title, out);
    g_string_append(out,
                    molecule->is_flat ? "  Solvariu          2D\n" : "  Solvariu          3D\n");
    write_header_line(molecule->comment, out);
    (fits && bond_count <= V2000_MOST ? write_v2000 : write_v3000)(molecule, bond_count, aromatic,
                                                                   out);
    g_string_append(out, "M  END\n");
    sv_fields_write(molecule, out);
    g_string_append(out, "$$$$\n");
}
