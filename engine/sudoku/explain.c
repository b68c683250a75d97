// Hints in words.
#include "engine/sudoku/logic.h"

typedef struct {
    GString *text;
    const SvSudokuShape *shape;
} Writer;

static void say(const Writer *writer, const char *words) {
    g_string_append(writer->text, words);
}

static void part_list(const Writer *writer, int i, int count) {
    say(writer, i == 0 ? "" : i == count - 1 ? " and " : ", ");
}

static void say_digits(const Writer *writer, SvDigits digits) {
    for (int i = 0, count = __builtin_popcount(digits); digits; digits &= digits - 1, i++) {
        part_list(writer, i, count);
        g_string_append_printf(writer->text, "%d", sv_lowest_digit(digits));
    }
}

static void say_cells(const Writer *writer, const guint16 *cells, int count) {
    for (int i = 0; i < count; i++) {
        part_list(writer, i, count);
        sv_sudoku_append_cell_name(writer->text, writer->shape, cells[i]);
    }
}

static void say_houses(const Writer *writer, const guint8 *houses, int count) {
    if (count == 1) {
        sv_sudoku_append_house_name(writer->text, writer->shape, houses[0]);
        return;
    }
    say(writer, houses[0] < writer->shape->size ? "rows " : "columns ");
    for (int i = 0; i < count; i++) {
        part_list(writer, i, count);
        g_string_append_printf(writer->text, "%d", houses[i] % writer->shape->size + 1);
    }
}

static void say_removals(const Writer *writer, const SvHint *hint) {
    guint16 cells[G_N_ELEMENTS(hint->removals)];
    SvDigits digits = 0;
    for (int i = 0; i < hint->removal_count; i++) {
        cells[i] = hint->removals[i].cell;
        digits |= hint->removals[i].digits;
    }
    say(writer, " Remove ");
    say_digits(writer, digits);
    say(writer, " from ");
    say_cells(writer, cells, hint->removal_count);
    say(writer, ".");
}

// %d is the pattern's digits and %c its cells; %h is all its houses, %b the first half of them and
// %o the other half. For an XY-wing %p is the pivot, %w the wings and %z the digit they share.
static const char *sentence_of(SvTechnique technique) {
    switch (technique) {
    case SV_TECHNIQUE_HIDDEN_SINGLE: return "In %h, %d fits only in %c.";
    case SV_TECHNIQUE_NAKED_SINGLE: return "Every digit but %d is ruled out for %c.";
    case SV_TECHNIQUE_LOCKED_CANDIDATES:
        return "In %b, %d fits only in %o, so it can be nowhere else in %o.";
    case SV_TECHNIQUE_NAKED_PAIR:
    case SV_TECHNIQUE_NAKED_TRIPLE: return "Cells %c can hold only %d, so no other cell of %h can.";
    case SV_TECHNIQUE_HIDDEN_PAIR:
    case SV_TECHNIQUE_HIDDEN_TRIPLE:
        return "In %h, %d fit only in %c, which leaves no room there for other digits.";
    case SV_TECHNIQUE_X_WING:
    case SV_TECHNIQUE_SWORDFISH:
        return "In %b, %d fits only in %o, so it can be nowhere else in those.";
    default:
        return "Whichever digit %p takes, one of %w must be %z, so no cell that sees both can be.";
    }
}

char *sv_sudoku_explain_hint(const SvSudokuState *state, const SvHint *hint) {
    const Writer writer = {g_string_new(NULL), state->grid.shape};
    int half = hint->house_count / 2;
    for (const char *at = sentence_of(hint->technique); *at; at++) {
        switch (*at == '%' ? *++at : 0) {
        case 'd': say_digits(&writer, hint->digits); break;
        case 'c': say_cells(&writer, hint->cells, hint->cell_count); break;
        case 'h': say_houses(&writer, hint->houses, hint->house_count); break;
        case 'b': say_houses(&writer, hint->houses, half); break;
        case 'o': say_houses(&writer, hint->houses + half, half); break;
        case 'p': say_cells(&writer, hint->cells, 1); break;
        case 'w': say_cells(&writer, hint->cells + 1, 2); break;
        case 'z': say_digits(&writer, hint->removals[0].digits); break;
        default: g_string_append_c(writer.text, *at);
        }
    }
    if (hint->removal_count)
        say_removals(&writer, hint);
    return g_string_free(writer.text, FALSE);
}
