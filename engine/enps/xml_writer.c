#include "engine/core/output.h"
#include "engine/enps/digits.h"
#include "engine/enps/formats.h"

enum {
    // The paper authors' simulator reads two operands only, so only a formula deeper than this has
    // its chains flattened, to stay within what XML readers nest.
    DEEPEST_IN_PAIRS = 40,
    DEEPEST_APPLY = 120,
    // That simulator fails when told of smaller sizes.
    LEAST_PROTOCOL_SIZE = 2,
    LEAST_FUNCTION_SIZE = 8,
};

typedef struct {
    const SvEnpsModel *model;
    GString *out;
    bool *is_gate; // for each variable
    gboolean states_order, flattens;
    guint32 too_deep; // a program
} Writer;

static void start_line(Writer *writer, int depth, const char *text) {
    g_string_append_printf(writer->out, "\n%*s%s", 2 * depth, "", text);
}

static void write_name(Writer *writer, guint32 variable, const char *after) {
    sv_append_xml_text(writer->out, writer->model->variables[variable].name);
    g_string_append(writer->out, after);
}

static void write_number(Writer *writer, double number, const char *after) {
    sv_enps_append_number(writer->out, number);
    g_string_append(writer->out, after);
}

static gboolean write_formula(Writer *writer, const SvEnpsNode *node, int depth);

static gboolean write_operands(Writer *writer, const SvEnpsNode *node, int depth) {
    const SvEnpsNode *first = sv_enps_first_operand(node);
    gboolean chains = writer->flattens && first->operation == node->operation &&
                      (node->operation <= SV_ENPS_ADD || node->operation == SV_ENPS_MINIMUM ||
                       node->operation == SV_ENPS_MAXIMUM);
    return (chains ? write_operands(writer, first, depth) : write_formula(writer, first, depth)) &&
           (SV_ENPS_OPERANDS(node->operation) == 1 ||
            write_formula(writer, sv_enps_last_operand(node), depth));
}

static gboolean write_formula(Writer *writer, const SvEnpsNode *node, int depth) {
    GString *out = writer->out;
    SvEnpsOperator operation = node->operation;
    if (operation == SV_ENPS_NUMBER) {
        g_string_append(out, "<cn>");
        write_number(writer, node->number, "</cn>");
        return TRUE;
    }
    if (operation == SV_ENPS_VARIABLE) {
        g_string_append(out, "<ci>");
        write_name(writer, node->variable, "</ci>");
        return TRUE;
    }
    const SvEnpsSpelling *spelling = &sv_enps_spellings[operation];
    if (operation == SV_ENPS_NEGATE) // the SNUPS family's <minus/> needs two operands
        g_string_append(out, "<apply><times/><cn>-1</cn>");
    else if (operation == SV_ENPS_ATAN2)
        g_string_append(out, "<apply><csymbol cd=\"transc2\">arctan</csymbol>");
    else
        g_string_append_printf(out, "<apply><%s/>%s", spelling->snups ?: spelling->mathml,
                               operation == SV_ENPS_LOG2 ? "<logbase><cn>2</cn></logbase>" : "");
    gboolean fits = depth < DEEPEST_APPLY && write_operands(writer, node, depth + 1);
    g_string_append(out, "</apply>");
    return fits;
}

static void write_rule(Writer *writer, guint32 index, int depth) {
    const SvEnpsModel *model = writer->model;
    const SvEnpsProgram *program = &model->programs[index];
    start_line(writer, depth, "<rule>");
    start_line(writer, depth + 1, "<repartitionProtocol>");
    for (guint32 i = 0; i < program->share_count; i++) {
        const SvEnpsShare *share = &model->shares[program->first_share + i];
        start_line(writer, depth + 2, "<repartitionVariable contribution=\"");
        write_number(writer, share->coefficient, "\">");
        write_name(writer, share->variable, "</repartitionVariable>");
    }
    start_line(writer, depth + 1, "</repartitionProtocol>");
    start_line(writer, depth + 1, "<productionFunction>");
    start_line(writer, depth + 2, "<math xmlns=\"http://www.w3.org/1998/Math/MathML\">");
    writer->flattens = model->nodes[program->production].depth > DEEPEST_IN_PAIRS;
    if (!write_formula(writer, &model->nodes[program->production], 0))
        writer->too_deep = index;
    g_string_append(writer->out, "</math>");
    start_line(writer, depth + 1, "</productionFunction>");
    if (program->enzyme != SV_ENPS_NONE) {
        start_line(writer, depth + 1, "<enzyme>");
        write_name(writer, program->enzyme, "</enzyme>");
    }
    start_line(writer, depth, "</rule>");
}

static void write_variable(Writer *writer, const SvEnpsDeclaration *declaration, int depth) {
    gboolean is_unused_enzyme =
        declaration->kind == SV_ENPS_KIND_ENZYME && !writer->is_gate[declaration->variable];
    start_line(writer, depth, "<variable initialValue=\"");
    write_number(writer, declaration->initial, "\"");
    g_string_append_printf(writer->out, "%s%s%s%s>", declaration->is_input ? " input=\"true\"" : "",
                           declaration->is_output ? " output=\"true\"" : "",
                           declaration->is_stop ? " stop=\"true\"" : "",
                           is_unused_enzyme ? " enzyme=\"true\"" : "");
    write_name(writer, declaration->variable, "</variable>");
}

static void write_membrane(Writer *writer, guint32 index, int depth) {
    const SvEnpsModel *model = writer->model;
    const SvEnpsMembrane *membrane = &model->membranes[index];
    start_line(writer, depth, "<membrane name=\"");
    sv_append_xml_text(writer->out, membrane->name);
    if (writer->states_order)
        g_string_append_printf(writer->out, "\" order=\"%u", index + 1);
    g_string_append(writer->out, "\">");
    start_line(writer, depth + 1, "<region>");
    start_line(writer, depth + 2, "<memory>");
    for (guint32 i = 0; i < membrane->declaration_count; i++)
        if (!model->declarations[membrane->first_declaration + i].is_ignored)
            write_variable(writer, &model->declarations[membrane->first_declaration + i],
                           depth + 3);
    start_line(writer, depth + 2, "</memory>");
    start_line(writer, depth + 2, "<rulesList>");
    for (guint32 i = 0; i < membrane->program_count; i++)
        write_rule(writer, membrane->first_program + i, depth + 3);
    start_line(writer, depth + 2, "</rulesList>");
    start_line(writer, depth + 1, "</region>");
    start_line(writer, depth + 1,
               membrane->first_child == SV_ENPS_NONE ? "<children/>" : "<children>");
    SV_ENPS_FOR_CHILDREN (child, model, index)
        write_membrane(writer, child, depth + 2);
    if (membrane->first_child != SV_ENPS_NONE)
        start_line(writer, depth + 1, "</children>");
    start_line(writer, depth, "</membrane>");
}

// Whether the tree lists the membranes as H does. If not, the order of sums must be stated.
static gboolean is_in_order(const SvEnpsModel *model, guint32 index, guint32 *next) {
    gboolean is_next = index == (*next)++;
    SV_ENPS_FOR_CHILDREN (child, model, index)
        is_next &= is_in_order(model, child, next);
    return is_next;
}

char *sv_enps_write_xml(const SvEnpsModel *model, GError **error) {
    g_autoptr(GString) out =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<membraneSystem type=\"ENPS\" xmlns=\"http://www.example.org\">");
    g_autofree bool *is_gate = g_new0(bool, model->variable_count);
    Writer writer = {model, out, is_gate, !is_in_order(model, model->skin, &(guint32){}),
                     .too_deep = SV_ENPS_NONE};
    guint32 protocol_size = LEAST_PROTOCOL_SIZE, function_size = LEAST_FUNCTION_SIZE;
    for (guint32 i = 0; i < model->program_count; i++) {
        const SvEnpsProgram *program = &model->programs[i];
        const SvEnpsNode *root = &model->nodes[program->production];
        guint32 size = root->size;
        for (const SvEnpsNode *node = root + 1 - root->size; node <= root; node++)
            size += node->operation == SV_ENPS_NEGATE;
        protocol_size = MAX(protocol_size, program->share_count);
        function_size = MAX(function_size, size);
        if (program->enzyme != SV_ENPS_NONE)
            is_gate[program->enzyme] = true;
    }
    g_string_append_printf(
        out, "\n  <parameters programs=\"%u\" variables=\"%u\" maxRPSize=\"%u\" maxPFSize=\"%u\"/>",
        model->program_count, model->variable_count, protocol_size, function_size);
    if (model->cycles)
        g_string_append_printf(out, "\n  <cycles>%" G_GUINT64_FORMAT "</cycles>", model->cycles);
    write_membrane(&writer, model->skin, 1);
    g_string_append(out, "\n</membraneSystem>\n");
    if (writer.too_deep == SV_ENPS_NONE)
        return g_string_free(g_steal_pointer(&out), FALSE);
    g_autofree char *name = sv_enps_model_name_program(model, writer.too_deep);
    sv_error_set(error, SV_ERROR_LIMIT, model->programs[writer.too_deep].place,
                 "%s is nested more than %d deep, which is too deep for XML", name, DEEPEST_APPLY);
    return NULL;
}
