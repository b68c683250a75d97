// The objects of a TMX map: the start, goals, queries, walls and markers.
#include "engine/path/tmx.h"

#include <math.h>
#include <string.h>

constexpr guint MOST_MARKERS = 100000;
constexpr double FARTHEST_CELL = 1e8;

// In cells.
typedef struct {
    double left, top, right, bottom;
} Box;

typedef struct {
    const SvXml *own, *model; // the second is its template's object, or NULL
    SvTmxRange range;         // of its tile
    guint32 tile;             // or 0
    double x, y, degrees;
} Object;

// The element that has an attribute: the object's own overrides its template's.
static const SvXml *holder(const Object *object, const char *name) {
    return object->model && !sv_xml_attribute(object->own, name) ? object->model : object->own;
}

static gboolean read_number(const Object *object, const char *name, double *value, GError **error) {
    *value = 0;
    return !sv_xml_attribute(holder(object, name), name) ||
           sv_tmx_read_number(holder(object, name), name, value, error) ||
           sv_error_move(error, object->own->place);
}

static gboolean is_called(const Object *object, const char *words) {
    return sv_tmx_is_called(object->own, words) || sv_tmx_is_called(object->model, words);
}

// NULL for a rectangle or a tile.
static const SvXml *shape_of(const Object *object) {
    const SvXml *elements[] = {object->own, object->model};
    for (gsize i = 0; i < G_N_ELEMENTS(elements) && elements[i]; i++)
        SV_XML_FOR_CHILDREN (shape, elements[i])
            if (!sv_xml_is(shape, "properties"))
                return shape;
    return NULL;
}

// A template is gone through again for each of its objects.
static gboolean spend_on_children(SvTmxReader *reader, const SvXml *parent, GError **error) {
    guint64 count = 0;
    SV_XML_FOR_CHILDREN (child, parent)
        count++;
    return sv_tmx_spend(reader, parent, count * SV_TMX_CELLS_FOR_AN_ELEMENT, error);
}

static gboolean read_template(SvTmxReader *reader, Object *object, GError **error) {
    const char *source = sv_xml_attribute(object->own, "template");
    if (!source)
        return TRUE;
    const SvXml *root = sv_tmx_open(reader, object->own, source, "template", error);
    if (!root)
        return FALSE;
    const SvXml *tileset = sv_xml_child(root, "tileset");
    return ((object->model = sv_xml_need_child(root, "object", error)) &&
            spend_on_children(reader, root, error) &&
            spend_on_children(reader, object->model, error) &&
            (!tileset || sv_tmx_read_tileset(reader, tileset, source, &object->range, error))) ||
           sv_error_move(error, object->own->place);
}

static gboolean read_placing(SvTmxReader *reader, Object *object, GError **error) {
    double tile;
    if (!read_template(reader, object, error) || !read_number(object, "x", &object->x, error) ||
        !read_number(object, "y", &object->y, error) ||
        !read_number(object, "rotation", &object->degrees, error) ||
        !read_number(object, "gid", &tile, error))
        return FALSE;
    object->tile = (guint32)MAX(tile, 0) & SV_TMX_TILE_MASK;
    if (holder(object, "gid") == object->own)
        object->range = sv_tmx_range_of(reader, object->tile);
    return TRUE;
}

// A point that is so many pixels from the object's place, before it is turned.
static Box box_at(const SvTmxReader *reader, const Object *object, double across, double down) {
    double angle = object->degrees * G_PI / 180;
    gboolean is_square = fmod(object->degrees, 90) == 0;
    double sine = is_square ? round(sin(angle)) : sin(angle),
           cosine = is_square ? round(cos(angle)) : cos(angle);
    double x = (object->x + across * cosine - down * sine) / reader->tile_width,
           y = (object->y + across * sine + down * cosine) / reader->tile_height;
    x = CLAMP(x, -FARTHEST_CELL, FARTHEST_CELL);
    y = CLAMP(y, -FARTHEST_CELL, FARTHEST_CELL);
    return (Box){x, y, x, y};
}

static Box join(Box a, Box b) {
    return (Box){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                 MAX(a.bottom, b.bottom)};
}

// The corners of a polygon or a polyline, as a Box each.
static GArray *read_points(SvTmxReader *reader, const Object *object, const SvXml *shape,
                           GError **error) {
    const char *at = sv_xml_attribute(shape, "points");
    g_autoptr(GArray) corners = g_array_new(FALSE, FALSE, sizeof(Box));
    while (at && *(at += strspn(at, " "))) {
        char *comma, *end;
        double across = g_ascii_strtod(at, &comma), down = g_ascii_strtod(comma + !!*comma, &end);
        at = comma > at && *comma == ',' && end > comma + 1 && fabs(across) + fabs(down) < G_MAXINT
                 ? end
                 : NULL;
        Box corner = box_at(reader, object, across, down);
        g_array_append_val(corners, corner);
    }
    if (at && corners->len)
        return sv_tmx_spend(reader, object->own, 16ULL * corners->len, error)
                   ? g_steal_pointer(&corners)
                   : NULL;
    sv_error_set(error, SV_ERROR_INPUT, object->own->place, "expected points such as \"0,0 16,8\"");
    return NULL;
}

// On an isometric map a tile stands upright on its place, and its size is that of its picture.
static gboolean read_box(SvTmxReader *reader, const Object *object, Box *box, GError **error) {
    const SvXml *shape = shape_of(object);
    if (shape && sv_xml_attribute(shape, "points")) {
        g_autoptr(GArray) corners = read_points(reader, object, shape, error);
        for (guint i = 0; corners && i < corners->len; i++)
            *box = join(i ? *box : g_array_index(corners, Box, 0), g_array_index(corners, Box, i));
        return corners != NULL;
    }
    double width, height, across = 0, down = object->tile != 0;
    if (!read_number(object, "width", &width, error) ||
        !read_number(object, "height", &height, error))
        return FALSE;
    if (object->tile && (reader->is_isometric || width == 0 || height == 0)) {
        width = reader->tile_width;
        height = reader->tile_height;
    }
    if (object->tile && reader->is_isometric) {
        across = 1;
    } else if (object->tile && object->range.tileset) {
        across = object->range.tileset->across;
        down = object->range.tileset->down;
    }
    *box = box_at(reader, object, -across * width, -down * height);
    for (int corner = 1; corner < 4; corner++)
        *box = join(*box, box_at(reader, object, ((corner & 1) - across) * width,
                                 ((corner >> 1) - down) * height));
    return TRUE;
}

static SvPathPoint middle_of(Box box) {
    return (SvPathPoint){(int)floor((box.left + box.right) / 2),
                         (int)floor((box.top + box.bottom) / 2)};
}

// The cells whose middle the box covers.
static SvPathArea cells_of(Box box) {
    return (SvPathArea){(int)round(box.left), (int)round(box.top), (int)round(box.right),
                        (int)round(box.bottom)};
}

static gboolean locate(const SvTmxReader *reader, const Object *object, Box box, const char *what,
                       SvPathPoint *point, GError **error) {
    *point = middle_of(box);
    return sv_path_need_inside(reader->world->map, *point, what, object->own->place, error);
}

static gboolean add_query(SvTmxReader *reader, const Object *object, GError **error) {
    const SvXml *shape = shape_of(object);
    g_autoptr(GArray) ends = shape ? read_points(reader, object, shape, NULL) : NULL;
    if (!ends || ends->len != 2)
        return sv_fail_at(error, SV_ERROR_INPUT, object->own->place,
                          "a query is a line of two points");
    SvPathQuery query;
    if (!locate(reader, object, g_array_index(ends, Box, 0), "start", &query.start, error) ||
        !locate(reader, object, g_array_index(ends, Box, 1), "goal", &query.goal, error))
        return FALSE;
    g_array_append_val(reader->world->queries, query);
    return TRUE;
}

static gboolean add_end(SvTmxReader *reader, const Object *object, Box box, GError **error) {
    SvPathWorld *world = reader->world;
    if (!is_called(object, "|start|")) {
        g_array_set_size(world->goals, world->goals->len + 1);
        return locate(reader, object, box, "goal",
                      &g_array_index(world->goals, SvPathPoint, world->goals->len - 1), error);
    }
    if (world->has_start)
        return sv_fail_at(error, SV_ERROR_INPUT, object->own->place, "this is a second start");
    return world->has_start = locate(reader, object, box, "start", &world->start, error);
}

// A row costs about as much as a few dozen of its cells.
static gboolean spend_on(SvTmxReader *reader, const Object *object, SvPathArea area,
                         GError **error) {
    area = sv_path_area_within(reader->world->map, area);
    return sv_tmx_spend(reader, object->own,
                        (guint64)MAX(area.right - area.left, 16) * (area.bottom - area.top), error);
}

static gboolean add_wall(SvTmxReader *reader, const Object *object, Box box, GError **error) {
    SvPathMap *map = reader->world->map;
    if (shape_of(object))
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, object->own->place,
                          "a wall that is a %s is not supported; use tiles or rectangles",
                          shape_of(object)->name);
    if (fmod(object->degrees, 90) != 0)
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, object->own->place,
                          "a wall that is rotated, other than by right angles, is not supported");
    // One that is thinner than a cell still blocks the cells that its middle runs through.
    SvPathArea area = cells_of(box), middle = sv_path_area_of(middle_of(box));
    if (area.left == area.right && box.left < box.right)
        area = (SvPathArea){middle.left, area.top, middle.right, area.bottom};
    if (area.top == area.bottom && box.top < box.bottom)
        area = (SvPathArea){area.left, middle.top, area.right, middle.bottom};
    area = sv_path_area_within(map, area);
    for (int y = area.top; y < area.bottom; y++)
        memset(sv_path_row(map, y) + area.left, SV_PATH_WALL, area.right - area.left);
    return spend_on(reader, object, area, error);
}

static gboolean add_marker(SvTmxReader *reader, const Object *object, Box box, const char *name,
                           GError **error) {
    GArray *markers = reader->world->markers;
    if (markers->len == MOST_MARKERS)
        return sv_fail_at(error, SV_ERROR_LIMIT, object->own->place,
                          "there are more than %u markers, which is the limit", MOST_MARKERS);
    SvPathArea area = cells_of(box);
    if (area.left == area.right || area.top == area.bottom)
        area = sv_path_area_of(middle_of(box));
    SvPathMarker marker = {sv_path_marker_name(name, strlen(name)), area, object->own->place};
    g_array_append_val(markers, marker);
    return spend_on(reader, object, area, error);
}

gboolean sv_tmx_read_object(SvTmxReader *reader, const SvXml *element, SvTmxMeaning meaning,
                            GError **error) {
    Object object = {element};
    Box box = {};
    if (!read_placing(reader, &object, error))
        return FALSE;
    object.x += meaning.across;
    object.y += meaning.down;
    if (is_called(&object, "|query|") && !is_called(&object, "|marker|"))
        return add_query(reader, &object, error);
    if (!read_box(reader, &object, &box, error))
        return FALSE;
    const char *name = sv_xml_attribute(holder(&object, "name"), "name") ?: "";
    if (is_called(&object, "|marker|"))
        return add_marker(reader, &object, box, *name ? name : "marker", error);
    if (is_called(&object, "|start|goal|"))
        return add_end(reader, &object, box, error);
    if ((object.model && !sv_tmx_read_meaning(reader, object.model, &meaning, error)) ||
        !sv_tmx_read_meaning(reader, element, &meaning, error))
        return sv_error_move(error, element->place);
    const SvXml *shape = shape_of(&object);
    if (meaning.cost != SV_PATH_WALL && *name && !meaning.is_unmarked &&
        !(shape && sv_xml_is(shape, "text")))
        return add_marker(reader, &object, box, name, error);
    gboolean is_solid = object.tile && sv_tmx_tile_cost(object.range, object.tile) == SV_PATH_WALL;
    return (meaning.cost != SV_PATH_WALL && !is_solid) || add_wall(reader, &object, box, error);
}
