// What the parts of the TMX reader share.
#pragma once

#include "engine/core/xml.h"
#include "engine/path/formats.h"

// In place of a cost.
enum { SV_TMX_UNSAID = -1 };

// What reading an element counts for, beside the cells of layers and objects.
enum { SV_TMX_CELLS_FOR_AN_ELEMENT = 32 };

// The bits above this flip and turn a tile.
enum { SV_TMX_TILE_MASK = 0x0fffffff };

typedef struct {
    GHashTable *costs;   // by the tile's number in this set, for the tiles that say
    double across, down; // where an object's place is in its tile, as shares of the sides
} SvTmxTileset;

// A tileset as a map or a template numbers it.
typedef struct {
    guint32 first;
    const SvTmxTileset *tileset;
} SvTmxRange;

typedef struct {
    const char *folder;
    SvPathWorld *world;
    double tile_width, tile_height;
    gboolean is_isometric, has_meaning, has_tiles;
    GHashTable *documents; // the other files, by path
    GHashTable *tilesets;  // by element
    GArray *ranges;        // the map's, in order
    guint64 cells_spent;
} SvTmxReader;

// What a layer, a group or an object says of itself, or else has from those around it.
typedef struct {
    int cost;
    gboolean is_unmarked; // so that a name makes no marker
    double across, down;  // the offset of its objects, in pixels
} SvTmxMeaning;

// tmx_words.c. Case does not matter, and `words` is a list such as "|wall|walls|".
gboolean sv_tmx_is_called(const SvXml *element, const char *words);
// Changes only what the element says.
gboolean sv_tmx_read_meaning(SvTmxReader *reader, const SvXml *element, SvTmxMeaning *meaning,
                             GError **error);
gboolean sv_tmx_read_number(const SvXml *element, const char *name, double *value, GError **error);
// Counts work that a few bytes can ask for, and fails past the limit.
gboolean sv_tmx_spend(SvTmxReader *reader, const SvXml *element, guint64 cells, GError **error);

// tmx_tilesets.c. The root of the file that an attribute names, which must be a `kind`.
const SvXml *sv_tmx_open(SvTmxReader *reader, const SvXml *element, const char *source,
                         const char *kind, GError **error);
// `template` is the name of the file that the element is in, or NULL for the map.
gboolean sv_tmx_read_tileset(SvTmxReader *reader, const SvXml *element, const char *template,
                             SvTmxRange *range, GError **error);
void sv_tmx_tileset_free(gpointer tileset);
// The map's range that has a tile, which has no tileset if there is none.
SvTmxRange sv_tmx_range_of(const SvTmxReader *reader, guint32 tile);
int sv_tmx_tile_cost(SvTmxRange range, guint32 tile);

// tmx_objects.c
gboolean sv_tmx_read_object(SvTmxReader *reader, const SvXml *element, SvTmxMeaning meaning,
                            GError **error);

// tmx_data.c. The tile numbers of a <data> element, less their flip flags. It must have `count`.
guint32 *sv_tmx_read_tiles(const SvXml *data, gsize count, GError **error);
