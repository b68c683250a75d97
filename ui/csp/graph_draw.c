// Drawing the constraint graph, with less detail the further out it is.
#include "ui/csp/graph.h"

#include "engine/csp/infix.h"

#include <math.h>

enum {
    MOST_LABELLED = 48,
    MOST_SMOOTH_LINKS = 2500,
    MOST_DRAWN_LINKS = 60000,
    MOST_WAITING_ARCS = 240
};

constexpr double VALUE_SIZE = 12;
constexpr double CORNER = 6;

void sv_csp_path_links(SvPaint *paint, const SvCspGraph *graph, guint index) {
    const SvCspConstraint *constraint = sv_csp_constraint(graph->problem, index);
    SvPoint hub = graph->hubs[index];
    for (guint c = 0; c < constraint->arity; c++) {
        SvPoint end = sv_csp_centre(graph, constraint->scope[c]);
        if (constraint->arity == 2 && c == 1)
            cairo_line_to(paint->cr, end.x, end.y);
        else if (constraint->arity == 2 ||
                 sv_paint_sees(paint, sv_rect_between(end.x, end.y, hub.x, hub.y)))
            sv_path_line(paint, end.x, end.y, hub.x, hub.y);
    }
}

static gboolean is_in_sight(const SvPaint *paint, const SvCspGraph *graph, guint index) {
    const SvCspConstraint *constraint = sv_csp_constraint(graph->problem, index);
    if (constraint->arity != 2)
        return TRUE;
    SvPoint a = sv_csp_centre(graph, constraint->scope[0]),
            b = sv_csp_centre(graph, constraint->scope[1]);
    return sv_paint_sees(paint, sv_rect_grown(sv_rect_between(a.x, a.y, b.x, b.y), 100));
}

// Of very many links an even sample is drawn, which looks the same.
static void draw_links(SvPaint *paint, const SvCspGraph *graph) {
    double alpha = CLAMP(5 / pow(graph->link_count + 1, 0.45), 0.14, 1);
    cairo_save(paint->cr);
    sv_paint_source(paint, SV_ROLE_RULED_OUT, alpha);
    cairo_set_line_width(
        paint->cr, (graph->link_count > MOST_SMOOTH_LINKS ? 1 : 1.25 + paint->theme.high_contrast) /
                       paint->scale);
    cairo_set_line_cap(paint->cr, CAIRO_LINE_CAP_BUTT);
    cairo_set_line_join(paint->cr, CAIRO_LINE_JOIN_BEVEL);
    if (graph->link_count > MOST_SMOOTH_LINKS && !paint->is_export)
        cairo_set_antialias(paint->cr, CAIRO_ANTIALIAS_NONE);
    for (guint i = 0; i < graph->problem->constraints->len;
         i += paint->is_export ? 1 : 1 + graph->link_count / MOST_DRAWN_LINKS) {
        if (is_in_sight(paint, graph, i)) {
            sv_csp_path_links(paint, graph, i);
            cairo_stroke(paint->cr);
        }
    }
    cairo_restore(paint->cr);
}

static char *label_of(const SvCspProblem *problem, const SvCspConstraint *constraint) {
    SvCspOperator op =
        constraint->node_count ? constraint->nodes[constraint->node_count - 1].op : SV_OP_COUNT;
    if (constraint->kind != SV_CSP_EXPRESSION)
        return g_strdup(constraint->kind == SV_CSP_TABLE ? _("table")
                        : constraint->kind == SV_CSP_ALL_DIFFERENT
                            ? _("all different")
                            : sv_csp_kind_name(constraint->kind));
    if (constraint->arity == 2 && constraint->node_count == 3 && (op == SV_OP_NE || op == SV_OP_EQ))
        return g_strdup(op == SV_OP_NE ? "≠" : "=");
    return sv_csp_describe(problem, constraint);
}

static void draw_hubs(SvPaint *paint, const SvCspGraph *graph, const guint8 *conflict) {
    guint count = graph->problem->constraints->len, in_sight = 0;
    for (guint i = 0; i < count; i++)
        in_sight += sv_rect_has(paint->visible, graph->hubs[i].x, graph->hubs[i].y);
    // Labels on a dense network would only hide it.
    gboolean labels = sv_paint_is_legible(paint, VALUE_SIZE) && in_sight <= MOST_LABELLED &&
                      count <= 3 * graph->problem->variables->len;
    for (guint i = 0; i < count && in_sight <= MOST_SMOOTH_LINKS; i++) {
        const SvCspConstraint *constraint = sv_csp_constraint(graph->problem, i);
        SvPoint hub = graph->hubs[i];
        gboolean conflicts = conflict && conflict[i];
        if (!sv_rect_has(sv_rect_grown(paint->visible, 80), hub.x, hub.y))
            continue;
        if (labels) {
            g_autofree char *label = label_of(graph->problem, constraint);
            sv_paint_text_within(paint, hub.x, hub.y,
                                 g_utf8_strlen(label, -1) == 1 ? 16 : VALUE_SIZE, 170,
                                 conflicts ? SV_ROLE_CONFLICT : SV_ROLE_SECONDARY,
                                 SV_TEXT_BACKED | (conflicts ? SV_TEXT_BOLD : 0), label);
        } else if (constraint->arity != 2) {
            sv_path_diamond(paint, hub.x, hub.y, MAX(6, 2 / paint->scale));
            sv_paint_fill(paint, conflicts ? SV_ROLE_CONFLICT : SV_ROLE_SECONDARY, 1);
        }
    }
}

// A value's own colour: the one it names, or in a colouring, its category.
static gboolean colour_of(const SvPaint *paint, const SvCspProblem *problem, guint variable,
                          guint64 index, SvColour *colour) {
    gint64 value = sv_domain_value(sv_csp_variable(problem, variable)->domain, index);
    PangoColor named;
    if (value >= SV_CSP_FIRST_SYMBOL &&
        pango_color_parse(&named, problem->symbols->pdata[value - SV_CSP_FIRST_SYMBOL])) {
        *colour = (SvColour){named.red / 65535.0, named.green / 65535.0, named.blue / 65535.0};
        return TRUE;
    }
    *colour = sv_theme_colour(&paint->theme, sv_category(index));
    return problem->is_colouring;
}

static void draw_chips(SvPaint *paint, const SvCspGraph *graph, guint variable,
                       SvCspStanding standing) {
    for (guint value = 0; value < sv_csp_variable(graph->problem, variable)->domain->size;
         value++) {
        SvRect chip = sv_csp_chip(&graph->boxes[variable], value);
        gboolean is_left = !standing.left || SV_HAS_BIT(standing.left, value),
                 just_went =
                     standing.left && SV_HAS_BIT(standing.removed, value) && !standing.is_fixed;
        if (is_left || just_went) {
            sv_path_rounded(paint, chip, 4);
            sv_paint_fill(paint, just_went ? SV_ROLE_CONFLICT : SV_ROLE_CANVAS,
                          just_went ? 0.18 : 1);
        }
        g_autofree char *text = sv_csp_value_text(graph->problem, variable, value);
        sv_paint_text_within(paint, chip.x + chip.width / 2, chip.y + chip.height / 2, VALUE_SIZE,
                             chip.width,
                             is_left             ? SV_ROLE_INK
                             : just_went         ? SV_ROLE_CONFLICT
                             : standing.is_fixed ? SV_ROLE_SECONDARY
                                                 : SV_ROLE_RULED_OUT,
                             !is_left            ? SV_TEXT_STRUCK
                             : standing.is_fixed ? SV_TEXT_BOLD
                                                 : 0,
                             text);
    }
}

// For many values, or from afar: the value, or how many are left, in letters that fill the box.
static void draw_summary(SvPaint *paint, const SvCspGraph *graph, guint variable,
                         SvCspStanding standing, gboolean is_far) {
    const SvCspVar *declared = sv_csp_variable(graph->problem, variable);
    SvRect box = graph->boxes[variable].box;
    guint64 size = declared->domain->size;
    double part = (double)standing.count / (double)MAX(size, 1);
    if (!standing.is_fixed && standing.left) {
        cairo_rectangle(paint->cr, box.x + 6, box.y + box.height - 8, (box.width - 12) * part, 4);
        sv_paint_fill(paint, SV_ROLE_SECONDARY, 0.7);
    }
    g_autofree char *text =
        standing.count == 1 && (standing.is_fixed || !is_far)
            ? sv_csp_value_text(graph->problem, variable, standing.value)
        : is_far ? g_strdup(declared->name)
        : standing.count == size
            ? g_strdup_printf(_("%.6g values"), (double)size)
            : g_strdup_printf(_("%.6g of %.6g"), (double)standing.count, (double)size);
    double text_size = is_far ? MIN(MIN(SV_LABEL_SIZE / paint->scale, box.height * 0.6),
                                    1.6 * box.width / (double)strlen(text))
                              : VALUE_SIZE;
    sv_paint_text_within(paint, box.x + box.width / 2, is_far ? box.y + box.height / 2 : box.y + 32,
                         text_size, box.width, SV_ROLE_INK, standing.is_fixed ? SV_TEXT_BOLD : 0,
                         text);
}

static void draw_variable(SvPaint *paint, const SvCspGraph *graph, const SvCspSnapshot *snapshot,
                          guint variable) {
    const SvCspBox *box = &graph->boxes[variable];
    SvCspStanding standing = sv_csp_standing(graph, snapshot, variable);
    SvColour colour;
    gboolean is_coloured =
        standing.is_fixed && colour_of(paint, graph->problem, variable, standing.value, &colour);
    if (box->box.height * paint->scale < 9) {
        SvRect dot = sv_rect_grown(box->box, 0.5 / paint->scale);
        sv_paint_source_colour(paint,
                               is_coloured
                                   ? colour
                                   : sv_theme_colour(&paint->theme, standing.role == SV_ROLE_ITEM
                                                                        ? SV_ROLE_SECONDARY
                                                                        : standing.role),
                               1);
        cairo_rectangle(paint->cr, dot.x, dot.y, dot.width, dot.height);
        cairo_fill(paint->cr);
        return;
    }
    sv_path_rounded(paint, box->box, CORNER);
    sv_paint_item(paint, is_coloured ? SV_ROLE_ITEM : standing.role);
    if (is_coloured) {
        sv_path_rounded(paint, box->box, CORNER);
        sv_paint_source_colour(paint, colour, 0.28);
        cairo_fill_preserve(paint->cr);
        sv_paint_link(paint, standing.role);
    }
    gboolean is_far = !sv_paint_is_legible(paint, VALUE_SIZE);
    if (!is_far)
        sv_paint_text_within(paint, box->box.x + box->box.width / 2, box->box.y + 13, SV_LABEL_SIZE,
                             box->box.width - 4, SV_ROLE_INK, SV_TEXT_BOLD,
                             sv_csp_variable(graph->problem, variable)->name);
    if (box->columns && !is_far)
        draw_chips(paint, graph, variable, standing);
    else
        draw_summary(paint, graph, variable, standing, is_far);
    if (standing.count == 0) {
        sv_path_cross(paint, box->box.x + box->box.width, box->box.y, 5 / paint->scale);
        sv_paint_stroke(paint, SV_ROLE_CONFLICT, 3);
    }
}

static void draw_arc(SvPaint *paint, const SvCspGraph *graph, guint target, guint source,
                     SvRole role) {
    SvPoint from, to;
    sv_csp_arc_ends(graph, target, source, &from, &to);
    if (role != SV_ROLE_WAITING)
        from = sv_csp_centre(graph, source);
    sv_path_line(paint, from.x, from.y, to.x, to.y);
    sv_paint_link(paint, role);
    sv_path_arrowhead(paint, to.x, to.y, atan2(to.y - from.y, to.x - from.x),
                      (role == SV_ROLE_WAITING ? 9 : 14) / paint->scale);
    sv_paint_fill(paint, role, 1);
}

static void draw_step(SvPaint *paint, const SvCspGraph *graph, const SvCspSnapshot *snapshot) {
    const guint32 *waiting = sv_csp_snapshot_waiting(snapshot);
    for (guint i = 0; i < MIN(snapshot->waiting_count, MOST_WAITING_ARCS); i++, waiting += 2) {
        if (waiting[0] != SV_NONE) {
            draw_arc(paint, graph, waiting[0], waiting[1], SV_ROLE_WAITING);
        } else if (waiting[1] < graph->problem->constraints->len) {
            sv_csp_path_links(paint, graph, waiting[1]);
            sv_paint_link(paint, SV_ROLE_WAITING);
        }
    }
    SvRole role = snapshot->node == SV_CSP_NODE_FAILURE ? SV_ROLE_CONFLICT : SV_ROLE_IN_HAND;
    if (snapshot->constraint < graph->problem->constraints->len) {
        sv_csp_path_links(paint, graph, snapshot->constraint);
        sv_paint_link(paint, role);
    }
    if (snapshot->other == SV_NONE)
        return;
    gboolean revises = snapshot->step == SV_CSP_STEP_ARC;
    draw_arc(paint, graph, revises ? snapshot->variable : snapshot->other,
             revises ? snapshot->other : snapshot->variable, role);
    for (int end = 0; end < 2 && snapshot->via != SV_NONE; end++) {
        SvPoint a = sv_csp_centre(graph, end ? snapshot->other : snapshot->variable),
                b = sv_csp_centre(graph, snapshot->via);
        sv_path_line(paint, a.x, a.y, b.x, b.y);
        sv_paint_link(paint, SV_ROLE_WAITING);
    }
}

void sv_csp_draw_graph(SvPaint *paint, const SvCspGraph *graph, const SvCspSnapshot *snapshot,
                       const guint8 *conflict) {
    draw_links(paint, graph);
    for (guint i = 0; conflict && i < graph->problem->constraints->len; i++) {
        if (conflict[i]) {
            sv_csp_path_links(paint, graph, i);
            sv_paint_link(paint, SV_ROLE_CONFLICT);
        }
    }
    if (snapshot)
        draw_step(paint, graph, snapshot);
    draw_hubs(paint, graph, conflict);
    for (guint i = 0; i < graph->problem->variables->len; i++)
        if (sv_paint_sees(paint, sv_rect_grown(graph->boxes[i].box, 8)))
            draw_variable(paint, graph, snapshot, i);
}
