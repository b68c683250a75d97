#include "tests/engine/path/shared.h"

#include "engine/path/formats.h"
#include "engine/path/generate.h"

#include <png.h>

#define HEADER "type octile\nheight 2\nwidth 3\nmap\n"
#define TMX(inside) "<map width='3' height='2' tilewidth='10' tileheight='20'>\n" inside "</map>"
#define TILES                                                                    \
    "<tile id='0' class='Wall'/><tile id='1'><properties><property name='cost' " \
    "value='7'/></properties></tile>"
#define LAYER(data) TMX("<tileset firstgid='1'>" TILES "</tileset><layer>" data "</layer>")

static SvPathWorld *load(const char *text, GError **error) {
    return sv_path_load(sv_test_write("file", text, -1), error);
}

static void assert_costs(const char *text, const char *expected) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvPathWorld) world = load(text, &error);
    g_assert_no_error(error);
    g_autoptr(GString) costs = g_string_new(NULL);
    for (int y = 0; y < world->map->height; y++)
        for (int x = 0; x < world->map->width; x++)
            g_string_append_printf(costs, "%s%d", y && !x ? "/" : "",
                                   sv_path_row(world->map, y)[x]);
    g_assert_cmpstr(costs->str, ==, expected);
}

static void test_maps(void) {
    assert_costs(HEADER ".@G\nTSW\n", "101/010");
    assert_costs("\xef\xbb\xbfType Octile\r\nwidth\t3 \r\nheight 2\r\n\r\nMAP\r\n.@g  \r\ntSw",
                 "101/010");
    g_autoptr(SvPathWorld) world = load(HEADER ".@G\nTSW\n", NULL);
    sv_path_row(world->map, 0)[2] = SV_PATH_WALL;
    g_autoptr(GBytes) bytes = sv_path_write(world, SV_PATH_FORMAT_MAP, NULL);
    g_assert_cmpstr(g_bytes_get_data(bytes, NULL), ==, HEADER ".@@\nTSW\n");
}

static void test_tmx(void) {
    static const char *const layers[] = {
        LAYER("<data encoding='csv'>0,1,0,\n2147483649,0,2</data>"),
        LAYER("<data><tile/><tile gid='1'/><tile/><tile gid='1'/><tile/><tile gid='2'/></data>"),
        LAYER("<data encoding='base64'>\n AAAAAAEAAAAAAAAAAQAAgAAAAAACAAAA\n</data>"),
        LAYER("<data encoding='base64' compression='zlib'>eJxjYGBgYGSAACDdAKKZgBgABMAAhQ==</data>"),
        LAYER("<data encoding='base64' "
              "compression='gzip'>H4sIAAAAAAACA2NgYGBgZIAAIN0AopmAGADNdV+RGAAAAA==</data>"),
        LAYER("<data encoding='base64' "
              "compression='zstd'>KLUv/QRYwQAAAAAAAAEAAAAAAAAAAQAAgAAAAAACAAAAQNaN2A==</data>"),
        TMX("<tileset firstgid='5' source='set.tsx'/><layer><data "
            "encoding='csv'>1,5,1,1,1,6</data></layer>"
            "<group name='Collision'><layer><data "
            "encoding='csv'>0,0,0,9,0,0</data></layer></group>"),
    };
    sv_test_write("set.tsx", "<tileset>" TILES "</tileset>", -1);
    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++)
        assert_costs(layers[i], "101/017");
    const char *objects =
        TMX("<objectgroup><object name='Start' x='25' y='1'/><object type='goal' gid='1' x='0' "
            "y='40' width='10' height='20'/>"
            "<object class='wall' x='9' y='19' width='21' height='20'/></objectgroup>");
    assert_costs(objects, "111/100");
    g_autoptr(SvPathWorld) world = load(objects, NULL);
    g_assert_true(world->has_start && sv_path_same(world->start, (SvPathPoint){2, 0}));
    g_assert_true(sv_path_same(g_array_index(world->goals, SvPathPoint, 0), (SvPathPoint){0, 1}));
}

static void test_tmx_objects(void) {
    sv_test_write("set.tsx", "<tileset objectalignment='topleft'>" TILES "</tileset>", -1);
    sv_test_write("crate.tx",
                  "<template><tileset firstgid='3' source='set.tsx'/><object gid='3' width='10' "
                  "height='20'/></template>",
                  -1);
    sv_test_write("coin.tx", "<template><object name='coin'><point/></object></template>", -1);
    assert_costs(TMX("<objectgroup><object template='crate.tx' x='10'/></objectgroup>"), "101/111");
    assert_costs(
        TMX("<objectgroup offsetx='20' offsety='20'><object template='crate.tx'/></objectgroup>"),
        "111/110");
    assert_costs(TMX("<objectgroup name='walls'><object x='21' width='2' height='40'/>"
                     "<object x='10' y='20' width='20' height='10' rotation='90'/></objectgroup>"),
                 "110/010");
    g_autoptr(SvPathWorld) world = load(
        TMX("<objectgroup><object template='coin.tx' x='25' y='25'/><object x='5' y='5'/>"
            "<object name='a &amp; b' x='10'><polygon points='0,0 20,0 0,40'/></object>"
            "<object name='hint'><text>Hello</text></object><object name='far' x='-50'/>"
            "<object name='wall' class='marker'/></objectgroup><objectgroup><properties><property "
            "name='marker' value='false'/></properties><object name='torch'/></objectgroup>"),
        NULL);
    g_autoptr(GBytes) bytes = sv_path_write_tmx(world);
    g_autoptr(SvPathWorld) again = sv_path_read(bytes, NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < again->markers->len; i++) {
        const SvPathMarker *marker = &g_array_index(again->markers, SvPathMarker, i);
        g_string_append_printf(text, "%s %d,%d-%d,%d;", marker->name, marker->area.left,
                               marker->area.top, marker->area.right, marker->area.bottom);
    }
    g_assert_cmpstr(text->str, ==, "coin 2,1-3,2;a & b 1,0-3,2;far -5,0--4,1;wall 0,0-1,1;");
}

static void test_png(void) {
    static const guint8 pixels[][4] = {{255, 255, 255, 255}, {0, 0, 0, 255},
                                       {0, 0, 0, 0},         {0, 0, 160, 255},
                                       {250, 240, 90, 255},  {90, 90, 90, 255}};
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 3, .height = 2, .format = PNG_FORMAT_RGBA};
    g_assert_true(png_image_write_to_file(&image, sv_test_path("a.png"), FALSE, pixels, 0, NULL));
    g_autoptr(SvPathWorld) world = sv_path_load(sv_test_path("a.png"), NULL);
    g_autoptr(GBytes) bytes = sv_path_write(world, SV_PATH_FORMAT_MAP, NULL);
    g_assert_cmpstr(g_bytes_get_data(bytes, NULL), ==, HEADER ".@.\n@.@\n");
}

static void test_round_trips(void) {
    static const SvPathFormat formats[] = {SV_PATH_FORMAT_MAP, SV_PATH_FORMAT_PNG,
                                           SV_PATH_FORMAT_TMX};
    for (guint i = 0; i < 2 * G_N_ELEMENTS(formats); i++) {
        g_autoptr(SvPathWorld) world = sv_path_generate(
            &(SvPathRecipe){i % 2 ? SV_PATH_TERRAIN : SV_PATH_CAVES, 37, 21, 1}, i);
        g_array_append_vals(world->queries, &(SvPathQuery){{36, 3}, {0, 20}}, 1);
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) bytes = sv_path_write(world, formats[i / 2], &error);
        if (i % 2 && formats[i / 2] != SV_PATH_FORMAT_TMX) {
            g_assert_error(error, SV_ERROR, SV_ERROR_UNSUPPORTED);
            continue;
        }
        g_autoptr(SvPathWorld) again = sv_path_read(bytes, NULL, &error);
        g_assert_no_error(error);
        g_assert_cmpmem(again->map->costs, sv_path_cell_count(again->map), world->map->costs,
                        sv_path_cell_count(world->map));
        if (formats[i / 2] == SV_PATH_FORMAT_TMX) {
            g_assert_true(again->has_start && sv_path_same(again->start, world->start));
            g_assert_cmpmem(again->goals->data, again->goals->len * sizeof(SvPathPoint),
                            world->goals->data, sizeof(SvPathPoint));
            g_assert_cmpmem(again->queries->data, again->queries->len * sizeof(SvPathQuery),
                            world->queries->data, sizeof(SvPathQuery));
        }
    }
}

static void test_refusals(void) {
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"hello\n", "1:1: expected \"type octile\""},
        {"type hex\n", "1:6: only maps of type octile"},
        {"height 2\nmap\n", "lacks the width"},
        {"height 2\nwidth 99999999999\nmap\n", "a side must have 1 to 8192"},
        {HEADER "...\n.x.\n", "6:2: a cell is one of"},
        {HEADER "...\n..\n", "6:3: this row has 2 cells"},
        {HEADER "...\n", "ends after 1 rows"},
        {HEADER "...\n...\n...\n", "7:1: there are more rows"},
        {"version 1\n", "this is a scenario"},
        {"\x89PNG\r\n", "damaged"},
        {"<svg/>", "begins with <map>"},
        {"<map orientation='hexagonal'/>", "hexagonal maps are not supported"},
        {"<map infinite='1'/>", "infinite maps are not supported"},
        {LAYER("<data encoding='csv'>0,1</data>"), "fewer tiles"},
        {LAYER("<data encoding='csv'>0,1,0,0,0,0,0</data>"), "more tiles"},
        {LAYER("<data encoding='csv'>0,\n1,x</data>"), "3:3: expected a tile number"},
        {LAYER("<data encoding='base64' compression='zlib'>AAAA</data>"), "damaged"},
        {TMX("<layer><data encoding='csv'>0,1,0,0,0,0</data></layer>"), "nothing says which tiles"},
        {TMX("<tileset firstgid='1' source='gone.tsx'/>"), "gone.tsx is missing"},
        {TMX("<layer><properties><property name='cost' value='1.5'/></properties></layer>"),
         "a cost is a whole number"},
        {TMX("<objectgroup><object name='goal' x='30' y='0'/></objectgroup>"),
         "goal 3,0 is outside"},
        {TMX("<objectgroup name='walls'><object x='0' y='0'><ellipse/></object></objectgroup>"),
         "ellipse is not supported"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(load(cases[i][0], &error));
        g_autofree char *message = sv_error_describe(error, NULL);
        sv_assert_contains(message, cases[i][1]);
    }
}

void add_format_tests(void) {
    g_test_add_func("/path/formats/maps", test_maps);
    g_test_add_func("/path/formats/tmx", test_tmx);
    g_test_add_func("/path/formats/tmx-objects", test_tmx_objects);
    g_test_add_func("/path/formats/png", test_png);
    g_test_add_func("/path/formats/round-trips", test_round_trips);
    g_test_add_func("/path/formats/refusals", test_refusals);
}
