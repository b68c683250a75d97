#include "ui/bonds/scene.h"

enum { DEPTH_LAYERS = 4096, AXIS_ROUNDS = 30, MOST_ATOMS_SAMPLED = 2000 };

// The direction of greatest spread at right angles to `other`, by power iteration.
static SvVector widest_axis(const SvMolecule *molecule, SvVector centre, SvVector axis,
                            SvVector other) {
    guint32 stride = 1 + molecule->atom_count / MOST_ATOMS_SAMPLED;
    for (int round = 0; round < AXIS_ROUNDS; round++) {
        SvVector sum = axis;
        for (guint32 i = 0; i < molecule->atom_count; i += stride) {
            SvVector offset = sv_vector_subtract(molecule->atoms[i].position, centre);
            sum = sv_vector_step(sum, offset, sv_vector_dot(offset, axis));
        }
        axis = sv_vector_unit(sv_vector_step(sum, other, -sv_vector_dot(sum, other)));
    }
    return axis;
}

SvCamera sv_camera_facing(const SvMolecule *molecule) {
    SvCamera camera = {{sv_vector(1, 0, 0), sv_vector(0, 1, 0), sv_vector(0, 0, 1)}};
    if (molecule->is_flat || molecule->atom_count < 2)
        return camera;
    camera.centre = sv_molecule_centre(molecule);
    camera.rows[0] =
        widest_axis(molecule, camera.centre, sv_vector(1, 0.01, 0.02), sv_vector(0, 0, 0));
    camera.rows[1] = widest_axis(molecule, camera.centre, sv_vector(0.02, 1, 0.01), camera.rows[0]);
    camera.rows[2] = sv_vector_cross(camera.rows[0], camera.rows[1]);
    sv_camera_turn(&camera, 0.25, 0.15); // so that atoms behind one another show
    return camera;
}

static void turn_towards(SvVector *one, SvVector *other, double angle) {
    SvVector turned = sv_vector_step(sv_vector_scale(*one, cos(angle)), *other, sin(angle));
    *other = sv_vector_step(sv_vector_scale(*other, cos(angle)), *one, -sin(angle));
    *one = turned;
}

void sv_camera_turn(SvCamera *camera, double right, double down) {
    turn_towards(&camera->rows[0], &camera->rows[2], right);
    turn_towards(&camera->rows[1], &camera->rows[2], -down);
}

SvVector sv_camera_project(const SvCamera *camera, SvVector position) {
    SvVector offset = sv_vector_scale(sv_vector_subtract(position, camera->centre), SV_ANGSTROM);
    return sv_vector(sv_vector_dot(offset, camera->rows[0]),
                     -sv_vector_dot(offset, camera->rows[1]),
                     sv_vector_dot(offset, camera->rows[2]));
}

SvVector sv_camera_unproject(const SvCamera *camera, double x, double y, SvVector beside) {
    SvVector seen = sv_camera_project(camera, beside);
    beside = sv_vector_step(beside, camera->rows[0], (x - seen.x) / SV_ANGSTROM);
    return sv_vector_step(beside, camera->rows[1], (seen.y - y) / SV_ANGSTROM);
}

// The colours that chemists expect, which are data and not the theme's.
SvColour sv_element_colour(guint element) {
    static const guint32 colours[SV_ELEMENT_COUNT] = {
        [SV_H] = 0xf4f4f4, [SV_B] = 0xffb5b5,  [SV_C] = 0x8c8c91, [SV_N] = 0x3f63f0,
        [SV_O] = 0xf0342c, [SV_F] = 0x90e050,  [14] = 0xf0c8a0,   [SV_P] = 0xff8a1e,
        [SV_S] = 0xf2d42c, [SV_CL] = 0x33cc44, [26] = 0xe06633,   [29] = 0xc88033,
        [34] = 0xffa100,   [SV_BR] = 0xa62929, [SV_I] = 0x940094, [79] = 0xffd123};
    const char *charges = sv_elements[element].charges;
    guint32 colour = colours[element]            ? colours[element]
                     : !charges                  ? 0x80d1e3
                     : g_str_equal(charges, "1") ? 0xab5cf2
                     : g_str_equal(charges, "2") ? 0x7dc850
                                                 : 0x9a9ac8;
    return (SvColour){(colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0, (colour & 255) / 255.0};
}

double sv_ball_radius(guint element) {
    return SV_ANGSTROM * (0.11 + 0.24 * sv_element_radius(element));
}

SvPart sv_mol_scene_pick(const SvMolecule *molecule, const SvCamera *camera, double x, double y,
                         double slack) {
    SvPart part = {SV_PART_NONE};
    double nearest = -INFINITY;
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        SvVector point = sv_camera_project(camera, molecule->atoms[i].position);
        double radius = sv_ball_radius(molecule->atoms[i].element) + slack / 2;
        if ((point.x - x) * (point.x - x) + (point.y - y) * (point.y - y) < radius * radius &&
            point.z + SV_ANGSTROM > nearest) {
            nearest = point.z + SV_ANGSTROM;
            part = (SvPart){SV_PART_ATOM, i};
        }
    }
    for (guint32 i = 0; i < molecule->bond_count; i++) {
        SvVector from =
            sv_camera_project(camera, molecule->atoms[molecule->bonds[i].atoms[0]].position);
        SvVector along = sv_vector_subtract(
            sv_camera_project(camera, molecule->atoms[molecule->bonds[i].atoms[1]].position), from);
        double share = ((x - from.x) * along.x + (y - from.y) * along.y) /
                       (along.x * along.x + along.y * along.y + 1e-9);
        SvVector point = sv_vector_step(from, along, share);
        if (share > 0 && share < 1 && point.z > nearest &&
            !sv_bond_crosses_cell(&molecule->bonds[i]) &&
            hypot(point.x - x, point.y - y) < 0.12 * SV_ANGSTROM + slack) {
            nearest = point.z;
            part = (SvPart){SV_PART_BOND, i};
        }
    }
    return part;
}

static SvVector anchor_of(const SvMolScene *scene, SvPart part) {
    if (part.kind == SV_PART_ATOM)
        return scene->points[part.number];
    if (part.kind == SV_PART_RING) {
        const SvRing *ring = &g_array_index(scene->rings, SvRing, part.number);
        return sv_vector_scale(sv_vector_add(scene->points[ring->atoms[0]],
                                             scene->points[ring->atoms[ring->size / 2]]),
                               0.5);
    }
    const guint32 *ends = scene->molecule->bonds[part.number].atoms;
    return sv_vector_scale(sv_vector_add(scene->points[ends[0]], scene->points[ends[1]]), 0.5);
}

SvMolScene sv_mol_scene_make(const SvMolecule *molecule, const GArray *rings,
                             const SvCamera *camera, SvRect view) {
    guint32 counts[] = {
        [SV_PART_ATOM] = molecule->atom_count, molecule->bond_count, rings ? rings->len : 0};
    gsize most = (gsize)counts[SV_PART_ATOM] + counts[SV_PART_BOND] + counts[SV_PART_RING] + 1;
    SvMolScene scene = {molecule,
                        camera,
                        rings,
                        g_new(SvVector, molecule->atom_count + 1),
                        g_new(SvPart, most),
                        0,
                        -INFINITY,
                        INFINITY};
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        scene.points[i] = sv_camera_project(camera, molecule->atoms[i].position);
        scene.nearest = MAX(scene.nearest, scene.points[i].z);
        scene.furthest = MIN(scene.furthest, scene.points[i].z);
    }
    g_autofree SvPart *seen = g_new(SvPart, most);
    g_autofree guint16 *layers = g_new(guint16, most);
    guint32 ends[DEPTH_LAYERS + 1] = {};
    view = sv_rect_grown(view, 2 * SV_ANGSTROM);
    double layers_per_unit = (DEPTH_LAYERS - 1) / (scene.nearest - scene.furthest + 1);
    for (SvPartKind kind = SV_PART_RING; kind > SV_PART_NONE; kind--)
        for (guint32 i = 0; i < counts[kind]; i++) {
            SvVector anchor = anchor_of(&scene, (SvPart){kind, i});
            if (!sv_rect_has(view, anchor.x, anchor.y))
                continue;
            seen[scene.part_count] = (SvPart){kind, i};
            ends[(layers[scene.part_count++] =
                      (guint16)((anchor.z - scene.furthest) * layers_per_unit)) +
                 1]++;
        }
    for (int layer = 0; layer < DEPTH_LAYERS; layer++)
        ends[layer + 1] += ends[layer];
    for (guint32 i = 0; i < scene.part_count; i++)
        scene.parts[ends[layers[i]]++] = seen[i];
    return scene;
}

SvRect sv_mol_scene_bounds(const SvMolecule *molecule, const SvCamera *camera) {
    SvVector least = {}, most = {};
    for (guint32 i = 0; i < molecule->atom_count; i++) {
        SvVector point = sv_camera_project(camera, molecule->atoms[i].position);
        for (int axis = 0; axis < 2; axis++) {
            least.axis[axis] = i ? MIN(least.axis[axis], point.axis[axis]) : point.axis[axis];
            most.axis[axis] = i ? MAX(most.axis[axis], point.axis[axis]) : point.axis[axis];
        }
    }
    return sv_rect_grown(sv_rect_between(least.x, least.y, most.x, most.y), 0.7 * SV_ANGSTROM);
}

void sv_mol_scene_clear(SvMolScene *scene) {
    g_free(scene->points);
    g_free(scene->parts);
}

double sv_mol_scene_fog(const SvMolScene *scene, double depth) {
    double spread = scene->nearest - scene->furthest;
    return 0.78 * (scene->nearest - depth) / MAX(spread, 7 * SV_ANGSTROM) *
           MIN(1, 0.45 + scene->molecule->atom_count / 150.0);
}
