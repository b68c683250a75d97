// Setting a puzzle: symmetric givens, and the rules of its variants.
#include "engine/sudoku/dig.h"
#include "ui/form.h"
#include "ui/sudoku/bench.h"
#include "ui/widgets.h"

static const SvOption rows[] = {
    {"symmetry", N_("Symmetry of Givens"),
     N_("Lead from each given to its partners, and clear them together"), SV_OPTION_CHOICE,
     offsetof(SvSudokuSetting, symmetry), .choices = sv_sudoku_symmetries},
    {"diagonal", N_("Diagonal Rule"), N_("Both diagonals must hold each digit too"), SV_OPTION_FLAG,
     offsetof(SvSudokuSetting, has_diagonals)},
};
static const SvOptionTable table = SV_OPTION_TABLE(rows, SvSudokuSetting);

static void on_changed(const SvOption *option, double value, gpointer self) {
    SvSudokuBench *bench = self;
    SvSudokuGame game = bench->game;
    game.rules.has_diagonals = bench->setting.has_diagonals;
    sv_bench_commit(bench, &game, _("Change Rules"), SV_EDIT_PLAIN);
    sv_canvas_redraw(bench->canvas);
}

void sv_setting_build(SvSudokuBench *bench) {
    bench->setting_section = sv_section_new(_("Setting"));
    bench->setting_form = sv_form_new(&table, &bench->setting, on_changed, bench);
    gtk_box_append(GTK_BOX(bench->setting_section), bench->setting_form);
    gtk_widget_set_visible(bench->setting_section, FALSE);
    sv_page_add_section(bench->page, bench->setting_section);
}

void sv_setting_follow_game(SvSudokuBench *bench) {
    bench->setting.has_diagonals = bench->game.rules.has_diagonals;
    sv_form_refresh(bench->setting_form);
}

void sv_setting_show(SvSudokuBench *bench, gboolean is_setting) {
    bench->is_setting = is_setting;
    gtk_widget_set_visible(bench->setting_section, is_setting);
    if (is_setting) {
        sv_page_reset(bench->page);
        sv_bench_forget_answers(bench);
        sv_canvas_choose_tool(bench->canvas, SV_TOOL_GIVEN);
    }
    sv_coach_follow_game(bench);
    sv_bench_update_legend(bench);
    sv_canvas_redraw(bench->canvas);
}

static SvOrbits orbits_of(const SvSudokuBench *bench) {
    return sv_sudoku_orbits(bench->game.givens.shape,
                            bench->is_setting ? bench->setting.symmetry : SV_SYMMETRY_NONE);
}

void sv_setting_find_owed(const SvSudokuBench *bench, guint8 *is_owed) {
    const SvSudokuGrid *givens = &bench->game.givens;
    SvOrbits orbits = orbits_of(bench);
    guint8 has_given[SV_SUDOKU_MOST_CELLS] = {};
    for (int cell = 0; cell < givens->shape->cell_count; cell++)
        has_given[orbits.of_cell[cell]] |= givens->cells[cell];
    for (int cell = 0; cell < givens->shape->cell_count; cell++)
        is_owed[cell] = has_given[orbits.of_cell[cell]] && !givens->cells[cell];
}

void sv_setting_clear_partners(const SvSudokuBench *bench, SvSudokuGame *game, int cell) {
    SvOrbits orbits = orbits_of(bench);
    for (int other = 0; other < game->givens.shape->cell_count; other++)
        if (orbits.of_cell[other] == orbits.of_cell[cell])
            game->givens.cells[other] = 0;
}

int sv_setting_next_cell(const SvSudokuBench *bench, int cell) {
    const SvSudokuGrid *givens = &bench->game.givens;
    SvOrbits orbits = orbits_of(bench);
    int first = cell;
    for (int other = 0; other < givens->shape->cell_count; other++) {
        if (orbits.of_cell[other] != orbits.of_cell[cell])
            continue;
        if (givens->cells[cell] && !givens->cells[other])
            return other;
        first = MIN(first, other);
    }
    return ((givens->cells[cell] ? first : cell) + 1) % givens->shape->cell_count;
}

void sv_setting_extend(SvSudokuBench *bench, int cell) {
    SvSudokuGame game = bench->game;
    gboolean is_cage = sv_canvas_tool(bench->canvas) == SV_TOOL_CAGE;
    if (!is_cage) {
        sv_rules_extend_region(&game.rules, game.givens.shape, bench->selected, cell);
    } else if (!sv_rules_extend_cage(&game.rules, game.givens.shape, bench->selected, cell)) {
        sv_page_say(bench->page, _("A cage has %d cells at most"), game.givens.shape->size);
        return;
    }
    SvEdit edit = bench->has_extended ? SV_EDIT_MERGES : SV_EDIT_PLAIN;
    bench->has_extended |= memcmp(&game.rules, &bench->game.rules, sizeof game.rules) != 0;
    sv_bench_commit(bench, &game, is_cage ? _("Draw Cage") : _("Draw Region"), edit);
    sv_bench_select(bench, cell);
    if (is_cage)
        sv_page_say(bench->page, _("Type the cage’s sum; Delete removes the cage"));
}
