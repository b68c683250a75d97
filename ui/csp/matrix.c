// Matrices of allowed pairs: the selected constraint's, to click; and those of a step of path
// consistency, to read.
#include "ui/csp/bench.h"

#include "engine/csp/check.h"

enum { MOST_EDITED = 24, MOST_SHOWN = 64, LABELS = 48, HEADER = 42, EDITOR_WIDTH = 268 };

typedef struct {
    guint down, across; // the variables
    const guint64 *bits, *before;
    double x, y, cell;
} Matrix;

static guint size_of(const SvCspProblem *problem, guint variable) {
    return MIN(sv_csp_variable(problem, variable)->domain->size, G_MAXINT);
}

static void draw_matrix(SvPaint *paint, const SvCspProblem *problem, Matrix matrix) {
    guint rows = size_of(problem, matrix.down), columns = size_of(problem, matrix.across),
          words = SV_WORDS_FOR(columns);
    double size = MIN(11, matrix.cell * 0.8), gap = matrix.cell > 8 ? 1 : 0;
    g_autofree char *title =
        g_strdup_printf(_("%s down, %s across"), sv_csp_variable(problem, matrix.down)->name,
                        sv_csp_variable(problem, matrix.across)->name);
    sv_paint_text_within(paint, matrix.x - LABELS + 10, matrix.y - 29, 12,
                         MAX(columns * matrix.cell + LABELS, 170), SV_ROLE_INK, SV_TEXT_LEFT,
                         title);
    for (guint i = 0; i < rows + columns; i++) {
        g_autofree char *text = sv_csp_value_text(problem, i < rows ? matrix.down : matrix.across,
                                                  i < rows ? i : i - rows);
        if (i < rows)
            sv_paint_text_within(paint, matrix.x - 5, matrix.y + (i + 0.5) * matrix.cell, size,
                                 LABELS - 8, SV_ROLE_SECONDARY, SV_TEXT_RIGHT, text);
        else
            sv_paint_text_within(paint, matrix.x + (i - rows + 0.5) * matrix.cell, matrix.y - 9,
                                 size, matrix.cell + 2, SV_ROLE_SECONDARY, 0, text);
    }
    for (guint i = 0; i < rows * columns; i++) {
        guint row = i / columns, column = i % columns;
        SvRect cell = {matrix.x + column * matrix.cell, matrix.y + row * matrix.cell,
                       matrix.cell - gap, matrix.cell - gap};
        gboolean is_allowed = SV_HAS_BIT(matrix.bits + row * words, column),
                 went = !is_allowed && matrix.before &&
                        SV_HAS_BIT(matrix.before + row * words, column);
        cairo_rectangle(paint->cr, cell.x, cell.y, cell.width, cell.height);
        sv_paint_fill(paint,
                      is_allowed ? SV_ROLE_SETTLED
                      : went     ? SV_ROLE_CONFLICT
                                 : SV_ROLE_ITEM,
                      (is_allowed || went) && gap ? 0.18 : 1);
        if (gap && is_allowed) {
            sv_path_circle(paint, cell.x + cell.width / 2, cell.y + cell.height / 2,
                           MIN(cell.width / 4, 5));
            sv_paint_fill(paint, SV_ROLE_SETTLED, 1);
        } else if (gap && went) {
            sv_path_cross(paint, cell.x + cell.width / 2, cell.y + cell.height / 2, cell.width / 4);
            sv_paint_stroke(paint, SV_ROLE_CONFLICT, 2);
        }
    }
}

typedef struct {
    SvCspBench *bench;
    int cursor; // the cell that the keys are on, or -1
} Editor;

// Its bits are left out; its cell is 0 if the selection has no matrix.
static Matrix editor_matrix(const SvCspBench *bench) {
    const SvCspProblem *problem = bench->graph->problem;
    const SvCspConstraint *constraint = bench->selected_constraint >= 0
                                            ? sv_csp_constraint(problem, bench->selected_constraint)
                                            : NULL;
    if (!constraint || constraint->arity != 2)
        return (Matrix){};
    guint rows = size_of(problem, constraint->scope[0]),
          columns = size_of(problem, constraint->scope[1]);
    guint cell = rows && columns && MAX(rows, columns) <= MOST_EDITED
                     ? MIN((EDITOR_WIDTH - LABELS) / MAX(rows, columns), 36)
                     : 0;
    return (Matrix){constraint->scope[0], constraint->scope[1], .x = LABELS, .y = HEADER,
                    .cell = cell};
}

int sv_csp_matrix_height(const SvCspBench *bench) {
    Matrix matrix = editor_matrix(bench);
    return matrix.cell > 0
               ? HEADER + (int)matrix.cell * (int)size_of(bench->graph->problem, matrix.down) + 9
               : 0;
}

static void tabulate(const SvCspBench *bench, Matrix matrix, guint64 *rows) {
    const SvCspProblem *problem = bench->graph->problem;
    g_autoptr(SvCspChecker) checker = sv_csp_checker_new(problem);
    g_autofree gint64 *values = g_new0(gint64, problem->variables->len);
    for (guint row = 0; row < size_of(problem, matrix.down); row++) {
        for (guint column = 0; column < size_of(problem, matrix.across); column++) {
            values[matrix.down] =
                sv_domain_value(sv_csp_variable(problem, matrix.down)->domain, row);
            values[matrix.across] =
                sv_domain_value(sv_csp_variable(problem, matrix.across)->domain, column);
            rows[row] |=
                sv_csp_holds(checker, sv_csp_constraint(problem, bench->selected_constraint),
                             values)
                    ? SV_BIT(column)
                    : 0;
        }
    }
}

static void draw_editor(SvPaint *paint, gpointer data) {
    const Editor *editor = data;
    Matrix matrix = editor_matrix(editor->bench);
    guint64 rows[MOST_EDITED] = {};
    if (matrix.cell == 0)
        return;
    tabulate(editor->bench, matrix, rows);
    matrix.bits = rows;
    draw_matrix(paint, editor->bench->graph->problem, matrix);
    int columns = MAX((int)size_of(editor->bench->graph->problem, matrix.across), 1),
        row = editor->cursor / columns;
    if (editor->cursor >= 0)
        sv_paint_selection(
            paint,
            sv_rect_grown((SvRect){matrix.x + editor->cursor % columns * matrix.cell,
                                   matrix.y + row * matrix.cell, matrix.cell, matrix.cell},
                          -4),
            0);
}

// Whatever the constraint was, it becomes a table of the allowed pairs.
static void toggle(SvCspBench *bench, Matrix matrix, guint toggled_row, guint toggled_column) {
    const SvCspProblem *problem = bench->graph->problem;
    guint64 rows[MOST_EDITED] = {};
    gint64 pairs[2 * MOST_EDITED * MOST_EDITED];
    gsize count = 0;
    if (toggled_row >= size_of(problem, matrix.down) ||
        toggled_column >= size_of(problem, matrix.across))
        return;
    tabulate(bench, matrix, rows);
    rows[toggled_row] ^= SV_BIT(toggled_column);
    for (guint row = 0; row < MOST_EDITED; row++) {
        SV_FOR_BITS (column, rows + row, 1) {
            pairs[count++] = sv_domain_value(sv_csp_variable(problem, matrix.down)->domain, row);
            pairs[count++] =
                sv_domain_value(sv_csp_variable(problem, matrix.across)->domain, column);
        }
    }
    g_autoptr(SvCspTable) table = sv_csp_table_new(pairs, count / 2, 2, FALSE);
    sv_csp_put_constraint(
        bench, sv_csp_constraint_on_list((guint[]){matrix.down, matrix.across}, 2, table), TRUE);
}

static void on_pointer(gpointer data, const SvPointer *pointer) {
    Editor *editor = data;
    Matrix matrix = editor_matrix(editor->bench);
    if (pointer->action != SV_POINTER_PRESS || matrix.cell == 0 || pointer->x < matrix.x ||
        pointer->y < matrix.y)
        return;
    editor->cursor = -1;
    toggle(editor->bench, matrix, (guint)((pointer->y - matrix.y) / matrix.cell),
           (guint)((pointer->x - matrix.x) / matrix.cell));
}

static gboolean on_key(gpointer data, guint key, GdkModifierType modifiers) {
    Editor *editor = data;
    Matrix matrix = editor_matrix(editor->bench);
    if (matrix.cell == 0)
        return FALSE;
    int columns = MAX((int)size_of(editor->bench->graph->problem, matrix.across), 1),
        cells = MAX(columns * (int)size_of(editor->bench->graph->problem, matrix.down), 1);
    int move = (key == GDK_KEY_Right) - (key == GDK_KEY_Left) +
               columns * ((key == GDK_KEY_Down) - (key == GDK_KEY_Up));
    if (move)
        editor->cursor = editor->cursor < 0 ? 0 : (editor->cursor + move + cells) % cells;
    else if ((key == GDK_KEY_space || key == GDK_KEY_Return) && editor->cursor >= 0)
        toggle(editor->bench, matrix, editor->cursor / columns, editor->cursor % columns);
    else
        return FALSE;
    return TRUE;
}

SvCanvas *sv_csp_matrix_editor_new(SvCspBench *bench) {
    static const SvView view = {N_("Matrix"), .draw = draw_editor, .pointer = on_pointer,
                                .key = on_key};
    Editor *editor = g_memdup2(&(Editor){bench, -1}, sizeof *editor);
    SvCanvas *canvas = sv_canvas_new(&view, editor);
    g_object_set_data_full(G_OBJECT(canvas), "editor", editor, g_free);
    return canvas;
}

static void draw_triple(SvPaint *paint, gpointer data) {
    const SvCspBench *bench = data;
    const SvCspProblem *problem = bench->graph->problem;
    const SvCspSnapshot *step = sv_csp_shown(bench);
    gboolean is_step = step && step->step == SV_CSP_STEP_PATH;
    guint a = is_step ? size_of(problem, step->variable) : 0,
          b = is_step ? size_of(problem, step->other) : 0,
          c = is_step ? size_of(problem, step->via) : 0;
    guint largest = MAX(MAX(a, b), c);
    if (!is_step || largest > MOST_SHOWN) {
        sv_paint_text(paint, paint->visible.width / 2, paint->visible.height / 2, 14,
                      SV_ROLE_SECONDARY, 0,
                      is_step ? _("These domains are too large to show as matrices")
                              : _("Step path consistency to see its matrices here"));
        return;
    }
    double third = paint->visible.width / 3,
           cell = MIN(
               MIN((third - LABELS - 12) / largest, (paint->visible.height - HEADER - 6) / largest),
               36);
    const guint64 *before = sv_csp_snapshot_pairs(step), *after = before + a * SV_WORDS_FOR(b),
                  *first_leg = after + a * SV_WORDS_FOR(b);
    draw_matrix(paint, problem,
                (Matrix){step->variable, step->via, first_leg, NULL, LABELS, HEADER, cell});
    draw_matrix(paint, problem,
                (Matrix){step->via, step->other, first_leg + a * SV_WORDS_FOR(c), NULL,
                         third + LABELS, HEADER, cell});
    draw_matrix(
        paint, problem,
        (Matrix){step->variable, step->other, after, before, 2 * third + LABELS, HEADER, cell});
}

SvCanvas *sv_csp_triple_view_new(SvCspBench *bench) {
    static const SvView view = {N_("Pair Matrices"), .draw = draw_triple};
    return sv_canvas_new(&view, bench);
}
