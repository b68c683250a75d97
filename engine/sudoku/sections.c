#include "engine/sudoku/sections.h"

#include <string.h>

static const char SEPARATORS[] = " \t,;:=|+\"";

SvSectionKind sv_section_named(const char *text, gsize length) {
    static const char *const names[] = {NULL, "[Rules]", "[Regions]", "[Cages]"};
    for (SvSectionKind kind = SV_SECTION_RULES; kind <= SV_SECTION_CAGES; kind++)
        if (length >= strlen(names[kind]) &&
            g_ascii_strncasecmp(text, names[kind], strlen(names[kind])) == 0)
            return kind;
    return SV_SECTION_NONE;
}

static gboolean read_rule(const char *word, SvSudokuRules *rules, GError **error) {
    rules->has_diagonals =
        g_ascii_strcasecmp(word, "diagonal") == 0 || g_ascii_strcasecmp(word, "diagonals") == 0;
    return rules->has_diagonals ||
           sv_fail(error, SV_ERROR_UNSUPPORTED, "the only rule here is \"diagonal\", not \"%.40s\"",
                   word);
}

static gboolean add_to_region(SvSection *section, const SvSudokuShape *shape, const char *label,
                              int length, SvSudokuRules *rules, GError **error) {
    char name[sizeof *section->labels] = {};
    memcpy(name, label, length);
    if (!g_ascii_isalnum(*label))
        return sv_fail(error, SV_ERROR_INPUT, "a region's label is a letter or a digit");
    int region = 0;
    while (region < shape->size && *section->labels[region] &&
           !g_str_equal(section->labels[region], name))
        region++;
    if (region == shape->size)
        return sv_fail(error, SV_ERROR_INPUT, "\"%s\" makes more than %d regions", name,
                       shape->size);
    if (section->cell_count == shape->cell_count)
        return sv_fail(error, SV_ERROR_INPUT, "[Regions] has more than %d cells",
                       shape->cell_count);
    memcpy(section->labels[region], name, sizeof name);
    rules->regions[section->cell_count++] = region + 1;
    return TRUE;
}

// Labels are packed, or in a large grid may be numbers of two digits with spaces between.
static gboolean read_regions(SvSection *section, const SvSudokuShape *shape, const char *word,
                             SvSudokuRules *rules, GError **error) {
    int length = shape->size > 9 && strlen(word) == 2 ? 2 : 1;
    for (; *word; word += length)
        if (*word != '-' && !add_to_region(section, shape, word, length, rules, error))
            return FALSE;
    return TRUE;
}

typedef struct {
    int sum;   // -1 before it is read
    int first; // its first cell in the text, or -1
} Cage;

static gboolean read_cage(Cage *cage, const SvSudokuShape *shape, const char *word,
                          SvSudokuRules *rules, GError **error) {
    guint64 sum = 0;
    if (cage->sum < 0) {
        if (!g_str_equal(word, "?") &&
            !g_ascii_string_to_unsigned(word, 10, 1, SV_SUDOKU_MOST_SUM, &sum, NULL))
            return sv_fail(error, SV_ERROR_INPUT,
                           "a cage starts with its sum or \"?\", not \"%.40s\"", word);
        cage->sum = (int)sum;
        return TRUE;
    }
    char *end;
    guint64 row = g_ascii_tolower(*word) == 'r' ? g_ascii_strtoull(word + 1, &end, 10) : 0;
    guint64 column = row && g_ascii_tolower(*end) == 'c' ? g_ascii_strtoull(end + 1, &end, 10) : 0;
    if (!column || *end || MAX(row, column) > (guint)shape->size)
        return sv_fail(error, SV_ERROR_INPUT, "expected a cell from r1c1 to r%dc%d, not \"%.40s\"",
                       shape->size, shape->size, word);
    int cell = (int)((row - 1) * shape->size + column - 1);
    if (rules->cages[cell])
        return sv_fail(error, SV_ERROR_INPUT, "%s is in a cage already", word);
    cage->first = cage->first < 0 ? cell : cage->first;
    if (!sv_rules_extend_cage(rules, shape, cage->first, cell))
        return sv_fail(error, SV_ERROR_INPUT, "a cage has %d cells at most", shape->size);
    sv_rules_set_sum(rules, cell, cage->sum);
    return TRUE;
}

gboolean sv_section_read_line(SvSection *section, const SvSudokuShape *shape, const char *text,
                              gsize length, guint line, SvSudokuRules *rules, GError **error) {
    g_autofree char *words = g_utf8_make_valid(text, (gssize)length);
    Cage cage = {-1, -1};
    words[strcspn(words, "#")] = '\0';
    for (char *rest, *word = strtok_r(words, SEPARATORS, &rest); word;
         word = strtok_r(NULL, SEPARATORS, &rest)) {
        gboolean is_read = section->kind == SV_SECTION_RULES ? read_rule(word, rules, error)
                           : section->kind == SV_SECTION_REGIONS
                               ? read_regions(section, shape, word, rules, error)
                               : read_cage(&cage, shape, word, rules, error);
        if (!is_read)
            return sv_error_move(error, sv_place_after((SvPlace){line, 1}, words, word - words));
    }
    return cage.sum < 0 || cage.first >= 0 ||
           sv_fail_at(error, SV_ERROR_INPUT, ((SvPlace){line, 1}), "this cage has no cells");
}

gboolean sv_section_end(const SvSection *section, const SvSudokuShape *shape, GError **error) {
    return section->kind != SV_SECTION_REGIONS || section->cell_count == shape->cell_count ||
           sv_fail_at(error, SV_ERROR_INPUT, section->place, "[Regions] has %d cells, not %d",
                      section->cell_count, shape->cell_count);
}

static void append_cage(GString *out, const SvSudokuShape *shape, const SvSudokuRules *rules,
                        int first) {
    g_string_append_printf(out, rules->sums[first] ? "%d" : "?", rules->sums[first]);
    for (int cell = first; cell < shape->cell_count; cell++)
        if (rules->cages[cell] == first + 1)
            sv_sudoku_append_cell_name(g_string_append_c(out, ' '), shape, cell);
    g_string_append_c(out, '\n');
}

void sv_sections_append(GString *out, const SvSudokuShape *shape, const SvSudokuRules *rules) {
    g_string_append(out, rules->has_diagonals ? "[Rules]\ndiagonal\n" : "");
    g_string_append(out, rules->regions[0] ? "[Regions]\n" : "");
    for (int cell = 0; rules->regions[0] && cell < shape->cell_count; cell++)
        g_string_append_printf(out, (cell + 1) % shape->size ? "%c" : "%c\n",
                               'A' + rules->regions[cell] - 1);
    g_string_append(out, sv_rules_have_cages(rules) ? "[Cages]\n" : "");
    for (int cell = 0; cell < shape->cell_count; cell++)
        if (rules->cages[cell] == cell + 1)
            append_cage(out, shape, rules, cell);
}
