#include "engine/csp/flatzinc_output.h"

#include "engine/core/output.h"

// A solution is these texts, each followed by a value.
typedef struct {
    char *before;
    SvCspNode term;
    gboolean is_boolean;
} Field;

struct SvFznOutput {
    GArray *fields;
    GString *rest; // after the last of them
};

static void clear_field(gpointer field) {
    g_free(((Field *)field)->before);
}

SvFznOutput *sv_fzn_output_new(void) {
    SvFznOutput output = {g_array_new(FALSE, FALSE, sizeof(Field)), g_string_new(NULL)};
    g_array_set_clear_func(output.fields, clear_field);
    return g_memdup2(&output, sizeof output);
}

void sv_fzn_output_free(SvFznOutput *output) {
    g_array_unref(output->fields);
    g_string_free(output->rest, TRUE);
    g_free(output);
}

void sv_fzn_output_add(SvFznOutput *output, const char *name, gboolean is_boolean,
                       const GArray *terms, const SvRange *indices, guint dimensions) {
    GString *text = output->rest;
    g_string_append_printf(text, "%s = ", name);
    if (dimensions)
        g_string_append_printf(text, "array%ud(", dimensions);
    for (guint i = 0; i < dimensions; i++)
        g_string_append_printf(text, "%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT ", %s",
                               indices[i].first, indices[i].last, i + 1 < dimensions ? "" : "[");
    for (guint i = 0; i < terms->len; i++) {
        Field field = {g_strdup(g_string_append(text, i ? ", " : "")->str),
                       g_array_index(terms, SvCspNode, i), is_boolean};
        g_array_append_val(output->fields, field);
        g_string_truncate(text, 0);
    }
    g_string_append(text, dimensions ? "]);\n" : ";\n");
}

void sv_fzn_append_solution(GString *out, const SvFznOutput *output, const gint64 *values) {
    for (guint i = 0; i < output->fields->len; i++) {
        const Field *field = &g_array_index(output->fields, Field, i);
        gint64 value =
            field->term.op == SV_OP_VARIABLE ? values[field->term.value] : field->term.value;
        g_string_append(out, field->before);
        if (field->is_boolean)
            g_string_append(out, value ? "true" : "false");
        else
            sv_append_integer(out, value);
    }
    g_string_append(out, output->rest->str);
    g_string_append(out, "----------\n");
}
