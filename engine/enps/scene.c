#include "engine/enps/scene.h"

#include "engine/core/input.h"
#include "engine/enps/formats.h"

#include <string.h>

enum { FORMAT_VERSION = 1, MOST_NUMBERS = 5, MOST_STEPS_PER_TICK = 1000, MOST_SCATTERS = 1000 };
// Positions are floats, which are 0.06 mm apart at a kilometre.
constexpr double LARGEST_SIDE = 1000;
constexpr double SMALLEST_SIDE = 0.1;
constexpr double WALL_THICKNESS = 0.02;

const char *const sv_enps_sense_names[SV_ENPS_SENSES] = {
    "ps0", "ps1", "ps2",     "ps3",   "ps4",     "ps5",    "ps6",  "ps7",
    "d0",  "d1",  "d2",      "d3",    "d4",      "d5",     "d6",   "d7",
    "x",   "y",   "heading", "range", "bearing", "bumped", "time", "number"};
const char *const sv_enps_motor_names[SV_ENPS_MOTORS] = {"left", "right"};

typedef struct {
    SvEnpsLexer *lexer;
    SvEnpsScene *scene;
    const char *folder;
    GHashTable *systems; // those in this text, by name
    SvEnpsToken keyword; // of the item being read
    SvEnpsToken followed[SV_ENPS_MOST_GROUPS];
    double numbers[MOST_NUMBERS];
    guint scatters;
} Reader;

static char *text_of(const SvEnpsLexer *lexer, SvEnpsToken token) {
    guint32 quotes = token.kind == SV_ENPS_TOKEN_STRING;
    return g_strndup(lexer->text + token.span.begin + quotes,
                     token.span.end - token.span.begin - 2 * quotes);
}

static gboolean item_is(const Reader *reader, const char *keyword) {
    return sv_enps_token_is(reader->lexer, reader->keyword, keyword);
}

static SvEnpsSpan end_item(Reader *reader) {
    if (reader->lexer->token.kind != '}')
        sv_enps_expect(reader->lexer, ';', "\";\"");
    return (SvEnpsSpan){reader->keyword.span.begin, reader->lexer->read_end};
}

static void require(Reader *reader, gboolean holds, const char *message) {
    if (!holds)
        sv_enps_refuse(reader->lexer, reader->keyword.place, "%s", message);
}

// Reads "= 1" or "= (1, 2)", with either count of numbers, and gives the count.
static int read_numbers(Reader *reader, int fewest, int most, const char *shape) {
    SvEnpsLexer *lexer = reader->lexer;
    int count = 0;
    memset(reader->numbers, 0, sizeof reader->numbers);
    sv_enps_expect(lexer, '=', "\"=\"");
    gboolean is_list = sv_enps_accept(lexer, '(');
    while (is_list ? sv_enps_continues_to(lexer, ')') : count == 0) {
        reader->numbers[MIN(count, MOST_NUMBERS - 1)] = sv_enps_expect_number(lexer).number;
        count++;
        if (is_list)
            sv_enps_accept(lexer, ',');
    }
    if (count != fewest && count != most)
        sv_enps_refuse(lexer, reader->keyword.place, "%.*s takes %s",
                       SV_ENPS_QUOTE(lexer, reader->keyword), shape);
    return count;
}

static double number_within(Reader *reader, int index, double least, double most) {
    double number = reader->numbers[index];
    if (number < least || number > most)
        sv_enps_refuse(reader->lexer, reader->keyword.place, "%.10g is not between %.10g and %.10g",
                       number, least, most);
    return CLAMP(number, least, most);
}

static guint32 count_within(Reader *reader, guint32 least, guint32 most) {
    require(reader, reader->numbers[0] == floor(reader->numbers[0]), "expected a whole number");
    return (guint32)number_within(reader, 0, least, most);
}

static SvEnpsVector point_at(Reader *reader, int index) {
    return (SvEnpsVector){(float)number_within(reader, index, -LARGEST_SIDE, 2 * LARGEST_SIDE),
                          (float)number_within(reader, index + 1, -LARGEST_SIDE, 2 * LARGEST_SIDE)};
}

static void read_obstacle(Reader *reader) {
    SvEnpsSceneObstacle obstacle = {.is_post = item_is(reader, "post")};
    if (obstacle.is_post) {
        read_numbers(reader, 3, 3, "(x, y, radius)");
        obstacle.shape = (SvEnpsObstacle){point_at(reader, 0), point_at(reader, 0),
                                          (float)number_within(reader, 2, 0, LARGEST_SIDE)};
    } else {
        if (read_numbers(reader, 4, 5, "(x1, y1, x2, y2), and may take a thickness") == 4)
            reader->numbers[4] = WALL_THICKNESS;
        obstacle.shape = (SvEnpsObstacle){point_at(reader, 0), point_at(reader, 2),
                                          (float)number_within(reader, 4, 0, LARGEST_SIDE) / 2};
    }
    obstacle.text = end_item(reader);
    reader->scene->text.last_obstacle_end = obstacle.text.end;
    if (reader->scene->obstacles->len == SV_ENPS_MOST_OBSTACLES)
        sv_enps_refuse(reader->lexer, reader->keyword.place,
                       "an arena may have %d obstacles at most", SV_ENPS_MOST_OBSTACLES);
    g_array_append_val(reader->scene->obstacles, obstacle);
}

static void read_placement(Reader *reader, SvEnpsGroup *group) {
    SvEnpsPlacement placement = {item_is(reader, "scatter"), 1, .place = reader->keyword.place};
    if (placement.is_scatter) {
        gboolean has_area = read_numbers(reader, 1, 5, "a count, or (count, x1, y1, x2, y2)") == 5;
        placement.count = count_within(reader, 0, SV_ENPS_MOST_ROBOTS);
        placement.from = point_at(reader, 1);
        placement.to = has_area ? point_at(reader, 3) : (SvEnpsVector){LARGEST_SIDE, LARGEST_SIDE};
    } else {
        read_numbers(reader, 2, 3, "(x, y, heading in degrees)");
        placement.from = point_at(reader, 0);
        placement.heading = reader->numbers[2] * (G_PI / 180);
    }
    placement.text = end_item(reader);
    if ((reader->scatters += placement.is_scatter) > MOST_SCATTERS)
        sv_enps_refuse(reader->lexer, placement.place, "an arena may have %d scatters at most",
                       MOST_SCATTERS);
    group->robot_count += placement.count;
    reader->scene->robot_count += placement.count;
    if (reader->scene->robot_count > SV_ENPS_MOST_ROBOTS)
        sv_enps_refuse(reader->lexer, placement.place, "an arena may have %d robots at most",
                       SV_ENPS_MOST_ROBOTS);
    g_array_append_val(group->placements, placement);
}

static SvEnpsModel *load_model(Reader *reader, const char *path, SvPlace place) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = sv_input_load(path, &cause);
    SvEnpsModel *model = bytes ? sv_enps_read_model(bytes, &cause) : NULL;
    g_autofree char *message = model ? NULL : sv_error_describe(cause, path);
    if (message)
        sv_enps_refuse(reader->lexer, place, "%s", message);
    return model;
}

static void read_model(Reader *reader, SvEnpsGroup *group) {
    SvEnpsLexer *lexer = reader->lexer;
    if (!sv_enps_token_is(lexer, lexer->token, "model"))
        sv_enps_refuse_token(lexer, "\"model = ...;\" first in a group");
    reader->keyword = sv_enps_next(lexer);
    sv_enps_expect(lexer, '=', "\"=\"");
    SvEnpsToken token = lexer->token;
    group->text.model = token.span;
    if (!sv_enps_accept(lexer, SV_ENPS_TOKEN_STRING))
        sv_enps_expect(lexer, SV_ENPS_TOKEN_NAME,
                       "a system's name, or a file's in quotation marks");
    group->text.items.begin = group->text.items.end = end_item(reader).end;
    if (lexer->error)
        return;
    g_autofree char *name = text_of(lexer, token);
    if (token.kind == SV_ENPS_TOKEN_STRING && !reader->folder) {
        sv_enps_refuse(lexer, token.place,
                       "a controller's file is only read when the scene's own is opened; or paste "
                       "the system below");
    } else if (token.kind == SV_ENPS_TOKEN_STRING) {
        group->model_path = g_canonicalize_filename(name, reader->folder);
        group->model = load_model(reader, group->model_path, token.place);
    } else if (g_hash_table_contains(reader->systems, name)) {
        group->model = sv_enps_model_ref(g_hash_table_lookup(reader->systems, name));
    } else {
        sv_enps_refuse(lexer, token.place, "no system \"%.80s = {...}\" follows the arena", name);
    }
    group->initial = group->model ? sv_enps_model_initial_values(group->model) : NULL;
}

static guint32 resolve_sense(SvEnpsLexer *lexer, SvEnpsToken name, gpointer unused) {
    for (guint32 sense = 0; sense < SV_ENPS_SENSES; sense++)
        if (sv_enps_token_is(lexer, name, sv_enps_sense_names[sense]))
            return sense;
    sv_enps_refuse(lexer, name.place,
                   "a robot has no sensor \"%.*s\": it knows ps0 to ps7, d0 to d7, x, y, heading, "
                   "range, bearing, bumped, time and number",
                   SV_ENPS_QUOTE(lexer, name));
    return 0;
}

static guint32 resolve_for_motor(SvEnpsLexer *lexer, SvEnpsToken name, gpointer data) {
    SvEnpsGroup *group = data;
    guint32 variable = sv_enps_model_resolve(lexer, name, group->model), i = 0;
    while (i < group->motor_variables->len &&
           g_array_index(group->motor_variables, guint32, i) != variable)
        i++;
    if (i == SV_ENPS_MOST_MOTOR_VARIABLES)
        sv_enps_refuse(lexer, name.place, "the motors may read %u variables at most", i);
    else if (i == group->motor_variables->len)
        g_array_append_val(group->motor_variables, variable);
    return i;
}

static SvEnpsWire read_wire(Reader *reader, SvEnpsGroup *group, guint32 variable,
                            SvEnpsResolver *resolve) {
    SvEnpsLexer *lexer = reader->lexer;
    sv_enps_expect(lexer, '=', "\"=\"");
    SvEnpsWire wire = {variable, .place = reader->keyword.place,
                       .formula.begin = lexer->token.span.begin};
    wire.root = sv_enps_parse_formula(lexer, group->nodes, resolve, group);
    wire.formula.end = lexer->read_end;
    wire.text = end_item(reader);
    return wire;
}

static guint32 read_variable(Reader *reader, const SvEnpsGroup *group) {
    SvEnpsToken name = sv_enps_expect(reader->lexer, SV_ENPS_TOKEN_NAME, "a variable");
    return sv_enps_model_resolve(reader->lexer, name, group->model);
}

static void read_group_item(Reader *reader, SvEnpsGroup *group) {
    SvEnpsLexer *lexer = reader->lexer;
    if (item_is(reader, "robot") || item_is(reader, "scatter")) {
        read_placement(reader, group);
    } else if (item_is(reader, "input")) {
        SvEnpsWire wire = read_wire(reader, group, read_variable(reader, group), resolve_sense);
        for (guint i = 0; i < group->inputs->len; i++)
            require(reader, g_array_index(group->inputs, SvEnpsWire, i).variable != wire.variable,
                    "this variable has an input already");
        g_array_append_val(group->inputs, wire);
    } else if (item_is(reader, "left") || item_is(reader, "right")) {
        SvEnpsWire *motor = &group->motors[item_is(reader, "right")];
        require(reader, !motor->text.end, "this wheel is driven already");
        *motor = read_wire(reader, group, 0, resolve_for_motor);
    } else if (item_is(reader, "start")) {
        guint32 variable = read_variable(reader, group);
        read_numbers(reader, 1, 1, "a number");
        SvEnpsWire start = {variable, .text = end_item(reader)};
        g_array_append_val(group->starts, start);
        if (!lexer->error && group->initial)
            group->initial[variable] = reader->numbers[0];
    } else if (item_is(reader, "target")) {
        read_numbers(reader, 2, 2, "(x, y)");
        group->has_target = TRUE;
        group->target = point_at(reader, 0);
        group->text.target = end_item(reader);
    } else if (item_is(reader, "follow")) {
        sv_enps_expect(lexer, '=', "\"=\"");
        reader->followed[reader->scene->groups->len - 1] =
            sv_enps_expect(lexer, SV_ENPS_TOKEN_NAME, "a group");
        end_item(reader);
    } else if (item_is(reader, "steps")) {
        read_numbers(reader, 1, 1, "a number");
        group->steps_per_tick = count_within(reader, 1, MOST_STEPS_PER_TICK);
        end_item(reader);
    } else if (item_is(reader, "reset") || item_is(reader, "chain")) {
        *(item_is(reader, "reset") ? &group->resets : &group->is_chain) = TRUE;
        end_item(reader);
    } else {
        require(reader, FALSE,
                "expected robot, scatter, input, left, right, start, target, follow, chain, steps "
                "or reset");
    }
}

static guint32 group_named(const Reader *reader, SvEnpsToken name) {
    for (guint32 i = 0; i < reader->scene->groups->len; i++)
        if (sv_enps_token_is(reader->lexer, name, sv_enps_scene_group(reader->scene, i)->name))
            return i;
    return SV_ENPS_NONE;
}

static void read_group(Reader *reader) {
    SvEnpsLexer *lexer = reader->lexer;
    SvEnpsScene *scene = reader->scene;
    SvEnpsToken name = sv_enps_expect(lexer, SV_ENPS_TOKEN_NAME, "the group's name");
    require(reader, group_named(reader, name) == SV_ENPS_NONE, "another group has this name");
    if (scene->groups->len == SV_ENPS_MOST_GROUPS)
        sv_enps_refuse(lexer, name.place, "an arena may have %d groups at most",
                       SV_ENPS_MOST_GROUPS);
    SvEnpsGroup fresh = {text_of(lexer, name),
                         .placements = g_array_new(FALSE, FALSE, sizeof(SvEnpsPlacement)),
                         .first_robot = scene->robot_count,
                         .inputs = g_array_new(FALSE, FALSE, sizeof(SvEnpsWire)),
                         .starts = g_array_new(FALSE, FALSE, sizeof(SvEnpsWire)),
                         .motor_variables = g_array_new(FALSE, FALSE, sizeof(guint32)),
                         .nodes = g_array_new(FALSE, FALSE, sizeof(SvEnpsNode)),
                         .steps_per_tick = 1,
                         .leaders = SV_ENPS_NONE};
    sv_enps_add_number(fresh.nodes, 0); // for a wheel that nothing drives
    SvEnpsGroup *group = &g_array_index(g_array_append_val(scene->groups, fresh), SvEnpsGroup,
                                        scene->groups->len - 1);
    sv_enps_expect(lexer, '=', "\"=\"");
    sv_enps_expect(lexer, '{', "\"{\"");
    read_model(reader, group);
    while (sv_enps_continues_to(lexer, '}')) {
        reader->keyword = sv_enps_next(lexer);
        read_group_item(reader, group);
        group->text.items.end = lexer->read_end;
    }
    sv_enps_accept(lexer, ';');
}

static void read_arena_item(Reader *reader) {
    SvEnpsScene *scene = reader->scene;
    if (item_is(reader, "group")) {
        read_group(reader);
    } else if (item_is(reader, "wall") || item_is(reader, "post")) {
        read_obstacle(reader);
    } else if (item_is(reader, "size")) {
        read_numbers(reader, 2, 2, "(width, height)");
        scene->size = (SvEnpsVector){(float)number_within(reader, 0, SMALLEST_SIDE, LARGEST_SIDE),
                                     (float)number_within(reader, 1, SMALLEST_SIDE, LARGEST_SIDE)};
        scene->text.size = end_item(reader);
    } else if (item_is(reader, "tick")) {
        read_numbers(reader, 1, 1, "a number of seconds");
        scene->tick_seconds = number_within(reader, 0, 1e-4, SV_ENPS_LONGEST_TICK);
        end_item(reader);
    } else if (item_is(reader, "version")) {
        read_numbers(reader, 1, 1, "a number");
        require(reader, reader->numbers[0] == FORMAT_VERSION,
                "this version of the format needs a newer Solvarium");
        end_item(reader);
    } else {
        require(reader, FALSE, "expected size, tick, wall, post or group");
    }
    if (!scene->groups->len)
        scene->text.last_obstacle_end = reader->lexer->read_end;
}

static void find_leaders(Reader *reader) {
    for (guint i = 0; i < reader->scene->groups->len && !reader->lexer->error; i++) {
        SvEnpsToken name = reader->followed[i];
        guint32 leaders = sv_enps_scene_group(reader->scene, i)->leaders =
            group_named(reader, name);
        if (name.kind && leaders == SV_ENPS_NONE)
            sv_enps_refuse(reader->lexer, name.place, "there is no group \"%.*s\"",
                           SV_ENPS_QUOTE(reader->lexer, name));
        if (leaders == i)
            sv_enps_refuse(reader->lexer, name.place,
                           "a group cannot follow itself; for single file, write \"chain;\"");
    }
}

// The systems come after the arena that uses them, so they are read first, by a lexer of their own.
// Where that finds no end to the arena, reading the arena will find the fault.
static void read_systems(Reader *reader) {
    SvEnpsLexer lexer = *reader->lexer;
    for (int depth = 1; depth && lexer.token.kind != SV_ENPS_TOKEN_END;) {
        int kind = sv_enps_next(&lexer).kind;
        depth += (kind == '{') - (kind == '}');
        if (!depth)
            sv_enps_accept(&lexer, ';');
    }
    while (lexer.token.kind != SV_ENPS_TOKEN_END) {
        SvPlace place = lexer.token.place;
        SvEnpsModel *model = sv_enps_parse_pep(&lexer);
        if (model && !g_hash_table_replace(reader->systems, (char *)model->name, model))
            sv_enps_refuse(&lexer, place, "another system has this name");
    }
    if (lexer.error)
        sv_enps_refuse_with(reader->lexer, sv_error_place(lexer.error), lexer.error);
}

static gboolean starts_arena(SvEnpsLexer *lexer) {
    return sv_enps_token_is(lexer, sv_enps_next(lexer), "arena") && sv_enps_accept(lexer, '=') &&
           sv_enps_accept(lexer, '{') && !sv_enps_token_is(lexer, lexer->token, "H");
}

gboolean sv_enps_is_scene(const char *text, gsize length) {
    SvEnpsLexer lexer = sv_enps_lexer(text, length);
    gboolean starts = starts_arena(&lexer);
    sv_enps_lexer_finish(&lexer, NULL);
    return starts;
}

static void clear_group(gpointer data) {
    SvEnpsGroup *group = data;
    g_clear_pointer(&group->model, sv_enps_model_unref);
    g_free(group->name);
    g_free(group->model_path);
    g_free(group->initial);
    g_array_unref(group->placements);
    g_array_unref(group->inputs);
    g_array_unref(group->starts);
    g_array_unref(group->motor_variables);
    g_array_unref(group->nodes);
}

SvEnpsScene *sv_enps_read_scene(const char *text, gsize length, const char *folder,
                                GError **error) {
    g_autoptr(SvEnpsScene) scene = g_atomic_rc_box_new(SvEnpsScene);
    *scene = (SvEnpsScene){{1, 1},
                           0.032,
                           g_array_new(FALSE, FALSE, sizeof(SvEnpsSceneObstacle)),
                           g_array_new(FALSE, FALSE, sizeof(SvEnpsGroup))};
    g_array_set_clear_func(scene->groups, clear_group);
    g_autoptr(GHashTable) systems =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)sv_enps_model_unref);
    g_autofree char *absolute_folder = folder ? g_canonicalize_filename(folder, NULL) : NULL;
    SvEnpsLexer lexer = sv_enps_lexer(text, length);
    Reader reader = {&lexer, scene, absolute_folder, systems};
    if (!starts_arena(&lexer))
        sv_enps_refuse(&lexer, (SvPlace){1, 1}, "a scene starts with \"arena = {\"");
    scene->text.last_obstacle_end = lexer.read_end;
    if (!lexer.error)
        read_systems(&reader);
    while (sv_enps_continues_to(&lexer, '}')) {
        reader.keyword = sv_enps_next(&lexer);
        read_arena_item(&reader);
    }
    find_leaders(&reader);
    return sv_enps_lexer_finish(&lexer, error) ? g_steal_pointer(&scene) : NULL;
}

SvEnpsScene *sv_enps_scene_ref(SvEnpsScene *scene) {
    return g_atomic_rc_box_acquire(scene);
}

static void clear_scene(gpointer data) {
    g_array_unref(((SvEnpsScene *)data)->obstacles);
    g_array_unref(((SvEnpsScene *)data)->groups);
}

void sv_enps_scene_unref(SvEnpsScene *scene) {
    g_atomic_rc_box_release_full(scene, clear_scene);
}
