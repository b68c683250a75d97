// FlatZinc's grammar, over integers and Booleans.
#include "engine/csp/flatzinc.h"

#include "engine/csp/ranges.h"

typedef struct {
    SvCspReader *reader;
    SvFznOutput *output;
    SvScan scan;
    GHashTable *names;        // to their SvFznValue
    GPtrArray *blocks, *sets; // what those values point to
    const char *placed_at;
    SvPlace place; // of the item in hand
    guint stage;
    int depth;
} Parser;

static char peek(Parser *parser) {
    while (sv_scan_peek(&parser->scan) == '%')
        parser->scan.at += strcspn(parser->scan.at, "\r\n");
    return *parser->scan.at;
}

static gsize name_length(const char *text) {
    gsize length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

static gboolean starts_with(const char *text, const char *word) {
    gsize length = strlen(word);
    return strncmp(text, word, length) == 0 &&
           (!g_ascii_isalpha(*word) || name_length(text) == length);
}

static gboolean take(Parser *parser, const char *word) {
    gboolean found = peek(parser) == *word && starts_with(parser->scan.at, word);
    parser->scan.at += found ? strlen(word) : 0;
    return found;
}

static gboolean need(Parser *parser, const char *word) {
    if (take(parser, word))
        return TRUE;
    g_autofree char *quoted = g_strdup_printf("\"%s\"", word);
    return sv_scan_expected(&parser->scan, quoted);
}

static char *take_name(Parser *parser) {
    gsize length = g_ascii_isdigit(peek(parser)) ? 0 : name_length(parser->scan.at);
    if (!length)
        sv_scan_expected(&parser->scan, "a name");
    parser->scan.at += length;
    return length ? g_strndup(parser->scan.at - length, length) : NULL;
}

static gpointer keep(GPtrArray *owner, gpointer thing) {
    g_ptr_array_add(owner, thing);
    return thing;
}

static SvFznValue term_of(SvCspOperator op, gint64 value) {
    return (SvFznValue){SV_FZN_TERM, .term = {op, 0, value}};
}

static gboolean parse_value(Parser *parser, SvFznValue *value, gboolean is_annotation);

// After the opening bracket.
static gboolean parse_items(Parser *parser, const char *closing, SvFznValue *list,
                            gboolean are_annotations) {
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(SvFznValue));
    if (++parser->depth > SV_DEEPEST_EXPRESSION)
        return sv_fail_at(parser->scan.error, SV_ERROR_LIMIT, sv_scan_place(&parser->scan),
                          "brackets are nested more than %d deep", SV_DEEPEST_EXPRESSION);
    for (SvFznValue item; !take(parser, closing); g_array_append_val(items, item))
        if (!parse_value(parser, &item, are_annotations) ||
            (peek(parser) != *closing && !need(parser, ",")))
            return FALSE;
    parser->depth--;
    list->count = items->len;
    list->items = keep(parser->blocks, g_array_steal(items, NULL));
    return TRUE;
}

static gboolean parse_set(Parser *parser, SvFznValue *value) {
    SvScan start = parser->scan;
    if (!parse_items(parser, "}", value, FALSE))
        return FALSE;
    g_autofree SvRange *ranges = g_new(SvRange, value->count + 1);
    for (guint i = 0; i < value->count; i++) {
        if (value->items[i].kind != SV_FZN_TERM || value->items[i].term.op != SV_OP_CONSTANT)
            return sv_fail_at(start.error, SV_ERROR_UNSUPPORTED, sv_scan_place(&start),
                              "sets of anything but whole numbers are not supported");
        ranges[i] = (SvRange){value->items[i].term.value, value->items[i].term.value};
    }
    *value =
        (SvFznValue){SV_FZN_SET, .set = keep(parser->sets, sv_domain_new(ranges, value->count))};
    return TRUE;
}

static gboolean parse_number(Parser *parser, SvFznValue *value) {
    SvScan *scan = &parser->scan;
    const char *after = scan->at + strspn(scan->at, "+-0123456789");
    if ((*after == '.' && after[1] != '.') || *after == 'e' || *after == 'E') {
        scan->at += strspn(scan->at, "+-0123456789.eE");
        value->kind = SV_FZN_OTHER;
        return TRUE;
    }
    SvRange range;
    if (!sv_scan_integer(scan, &range.first))
        return FALSE;
    *value = term_of(SV_OP_CONSTANT, range.first);
    if (!take(parser, ".."))
        return TRUE;
    if (!sv_scan_integer(scan, &range.last))
        return FALSE;
    *value = (SvFznValue){SV_FZN_SET, .set = keep(parser->sets, sv_domain_new(&range, 1))};
    return TRUE;
}

static gboolean skip_string(Parser *parser) {
    SvScan *scan = &parser->scan;
    while (*scan->at && *scan->at != '"')
        scan->at += 1 + (*scan->at == '\\' && scan->at[1]);
    return need(parser, "\"");
}

static gboolean parse_reference(Parser *parser, SvFznValue *value, gboolean is_annotation) {
    SvScan start = parser->scan;
    g_autofree char *name = take_name(parser);
    if (!name)
        return FALSE;
    const SvFznValue *known = g_hash_table_lookup(parser->names, name);
    if (is_annotation && (!known || peek(parser) == '(')) {
        *value = (SvFznValue){SV_FZN_ANNOTATION, .name = start.at};
        return !take(parser, "(") || parse_items(parser, ")", value, TRUE);
    }
    if (!known)
        return sv_scan_fail(&start, "there is no variable \"%s\"", name);
    *value = *known;
    gint64 index;
    // Whatever names a whole array goes through its items.
    if (!take(parser, "["))
        return sv_reader_spend(parser->reader, known->kind == SV_FZN_ARRAY ? known->count : 0,
                               parser->place);
    if (!sv_scan_integer(&parser->scan, &index) || !need(parser, "]"))
        return FALSE;
    if (known->kind != SV_FZN_ARRAY || index < 1 || index > known->count)
        return sv_scan_fail(&start, "%s has no item %" G_GINT64_FORMAT, name, index);
    *value = known->items[index - 1];
    return TRUE;
}

static gboolean parse_value(Parser *parser, SvFznValue *value, gboolean is_annotation) {
    char first = peek(parser);
    *value = (SvFznValue){first == '[' ? SV_FZN_ARRAY : SV_FZN_OTHER};
    if (sv_scan_sees_integer(&parser->scan))
        return parse_number(parser, value);
    if (take(parser, "["))
        return parse_items(parser, "]", value, is_annotation);
    if (take(parser, "{"))
        return parse_set(parser, value);
    if (take(parser, "\""))
        return skip_string(parser);
    if (!take(parser, "true") && !take(parser, "false"))
        return parse_reference(parser, value, is_annotation);
    *value = term_of(SV_OP_CONSTANT, first == 't');
    return TRUE;
}

static gboolean is_called(const SvFznValue *value, const char *name) {
    return value->kind == SV_FZN_ANNOTATION && starts_with(value->name, name);
}

static void note_search(Parser *parser, const SvFznValue *search) {
    const SvFznValue *arguments = search->items;
    if (is_called(search, "seq_search") && search->count == 1 && arguments->kind == SV_FZN_ARRAY)
        for (guint i = 0; i < arguments->count; i++)
            note_search(parser, &arguments->items[i]);
    if (!(is_called(search, "int_search") || is_called(search, "bool_search")) ||
        search->count < 3 || arguments->kind != SV_FZN_ARRAY)
        return;
    const SvFznValue *pick = &arguments[1], *value = &arguments[2];
    SvCspBranching branching = {0, parser->stage++,
                                is_called(pick, "input_order") ? SV_PICK_FIRST
                                : is_called(pick, "smallest")  ? SV_PICK_SMALLEST
                                : is_called(pick, "largest")   ? SV_PICK_LARGEST
                                                               : SV_PICK_FEWEST,
                                is_called(value, "indomain_max")             ? SV_TRY_HIGHEST
                                : is_called(value, "indomain_split")         ? SV_TRY_LOWER_HALF
                                : is_called(value, "indomain_reverse_split") ? SV_TRY_UPPER_HALF
                                                                             : SV_TRY_LOWEST};
    for (const SvFznValue *item = arguments->items; item < arguments->items + arguments->count;
         item++) {
        if (item->kind == SV_FZN_TERM && item->term.op == SV_OP_VARIABLE) {
            branching.variable = item->term.value;
            g_array_append_val(parser->reader->problem->branchings, branching);
        }
    }
}

// Gives the one that asks for output, if there is one. Unknown ones mean nothing.
static gboolean parse_annotations(Parser *parser, SvFznValue *output) {
    *output = (SvFznValue){SV_FZN_OTHER};
    for (SvFznValue annotation; take(parser, "::");) {
        if (!parse_value(parser, &annotation, TRUE))
            return FALSE;
        if (is_called(&annotation, "output_var") || is_called(&annotation, "output_array"))
            *output = annotation;
        note_search(parser, &annotation);
    }
    return TRUE;
}

typedef struct {
    gboolean is_array, is_variable, is_boolean;
    guint64 length;
    SvDomain *domain; // NULL for what is not an integer
} Type;

static gboolean parse_type(Parser *parser, Type *type) {
    SvFznValue set = {SV_FZN_OTHER};
    if ((type->is_array = take(parser, "array"))) {
        if (!need(parser, "[") || !parse_value(parser, &set, TRUE) || !need(parser, "]") ||
            !need(parser, "of"))
            return FALSE;
        type->length = set.kind == SV_FZN_SET ? set.set->size : 0;
    }
    type->is_variable = take(parser, "var");
    gboolean is_set = take(parser, "set");
    if (is_set && !need(parser, "of"))
        return FALSE;
    type->is_boolean = take(parser, "bool");
    if (type->is_boolean || take(parser, "int"))
        type->domain = keep(parser->sets, type->is_boolean ? sv_domain_new_range(0, 1)
                                                           : sv_domain_new_range(-SV_CSP_BOUNDLESS,
                                                                                 SV_CSP_BOUNDLESS));
    else if (parse_value(parser, &set, TRUE))
        type->domain = set.kind == SV_FZN_SET ? set.set : NULL;
    else
        return FALSE;
    if (peek(parser) != ':' ||
        (!type->domain && set.kind == SV_FZN_ANNOTATION && !is_called(&set, "float")))
        return sv_fail_at(
            parser->scan.error, SV_ERROR_INPUT, parser->place,
            "this is not FlatZinc; a MiniZinc model must be compiled by minizinc first");
    if (type->is_variable && (is_set || !type->domain))
        return sv_reader_refuse(parser->reader, parser, "%s variables are not supported",
                                is_set ? "set" : "float");
    return need(parser, ":");
}

static gboolean declare(Parser *parser, const char *name, const Type *type, SvFznValue *value) {
    *value =
        term_of(SV_OP_VARIABLE, sv_csp_add_variable(parser->reader->problem, name, type->domain));
    return sv_reader_register(parser->reader, parser->place);
}

static gboolean declare_array(Parser *parser, const char *name, const Type *type,
                              SvFznValue *array) {
    SvCspReader *reader = parser->reader;
    if (!sv_reader_may_have(reader, reader->problem->variables->len + type->length,
                            parser->place) ||
        !sv_reader_spend_on_cells(reader, type->length, name, parser->place))
        return FALSE;
    *array = (SvFznValue){SV_FZN_ARRAY, type->length,
                          .items = keep(parser->blocks, g_new0(SvFznValue, type->length))};
    for (guint i = 0; i < array->count; i++) {
        g_autofree char *cell = g_strdup_printf("%s[%u]", name, i + 1);
        if (!declare(parser, cell, type, &array->items[i]))
            return FALSE;
    }
    return TRUE;
}

// A variable that is given a value is only another name for it, but its own domain still holds.
static gboolean confine(Parser *parser, const SvFznValue *value, const SvDomain *domain) {
    SvCspProblem *problem = parser->reader->problem;
    if (value->kind != SV_FZN_TERM)
        return sv_reader_fail(parser->reader, parser, "the value does not fit the type");
    if (value->term.op == SV_OP_VARIABLE) {
        g_autoptr(SvDomain) both =
            sv_domain_intersect(domain, sv_csp_variable(problem, value->term.value)->domain);
        sv_csp_set_domain(problem, value->term.value, both);
    } else if (sv_domain_index(domain, value->term.value) < 0) {
        sv_csp_add_constraint(problem, sv_csp_constraint_new((SvCspDraft){
                                           SV_CSP_EXPRESSION, &(SvCspNode){SV_OP_CONSTANT}, 1,
                                           .place = parser->place}));
    }
    return TRUE;
}

static void add_output(Parser *parser, const char *name, const Type *type, const SvFznValue *value,
                       const SvFznValue *annotation) {
    g_autoptr(GArray) terms = sv_csp_nodes_new();
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(SvRange));
    for (guint i = 0; i < (type->is_array ? value->count : 1); i++)
        g_array_append_val(terms, (type->is_array ? &value->items[i] : value)->term);
    const SvFznValue *sets =
        type->is_array && annotation->count && annotation->items->kind == SV_FZN_ARRAY
            ? annotation->items
            : NULL;
    for (guint i = 0; i < (sets ? sets->count : (guint)type->is_array); i++) {
        const SvDomain *set = sets && sets->items[i].kind == SV_FZN_SET ? sets->items[i].set : NULL;
        g_array_append_vals(indices, set && set->count ? set->ranges : &(SvRange){1, value->count},
                            1);
    }
    sv_fzn_output_add(parser->output, name, type->is_boolean, terms, (SvRange *)indices->data,
                      indices->len);
}

static gboolean parse_declaration(Parser *parser) {
    Type type = {};
    SvFznValue output, value;
    g_autofree char *name = parse_type(parser, &type) ? take_name(parser) : NULL;
    if (!name || !parse_annotations(parser, &output))
        return FALSE;
    if (type.is_variable && peek(parser) != '=') {
        if (!(type.is_array ? declare_array : declare)(parser, name, &type, &value))
            return FALSE;
    } else if (!need(parser, "=") || !parse_value(parser, &value, FALSE)) {
        return FALSE;
    } else if (type.is_array != (value.kind == SV_FZN_ARRAY) ||
               (type.is_array && value.count != type.length)) {
        return sv_reader_fail(parser->reader, parser, "the value does not fit the type");
    } else {
        for (guint i = 0; type.is_variable && i < (type.is_array ? value.count : 1); i++)
            if (!confine(parser, type.is_array ? &value.items[i] : &value, type.domain))
                return FALSE;
    }
    if (parser->output && type.is_variable && output.kind == SV_FZN_ANNOTATION)
        add_output(parser, name, &type, &value, &output);
    return g_hash_table_insert(parser->names, g_strdup(name), g_memdup2(&value, sizeof value)) ||
           sv_reader_fail(parser->reader, parser, "\"%s\" is declared twice", name);
}

static gboolean parse_constraint(Parser *parser) {
    guint blocks = parser->blocks->len, sets = parser->sets->len;
    g_autofree char *name = take_name(parser);
    SvFznValue arguments, unused;
    gboolean read =
        name && need(parser, "(") && parse_items(parser, ")", &arguments, FALSE) &&
        parse_annotations(parser, &unused) &&
        sv_fzn_add_builtin(parser->reader, name, arguments.items, arguments.count, parser->place);
    g_ptr_array_set_size(parser->blocks, (int)blocks);
    g_ptr_array_set_size(parser->sets, (int)sets);
    return read;
}

static gboolean parse_goal(Parser *parser) {
    SvFznValue value;
    if (!parse_annotations(parser, &value))
        return FALSE;
    if (take(parser, "satisfy"))
        return TRUE;
    gboolean maximises = take(parser, "maximize");
    if (!maximises && !take(parser, "minimize"))
        return sv_scan_expected(&parser->scan, "satisfy, minimize or maximize");
    if (!parse_value(parser, &value, FALSE))
        return FALSE;
    if (value.kind != SV_FZN_TERM)
        return sv_reader_refuse(parser->reader, parser,
                                "an objective that is not an integer is not supported");
    sv_csp_set_objective(parser->reader->problem,
                         sv_csp_constraint_new((SvCspDraft){SV_CSP_EXPRESSION, &value.term, 1,
                                                            .place = parser->place}),
                         maximises);
    return TRUE;
}

static gboolean parse_model(Parser *parser) {
    for (gboolean has_goal = FALSE; !has_goal;) {
        if (!peek(parser))
            return sv_scan_expected(&parser->scan, "a solve item");
        parser->place =
            sv_place_after(parser->place, parser->placed_at, parser->scan.at - parser->placed_at);
        parser->placed_at = parser->scan.at;
        if (take(parser, "predicate"))
            parser->scan.at += strcspn(parser->scan.at, ";");
        else if (!((has_goal = take(parser, "solve")) ? parse_goal
                   : take(parser, "constraint")       ? parse_constraint
                                                      : parse_declaration)(parser))
            return FALSE;
        if (!need(parser, ";"))
            return FALSE;
    }
    return !peek(parser) || sv_scan_expected(&parser->scan, "nothing after the solve item");
}

gboolean sv_csp_read_flatzinc(SvCspReader *reader, const char *text, SvFznOutput *output) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)sv_domain_unref);
    if (!parse_model(&(Parser){
            reader, output, sv_scan_text(text, reader->error), names, blocks, sets, text, {1, 1}}))
        return FALSE;
    sv_fzn_bound_variables(reader->problem);
    for (guint i = 0; i < reader->problem->constraints->len; i++)
        if (!sv_reader_check(reader, sv_csp_constraint(reader->problem, i)))
            return FALSE;
    return TRUE;
}
