// The Puzzle section of the side panel, and its commands.
#include "engine/sudoku/constraints.h"
#include "ui/form.h"
#include "ui/sudoku/bench.h"
#include "ui/widgets.h"

void sv_bench_describe_selection(SvSudokuBench *bench) {
    const SvSudokuSnapshot *snapshot = bench->snapshot;
    const SvSudokuGame *game = &bench->game;
    const guint8 *solution = sv_bench_solution(bench, bench->current);
    int cell = bench->selected;
    g_autoptr(GString) text = g_string_new(NULL);
    if (cell >= 0) {
        sv_sudoku_append_cell_name(text, game->givens.shape, cell);
        if (game->givens.cells[cell])
            g_string_append_printf(text, _(": the given %d"), game->givens.cells[cell]);
        else if (snapshot)
            g_string_append_printf(text, _(": %u of %u individuals have %d"),
                                   snapshot->agreement[cell], snapshot->individuals,
                                   snapshot->consensus[cell]);
        else if (solution || game->entries[cell])
            g_string_append_printf(text, ": %d", solution ? solution[cell] : game->entries[cell]);
        else
            g_string_append(text, _(": empty"));
    }
    gtk_label_set_text(GTK_LABEL(bench->cell_label), text->str);
}

static void on_hint(GSimpleAction *action, GVariant *unused, gpointer bench) {
    sv_coach_hint(bench);
}

static void on_automatic_marks(GSimpleAction *action, GVariant *state, gpointer self) {
    SvSudokuBench *bench = self;
    g_simple_action_set_state(action, state);
    bench->coach.marks_automatically = g_variant_get_boolean(state);
    sv_canvas_redraw(bench->canvas);
}

static void on_clear_progress(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvSudokuBench *bench = self;
    sv_bench_commit(bench, &(SvSudokuGame){bench->game.givens, .rules = bench->game.rules},
                    _("Clear Entries"), SV_EDIT_PLAIN);
}

static void on_setting(GSimpleAction *action, GVariant *state, gpointer bench) {
    g_simple_action_set_state(action, state);
    sv_setting_show(bench, g_variant_get_boolean(state));
}

static void on_classic_rules(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvSudokuGame game = ((SvSudokuBench *)self)->game;
    game.rules = (SvSudokuRules){};
    sv_bench_commit(self, &game, _("Change Rules"), SV_EDIT_PLAIN);
}

static void on_path(GSimpleAction *action, GVariant *unused, gpointer bench) {
    sv_page_show_drawer(((SvSudokuBench *)bench)->page, _("Path"));
    sv_page_open_drawer(((SvSudokuBench *)bench)->page, TRUE);
}

static void on_answer_pages(GSimpleAction *action, GVariant *state, gpointer bench) {
    g_simple_action_set_state(action, state);
    ((SvSudokuBench *)bench)->prints_answers = g_variant_get_boolean(state);
}

static void on_constraints(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvSudokuBench *bench = self;
    sv_page_open_beside(bench->page, "csp", _("Sudoku"),
                        sv_sudoku_as_constraints(&bench->game.givens, &bench->game.rules));
}

static void on_print(GSimpleAction *action, GVariant *unused, gpointer bench) {
    sv_sheets_print(bench);
}

static void on_per_page(GSimpleAction *action, GVariant *state, gpointer bench) {
    g_simple_action_set_state(action, state);
    ((SvSudokuBench *)bench)->puzzles_per_page = g_variant_get_int32(state);
}

static void on_preset(GSimpleAction *action, GVariant *is_paper, gpointer self) {
    SvSudokuBench *bench = self;
    SvSudokuOptions options = *(const SvSudokuOptions *)sv_page_options(bench->page);
    (g_variant_get_boolean(is_paper) ? sv_sudoku_use_paper_preset
                                     : sv_sudoku_use_tuned_preset)(&options);
    for (gsize i = 0; i < sv_sudoku_option_table.count; i++) {
        const SvOption *row = &sv_sudoku_option_table.rows[i];
        sv_page_set_option(bench->page, row->name, sv_option_get(row, &options));
    }
}

static void on_generate(GSimpleAction *action, GVariant *unused, gpointer bench) {
    sv_bench_run_task(bench, SV_TASK_GENERATE);
}

static void on_empty_grid(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvSudokuBench *bench = self;
    sv_bench_adopt(bench, sv_sudoku_document_blank(sv_sudoku_sizes[bench->generator.size]),
                   _("Untitled"), FALSE);
}

static void on_solve_all(GSimpleAction *action, GVariant *unused, gpointer bench) {
    sv_bench_run_task(bench, SV_TASK_SOLVE_ALL);
}

static const GActionEntry actions[] = {
    {"hint", on_hint},
    {"automatic-marks", .state = "false", .change_state = on_automatic_marks},
    {"clear-progress", on_clear_progress},
    {"setting", .state = "false", .change_state = on_setting},
    {"classic-rules", on_classic_rules},
    {"path", on_path},
    {"answer-pages", .state = "false", .change_state = on_answer_pages},
    {"constraints", on_constraints},
    {"print", on_print},
    {"per-page", NULL, "i", "6", on_per_page},
    {"preset", on_preset, "b"},
    {"generate", on_generate},
    {"empty-grid", on_empty_grid},
    {"solve-all", on_solve_all},
};

static GtkWidget *add_button(GtkWidget *box, const char *label, const char *action) {
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "hexpand", TRUE,
                                     "focus-on-click", FALSE, NULL);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
    gtk_box_append(GTK_BOX(box), button);
    return button;
}

static GtkWidget *new_generator_button(SvSudokuBench *bench) {
    sv_options_reset(&sv_sudoku_generator_table, &bench->generator);
    bench->generator.generate = 1;
    bench->generator.symmetry = SV_SYMMETRY_HALF_TURN;
    GtkWidget *column = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                     "spacing", 6, "width-request", 270, NULL);
    GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "child", column, NULL);
    GtkWidget *buttons = g_object_new(GTK_TYPE_BOX, "spacing", 6, "homogeneous", TRUE, NULL);
    gtk_box_append(GTK_BOX(column),
                   sv_form_new(&sv_sudoku_generator_table, &bench->generator, NULL, NULL));
    gtk_box_append(GTK_BOX(column), buttons);
    GtkWidget *choices[] = {add_button(buttons, _("Empty Grid"), "page.empty-grid"),
                            add_button(buttons, _("Generate"), "page.generate")};
    for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
        g_signal_connect_swapped(choices[i], "clicked", G_CALLBACK(gtk_popover_popdown), popover);
    return g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("New"), "name", "New Puzzle", "popover",
                        popover, "hexpand", TRUE, NULL);
}

static GtkWidget *new_menu_button(void) {
    g_autoptr(GMenu) menu = g_menu_new();
    g_autoptr(GMenu) printing = g_menu_new();
    g_autoptr(GMenu) per_page = g_menu_new();
    g_menu_append(menu, _("Automatic Pencil Marks"), "page.automatic-marks");
    g_menu_append(menu, _("Clear Entries and Marks"), "page.clear-progress");
    g_menu_append(menu, _("Return to Classic Rules"), "page.classic-rules");
    g_menu_append(menu, _("Show Solving Path"), "page.path");
    g_menu_append(menu, _("Open as Constraints"), "page.constraints");
    g_menu_append(per_page, _("One"), "page.per-page(1)");
    g_menu_append(per_page, _("Two"), "page.per-page(2)");
    g_menu_append(per_page, _("Four"), "page.per-page(4)");
    g_menu_append(per_page, _("Six"), "page.per-page(6)");
    g_menu_append(printing, _("Print…"), "page.print");
    g_menu_append_submenu(printing, _("Puzzles to a Page"), G_MENU_MODEL(per_page));
    g_menu_append(printing, _("Add Answer Pages"), "page.answer-pages");
    g_menu_append_section(menu, NULL, G_MENU_MODEL(printing));
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                     "menu-model", menu, "tooltip-text", _("Puzzle Menu"), NULL);
    sv_widget_name(button, _("Puzzle Menu"));
    return button;
}

static GtkWidget *new_presets(void) {
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *pair = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "css-classes",
                                   (const char *[]){"linked", NULL}, NULL);
    gtk_widget_set_tooltip_text(add_button(pair, _("Tuned"), "page.preset(false)"),
                                _("The settings that solve soonest"));
    gtk_widget_set_tooltip_text(add_button(pair, _("Paper"), "page.preset(true)"),
                                _("The settings of Sato, Hasegawa and Sato"));
    gtk_box_append(GTK_BOX(row), sv_label_new(_("Preset"), "heading"));
    gtk_box_append(GTK_BOX(row), pair);
    return row;
}

void sv_bench_build_panel(SvSudokuBench *bench) {
    bench->puzzles_per_page = 6;
    sv_page_add_actions(bench->page, actions, G_N_ELEMENTS(actions), bench);
    sv_page_add_shortcut(bench->page, "<Control>h", "page.hint");
    sv_page_add_shortcut(bench->page, "<Control>m", "page.automatic-marks");
    sv_page_add_shortcut(bench->page, "<Control>p", "page.print");

    GtkWidget *section = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    GtkWidget *heading = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    bench->cell_label = g_object_new(
        GTK_TYPE_LABEL, "name", "Selected Cell", "accessible-role", GTK_ACCESSIBLE_ROLE_STATUS,
        "css-classes", (const char *[]){"caption", "dim-label", "numeric", NULL}, NULL);
    bench->coach.label = sv_label_new("", NULL);
    gtk_widget_set_name(bench->coach.label, "Verdict");
    bench->coach.hint_button = add_button(buttons, _("Hint"), "page.hint");
    gtk_widget_set_tooltip_text(bench->coach.hint_button,
                                _("Explain the next step, or take it (Ctrl+H)"));
    gtk_box_append(GTK_BOX(buttons),
                   g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Set"), "action-name",
                                "page.setting", "hexpand", TRUE, "focus-on-click", FALSE,
                                "tooltip-text", _("Show what each clue does, as you set a puzzle"),
                                NULL));
    gtk_box_append(GTK_BOX(buttons), new_generator_button(bench));
    gtk_box_append(GTK_BOX(buttons), new_menu_button());
    gtk_box_append(GTK_BOX(heading), sv_label_new(_("Puzzle"), "heading"));
    gtk_box_append(GTK_BOX(heading), bench->cell_label);
    gtk_box_append(GTK_BOX(section), heading);
    gtk_box_append(GTK_BOX(section), bench->coach.label);
    gtk_box_append(GTK_BOX(section), buttons);
    sv_page_add_section(bench->page, section);
    sv_setting_build(bench);
    sv_page_add_section(bench->page, bench->presets = new_presets());
}
