#include "engine/tiles/pruning.h"

#include "kernels/runtime/random.h"
#include "kernels/tiles/node.h"

// The blank starts in the middle of a field that no run can leave.
enum { SIDE = 2 * SV_TILES_MOST_SIDE + 1, MIDDLE = SIDE * SIDE / 2, MOVES = SV_TILES_MOVES };

typedef struct {
    guint64 effect; // a hash of where the tiles went
    guint32 moves;  // two bits each, the last lowest
    guint8 reach[MOVES];
} Run;

// A trie of the refused runs, which linking turns into Aho and Corasick's automaton.
typedef struct {
    guint16 next[MOVES];
    gboolean is_refused;
} State;

static Run play(guint32 moves, guint length) {
    static const int strides[] = {-SIDE, SIDE, -1, 1};
    guint8 strays[SIDE * SIDE] = {}; // the start of a tile that has moved, XOR its cell
    Run run = {0, moves};
    int gone[MOVES] = {};
    for (guint blank = MIDDLE; length--;) {
        guint move = moves >> 2 * length & 3, from = blank + strides[move];
        guint tile = strays[from] ^ from;
        run.effect ^= sv_random_at(tile, from) ^ sv_random_at(tile, blank);
        strays[blank] = tile ^ blank;
        blank = from;
        gone[move ^ 1]--;
        gone[move]++;
        run.reach[move] = MAX(run.reach[move], gone[move]);
    }
    return run;
}

static gboolean needs_no_more_room(const Run *run, const Run *other) {
    gboolean fits = TRUE;
    for (guint move = 0; move < MOVES; move++)
        fits &= run->reach[move] <= other->reach[move];
    return fits;
}

// `slots` is an open hash table. A run with no effect repeats the empty one.
static gboolean add_unless_repeat(Run *slots, gsize slot_count, const Run *run) {
    if (!run->effect)
        return FALSE;
    gsize slot = run->effect & (slot_count - 1);
    for (; slots[slot].effect; slot = (slot + 1) & (slot_count - 1))
        if (slots[slot].effect == run->effect && needs_no_more_room(&slots[slot], run))
            return FALSE;
    slots[slot] = *run;
    return TRUE;
}

static void refuse(GArray *trie, guint32 moves, guint length) {
    guint state = 0;
    while (length--) {
        guint move = moves >> 2 * length & 3;
        if (!g_array_index(trie, State, state).next[move]) {
            g_array_index(trie, State, state).next[move] = trie->len;
            g_array_set_size(trie, trie->len + 1);
        }
        state = g_array_index(trie, State, state).next[move];
    }
    g_array_index(trie, State, state).is_refused = TRUE;
}

static int compare_runs(const void *one, const void *other) {
    return (*(const guint32 *)one > *(const guint32 *)other) -
           (*(const guint32 *)one < *(const guint32 *)other);
}

// Goes through the runs by length and then in order. One whose tail was not kept holds a refused
// run.
static void find_repeats(GArray *trie, guint width, guint height, guint most_length) {
    gsize slot_count = 16;
    for (guint length = 0; length < most_length; length++)
        slot_count *= length % 2 ? 4 : 2;
    g_autofree Run *slots = g_new0(Run, slot_count);
    g_autoptr(GArray) kept = g_array_new(FALSE, TRUE, sizeof(guint32));
    g_array_set_size(kept, 1);
    for (guint length = 1; length <= most_length; length++) {
        g_autoptr(GArray) shorter = kept;
        kept = g_array_new(FALSE, FALSE, sizeof(guint32));
        for (guint i = 0; i < shorter->len * MOVES; i++) {
            guint32 moves = g_array_index(shorter, guint32, i / MOVES) << 2 | i % MOVES;
            guint32 tail = moves & ((1u << 2 * (length - 1)) - 1);
            if (!bsearch(&tail, shorter->data, shorter->len, sizeof tail, compare_runs))
                continue;
            Run run = play(moves, length);
            if (run.reach[0] + run.reach[1] >= (int)height ||
                run.reach[2] + run.reach[3] >= (int)width)
                continue;
            if (add_unless_repeat(slots, slot_count, &run))
                g_array_append_val(kept, moves);
            else
                refuse(trie, moves, length);
        }
    }
}

// A move that leaves the trie goes where it would from the longest tail that is in it.
static void link_tails(State *states, guint count) {
    g_autofree guint16 *queue = g_new0(guint16, count), *tails = g_new0(guint16, count);
    for (guint head = 0, end = 1; head < end; head++) {
        guint state = queue[head];
        for (guint move = 0; move < MOVES; move++) {
            guint16 *next = &states[state].next[move];
            guint16 from_tail = state ? states[tails[state]].next[move] : 0;
            if (*next) {
                tails[*next] = from_tail;
                queue[end++] = *next;
            } else {
                *next = from_tail;
            }
        }
    }
}

SvTilePruning *sv_tiles_pruning_new(guint width, guint height, guint length) {
    g_autoptr(GArray) trie = g_array_new(FALSE, TRUE, sizeof(State));
    g_array_set_size(trie, 1);
    find_repeats(trie, width, height, length);
    g_assert(trie->len <= G_MAXUINT16);
    State *states = (State *)trie->data;
    link_tails(states, trie->len);
    SvTilePruning *pruning = g_new(SvTilePruning, 1);
    *pruning = (SvTilePruning){length, trie->len, g_new(guint16, (gsize)trie->len * MOVES),
                               g_new0(guint8, trie->len)};
    for (guint i = 0; i < trie->len * MOVES; i++) {
        pruning->next_states[i] = states[i / MOVES].next[i % MOVES];
        pruning->useful_moves[i / MOVES] |= !states[pruning->next_states[i]].is_refused
                                            << i % MOVES;
    }
    return pruning;
}

void sv_tiles_pruning_free(SvTilePruning *pruning) {
    g_free(pruning->next_states);
    g_free(pruning->useful_moves);
    g_free(pruning);
}
