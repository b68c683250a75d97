// The Solution section: its moves, and playing them on the board.
#include "ui/plot.h"
#include "ui/tiles/bench.h"
#include "ui/widgets.h"

#include <math.h>

enum { MOVE_MILLISECONDS = 320 };

const SvTileResult *sv_tiles_solution(const SvTileBench *bench) {
    const SvTileResult *result = bench->results ? &bench->results[bench->current] : NULL;
    return result && result->status == SV_TILES_SOLVED && result->length ? result : NULL;
}

static void mark_moves(SvTileBench *bench, const char *moves, int made) {
    g_autofree char *markup =
        g_strdup_printf("<b>%.*s</b><span alpha='55%%'>%s</span>", made, moves, moves + made);
    gtk_label_set_markup(GTK_LABEL(bench->replay.moves), markup);
    gtk_range_set_value(GTK_RANGE(bench->replay.scale), made);
}

static const char *tile_way(char letter) {
    return letter == 'U'   ? _("down")
           : letter == 'D' ? _("up")
           : letter == 'L' ? _("right")
                           : _("left");
}

void sv_tiles_replay_to(SvTileBench *bench, int position) {
    const SvTileResult *solution = sv_tiles_solution(bench);
    if (!solution)
        return;
    position = CLAMP(position, 0, (int)solution->length);
    SvTileBoard board = *sv_tiles_current(bench);
    guint vacated = 0;
    for (int i = 0; i < position; i++) {
        vacated = sv_tiles_cell_of(&board, 0);
        sv_tiles_slide(&board, solution->moves[i]);
    }
    g_autofree char *title =
        g_strdup_printf(_("Solution: move %d of %u"), position, solution->length);
    sv_tiles_show_board(bench, &board, bench->answer ? &bench->answer->shares[position] : NULL,
                        title);
    bench->scene.in_hand = position && position < (int)solution->length ? board.tiles[vacated] : 0;
    bench->replay.position = position;
    mark_moves(bench, solution->moves, position);
    sv_plot_set_cursor(bench->solution_plot, bench->answer ? position : NAN);
    if (position)
        sv_page_say(bench->page, _("Move %d of %u: tile %u slides %s"), position, solution->length,
                    board.tiles[vacated], tile_way(solution->moves[position - 1]));
    else
        sv_page_say(bench->page, _("No solution has fewer than %u moves"), solution->length);
}

static gboolean on_tick(gpointer self) {
    SvTileBench *bench = self;
    sv_tiles_replay_to(bench, bench->replay.position + 1);
    if (bench->replay.position == (int)sv_tiles_solution(bench)->length)
        sv_tiles_play(bench, FALSE);
    return G_SOURCE_CONTINUE;
}

void sv_tiles_play(SvTileBench *bench, gboolean plays) {
    SvTileReplay *replay = &bench->replay;
    const SvTileResult *solution = sv_tiles_solution(bench);
    g_clear_handle_id(&replay->timer, g_source_remove);
    if (plays && solution) {
        sv_tiles_replay_to(bench, replay->position < (int)solution->length ? replay->position : 0);
        replay->timer = g_timeout_add(MOVE_MILLISECONDS, on_tick, bench);
    }
    gtk_button_set_icon_name(GTK_BUTTON(replay->play), replay->timer
                                                           ? "media-playback-pause-symbolic"
                                                           : "media-playback-start-symbolic");
}

void sv_tiles_refresh_replay(SvTileBench *bench) {
    const SvTileResult *solution = sv_tiles_solution(bench);
    sv_tiles_play(bench, FALSE);
    bench->replay.position = -1;
    gtk_widget_set_visible(bench->replay.section, solution != NULL);
    sv_plot_clear(bench->solution_plot);
    sv_plot_set_cursor(bench->solution_plot, NAN);
    if (!solution)
        return;
    gtk_range_set_range(GTK_RANGE(bench->replay.scale), 0, solution->length);
    mark_moves(bench, solution->moves, 0);
    for (guint move = 0; bench->answer && move <= solution->length; move++) {
        sv_plot_append(bench->solution_plot, 0, move, solution->length - move);
        sv_plot_append(bench->solution_plot, 1, move, bench->answer->shares[move].estimate);
    }
}

static void on_play(GtkButton *button, SvTileBench *bench) {
    sv_tiles_play(bench, !bench->replay.timer);
}

static void step_by(SvTileBench *bench, int moves) {
    sv_tiles_play(bench, FALSE);
    sv_tiles_replay_to(bench, MAX(bench->replay.position, 0) + moves);
}

static void on_previous(GtkButton *button, SvTileBench *bench) {
    step_by(bench, -1);
}

static void on_next(GtkButton *button, SvTileBench *bench) {
    step_by(bench, 1);
}

static gboolean on_scrub(GtkRange *range, GtkScrollType scroll, double value, SvTileBench *bench) {
    step_by(bench, (int)round(value) - MAX(bench->replay.position, 0));
    return TRUE;
}

static void on_unrealize(GtkWidget *section, SvTileBench *bench) {
    g_clear_handle_id(&bench->replay.timer, g_source_remove);
}

static GtkWidget *add_button(SvTileBench *bench, GtkWidget *row, const char *icon, const char *name,
                             GCallback clicked) {
    GtkWidget *button = sv_icon_button_new(icon, name, NULL);
    g_signal_connect(button, "clicked", clicked, bench);
    gtk_box_append(GTK_BOX(row), button);
    return button;
}

void sv_tiles_build_replay(SvTileBench *bench) {
    SvTileReplay *replay = &bench->replay;
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    add_button(bench, row, "go-previous-symbolic", _("Previous Move"), G_CALLBACK(on_previous));
    replay->play =
        add_button(bench, row, "media-playback-start-symbolic", _("Replay"), G_CALLBACK(on_play));
    add_button(bench, row, "go-next-symbolic", _("Next Move"), G_CALLBACK(on_next));
    replay->scale = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, 1, 1);
    g_object_set(replay->scale, "hexpand", TRUE, "focus-on-click", FALSE, NULL);
    sv_widget_name(replay->scale, _("Moves Made"));
    g_signal_connect(replay->scale, "change-value", G_CALLBACK(on_scrub), bench);
    gtk_box_append(GTK_BOX(row), replay->scale);
    replay->moves = sv_label_new("", "monospace");
    g_autoptr(PangoAttrList) plain = pango_attr_list_new();
    pango_attr_list_insert(plain, pango_attr_insert_hyphens_new(FALSE));
    g_object_set(replay->moves, "name", "Moves", "selectable", TRUE, "attributes", plain,
                 "tooltip-text", _("Where the blank goes: up, down, left or right"), NULL);
    replay->section = sv_section_new(_("Solution"));
    gtk_box_append(GTK_BOX(replay->section), row);
    gtk_box_append(GTK_BOX(replay->section), replay->moves);
    g_signal_connect(replay->section, "unrealize", G_CALLBACK(on_unrealize), bench);
    sv_page_add_section(bench->page, replay->section);
}
