#include "engine/enps/model.h"

SvEnpsModel *sv_enps_model_ref(SvEnpsModel *model) {
    return g_atomic_rc_box_acquire(model);
}

static void clear_model(gpointer data) {
    SvEnpsModel *model = data;
    g_free(model->membranes);
    g_free(model->declarations);
    g_free(model->variables);
    g_free(model->programs);
    g_free(model->shares);
    g_free(model->nodes);
    g_free(model->variables_of_symbols);
    g_ptr_array_unref(model->warnings);
    g_hash_table_unref(model->symbols);
    g_string_chunk_free(model->strings);
}

void sv_enps_model_unref(SvEnpsModel *model) {
    g_atomic_rc_box_release_full(model, clear_model);
}

guint32 sv_enps_model_find(const SvEnpsModel *model, const char *name) {
    guint symbol = GPOINTER_TO_UINT(g_hash_table_lookup(model->symbols, name));
    return symbol ? model->variables_of_symbols[symbol - 1] : SV_ENPS_NONE;
}

guint32 sv_enps_model_need(const SvEnpsModel *model, const char *name, GError **error) {
    guint32 variable = sv_enps_model_find(model, name);
    if (variable == SV_ENPS_NONE)
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "the model has no variable \"%.80s\"",
                     name);
    return variable;
}

guint32 sv_enps_model_resolve(SvEnpsLexer *lexer, SvEnpsToken name, gpointer data) {
    g_autofree char *text =
        g_strndup(lexer->text + name.span.begin, name.span.end - name.span.begin);
    GError *error = NULL;
    guint32 variable = sv_enps_model_need(data, text, &error);
    if (error)
        sv_enps_refuse_with(lexer, name.place, error);
    return variable;
}

double *sv_enps_model_initial_values(const SvEnpsModel *model) {
    double *values = g_new(double, model->variable_count);
    for (guint32 i = 0; i < model->variable_count; i++)
        values[i] = model->declarations[model->variables[i].declaration].initial;
    return values;
}

double sv_enps_model_share_total(const SvEnpsModel *model, const SvEnpsProgram *program) {
    double total = 0;
    for (guint32 i = 0; i < program->share_count; i++)
        total += model->shares[program->first_share + i].coefficient;
    return total;
}

char *sv_enps_model_name_program(const SvEnpsModel *model, guint32 program) {
    const SvEnpsMembrane *membrane = &model->membranes[model->programs[program].membrane];
    return g_strdup_printf("program %u of membrane %s", program - membrane->first_program + 1,
                           membrane->name);
}
