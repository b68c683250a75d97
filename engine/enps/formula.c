#include "engine/enps/formula.h"

#include <string.h>

enum { DEEPEST_BRACKETS = 500 };

const SvEnpsSpelling sv_enps_spellings[SV_ENPS_NUMBER] = {
    [SV_ENPS_MULTIPLY] = {"*", NULL, NULL, "times"},
    [SV_ENPS_ADD] = {"+", NULL, "add", "plus"},
    [SV_ENPS_EQUAL] = {"==", NULL, NULL, "eq"},
    [SV_ENPS_UNEQUAL] = {"!=", NULL, NULL, "neq"},
    [SV_ENPS_SUBTRACT] = {"-", NULL, NULL, "minus"},
    [SV_ENPS_DIVIDE] = {"/", NULL, "div", "divide"},
    [SV_ENPS_LESS] = {"<", NULL, NULL, "lt"},
    [SV_ENPS_AT_MOST] = {"<=", NULL, NULL, "leq"},
    [SV_ENPS_GREATER] = {">", NULL, NULL, "gt"},
    [SV_ENPS_AT_LEAST] = {">=", NULL, NULL, "geq"},
    [SV_ENPS_MINIMUM] = {NULL, "min", NULL, "min"},
    [SV_ENPS_MAXIMUM] = {NULL, "max", NULL, "max"},
    [SV_ENPS_REMAINDER] = {"%", NULL, NULL, "rem"},
    [SV_ENPS_POWER] = {"^", NULL, "pow", "power"},
    [SV_ENPS_ATAN2] = {NULL, "atan2"},
    [SV_ENPS_NEGATE] = {"~"},
    [SV_ENPS_ABS] = {NULL, "abs", NULL, "abs"},
    [SV_ENPS_FLOOR] = {NULL, "floor", NULL, "floor"},
    [SV_ENPS_SQRT] = {NULL, "sqrt", NULL, "root"},
    [SV_ENPS_EXP] = {NULL, "exp", NULL, "exp"},
    [SV_ENPS_LOG] = {NULL, "log", NULL, "ln"},
    [SV_ENPS_LOG10] = {NULL, "log10", NULL, "log"},
    [SV_ENPS_LOG2] = {NULL, "log2", NULL, "log"},
    [SV_ENPS_SIN] = {NULL, "sin", NULL, "sin"},
    [SV_ENPS_COS] = {NULL, "cos", NULL, "cos"},
    [SV_ENPS_TAN] = {NULL, "tan", NULL, "tan"},
    [SV_ENPS_COT] = {NULL, "cot", NULL, "cot"},
    [SV_ENPS_ASIN] = {NULL, "asin", NULL, "arcsin"},
    [SV_ENPS_ACOS] = {NULL, "acos", NULL, "arccos"},
    [SV_ENPS_ATAN] = {NULL, "atan", NULL, "arctan"},
    [SV_ENPS_ACOT] = {NULL, "acot", NULL, "arccot"},
};

static void append(GArray *nodes, SvEnpsNode node) {
    g_array_append_val(nodes, node);
}

void sv_enps_add_number(GArray *nodes, double number) {
    append(nodes, (SvEnpsNode){{.number = number}, 1, 1, SV_ENPS_NUMBER});
}

void sv_enps_add_variable(GArray *nodes, guint32 variable) {
    append(nodes, (SvEnpsNode){{.variable = variable}, 1, 1, SV_ENPS_VARIABLE});
}

gboolean sv_enps_add_operator(GArray *nodes, SvEnpsOperator operation, GError **error) {
    SvEnpsNode *last = &g_array_index(nodes, SvEnpsNode, nodes->len - 1);
    if (operation == SV_ENPS_NEGATE && last->operation == SV_ENPS_NUMBER) {
        last->number = 0 - last->number;
        return TRUE;
    }
    // Models for PeP write a negative number as (0-8).
    if (operation == SV_ENPS_SUBTRACT && last->operation == SV_ENPS_NUMBER &&
        last[-1].operation == SV_ENPS_NUMBER && last[-1].number == 0) {
        last[-1].number = 0 - last->number;
        g_array_set_size(nodes, nodes->len - 1);
        return TRUE;
    }
    SvEnpsNode first = SV_ENPS_OPERANDS(operation) == 2 ? *(last - last->size) : (SvEnpsNode){};
    SvEnpsNode node = {.size = first.size + last->size + 1,
                       .depth = MAX(first.depth, last->depth) + 1,
                       .operation = operation};
    if (node.depth > SV_ENPS_DEEPEST_FORMULA || node.size > SV_ENPS_MOST_FORMULA_NODES)
        return sv_fail(error, SV_ERROR_LIMIT,
                       "a formula may chain %d operators at most; split it over several programs",
                       SV_ENPS_DEEPEST_FORMULA);
    append(nodes, node);
    return TRUE;
}

// PeP gives each operator a level of its own, so a+b-c is a+(b-c). The loosest is first.
typedef enum {
    LEVEL_NONE,
    LEVEL_EQUAL,
    LEVEL_UNEQUAL,
    LEVEL_LESS,
    LEVEL_AT_MOST,
    LEVEL_GREATER,
    LEVEL_AT_LEAST,
    LEVEL_ADD,
    LEVEL_SUBTRACT,
    LEVEL_MULTIPLY,
    LEVEL_DIVIDE,
    LEVEL_POWER,
    LEVEL_MINIMUM,
    LEVEL_MAXIMUM,
} Level;

typedef struct {
    SvEnpsOperator operation;
    Level level;
} Infix;

typedef struct {
    SvEnpsLexer *lexer;
    GArray *nodes;
    SvEnpsResolver *resolve;
    gpointer data;
    int nesting;
} Parser;

static Infix next_infix(const SvEnpsLexer *lexer) {
    switch (lexer->token.kind) {
    case SV_ENPS_TOKEN_EQUAL: return (Infix){SV_ENPS_EQUAL, LEVEL_EQUAL};
    case SV_ENPS_TOKEN_UNEQUAL: return (Infix){SV_ENPS_UNEQUAL, LEVEL_UNEQUAL};
    case '<': return (Infix){SV_ENPS_LESS, LEVEL_LESS};
    case SV_ENPS_TOKEN_AT_MOST: return (Infix){SV_ENPS_AT_MOST, LEVEL_AT_MOST};
    case '>': return (Infix){SV_ENPS_GREATER, LEVEL_GREATER};
    case SV_ENPS_TOKEN_AT_LEAST: return (Infix){SV_ENPS_AT_LEAST, LEVEL_AT_LEAST};
    case '+': return (Infix){SV_ENPS_ADD, LEVEL_ADD};
    case '-': return (Infix){SV_ENPS_SUBTRACT, LEVEL_SUBTRACT};
    case '*': return (Infix){SV_ENPS_MULTIPLY, LEVEL_MULTIPLY};
    case '%': return (Infix){SV_ENPS_REMAINDER, LEVEL_MULTIPLY};
    case '/': return (Infix){SV_ENPS_DIVIDE, LEVEL_DIVIDE};
    case '^': return (Infix){SV_ENPS_POWER, LEVEL_POWER};
    default:
        if (sv_enps_token_is(lexer, lexer->token, "min"))
            return (Infix){SV_ENPS_MINIMUM, LEVEL_MINIMUM};
        return (Infix){SV_ENPS_MAXIMUM,
                       sv_enps_token_is(lexer, lexer->token, "max") ? LEVEL_MAXIMUM : LEVEL_NONE};
    }
}

static void apply(Parser *parser, SvEnpsOperator operation) {
    GError *error = NULL;
    if (!parser->lexer->error && !sv_enps_add_operator(parser->nodes, operation, &error))
        sv_enps_refuse_with(parser->lexer, parser->lexer->token.place, error);
}

static void apply_with(Parser *parser, SvEnpsOperator operation, double number) {
    sv_enps_add_number(parser->nodes, number);
    apply(parser, operation);
}

static void parse_from(Parser *parser, Level loosest);

// SV_ENPS_NUMBER when there is no such function.
static SvEnpsOperator function_named(const SvEnpsLexer *lexer, SvEnpsToken name) {
    SvEnpsOperator operation = 0;
    for (; operation < SV_ENPS_NUMBER; operation++) {
        const char *function = sv_enps_spellings[operation].function;
        if (function && sv_enps_token_is(lexer, name, function))
            break;
    }
    return operation;
}

// Two arguments come as (a, b) or, in PeP's way, as ((a) (b)).
static void parse_arguments(Parser *parser, int count) {
    for (int i = 0; i < count; i++) {
        if (i && parser->lexer->token.kind != '(')
            sv_enps_expect(parser->lexer, ',', "a second argument");
        parse_from(parser, LEVEL_EQUAL);
    }
    sv_enps_expect(parser->lexer, ')', "\")\"");
}

// Degrees and sign() are written out in operators that both formats have.
static void parse_call(Parser *parser, SvEnpsToken name) {
    SvEnpsLexer *lexer = parser->lexer;
    if (sv_enps_token_is(lexer, name, "sign")) {
        parse_arguments(parser, 1);
        apply_with(parser, SV_ENPS_AT_LEAST, 0);
        apply_with(parser, SV_ENPS_MULTIPLY, 2);
        apply_with(parser, SV_ENPS_SUBTRACT, 1);
        return;
    }
    SvEnpsToken stem = name;
    gboolean in_degrees = lexer->text[name.span.end - 1] == 'd';
    stem.span.end -= in_degrees;
    SvEnpsOperator operation = function_named(lexer, stem);
    gboolean takes_angle = operation >= SV_ENPS_SIN && operation <= SV_ENPS_COT;
    gboolean gives_angle =
        operation == SV_ENPS_ATAN2 || (operation >= SV_ENPS_ASIN && operation <= SV_ENPS_ACOT);
    if (operation == SV_ENPS_NUMBER || (in_degrees && !takes_angle && !gives_angle))
        sv_enps_refuse(lexer, name.place, "there is no function \"%.*s\"",
                       SV_ENPS_QUOTE(lexer, name));
    parse_arguments(parser, SV_ENPS_OPERANDS(operation));
    if (in_degrees && takes_angle)
        apply_with(parser, SV_ENPS_MULTIPLY, G_PI / 180);
    apply(parser, operation);
    if (in_degrees && gives_angle)
        apply_with(parser, SV_ENPS_MULTIPLY, 180 / G_PI);
}

static void parse_primary(Parser *parser) {
    SvEnpsLexer *lexer = parser->lexer;
    SvEnpsToken token = lexer->token;
    if (sv_enps_accept(lexer, SV_ENPS_TOKEN_NUMBER)) {
        sv_enps_add_number(parser->nodes, token.number);
    } else if (sv_enps_accept(lexer, SV_ENPS_TOKEN_NAME)) {
        if (sv_enps_accept(lexer, '('))
            parse_call(parser, token);
        else
            sv_enps_add_variable(parser->nodes, parser->resolve(lexer, token, parser->data));
    } else if (sv_enps_accept(lexer, '(')) {
        parse_arguments(parser, 1);
    } else if (sv_enps_accept(lexer, '~') || sv_enps_accept(lexer, '-')) {
        // PeP's ~2^2 is 4, and everybody's -2^2 is -4.
        parse_from(parser, token.kind == '~' ? LEVEL_MINIMUM : LEVEL_POWER);
        apply(parser, SV_ENPS_NEGATE);
    } else {
        sv_enps_refuse_token(lexer, "a number, a name or \"(\"");
    }
}

static void parse_from(Parser *parser, Level loosest) {
    SvEnpsLexer *lexer = parser->lexer;
    if (++parser->nesting > DEEPEST_BRACKETS)
        sv_enps_refuse(lexer, lexer->token.place, "brackets may be nested %d deep at most",
                       DEEPEST_BRACKETS);
    parse_primary(parser);
    for (Infix infix; (infix = next_infix(lexer)).level >= loosest;) {
        sv_enps_next(lexer);
        parse_from(parser, infix.operation == SV_ENPS_REMAINDER ? LEVEL_POWER : infix.level + 1);
        apply(parser, infix.operation);
    }
    parser->nesting--;
}

guint32 sv_enps_parse_formula(SvEnpsLexer *lexer, GArray *nodes, SvEnpsResolver *resolve,
                              gpointer data) {
    parse_from(&(Parser){lexer, nodes, resolve, data}, LEVEL_EQUAL);
    return nodes->len - 1;
}
