#include "engine/enps/editing.h"

#include "engine/enps/digits.h"
#include "engine/enps/wiring.h"

static const char *const list_names[] = {"var", "E"};

static gboolean is_taken(const SvEnpsModel *model, const char *name) {
    for (guint32 i = 0; i < model->membrane_count; i++)
        if (g_str_equal(model->membranes[i].name, name))
            return TRUE;
    return sv_enps_model_find(model, name) != SV_ENPS_NONE;
}

char *sv_enps_fresh_name(const SvEnpsModel *model, const char *stem) {
    for (guint number = 1;; number += number < 100 ? 1 : number) {
        g_autofree char *name = g_strdup_printf("%s%u", stem, number);
        if (!is_taken(model, name))
            return g_steal_pointer(&name);
    }
}

// A membrane that the structure left out is shown in the skin.
static guint32 end_of_children(const SvEnpsModel *model, guint32 parent) {
    return model->membranes[parent].text.closing.begin
               ?: model->membranes[model->skin].text.closing.begin;
}

static void put_in_structure(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 parent,
                             const char *tree) {
    const SvEnpsMembrane *outer = &model->membranes[parent];
    guint32 at = end_of_children(model, parent);
    const char *space = g_ascii_isspace(edit->text[at - 1]) ? "" : " ";
    if (outer->text.closing.begin)
        sv_enps_insert(edit, at, "%s%s ", space, tree);
    else
        sv_enps_insert(edit, at, "%s[%s %s ]%s ", space, outer->name, tree, outer->name);
}

void sv_enps_add_membrane(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 parent,
                          const char *name) {
    guint32 last_block_end = 0;
    for (guint32 i = 0; i < model->membrane_count; i++)
        last_block_end = MAX(last_block_end, model->membranes[i].text.block.end);
    g_autofree char *tree = g_strdup_printf("[%s ]%s", name, name);
    sv_enps_insert(edit, model->membranes[model->membrane_count - 1].text.label.end, ", %s", name);
    put_in_structure(edit, model, parent, tree);
    sv_enps_add_item(edit, last_block_end, "\n%s = {\n};", name);
}

// The token after a span's first, or its first.
static SvEnpsSpan token_of(const SvEnpsEdit *edit, SvEnpsSpan span, gboolean second) {
    SvEnpsLexer lexer = sv_enps_lexer_at(edit->text, span);
    if (second)
        sv_enps_next(&lexer);
    return lexer.token.span;
}

void sv_enps_rename_membrane(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane,
                             const char *name) {
    const SvEnpsMembrane *own = &model->membranes[membrane];
    sv_enps_replace(edit, own->text.label, "%s", name);
    sv_enps_replace(edit, token_of(edit, own->text.block, FALSE), "%s", name);
    if (own->text.tree.end) {
        sv_enps_replace(edit, token_of(edit, own->text.tree, TRUE), "%s", name);
        sv_enps_replace(edit, token_of(edit, own->text.closing, TRUE), "%s", name);
    }
}

static void cut(SvEnpsEdit *edit, SvEnpsSpan span) {
    span.end += edit->text[span.end] == ' ';
    sv_enps_replace(edit, span, "%s", "");
}

void sv_enps_remove_membrane(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane) {
    const SvEnpsMembrane *own = &model->membranes[membrane];
    sv_enps_remove_entry(edit, own->text.label);
    sv_enps_remove_item(edit, own->text.block);
    if (own->text.tree.end) {
        cut(edit, (SvEnpsSpan){own->text.tree.begin, token_of(edit, own->text.tree, TRUE).end});
        cut(edit, own->text.closing);
    }
}

gboolean sv_enps_can_move_membrane(const SvEnpsModel *model, guint32 membrane, guint32 parent) {
    for (guint32 outer = parent; outer != SV_ENPS_NONE; outer = model->membranes[outer].parent)
        if (outer == membrane)
            return FALSE;
    return model->membranes[membrane].parent != parent;
}

void sv_enps_move_membrane(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane,
                           guint32 parent) {
    const SvEnpsMembrane *own = &model->membranes[membrane];
    SvEnpsSpan span = own->text.tree;
    g_autofree char *tree = span.end ? g_strndup(edit->text + span.begin, span.end - span.begin)
                                     : g_strdup_printf("[%s ]%s", own->name, own->name);
    if (span.end)
        cut(edit, span);
    put_in_structure(edit, model, parent, tree);
}

// Gives a value to the declaration `index`, or to one past the membrane's last. Those before it
// that have none get their zeros.
static void append_value(SvEnpsEdit *edit, const SvEnpsModel *model, const SvEnpsMembrane *membrane,
                         SvEnpsKind kind, guint32 index, double value) {
    g_autoptr(GString) values = g_string_new(NULL);
    gboolean follows_value = FALSE;
    for (guint32 i = membrane->first_declaration; i < index; i++) {
        if (model->declarations[i].kind == kind && model->declarations[i].text.value.end)
            follows_value = TRUE;
        else if (model->declarations[i].kind == kind)
            g_string_append(values, "0, ");
    }
    sv_enps_append_plain_number(values, value);
    if (membrane->text.values_end[kind])
        sv_enps_insert(edit, membrane->text.values_end[kind], "%s%s", follows_value ? ", " : "",
                       values->str);
    else
        sv_enps_add_item(edit, membrane->text.last_item_end, "%s0 = (%s);", list_names[kind],
                         values->str);
}

void sv_enps_declare(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane, SvEnpsKind kind,
                     const char *name, double value) {
    const SvEnpsMembrane *own = &model->membranes[membrane];
    guint32 at = own->text.names_end[kind];
    if (!at && !own->text.values_end[kind]) {
        g_autoptr(GString) digits = g_string_new(NULL);
        sv_enps_append_plain_number(digits, value);
        sv_enps_add_item(edit, own->text.last_item_end, "%s = {%s};\n%s0 = (%s);", list_names[kind],
                         name, list_names[kind], digits->str);
        return;
    }
    if (at)
        sv_enps_insert(edit, at, "%s%s",
                       edit->text[at - 1] == '{' || edit->text[at - 1] == '(' ? "" : ", ", name);
    else
        sv_enps_add_item(edit, own->text.last_item_end, "%s = {%s};", list_names[kind], name);
    append_value(edit, model, own, kind, own->first_declaration + own->declaration_count, value);
}

void sv_enps_set_initial(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 declaration,
                         double value) {
    const SvEnpsDeclaration *own = &model->declarations[declaration];
    g_autoptr(GString) digits = g_string_new(NULL);
    sv_enps_append_plain_number(digits, value);
    if (own->text.value.end)
        sv_enps_replace(edit, own->text.value, "%s", digits->str);
    else
        append_value(edit, model, &model->membranes[own->membrane], own->kind, declaration, value);
}

static gboolean shares_controller(const SvEnpsScene *scene, const SvEnpsGroup *group) {
    for (guint i = 0; i < scene->groups->len; i++)
        if (sv_enps_scene_group(scene, i) != group &&
            sv_enps_scene_group(scene, i)->model == group->model)
            return TRUE;
    return FALSE;
}

void sv_enps_set_weight(SvEnpsEdit *edit, const SvEnpsScene *scene, guint index, guint32 variable,
                        double value) {
    const SvEnpsGroup *group = sv_enps_scene_group(scene, index);
    const SvEnpsVariable *weight = &group->model->variables[variable];
    const SvEnpsWire *input = sv_enps_input_of(group, variable), *start = NULL;
    for (guint i = 0; i < group->starts->len; i++)
        if (g_array_index(group->starts, SvEnpsWire, i).variable == variable)
            start = &g_array_index(group->starts, SvEnpsWire, i);
    g_autoptr(GString) number = g_string_new(NULL);
    sv_enps_append_plain_number(number, value);
    if (input && sv_enps_is_constant(group, input))
        sv_enps_replace(edit, input->formula, "%s", number->str);
    else if (start)
        sv_enps_replace(edit, start->text, "start %s = %s;", weight->name, number->str);
    else if (shares_controller(scene, group))
        sv_enps_add_item(edit, group->text.items.end, "start %s = %s;", weight->name, number->str);
    else
        sv_enps_set_initial(edit, group->model, weight->declaration, value);
}

void sv_enps_remove_declaration(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 declaration) {
    sv_enps_remove_entry(edit, model->declarations[declaration].text.name);
    if (model->declarations[declaration].text.value.end)
        sv_enps_remove_entry(edit, model->declarations[declaration].text.value);
}

// In a formula, a name before "(" is a function, and one after an operand is min or max. Among a
// group's items, variables are named only after "input" and "start".
static void rename_within(SvEnpsEdit *edit, SvEnpsSpan span, gboolean is_formula, const char *old,
                          const char *name) {
    SvEnpsLexer lexer = sv_enps_lexer_at(edit->text, span);
    gboolean wants_variable = is_formula;
    while (lexer.token.kind != SV_ENPS_TOKEN_END && lexer.token.span.begin < span.end) {
        SvEnpsToken token = sv_enps_next(&lexer);
        if (wants_variable && lexer.token.kind != '(' && sv_enps_token_is(&lexer, token, old))
            sv_enps_replace(edit, token.span, "%s", name);
        if (!is_formula)
            wants_variable = !wants_variable && (sv_enps_token_is(&lexer, token, "input") ||
                                                 sv_enps_token_is(&lexer, token, "start"));
        else if (token.kind == SV_ENPS_TOKEN_NAME)
            wants_variable = !wants_variable;
        else
            wants_variable = token.kind != ')' && token.kind != SV_ENPS_TOKEN_NUMBER;
    }
    sv_enps_lexer_finish(&lexer, NULL);
}

void sv_enps_rename_variable(SvEnpsEdit *edit, const SvEnpsModel *model, const SvEnpsScene *scene,
                             guint32 variable, const char *name) {
    const char *old = model->variables[variable].name;
    for (guint32 i = 0; i < model->declaration_count; i++)
        if (model->declarations[i].variable == variable)
            sv_enps_replace(edit, model->declarations[i].text.name, "%s", name);
    for (guint32 i = 0; i < model->program_count; i++)
        rename_within(edit, model->programs[i].text.body, TRUE, old, name);
    for (guint i = 0; scene && i < scene->groups->len; i++) {
        const SvEnpsGroup *group = sv_enps_scene_group(scene, i);
        if (group->model != model)
            continue;
        rename_within(edit, group->text.items, FALSE, old, name);
        for (int motor = 0; motor < SV_ENPS_MOTORS; motor++)
            rename_within(edit, group->motors[motor].formula, TRUE, old, name);
    }
}

void sv_enps_add_program(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane,
                         const char *body) {
    sv_enps_add_item(edit, model->membranes[membrane].text.last_item_end, "pr = {%s};", body);
}
