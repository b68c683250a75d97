#include "engine/enps/builder.h"

#include "kernels/enps/code.h"

enum { MOST_WARNINGS = 20, STRING_BLOCK_BYTES = 16384 };

typedef struct {
    const char *name;
    SvPlace first_seen;
    guint32 declaration;
} Symbol;

#define ARRAY_OF(Type) g_array_new(FALSE, TRUE, sizeof(Type))

void sv_enps_builder_init(SvEnpsBuilder *builder) {
    SvEnpsModel *model = g_atomic_rc_box_new0(SvEnpsModel);
    model->name = "num_ps";
    model->strings = g_string_chunk_new(STRING_BLOCK_BYTES);
    model->symbols = g_hash_table_new(g_str_hash, g_str_equal);
    model->warnings = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    *builder = (SvEnpsBuilder){model,
                               ARRAY_OF(SvEnpsMembrane),
                               ARRAY_OF(SvEnpsDeclaration),
                               ARRAY_OF(SvEnpsProgram),
                               ARRAY_OF(SvEnpsShare),
                               ARRAY_OF(SvEnpsNode),
                               ARRAY_OF(Symbol),
                               ARRAY_OF(guint32),
                               g_string_new(NULL)};
}

void sv_enps_builder_clear(SvEnpsBuilder *builder) {
    GArray *arrays[] = {builder->membranes,    builder->declarations, builder->programs,
                        builder->shares,       builder->nodes,        builder->symbols,
                        builder->last_children};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_string_free(builder->word, TRUE);
    sv_enps_model_unref(builder->model);
}

static Symbol *symbol_at(SvEnpsBuilder *builder, guint32 index) {
    return &g_array_index(builder->symbols, Symbol, index);
}

static SvEnpsDeclaration *declaration_at(SvEnpsBuilder *builder, guint32 index) {
    return &g_array_index(builder->declarations, SvEnpsDeclaration, index);
}

SvEnpsMembrane *sv_enps_builder_membrane(SvEnpsBuilder *builder, guint32 index) {
    return &g_array_index(builder->membranes, SvEnpsMembrane, index);
}

guint32 sv_enps_builder_symbol(SvEnpsBuilder *builder, const char *name, gsize length,
                               SvPlace place) {
    SvEnpsModel *model = builder->model;
    g_string_append_len(g_string_truncate(builder->word, 0), name, (gssize)length);
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(model->symbols, builder->word->str));
    if (known)
        return known - 1;
    Symbol symbol = {g_string_chunk_insert(model->strings, builder->word->str), place,
                     SV_ENPS_NONE};
    g_array_append_val(builder->symbols, symbol);
    g_hash_table_insert(model->symbols, (char *)symbol.name,
                        GUINT_TO_POINTER(builder->symbols->len));
    return builder->symbols->len - 1;
}

guint32 sv_enps_builder_add_membrane(SvEnpsBuilder *builder, const char *name) {
    SvEnpsMembrane membrane = {g_string_chunk_insert(builder->model->strings, name), SV_ENPS_NONE,
                               SV_ENPS_NONE, SV_ENPS_NONE};
    g_array_append_val(builder->membranes, membrane);
    g_array_set_size(builder->last_children, builder->membranes->len);
    return builder->membranes->len - 1;
}

void sv_enps_builder_nest(SvEnpsBuilder *builder, guint32 child, guint32 parent) {
    SvEnpsMembrane *outer = sv_enps_builder_membrane(builder, parent);
    guint32 *last = &g_array_index(builder->last_children, guint32, parent);
    sv_enps_builder_membrane(builder, child)->parent = parent;
    if (outer->first_child == SV_ENPS_NONE)
        outer->first_child = child;
    else
        sv_enps_builder_membrane(builder, *last)->next_sibling = child;
    *last = child;
}

void sv_enps_builder_warn(SvEnpsBuilder *builder, SvPlace place, const char *format, ...) {
    if (builder->model->warnings->len == MOST_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GError *warning = NULL;
    sv_error_set(&warning, SV_ERROR_INPUT, place, "%s", message);
    g_ptr_array_add(builder->model->warnings, warning);
}

void sv_enps_builder_declare(SvEnpsBuilder *builder, SvEnpsDeclaration declaration, SvPlace place) {
    Symbol *symbol = symbol_at(builder, declaration.variable);
    SvEnpsMembrane *membrane = sv_enps_builder_membrane(builder, declaration.membrane);
    if (membrane->declaration_count++ == 0)
        membrane->first_declaration = builder->declarations->len;
    declaration.is_ignored = symbol->declaration != SV_ENPS_NONE;
    if (!declaration.is_ignored)
        symbol->declaration = builder->declarations->len;
    const SvEnpsDeclaration *first =
        declaration.is_ignored ? declaration_at(builder, symbol->declaration) : NULL;
    // PeP wants an enzyme listed in each membrane that uses it, so a faithful repeat is no slip.
    if (first && (declaration.kind != SV_ENPS_KIND_ENZYME || first->initial != declaration.initial))
        sv_enps_builder_warn(
            builder, place, "\"%s\" is already declared in membrane %s; that declaration counts",
            symbol->name, sv_enps_builder_membrane(builder, first->membrane)->name);
    g_array_append_val(builder->declarations, declaration);
}

gboolean sv_enps_builder_add_program(SvEnpsBuilder *builder, SvEnpsProgram program,
                                     GError **error) {
    double total = 0;
    program.share_count = builder->shares->len - program.first_share;
    for (guint32 i = program.first_share; i < builder->shares->len; i++) {
        double coefficient = g_array_index(builder->shares, SvEnpsShare, i).coefficient;
        total += coefficient < 0 ? NAN : coefficient;
    }
    if (!(total > 0 && isfinite(total)))
        return sv_fail_at(error, SV_ERROR_INPUT, program.place,
                          "a program's shares may not be negative, and must add up to more than 0");
    if (builder->programs->len == SV_ENPS_MOST_PROGRAMS)
        return sv_fail_at(error, SV_ERROR_LIMIT, program.place,
                          "a model may have %u programs at most", SV_ENPS_MOST_PROGRAMS);
    sv_enps_builder_membrane(builder, program.membrane)->program_count++;
    g_array_append_val(builder->programs, program);
    return TRUE;
}

void sv_enps_builder_infer_enzymes(SvEnpsBuilder *builder) {
    for (guint i = 0; i < builder->programs->len; i++) {
        guint32 enzyme = g_array_index(builder->programs, SvEnpsProgram, i).enzyme;
        if (enzyme != SV_ENPS_NONE && symbol_at(builder, enzyme)->declaration != SV_ENPS_NONE)
            declaration_at(builder, symbol_at(builder, enzyme)->declaration)->kind =
                SV_ENPS_KIND_ENZYME;
    }
}

static void number_variables(SvEnpsBuilder *builder) {
    SvEnpsModel *model = builder->model;
    model->variables = g_new(SvEnpsVariable, builder->symbols->len);
    guint32 *numbers = model->variables_of_symbols = g_new(guint32, builder->symbols->len);
    for (guint kind = 0; kind < SV_ENPS_KINDS; kind++) {
        for (guint32 i = 0; i < builder->declarations->len; i++) {
            const SvEnpsDeclaration *declaration = declaration_at(builder, i);
            if (declaration->kind != kind || declaration->is_ignored)
                continue;
            numbers[declaration->variable] = model->variable_count;
            model->variables[model->variable_count++] =
                (SvEnpsVariable){symbol_at(builder, declaration->variable)->name, i};
        }
    }
    for (guint32 i = 0; i < builder->declarations->len; i++)
        declaration_at(builder, i)->variable = numbers[declaration_at(builder, i)->variable];
    SvEnpsShare *shares = (SvEnpsShare *)builder->shares->data;
    for (guint32 i = 0; i < builder->shares->len; i++)
        shares[i].variable = numbers[shares[i].variable];
    SvEnpsNode *nodes = (SvEnpsNode *)builder->nodes->data;
    for (guint32 i = 0; i < builder->nodes->len; i++)
        if (nodes[i].operation == SV_ENPS_VARIABLE)
            nodes[i].variable = numbers[nodes[i].variable];
}

static void order_programs(SvEnpsBuilder *builder) {
    SvEnpsModel *model = builder->model;
    for (guint32 i = 0; i < model->membrane_count; i++) {
        model->membranes[i].first_program = model->program_count;
        model->program_count += model->membranes[i].program_count;
        model->membranes[i].program_count = 0;
    }
    model->programs = g_new(SvEnpsProgram, model->program_count);
    for (guint32 i = 0; i < model->program_count; i++) {
        SvEnpsProgram program = g_array_index(builder->programs, SvEnpsProgram, i);
        SvEnpsMembrane *membrane = &model->membranes[program.membrane];
        if (program.enzyme != SV_ENPS_NONE)
            program.enzyme = model->variables_of_symbols[program.enzyme];
        model->programs[membrane->first_program + membrane->program_count++] = program;
    }
}

SvEnpsModel *sv_enps_builder_finish(SvEnpsBuilder *builder, GError **error) {
    SvEnpsModel *model = builder->model;
    for (guint32 i = 0; i < builder->symbols->len; i++) {
        const Symbol *symbol = symbol_at(builder, i);
        if (symbol->declaration == SV_ENPS_NONE) {
            sv_error_set(error, SV_ERROR_INPUT, symbol->first_seen,
                         "\"%.80s\" is not declared in any membrane", symbol->name);
            return NULL;
        }
    }
    number_variables(builder);
    model->membrane_count = builder->membranes->len;
    model->declaration_count = builder->declarations->len;
    model->membranes = g_array_steal(builder->membranes, NULL);
    model->declarations = g_array_steal(builder->declarations, NULL);
    model->shares = g_array_steal(builder->shares, NULL);
    model->nodes = g_array_steal(builder->nodes, NULL);
    order_programs(builder);
    return sv_enps_model_ref(model);
}
