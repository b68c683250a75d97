// The sections [Rules], [Regions] and [Cages], which follow the puzzle that they belong to.
#pragma once

#include "engine/sudoku/rules.h"

typedef enum {
    SV_SECTION_NONE,
    SV_SECTION_RULES,
    SV_SECTION_REGIONS,
    SV_SECTION_CAGES
} SvSectionKind;

// Starts as zeros, but for its kind and place.
typedef struct {
    SvSectionKind kind;
    SvPlace place;
    int cell_count;                      // of [Regions] so far
    char labels[SV_SUDOKU_MOST_SIZE][4]; // of its regions
} SvSection;

// The section that a line opens, if it is one of the three.
SvSectionKind sv_section_named(const char *text, gsize length);
gboolean sv_section_read_line(SvSection *section, const SvSudokuShape *shape, const char *text,
                              gsize length, guint line, SvSudokuRules *rules, GError **error);
gboolean sv_section_end(const SvSection *section, const SvSudokuShape *shape, GError **error);

void sv_sections_append(GString *out, const SvSudokuShape *shape, const SvSudokuRules *rules);
