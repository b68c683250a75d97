#include "ui/enps/diagram.h"

#include <math.h>

enum {
    VARIABLE_HEIGHT = 28,
    PROGRAM_HEIGHT = 42,
    GAP = 6,
    GUTTER = 104, // between variables and programs, for the arrows
    CHILD_GAP = 18,
    NARROWEST_PROGRAM = 180,
    WIDEST_PROGRAM = 460,
    NARROWEST_MEMBRANE = 170,
    LOWEST_MEMBRANE = 84,
    FEWEST_IN_A_FULL_COLUMN = 12,
};
// Widths are guessed from lengths, so that a model of any size is laid out at once.
static const float LETTER_WIDTH = 7.6f, FORMULA_LETTER_WIDTH = 6.3f;
static const float ASPECT = 2.1f;

// Fills columns downwards from `at`, and gives the size of the whole.
static graphene_size_t stack(graphene_rect_t *boxes, guint32 count, graphene_point_t at,
                             graphene_size_t each) {
    if (!count)
        return (graphene_size_t){};
    float square = sqrtf((float)count * each.width / each.height);
    guint32 columns = (guint32)ceilf((float)count / MAX(square, FEWEST_IN_A_FULL_COLUMN));
    guint32 rows = (count + columns - 1) / columns;
    for (guint32 i = 0; i < count; i++) {
        guint32 column = i / rows;
        boxes[i] = (graphene_rect_t){
            {at.x + column * (each.width + 2 * GAP), at.y + i % rows * (each.height + GAP)}, each};
    }
    return (graphene_size_t){columns * (each.width + 2 * GAP) - 2 * GAP,
                             rows * (each.height + GAP) - GAP};
}

// Gives the bottom right corner of the membrane's own variables and programs.
static graphene_point_t place_contents(SvEnpsDiagram *diagram, const SvEnpsMembrane *membrane) {
    const SvEnpsModel *model = diagram->model;
    glong name_length = 1;
    guint32 program_length = 0;
    for (guint32 i = 0; i < membrane->declaration_count; i++) {
        guint32 variable = model->declarations[membrane->first_declaration + i].variable;
        name_length = MAX(name_length, g_utf8_strlen(model->variables[variable].name, 24));
    }
    for (guint32 i = 0; i < membrane->program_count; i++) {
        SvEnpsSpan body = model->programs[membrane->first_program + i].text.body;
        program_length = MAX(program_length, body.end - body.begin);
    }
    graphene_point_t at = {SV_ENPS_PADDING, SV_ENPS_LABEL_HEIGHT};
    graphene_size_t variables =
        stack(diagram->declarations + membrane->first_declaration, membrane->declaration_count, at,
              (graphene_size_t){ceilf(name_length * LETTER_WIDTH) + SV_ENPS_VALUE_WIDTH +
                                    2 * SV_ENPS_PADDING,
                                VARIABLE_HEIGHT});
    at.x += variables.width + (variables.width && membrane->program_count ? GUTTER : 0);
    float width = ceilf(program_length * FORMULA_LETTER_WIDTH) + 2 * SV_ENPS_PADDING;
    graphene_size_t programs =
        stack(diagram->programs + membrane->first_program, membrane->program_count, at,
              (graphene_size_t){CLAMP(width, NARROWEST_PROGRAM, WIDEST_PROGRAM), PROGRAM_HEIGHT});
    return (graphene_point_t){at.x + programs.width, at.y + MAX(variables.height, programs.height)};
}

// Puts the children in rows no wider than `widest`, below `corner`, and gives the new corner.
static graphene_point_t place_children(SvEnpsDiagram *diagram, guint32 index,
                                       graphene_point_t corner, float widest) {
    graphene_point_t at = {SV_ENPS_PADDING,
                           corner.y + (corner.y > SV_ENPS_LABEL_HEIGHT ? CHILD_GAP : 0)};
    SV_ENPS_FOR_CHILDREN (child, diagram->model, index) {
        graphene_rect_t *box = &diagram->membranes[child];
        if (at.x > SV_ENPS_PADDING && at.x + box->size.width > widest)
            at = (graphene_point_t){SV_ENPS_PADDING, corner.y + CHILD_GAP};
        box->origin = at;
        corner = (graphene_point_t){MAX(corner.x, at.x + box->size.width),
                                    MAX(corner.y, at.y + box->size.height)};
        at.x += box->size.width + CHILD_GAP;
    }
    return corner;
}

// Places all that is in a membrane from its top left corner, and sizes it.
static void measure(SvEnpsDiagram *diagram, guint32 index) {
    const SvEnpsMembrane *membrane = &diagram->model->membranes[index];
    graphene_point_t own = place_contents(diagram, membrane);
    float area = own.x * own.y, best_width = 0, best_extent = INFINITY;
    SV_ENPS_FOR_CHILDREN (child, diagram->model, index) {
        measure(diagram, child);
        area += diagram->membranes[child].size.width * diagram->membranes[child].size.height;
    }
    // Of a few widths, the one that a window shows largest.
    for (int tenths = 8; tenths <= 26; tenths += 2) {
        float width = MAX(own.x, sqrtf(area) * tenths / 10);
        graphene_point_t corner = place_children(diagram, index, own, width);
        if (MAX(corner.x, corner.y * ASPECT) < best_extent) {
            best_extent = MAX(corner.x, corner.y * ASPECT);
            best_width = width;
        }
    }
    graphene_point_t corner = place_children(diagram, index, own, best_width);
    corner.x =
        MAX(corner.x, SV_ENPS_PADDING + g_utf8_strlen(membrane->name, 60) * (LETTER_WIDTH + 1));
    diagram->membranes[index].size =
        (graphene_size_t){MAX(ceilf(corner.x) + SV_ENPS_PADDING, NARROWEST_MEMBRANE),
                          MAX(corner.y + SV_ENPS_PADDING, LOWEST_MEMBRANE)};
}

static void shift(graphene_rect_t *boxes, guint32 count, graphene_point_t by) {
    for (guint32 i = 0; i < count; i++) {
        boxes[i].origin.x += by.x;
        boxes[i].origin.y += by.y;
    }
}

static void make_absolute(SvEnpsDiagram *diagram, guint32 index) {
    const SvEnpsMembrane *membrane = &diagram->model->membranes[index];
    graphene_point_t origin = diagram->membranes[index].origin;
    shift(diagram->declarations + membrane->first_declaration, membrane->declaration_count, origin);
    shift(diagram->programs + membrane->first_program, membrane->program_count, origin);
    SV_ENPS_FOR_CHILDREN (child, diagram->model, index) {
        shift(diagram->membranes + child, 1, origin);
        make_absolute(diagram, child);
    }
}

SvEnpsDiagram *sv_enps_diagram_new(SvEnpsModel *model, const char *text) {
    SvEnpsDiagram *diagram = g_atomic_rc_box_new(SvEnpsDiagram);
    *diagram = (SvEnpsDiagram){sv_enps_model_ref(model), g_strdup(text),
                               g_new0(graphene_rect_t, model->membrane_count),
                               g_new0(graphene_rect_t, model->declaration_count + 1),
                               g_new0(graphene_rect_t, model->program_count + 1)};
    measure(diagram, model->skin);
    make_absolute(diagram, model->skin);
    return diagram;
}

SvEnpsDiagram *sv_enps_diagram_ref(SvEnpsDiagram *diagram) {
    return g_atomic_rc_box_acquire(diagram);
}

static void clear_diagram(gpointer data) {
    SvEnpsDiagram *diagram = data;
    sv_enps_model_unref(diagram->model);
    g_free(diagram->text);
    g_free(diagram->membranes);
    g_free(diagram->declarations);
    g_free(diagram->programs);
}

void sv_enps_diagram_unref(SvEnpsDiagram *diagram) {
    g_atomic_rc_box_release_full(diagram, clear_diagram);
}

static graphene_rect_t box_of(const SvEnpsDiagram *diagram, SvEnpsPart part) {
    switch (part.kind) {
    case SV_ENPS_PART_MEMBRANE: return diagram->membranes[part.index];
    case SV_ENPS_PART_DECLARATION: return diagram->declarations[part.index];
    case SV_ENPS_PART_PROGRAM: return diagram->programs[part.index];
    default: return diagram->membranes[diagram->model->skin];
    }
}

SvRect sv_enps_diagram_box(const SvEnpsDiagram *diagram, SvEnpsPart part) {
    graphene_rect_t box = box_of(diagram, part);
    return (SvRect){box.origin.x, box.origin.y, box.size.width, box.size.height};
}

static SvEnpsPart part_within(const SvEnpsDiagram *diagram, guint32 index,
                              const graphene_point_t *point) {
    const SvEnpsMembrane *membrane = &diagram->model->membranes[index];
    SV_ENPS_FOR_CHILDREN (child, diagram->model, index)
        if (graphene_rect_contains_point(&diagram->membranes[child], point))
            return part_within(diagram, child, point);
    for (guint32 i = membrane->first_declaration, left = membrane->declaration_count; left--; i++)
        if (graphene_rect_contains_point(&diagram->declarations[i], point))
            return (SvEnpsPart){SV_ENPS_PART_DECLARATION, i};
    for (guint32 i = membrane->first_program, left = membrane->program_count; left--; i++)
        if (graphene_rect_contains_point(&diagram->programs[i], point))
            return (SvEnpsPart){SV_ENPS_PART_PROGRAM, i};
    return (SvEnpsPart){SV_ENPS_PART_MEMBRANE, index};
}

SvEnpsPart sv_enps_diagram_part_at(const SvEnpsDiagram *diagram, graphene_point_t point) {
    guint32 skin = diagram->model->skin;
    return graphene_rect_contains_point(&diagram->membranes[skin], &point)
               ? part_within(diagram, skin, &point)
               : (SvEnpsPart){};
}

SvEnpsPart sv_enps_diagram_part_towards(const SvEnpsDiagram *diagram, SvEnpsPart from, int dx,
                                        int dy) {
    if (from.kind == SV_ENPS_PART_NONE)
        return (SvEnpsPart){SV_ENPS_PART_MEMBRANE, diagram->model->skin};
    graphene_point_t start = box_of(diagram, from).origin;
    SvEnpsPart best = from;
    float least = INFINITY;
    for (SvEnpsPartKind kind = SV_ENPS_PART_MEMBRANE; kind <= SV_ENPS_PART_PROGRAM; kind++) {
        for (SvEnpsPart part = {kind}; sv_enps_part_exists(diagram->model, part); part.index++) {
            graphene_point_t at = box_of(diagram, part).origin;
            float ahead = (at.x - start.x) * dx + (at.y - start.y) * dy;
            float aside = fabsf((at.x - start.x) * dy + (at.y - start.y) * dx);
            float cost = ahead + (dx ? 8 : 2) * aside;
            if (ahead > 0 && cost < least) {
                least = cost;
                best = part;
            }
        }
    }
    return best;
}

guint32 sv_enps_part_membrane(const SvEnpsModel *model, SvEnpsPart part) {
    switch (part.kind) {
    case SV_ENPS_PART_MEMBRANE: return part.index;
    case SV_ENPS_PART_DECLARATION: return model->declarations[part.index].membrane;
    case SV_ENPS_PART_PROGRAM: return model->programs[part.index].membrane;
    default: return model->skin;
    }
}

gboolean sv_enps_part_exists(const SvEnpsModel *model, SvEnpsPart part) {
    const guint32 counts[] = {0, model->membrane_count, model->declaration_count,
                              model->program_count};
    return part.index < counts[part.kind];
}
