// The Sudoku workbench: how its parts are put together.
#include "ui/plot.h"
#include "ui/sudoku/bench.h"

extern const SvWorkbench sv_sudoku_workbench;

enum { FASTEST_PACE_WITH_SWAPS = 8 };

#define PAPER_OPTIONS "method=ga populations=7 individuals=150 mutation=0.3 crossover=0.3 restart=0"

// Table 10 of Sato, Hasegawa and Sato, for a puzzle that they do not print. Like AI Escargot it has
// 23 givens, and a lone population on their CPU solves both 83 times in 100.
static const double published_success[] = {50, 69, 82, 93, 95, 97, 97};

static const SvExample examples[] = {
    {N_("Evolve AI Escargot"), "ai-escargot.sdk", 20, "method=ga populations=64"},
    {N_("An Expert Puzzle, with Hints"), "expert.sdk", 20},
    {N_("Sixty Puzzles"), "sixty-puzzles.sdm", 20},
    {N_("Breeding, Step by Step"), "easy.sdk", 5, "method=ga populations=16"},
    {N_("The Paper’s Settings"), "ai-escargot.sdk", 2000, PAPER_OPTIONS},
    {N_("The Paper’s Table: Success by Populations"), "ai-escargot.sdk", 2000, PAPER_OPTIONS,
     .experiment = "runs=100;budget=;populations=1,2,3,4,5,6,7", published_success},
    {N_("A Killer Puzzle"), "killer.sdk", 20},
    {N_("A Jigsaw with Diagonals"), "jigsaw.sdk", 20},
    {N_("Sixteen by Sixteen"), "sixteen.sdk", 20},
    {NULL},
};

static const char explanation[] = N_(
    "<b>The puzzle.</b> Every row, column and box must hold each digit once. Click a cell and "
    "type; "
    "the tools choose between givens, your own entries and pencil marks. Hint explains the easiest "
    "next step, and a second press takes it.\n\n"
    "<b>Set</b> shows, as you place givens, the digits that each cell has in some solution, the "
    "clues that would leave only one, and the givens that add nothing. The last two tools draw "
    "killer cages and jigsaw regions.\n\n"
    "<b>The genetic algorithm</b> of Sato, Hasegawa and Sato never reasons about the puzzle. An "
    "individual fills each box with its missing digits in some order, so only rows and columns can "
    "be wrong. Its fitness is the number of different digits in each row plus that in each column: "
    "the scores beside the large grid. 162 solves a 9×9 puzzle.\n\n"
    "<b>One breeding.</b> Parents A and B each win a small tournament. The child takes every band "
    "(or every stack) from the parent that scores higher there. Then it is mutated: each box has a "
    "chance to swap two free digits. The fittest of a few such mutants lives. The small grids show "
    "how the fittest individual of this generation really came about.\n\n"
    "<b>Populations</b> evolve side by side, and the first to reach a solution wins. Click one to "
    "follow it. One that sets no record for long starts afresh, and turns dark.\n\n"
    "<b>Agreement</b> shows the commonest digit of each cell, and how much of the population holds "
    "it. With too little mutation everyone soon agrees on a near miss; with too much, nobody "
    "agrees "
    "at all. Change the rate during a run and watch the diversity.\n\n"
    "<b>Exact search</b> removes impossible candidates and guesses where it must. Unlike "
    "evolution, "
    "it can prove that there is no solution, or only one.");

static const SvTool tools[] = {
    [SV_TOOL_GIVEN] = {"sv-sudoku-given-symbolic", N_("Givens")},
    [SV_TOOL_ENTRY] = {"sv-sudoku-entry-symbolic", N_("Entries")},
    [SV_TOOL_MARK] = {"sv-sudoku-marks-symbolic", N_("Pencil Marks")},
    [SV_TOOL_CAGE] = {"sv-sudoku-cage-symbolic", N_("Killer Cages")},
    [SV_TOOL_REGION] = {"sv-sudoku-region-symbolic", N_("Jigsaw Regions")},
    {NULL},
};

static const SvLegendEntry genetic_legend[] = {{N_("Conflict"), SV_ROLE_CONFLICT},
                                               {N_("Swapped"), SV_ROLE_IN_HAND},
                                               {N_("Full score"), SV_ROLE_SETTLED},
                                               {NULL}};

static const SvLegendEntry setting_legend[] = {{N_("Makes it unique"), SV_ROLE_SETTLED},
                                               {N_("Redundant"), SV_ROLE_RULED_OUT, SV_MARK_CROSS},
                                               {N_("Owed to symmetry"), SV_ROLE_WAITING},
                                               {N_("To blame"), SV_ROLE_IN_HAND},
                                               {NULL}};

static gboolean is_genetic(const SvSudokuBench *bench) {
    const SvSudokuOptions *options = sv_page_options(bench->page);
    return options->method == SV_SUDOKU_GENETIC;
}

static SvRect bounds(gpointer self) {
    return sv_scene_bounds(&(SvSudokuScene){.is_genetic = is_genetic(self)});
}

static void draw_step(SvPaint *paint, const SvSudokuBench *bench) {
    const SvSudokuStep *step = bench->shown_step;
    SvSudokuGame game = {bench->game.givens};
    memcpy(game.entries, step->state.grid.cells, sizeof game.entries);
    sv_scene_draw(paint, &(SvSudokuScene){&game, step->state.candidates, NULL, &step->hint, -1,
                                          is_genetic(bench)});
}

static void draw(SvPaint *paint, gpointer self) {
    const SvSudokuBench *bench = self;
    if (bench->shown_step) {
        draw_step(paint, bench);
        return;
    }
    const SvSudokuAnalysis *analysis =
        bench->coach.has_analysis && !bench->coach.has_hint ? &bench->coach.analysis : NULL;
    SvDigits marks[SV_SUDOKU_MOST_CELLS];
    guint8 is_owed[SV_SUDOKU_MOST_CELLS];
    sv_coach_marks(bench, marks);
    sv_setting_find_owed(bench, is_owed);
    double pace = sv_page_pace(bench->page);
    SvSudokuScene scene = {&bench->game,
                           analysis ? analysis->possible : marks,
                           sv_bench_solution(bench, bench->current),
                           bench->coach.has_hint ? &bench->coach.hint : NULL,
                           bench->selected,
                           is_genetic(bench),
                           bench->snapshot,
                           sv_page_result(bench->page) != SV_RESULT_RUNNING ||
                               (pace > 0 && pace <= FASTEST_PACE_WITH_SWAPS),
                           paint->is_export ? 1 : adw_animation_get_value(bench->motion),
                           analysis,
                           bench->is_setting ? is_owed : NULL};
    sv_scene_draw(paint, &scene);
}

static const SvView view = {
    N_("Grid"),         bounds, draw, .pointer = sv_bench_on_pointer, .key = sv_bench_on_key,
    .most_fit_scale = 2};

static SvSudokuGrid grid_of(const char *text) {
    SvSudokuGrid grid = {sv_sudoku_shape(9)};
    for (int cell = 0; text[cell]; cell++)
        grid.cells[cell] = text[cell] - '0';
    return grid;
}

// AI Escargot, partly evolved and solved.
static void draw_card(SvPaint *paint) {
    constexpr double SIDE = 108;
    constexpr double GAP = 24;
    const SvSudokuGrid givens = grid_of(
        "100007090030020008009600500005300900010080002600004000300000010040000007007000300");
    const SvSudokuGrid stages[] = {
        grid_of(
            "182457694736923178459618523875372946914586732632194851368275419541839267297641385"),
        grid_of(
            "162857493534129678789643521475312986913586742628794135356478219241935867897261354")};
    for (int i = 0; i < 2; i++) {
        SvBoardPlace board = {givens.shape,
                              (paint->visible.width - GAP) / 2 - SIDE + i * (SIDE + GAP),
                              (paint->visible.height - SIDE) / 2, SIDE};
        sv_board_draw_states(paint, &board, givens.cells, stages[i].cells);
        sv_board_draw_plain(paint, &board, givens.cells, stages[i].cells);
    }
}

void sv_bench_update_legend(SvSudokuBench *bench) {
    sv_canvas_set_legend(bench->canvas, bench->is_setting   ? setting_legend
                                        : is_genetic(bench) ? genetic_legend
                                                            : NULL);
}

static void follow_method(SvSudokuBench *bench) {
    const SvSudokuOptions *options = sv_page_options(bench->page);
    const SvOptionTable *table = &sv_sudoku_option_table;
    for (const SvOption *row = table->rows + 1; row < table->rows + table->count; row++) {
        gboolean is_of_ga = row->offset >= offsetof(SvSudokuOptions, populations) &&
                            row->offset <= offsetof(SvSudokuOptions, follow);
        gboolean is_of_exact = g_str_equal(row->name, "count") ||
                               g_str_equal(row->name, options->count ? "limit" : "first");
        sv_page_show_option(bench->page, row->name, is_genetic(bench) ? is_of_ga : is_of_exact);
    }
    gtk_widget_set_visible(bench->presets, is_genetic(bench));
    sv_bench_update_legend(bench);
}

static void option_changed(gpointer self, const SvOption *option) {
    SvSudokuBench *bench = self;
    follow_method(bench);
    if (!g_str_equal(option->name, "method"))
        return;
    sv_page_reset(bench->page);
    sv_bench_forget_answers(bench);
    sv_page_show_drawer(bench->page, _("Plots"));
    sv_page_open_drawer(bench->page, is_genetic(bench));
    sv_canvas_fit(bench->canvas);
}

static void add_plots(SvSudokuBench *bench) {
    bench->fitness_plot = sv_plot_new(_("Fitness"), _("generation"));
    sv_plot_add_series(bench->fitness_plot, _("all populations"), sv_category(1));
    sv_plot_add_series(bench->fitness_plot, _("best"), sv_category(0));
    sv_plot_add_series(bench->fitness_plot, _("mean"), sv_category(2));
    bench->diversity_plot = sv_plot_new(_("Diversity (%)"), _("generation"));
    sv_plot_add_series(bench->diversity_plot, _("cells differ"), sv_category(3));
    sv_page_add_plot(bench->page, bench->fitness_plot);
    sv_page_add_plot(bench->page, bench->diversity_plot);
}

static gpointer open_bench(SvPage *page) {
    SvSudokuBench *bench = g_new0(SvSudokuBench, 1);
    bench->page = page;
    bench->selected = -1;
    bench->history = g_array_new(FALSE, FALSE, sizeof(SvVitals));
    bench->canvas = sv_canvas_new(&view, bench);
    sv_canvas_set_tools(bench->canvas, tools);
    sv_page_add_view(page, _("Grid"), "view-grid-symbolic", GTK_WIDGET(bench->canvas));
    g_signal_connect(bench->canvas, "map", G_CALLBACK(gtk_widget_grab_focus), NULL);
    bench->motion = sv_canvas_motion_new(bench->canvas, SV_MOVE_MILLISECONDS);
    add_plots(bench);
    sv_steps_build(bench);
    sv_bench_build_panel(bench);
    sv_bench_build_collection(bench);
    follow_method(bench);
    return bench;
}

static void close_bench(gpointer self) {
    SvSudokuBench *bench = self;
    sv_coach_clear(&bench->coach);
    g_clear_pointer(&bench->generated, sv_sudoku_list_free);
    g_object_unref(bench->motion);
    g_object_unref(bench->collection);
    g_array_unref(bench->history);
    g_array_unref(bench->path);
    g_free(bench->outcomes);
    g_free(bench->solutions);
    g_free(bench);
}

void sv_bench_show_puzzle(SvSudokuBench *bench, guint index) {
    const SvSudokuShape *shape = bench->game.givens.shape;
    bench->current = index;
    sv_sudoku_document_game(sv_bench_document(bench), index, &bench->game);
    sv_table_select(bench->table, index);
    sv_coach_follow_game(bench);
    sv_setting_follow_game(bench);
    sv_bench_select(bench, shape == bench->game.givens.shape ? bench->selected : -1);
}

static void choose_first_tool(SvSudokuBench *bench) {
    gboolean is_empty =
        !sv_sudoku_count_filled(bench->game.givens.shape, bench->game.givens.cells) &&
        !sv_rules_have_cages(&bench->game.rules);
    sv_canvas_choose_tool(bench->canvas, is_empty ? SV_TOOL_GIVEN : SV_TOOL_ENTRY);
    if (is_empty) {
        sv_bench_select(bench, 0);
        sv_page_say(bench->page,
                    _("Type the givens, with a dot for each blank, or paste a puzzle"));
    }
}

static void document_changed(gpointer self) {
    SvSudokuBench *bench = self;
    const SvSudokuDocument *document = sv_bench_document(bench);
    gboolean is_first = !bench->game.givens.shape;
    guint last = sv_sudoku_document_count(document) - 1;
    sv_bench_forget_answers(bench);
    sv_bench_show_puzzle(bench, document->edits->len && !is_first ? document->touched
                                                                  : MIN(bench->current, last));
    if (is_first) {
        sv_page_open_drawer(bench->page, is_genetic(bench));
        choose_first_tool(bench);
    }
}

void sv_bench_commit(SvSudokuBench *bench, const SvSudokuGame *game, const char *label,
                     SvEdit edit) {
    const SvSudokuDocument *document = sv_bench_document(bench);
    gboolean is_same =
        memcmp(game->givens.cells, bench->game.givens.cells, sizeof game->entries) == 0 &&
        memcmp(game->entries, bench->game.entries, sizeof game->entries) == 0 &&
        memcmp(game->marks, bench->game.marks, sizeof game->marks) == 0 &&
        memcmp(&game->rules, &bench->game.rules, sizeof game->rules) == 0;
    if (!is_same && sv_sudoku_document_entry(document, bench->current)->shape)
        sv_page_commit(bench->page, sv_sudoku_document_edited(document, bench->current, game),
                       label, edit);
}

void sv_bench_adopt(SvSudokuBench *bench, SvSudokuDocument *document, const char *name,
                    gboolean replaces) {
    SvSudokuGrid digits = sv_game_digits(&bench->game);
    if (sv_sudoku_document_count(sv_bench_document(bench)) > 1 ||
        (!replaces && (sv_sudoku_count_filled(digits.shape, digits.cells) ||
                       !sv_rules_are_classic(&bench->game.rules)))) {
        sv_page_open_beside(bench->page, sv_sudoku_workbench.id, name, document);
        return;
    }
    sv_page_commit(bench->page, document, _("Replace Puzzle"), SV_EDIT_PLAIN);
    sv_page_reset(bench->page);
    choose_first_tool(bench);
}

static gpointer create(void) {
    return sv_sudoku_document_blank(9);
}

static const char *source_language(const char *name) {
    return "";
}

const SvWorkbench sv_sudoku_workbench = {
    .id = "sudoku",
    .title = N_("Sudoku"),
    .summary = N_("Watch a solution evolve, or solve millions exactly"),
    .explanation = explanation,
    .examples = examples,
    .draw_card = draw_card,
    .recognises = sv_sudoku_document_recognises,
    .read = sv_sudoku_document_read,
    .write = sv_sudoku_document_write,
    .create = create,
    .free_document = sv_sudoku_document_free,
    .suffix = ".sdk",
    .source_language = source_language,
    .options = &sv_sudoku_option_table,
    .pace = 20,
    .open = open_bench,
    .close = close_bench,
    .document_changed = document_changed,
    .option_changed = option_changed,
    .start = sv_bench_start,
    .describe = sv_bench_describe,
    .show = sv_bench_show,
    .take_result = sv_bench_take_result,
    .take_events = sv_bench_take_events,
    .finish = sv_bench_finish,
    .exports = sv_sudoku_exports,
};
