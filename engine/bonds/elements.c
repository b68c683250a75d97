#include "engine/bonds/elements.h"

// The radii are those of Cordero et al. (2008), and a guess past curium.
// clang-format off
const SvElement sv_elements[SV_ELEMENT_COUNT] = {
    {"*"}, {"H", 31, 1}, {"He", 28, 8}, {"Li", 128, 0, "1"},
    {"Be", 96, 0, "2"}, {"B", 84, 3}, {"C", 76, 4}, {"N", 71, 5},
    {"O", 66, 6}, {"F", 57, 7}, {"Ne", 58, 8}, {"Na", 166, 0, "1"},
    {"Mg", 141, 0, "2"}, {"Al", 121, 0, "3"}, {"Si", 111, 4}, {"P", 107, 5},
    {"S", 105, 6}, {"Cl", 102, 7}, {"Ar", 106, 8}, {"K", 203, 0, "1"},
    {"Ca", 176, 0, "2"}, {"Sc", 170, 0, "3"}, {"Ti", 160, 0, "432"}, {"V", 153, 0, "3452"},
    {"Cr", 139, 0, "32645"}, {"Mn", 150, 0, "2347615"}, {"Fe", 142, 0, "2341"}, {"Co", 138, 0, "231"},
    {"Ni", 124, 0, "213"}, {"Cu", 132, 0, "213"}, {"Zn", 122, 0, "2"}, {"Ga", 122, 0, "31"},
    {"Ge", 120, 4}, {"As", 119, 5}, {"Se", 120, 6}, {"Br", 120, 7},
    {"Kr", 116, 8}, {"Rb", 220, 0, "1"}, {"Sr", 195, 0, "2"}, {"Y", 190, 0, "3"},
    {"Zr", 175, 0, "432"}, {"Nb", 164, 0, "543"}, {"Mo", 154, 0, "64532"}, {"Tc", 147, 0, "75314"},
    {"Ru", 146, 0, "23468"}, {"Rh", 142, 0, "314"}, {"Pd", 139, 0, "24"}, {"Ag", 145, 0, "1"},
    {"Cd", 144, 0, "2"}, {"In", 142, 0, "31"}, {"Sn", 139, 0, "42"}, {"Sb", 139, 5},
    {"Te", 138, 6}, {"I", 139, 7}, {"Xe", 140, 8}, {"Cs", 244, 0, "1"},
    {"Ba", 215, 0, "2"}, {"La", 207, 0, "3"}, {"Ce", 204, 0, "34"}, {"Pr", 203, 0, "3"},
    {"Nd", 201, 0, "3"}, {"Pm", 199, 0, "3"}, {"Sm", 198, 0, "32"}, {"Eu", 198, 0, "32"},
    {"Gd", 196, 0, "3"}, {"Tb", 194, 0, "3"}, {"Dy", 192, 0, "3"}, {"Ho", 192, 0, "3"},
    {"Er", 189, 0, "3"}, {"Tm", 190, 0, "3"}, {"Yb", 187, 0, "32"}, {"Lu", 187, 0, "3"},
    {"Hf", 175, 0, "432"}, {"Ta", 170, 0, "543"}, {"W", 162, 0, "64532"}, {"Re", 151, 0, "75314"},
    {"Os", 144, 0, "23468"}, {"Ir", 141, 0, "314"}, {"Pt", 136, 0, "24"}, {"Au", 136, 0, "13"},
    {"Hg", 132, 0, "21"}, {"Tl", 145, 0, "13"}, {"Pb", 146, 0, "24"}, {"Bi", 148, 0, "35"},
    {"Po", 140, 0, "42"}, {"At", 150, 7}, {"Rn", 150, 8}, {"Fr", 260, 0, "1"},
    {"Ra", 221, 0, "2"}, {"Ac", 215, 0, "3"}, {"Th", 206, 0, "43"}, {"Pa", 200, 0, "543"},
    {"U", 196, 0, "6453"}, {"Np", 190, 0, "4356"}, {"Pu", 187, 0, "4356"}, {"Am", 180, 0, "3"},
    {"Cm", 169, 0, "3"}, {"Bk", 170, 0, "3"}, {"Cf", 170, 0, "3"}, {"Es", 170, 0, "3"},
    {"Fm", 170, 0, "3"}, {"Md", 170, 0, "3"}, {"No", 170, 0, "23"}, {"Lr", 170, 0, "3"},
};
// clang-format on

guint sv_element_find(const char *symbol, gsize length) {
    if (length < 1 || length > 2)
        return 0;
    char first = (char)(symbol[0] & ~0x20), second = (char)(length == 2 ? symbol[1] | 0x20 : 0);
    for (guint element = 1; element < SV_ELEMENT_COUNT; element++)
        if (sv_elements[element].symbol[0] == first && sv_elements[element].symbol[1] == second)
            return element;
    return 0;
}

SvBondLengths sv_bond_lengths(guint one, guint other) {
    switch (MIN(one, other) << 8 | MAX(one, other)) {
    case SV_C << 8 | SV_C: return (SvBondLengths){1.53, 1.41, 1.33, 1.20};
    case SV_C << 8 | SV_N: return (SvBondLengths){1.46, 1.345, 1.28, 1.15};
    case SV_C << 8 | SV_O: return (SvBondLengths){1.42, 1.29, 1.21, 1.13};
    case SV_C << 8 | SV_S: return (SvBondLengths){1.81, 1.70, 1.63, 1.54};
    case SV_N << 8 | SV_N: return (SvBondLengths){1.43, 1.345, 1.24, 1.10};
    case SV_N << 8 | SV_O: return (SvBondLengths){1.42, 1.29, 1.21, 1.08};
    case SV_N << 8 | SV_P: return (SvBondLengths){1.68, 1.60, 1.56, 1.49};
    case SV_N << 8 | SV_S: return (SvBondLengths){1.66, 1.57, 1.53, 1.44};
    case SV_O << 8 | SV_O: return (SvBondLengths){1.47, 1.32, 1.21, 1.12};
    case SV_O << 8 | SV_P: return (SvBondLengths){1.61, 1.54, 1.48, 1.43};
    case SV_O << 8 | SV_S: return (SvBondLengths){1.60, 1.53, 1.44, 1.39};
    case SV_O << 8 | SV_CL: return (SvBondLengths){1.69, 1.55, 1.44, 1.38};
    default: break;
    }
    double single = sv_element_radius(one) + sv_element_radius(other);
    return (SvBondLengths){single, single - 0.12, single - 0.20, single - 0.32};
}

int sv_element_valence(guint element, int charge, int least) {
    int electrons = sv_elements[element].electrons - charge;
    if (sv_element_is_metal(element) || electrons < 0 || electrons > 8)
        return least;
    if (element == SV_H)
        return MAX(least, electrons == 1);
    int valence = MIN(electrons, 8 - electrons);
    while (valence < least && element > SV_NE && valence + 2 <= electrons)
        valence += 2;
    return MAX(valence, least);
}
