#include "engine/sudoku/logic.h"

#define FOR_EACH_BIT(i, bits)                                                           \
    for (guint32 i##_left = (bits), i; i##_left && (i = __builtin_ctz(i##_left), TRUE); \
         i##_left &= i##_left - 1)

const SvChoice sv_sudoku_levels[] = {
    {"any", "Any"},   {"easy", "Easy"},     {"medium", "Medium"},
    {"hard", "Hard"}, {"expert", "Expert"}, {"extreme", "Extreme"},
    {NULL},
};

// The positions in a house where a digit can go.
static guint32 places_of(const SvSudokuState *state, int house, int digit) {
    const SvSudokuShape *shape = state->grid.shape;
    guint32 places = 0;
    for (int i = 0; i < shape->size; i++)
        places |= (state->candidates[shape->houses[house][i]] >> (digit - 1) & 1) << i;
    return places;
}

static void start_pattern(SvHint *hint, SvDigits digits) {
    hint->digits = digits;
    hint->cell_count = hint->house_count = hint->removal_count = 0;
}

static void add_cells(const SvSudokuState *state, SvHint *hint, int house, guint32 places) {
    hint->houses[hint->house_count++] = house;
    FOR_EACH_BIT (i, places)
        hint->cells[hint->cell_count++] = state->grid.shape->houses[house][i];
}

static void remove_from(const SvSudokuState *state, SvHint *hint, int cell, SvDigits digits) {
    if (state->candidates[cell] & digits)
        hint->removals[hint->removal_count++] = (SvRemoval){cell, state->candidates[cell] & digits};
}

// Removes the pattern's digits from the other cells of a house.
static void clear_house(const SvSudokuState *state, SvHint *hint, int house) {
    const SvSudokuShape *shape = state->grid.shape;
    for (int i = 0; i < shape->size; i++) {
        gboolean is_in_pattern = FALSE;
        for (int k = 0; k < hint->cell_count; k++)
            is_in_pattern |= hint->cells[k] == shape->houses[house][i];
        if (!is_in_pattern)
            remove_from(state, hint, shape->houses[house][i], hint->digits);
    }
}

// Boxes come first, since people see those soonest.
static gboolean find_hidden_single(const SvSudokuState *state, int order, SvHint *hint) {
    const SvSudokuShape *shape = state->grid.shape;
    for (int i = 0; i < shape->house_count; i++) {
        int house = (i + SV_HOUSE_BOX * shape->size) % shape->house_count;
        for (int digit = 1; digit <= shape->size; digit++) {
            guint32 places = places_of(state, house, digit);
            if (sv_is_one_digit(places)) {
                start_pattern(hint, sv_digit_bit(digit));
                add_cells(state, hint, house, places);
                return TRUE;
            }
        }
    }
    return FALSE;
}

static gboolean find_naked_single(const SvSudokuState *state, int order, SvHint *hint) {
    for (int cell = 0; cell < state->grid.shape->cell_count; cell++) {
        if (sv_is_one_digit(state->candidates[cell])) {
            start_pattern(hint, state->candidates[cell]);
            hint->cells[hint->cell_count++] = cell;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean locks(const SvSudokuState *state, int house, int digit, SvHint *hint) {
    const SvSudokuShape *shape = state->grid.shape;
    guint32 places = places_of(state, house, digit);
    for (int kind = 0; kind < SV_HOUSE_KINDS && places; kind++) {
        int other = shape->houses_of[shape->houses[house][__builtin_ctz(places)]][kind];
        gboolean is_shared = other != house;
        FOR_EACH_BIT (i, is_shared ? places : 0)
            is_shared &= shape->houses_of[shape->houses[house][i]][kind] == other;
        if (!is_shared)
            continue;
        start_pattern(hint, sv_digit_bit(digit));
        add_cells(state, hint, house, places);
        hint->houses[hint->house_count++] = other;
        clear_house(state, hint, other);
        if (hint->removal_count)
            return TRUE;
    }
    return FALSE;
}

static gboolean find_locked_candidates(const SvSudokuState *state, int order, SvHint *hint) {
    const SvSudokuShape *shape = state->grid.shape;
    for (int i = 0; i < shape->house_count; i++)
        for (int digit = 1; digit <= shape->size; digit++)
            if (locks(state, (i + SV_HOUSE_BOX * shape->size) % shape->house_count, digit, hint))
                return TRUE;
    return FALSE;
}

// Pairs, triples and fish are one idea: `order` sets whose union has only `order` members.
typedef struct Tightness {
    const SvSudokuState *state;
    SvHint *hint;
    int house, digit; // a fish's house is the first of its kind
    guint32 sets[SV_SUDOKU_MOST_SIZE];
    void (*fill_hint)(const struct Tightness *search, guint32 chosen, guint32 members);
} Tightness;

static gboolean find_tight(const Tightness *search, int order, int from, guint32 chosen,
                           guint32 members) {
    if (__builtin_popcount(members) > order)
        return FALSE;
    if (__builtin_popcount(chosen) == order) {
        search->fill_hint(search, chosen, members);
        return search->hint->removal_count > 0;
    }
    for (int i = from; i < search->state->grid.shape->size; i++)
        if (search->sets[i] &&
            find_tight(search, order, i + 1, chosen | 1u << i, members | search->sets[i]))
            return TRUE;
    return FALSE;
}

static void fill_naked(const Tightness *search, guint32 places, SvDigits digits) {
    start_pattern(search->hint, digits);
    add_cells(search->state, search->hint, search->house, places);
    clear_house(search->state, search->hint, search->house);
}

static void fill_hidden(const Tightness *search, SvDigits digits, guint32 places) {
    SvHint *hint = search->hint;
    start_pattern(hint, digits);
    add_cells(search->state, hint, search->house, places);
    for (int i = 0; i < hint->cell_count; i++)
        remove_from(search->state, hint, hint->cells[i], ~digits);
}

static void fill_fish(const Tightness *search, guint32 lines, guint32 crossings) {
    SvHint *hint = search->hint;
    int first_crossing = search->state->grid.shape->size - search->house;
    start_pattern(hint, sv_digit_bit(search->digit));
    FOR_EACH_BIT (i, lines)
        add_cells(search->state, hint, search->house + i, search->sets[i]);
    FOR_EACH_BIT (i, crossings) {
        hint->houses[hint->house_count++] = first_crossing + i;
        clear_house(search->state, hint, first_crossing + i);
    }
}

static gboolean find_subset(const SvSudokuState *state, int order, gboolean is_naked,
                            SvHint *hint) {
    const SvSudokuShape *shape = state->grid.shape;
    Tightness search = {state, hint, .fill_hint = is_naked ? fill_naked : fill_hidden};
    for (; search.house < shape->house_count; search.house++) {
        for (int i = 0; i < shape->size; i++)
            search.sets[i] = is_naked ? state->candidates[shape->houses[search.house][i]]
                                      : places_of(state, search.house, i + 1);
        if (find_tight(&search, order, 0, 0, 0))
            return TRUE;
    }
    return FALSE;
}

static gboolean find_naked_subset(const SvSudokuState *state, int order, SvHint *hint) {
    return find_subset(state, order, TRUE, hint);
}

static gboolean find_hidden_subset(const SvSudokuState *state, int order, SvHint *hint) {
    return find_subset(state, order, FALSE, hint);
}

static gboolean find_fish(const SvSudokuState *state, int order, SvHint *hint) {
    const int size = state->grid.shape->size;
    Tightness search = {state, hint, .fill_hint = fill_fish};
    for (search.digit = 1; search.digit <= size; search.digit++) {
        for (search.house = 0; search.house <= size; search.house += size) {
            for (int i = 0; i < size; i++)
                search.sets[i] = places_of(state, search.house + i, search.digit);
            if (find_tight(&search, order, 0, 0, 0))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_xy_wing(const SvSudokuState *state, int pivot, int one, int other,
                           SvHint *hint) {
    const SvSudokuShape *shape = state->grid.shape;
    const SvDigits *candidates = state->candidates;
    if ((candidates[one] ^ candidates[other]) != candidates[pivot])
        return FALSE;
    start_pattern(hint, candidates[one] | candidates[other]);
    hint->cells[hint->cell_count++] = pivot;
    hint->cells[hint->cell_count++] = one;
    hint->cells[hint->cell_count++] = other;
    for (int cell = 0; cell < shape->cell_count; cell++)
        if (sv_sudoku_are_peers(shape, cell, one) && sv_sudoku_are_peers(shape, cell, other))
            remove_from(state, hint, cell, candidates[one] & candidates[other]);
    return hint->removal_count > 0;
}

static gboolean find_xy_wing(const SvSudokuState *state, int order, SvHint *hint) {
    const SvSudokuShape *shape = state->grid.shape;
    int pairs[SV_SUDOKU_MOST_CELLS], pair_count = 0;
    for (int cell = 0; cell < shape->cell_count; cell++)
        if (sv_is_one_digit(state->candidates[cell] & (state->candidates[cell] - 1)))
            pairs[pair_count++] = cell;
    for (const int *pivot = pairs; pivot < pairs + pair_count; pivot++) {
        int wings[SV_HOUSE_KINDS * SV_SUDOKU_MOST_SIZE], wing_count = 0;
        for (const int *cell = pairs; cell < pairs + pair_count; cell++)
            if (sv_sudoku_are_peers(shape, *pivot, *cell))
                wings[wing_count++] = *cell;
        for (int i = 0; i < wing_count; i++)
            for (int j = i + 1; j < wing_count; j++)
                if (is_xy_wing(state, *pivot, wings[i], wings[j], hint))
                    return TRUE;
    }
    return FALSE;
}

static const struct {
    const char *name;
    SvLevel level;
    gboolean (*find)(const SvSudokuState *state, int order, SvHint *hint);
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
    for (SvTechnique next = easiest; next <= hardest && next < SV_TECHNIQUE_BEYOND; next++) {
        hint->technique = next;
        if (techniques[next].find(state, techniques[next].order, hint))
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
