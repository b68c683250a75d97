// The Tiles workbench: how its parts are put together.
#include "ui/tiles/bench.h"

extern const SvWorkbench sv_tiles_workbench;

enum { SAMPLE_BYTES = 4096 };

static const SvExample examples[] = {
    {N_("Korf’s First Fifteen"), "korf-1.tiles", 10000, "tables=medium"},
    {N_("Eight, Node by Node"), "eight.tiles", 5, "heuristic=conflict"},
    {N_("Twenty-Four"), "twenty-four.tiles", 3000, "tables=medium"},
    {N_("The Hardest Eight, by A*"), "hardest-eight.tiles", 5, "method=astar heuristic=manhattan"},
    {N_("The 14–15 Puzzle"), "fourteen-fifteen.tiles", 0},
    {N_("Fifty Boards"), "fifty.tiles", 0},
    {NULL},
};

static const char explanation[] = N_(
    "<b>The puzzle.</b> Slide tiles into the blank until the board is the goal. Click a tile, or "
    "use the arrows. The Swap tool exchanges any two cells, and so does dragging in the goal. Half "
    "of all boards can never reach the goal.\n\n"
    "<b>The estimate h</b> never exceeds the moves that are left. The small number on a tile is "
    "its share. <i>Misplaced Tiles</i> counts one for each tile away from home, and "
    "<i>Manhattan</i> its steps there. <i>Linear Conflict</i> adds two for each tile that must "
    "leave its home row or column to let another pass. <i>Pattern Tables</i> split the tiles into "
    "groups, and look up the exact moves that each group would need if the others were not "
    "there. The board’s mirror image is looked up too, and the larger sum counts.\n\n"
    "<b>IDA*</b> goes depth first, and turns back where the moves made, g, plus h pass a bound. "
    "If that finds nothing, it raises the bound and starts again. So the first solution is a "
    "shortest one, and hardly any memory is needed.\n\n"
    "<b>A*</b> keeps every board that it has seen, and expands all of those with the lowest "
    "f = g + h at once. It repeats no work, but can run out of memory.");

static const SvTool tools[] = {
    [SV_TILES_TOOL_SLIDE] = {"sv-pointer-symbolic", N_("Slide")},
    [SV_TILES_TOOL_SWAP] = {"sv-swap-symbolic", N_("Swap")},
    {NULL},
};

static const SvLegendEntry legend[] = {{N_("At home"), SV_ROLE_SETTLED, SV_MARK_DIAMOND},
                                       {N_("Just moved"), SV_ROLE_IN_HAND},
                                       {N_("Conflict"), SV_ROLE_CONFLICT},
                                       {NULL}};

static SvRect bounds(gpointer self) {
    return sv_tiles_scene_bounds();
}

// On the board and in the goal.
static void mark_tile(SvPaint *paint, const SvTileScene *scene, guint tile) {
    for (gboolean is_in_goal = FALSE; is_in_goal <= TRUE; is_in_goal++) {
        guint cell = sv_tiles_cell_of(is_in_goal ? &scene->goal : &scene->board, tile);
        SvRect rect = sv_tiles_spot_rect(&scene->board, (SvTileSpot){is_in_goal, (int)cell});
        sv_path_rounded(paint, rect, rect.width * 0.09);
    }
    sv_paint_stroke(paint, SV_ROLE_INK, 2);
}

static void draw(SvPaint *paint, gpointer self) {
    const SvTileBench *bench = self;
    SvTileScene scene = bench->scene;
    scene.motion = paint->is_export ? 1 : adw_animation_get_value(bench->motion);
    sv_tiles_draw_scene(paint, &scene);
    if (bench->hovered && bench->hovered < sv_tiles_cells(&scene.board) && !paint->is_export)
        mark_tile(paint, &scene, bench->hovered);
    SvTileSpot spots[] = {bench->picked, bench->cursor};
    for (gsize i = 0; i < G_N_ELEMENTS(spots); i++)
        if (spots[i].cell >= 0)
            sv_paint_selection(paint, sv_tiles_spot_rect(&scene.board, spots[i]), 6);
}

static const SvView view = {
    N_("Board"),        bounds, draw, .pointer = sv_tiles_on_pointer, .key = sv_tiles_on_key,
    .most_fit_scale = 2};

static void draw_card(SvPaint *paint) {
    constexpr double SIDE = 108;
    constexpr double GAP = 24;
    SvTileScene scene = {.goal = sv_tiles_in_order(4, 4, FALSE)};
    for (int i = 0; i < 2; i++) {
        scene.board = i ? scene.goal : sv_tiles_shuffled(&scene.goal, 30, 3);
        sv_tiles_draw_board(paint, &scene,
                            (SvRect){(paint->visible.width - GAP) / 2 - SIDE + i * (SIDE + GAP),
                                     (paint->visible.height - SIDE) / 2, SIDE, SIDE});
    }
}

static SvTileShares shares_without_tables(const SvTileScene *scene) {
    g_autoptr(SvTileEstimator) estimator = sv_tiles_estimator_new(
        &scene->goal, scene->heuristic == SV_TILES_PATTERNS ? SV_TILES_MANHATTAN : scene->heuristic,
        SV_TILES_TABLES_AUTO);
    return sv_tiles_shares(estimator, &scene->board);
}

void sv_tiles_show_board(SvTileBench *bench, const SvTileBoard *board, const SvTileShares *shares,
                         const char *title) {
    const SvTileOptions *options = sv_page_options(bench->page);
    SvTileScene *scene = &bench->scene;
    if (!sv_tiles_same_size(board, &scene->board))
        bench->cursor = bench->picked = (SvTileSpot){FALSE, -1};
    gboolean has_moved = !sv_tiles_equal(board, &scene->board);
    g_strlcpy(bench->title, title, sizeof bench->title);
    *scene = (SvTileScene){*board, sv_tiles_goal_for(&sv_tiles_document(bench)->goal, board),
                           has_moved ? scene->board : scene->before,
                           .heuristic = options->heuristic, .title = bench->title};
    scene->has_shares = sv_tiles_is_solvable(board, &scene->goal);
    if (scene->has_shares) {
        scene->shares = shares ? *shares : shares_without_tables(scene);
    } else {
        guint cells[2] = {};
        sv_tiles_choose_mend(bench, cells);
        scene->faulty_tiles = 1u << board->tiles[cells[0]] | 1u << board->tiles[cells[1]];
    }
    if (has_moved)
        (sv_page_animates(bench->page) ? adw_animation_play : adw_animation_skip)(bench->motion);
    sv_canvas_redraw(bench->canvas);
}

void sv_tiles_show_current(SvTileBench *bench) {
    sv_tiles_show_board(bench, sv_tiles_current(bench),
                        bench->answer ? bench->answer->shares : NULL, _("Board"));
    sv_tiles_refresh_replay(bench);
    sv_tiles_refresh_panel(bench);
}

static void follow_options(SvTileBench *bench) {
    const SvTileOptions *options = sv_page_options(bench->page);
    sv_page_show_option(bench->page, "tables", options->heuristic == SV_TILES_PATTERNS);
    sv_page_show_option(bench->page, "memory", options->method == SV_TILES_ASTAR);
}

static void option_changed(gpointer self, const SvOption *option) {
    SvTileBench *bench = self;
    follow_options(bench);
    sv_page_reset(bench->page);
    sv_tiles_forget_results(bench);
    sv_tiles_show_current(bench);
}

static gpointer open_bench(SvPage *page) {
    SvTileBench *bench = g_new0(SvTileBench, 1);
    bench->page = page;
    bench->canvas = sv_canvas_new(&view, bench);
    sv_canvas_set_tools(bench->canvas, tools);
    sv_canvas_set_legend(bench->canvas, legend);
    sv_page_add_view(page, _("Board"), "view-grid-symbolic", GTK_WIDGET(bench->canvas));
    g_signal_connect(bench->canvas, "map", G_CALLBACK(gtk_widget_grab_focus), NULL);
    bench->motion = sv_canvas_motion_new(bench->canvas, SV_MOVE_MILLISECONDS);
    sv_tiles_build_plots(bench);
    sv_tiles_build_replay(bench);
    sv_tiles_build_panel(bench);
    follow_options(bench);
    return bench;
}

static void close_bench(gpointer self) {
    SvTileBench *bench = self;
    g_clear_handle_id(&bench->replay.timer, g_source_remove);
    g_object_unref(bench->motion);
    g_object_unref(bench->list);
    g_free(bench->results);
    g_free(bench->answer);
    g_free(bench);
}

static void document_changed(gpointer self) {
    SvTileBench *bench = self;
    bench->current = MIN(bench->current, sv_tiles_document(bench)->count - 1);
    sv_tiles_forget_results(bench);
    sv_tiles_show_current(bench);
    if (!bench->scene.has_shares)
        sv_page_say(bench->page, _("No moves reach the goal. Swapping any two tiles, such as the "
                                   "crossed ones, would change that"));
    else if (!bench->scene.shares.estimate)
        sv_page_say(bench->page, _("The board is at its goal. Slide some tiles, or shuffle them"));
}

static gboolean recognises(const char *name, GBytes *bytes) {
    if (g_str_has_suffix(name, ".tiles"))
        return TRUE;
    g_autoptr(GBytes) start = g_string_free_to_bytes(g_string_new_len(
        g_bytes_get_data(bytes, NULL), (gssize)MIN(g_bytes_get_size(bytes), SAMPLE_BYTES)));
    g_autoptr(SvTilePuzzles) puzzles = sv_tiles_puzzles_read(start, NULL, NULL);
    guint readable = 0;
    for (guint i = 0; puzzles && i < puzzles->count; i++)
        readable += !puzzles->items[i].error;
    return puzzles && 2 * readable >= puzzles->count;
}

static gpointer read_document(const char *name, GBytes *bytes, GError **error) {
    return sv_tiles_puzzles_read_all(bytes, error);
}

static GBytes *write_document(const char *name, gconstpointer document, GError **error) {
    GString *text = g_string_new(NULL);
    sv_tiles_puzzles_write(document, text);
    return g_string_free_to_bytes(text);
}

static gpointer create(void) {
    SvTileBoard board = sv_tiles_in_order(4, 4, FALSE);
    return sv_tiles_puzzles_new(&board, 1, (SvTileGoal){});
}

static const char *source_language(const char *name) {
    return "";
}

const SvWorkbench sv_tiles_workbench = {
    .id = "tiles",
    .title = N_("Tiles"),
    .summary = N_("Find the fewest moves for a sliding puzzle"),
    .explanation = explanation,
    .examples = examples,
    .draw_card = draw_card,
    .recognises = recognises,
    .read = read_document,
    .write = write_document,
    .create = create,
    .free_document = (GDestroyNotify)sv_tiles_puzzles_free,
    .suffix = ".tiles",
    .source_language = source_language,
    .options = &sv_tiles_option_table,
    .open = open_bench,
    .close = close_bench,
    .document_changed = document_changed,
    .option_changed = option_changed,
    .start = sv_tiles_start,
    .describe = sv_tiles_describe,
    .show = sv_tiles_show,
    .take_result = sv_tiles_take_result,
    .finish = sv_tiles_finish,
    .exports = sv_tiles_exports,
};
