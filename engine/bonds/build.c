// Every shape but the ring is cut from the honeycomb, whose rings sit on a triangular lattice and
// whose atoms are the centres of that lattice's triangles.
#include "engine/bonds/build.h"

#include "engine/bonds/contacts.h"
#include "engine/bonds/tidy.h"

#include <glib/gi18n.h>

enum { MOST_BUILT_ATOMS = 2000000, MOST_ATOMS_TO_RELAX = 2000 };

constexpr double BOND = 1.42;
constexpr double CH_BOND = 1.09;
constexpr double ROOT3 = 1.7320508075688772;

static const SvChoice shapes[] = {{"ring", N_("Ring")},
                                  {"flake", N_("Graphene Flake")},
                                  {"hexagon", N_("Graphene Hexagon")},
                                  {"triangle", N_("Graphene Triangle")},
                                  {"tube", N_("Nanotube")},
                                  {"fullerene", N_("Fullerene")},
                                  {NULL}};

static const SvOption rows[] = {
    {"shape", N_("Shape"), N_("What to build"), SV_OPTION_CHOICE, offsetof(SvBuildOptions, shape),
     .initial = SV_BUILD_TUBE, .choices = shapes},
    {"n", "n", N_("Atoms of a ring, rings on a side, or the first index"), SV_OPTION_INTEGER,
     offsetof(SvBuildOptions, n), 6, 1, 2000},
    {"m", "m", N_("Rings on a flake's other side, or the second index"), SV_OPTION_INTEGER,
     offsetof(SvBuildOptions, m), 6, 0, 2000},
    {"length", N_("Tube Length"), N_("In angstroms"), SV_OPTION_REAL,
     offsetof(SvBuildOptions, length), 20, 5, 1e5},
};

const SvOptionTable sv_build_option_table = SV_OPTION_TABLE(rows, SvBuildOptions);

gboolean sv_build_parse(const char *text, SvBuildOptions *options, GError **error) {
    g_auto(GStrv) parts = g_strsplit_set(text, ":,", G_N_ELEMENTS(rows));
    sv_options_reset(&sv_build_option_table, options);
    for (int i = 0; parts[i]; i++) {
        if (!sv_option_parse(&rows[i], options, parts[i], error))
            return FALSE;
        options->m = i == 1 ? options->n : options->m;
    }
    return TRUE;
}

static SvVector on_lattice(double i, double j) {
    return sv_vector((i + j / 2) * BOND * ROOT3, j * BOND * 1.5, 0);
}

// The upper or lower triangle of lattice cell (i, j).
static SvVector atom_site(gint64 i, gint64 j, int upper) {
    return on_lattice((double)i + (1 + upper) / 3.0, (double)j + (1 + upper) / 3.0);
}

static gboolean has_ring(const SvBuildOptions *options, gint64 i, gint64 j) {
    gint64 n = options->n;
    if (options->shape == SV_BUILD_HEXAGON)
        return MAX(MAX(ABS(i), ABS(j)), ABS(i + j)) < n;
    return i >= 0 && j >= 0 &&
           (options->shape == SV_BUILD_TRIANGLE ? i + j < n : i < n && j < options->m);
}

static void build_flake(const SvBuildOptions *options, SvMolecule *molecule) {
    gint64 rows_up = options->shape == SV_BUILD_FLAKE ? options->m : options->n;
    for (gint64 j = -rows_up; j < rows_up; j++)
        for (gint64 i = -options->n; i < options->n; i++)
            for (int upper = 0; upper < 2; upper++)
                if (has_ring(options, i + 1, j) || has_ring(options, i, j + 1) ||
                    has_ring(options, i + upper, j + upper))
                    sv_molecule_add_atom(molecule, SV_C, atom_site(i, j, upper));
}

// Each lattice row is walked only where it crosses the strip that is rolled up.
static void build_tube(const SvBuildOptions *options, SvMolecule *molecule) {
    SvVector around = on_lattice((double)options->n, (double)options->m);
    double girth = sv_vector_length(around), radius = girth / (2 * G_PI), nudge = 1e-4;
    SvVector across = sv_vector_unit(around), along = sv_vector(-across.y, across.x, 0);
    for (gint64 j = -2; (double)j * BOND * 1.5 < options->length + girth; j++) {
        gint64 first =
            (gint64)floor(-sv_vector_dot(atom_site(0, j, 1), across) / (BOND * ROOT3 * across.x)) -
            1;
        for (gint64 i = first; (double)(i - first - 3) * BOND * ROOT3 * across.x < girth; i++)
            for (int upper = 0; upper < 2; upper++) {
                double turn = sv_vector_dot(atom_site(i, j, upper), across) + nudge;
                double height = sv_vector_dot(atom_site(i, j, upper), along) + nudge;
                if (turn >= 0 && turn < girth && height >= 0 && height < options->length)
                    sv_molecule_add_atom(molecule, SV_C,
                                         sv_vector(height, radius * cos(turn / radius),
                                                   radius * sin(turn / radius)));
            }
    }
}

// Lays a triangle of the lattice on a face. An atom on an edge belongs to the face that runs along
// it from the lower corner to the higher.
static void cover_face(const SvBuildOptions *options, const SvVector *corners, const int *face,
                       SvMolecule *molecule) {
    gint64 n = options->n, m = options->m, whole = 3 * (n * n + n * m + m * m);
    for (gint64 j = 0; j <= n + m; j++)
        for (gint64 i = -m; i <= n; i++)
            for (int upper = 1; upper <= 2; upper++) {
                gint64 x = 3 * i + upper, y = 3 * j + upper,
                       shares[3] = {0, x * (n + m) + y * m, y * n - x * m};
                shares[0] = whole - shares[1] - shares[2];
                gboolean is_inside = TRUE;
                SvVector position = {};
                for (int k = 0; k < 3; k++) {
                    is_inside &=
                        shares[k] > 0 || (shares[k] == 0 && face[(k + 1) % 3] < face[(k + 2) % 3]);
                    position = sv_vector_step(position, corners[face[k]],
                                              (double)shares[k] / (double)whole);
                }
                if (is_inside)
                    sv_molecule_add_atom(molecule, SV_C, position);
            }
}

static void build_fullerene(const SvBuildOptions *options, SvMolecule *molecule) {
    double edge = sv_vector_length(on_lattice((double)options->n, (double)options->m)),
           golden = (1 + sqrt(5)) / 2;
    SvVector corners[12] = {};
    for (int i = 0; i < 12; i++) {
        corners[i].axis[i / 4] = (i & 1 ? edge : -edge) / 2;
        corners[i].axis[(i / 4 + 1) % 3] = (i & 2 ? edge : -edge) * golden / 2;
    }
    for (int code = 0; code < 12 * 12 * 12; code++) {
        int face[] = {code / 144, code / 12 % 12, code % 12};
        gboolean is_face =
            face[0] < face[1] && face[0] < face[2] &&
            sv_vector_dot(corners[face[0]], sv_vector_cross(corners[face[1]], corners[face[2]])) >
                1e-6;
        for (int k = 0; k < 3; k++)
            is_face &=
                sv_vector_length(sv_vector_subtract(corners[face[k]], corners[face[(k + 1) % 3]])) <
                1.1 * edge;
        if (is_face)
            cover_face(options, corners, face, molecule);
    }
}

static void build_ring(const SvBuildOptions *options, SvMolecule *molecule) {
    double n = (double)options->n, radius = 1.39 / (2 * sin(G_PI / n));
    for (int i = 0; i < 2 * options->n; i++) {
        double reach = radius + (i < options->n ? 0 : CH_BOND), angle = 2 * G_PI * i / n;
        sv_molecule_add_atom(molecule, i < options->n ? SV_C : SV_H,
                             sv_vector(reach * cos(angle), reach * sin(angle), 0));
    }
}

static void join_neighbours(SvMolecule *molecule) {
    SvContacts contacts;
    sv_contacts_find(&molecule, 1, NULL, &contacts);
    for (guint32 i = 0; i < contacts.count; i++)
        if (contacts.items[i].excess < 0.1)
            sv_molecule_add_bond(molecule, contacts.items[i].bond.atoms[0],
                                 contacts.items[i].bond.atoms[1], SV_ORDER_UNDECIDED);
    g_free(contacts.items);
}

// Drops the carbons that a cut left dangling, and gives those at the edge a hydrogen.
static void finish_edges(SvMolecule *molecule) {
    for (gboolean has_dangling = TRUE; has_dangling;) {
        g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
        g_autofree guint8 *dangles = g_new(guint8, graph.count + 1);
        has_dangling = FALSE;
        for (guint32 atom = 0; atom < graph.count; atom++)
            has_dangling |= dangles[atom] = sv_adjacency_degree(&graph, atom) < 2;
        for (guint32 atom = 0; atom < graph.count && !has_dangling; atom++) {
            SvVector away = {};
            SV_FOR_LINKS (link, &graph, atom)
                away = sv_vector_subtract(
                    away, sv_molecule_bond_vector(molecule, &molecule->bonds[link->edge], atom));
            if (sv_adjacency_degree(&graph, atom) == 2)
                sv_molecule_add_atom(
                    molecule, SV_H,
                    sv_vector_step(molecule->atoms[atom].position, sv_vector_unit(away), CH_BOND));
        }
        if (has_dangling)
            sv_molecule_remove_atoms(molecule, dangles);
    }
}

static const char *objection(const SvBuildOptions *options) {
    double n = (double)options->n, m = (double)options->m, square = n * n + n * m + m * m;
    double atoms[] = {2 * n,      2 * n * m, 6 * n * n, n * n, sqrt(square) * options->length,
                      20 * square};
    if (options->shape == SV_BUILD_RING && n < 3)
        return "a ring needs at least 3 atoms";
    if (options->shape == SV_BUILD_FLAKE && m < 1)
        return "a flake needs at least one ring on each side";
    if (options->shape == SV_BUILD_TUBE && square < 19)
        return "the thinnest tubes are (3,2) and (5,0)";
    return atoms[options->shape] > MOST_BUILT_ATOMS ? "at most two million atoms can be built"
                                                    : NULL;
}

SvMolecule *sv_build_molecule(const SvBuildOptions *options, GError **error) {
    static void (*const builders[])(const SvBuildOptions *, SvMolecule *) = {
        build_ring, build_flake, build_flake, build_flake, build_tube, build_fullerene};
    if (objection(options)) {
        sv_error_set(error, SV_ERROR_USAGE, (SvPlace){}, "%s", objection(options));
        return NULL;
    }
    SvMolecule *molecule = sv_molecule_new();
    builders[options->shape](options, molecule);
    if (options->shape != SV_BUILD_RING) {
        join_neighbours(molecule);
        finish_edges(molecule);
    }
    if (options->shape == SV_BUILD_FULLERENE && molecule->atom_count <= MOST_ATOMS_TO_RELAX)
        sv_tidy(molecule);
    molecule->bond_count = 0;
    gboolean uses_m = options->shape == SV_BUILD_FLAKE || options->shape >= SV_BUILD_TUBE;
    g_free(molecule->title);
    molecule->title = g_strdup_printf(uses_m ? "%s-%d-%d" : "%s-%d", shapes[options->shape].name,
                                      (int)options->n, (int)options->m);
    return molecule;
}
