#include "ui/enps/pictures.h"
#include "ui/enps/telling.h"

enum {
    MOST_ARROWS = 160,
    MOST_LABELLED_ARROWS = 24,
    MOST_PROGRAMS_WITH_RESTING_ARROWS = 12,
    SMALLEST_ITEM_PIXELS = 3,
};
constexpr double NOTE_SIZE = 11;
constexpr double ENZYME_POINT = 9;

typedef struct {
    SvPaint *paint;
    const SvEnpsMembranePicture *picture;
    const SvEnpsModel *model;
    const SvEnpsStep *step; // NULL before the first
    bool *consumed;
    GArray *programs; // those drawn
} Drawing;

static gboolean in_phase(const Drawing *drawing, SvEnpsPhase first, SvEnpsPhase last) {
    return drawing->step && drawing->step->phase >= first && drawing->step->phase <= last;
}

static SvRect box_of(const Drawing *drawing, SvEnpsPartKind kind, guint32 index) {
    return sv_enps_diagram_box(drawing->picture->diagram, (SvEnpsPart){kind, index});
}

static gboolean is_worth_drawing(const SvPaint *paint, SvRect box) {
    return sv_paint_sees(paint, sv_rect_grown(box, 8)) &&
           box.height * paint->scale >= SMALLEST_ITEM_PIXELS;
}

double sv_enps_shown_value(const SvEnpsMembranePicture *picture, guint32 variable) {
    const SvEnpsModel *model = picture->diagram->model;
    if (!picture->step)
        return model->declarations[model->variables[variable].declaration].initial;
    return (picture->step->phase == SV_ENPS_PHASE_ADD ? sv_enps_step_after(picture->step)
                                                      : picture->step->cells)[variable];
}

// Text grows for a while as the picture shrinks, so that names and values stay legible.
static double text_size(const SvPaint *paint, double largest) {
    return CLAMP(8.5 / paint->scale, SV_LABEL_SIZE, largest);
}

// Far out, outlines and halos would be most of the picture and most of its time.
static void draw_item(SvPaint *paint, SvRect box, gboolean is_pointed, SvRole state) {
    cairo_t *cr = paint->cr;
    if (!sv_paint_is_legible(paint, 2 * SV_LABEL_SIZE)) {
        cairo_rectangle(cr, box.x, box.y, box.width, box.height);
        sv_paint_fill(paint, state == SV_ROLE_ITEM ? SV_ROLE_RULED_OUT : state,
                      state == SV_ROLE_RULED_OUT ? 0.2 : 0.5);
        return;
    }
    if (is_pointed) {
        double right = box.x + box.width, bottom = box.y + box.height,
               middle = box.y + box.height / 2;
        sv_path_line(paint, box.x, middle, box.x + ENZYME_POINT, box.y);
        cairo_line_to(cr, right - ENZYME_POINT, box.y);
        cairo_line_to(cr, right, middle);
        cairo_line_to(cr, right - ENZYME_POINT, bottom);
        cairo_line_to(cr, box.x + ENZYME_POINT, bottom);
        cairo_close_path(cr);
    } else {
        sv_path_rounded(paint, box, 6);
    }
    if (state == SV_ROLE_ITEM || state == SV_ROLE_RULED_OUT ||
        sv_paint_is_legible(paint, NOTE_SIZE)) {
        sv_paint_item(paint, state);
        return;
    }
    sv_paint_source(paint, state, 0.18);
    cairo_fill_preserve(cr);
    sv_paint_stroke(paint, state, 1);
}

static void draw_declaration(const Drawing *drawing, guint32 index) {
    SvPaint *paint = drawing->paint;
    SvRect box = box_of(drawing, SV_ENPS_PART_DECLARATION, index);
    if (!is_worth_drawing(paint, box))
        return;
    const SvEnpsDeclaration *declaration = &drawing->model->declarations[index];
    guint32 variable = declaration->variable;
    double value = sv_enps_shown_value(drawing->picture, variable), middle = box.y + box.height / 2;
    gboolean is_consumed = drawing->consumed && drawing->consumed[variable];
    double before = drawing->step ? drawing->step->cells[variable] : value;
    gboolean has_changed =
        in_phase(drawing, SV_ENPS_PHASE_ADD, SV_ENPS_PHASE_ADD) && value != before;
    // With a whole step in one picture, what was consumed and not replaced says more than its 0.
    gboolean was_emptied = has_changed && value == 0 && !drawing->picture->by_phase;
    is_consumed |= was_emptied;
    value = was_emptied ? before : value;
    draw_item(paint, box, declaration->kind == SV_ENPS_KIND_ENZYME,
              declaration->is_ignored ? SV_ROLE_RULED_OUT
              : is_consumed           ? SV_ROLE_WAITING
              : has_changed           ? SV_ROLE_SETTLED
                                      : SV_ROLE_ITEM);
    gboolean is_struck =
        is_consumed && !in_phase(drawing, SV_ENPS_PHASE_SHARE, SV_ENPS_PHASE_SHARE);
    double size = text_size(paint, 21),
           inset = size > SV_LABEL_SIZE ? SV_ENPS_PADDING / 2 : SV_ENPS_PADDING;
    double taken = sv_paint_text_within(paint, box.x + inset, middle, size,
                                        box.width - SV_ENPS_VALUE_WIDTH - inset,
                                        declaration->is_ignored ? SV_ROLE_SECONDARY : SV_ROLE_INK,
                                        SV_TEXT_LEFT, drawing->model->variables[variable].name);
    if (declaration->is_ignored)
        sv_paint_text(paint, box.x + box.width - inset, middle, NOTE_SIZE, SV_ROLE_SECONDARY,
                      SV_TEXT_RIGHT, _("a repeat"));
    else
        sv_paint_text_within(paint, box.x + box.width - inset, middle, size,
                             box.width - taken - 2 * inset,
                             is_struck ? SV_ROLE_SECONDARY : SV_ROLE_INK,
                             SV_TEXT_RIGHT | (is_struck              ? SV_TEXT_STRUCK
                                              : size > SV_LABEL_SIZE ? 0
                                                                     : SV_TEXT_BOLD),
                             sv_enps_digits(is_consumed && !is_struck ? 0 : value).text);
}

static SvRole state_of_program(const Drawing *drawing, guint32 index) {
    const SvEnpsStep *step = drawing->step;
    if (!step)
        return SV_ROLE_ITEM;
    if (SV_ENPS_HALT_FAULT(step->halt) && SV_ENPS_HALT_STAGE(step->halt) != SV_ENPS_IN_CONDITION &&
        SV_ENPS_HALT_PROGRAM(step->halt) == index)
        return SV_ROLE_CONFLICT;
    return sv_enps_step_fired(step, index) ? SV_ROLE_IN_HAND : SV_ROLE_RULED_OUT;
}

static void draw_program(const Drawing *drawing, guint32 index) {
    SvPaint *paint = drawing->paint;
    SvRect box = box_of(drawing, SV_ENPS_PART_PROGRAM, index);
    if (!is_worth_drawing(paint, box))
        return;
    SvRole state = state_of_program(drawing, index);
    g_array_append_val(drawing->programs, index);
    draw_item(paint, box, FALSE, state);
    double size = text_size(paint, 21);
    if (!sv_paint_is_legible(paint, size))
        return;
    g_autofree char *source = sv_enps_span_text(drawing->picture->diagram->text,
                                                drawing->model->programs[index].text.body);
    g_autoptr(GString) formula = g_string_new(source);
    g_string_replace(formula, "-> ]", "->]", 0);
    g_string_replace(formula, "->", "→", 0);
    g_autofree char *note = sv_enps_tell_program(drawing->model, drawing->step, index);
    double x = box.x + SV_ENPS_PADDING, width = box.width - 1.5 * SV_ENPS_PADDING;
    sv_paint_text_within(paint, x,
                         box.y + (sv_paint_is_legible(paint, NOTE_SIZE) ? 14 : box.height / 2),
                         size, width, state == SV_ROLE_RULED_OUT ? SV_ROLE_SECONDARY : SV_ROLE_INK,
                         SV_TEXT_LEFT, formula->str);
    sv_paint_text_within(paint, x, box.y + 30, NOTE_SIZE, width,
                         state == SV_ROLE_CONFLICT ? state : SV_ROLE_SECONDARY, SV_TEXT_LEFT, note);
}

static void draw_membrane(const Drawing *drawing, guint32 index, guint depth) {
    SvPaint *paint = drawing->paint;
    const SvEnpsMembrane *membrane = &drawing->model->membranes[index];
    SvRect box = box_of(drawing, SV_ENPS_PART_MEMBRANE, index);
    if (depth && !is_worth_drawing(paint, sv_rect_grown(box, -1)))
        return;
    sv_path_rounded(paint, box, 16);
    sv_paint_source(paint, SV_ROLE_CANVAS, 1);
    cairo_fill_preserve(paint->cr);
    sv_paint_source(paint, SV_ROLE_ITEM, depth % 2 ? 0 : 0.6);
    cairo_fill_preserve(paint->cr);
    sv_paint_stroke(paint, SV_ROLE_SECONDARY,
                    sv_paint_is_legible(paint, 2 * SV_LABEL_SIZE) ? 1.5 : 0.5);
    double size = text_size(paint, 28);
    sv_paint_text_within(paint, box.x + SV_ENPS_PADDING + 2, box.y + SV_ENPS_LABEL_HEIGHT / 2.0,
                         size, box.width - 2 * SV_ENPS_PADDING, SV_ROLE_INK,
                         SV_TEXT_LEFT | SV_TEXT_BOLD, membrane->name);
    for (guint32 i = 0; i < membrane->declaration_count; i++)
        draw_declaration(drawing, membrane->first_declaration + i);
    for (guint32 i = 0; i < membrane->program_count; i++)
        draw_program(drawing, membrane->first_program + i);
    SV_ENPS_FOR_CHILDREN (child, drawing->model, index)
        draw_membrane(drawing, child, depth + 1);
}

typedef struct {
    double x[4], y[4];
} Curve;

// From a program's left side into a variable's right side, so that arrows keep to the gutters.
static Curve curve_to(const Drawing *drawing, guint32 program, guint32 variable) {
    SvRect from = box_of(drawing, SV_ENPS_PART_PROGRAM, program);
    SvRect to =
        box_of(drawing, SV_ENPS_PART_DECLARATION, drawing->model->variables[variable].declaration);
    gboolean goes_right = to.x > from.x + from.width;
    double x0 = goes_right ? from.x + from.width : from.x, y0 = from.y + from.height / 2;
    double x3 = goes_right ? to.x : to.x + to.width, y3 = to.y + to.height / 2;
    double bend = (goes_right ? 1 : -1) * CLAMP(hypot(x3 - x0, y3 - y0) / 3, 40, 90);
    return (Curve){{x0, x0 + bend, x3 - bend, x3}, {y0, y0, y3, y3}};
}

static double along(const double *points, double t) {
    double u = 1 - t;
    return u * u * u * points[0] + 3 * u * t * (u * points[1] + t * points[2]) +
           t * t * t * points[3];
}

static void draw_arrow(SvPaint *paint, Curve curve, SvRole role, double pixels,
                       gboolean is_reversed) {
    int tip = is_reversed ? 0 : 3, before = is_reversed ? 1 : 2;
    cairo_move_to(paint->cr, curve.x[0], curve.y[0]);
    cairo_curve_to(paint->cr, curve.x[1], curve.y[1], curve.x[2], curve.y[2], curve.x[3],
                   curve.y[3]);
    sv_paint_stroke(paint, role, pixels * CLAMP(paint->scale, 0.45, 1));
    sv_path_arrowhead(paint, curve.x[tip], curve.y[tip], curve.x[tip] > curve.x[before] ? 0 : G_PI,
                      9);
    sv_paint_fill(paint, role, 1);
}

static void draw_shares(const Drawing *drawing, guint32 index, SvRole role, double pixels,
                        gboolean labels) {
    const SvEnpsProgram *program = &drawing->model->programs[index];
    double total = sv_enps_model_share_total(drawing->model, program);
    for (guint32 i = 0; i < MIN(program->share_count, MOST_ARROWS); i++) {
        const SvEnpsShare *share = &drawing->model->shares[program->first_share + i];
        Curve curve = curve_to(drawing, index, share->variable);
        if (!labels) {
            draw_arrow(drawing->paint, curve, role, pixels, FALSE);
            continue;
        }
        double t = 0.1 + 0.36 * drawing->picture->flow;
        sv_paint_text(
            drawing->paint, along(curve.x, t), along(curve.y, t), 11.5, SV_ROLE_INK,
            SV_TEXT_BOLD | SV_TEXT_BACKED,
            sv_enps_digits(share->coefficient / total * sv_enps_step_product(drawing->step, index))
                .text);
    }
}

static void draw_consumption(const Drawing *drawing, guint32 index) {
    int left = MOST_LABELLED_ARROWS;
    SV_ENPS_FOR_VARIABLES (leaf, &drawing->model->nodes[drawing->model->programs[index].production])
        if (left-- > 0)
            draw_arrow(drawing->paint, curve_to(drawing, index, leaf->variable), SV_ROLE_WAITING,
                       1.5, TRUE);
}

static void draw_arrows(const Drawing *drawing) {
    const SvEnpsMembranePicture *picture = drawing->picture;
    guint arrows = 0;
    for (guint i = 0; i < drawing->programs->len; i++)
        arrows +=
            drawing->model->programs[g_array_index(drawing->programs, guint32, i)].share_count;
    gboolean are_few = arrows <= MOST_LABELLED_ARROWS;
    gboolean shares =
        in_phase(drawing, SV_ENPS_PHASE_SHARE,
                 picture->by_phase || !are_few ? SV_ENPS_PHASE_SHARE : SV_ENPS_PHASE_ADD);
    gboolean consumes = in_phase(drawing, SV_ENPS_PHASE_CONSUME, SV_ENPS_PHASE_CONSUME);
    for (int labels = 0; labels < 2 && arrows <= MOST_ARROWS; labels++) {
        for (guint i = 0; i < drawing->programs->len; i++) {
            SvEnpsPart part = {SV_ENPS_PART_PROGRAM, g_array_index(drawing->programs, guint32, i)};
            gboolean is_picked =
                !drawing->paint->is_export && (sv_enps_same_part(part, picture->selected) ||
                                               sv_enps_same_part(part, picture->hovered));
            gboolean fires = drawing->step && sv_enps_step_fired(drawing->step, part.index);
            if (shares && fires && (!labels || are_few || is_picked))
                draw_shares(drawing, part.index, SV_ROLE_IN_HAND, are_few || is_picked ? 2.5 : 1.25,
                            labels);
            else if (!labels && consumes && fires)
                draw_consumption(drawing, part.index);
            else if (!labels && (is_picked || (!consumes && drawing->model->program_count <=
                                                                MOST_PROGRAMS_WITH_RESTING_ARROWS)))
                draw_shares(drawing, part.index, is_picked ? SV_ROLE_INK : SV_ROLE_RULED_OUT,
                            is_picked ? 1.75 : 1, FALSE);
        }
    }
}

void sv_enps_draw_membranes(SvPaint *paint, const SvEnpsMembranePicture *picture) {
    const SvEnpsModel *model = picture->diagram->model;
    g_autoptr(GArray) programs = g_array_new(FALSE, FALSE, sizeof(guint32));
    Drawing drawing = {paint, picture,
                       model, picture->step && picture->step->phase ? picture->step : NULL,
                       NULL,  programs};
    g_autofree bool *consumed = drawing.consumed =
        in_phase(&drawing, SV_ENPS_PHASE_CONSUME, SV_ENPS_PHASE_SHARE)
            ? sv_enps_consumed(model, drawing.step)
            : NULL;
    draw_membrane(&drawing, model->skin, 0);
    draw_arrows(&drawing);
}

void sv_enps_draw_membranes_within(SvPaint *paint, const SvEnpsMembranePicture *picture,
                                   SvRect room) {
    SvRect box = paint->visible = sv_enps_diagram_box(picture->diagram, (SvEnpsPart){});
    paint->scale = CLAMP(MIN(room.width / box.width, room.height / box.height), 1e-3, 1);
    cairo_translate(paint->cr, room.x + (room.width - box.width * paint->scale) / 2,
                    room.y + (room.height - box.height * paint->scale) / 2);
    cairo_scale(paint->cr, paint->scale, paint->scale);
    sv_enps_draw_membranes(paint, picture);
}
