// A constraint problem compiled to bit sets, as the kernels read it. A value is its index in the
// variable's domain. Everything is offsets into a few arrays, so it uploads as it is.
#pragma once

#include "kernels/csp/expression.h"

#define SV_NONE 0xffffffffu

typedef struct {
    uint32_t size;
    uint32_t first_word, words; // of its domain, in a team's state
    uint32_t first_value;       // in `values`
    uint32_t first_arc, arcs;
    uint32_t first_use, uses; // in `uses`: the wide constraints on it
} SvCspVariable;

// All the binary constraints from one variable to another.
typedef struct {
    uint32_t target;
    uint32_t forward;  // in `bits`: for each value of the source, the target's that go with it
    uint32_t backward; // the transpose
    uint32_t most_conflicts; // a source with more values than this supports all of the target's
} SvCspArc;

typedef enum {
    SV_WIDE_SUPPORTS,
    SV_WIDE_STARRED,
    SV_WIDE_CONFLICTS,
    SV_WIDE_EVALUATED,
    SV_WIDE_SUM // each column's `masks` has what its values add
} SvCspWideKind;

// A constraint that is not a matrix: a table, a sum, or an expression with too many cases for one.
typedef struct {
    uint32_t kind;
    uint32_t first_column, arity;
    uint32_t fresh_word;         // in the state: not zero until the first filtering
    uint32_t tuples, first_live; // in the state: the tuples that are still possible
    uint32_t first_node, nodes;
    int64_t least, most; // for a sum
} SvCspWide;

typedef struct {
    uint32_t variable;
    uint32_t first_seen;    // in the state: the domain at the last filtering
    uint32_t masks;         // in `bits`: for each value, the tuples that have it
    uint32_t first_residue; // for each value, the word where it last found a tuple
} SvCspColumn;

typedef struct {
    const SvCspVariable *variables;
    const int64_t *values;
    const SvCspArc *arcs;
    const uint64_t *bits;
    const uint32_t *uses;
    const SvCspWide *wides;
    const SvCspColumn *columns;
    const SvCspNode *nodes;
    const uint64_t *full_state; // every value, tuple and flag present

    uint32_t variable_count;
    uint32_t domain_words; // the state starts with the domains
    uint32_t state_words;
    uint32_t residue_count;
} SvCspNetwork;

// An evaluated constraint filters when it has at most this many cases left, or one open variable.
#define SV_MOST_EVALUATED_CASES 4096

#define SV_WORDS_FOR(bits) SV_DIVIDE_UP(bits, 64)
#define SV_BIT(index) ((uint64_t)1 << (index) % 64)
#define SV_HAS_BIT(words, index) (((words)[(index) / 64] & SV_BIT(index)) != 0)

// Runs its body with `index` at each bit that is set. A break leaves only the current word.
#define SV_FOR_BITS(index, words, word_count)                                                   \
    for (uint32_t index##_word = 0, index; index##_word < (word_count); index##_word++)         \
        for (uint64_t index##_rest = (words)[index##_word];                                     \
             index##_rest && (index = index##_word * 64 + sv_lowest_bit64(index##_rest), true); \
             index##_rest &= index##_rest - 1)

// Both need a set that is not empty.
SV_INLINE uint32_t sv_first_bit(const uint64_t *words) {
    uint32_t word = 0;
    while (!words[word])
        word++;
    return word * 64 + sv_lowest_bit64(words[word]);
}

SV_INLINE uint32_t sv_last_bit(const uint64_t *words, uint32_t count) {
    while (!words[count - 1])
        count--;
    return (count - 1) * 64 + sv_highest_bit64(words[count - 1]);
}

SV_INLINE uint32_t sv_count_bits(const uint64_t *words, uint32_t count) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++)
        bits += sv_popcount64(words[i]);
    return bits;
}
