// Where a model's membranes, variables and programs stand in its picture. A membrane has its
// variables in a column, its programs beside them, and its children in rows below.
#pragma once

#include "engine/enps/model.h"

#include "ui/paint.h"

#include <graphene.h>

typedef enum {
    SV_ENPS_PART_NONE,
    SV_ENPS_PART_MEMBRANE,
    SV_ENPS_PART_DECLARATION,
    SV_ENPS_PART_PROGRAM,
} SvEnpsPartKind;

typedef struct {
    SvEnpsPartKind kind;
    guint32 index;
} SvEnpsPart;

static inline gboolean sv_enps_same_part(SvEnpsPart a, SvEnpsPart b) {
    return a.kind == b.kind && a.index == b.index;
}

enum { SV_ENPS_LABEL_HEIGHT = 32, SV_ENPS_PADDING = 12, SV_ENPS_VALUE_WIDTH = 68 };

typedef struct {
    SvEnpsModel *model;
    char *text; // that the model was read from
    graphene_rect_t *membranes, *declarations, *programs;
} SvEnpsDiagram;

SvEnpsDiagram *sv_enps_diagram_new(SvEnpsModel *model, const char *text);
SvEnpsDiagram *sv_enps_diagram_ref(SvEnpsDiagram *diagram);
void sv_enps_diagram_unref(SvEnpsDiagram *diagram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsDiagram, sv_enps_diagram_unref)

SvRect sv_enps_diagram_box(const SvEnpsDiagram *diagram, SvEnpsPart part);
// The innermost part at a point.
SvEnpsPart sv_enps_diagram_part_at(const SvEnpsDiagram *diagram, graphene_point_t point);
// The nearest part in a direction, for the arrow keys.
SvEnpsPart sv_enps_diagram_part_towards(const SvEnpsDiagram *diagram, SvEnpsPart from, int dx,
                                        int dy);

// The membrane that a part is, or is in.
guint32 sv_enps_part_membrane(const SvEnpsModel *model, SvEnpsPart part);
gboolean sv_enps_part_exists(const SvEnpsModel *model, SvEnpsPart part);
