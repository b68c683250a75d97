// FlatZinc's constraints: the standard ones, and the globals that resources/minizinc/ declares.
#include "engine/csp/flatzinc.h"

#include "engine/csp/ranges.h"

typedef struct {
    SvCspReader *reader;
    const SvFznValue *arguments;
    SvCspOperator op;
    gboolean is_reified;
    SvCspDraft draft;
    const char *fault;
} Call;

static void apply(Call *call, SvCspOperator op, guint operands) {
    sv_csp_nodes_add(call->reader->nodes, operands ? op : SV_OP_CONSTANT, operands,
                     !operands && op == SV_OP_AND);
}

static void constant(Call *call, gint64 value) {
    sv_csp_nodes_add(call->reader->nodes, SV_OP_CONSTANT, 0, value);
}

// Adds a term, or each of an array's, and gives their number.
static guint push(Call *call, const SvFznValue *value) {
    guint count = value->kind == SV_FZN_ARRAY ? value->count : 1;
    for (guint i = 0; i < count; i++)
        g_array_append_val(call->reader->nodes,
                           (value->kind == SV_FZN_ARRAY ? &value->items[i] : value)->term);
    return count;
}

static void add_part(Call *call, guint argument, SvCspPart part) {
    push(call, &call->arguments[argument]);
    sv_reader_end_part(call->reader, part);
}

static gint64 number(const Call *call, guint argument) {
    return call->arguments[argument].term.value;
}

static gboolean are_as_long(Call *call, guint count) {
    for (guint i = 1; i < count; i++)
        call->fault = call->arguments[i].count == call->arguments->count
                          ? call->fault
                          : "needs arrays of one length";
    return !call->fault;
}

static void relation(Call *call) {
    push(call, call->arguments);
    apply(call, call->op, 1 + push(call, call->arguments + 1));
}

static void unary_function(Call *call) {
    apply(call, call->op, push(call, call->arguments));
    apply(call, SV_OP_EQ, 1 + push(call, call->arguments + 1));
}

static void binary_function(Call *call) {
    SvCspNode second = call->arguments[1].term;
    if (call->op == SV_OP_POW &&
        (second.op == SV_OP_CONSTANT
             ? second.value
             : sv_domain_range(sv_csp_variable(call->reader->problem, second.value)->domain)
                   .first) < 0)
        call->fault = "is not supported with an exponent that may be negative";
    push(call, call->arguments);
    apply(call, call->op, 1 + push(call, call->arguments + 1));
    apply(call, SV_OP_EQ, 1 + push(call, call->arguments + 2));
}

static void connective(Call *call) {
    guint count = push(call, call->arguments);
    apply(call, call->op == SV_OP_XOR && count < 2 ? SV_OP_OR : call->op, count);
}

static void linear(Call *call) {
    const SvFznValue *weights = call->arguments, *terms = call->arguments + 1;
    if (!are_as_long(call, 2))
        return;
    if (!call->is_reified && terms->count > 2) {
        call->draft.kind = SV_CSP_SUM;
        add_part(call, 1, (SvCspPart){SV_PART_LIST});
        add_part(call, 0, (SvCspPart){SV_PART_COEFFS});
        add_part(call, 2, (SvCspPart){SV_PART_CONDITION, .op = call->op});
        return;
    }
    for (guint i = 0; i < terms->count; i++) {
        push(call, &terms->items[i]);
        if (weights->items[i].term.value != 1)
            apply(call, SV_OP_MUL, 1 + push(call, &weights->items[i]));
    }
    if (terms->count != 1)
        apply(call, SV_OP_ADD, terms->count);
    apply(call, call->op, 1 + push(call, call->arguments + 2));
}

static void clause(Call *call) {
    guint count = push(call, call->arguments);
    for (guint i = 0; i < call->arguments[1].count; i++, count++)
        apply(call, SV_OP_NOT, push(call, &call->arguments[1].items[i]));
    apply(call, SV_OP_OR, count);
}

static void membership(Call *call) {
    const SvDomain *set = call->arguments[1].set;
    for (const SvRange *range = set->ranges; range < set->ranges + set->count; range++) {
        gboolean is_single = range->first == range->last;
        for (int side = 0; side < 2 - is_single; side++) {
            push(call, call->arguments);
            constant(call, side ? range->last : range->first);
            apply(call, is_single ? SV_OP_EQ : side ? SV_OP_LE : SV_OP_GE, 2);
        }
        if (!is_single)
            apply(call, SV_OP_AND, 2);
    }
    if (set->count != 1)
        apply(call, SV_OP_OR, set->count);
}

static void element(Call *call) {
    add_part(call, 1, (SvCspPart){SV_PART_LIST, .start = 1});
    add_part(call, 0, (SvCspPart){SV_PART_INDEX});
    add_part(call, 2, (SvCspPart){SV_PART_CONDITION, .op = SV_OP_EQ});
}

// The first argument is the minimum, the maximum or the number of values of the second.
static void valued(Call *call) {
    add_part(call, 1, (SvCspPart){SV_PART_LIST});
    add_part(call, 0, (SvCspPart){SV_PART_CONDITION, .op = SV_OP_EQ});
}

static void all_different(Call *call) {
    push(call, call->arguments);
    call->draft.table = call->op ? sv_csp_table_new(&(gint64){}, 1, 1, FALSE) : NULL;
}

static void occurrences(Call *call) {
    add_part(call, 0, (SvCspPart){SV_PART_LIST});
    add_part(call, 1, (SvCspPart){SV_PART_VALUES});
    add_part(call, 2, (SvCspPart){SV_PART_CONDITION, .op = SV_OP_EQ});
}

static void lex(Call *call) {
    add_part(call, 0, (SvCspPart){SV_PART_LIST});
    add_part(call, 1, (SvCspPart){SV_PART_LIST});
    sv_reader_end_part(call->reader, (SvCspPart){SV_PART_OPERATOR, .op = call->op});
}

static void inverse(Call *call) {
    add_part(call, 0, (SvCspPart){SV_PART_LIST, .start = number(call, 2)});
    add_part(call, 1, (SvCspPart){SV_PART_LIST, .start = number(call, 3)});
}

static void cumulative(Call *call) {
    add_part(call, 0, (SvCspPart){SV_PART_ORIGINS});
    add_part(call, 1, (SvCspPart){SV_PART_LENGTHS});
    add_part(call, 2, (SvCspPart){SV_PART_HEIGHTS});
    add_part(call, 3, (SvCspPart){SV_PART_CONDITION, .op = SV_OP_LE});
}

static void disjunctive(Call *call) {
    add_part(call, 0, (SvCspPart){SV_PART_ORIGINS, .flag = call->op == SV_OP_LT});
    add_part(call, 1, (SvCspPart){SV_PART_LENGTHS});
}

static void rectangles(Call *call) {
    for (int first = 0; first < 4 && are_as_long(call, 4); first += 2) {
        for (guint i = 0; i < 2 * call->arguments->count; i++)
            push(call, &call->arguments[first + i % 2].items[i / 2]);
        sv_reader_end_part(call->reader, (SvCspPart){first ? SV_PART_LENGTHS : SV_PART_ORIGINS,
                                                     .width = 2, .flag = !first});
    }
}

static void circuit(Call *call) {
    add_part(call, 0, (SvCspPart){SV_PART_LIST, .start = number(call, 1)});
}

static void table(Call *call) {
    const SvFznValue *cells = call->arguments + 1;
    guint width = push(call, call->arguments);
    g_autofree gint64 *values = g_new(gint64, cells->count + 1);
    for (guint i = 0; i < cells->count; i++)
        values[i] = cells->items[i].term.value;
    if (width && cells->count % width == 0)
        call->draft.table = sv_csp_table_new(values, cells->count / width, width, FALSE);
    else
        call->fault = "needs whole rows";
}

// The arguments are the word, the number of letters, the transitions by state and letter, the start
// and the final states.
static void regular(Call *call) {
    const SvFznValue *targets = call->arguments + 2;
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(gint64));
    gint64 letters = MAX(number(call, 1), 1), states = targets->count / letters;
    for (guint i = 0; i < targets->count; i++)
        if (targets->items[i].term.value > 0 && targets->items[i].term.value <= states)
            g_array_append_vals(
                moves, (gint64[]){i / letters + 1, i % letters + 1, targets->items[i].term.value},
                3);
    call->draft.table = sv_csp_table_new((gint64 *)moves->data, moves->len / 3, 3, FALSE);
    call->fault = number(call, 3) < 1 || number(call, 3) > states ? "starts in no state" : NULL;
    add_part(call, 0, (SvCspPart){SV_PART_LIST});
    add_part(call, 3, (SvCspPart){SV_PART_START});
    for (gint64 state = 1; state <= states; state++)
        if (sv_domain_index(call->arguments[4].set, state) >= 0)
            constant(call, state);
    sv_reader_end_part(call->reader, (SvCspPart){SV_PART_FINAL});
}

// A signature has t for a term, c for a constant, s for a set, and capitals for arrays. An
// expression may be reified by one more term.
typedef struct {
    const char *names, *signature;
    void (*build)(Call *call);
    SvCspOperator op;
    SvCspKind kind;
} Builtin;

static const Builtin builtins[] = {
    {"int_eq bool_eq bool2int", "tt", relation, SV_OP_EQ},
    {"int_ne bool_not bool_xor", "tt", relation, SV_OP_NE},
    {"int_le bool_le", "tt", relation, SV_OP_LE},
    {"int_lt bool_lt", "tt", relation, SV_OP_LT},
    {"bool_and", "tt", relation, SV_OP_AND},
    {"bool_or", "tt", relation, SV_OP_OR},
    {"int_lin_eq bool_lin_eq", "CTt", linear, SV_OP_EQ},
    {"int_lin_ne", "CTt", linear, SV_OP_NE},
    {"int_lin_le bool_lin_le", "CTt", linear, SV_OP_LE},
    {"int_abs", "tt", unary_function, SV_OP_ABS},
    {"int_plus", "ttt", binary_function, SV_OP_ADD},
    {"int_times", "ttt", binary_function, SV_OP_MUL},
    {"int_div", "ttt", binary_function, SV_OP_DIV},
    {"int_mod", "ttt", binary_function, SV_OP_MOD},
    {"int_pow int_pow_fixed", "ttt", binary_function, SV_OP_POW},
    {"int_min", "ttt", binary_function, SV_OP_MIN},
    {"int_max", "ttt", binary_function, SV_OP_MAX},
    {"array_bool_and", "T", connective, SV_OP_AND},
    {"array_bool_or", "T", connective, SV_OP_OR},
    {"array_bool_xor", "T", connective, SV_OP_XOR},
    {"bool_clause", "TT", clause},
    {"set_in", "ts", membership},
    {"array_int_element array_bool_element array_var_int_element array_var_bool_element", "tTt",
     element, .kind = SV_CSP_ELEMENT},
    {"array_int_minimum", "tT", valued, .kind = SV_CSP_MINIMUM},
    {"array_int_maximum", "tT", valued, .kind = SV_CSP_MAXIMUM},
    {"fzn_nvalue", "tT", valued, .kind = SV_CSP_N_VALUES},
    {"fzn_all_different_int", "T", all_different, .kind = SV_CSP_ALL_DIFFERENT},
    {"fzn_alldifferent_except_0", "T", all_different, SV_OP_NOTIN, SV_CSP_ALL_DIFFERENT},
    {"fzn_count_eq", "Ttt", occurrences, .kind = SV_CSP_OCCURRENCES},
    {"fzn_cumulative", "TTTt", cumulative, .kind = SV_CSP_CUMULATIVE},
    {"solvarium_disjunctive", "TT", disjunctive, SV_OP_LE, SV_CSP_NO_OVERLAP},
    {"solvarium_disjunctive_strict", "TT", disjunctive, SV_OP_LT, SV_CSP_NO_OVERLAP},
    {"fzn_diffn", "TTTT", rectangles, .kind = SV_CSP_NO_OVERLAP},
    {"solvarium_lex_less", "TT", lex, SV_OP_LT, SV_CSP_LEX},
    {"solvarium_lex_lesseq", "TT", lex, SV_OP_LE, SV_CSP_LEX},
    {"solvarium_inverse", "TTcc", inverse, .kind = SV_CSP_CHANNEL},
    {"solvarium_circuit", "Tc", circuit, .kind = SV_CSP_CIRCUIT},
    {"solvarium_table", "TC", table, .kind = SV_CSP_TABLE},
    {"solvarium_regular", "TcCcs", regular, .kind = SV_CSP_REGULAR},
};

static const Builtin *find_builtin(const char *name, gsize length) {
    for (const Builtin *builtin = builtins; builtin < builtins + G_N_ELEMENTS(builtins); builtin++)
        for (const char *known = builtin->names; known; known = strchr(known, ' '))
            if (strncmp(known += *known == ' ', name, length) == 0 && known[length] <= ' ')
                return builtin;
    return NULL;
}

static gboolean fits(const SvFznValue *value, char type) {
    if (g_ascii_islower(type))
        return type == 's' ? value->kind == SV_FZN_SET
                           : value->kind == SV_FZN_TERM &&
                                 (type == 't' || value->term.op == SV_OP_CONSTANT);
    gboolean all_fit = value->kind == SV_FZN_ARRAY;
    for (guint i = 0; all_fit && i < value->count; i++)
        all_fit = fits(&value->items[i], g_ascii_tolower(type));
    return all_fit;
}

gboolean sv_fzn_add_builtin(SvCspReader *reader, const char *name, const SvFznValue *arguments,
                            guint count, SvPlace place) {
    gboolean is_implied = g_str_has_suffix(name, "_imp");
    gsize suffix = is_implied                        ? strlen("_imp")
                   : g_str_has_suffix(name, "_reif") ? strlen("_reif")
                                                     : 0;
    const Builtin *builtin = find_builtin(name, strlen(name) - suffix);
    if (!builtin || (suffix && builtin->kind != SV_CSP_EXPRESSION))
        return sv_fail_at(reader->error, SV_ERROR_UNSUPPORTED, place,
                          "the constraint \"%s\" is not supported", name);
    guint arity = strlen(builtin->signature);
    Call call = {reader,
                 arguments,
                 builtin->op,
                 suffix || (count > arity && builtin->kind == SV_CSP_EXPRESSION),
                 {builtin->kind, .place = place}};
    for (guint i = 0; i < count && count == arity + call.is_reified; i++)
        call.fault = fits(&arguments[i], i < arity ? builtin->signature[i] : 't')
                         ? call.fault
                         : "has an argument of the wrong type";
    if (count != arity + call.is_reified)
        call.fault = "has the wrong number of arguments";
    if (!call.fault && call.is_reified)
        push(&call, &arguments[arity]);
    if (!call.fault)
        builtin->build(&call);
    g_autoptr(SvCspTable) owned = call.draft.table;
    if (call.fault)
        return sv_fail_at(reader->error, SV_ERROR_INPUT, place, "%s %s", name, call.fault);
    if (call.is_reified)
        apply(&call, is_implied ? SV_OP_IMP : SV_OP_IFF, 2);
    SvCspConstraint *constraint = sv_reader_take(reader, call.draft);
    sv_csp_add_constraint(reader->problem, constraint);
    return sv_reader_has_room(reader, 0, place) && sv_csp_check_parts(constraint, reader->error);
}
