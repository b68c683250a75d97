// The Puzzle section of the side panel, and the list of a file's boards.
#include "ui/tiles/bench.h"
#include "ui/widgets.h"

enum { SIDES = SV_TILES_MOST_SIDE - SV_TILES_LEAST_SIDE + 1, USUAL_SHUFFLE_MOVES = 60 };
enum { GOAL_LAST, GOAL_FIRST, GOAL_OWN };

static guint kind_of(const SvTileGoal *goal) {
    return goal->board.width ? GOAL_OWN : goal->blank_first ? GOAL_FIRST : GOAL_LAST;
}

static void on_shuffle(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvTileBench *bench = self;
    guint moves = gtk_spin_button_get_value_as_int(GTK_SPIN_BUTTON(bench->shuffle_moves));
    SvTileBoard board = sv_tiles_shuffled(&bench->scene.goal, moves, g_random_int());
    sv_tiles_commit(bench, &board, NULL, _("Shuffle"));
}

static void on_mend(GSimpleAction *action, GVariant *unused, gpointer self) {
    SvTileBench *bench = self;
    SvTileBoard board = bench->scene.board;
    guint cells[2] = {};
    sv_tiles_choose_mend(bench, cells);
    sv_tiles_swap(&board, cells[0], cells[1]);
    sv_tiles_commit(bench, &board, NULL, _("Swap"));
}

static void on_solve_all(GSimpleAction *action, GVariant *unused, gpointer bench) {
    sv_tiles_solve_all(bench);
}

static void on_size(GtkDropDown *choice, GParamSpec *unused, SvTileBench *bench) {
    guint index = gtk_drop_down_get_selected(choice);
    SvTileGoal goal = {sv_tiles_document(bench)->goal.blank_first};
    SvTileBoard board = sv_tiles_in_order(index / SIDES + SV_TILES_LEAST_SIDE,
                                          index % SIDES + SV_TILES_LEAST_SIDE, goal.blank_first);
    if (!sv_tiles_same_size(&board, sv_tiles_current(bench)))
        sv_tiles_commit(bench, &board, &goal, _("Resize"));
}

static void on_goal_kind(GtkDropDown *choice, GParamSpec *unused, SvTileBench *bench) {
    guint kind = gtk_drop_down_get_selected(choice);
    SvTileGoal goal = {kind == GOAL_FIRST};
    if (kind == kind_of(&sv_tiles_document(bench)->goal))
        return;
    if (kind == GOAL_OWN && sv_tiles_may_own_goal(bench))
        goal.board = bench->scene.goal;
    sv_tiles_commit(bench, sv_tiles_current(bench), &goal, _("Change Goal"));
    if (kind == GOAL_OWN)
        sv_page_say(bench->page,
                    goal.board.width
                        ? _("Drag a tile of the goal onto another to swap them")
                        : _("Boards of several sizes cannot share a goal of your own"));
}

static gboolean on_shuffle_output(GtkSpinButton *spin) {
    if (gtk_spin_button_get_value(spin) > 0)
        return FALSE;
    gtk_editable_set_text(GTK_EDITABLE(spin), _("Fully"));
    return TRUE;
}

static void fill_cell(gpointer self, gint64 row, guint column, GString *text) {
    const SvTileBench *bench = self;
    if (row == SV_TABLE_HEADING) {
        // The padding keeps the column's width as the results come.
        g_string_append(text, column ? _("Moves     ") : _("Board"));
        return;
    }
    const SvTileBoard *board = &sv_tiles_document(bench)->items[row].board;
    SvTileStatus status = bench->results ? bench->results[row].status : SV_TILES_UNSOLVED;
    if (!column)
        g_string_append_printf(text, "%u (%u×%u)", (guint)row + 1, board->width, board->height);
    else if (status == SV_TILES_SOLVED)
        g_string_append_printf(text, "✓ %u", bench->results[row].length);
    else if (status == SV_TILES_UNSOLVABLE)
        g_string_append(text, _("Unsolvable"));
    else if (status == SV_TILES_GIVEN_UP)
        g_string_append(text, _("No memory"));
}

// A run on one board does not carry over to another.
static void on_selected(gpointer self, gint64 row) {
    SvTileBench *bench = self;
    if (row == bench->current)
        return;
    if (!bench->solves_all)
        sv_page_reset(bench->page);
    g_clear_pointer(&bench->answer, g_free);
    bench->current = row;
    sv_tiles_show_current(bench);
}

static void build_list(SvTileBench *bench) {
    static const SvTableSource source = {N_("Boards"), fill_cell, on_selected};
    bench->table = sv_table_new(&source, bench);
    bench->list = g_object_ref_sink(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    gtk_box_append(GTK_BOX(bench->list), GTK_WIDGET(bench->table));
    gtk_box_append(GTK_BOX(bench->list),
                   g_object_new(GTK_TYPE_BUTTON, "label", _("Solve All"), "action-name",
                                "page.solve-all", "margin-start", 12, "margin-end", 12,
                                "margin-top", 6, "margin-bottom", 12, NULL));
}

static GtkWidget *new_choice(SvTileBench *bench, const char *const *labels, GCallback chosen) {
    GtkWidget *choice = gtk_drop_down_new_from_strings(labels);
    g_signal_connect(choice, "notify::selected", chosen, bench);
    return choice;
}

static GtkWidget *new_button(const char *label, const char *action) {
    return g_object_new(GTK_TYPE_BUTTON, "label", label, "action-name", action, "hexpand", TRUE,
                        "focus-on-click", FALSE, NULL);
}

void sv_tiles_build_panel(SvTileBench *bench) {
    static const GActionEntry actions[] = {
        {"shuffle", on_shuffle}, {"mend", on_mend}, {"solve-all", on_solve_all}};
    sv_page_add_actions(bench->page, actions, G_N_ELEMENTS(actions), bench);
    g_auto(GStrv) sizes = g_new0(char *, SIDES *SIDES + 1);
    for (int i = 0; i < SIDES * SIDES; i++)
        sizes[i] = g_strdup_printf("%d × %d", i / SIDES + SV_TILES_LEAST_SIDE,
                                   i % SIDES + SV_TILES_LEAST_SIDE);
    bench->size = new_choice(bench, (const char *const *)sizes, G_CALLBACK(on_size));
    bench->goal_kind =
        new_choice(bench, (const char *[]){_("Blank Last"), _("Blank First"), _("My Own"), NULL},
                   G_CALLBACK(on_goal_kind));
    bench->shuffle_moves = gtk_spin_button_new_with_range(0, 990, 10);
    g_object_set(bench->shuffle_moves, "numeric", FALSE, "value", (double)USUAL_SHUFFLE_MOVES,
                 "width-chars", 4, "tooltip-text",
                 _("Random moves from the goal; 0 is any solvable board"), NULL);
    g_signal_connect(bench->shuffle_moves, "output", G_CALLBACK(on_shuffle_output), NULL);
    bench->verdict = sv_label_new("", NULL);
    gtk_widget_set_name(bench->verdict, "Verdict");
    bench->mend = new_button(_("Make Solvable"), "page.mend");

    GtkWidget *section = sv_section_new(_("Puzzle")), *rows = sv_rows_new();
    GtkWidget *buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    sv_rows_add(rows, _("Size"), bench->size);
    sv_rows_add(rows, _("Goal"), bench->goal_kind);
    sv_rows_add(rows, _("Shuffle Moves"), bench->shuffle_moves);
    gtk_box_append(GTK_BOX(buttons), new_button(_("Shuffle"), "page.shuffle"));
    gtk_box_append(GTK_BOX(buttons), bench->mend);
    gtk_box_append(GTK_BOX(section), bench->verdict);
    gtk_box_append(GTK_BOX(section), rows);
    gtk_box_append(GTK_BOX(section), buttons);
    sv_page_add_section(bench->page, section);
    build_list(bench);
}

static void explain_parity(SvTileBench *bench) {
    SvTileParity parity = sv_tiles_count_parity(sv_tiles_current(bench), &bench->scene.goal);
    gboolean is_solvable = parity.swaps % 2 == parity.blank_steps % 2;
    g_autofree char *text = g_strdup_printf(
        _("Unsolvable. The goal is %u %s of two cells away, and the blank is %u %s. A move is one "
          "swap and one step, so these would both be odd or both even."),
        parity.swaps, ngettext("swap", "swaps", parity.swaps), parity.blank_steps,
        ngettext("step from home", "steps from home", parity.blank_steps));
    gtk_label_set_text(GTK_LABEL(bench->verdict), is_solvable ? "" : text);
    gtk_widget_set_visible(bench->verdict, !is_solvable);
    gtk_widget_set_visible(bench->mend, !is_solvable);
}

void sv_tiles_refresh_panel(SvTileBench *bench) {
    const SvTilePuzzles *puzzles = sv_tiles_document(bench);
    const SvTileBoard *board = sv_tiles_current(bench);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(bench->size),
                               (board->width - SV_TILES_LEAST_SIDE) * SIDES + board->height -
                                   SV_TILES_LEAST_SIDE);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(bench->goal_kind), kind_of(&puzzles->goal));
    gtk_widget_set_sensitive(bench->size, puzzles->count == 1 || !puzzles->goal.board.width);
    explain_parity(bench);
    sv_page_set_list(bench->page, puzzles->count > 1 ? bench->list : NULL);
    sv_table_set_size(bench->table, puzzles->count, 2);
    sv_table_select(bench->table, bench->current);
}
