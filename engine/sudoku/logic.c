#include "engine/sudoku/logic.h"

#include <glib/gi18n.h>
#include <string.h>

#define FOR_EACH_BIT(i, bits)                                                           \
    for (guint32 i##_left = (bits), i; i##_left && (i = __builtin_ctz(i##_left), TRUE); \
         i##_left &= i##_left - 1)

const SvChoice sv_sudoku_levels[] = {
    {"any", N_("Any")},
    {"easy", N_("Easy")},
    {"medium", N_("Medium")},
    {"hard", N_("Hard")},
    {"expert", N_("Expert")},
    {"extreme", N_("Extreme")},
    {NULL},
};

// A state, with the positions in each house where each digit can go.
typedef struct {
    const SvSudokuShape *shape;
    const SvDigits *candidates;
    guint32 places[SV_HOUSE_KINDS * SV_SUDOKU_MOST_SIZE * SV_SUDOKU_MOST_SIZE];
} Survey;

static void take_survey(Survey *survey, const SvSudokuState *state) {
    const SvSudokuShape *shape = survey->shape = state->grid.shape;
    const int size = shape->size;
    survey->candidates = state->candidates;
    memset(survey->places, 0, shape->house_count * size * sizeof *survey->places);
    for (int box = SV_HOUSE_BOX * size; box < shape->house_count; box++) {
        for (int i = 0; i < size; i++) {
            const guint8 *houses = shape->houses_of[shape->houses[box][i]];
            int row = houses[SV_HOUSE_ROW], column = houses[SV_HOUSE_COLUMN];
            FOR_EACH_BIT (digit, state->candidates[shape->houses[box][i]]) {
                survey->places[row * size + digit] |= 1u << (column - size);
                survey->places[column * size + digit] |= 1u << row;
                survey->places[box * size + digit] |= 1u << i;
            }
        }
    }
}

static guint32 places_of(const Survey *survey, int house, int digit) {
    return survey->places[house * survey->shape->size + digit - 1];
}

static void start_pattern(SvHint *hint, SvDigits digits) {
    hint->digits = digits;
    hint->cell_count = hint->house_count = hint->removal_count = 0;
}

static void add_cells(const Survey *survey, SvHint *hint, int house, guint32 places) {
    hint->houses[hint->house_count++] = house;
    FOR_EACH_BIT (i, places)
        hint->cells[hint->cell_count++] = survey->shape->houses[house][i];
}

static void remove_from(const Survey *survey, SvHint *hint, int cell, SvDigits digits) {
    if (survey->candidates[cell] & digits)
        hint->removals[hint->removal_count++] =
            (SvRemoval){cell, survey->candidates[cell] & digits};
}

// Removes the pattern's digits from the other cells of a house.
static void clear_house(const Survey *survey, SvHint *hint, int house) {
    const SvSudokuShape *shape = survey->shape;
    for (int i = 0; i < shape->size; i++) {
        gboolean is_in_pattern = FALSE;
        for (int k = 0; k < hint->cell_count; k++)
            is_in_pattern |= hint->cells[k] == shape->houses[house][i];
        if (!is_in_pattern)
            remove_from(survey, hint, shape->houses[house][i], hint->digits);
    }
}

// Boxes come first, since people see those soonest.
static gboolean find_hidden_single(const Survey *survey, int order, SvHint *hint) {
    const SvSudokuShape *shape = survey->shape;
    for (int i = 0; i < shape->house_count; i++) {
        int house = (i + SV_HOUSE_BOX * shape->size) % shape->house_count;
        for (int digit = 1; digit <= shape->size; digit++) {
            guint32 places = places_of(survey, house, digit);
            if (sv_is_one_digit(places)) {
                start_pattern(hint, sv_digit_bit(digit));
                add_cells(survey, hint, house, places);
                return TRUE;
            }
        }
    }
    return FALSE;
}

static gboolean find_naked_single(const Survey *survey, int order, SvHint *hint) {
    for (int cell = 0; cell < survey->shape->cell_count; cell++) {
        if (sv_is_one_digit(survey->candidates[cell])) {
            start_pattern(hint, survey->candidates[cell]);
            hint->cells[hint->cell_count++] = cell;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean locks(const Survey *survey, int house, int digit, SvHint *hint) {
    const SvSudokuShape *shape = survey->shape;
    guint32 places = places_of(survey, house, digit);
    for (int kind = 0; kind < SV_HOUSE_KINDS && places; kind++) {
        const guint16 *cells = shape->houses[house];
        int other = shape->houses_of[cells[__builtin_ctz(places)]][kind];
        if (other == house || other != shape->houses_of[cells[31 - __builtin_clz(places)]][kind] ||
            sv_count_digits(places_of(survey, other, digit)) <= sv_count_digits(places))
            continue;
        gboolean is_shared = TRUE;
        FOR_EACH_BIT (i, places)
            is_shared &= shape->houses_of[cells[i]][kind] == other;
        if (is_shared) {
            start_pattern(hint, sv_digit_bit(digit));
            add_cells(survey, hint, house, places);
            hint->houses[hint->house_count++] = other;
            clear_house(survey, hint, other);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean find_locked_candidates(const Survey *survey, int order, SvHint *hint) {
    const SvSudokuShape *shape = survey->shape;
    for (int i = 0; i < shape->house_count; i++)
        for (int digit = 1; digit <= shape->size; digit++)
            if (locks(survey, (i + SV_HOUSE_BOX * shape->size) % shape->house_count, digit, hint))
                return TRUE;
    return FALSE;
}

// Pairs, triples and fish are one idea: `order` sets whose union has only `order` members.
typedef struct Tightness {
    const Survey *survey;
    SvHint *hint;
    int house, digit; // a fish's house is the first of its kind
    guint32 sets[SV_SUDOKU_MOST_SIZE];
    void (*fill_hint)(const struct Tightness *search, guint32 chosen, guint32 members);
} Tightness;

// `open` has a bit for each set that may still join.
static gboolean grow_tight(const Tightness *search, int order, guint32 open, guint32 chosen,
                           guint32 members) {
    if (sv_count_digits(chosen) == order) {
        search->fill_hint(search, chosen, members);
        return search->hint->removal_count > 0;
    }
    FOR_EACH_BIT (i, open)
        if (sv_count_digits(members | search->sets[i]) <= order &&
            grow_tight(search, order, open >> i >> 1 << i << 1, chosen | 1u << i,
                       members | search->sets[i]))
            return TRUE;
    return FALSE;
}

static gboolean find_tight(const Tightness *search, int order) {
    guint32 small = 0;
    int others = -order;
    for (int i = 0; i < search->survey->shape->size; i++) {
        small |= (guint32)(search->sets[i] && sv_count_digits(search->sets[i]) <= order) << i;
        others += search->sets[i] != 0;
    }
    return others > 0 && sv_count_digits(small) >= order && grow_tight(search, order, small, 0, 0);
}

static void fill_naked(const Tightness *search, guint32 places, SvDigits digits) {
    start_pattern(search->hint, digits);
    add_cells(search->survey, search->hint, search->house, places);
    clear_house(search->survey, search->hint, search->house);
}

static void fill_hidden(const Tightness *search, SvDigits digits, guint32 places) {
    SvHint *hint = search->hint;
    start_pattern(hint, digits);
    add_cells(search->survey, hint, search->house, places);
    for (int i = 0; i < hint->cell_count; i++)
        remove_from(search->survey, hint, hint->cells[i], ~digits);
}

static void fill_fish(const Tightness *search, guint32 lines, guint32 crossings) {
    SvHint *hint = search->hint;
    int first_crossing = search->survey->shape->size - search->house;
    start_pattern(hint, sv_digit_bit(search->digit));
    FOR_EACH_BIT (i, lines)
        add_cells(search->survey, hint, search->house + i, search->sets[i]);
    FOR_EACH_BIT (i, crossings) {
        hint->houses[hint->house_count++] = first_crossing + i;
        clear_house(search->survey, hint, first_crossing + i);
    }
}

static gboolean find_subset(const Survey *survey, int order, gboolean is_naked, SvHint *hint) {
    const SvSudokuShape *shape = survey->shape;
    Tightness search = {survey, hint, .fill_hint = is_naked ? fill_naked : fill_hidden};
    for (; search.house < shape->house_count; search.house++) {
        for (int i = 0; i < shape->size; i++)
            search.sets[i] = is_naked ? survey->candidates[shape->houses[search.house][i]]
                                      : places_of(survey, search.house, i + 1);
        if (find_tight(&search, order))
            return TRUE;
    }
    return FALSE;
}

static gboolean find_naked_subset(const Survey *survey, int order, SvHint *hint) {
    return find_subset(survey, order, TRUE, hint);
}

static gboolean find_hidden_subset(const Survey *survey, int order, SvHint *hint) {
    return find_subset(survey, order, FALSE, hint);
}

static gboolean find_fish(const Survey *survey, int order, SvHint *hint) {
    const int size = survey->shape->size;
    Tightness search = {survey, hint, .fill_hint = fill_fish};
    for (search.digit = 1; search.digit <= size; search.digit++) {
        for (search.house = 0; search.house <= size; search.house += size) {
            for (int i = 0; i < size; i++)
                search.sets[i] = places_of(survey, search.house + i, search.digit);
            if (find_tight(&search, order))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_xy_wing(const Survey *survey, int pivot, int one, int other, SvHint *hint) {
    const SvSudokuShape *shape = survey->shape;
    const SvDigits *candidates = survey->candidates;
    if ((candidates[one] ^ candidates[other]) != candidates[pivot])
        return FALSE;
    start_pattern(hint, candidates[one] | candidates[other]);
    hint->cells[hint->cell_count++] = pivot;
    hint->cells[hint->cell_count++] = one;
    hint->cells[hint->cell_count++] = other;
    for (int cell = 0; cell < shape->cell_count; cell++)
        if (sv_sudoku_are_peers(shape, cell, one) && sv_sudoku_are_peers(shape, cell, other))
            remove_from(survey, hint, cell, candidates[one] & candidates[other]);
    return hint->removal_count > 0;
}

static gboolean find_xy_wing(const Survey *survey, int order, SvHint *hint) {
    const SvSudokuShape *shape = survey->shape;
    int pairs[SV_SUDOKU_MOST_CELLS], pair_count = 0;
    for (int cell = 0; cell < shape->cell_count; cell++)
        if (sv_is_one_digit(survey->candidates[cell] & (survey->candidates[cell] - 1)))
            pairs[pair_count++] = cell;
    for (const int *pivot = pairs; pivot < pairs + pair_count; pivot++) {
        int wings[SV_HOUSE_KINDS * SV_SUDOKU_MOST_SIZE], wing_count = 0;
        for (const int *cell = pairs; cell < pairs + pair_count; cell++)
            if (sv_sudoku_are_peers(shape, *pivot, *cell))
                wings[wing_count++] = *cell;
        for (int i = 0; i < wing_count; i++)
            for (int j = i + 1; j < wing_count; j++)
                if (is_xy_wing(survey, *pivot, wings[i], wings[j], hint))
                    return TRUE;
    }
    return FALSE;
}

static const struct {
    const char *name;
    SvLevel level;
    gboolean (*find)(const Survey *survey, int order, SvHint *hint);
    int order;
} techniques[] = {
    [SV_TECHNIQUE_HIDDEN_SINGLE] = {"hidden single", SV_LEVEL_EASY, find_hidden_single},
    [SV_TECHNIQUE_NAKED_SINGLE] = {"naked single", SV_LEVEL_EASY, find_naked_single},
    [SV_TECHNIQUE_LOCKED_CANDIDATES] = {"locked candidates", SV_LEVEL_MEDIUM,
                                        find_locked_candidates},
    [SV_TECHNIQUE_NAKED_PAIR] = {"naked pair", SV_LEVEL_HARD, find_naked_subset, 2},
    [SV_TECHNIQUE_HIDDEN_PAIR] = {"hidden pair", SV_LEVEL_HARD, find_hidden_subset, 2},
    [SV_TECHNIQUE_NAKED_TRIPLE] = {"naked triple", SV_LEVEL_HARD, find_naked_subset, 3},
    [SV_TECHNIQUE_HIDDEN_TRIPLE] = {"hidden triple", SV_LEVEL_HARD, find_hidden_subset, 3},
    [SV_TECHNIQUE_X_WING] = {"X-wing", SV_LEVEL_EXPERT, find_fish, 2},
    [SV_TECHNIQUE_SWORDFISH] = {"swordfish", SV_LEVEL_EXPERT, find_fish, 3},
    [SV_TECHNIQUE_XY_WING] = {"XY-wing", SV_LEVEL_EXPERT, find_xy_wing},
    [SV_TECHNIQUE_BEYOND] = {"chains or trial", SV_LEVEL_EXTREME},
};

SvLevel sv_technique_level(SvTechnique technique) {
    return techniques[technique].level;
}

SvTechnique sv_level_hardest(SvLevel level) {
    SvTechnique hardest = SV_TECHNIQUE_BEYOND;
    while (level != SV_LEVEL_ANY && sv_technique_level(hardest) > level)
        hardest--;
    return hardest;
}

const char *sv_technique_name(SvTechnique technique) {
    return techniques[technique].name;
}

gboolean sv_sudoku_find_hint(const SvSudokuState *state, SvTechnique easiest, SvTechnique hardest,
                             SvHint *hint) {
    Survey survey;
    take_survey(&survey, state);
    for (SvTechnique next = easiest; next <= hardest && next < SV_TECHNIQUE_BEYOND; next++) {
        hint->technique = next;
        if (techniques[next].find(&survey, techniques[next].order, hint))
            return TRUE;
    }
    return FALSE;
}

void sv_sudoku_apply_hint(SvSudokuState *state, const SvHint *hint) {
    if (hint->removal_count == 0)
        sv_sudoku_state_place(state, hint->cells[0], sv_lowest_digit(hint->digits));
    for (int i = 0; i < hint->removal_count; i++)
        state->candidates[hint->removals[i].cell] &= ~hint->removals[i].digits;
}

// Singles are placed in bulk, so the two kinds are not told apart.
SvTechnique sv_sudoku_rate(const SvSudokuShape *shape, const guint8 *givens, SvTechnique hardest) {
    SvSudokuState state;
    SvTechnique rating = SV_TECHNIQUE_NAKED_SINGLE;
    gboolean is_sound = sv_sudoku_state_init(&state, shape, givens);
    while (is_sound && sv_sudoku_state_settle(&state)) {
        if (state.empty_count == 0)
            return rating;
        SvHint hint;
        if (!sv_sudoku_find_hint(&state, SV_TECHNIQUE_LOCKED_CANDIDATES, hardest, &hint))
            break;
        sv_sudoku_apply_hint(&state, &hint);
        rating = MAX(rating, hint.technique);
    }
    return SV_TECHNIQUE_BEYOND;
}

const char *sv_rating_name(SvTechnique rating) {
    return rating <= SV_TECHNIQUE_NAKED_SINGLE ? "singles" : sv_technique_name(rating);
}
