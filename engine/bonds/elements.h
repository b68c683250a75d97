// What bond perception knows of the elements. An element is its atomic number.
#pragma once

#include <glib.h>

enum { SV_H = 1, SV_B = 5, SV_C, SV_N, SV_O, SV_F, SV_NE };
enum { SV_P = 15, SV_S, SV_CL, SV_AR, SV_BR = 35, SV_I = 53, SV_ELEMENT_COUNT = 104 };

typedef struct {
    char symbol[3];
    guint16 radius;      // covalent, in picometres
    guint8 electrons;    // of the outer shell; 0 for a metal
    const char *charges; // a metal's usual ones as digits, the commonest first
} SvElement;

extern const SvElement sv_elements[SV_ELEMENT_COUNT];

// In any case of letters. 0 when there is none.
guint sv_element_find(const char *symbol, gsize length);

static inline gboolean sv_element_is_metal(guint element) {
    return sv_elements[element].electrons == 0;
}

// A metal of the d or f block, which may have unpaired electrons that no drawing shows.
static inline gboolean sv_element_has_inner_shell_open(guint element) {
    return (element >= 21 && element <= 29) || (element >= 39 && element <= 47) ||
           (element >= 57 && element <= 79) || element >= 89;
}

static inline double sv_element_radius(guint element) {
    return sv_elements[element].radius * 0.01;
}

// The lowest usual valence at that charge that is at least `least`, or else `least`.
int sv_element_valence(guint element, int charge, int least);

// Typical lengths in angstroms. At `even`, single and double are equally likely.
typedef struct {
    double single, even, twofold, triple;
} SvBondLengths;

SvBondLengths sv_bond_lengths(guint one, guint other);
