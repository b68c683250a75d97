// TMX has no idea of a wall, so the usual conventions apply: something is a wall by its class, its
// name or a property, and has a cost by a property.
#include "engine/path/tmx.h"

#include <math.h>
#include <string.h>

// Eight layers of the largest map.
constexpr guint64 MOST_CELLS = 8ULL * SV_PATH_MOST_SIDE * SV_PATH_MOST_SIDE;

static const char wall_words[] = "|wall|walls|solid|blocked|blocking|collision|collisions|collides|"
                                 "collidable|obstacle|obstacles|";
static const char ground_words[] = "|walkable|passable|";

static gboolean is_among(const char *word, const char *words) {
    char bare[16], barred[sizeof bare + 2];
    if (!word || g_strlcpy(bare, word, sizeof bare) >= sizeof bare || strchr(bare, '|'))
        return FALSE;
    g_stpcpy(g_stpcpy(g_stpcpy(barred, "|"), g_strstrip(bare)), "|");
    for (char *at = barred; *at; at++)
        *at = g_ascii_tolower(*at);
    return strstr(words, barred) != NULL;
}

// Tiled has called the class "type" and "class" by turns.
gboolean sv_tmx_is_called(const SvXml *element, const char *words) {
    return element && (is_among(sv_xml_attribute(element, "name"), words) ||
                       is_among(sv_xml_attribute(element, "type"), words) ||
                       is_among(sv_xml_attribute(element, "class"), words));
}

gboolean sv_tmx_read_number(const SvXml *element, const char *name, double *value, GError **error) {
    const char *text = sv_xml_need_attribute(element, name, error);
    if (!text)
        return FALSE;
    char *end;
    *value = g_ascii_strtod(text, &end);
    return (end > text && !end[strspn(end, " ")] && fabs(*value) <= G_MAXUINT32) ||
           sv_fail_at(error, SV_ERROR_INPUT, element->place, "%s must be a number, not \"%.40s\"",
                      name, text);
}

gboolean sv_tmx_spend(SvTmxReader *reader, const SvXml *element, guint64 cells, GError **error) {
    reader->cells_spent += cells;
    return reader->cells_spent <= MOST_CELLS ||
           sv_fail_at(error, SV_ERROR_LIMIT, element->place,
                      "the layers and objects cover more than %" G_GUINT64_FORMAT
                      " cells together, which is the limit",
                      MOST_CELLS);
}

static gboolean read_cost(const SvXml *property, int *cost, GError **error) {
    double value;
    if (!sv_tmx_read_number(property, "value", &value, error))
        return FALSE;
    if (value != floor(value) || value < 1 || value > SV_PATH_MOST_COST)
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, property->place,
                          "a cost is a whole number from 1 to %d, not %.40s", SV_PATH_MOST_COST,
                          sv_xml_attribute(property, "value"));
    *cost = (int)value;
    return TRUE;
}

gboolean sv_tmx_read_meaning(SvTmxReader *reader, const SvXml *element, SvTmxMeaning *meaning,
                             GError **error) {
    const SvXml *properties = sv_xml_child(element, "properties");
    gboolean is_wall = sv_tmx_is_called(element, wall_words);
    for (const SvXml *property = properties ? properties->first_child : NULL; property;
         property = property->next) {
        const char *name = sv_xml_attribute(property, "name");
        gboolean is_true = is_among(sv_xml_attribute(property, "value"), "|true|1|yes|");
        is_wall |= is_among(name, is_true ? wall_words : ground_words);
        reader->has_meaning |= is_among(name, wall_words) || is_among(name, ground_words);
        if (is_among(name, "|marker|"))
            meaning->is_unmarked = !is_true;
        if (!sv_tmx_spend(reader, element, SV_TMX_CELLS_FOR_AN_ELEMENT, error) ||
            (is_among(name, "|cost|weight|") && !read_cost(property, &meaning->cost, error)))
            return FALSE;
    }
    meaning->cost = is_wall ? SV_PATH_WALL : meaning->cost;
    reader->has_meaning |= meaning->cost != SV_TMX_UNSAID;
    return TRUE;
}
