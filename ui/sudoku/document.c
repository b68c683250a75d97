#include "ui/sudoku/document.h"

#include "engine/core/input.h"
#include "engine/core/xml.h"
#include "engine/sudoku/write.h"

enum { SAMPLE_BYTES = 32 << 10 };

SvSudokuDocument *sv_sudoku_document_new(SvSudokuList *list) {
    SvSudokuDocument *document = g_new0(SvSudokuDocument, 1);
    document->list = g_atomic_rc_box_dup(sizeof list, &list);
    document->edits = g_array_new(FALSE, FALSE, sizeof(SvSudokuPlayed));
    return document;
}

SvSudokuDocument *sv_sudoku_document_blank(int size) {
    SvSudokuList *list = sv_sudoku_list_new();
    sv_sudoku_list_add_grid(list, &(SvSudokuGrid){sv_sudoku_shape(size)}, NULL);
    return sv_sudoku_document_new(list);
}

static void free_list(gpointer box) {
    sv_sudoku_list_free(*(SvSudokuList **)box);
}

void sv_sudoku_document_free(gpointer document) {
    g_atomic_rc_box_release_full(((SvSudokuDocument *)document)->list, free_list);
    g_array_unref(((SvSudokuDocument *)document)->edits);
    g_free(document);
}

static int compare_indices(gconstpointer one, gconstpointer other) {
    guint a = ((const SvSudokuPlayed *)one)->index, b = ((const SvSudokuPlayed *)other)->index;
    return (a > b) - (a < b);
}

// Edits are in the order of their puzzles.
static SvSudokuPlayed *find_edit(const SvSudokuDocument *document, guint index) {
    guint place;
    return g_array_binary_search(document->edits, &(SvSudokuPlayed){index}, compare_indices, &place)
               ? &g_array_index(document->edits, SvSudokuPlayed, place)
               : NULL;
}

static void set_game(SvSudokuDocument *document, guint index, const SvSudokuGame *game) {
    SvSudokuPlayed *edit = find_edit(document, index);
    if (edit)
        edit->game = *game;
    else
        g_array_sort(g_array_append_vals(document->edits, &(SvSudokuPlayed){index, *game}, 1),
                     compare_indices);
}

SvSudokuDocument *sv_sudoku_document_edited(const SvSudokuDocument *document, guint index,
                                            const SvSudokuGame *game) {
    SvSudokuDocument *edited = g_new(SvSudokuDocument, 1);
    *edited = (SvSudokuDocument){g_atomic_rc_box_acquire(document->list),
                                 g_array_copy(document->edits), index};
    set_game(edited, index, game);
    return edited;
}

void sv_sudoku_document_game(const SvSudokuDocument *document, guint index, SvSudokuGame *game) {
    const SvSudokuShape *shape = sv_sudoku_document_entry(document, index)->shape;
    const SvSudokuPlayed *edit = find_edit(document, index);
    if (edit)
        *game = edit->game;
    else if (shape)
        *game = sv_game_of_entry(*document->list, index);
    else
        *game = (SvSudokuGame){{sv_sudoku_shape(9)}};
}

SvSudokuList *sv_sudoku_document_puzzles(const SvSudokuDocument *document) {
    SvSudokuList *list = sv_sudoku_list_copy(*document->list);
    for (guint i = 0; i < document->edits->len; i++) {
        const SvSudokuPlayed *edit = &g_array_index(document->edits, SvSudokuPlayed, i);
        memcpy(sv_sudoku_list_cells(list, edit->index), edit->game.givens.cells,
               edit->game.givens.shape->cell_count);
        sv_sudoku_entry_set_rules(&list->entries[edit->index], &edit->game.rules);
    }
    return list;
}

static guint count_readable(const SvSudokuList *list) {
    guint count = 0;
    for (guint i = 0; i < list->count; i++)
        count += list->entries[i].shape != NULL;
    return count;
}

// Other tables of small numbers have few zeros, and clash.
static gboolean is_likely_puzzle(const SvSudokuShape *shape, const guint8 *cells) {
    guint8 clashes[SV_SUDOKU_MOST_CELLS];
    return 4 * sv_sudoku_count_filled(shape, cells) <= 3 * shape->cell_count ||
           sv_sudoku_find_clashes(shape, cells, clashes) <= shape->size;
}

gboolean sv_sudoku_document_recognises(const char *name, GBytes *bytes) {
    if (g_regex_match_simple("\\.(sdk|sdm|ss|skp|opensudoku)$", name, G_REGEX_CASELESS, 0))
        return TRUE;
    gsize length = MIN(g_bytes_get_size(bytes), SAMPLE_BYTES);
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), length);
    if (sv_xml_is_likely(bytes))
        return text && strstr(text, "<opensudoku");
    g_autoptr(GBytes) start = g_bytes_new_from_bytes(bytes, 0, length);
    g_autoptr(SvSudokuList) list = sv_sudoku_parse(start, NULL);
    if (!list || (list->entries[0].shape && !is_likely_puzzle(list->entries[0].shape, list->cells)))
        return FALSE;
    // A faulty grid still opens here, where its mistake can be shown.
    return 2 * count_readable(list) >= list->count ||
           (!text[strspn(text, "0123456789._|+- \t\r\n")] &&
            g_regex_match_simple("([0._] ?){3}", text, 0, 0));
}

gpointer sv_sudoku_document_read(const char *name, GBytes *bytes, GError **error) {
    g_autoptr(SvSudokuList) list = sv_sudoku_parse(bytes, error);
    if (!list)
        return NULL;
    if (count_readable(list) == 0) {
        g_propagate_error(error, g_steal_pointer(&list->entries[0].error));
        return NULL;
    }
    g_autoptr(GBytes) text = sv_input_decode(bytes, NULL);
    g_autoptr(GArray) played =
        sv_games_read_progress(list, text ? g_bytes_get_data(text, NULL) : "", error);
    if (!played)
        return NULL;
    SvSudokuDocument *document = sv_sudoku_document_new(g_steal_pointer(&list));
    g_array_append_vals(document->edits, played->data, played->len);
    return document;
}

static gboolean needs_sections(const SvSudokuDocument *document) {
    for (guint i = 0; i < document->edits->len; i++) {
        const SvSudokuGame *game = &g_array_index(document->edits, SvSudokuPlayed, i).game;
        if (sv_game_has_progress(game) || !sv_rules_are_classic(&game->rules))
            return TRUE;
    }
    for (guint i = 0; i < sv_sudoku_document_count(document); i++)
        if (sv_sudoku_document_entry(document, i)->rules)
            return TRUE;
    return FALSE;
}

// Only sections can hold progress and rules, so they are used whatever the suffix.
GBytes *sv_sudoku_document_write(const char *name, gconstpointer data, GError **error) {
    const SvSudokuDocument *document = data;
    guint count = sv_sudoku_document_count(document);
    SvSudokuStyle style = {
        sv_sudoku_layout_of_path(name, count > 1 ? SV_LAYOUT_LINE : SV_LAYOUT_SDK)};
    gboolean uses_sections = needs_sections(document);
    GString *out = g_string_new(NULL);
    for (guint i = 0, written = 0; i < count; i++) {
        const SvSudokuEntry *entry = sv_sudoku_document_entry(document, i);
        if (!entry->shape)
            continue;
        SvSudokuGame game;
        sv_sudoku_document_game(document, i, &game);
        SvSudokuRecord record = {written++, entry, game.givens.cells, .status = SV_SUDOKU_AS_GIVEN};
        if (uses_sections)
            sv_game_append(out, &game, entry->label);
        else
            sv_sudoku_write_record(out, &record, &style);
        if (!uses_sections && style.layout == SV_LAYOUT_LINE && entry->label)
            g_string_append_printf(g_string_truncate(out, out->len - 1), " #%s\n", entry->label);
    }
    return g_string_free_to_bytes(out);
}
