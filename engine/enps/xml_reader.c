#include "engine/core/xml.h"
#include "engine/enps/builder.h"
#include "engine/enps/formats.h"

#include <string.h>

typedef struct {
    const SvXml *element;
    double order;
    guint parent; // among those found
    guint32 membrane;
} Found;

static gboolean refuse_element(const SvXml *element, const SvXml *parent, GError **error) {
    return sv_fail_at(error, SV_ERROR_UNSUPPORTED, element->place, "<%s> is not supported in <%s>",
                      element->name, parent->name);
}

// Each of `names` may come once, and nothing else at all.
static gboolean holds_only(const SvXml *element, const char *const *names, GError **error) {
    SV_XML_FOR_CHILDREN (child, element) {
        if (!g_strv_contains(names, child->name))
            return refuse_element(child, element, error);
        if (sv_xml_child(element, child->name) != child)
            return sv_fail_at(error, SV_ERROR_INPUT, child->place, "<%s> has a second <%s>",
                              element->name, child->name);
    }
    return TRUE;
}
#define HOLDS_ONLY(element, error, ...) \
    holds_only(element, (const char *const[]){__VA_ARGS__, NULL}, error)

static gboolean read_number(const SvXml *element, const char *text, double *number,
                            GError **error) {
    char *end;
    *number = g_ascii_strtod(text, &end) + 0;
    if (end == text || end[strspn(end, " \t\r\n")] || !isfinite(*number))
        return sv_fail_at(error, SV_ERROR_INPUT, element->place,
                          "expected a number in <%s>, not \"%.80s\"", element->name, text);
    return TRUE;
}

static gboolean read_attribute(const SvXml *element, const char *name, double *number,
                               GError **error) {
    const char *text = sv_xml_attribute(element, name);
    return !text || read_number(element, text, number, error);
}

static gboolean is_marked(const SvXml *element, const char *name) {
    return g_strcmp0(sv_xml_attribute(element, name), "true") == 0;
}

static gboolean read_symbol(SvEnpsBuilder *builder, const SvXml *element, guint32 *symbol,
                            GError **error) {
    const char *name = element->text + strspn(element->text, " \t\r\n");
    gsize length = strlen(name);
    while (length && g_ascii_isspace(name[length - 1]))
        length--;
    if (!length)
        return sv_fail_at(error, SV_ERROR_INPUT, element->place, "<%s> holds no name",
                          element->name);
    *symbol = sv_enps_builder_symbol(builder, name, length, sv_xml_place_of(element, name));
    return TRUE;
}

// SV_ENPS_NUMBER when there is none.
static SvEnpsOperator operator_of(const SvXml *element) {
    // MathML has no two-argument arctangent of its own, and takes OpenMath's.
    if (sv_xml_is(element, "csymbol") &&
        g_strcmp0(sv_xml_attribute(element, "cd"), "transc2") == 0 &&
        g_str_equal(g_strstrip(element->text), "arctan"))
        return SV_ENPS_ATAN2;
    SvEnpsOperator operation = 0;
    while (operation < SV_ENPS_NUMBER &&
           g_strcmp0(sv_enps_spellings[operation].snups, element->name) != 0 &&
           g_strcmp0(sv_enps_spellings[operation].mathml, element->name) != 0)
        operation++;
    return operation;
}

static gboolean read_base(const SvXml *logbase, SvEnpsOperator *operation, GError **error) {
    const SvXml *number = sv_xml_need_child(logbase, "cn", error);
    double base;
    if (!number || !read_number(number, number->text, &base, error))
        return FALSE;
    *operation = base == 2 ? SV_ENPS_LOG2 : SV_ENPS_LOG10;
    return base == 2 || base == 10 ||
           sv_fail_at(error, SV_ERROR_UNSUPPORTED, number->place,
                      "a logarithm's base may be 2 or 10");
}

static gboolean read_formula(SvEnpsBuilder *builder, const SvXml *element, GError **error);

static gboolean read_apply(SvEnpsBuilder *builder, const SvXml *apply, GError **error) {
    const SvXml *head = apply->first_child;
    if (!head || !head->next)
        return sv_fail_at(error, SV_ERROR_INPUT, apply->place,
                          "<apply> needs an operator and its operands");
    SvEnpsOperator operation = operator_of(head);
    if (operation == SV_ENPS_NUMBER)
        return refuse_element(head, apply, error);
    const SvXml *operand = head->next;
    if (operation == SV_ENPS_LOG10 && sv_xml_is(operand, "logbase")) {
        if (!read_base(operand, &operation, error))
            return FALSE;
        operand = operand->next;
    }
    if (operation == SV_ENPS_SUBTRACT && !operand->next)
        operation = SV_ENPS_NEGATE;
    int count = 0, wanted = SV_ENPS_OPERANDS(operation);
    for (; operand; operand = operand->next) {
        if (!read_formula(builder, operand, error))
            return FALSE;
        if (++count >= wanted && !sv_enps_add_operator(builder->nodes, operation, error))
            return sv_error_move(error, apply->place);
    }
    // More operands fold from the left, which is not what a chain of comparisons means.
    gboolean folds = operation <= SV_ENPS_ADD || operation == SV_ENPS_SUBTRACT ||
                     operation == SV_ENPS_DIVIDE || operation == SV_ENPS_MINIMUM ||
                     operation == SV_ENPS_MAXIMUM;
    return count == wanted || (folds && (count > wanted || operation != SV_ENPS_DIVIDE)) ||
           sv_fail_at(error, SV_ERROR_INPUT, head->place, "<%s> takes %s, not %d", head->name,
                      wanted == 1 ? "one operand" : "two operands", count);
}

static gboolean read_formula(SvEnpsBuilder *builder, const SvXml *element, GError **error) {
    if (sv_xml_is(element, "apply"))
        return read_apply(builder, element, error);
    if (element->first_child)
        return refuse_element(element->first_child, element, error);
    guint32 symbol;
    double number = sv_xml_is(element, "pi") ? G_PI : G_E;
    if (sv_xml_is(element, "ci")) {
        if (!read_symbol(builder, element, &symbol, error))
            return FALSE;
        sv_enps_add_variable(builder->nodes, symbol);
        return TRUE;
    }
    if (sv_xml_is(element, "cn")) {
        if (g_strcmp0(sv_xml_attribute(element, "base") ?: "10", "10") != 0)
            return sv_fail_at(error, SV_ERROR_UNSUPPORTED, element->place,
                              "numbers must be decimal");
        if (!read_number(element, element->text, &number, error))
            return FALSE;
    } else if (!sv_xml_is(element, "pi") && !sv_xml_is(element, "exponentiale")) {
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, element->place,
                          "<%s> is not supported as an operand", element->name);
    }
    sv_enps_add_number(builder->nodes, number);
    return TRUE;
}

static gboolean read_shares(SvEnpsBuilder *builder, const SvXml *protocol, GError **error) {
    SV_XML_FOR_CHILDREN (target, protocol) {
        SvEnpsShare share = {};
        if (!sv_xml_is(target, "repartitionVariable"))
            return refuse_element(target, protocol, error);
        if (!sv_xml_need_attribute(target, "contribution", error) ||
            !read_attribute(target, "contribution", &share.coefficient, error) ||
            !read_symbol(builder, target, &share.variable, error))
            return FALSE;
        g_array_append_val(builder->shares, share);
    }
    return TRUE;
}

static gboolean read_rule(SvEnpsBuilder *builder, const SvXml *rule, guint32 membrane,
                          GError **error) {
    SvEnpsProgram program = {membrane, .enzyme = SV_ENPS_NONE, .first_share = builder->shares->len,
                             .place = rule->place};
    if (!HOLDS_ONLY(rule, error, "repartitionProtocol", "productionFunction", "enzyme"))
        return FALSE;
    const SvXml *protocol = sv_xml_need_child(rule, "repartitionProtocol", error);
    const SvXml *function = protocol ? sv_xml_need_child(rule, "productionFunction", error) : NULL;
    const SvXml *math = function ? sv_xml_need_child(function, "math", error) : NULL;
    const SvXml *enzyme = sv_xml_child(rule, "enzyme");
    if (!math || !HOLDS_ONLY(function, error, "math"))
        return FALSE;
    if (!math->first_child || math->first_child->next)
        return sv_fail_at(error, SV_ERROR_INPUT, math->place, "<math> must hold one formula");
    if (!read_shares(builder, protocol, error) ||
        !read_formula(builder, math->first_child, error) ||
        (enzyme && !read_symbol(builder, enzyme, &program.enzyme, error)))
        return FALSE;
    program.production = builder->nodes->len - 1;
    return sv_enps_builder_add_program(builder, program, error);
}

static gboolean read_variable(SvEnpsBuilder *builder, const SvXml *variable, guint32 membrane,
                              GError **error) {
    SvEnpsDeclaration declaration = {.membrane = membrane,
                                     .kind = is_marked(variable, "enzyme"),
                                     .is_input = is_marked(variable, "input"),
                                     .is_output = is_marked(variable, "output"),
                                     .is_stop = is_marked(variable, "stop")};
    if (!read_attribute(variable, "initialValue", &declaration.initial, error) ||
        !read_symbol(builder, variable, &declaration.variable, error))
        return FALSE;
    sv_enps_builder_declare(builder, declaration, variable->place);
    return TRUE;
}

static gboolean read_each(SvEnpsBuilder *builder, const SvXml *list, const char *name,
                          gboolean (*read)(SvEnpsBuilder *, const SvXml *, guint32, GError **),
                          guint32 membrane, GError **error) {
    for (const SvXml *child = list ? list->first_child : NULL; child; child = child->next)
        if (!(sv_xml_is(child, name) ? read(builder, child, membrane, error)
                                     : refuse_element(child, list, error)))
            return FALSE;
    return TRUE;
}

static gboolean read_region(SvEnpsBuilder *builder, const Found *found, GError **error) {
    const SvXml *region = sv_xml_child(found->element, "region");
    return !region || (HOLDS_ONLY(region, error, "memory", "rulesList") &&
                       read_each(builder, sv_xml_child(region, "memory"), "variable", read_variable,
                                 found->membrane, error) &&
                       read_each(builder, sv_xml_child(region, "rulesList"), "rule", read_rule,
                                 found->membrane, error));
}

static gboolean find_membranes(const SvXml *element, guint parent, int depth, GArray *found,
                               GError **error) {
    guint index = found->len;
    Found membrane = {element, index + 1, parent};
    if (depth == SV_ENPS_DEEPEST_MEMBRANES)
        return sv_fail_at(error, SV_ERROR_LIMIT, element->place,
                          "membranes may be nested %d deep at most", depth);
    if (!sv_xml_need_attribute(element, "name", error) ||
        !HOLDS_ONLY(element, error, "region", "children") ||
        !read_attribute(element, "order", &membrane.order, error))
        return FALSE;
    g_array_append_val(found, membrane);
    const SvXml *children = sv_xml_child(element, "children");
    for (const SvXml *child = children ? children->first_child : NULL; child; child = child->next)
        if (!(sv_xml_is(child, "membrane") ? find_membranes(child, index, depth + 1, found, error)
                                           : refuse_element(child, children, error)))
            return FALSE;
    return TRUE;
}

static int compare_order(gconstpointer a, gconstpointer b) {
    double first = (*(Found *const *)a)->order, second = (*(Found *const *)b)->order;
    return (first > second) - (first < second);
}

static gboolean read_membranes(SvEnpsBuilder *builder, const SvXml *skin, GError **error) {
    g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(Found));
    if (!find_membranes(skin, 0, 0, array, error))
        return FALSE;
    Found *found = (Found *)array->data;
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    for (guint i = 0; i < array->len; i++)
        g_ptr_array_add(ordered, &found[i]);
    g_ptr_array_sort(ordered, compare_order);
    for (guint i = 0; i < array->len; i++) {
        Found *next = ordered->pdata[i];
        next->membrane =
            sv_enps_builder_add_membrane(builder, sv_xml_attribute(next->element, "name"));
    }
    builder->model->skin = found[0].membrane;
    for (guint i = 0; i < array->len; i++) {
        if (i)
            sv_enps_builder_nest(builder, found[i].membrane, found[found[i].parent].membrane);
        if (!read_region(builder, &found[i], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_system(SvEnpsBuilder *builder, const SvXml *root, GError **error) {
    if (!sv_xml_is(root, "membraneSystem"))
        return sv_fail_at(error, SV_ERROR_INPUT, root->place, "expected <membraneSystem>, not <%s>",
                          root->name);
    const char *type = sv_xml_attribute(root, "type");
    if (type && g_ascii_strcasecmp(type, "ENPS") != 0 && g_ascii_strcasecmp(type, "NPS") != 0)
        return sv_fail_at(error, SV_ERROR_UNSUPPORTED, root->place,
                          "systems of type \"%.80s\" are not supported", type);
    const SvXml *cycles = sv_xml_child(root, "cycles");
    double count = 0;
    if (!HOLDS_ONLY(root, error, "parameters", "cycles", "membrane") ||
        (cycles && !read_number(cycles, cycles->text, &count, error)))
        return FALSE;
    if (cycles && (count < 0 || count > G_MAXUINT32 || count != floor(count)))
        return sv_fail_at(error, SV_ERROR_INPUT, cycles->place,
                          "<cycles> takes a whole number from 0 to %u", G_MAXUINT32);
    builder->model->cycles = (guint64)count;
    const SvXml *skin = sv_xml_need_child(root, "membrane", error);
    return skin && read_membranes(builder, skin, error);
}

SvEnpsModel *sv_enps_read_xml(GBytes *bytes, GError **error) {
    g_autoptr(SvXmlDocument) document = sv_xml_parse(bytes, error);
    g_auto(SvEnpsBuilder) builder;
    sv_enps_builder_init(&builder);
    if (!document || !read_system(&builder, sv_xml_root(document), error))
        return NULL;
    sv_enps_builder_infer_enzymes(&builder);
    return sv_enps_builder_finish(&builder, error);
}
