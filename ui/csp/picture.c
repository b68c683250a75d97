// The natural picture of a problem that has one: queens on their board, or an array as a grid.
#include "ui/csp/bench.h"

#include "engine/csp/check.h"

#include <math.h>

enum { CELL = 48, MOST_CELLS = 2500, MOST_CANDIDATES = 16 };

typedef struct {
    enum { NONE, BOARD, GRID } kind;
    guint rows, columns;
    int array;
} Shape;

// As many values as variables, and the first two variables may not be neighbours on a diagonal.
static gboolean is_queens(const SvCspProblem *problem) {
    guint count = problem->variables->len;
    for (guint i = 0; i < count; i++)
        if (sv_csp_variable(problem, i)->domain->size != count)
            return FALSE;
    if (count < 4 || count * count > MOST_CELLS)
        return FALSE;
    g_autoptr(SvCspChecker) checker = sv_csp_checker_new(problem);
    g_autofree gint64 *values = g_new(gint64, count);
    int forbidden[4] = {}; // by the distance between the two
    for (guint c = 0; c < problem->constraints->len; c++) {
        const SvCspConstraint *constraint = sv_csp_constraint(problem, c);
        for (guint apart = 0;
             apart < 4 && constraint->kind <= SV_CSP_ALL_DIFFERENT && constraint->arity == 2 &&
             MAX(constraint->scope[0], constraint->scope[1]) == 1;
             apart++) {
            values[0] = sv_domain_value(sv_csp_variable(problem, 0)->domain, 0);
            values[1] = sv_domain_value(sv_csp_variable(problem, 1)->domain, apart);
            forbidden[apart] += !sv_csp_holds(checker, constraint, values);
        }
    }
    return (forbidden[1] && !forbidden[2] && !forbidden[3]) ||
           (problem->arrays->len == 1 && g_str_has_prefix(sv_csp_variable(problem, 0)->name, "q["));
}

static Shape shape_of(const SvCspProblem *problem) {
    if (is_queens(problem))
        return (Shape){BOARD, problem->variables->len, problem->variables->len};
    for (guint i = 0; i < problem->arrays->len; i++) {
        const SvCspArray *array = &g_array_index(problem->arrays, SvCspArray, i);
        if (array->dimensions == 2 && array->sizes[0] * array->sizes[1] <= MOST_CELLS)
            return (Shape){GRID, array->sizes[0], array->sizes[1], (int)i};
    }
    return (Shape){NONE, 1, 1};
}

static const Shape *current_shape(const SvCspBench *bench) {
    return g_object_get_data(G_OBJECT(bench->picture), "shape");
}

static void draw_queen(SvPaint *paint, double x, double y, SvRole role) {
    static const double outline[][2] = {{-12, 9}, {-16, -9}, {-7, -1}, {0, -14},
                                        {7, -1},  {16, -9},  {12, 9}};
    for (gsize i = 0; i < G_N_ELEMENTS(outline); i++)
        cairo_line_to(paint->cr, x + outline[i][0], y + outline[i][1]);
    cairo_close_path(paint->cr);
    for (gsize i = 1; i < G_N_ELEMENTS(outline); i += 2)
        sv_path_circle(paint, x + outline[i][0], y + outline[i][1] - 1, 2.5);
    sv_path_rounded(paint, (SvRect){x - 12, y + 11, 24, 4}, 1);
    sv_paint_fill(paint, role, 1);
}

static void draw_board(SvPaint *paint, const SvCspBench *bench, guint size) {
    for (guint row = 0; row < size; row++) {
        SvCspStanding standing = sv_csp_standing(bench->graph, sv_csp_shown(bench), row);
        for (guint column = row % 2 == 0; column < size; column += 2)
            cairo_rectangle(paint->cr, column * CELL, row * CELL, CELL, CELL);
        sv_paint_fill(paint, SV_ROLE_GRID, 0.7);
        for (guint column = 0; standing.left && !standing.is_fixed && column < size; column++) {
            if (SV_HAS_BIT(standing.left, column))
                continue;
            sv_path_cross(paint, (column + 0.5) * CELL, (row + 0.5) * CELL, 6);
            sv_paint_stroke(
                paint, SV_HAS_BIT(standing.removed, column) ? SV_ROLE_CONFLICT : SV_ROLE_RULED_OUT,
                SV_HAS_BIT(standing.removed, column) ? 2.5 : 1.25);
        }
        if (standing.role == SV_ROLE_IN_HAND || standing.role == SV_ROLE_CONFLICT) {
            cairo_rectangle(paint->cr, 0, row * CELL, size * CELL, CELL);
            sv_paint_fill(paint, standing.role, 0.18);
        }
        if (standing.is_fixed)
            draw_queen(paint, ((double)standing.value + 0.5) * CELL, (row + 0.5) * CELL,
                       standing.role);
    }
    cairo_rectangle(paint->cr, 0, 0, size * CELL, size * CELL);
    sv_paint_stroke(paint, SV_ROLE_RULED_OUT, 1.25);
}

static void draw_cell(SvPaint *paint, const SvCspBench *bench, guint variable, SvRect cell) {
    const SvCspProblem *problem = bench->graph->problem;
    SvCspStanding standing = sv_csp_standing(bench->graph, sv_csp_shown(bench), variable);
    guint size = MIN(sv_csp_variable(problem, variable)->domain->size, G_MAXINT),
          side = (guint)ceil(sqrt(size));
    sv_path_rounded(paint, sv_rect_grown(cell, -1.5), 4);
    sv_paint_item(paint, standing.role);
    if (standing.count == 1 || size > MOST_CANDIDATES) {
        g_autofree char *text = standing.count == 1
                                    ? sv_csp_value_text(problem, variable, standing.value)
                                    : g_strdup_printf(_("%.6g left"), (double)standing.count);
        sv_paint_text_within(paint, cell.x + CELL / 2.0, cell.y + CELL / 2.0,
                             standing.count == 1 && strlen(text) < 4 ? 22 : 11, CELL - 4,
                             standing.count == 1 ? SV_ROLE_INK : SV_ROLE_SECONDARY,
                             size == 1 ? SV_TEXT_BOLD : 0, text);
        return;
    }
    double step = (CELL - 8.0) / side;
    for (guint value = 0; value < size && sv_paint_is_legible(paint, MIN(step * 0.8, 12));
         value++) {
        guint line = value / side;
        g_autofree char *text = sv_csp_value_text(problem, variable, value);
        if (!standing.left || SV_HAS_BIT(standing.left, value))
            sv_paint_text_within(paint, cell.x + 4 + (value % side + 0.5) * step,
                                 cell.y + 4 + (line + 0.5) * step, MIN(step * 0.8, 12), step + 2,
                                 SV_ROLE_SECONDARY, 0, text);
    }
}

static void draw(SvPaint *paint, gpointer data) {
    const SvCspBench *bench = data;
    const Shape *shape = current_shape(bench);
    if (shape->kind == BOARD)
        draw_board(paint, bench, shape->rows);
    for (guint i = 0; shape->kind == GRID && i < bench->graph->problem->variables->len; i++) {
        const SvCspVar *variable = sv_csp_variable(bench->graph->problem, i);
        guint row = variable->cell / shape->columns;
        SvRect cell = {variable->cell % shape->columns * CELL, row * CELL, CELL, CELL};
        if (variable->array == shape->array && sv_paint_sees(paint, cell))
            draw_cell(paint, bench, i, cell);
    }
}

static SvRect bounds(gpointer bench) {
    return (SvRect){0, 0, current_shape(bench)->columns * CELL, current_shape(bench)->rows * CELL};
}

void sv_csp_update_picture(SvCspBench *bench) {
    Shape shape = shape_of(bench->graph->problem);
    g_object_set_data_full(G_OBJECT(bench->picture), "shape", g_memdup2(&shape, sizeof shape),
                           g_free);
    sv_page_set_view_visible(bench->page, _("Picture"), shape.kind != NONE);
    sv_canvas_refit(bench->picture);
}

void sv_csp_add_picture_view(SvCspBench *bench) {
    static const SvView view = {N_("Board or Grid"), bounds, draw, .most_fit_scale = 1.6};
    bench->picture = sv_canvas_new(&view, bench);
    sv_page_add_view(bench->page, _("Picture"), "view-grid-symbolic", GTK_WIDGET(bench->picture));
}
