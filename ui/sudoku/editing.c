// The grid under the mouse and the keyboard.
#include "engine/sudoku/sections.h"
#include "engine/sudoku/write.h"
#include "ui/sudoku/bench.h"

enum { SECOND_KEY_MICROSECONDS = 900 * 1000 };

void sv_bench_select(SvSudokuBench *bench, int cell) {
    if (bench->shown_step)
        sv_coach_drop_hint(bench);
    bench->typed_until = cell == bench->selected ? bench->typed_until : 0;
    bench->selected = cell;
    sv_bench_describe_selection(bench);
    sv_canvas_redraw(bench->canvas);
}

static void put(SvSudokuBench *bench, SvSudokuTool tool, int digit) {
    static const char *const labels[] = {N_("Set Given"), N_("Set Entry"), N_("Pencil Mark"),
                                         N_("Set Sum")};
    SvSudokuGame game = bench->game;
    int cell = bench->selected;
    if (tool == SV_TOOL_REGION) {
        sv_page_say(bench->page, _("Drag from a region over the cells that it should take, or hold "
                                   "Shift with an arrow"));
        return;
    }
    if ((tool == SV_TOOL_ENTRY || tool == SV_TOOL_MARK) && game.givens.cells[cell]) {
        sv_page_say(bench->page,
                    _("This cell is a given; change it with the Givens tool (Ctrl+1)"));
        return;
    }
    if (tool == SV_TOOL_MARK) {
        SvDigits shown[SV_SUDOKU_MOST_CELLS];
        sv_coach_marks(bench, shown);
        game.marks[cell] = shown[cell];
        sv_game_toggle_mark(&game, cell, digit);
    } else if (tool == SV_TOOL_CAGE && digit) {
        sv_rules_set_sum(&game.rules, cell, digit);
    } else if (tool == SV_TOOL_CAGE) {
        sv_rules_remove_cage(&game.rules, cell);
    } else {
        if (tool == SV_TOOL_GIVEN && !digit && game.givens.cells[cell])
            sv_setting_clear_partners(bench, &game, cell);
        (tool == SV_TOOL_GIVEN ? sv_game_set_given : sv_game_set_entry)(&game, cell, digit);
    }
    sv_bench_commit(bench, &game, _(labels[tool]), SV_EDIT_PLAIN);
}

// In a large grid, or for a sum, quick keys make one number. The first is taken back, marks and
// all.
static void type_digit(SvSudokuBench *bench, SvSudokuTool tool, int digit, gboolean is_decimal) {
    const SvSudokuShape *shape = bench->game.givens.shape;
    int most = tool == SV_TOOL_CAGE ? shape->size * (shape->size + 1) / 2 : shape->size;
    int longer = 10 * bench->typed_digit + digit;
    gboolean extends = is_decimal && bench->typed_digit && longer <= most &&
                       g_get_monotonic_time() < bench->typed_until;
    if (!extends && digit > most)
        return;
    if (extends)
        memcpy(bench->game.marks, bench->marks_before_typing, sizeof bench->game.marks);
    memcpy(bench->marks_before_typing, bench->game.marks, sizeof bench->game.marks);
    digit = extends ? longer : digit;
    put(bench, tool, digit);
    bench->typed_digit = is_decimal && 10 * digit <= most ? digit : 0;
    bench->typed_until = g_get_monotonic_time() + SECOND_KEY_MICROSECONDS;
    // Givens are typed in one go, as they are read.
    if (tool == SV_TOOL_GIVEN && !bench->typed_digit)
        sv_bench_select(bench, sv_setting_next_cell(bench, bench->selected));
}

static void on_pad_clicked(GtkWidget *button, SvSudokuBench *bench) {
    SvSudokuTool tool = sv_canvas_tool(bench->canvas);
    put(bench, tool, GPOINTER_TO_INT(g_object_get_data(G_OBJECT(button), "digit")));
    if (tool != SV_TOOL_MARK)
        gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(button, GTK_TYPE_POPOVER)));
}

static gboolean draws_rules(const SvSudokuBench *bench) {
    return sv_canvas_tool(bench->canvas) >= SV_TOOL_CAGE;
}

static void pop_up_pad(SvSudokuBench *bench) {
    if (draws_rules(bench))
        return;
    const SvSudokuShape *shape = bench->game.givens.shape;
    GtkGrid *pad = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, NULL);
    for (int digit = 1; digit <= shape->size + 1; digit++) {
        gboolean clears = digit > shape->size;
        g_autofree char *text = clears ? g_strdup(_("Clear")) : g_strdup_printf("%d", digit);
        GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", text, "has-frame", FALSE, NULL);
        g_object_set_data(G_OBJECT(button), "digit", GINT_TO_POINTER(clears ? 0 : digit));
        g_signal_connect(button, "clicked", G_CALLBACK(on_pad_clicked), bench);
        gtk_grid_attach(pad, button, (digit - 1) % shape->box_columns,
                        (digit - 1) / shape->box_columns, clears ? shape->box_columns : 1, 1);
    }
    SvBoardPlace board = sv_scene_board(shape);
    SvRect cell = sv_board_cell(&board, bench->selected);
    sv_canvas_pop_up(bench->canvas, g_object_new(GTK_TYPE_POPOVER, "child", pad, NULL),
                     cell.x + cell.width / 2, cell.y + cell.height);
}

// The choice shows with the next generation.
static void follow(SvSudokuBench *bench, int population) {
    sv_page_set_option(bench->page, "follow", population + 1);
    if (sv_page_result(bench->page) == SV_RESULT_PAUSED && sv_page_is_live(bench->page))
        sv_page_step(bench->page);
    else if (sv_page_result(bench->page) != SV_RESULT_RUNNING)
        sv_page_say(bench->page, _("Population %d will be followed from the next generation bred"),
                    population + 1);
}

void sv_bench_on_pointer(gpointer self, const SvPointer *pointer) {
    SvSudokuBench *bench = self;
    SvBoardPlace board = sv_scene_board(bench->game.givens.shape);
    int cell = sv_board_cell_at(&board, pointer->x, pointer->y);
    if (pointer->action == SV_POINTER_DRAG && draws_rules(bench) && cell >= 0 &&
        bench->selected >= 0 && cell != bench->selected)
        sv_setting_extend(bench, cell);
    if (pointer->action != SV_POINTER_PRESS && pointer->action != SV_POINTER_MENU)
        return;
    bench->has_extended = FALSE;
    int population =
        bench->snapshot ? sv_evolution_population_at(bench->snapshot, pointer->x, pointer->y) : -1;
    if (population >= 0) {
        follow(bench, population);
        return;
    }
    sv_bench_select(bench, cell < 0 && bench->snapshot
                               ? sv_evolution_agreement_at(board.shape, pointer->x, pointer->y)
                               : cell);
    if (cell >= 0 && (pointer->action == SV_POINTER_MENU || pointer->clicks == 2))
        pop_up_pad(bench);
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer data) {
    g_autoptr(SvPage) page = data;
    g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    if (!text || !gtk_widget_get_root(GTK_WIDGET(page)))
        return;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(GError) error = NULL;
    SvSudokuDocument *document = sv_sudoku_document_read("", bytes, &error);
    if (document)
        sv_bench_adopt(sv_page_self(page), document, _("Pasted"), TRUE);
    else
        sv_page_say(page, _("Not pasted: on line %u, %s"), sv_error_place(error).line,
                    error->message);
}

static void copy(SvSudokuBench *bench) {
    const guint8 *solution = sv_bench_solution(bench, bench->current);
    SvSudokuGrid digits = sv_game_digits(&bench->game);
    g_autoptr(GString) text = g_string_new(NULL);
    sv_sudoku_append_grid(text, SV_LAYOUT_LINE, digits.shape, solution ? solution : digits.cells);
    if (!solution && !sv_rules_are_classic(&bench->game.rules))
        sv_sections_append(g_string_append_c(text, '\n'), digits.shape, &bench->game.rules);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(bench->page)), text->str);
    sv_page_toast(bench->page, _("Copied the grid"));
}

static gboolean move(SvSudokuBench *bench, int rows, int columns, GdkModifierType modifiers) {
    SvBoardPlace board = sv_scene_board(bench->game.givens.shape);
    int size = board.shape->size, from = bench->selected;
    int to = (from / size + rows + size) % size * size + (from + columns + size) % size;
    bench->has_extended = FALSE;
    if (from >= 0 && modifiers & GDK_SHIFT_MASK && draws_rules(bench))
        sv_setting_extend(bench, to);
    else
        sv_bench_select(bench, from < 0 ? 0 : to);
    sv_canvas_reveal(bench->canvas, sv_board_cell(&board, bench->selected));
    return TRUE;
}

static gboolean edit_cell(SvSudokuBench *bench, guint key, SvSudokuTool tool) {
    gunichar character = gdk_keyval_to_unicode(gdk_keyval_to_lower(key));
    gboolean has_letters = bench->game.givens.shape->size > 9;
    if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) {
        pop_up_pad(bench);
    } else if (key == GDK_KEY_Delete || key == GDK_KEY_BackSpace) {
        if (key == GDK_KEY_BackSpace && tool == SV_TOOL_GIVEN &&
            !bench->game.givens.cells[bench->selected])
            sv_bench_select(bench, MAX(bench->selected - 1, 0));
        put(bench, tool, 0);
    } else if (character >= '0' && character <= '9') {
        type_digit(bench, tool, (int)(character - '0'), TRUE);
    } else if (character == '.' || (has_letters && character >= 'a' && character <= 'p')) {
        type_digit(bench, tool, character == '.' ? 0 : (int)(character - 'a') + 10, FALSE);
    } else {
        return FALSE;
    }
    return TRUE;
}

gboolean sv_bench_on_key(gpointer self, guint key, GdkModifierType modifiers) {
    SvSudokuBench *bench = self;
    if (modifiers & GDK_CONTROL_MASK) {
        if (key == GDK_KEY_v)
            gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(bench->page)), NULL,
                                          on_pasted, g_object_ref(bench->page));
        if (key == GDK_KEY_c)
            copy(bench);
        return key == GDK_KEY_v || key == GDK_KEY_c;
    }
    switch (key) {
    case GDK_KEY_Left: return move(bench, 0, -1, modifiers);
    case GDK_KEY_Right: return move(bench, 0, 1, modifiers);
    case GDK_KEY_Up: return move(bench, -1, 0, modifiers);
    case GDK_KEY_Down: return move(bench, 1, 0, modifiers);
    case GDK_KEY_Escape:
        sv_coach_drop_hint(bench);
        sv_bench_select(bench, -1);
        return TRUE;
    default: return bench->selected >= 0 && edit_cell(bench, key, sv_canvas_tool(bench->canvas));
    }
}
