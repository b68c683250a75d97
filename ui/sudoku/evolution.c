// A genetic run: the champion with its scores, all populations, agreement, and one breeding.
#include "ui/sudoku/scene.h"

#include <math.h>

// The panels stand to the right of the large grid, in two rows.
constexpr double LEFT = 520;
constexpr double WIDTH = 560;
constexpr double MAP_SIDE = 204;
constexpr double SMALL_SIDE = 162;
constexpr double LOWER_TOP = 288;
constexpr double LABEL_SIZE = 15.5;
constexpr double HEADING_RISE = 16;
constexpr double SCORE_OFFSET = 17;
constexpr double BAR_WIDTH = 10;

// The fitness at the foot of the heat map's scale lacks this share of a perfect one.
constexpr double HEAT_RANGE = 0.14;

enum { OWN_PARENT_CATEGORY = 4, OTHER_PARENT_CATEGORY = 3 };

SvRect sv_evolution_bounds(void) {
    return (SvRect){-8, -32, LEFT + WIDTH + 16, 514};
}

static SvRect heat_map_area(void) {
    return (SvRect){LEFT, 0, MAP_SIDE, MAP_SIDE};
}

static SvBoardPlace agreement_board(const SvSudokuShape *shape) {
    return (SvBoardPlace){shape, LEFT + WIDTH - MAP_SIDE, 0, MAP_SIDE};
}

static SvBoardPlace breeding_board(const SvSudokuShape *shape, int position) {
    return (SvBoardPlace){shape, LEFT + position * (WIDTH - SMALL_SIDE) / 2, LOWER_TOP, SMALL_SIDE};
}

static G_GNUC_PRINTF(6, 7) void label(SvPaint *paint, double x, double y, SvRole role,
                                      SvTextStyle style, const char *format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sv_paint_text(paint, x, y, LABEL_SIZE, role, style, text);
}

static void draw_heading(SvPaint *paint, double x, double y, const char *title) {
    label(paint, x, y - HEADING_RISE, SV_ROLE_INK, SV_TEXT_BOLD | SV_TEXT_LEFT, "%s", title);
}

static void draw_scores(SvPaint *paint, const SvBoardPlace *board, const guint8 *cells) {
    const int size = board->shape->size;
    for (int house = 0; house < 2 * size; house++) {
        SvRect line = sv_board_house(board, house);
        double x = house < size ? line.x + line.width + SCORE_OFFSET : line.x + line.width / 2;
        double y = house < size ? line.y + line.height / 2 : line.y + line.height + SCORE_OFFSET;
        int score = sv_sudoku_house_score(board->shape, cells, house);
        if (score == size) {
            sv_path_circle(paint, x, y, 12.5);
            sv_paint_fill(paint, SV_ROLE_SETTLED, SV_BOARD_TINT);
        }
        label(paint, x, y, score == size ? SV_ROLE_INK : SV_ROLE_CONFLICT,
              score == size ? 0 : SV_TEXT_BOLD, "%d", score);
    }
}

static gboolean was_bred(const SvSudokuSnapshot *snapshot) {
    return snapshot && snapshot->vitals.generation != snapshot->born;
}

static void draw_swaps(SvPaint *paint, const SvBoardPlace *board, const SvBreeding *breeding,
                       gboolean is_large) {
    for (guint i = 0; i < breeding->swap_count; i++) {
        for (int end = 0; end < 2; end++)
            sv_board_outline(paint, sv_board_cell(board, breeding->swaps[i][end]), SV_ROLE_IN_HAND,
                             is_large ? 3 : 2);
        if (is_large)
            sv_board_draw_swap(paint, board, breeding->swaps[i][0], breeding->swaps[i][1]);
    }
}

// Swapped digits slide from where the child had them.
static void draw_champion_digits(SvPaint *paint, const SvSudokuScene *scene,
                                 const SvBoardPlace *board) {
    const SvSudokuSnapshot *snapshot = scene->snapshot;
    SvSudokuGrid resting = sv_sudoku_grid(board->shape, snapshot->champion);
    for (guint i = 0; scene->motion < 1 && i < 2 * snapshot->breeding.swap_count; i++) {
        const guint8 *ends = snapshot->breeding.swaps[i / 2];
        int cell = ends[i % 2];
        SvRect to = sv_board_cell(board, cell), from = sv_board_cell(board, ends[1 - i % 2]);
        SvBoardPlace shifted = *board;
        shifted.x += (from.x - to.x) * (1 - scene->motion);
        shifted.y += (from.y - to.y) * (1 - scene->motion);
        sv_board_draw_digit(paint, &shifted, cell, resting.cells[cell], SV_ROLE_INK, FALSE);
        resting.cells[cell] = 0;
    }
    sv_board_draw_plain(paint, board, scene->game->givens.cells, resting.cells);
}

void sv_evolution_draw_champion(SvPaint *paint, const SvSudokuScene *scene) {
    const SvSudokuSnapshot *snapshot = scene->snapshot;
    const guint8 *givens = scene->game->givens.cells;
    SvBoardPlace board = sv_scene_board(snapshot->shape);
    sv_board_draw_states(paint, &board, givens, snapshot->champion);
    if (snapshot->vitals.best == snapshot->perfect)
        sv_board_fill(paint, (SvRect){board.x, board.y, board.side, board.side}, SV_ROLE_SETTLED,
                      SV_BOARD_TINT * sin(G_PI * scene->motion));
    draw_champion_digits(paint, scene, &board);
    draw_scores(paint, &board, snapshot->champion);
    if (scene->shows_swaps && was_bred(snapshot))
        draw_swaps(paint, &board, &snapshot->breeding, TRUE);
    label(paint, 0, -HEADING_RISE, SV_ROLE_INK, SV_TEXT_BOLD | SV_TEXT_LEFT,
          _("Fittest of population %u"), snapshot->vitals.followed + 1);
    label(paint, board.side, -HEADING_RISE, SV_ROLE_SECONDARY, SV_TEXT_RIGHT, _("fitness %u of %u"),
          snapshot->vitals.best, snapshot->perfect);
}

// A colour scale under a map.
static void draw_scale(SvPaint *paint, double x, const char *low, const char *caption,
                       const char *high) {
    SvRect bar = {x, MAP_SIDE + 10, MAP_SIDE, BAR_WIDTH};
    double y = bar.y + bar.height + 12;
    sv_paint_colour_bar(paint, bar, "", "");
    label(paint, x, y, SV_ROLE_SECONDARY, SV_TEXT_LEFT, "%s", low);
    label(paint, x + MAP_SIDE / 2, y, SV_ROLE_SECONDARY, 0, "%s", caption);
    label(paint, x + MAP_SIDE, y, SV_ROLE_SECONDARY, SV_TEXT_RIGHT, "%s", high);
}

static void fill_with_quantity(SvPaint *paint, SvRect area, double level) {
    sv_paint_source_colour(paint, sv_cividis(level), 1);
    sv_board_add_rectangle(paint, area);
    cairo_fill(paint->cr);
}

static int tiles_across(guint populations) {
    return (int)ceil(sqrt(populations));
}

static SvRect tile_of(guint population, guint populations) {
    int across = tiles_across(populations), row = (int)population / across;
    double pitch = MAP_SIDE / across;
    return (SvRect){LEFT + population % across * pitch, row * pitch, pitch, pitch};
}

int sv_evolution_population_at(const SvSudokuSnapshot *snapshot, double x, double y) {
    int across = tiles_across(snapshot->populations);
    double column = floor((x - LEFT) / MAP_SIDE * across), row = floor(y / MAP_SIDE * across);
    double index = row * across + column;
    return column >= 0 && column < across && row >= 0 && index < snapshot->populations ? (int)index
                                                                                       : -1;
}

int sv_evolution_agreement_at(const SvSudokuShape *shape, double x, double y) {
    SvBoardPlace board = agreement_board(shape);
    return sv_board_cell_at(&board, x, y);
}

static void draw_heat_map(SvPaint *paint, const SvSudokuSnapshot *snapshot, int coldest) {
    double gap = snapshot->populations > 256 ? 0 : 2 / paint->scale;
    for (guint i = 0; i < snapshot->populations; i++) {
        SvRect tile = tile_of(i, snapshot->populations);
        double heat = (snapshot->bests[i] - coldest) / ((double)snapshot->perfect - coldest);
        tile.width -= gap;
        tile.height -= gap;
        fill_with_quantity(paint, tile, MAX(heat, 0));
    }
    SvRect tile = tile_of(snapshot->vitals.followed, snapshot->populations);
    sv_board_outline(paint, sv_rect_grown(tile, 4), SV_ROLE_CANVAS, 5);
    sv_board_outline(paint, sv_rect_grown(tile, 4), SV_ROLE_SELECTED, 3);
}

static void draw_populations(SvPaint *paint, const SvSudokuScene *scene) {
    int perfect = SV_SIDES * scene->game->givens.shape->cell_count;
    int coldest = perfect - MAX((int)(HEAT_RANGE * perfect), 6);
    char low[16], high[16];
    g_snprintf(low, sizeof low, "≤%d", coldest);
    g_snprintf(high, sizeof high, "%d", perfect);
    draw_heading(paint, LEFT, 0, _("Populations"));
    draw_scale(paint, LEFT, low, _("best fitness"), high);
    if (scene->snapshot)
        draw_heat_map(paint, scene->snapshot, coldest);
    else
        sv_board_fill(paint, heat_map_area(), SV_ROLE_ITEM, 1);
}

static void draw_agreement(SvPaint *paint, const SvSudokuScene *scene) {
    const SvSudokuSnapshot *snapshot = scene->snapshot;
    SvBoardPlace board = agreement_board(scene->game->givens.shape);
    draw_heading(paint, board.x, 0, _("Agreement"));
    draw_scale(paint, board.x, "0%", _("agree"), "100%");
    for (int cell = 0; cell < board.shape->cell_count; cell++) {
        int given = scene->game->givens.cells[cell];
        if (given) {
            sv_board_fill(paint, sv_board_cell(&board, cell), SV_ROLE_ITEM, 1);
            sv_board_draw_digit(paint, &board, cell, given, SV_ROLE_SECONDARY, TRUE);
        } else if (snapshot) {
            double share = (double)snapshot->agreement[cell] / snapshot->individuals;
            fill_with_quantity(paint, sv_board_cell(&board, cell), share);
            // The scale is the same in both themes, and runs from dark to light.
            SvRole role = (share > 0.5) == !paint->theme.dark ? SV_ROLE_INK : SV_ROLE_CANVAS;
            sv_board_draw_digit(paint, &board, cell, snapshot->consensus[cell], role, FALSE);
        }
    }
    sv_board_draw_lines(paint, &board);
    if (scene->selected >= 0 && !paint->is_export)
        sv_board_outline(paint, sv_board_cell(&board, scene->selected), SV_ROLE_SELECTED, 2);
}

// Tints the bands or stacks that the child has from one parent, and in that parent gives every
// group's score, by which they were chosen.
static void draw_inheritance(SvPaint *paint, const SvBoardPlace *board, const SvBreeding *breeding,
                             int parent, gboolean shows_scores) {
    const SvSudokuShape *shape = board->shape;
    gboolean by_bands = breeding->side == SV_SIDE_ROWS;
    int lines = by_bands ? shape->box_rows : shape->box_columns;
    for (int group = 0; group < shape->size / lines; group++) {
        int first = (by_bands ? 0 : shape->size) + group * lines, score = 0;
        SvRect area = sv_board_house(board, first);
        *(by_bands ? &area.height : &area.width) *= lines;
        gboolean is_inherited = (int)(breeding->taken >> group & 1) == parent;
        if (is_inherited)
            sv_board_fill(paint, area,
                          sv_category(parent ? OTHER_PARENT_CATEGORY : OWN_PARENT_CATEGORY), 0.35);
        for (int house = first; house < first + lines; house++)
            score += sv_sudoku_house_score(shape, breeding->parents[parent], house);
        double x = by_bands ? area.x + area.width + 15 : area.x + area.width / 2;
        double y = by_bands ? area.y + area.height / 2 : area.y + area.height + SCORE_OFFSET;
        SvTextStyle style = is_inherited ? SV_TEXT_BOLD : 0;
        if (shows_scores && breeding->crossed)
            label(paint, x, y, is_inherited ? SV_ROLE_INK : SV_ROLE_RULED_OUT, style, "%d", score);
        else if (breeding->crossed && is_inherited && !by_bands)
            label(paint, x, y, SV_ROLE_INK, style, "%c", 'A' + parent);
        else if (breeding->crossed && is_inherited)
            label(paint, x - 4, y, SV_ROLE_INK, style, "%c", 'A' + parent);
    }
}

static void draw_breeding(SvPaint *paint, const SvSudokuScene *scene) {
    static const char *const titles[] = {N_("Parent A"), N_("Parent B"), N_("Child")};
    for (int position = 0; position < 3; position++) {
        SvBoardPlace board = breeding_board(scene->game->givens.shape, position);
        draw_heading(paint, board.x, board.y, _(titles[position]));
        if (!was_bred(scene->snapshot)) {
            sv_board_draw_lines(paint, &board);
            continue;
        }
        const SvBreeding *breeding = &scene->snapshot->breeding;
        gboolean is_child = position == 2;
        for (int parent = 0; parent < 2; parent++)
            if (is_child || parent == position)
                draw_inheritance(paint, &board, breeding, parent, !is_child);
        sv_board_draw_plain(paint, &board, scene->game->givens.cells,
                            is_child ? breeding->child : breeding->parents[position]);
        if (is_child)
            draw_swaps(paint, &board, breeding, FALSE);
        label(paint, board.x + board.side, board.y - HEADING_RISE, SV_ROLE_SECONDARY, SV_TEXT_RIGHT,
              "%u", is_child ? breeding->child_fitness : breeding->parent_fitness[position]);
    }
}

void sv_evolution_draw_panels(SvPaint *paint, const SvSudokuScene *scene) {
    draw_populations(paint, scene);
    draw_agreement(paint, scene);
    draw_breeding(paint, scene);
}
