#include "engine/enps/digits.h"
#include "engine/enps/formats.h"

#include <string.h>

typedef enum {
    UNLIKE_RENAMED,
    UNLIKE_NAME,
    UNLIKE_REMAINDER,
    UNLIKE_FLOOR,
    UNLIKE_EXP,
    UNLIKE_FRACTIONAL_SHARE,
    UNLIKE_PLAIN_PROGRAMS,
    UNLIKE_PLAIN_WITH_ENZYMES,
    UNLIKE_VARIABLE_AS_ENZYME,
    UNLIKE_KINDS
} Unlike;

static const char *const unlike_texts[UNLIKE_KINDS] = {
    "a name that .pep cannot hold was changed",
    "PeP misreads a name that starts with a digit or with a function's name",
    "PeP has no \"%\"",
    "PeP has no floor()",
    "PeP has no exp()",
    "PeP takes only whole numbers as shares",
    "PeP runs only one, at random, of several programs without enzymes",
    "PeP fails on a program without an enzyme in a membrane that has enzymes",
    "PeP needs each enzyme to be declared in an E list, and in no var list",
};

typedef struct {
    const SvEnpsModel *model;
    GString *out;
    GPtrArray *variable_names, *membrane_names;
    const char *membrane; // being written
    struct {
        char *first;
        guint count;
    } unlike[UNLIKE_KINDS];
} Writer;

static void remark(Writer *writer, Unlike kind, const char *what, const char *name) {
    if (writer->unlike[kind].count++ == 0)
        writer->unlike[kind].first = g_strdup_printf("%s %s", what, name);
}

static void remark_here(Writer *writer, Unlike kind) {
    remark(writer, kind, "in membrane", writer->membrane);
}

static gboolean misleads_pep(const char *name) {
    for (SvEnpsOperator operation = 0; operation < SV_ENPS_NUMBER; operation++) {
        const char *function = sv_enps_spellings[operation].function;
        if (function && operation != SV_ENPS_FLOOR && operation != SV_ENPS_EXP &&
            g_str_has_prefix(name, function))
            return TRUE;
    }
    return g_ascii_isdigit(*name);
}

static const char *variable_name(const SvEnpsModel *model, guint32 index) {
    return model->variables[index].name;
}

static const char *membrane_name(const SvEnpsModel *model, guint32 index) {
    return model->membranes[index].name;
}

// XML allows any name, and the same one for two membranes.
static GPtrArray *choose_names(Writer *writer, guint32 count,
                               const char *(*name_of)(const SvEnpsModel *, guint32)) {
    GPtrArray *names = g_ptr_array_new_full(count, g_free);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 i = count; i--;)
        g_hash_table_insert(owners, (char *)name_of(writer->model, i), GUINT_TO_POINTER(i));
    for (guint32 i = 0; i < count; i++) {
        const char *given = name_of(writer->model, i);
        GString *name = g_string_new(given);
        if (!sv_enps_is_name(given) || GPOINTER_TO_UINT(g_hash_table_lookup(owners, given)) != i) {
            g_strcanon(name->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
            if (!sv_enps_is_name(name->str))
                g_string_prepend_c(name, '_');
            while (g_hash_table_contains(owners, name->str))
                g_string_append_printf(name, "_%u", i + 1);
            g_hash_table_add(owners, name->str);
            remark(writer, UNLIKE_RENAMED, "now", name->str);
        }
        if (misleads_pep(name->str))
            remark(writer, UNLIKE_NAME, "such as", name->str);
        g_ptr_array_add(names, g_string_free(name, FALSE));
    }
    return names;
}

static void write_formula(Writer *writer, const SvEnpsNode *node);

static void write_operand(Writer *writer, const SvEnpsNode *node, gboolean is_bracketed) {
    g_string_append(writer->out, is_bracketed ? "(" : "");
    write_formula(writer, node);
    g_string_append(writer->out, is_bracketed ? ")" : "");
}

static gboolean stands_alone(const SvEnpsNode *node) {
    return node->operation == SV_ENPS_NUMBER     ? node->number >= 0
           : node->operation == SV_ENPS_VARIABLE ? TRUE
                                                 : !sv_enps_spellings[node->operation].symbol;
}

// Brackets go wherever PeP's grouping and a reader's might differ.
static void write_infix(Writer *writer, const SvEnpsNode *node) {
    SvEnpsOperator operation = node->operation;
    gboolean is_sum = operation == SV_ENPS_ADD || operation == SV_ENPS_SUBTRACT;
    gboolean chains = is_sum || operation == SV_ENPS_MULTIPLY || operation == SV_ENPS_DIVIDE;
    const SvEnpsNode *left = sv_enps_first_operand(node), *right = sv_enps_last_operand(node);
    write_operand(writer, left,
                  !stands_alone(left) && !(chains && left->operation == operation) &&
                      !(is_sum && left->operation == SV_ENPS_MULTIPLY));
    g_string_append_printf(writer->out, " %s ", sv_enps_spellings[operation].symbol);
    write_operand(writer, right,
                  !stands_alone(right) && !(is_sum && right->operation == SV_ENPS_MULTIPLY));
}

static void write_formula(Writer *writer, const SvEnpsNode *node) {
    GString *out = writer->out;
    SvEnpsOperator operation = node->operation;
    if (operation == SV_ENPS_REMAINDER)
        remark_here(writer, UNLIKE_REMAINDER);
    if (operation == SV_ENPS_FLOOR || operation == SV_ENPS_EXP)
        remark_here(writer, operation == SV_ENPS_EXP ? UNLIKE_EXP : UNLIKE_FLOOR);
    if (operation == SV_ENPS_NUMBER) {
        g_string_append(out, node->number < 0 ? "~" : "");
        sv_enps_append_plain_number(out, fabs(node->number));
    } else if (operation == SV_ENPS_VARIABLE) {
        g_string_append(out, writer->variable_names->pdata[node->variable]);
    } else if (operation == SV_ENPS_NEGATE) {
        g_string_append_c(out, '~');
        write_operand(writer, node - 1, node[-1].operation != SV_ENPS_VARIABLE);
    } else if (sv_enps_spellings[operation].symbol) {
        write_infix(writer, node);
    } else {
        gboolean has_two = SV_ENPS_OPERANDS(operation) == 2;
        g_string_append_printf(out, "%s%s", sv_enps_spellings[operation].function,
                               has_two ? "(" : "");
        write_operand(writer, sv_enps_first_operand(node), TRUE);
        if (has_two) {
            g_string_append_c(out, ' ');
            write_operand(writer, sv_enps_last_operand(node), TRUE);
            g_string_append_c(out, ')');
        }
    }
}

static const SvEnpsDeclaration *declaration_of(const SvEnpsModel *model, guint32 variable) {
    return &model->declarations[model->variables[variable].declaration];
}

static void write_program(Writer *writer, const SvEnpsProgram *program) {
    const SvEnpsModel *model = writer->model;
    char **names = (char **)writer->variable_names->pdata;
    g_string_append(writer->out, "        pr = {");
    write_formula(writer, &model->nodes[program->production]);
    if (program->enzyme == SV_ENPS_NONE) {
        g_string_append(writer->out, " -> ");
    } else {
        g_string_append_printf(writer->out, " [%s -> ] ", names[program->enzyme]);
        if (declaration_of(model, program->enzyme)->kind != SV_ENPS_KIND_ENZYME)
            remark(writer, UNLIKE_VARIABLE_AS_ENZYME, "such as", names[program->enzyme]);
    }
    for (guint32 i = 0; i < program->share_count; i++) {
        const SvEnpsShare *share = &model->shares[program->first_share + i];
        if (share->coefficient != floor(share->coefficient) || share->coefficient >= 1e15)
            remark_here(writer, UNLIKE_FRACTIONAL_SHARE);
        g_string_append(writer->out, i ? " + " : "");
        sv_enps_append_plain_number(writer->out, share->coefficient);
        g_string_append_printf(writer->out, "|%s", names[share->variable]);
    }
    g_string_append(writer->out, "};\n");
}

static void write_lists(Writer *writer, const char *keyword, const GArray *variables) {
    for (int is_values = 0; is_values < 2 && variables->len; is_values++) {
        g_string_append_printf(writer->out, is_values ? "        %s0 = (" : "        %s = {",
                               keyword);
        for (guint i = 0; i < variables->len; i++) {
            guint32 variable = g_array_index(variables, guint32, i);
            g_string_append(writer->out, i ? ", " : "");
            if (is_values)
                sv_enps_append_plain_number(writer->out,
                                            declaration_of(writer->model, variable)->initial);
            else
                g_string_append(writer->out, writer->variable_names->pdata[variable]);
        }
        g_string_append(writer->out, is_values ? ");\n" : "};\n");
    }
}

static void write_block(Writer *writer, guint32 index) {
    const SvEnpsModel *model = writer->model;
    const SvEnpsMembrane *membrane = &model->membranes[index];
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) enzymes = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < membrane->declaration_count; i++) {
        const SvEnpsDeclaration *declaration =
            &model->declarations[membrane->first_declaration + i];
        if (!declaration->is_ignored)
            g_array_append_val(declaration->kind == SV_ENPS_KIND_ENZYME ? enzymes : variables,
                               declaration->variable);
    }
    guint plain = 0;
    for (guint32 i = 0; i < membrane->program_count; i++) {
        guint32 enzyme = model->programs[membrane->first_program + i].enzyme;
        plain += enzyme == SV_ENPS_NONE;
        // PeP tests no enzyme in a membrane that lists none, so one is listed again here.
        if (enzyme != SV_ENPS_NONE && !enzymes->len &&
            declaration_of(model, enzyme)->kind == SV_ENPS_KIND_ENZYME)
            g_array_append_val(enzymes, enzyme);
    }
    writer->membrane = writer->membrane_names->pdata[index];
    if (plain > !enzymes->len)
        remark_here(writer, enzymes->len ? UNLIKE_PLAIN_WITH_ENZYMES : UNLIKE_PLAIN_PROGRAMS);
    g_string_append_printf(writer->out, "\n    %s = {\n", writer->membrane);
    write_lists(writer, "var", variables);
    write_lists(writer, "E", enzymes);
    for (guint32 i = 0; i < membrane->program_count; i++)
        write_program(writer, &model->programs[membrane->first_program + i]);
    g_string_append(writer->out, "    };\n");
}

static void write_tree(Writer *writer, guint32 index) {
    const char *name = writer->membrane_names->pdata[index];
    g_string_append_printf(writer->out, " [%s", name);
    SV_ENPS_FOR_CHILDREN (child, writer->model, index)
        write_tree(writer, child);
    g_string_append_printf(writer->out, " ]%s", name);
}

char *sv_enps_write_pep(const SvEnpsModel *model, GPtrArray *remarks) {
    Writer writer = {model, g_string_new(NULL)};
    writer.variable_names = choose_names(&writer, model->variable_count, variable_name);
    writer.membrane_names = choose_names(&writer, model->membrane_count, membrane_name);
    g_string_append_printf(writer.out, "%s = {\n    H = {", model->name);
    for (guint32 i = 0; i < model->membrane_count; i++)
        g_string_append_printf(writer.out, "%s%s", i ? ", " : "",
                               (char *)writer.membrane_names->pdata[i]);
    g_string_append(writer.out, "};\n    structure =");
    write_tree(&writer, model->skin);
    g_string_append(writer.out, ";\n");
    for (guint32 i = 0; i < model->membrane_count; i++)
        write_block(&writer, i);
    g_string_append(writer.out, "}\n");

    for (int kind = 0; kind < UNLIKE_KINDS; kind++) {
        guint count = writer.unlike[kind].count;
        g_autofree char *first = writer.unlike[kind].first;
        g_autofree char *more = count > 1 ? g_strdup_printf(", and %u more", count - 1) : NULL;
        if (count && remarks)
            g_ptr_array_add(remarks,
                            g_strconcat(unlike_texts[kind], " (", first, more ?: "", ")", NULL));
    }
    g_ptr_array_unref(writer.variable_names);
    g_ptr_array_unref(writer.membrane_names);
    return g_string_free(writer.out, FALSE);
}
