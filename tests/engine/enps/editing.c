// Edits change what they mean to, and keep the rest of the text.
#include "engine/enps/editing.h"
#include "tests/engine/enps/helpers.h"

typedef struct {
    char *text;
    SvEnpsModel *model;
    SvEnpsEdit edit;
} Draft;

static void clear_draft(Draft *draft) {
    g_free(draft->text);
    g_clear_pointer(&draft->model, sv_enps_model_unref);
    sv_enps_edit_clear(&draft->edit);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, clear_draft)

static Draft draft_of(const char *text) {
    char *copy = g_strdup(text);
    return (Draft){copy, model_of(copy), sv_enps_edit(copy)};
}

static void commit(Draft *draft) {
    g_autofree char *text = sv_enps_edit_finish(&draft->edit);
    clear_draft(draft);
    *draft = draft_of(text);
}

#define EDIT(draft, change, ...) \
    (change(&(draft).edit, (draft).model, __VA_ARGS__), commit(&(draft)))

static void test_building(void) {
    g_auto(Draft) draft =
        draft_of("s = {\n    H = {a}; # all\n    structure = [a ]a;\n    a = {};\n}\n");
    EDIT(draft, sv_enps_add_membrane, 0, "b");
    EDIT(draft, sv_enps_add_membrane, 0, "c");
    EDIT(draft, sv_enps_move_membrane, 1, 2);
    g_assert_false(sv_enps_can_move_membrane(draft.model, 2, 1));
    EDIT(draft, sv_enps_declare, 0, SV_ENPS_KIND_VARIABLE, "x", 2);
    EDIT(draft, sv_enps_declare, 0, SV_ENPS_KIND_VARIABLE, "y", -0.5);
    EDIT(draft, sv_enps_declare, 1, SV_ENPS_KIND_ENZYME, "e", 9);
    EDIT(draft, sv_enps_add_program, 1, "x min y [e ->] 1|x");
    EDIT(draft, sv_enps_rename_variable, NULL, 0, "min");
    EDIT(draft, sv_enps_rename_variable, NULL, 0, "z");
    EDIT(draft, sv_enps_rename_membrane, 1, "inner");
    EDIT(draft, sv_enps_remove_membrane, 2);
    g_assert_cmpstr(draft.text, ==,
                    "s = {\n    H = {a, inner}; # all\n    structure = [a [inner ]inner ]a;\n"
                    "    a = {\n        var = {z, y};\n        var0 = (2, -0.5);\n    };\n\n"
                    "    inner = {\n        E = {e};\n        E0 = (9);\n"
                    "        pr = {z min y [e ->] 1|z};\n    };\n\n}\n");
}

static void test_values_keep_their_places(void) {
    g_auto(Draft) draft =
        draft_of("s={H={m};structure=[m]m;m={var={a, # first\r\nb c,d};var0=(1)};}");
    EDIT(draft, sv_enps_set_initial, 2, 3);
    EDIT(draft, sv_enps_declare, 0, SV_ENPS_KIND_VARIABLE, "f", 5);
    EDIT(draft, sv_enps_remove_declaration, 0);
    EDIT(draft, sv_enps_add_program, 0, "b -> 1|c");
    g_autofree double *values = sv_enps_model_initial_values(draft.model);
    g_assert_cmpmem(values, draft.model->variable_count * sizeof *values, ((double[]){0, 3, 0, 5}),
                    32);
    sv_assert_contains(draft.text, "# first\r\n");
    sv_assert_contains(draft.text, ";\r\npr = {b -> 1|c};");
}

static void test_renaming_reaches_the_wiring(void) {
    const char *text =
        "arena = { group g = { model = s; input x = x; start x = 1; left = 2*x; }; }\n"
        "s = { H = {m}; structure = [m]m; m = { var = {x}; }; }";
    g_autoptr(SvEnpsScene) scene = sv_enps_read_scene(text, strlen(text), ".", NULL);
    g_auto(SvEnpsEdit) edit = sv_enps_edit(text);
    sv_enps_rename_variable(&edit, sv_enps_scene_group(scene, 0)->model, scene, 0, "u");
    g_autofree char *renamed = sv_enps_edit_finish(&edit);
    sv_assert_contains(renamed, "input u = x; start u = 1; left = 2*u;");
}

void add_editing_tests(void) {
    g_test_add_func("/enps/editing/building", test_building);
    g_test_add_func("/enps/editing/values-keep-their-places", test_values_keep_their_places);
    g_test_add_func("/enps/editing/renaming-reaches-the-wiring", test_renaming_reaches_the_wiring);
}
