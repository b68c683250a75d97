#include "engine/csp/expand.h"

#include "engine/csp/ranges.h"

// Builds one piece after another in postfix form.
typedef struct {
    const SvCspProblem *problem;
    const SvCspConstraint *constraint;
    SvCspTakePiece *take;
    gpointer data;
    const SvCspPart *list;
    guint *starts;
    GArray *nodes;
    gboolean has_ended;
} Builder;

static Builder begin(const SvCspProblem *problem, const SvCspConstraint *constraint,
                     SvCspTakePiece *take, gpointer data) {
    return (Builder){problem,
                     constraint,
                     take,
                     data,
                     sv_csp_part(constraint, SV_PART_LIST),
                     sv_csp_term_starts(constraint),
                     sv_csp_nodes_new()};
}

static void clear_builder(Builder *b) {
    g_free(b->starts);
    g_array_unref(b->nodes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, clear_builder)

static const SvCspPart *get(const Builder *b, SvCspRole role) {
    return sv_csp_part(b->constraint, role);
}

static void term(Builder *b, guint index) {
    sv_csp_copy_nodes(b->nodes, b->constraint, b->starts[index], b->starts[index + 1]);
}

static void item(Builder *b, const SvCspPart *part, guint index) {
    term(b, part->first + index);
}

static void constant(Builder *b, gint64 value) {
    sv_csp_nodes_add(b->nodes, SV_OP_CONSTANT, 0, value);
}

static void apply(Builder *b, SvCspOperator op, guint operands) {
    if (operands == 0)
        constant(b, op == SV_OP_AND);
    else if (operands > 1 || (op != SV_OP_ADD && op != SV_OP_MIN && op != SV_OP_MAX))
        sv_csp_nodes_add(b->nodes, op, operands, 0);
}

static void relate(Builder *b, guint one, SvCspOperator op, guint other) {
    term(b, one);
    term(b, other);
    apply(b, op, 2);
}

static void relate_to(Builder *b, guint one, SvCspOperator op, gint64 value) {
    term(b, one);
    constant(b, value);
    apply(b, op, 2);
}

static void among(Builder *b, guint one, const SvCspPart *values, SvCspOperator op) {
    term(b, one);
    for (guint i = 0; i < values->count; i++)
        item(b, values, i);
    apply(b, values->count != 1 ? op : op == SV_OP_IN ? SV_OP_EQ : SV_OP_NE, values->count + 1);
}

static SvCspConstraint *take_expression(Builder *b) {
    SvCspConstraint *piece =
        sv_csp_constraint_new((SvCspDraft){SV_CSP_EXPRESSION, (SvCspNode *)b->nodes->data,
                                           b->nodes->len, .place = b->constraint->place});
    g_array_set_size(b->nodes, 0);
    return piece;
}

static void emit(Builder *b) {
    g_autoptr(SvCspConstraint) piece = take_expression(b);
    b->has_ended = b->has_ended || !b->take(b->data, piece);
}

static void emit_as(Builder *b, SvCspOperator op, guint operands) {
    apply(b, op, operands);
    emit(b);
}

static void emit_within(Builder *b, guint one, gint64 first, guint count) {
    relate_to(b, one, SV_OP_GE, first);
    emit(b);
    relate_to(b, one, SV_OP_LT, first + count);
    emit(b);
}

// Puts the value whose nodes start at `mark` to a condition; `op` is the condition's, and `part`
// has its terms.
static void test(Builder *b, guint mark, SvCspOperator op, const SvCspPart *part) {
    if (op != SV_OP_IN && op != SV_OP_NOTIN) {
        item(b, part, 0);
        apply(b, op, 2);
        return;
    }
    guint length = b->nodes->len - mark;
    g_autofree SvCspNode *value =
        g_memdup2(&g_array_index(b->nodes, SvCspNode, mark), length * sizeof *value);
    g_array_set_size(b->nodes, mark);
    for (guint i = 0; i < part->count; i++) {
        g_array_append_vals(b->nodes, value, length);
        item(b, part, i);
        apply(b, i % 2 ? SV_OP_LE : SV_OP_GE, 2);
        if (i % 2)
            apply(b, SV_OP_AND, 2);
    }
    if (part->count != 2)
        apply(b, SV_OP_OR, part->count / 2);
    if (op == SV_OP_NOTIN)
        apply(b, SV_OP_NOT, 1);
}

static void emit_test(Builder *b, const SvCspPart *condition) {
    test(b, 0, condition->op, condition);
    emit(b);
}

static void weighted_sum(Builder *b, const SvCspPart *weights) {
    for (guint i = 0; i < b->list->count; i++) {
        item(b, b->list, i);
        if (weights) {
            item(b, weights, i);
            apply(b, SV_OP_MUL, 2);
        }
    }
    apply(b, SV_OP_ADD, b->list->count);
}

static void count_among(Builder *b, const SvCspPart *values) {
    for (guint i = 0; i < b->list->count; i++)
        among(b, b->list->first + i, values, SV_OP_IN);
    apply(b, SV_OP_ADD, b->list->count);
}

// The values that the list's terms can take.
static SvDomain *list_values(const Builder *b) {
    g_autofree SvRange *hulls = sv_csp_term_ranges(b->problem, b->constraint);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SvRange));
    for (guint i = b->list->first; i < b->list->first + b->list->count; i++) {
        const SvCspNode *root = b->constraint->nodes + b->starts[i + 1] - 1;
        const SvDomain *domain =
            root->op == SV_OP_VARIABLE
                ? sv_csp_variable(b->problem, b->constraint->scope[root->value])->domain
                : NULL;
        g_array_append_vals(ranges, domain ? domain->ranges : hulls + i,
                            domain ? domain->count : 1);
    }
    return sv_domain_new((SvRange *)ranges->data, ranges->len);
}

static void is_taken(Builder *b, gint64 value) {
    for (guint i = 0; i < b->list->count; i++)
        relate_to(b, b->list->first + i, SV_OP_EQ, value);
    apply(b, SV_OP_OR, b->list->count);
}

// Counts the values that are taken; or when there are too many, the terms that are unlike all
// before them.
static void count_distinct(Builder *b) {
    g_autoptr(SvDomain) values = list_values(b);
    const SvCspPart *except = get(b, SV_PART_EXCEPT);
    gboolean by_value = values->size <= 4 * (guint64)b->list->count;
    guint count = by_value ? values->size : b->list->count;
    for (guint i = 0; i < count; i++) {
        if (by_value)
            is_taken(b, sv_domain_value(values, i));
        for (guint j = 0; !by_value && j < i; j++)
            relate(b, b->list->first + i, SV_OP_NE, b->list->first + j);
        for (guint j = 0; except && j < except->count; j++) {
            if (by_value)
                relate_to(b, except->first + j, SV_OP_NE, sv_domain_value(values, i));
            else
                relate(b, except->first + j, SV_OP_NE, b->list->first + i);
        }
        if (except || !by_value)
            apply(b, SV_OP_AND, (by_value ? 1 : i) + (except ? except->count : 0));
    }
    apply(b, SV_OP_ADD, count);
}

static void push_value(Builder *b) {
    switch (b->constraint->kind) {
    case SV_CSP_EXPRESSION: term(b, 0); break;
    case SV_CSP_SUM: weighted_sum(b, get(b, SV_PART_COEFFS)); break;
    case SV_CSP_OCCURRENCES: count_among(b, get(b, SV_PART_VALUES)); break;
    case SV_CSP_N_VALUES: count_distinct(b); break;
    default:
        for (guint i = 0; i < b->list->count; i++)
            item(b, b->list, i);
        apply(b, b->constraint->kind == SV_CSP_MINIMUM ? SV_OP_MIN : SV_OP_MAX, b->list->count);
    }
}

static void by_value(Builder *b) {
    push_value(b);
    emit_test(b, get(b, SV_PART_CONDITION));
}

// More than one value is how XCSP3 says "not all equal", which needs no count.
static void n_values(Builder *b) {
    const SvCspPart *condition = get(b, SV_PART_CONDITION);
    const SvCspNode *limit = b->constraint->nodes + b->starts[condition->first + 1] - 1;
    gboolean is_above_one =
        limit->op == SV_OP_CONSTANT && ((condition->op == SV_OP_GT && limit->value == 1) ||
                                        (condition->op == SV_OP_GE && limit->value == 2));
    if (!is_above_one || get(b, SV_PART_EXCEPT) || b->list->count < 2) {
        by_value(b);
        return;
    }
    for (guint i = 1; i < b->list->count; i++)
        relate(b, b->list->first, SV_OP_NE, b->list->first + i);
    emit_as(b, SV_OP_OR, b->list->count - 1);
}

static void is_exception(Builder *b, guint first) {
    const SvCspTable *except = b->constraint->table;
    for (const gint64 *row = except->values; row < except->values + except->rows * except->width;
         row += except->width) {
        for (guint i = 0; i < except->width; i++)
            relate_to(b, first + i, SV_OP_EQ, row[i]);
        apply(b, SV_OP_AND, except->width);
    }
    apply(b, SV_OP_OR, except->rows);
}

static void all_different(Builder *b) {
    guint width = b->constraint->width, count = b->constraint->term_count;
    for (guint one = 0; one < count; one += width) {
        for (guint other = one + width; other < count && !b->has_ended; other += width) {
            for (guint i = 0; i < width; i++)
                relate(b, one + i, SV_OP_NE, other + i);
            if (b->constraint->table) {
                is_exception(b, one);
                is_exception(b, other);
            }
            if (b->constraint->table || width > 1)
                apply(b, SV_OP_OR, width + (b->constraint->table ? 2 : 0));
            emit(b);
        }
    }
}

static void all_equal(Builder *b) {
    const SvCspPart *except = get(b, SV_PART_EXCEPT);
    for (guint i = b->list->first + 1; i < b->list->first + b->list->count && !b->has_ended; i++) {
        for (guint j = except ? b->list->first : i - 1; j < i; j++) {
            relate(b, j, SV_OP_EQ, i);
            if (except) {
                among(b, i, except, SV_OP_IN);
                among(b, j, except, SV_OP_IN);
                apply(b, SV_OP_OR, 3);
            }
            emit(b);
        }
    }
}

static void ordered(Builder *b) {
    const SvCspPart *lengths = get(b, SV_PART_LENGTHS);
    for (guint i = 1; i < b->list->count; i++) {
        item(b, b->list, i - 1);
        if (lengths) {
            item(b, lengths, i - 1);
            apply(b, SV_OP_ADD, 2);
        }
        item(b, b->list, i);
        emit_as(b, get(b, SV_PART_OPERATOR)->op, 2);
    }
}

static void lex_pair(gpointer data, guint one, guint other, guint count, guint stride) {
    Builder *b = data;
    SvCspOperator op = get(b, SV_PART_OPERATOR)->op, loose = op <= SV_OP_LE ? SV_OP_LE : SV_OP_GE;
    for (guint i = 0; i < count && !b->has_ended; i++) {
        for (guint j = 0; j <= i; j++)
            relate(b, one + j * stride,
                   j < i           ? SV_OP_NE
                   : i + 1 < count ? loose
                                   : op,
                   other + j * stride);
        emit_as(b, SV_OP_OR, i + 1);
    }
}

void sv_csp_for_lex_pairs(const SvCspConstraint *lex, SvCspLexPair *visit, gpointer data) {
    const SvCspPart *matrix = sv_csp_part(lex, SV_PART_MATRIX), *next;
    for (const SvCspPart *list = sv_csp_part(lex, SV_PART_LIST);
         list && (next = sv_csp_next_part(lex, list)); list = next)
        visit(data, list->first, next->first, list->count, 1);
    if (!matrix)
        return;
    for (guint row = matrix->width; row < matrix->count; row += matrix->width)
        visit(data, matrix->first + row - matrix->width, matrix->first + row, matrix->width, 1);
    for (guint column = 1; column < matrix->width; column++)
        visit(data, matrix->first + column - 1, matrix->first + column,
              matrix->count / matrix->width, matrix->width);
}

static void lex(Builder *b) {
    sv_csp_for_lex_pairs(b->constraint, lex_pair, b);
}

static void precedence(Builder *b) {
    const SvCspPart *values = get(b, SV_PART_VALUES);
    for (guint v = values->first + 1; v < values->first + values->count; v++) {
        for (guint i = 0; i < b->list->count && !b->has_ended; i++) {
            for (guint j = 0; j <= i; j++)
                relate(b, b->list->first + j, j < i ? SV_OP_EQ : SV_OP_NE, v - (j < i));
            emit_as(b, SV_OP_OR, i + 1);
        }
    }
    if (values->flag && values->count) {
        among(b, values->first + values->count - 1, b->list, SV_OP_IN);
        emit(b);
    }
}

static gboolean are_alike(const Builder *b, guint one, guint other) {
    guint length = b->starts[one + 1] - b->starts[one];
    return length == b->starts[other + 1] - b->starts[other] &&
           memcmp(b->constraint->nodes + b->starts[one], b->constraint->nodes + b->starts[other],
                  length * sizeof(SvCspNode)) == 0;
}

static void cardinality(Builder *b) {
    const SvCspPart *values = get(b, SV_PART_VALUES), *occurs = get(b, SV_PART_OCCURS);
    for (guint v = 0; v < values->count && !b->has_ended; v++) {
        SvCspPart ends = {.first = occurs->first + 2 * v, .count = 2};
        ends.op = are_alike(b, ends.first, ends.first + 1) ? SV_OP_EQ : SV_OP_IN;
        count_among(b, &(SvCspPart){.first = values->first + v, .count = 1});
        emit_test(b, &ends);
    }
    for (guint i = 0; values->flag && i < b->list->count; i++) {
        among(b, b->list->first + i, values, SV_OP_IN);
        emit(b);
    }
}

static void element(Builder *b) {
    const SvCspPart *cells = b->list ? b->list : get(b, SV_PART_MATRIX),
                    *index = get(b, SV_PART_INDEX), *condition = get(b, SV_PART_CONDITION);
    for (guint i = 0; i < cells->count; i++) {
        for (guint d = 0; index && d < index->count; d++)
            relate_to(b, index->first + d, SV_OP_NE,
                      d ? cells->column_start + i % cells->width : cells->start + i / cells->width);
        guint mark = b->nodes->len;
        item(b, cells, i);
        test(b, mark, condition->op, condition);
        if (index)
            emit_as(b, SV_OP_OR, index->count + 1);
    }
    for (guint d = 0; index && d < index->count; d++)
        emit_within(b, index->first + d, d ? cells->column_start : cells->start,
                    d ? cells->width : cells->count / cells->width);
    if (!index)
        emit_as(b, SV_OP_OR, cells->count);
}

static void channel(Builder *b) {
    const SvCspPart *list = b->list, *value = get(b, SV_PART_VALUE),
                    *next = sv_csp_next_part(b->constraint, list), *other = next ? next : list;
    if (value)
        emit_within(b, value->first, list->start, list->count);
    for (guint i = 0; i < list->count && !b->has_ended; i++) {
        if (!value)
            emit_within(b, list->first + i, other->start, other->count);
        for (guint j = 0; j < (value ? 1 : next ? other->count : i); j++) {
            relate_to(b, list->first + i, SV_OP_EQ, value ? 1 : other->start + j);
            relate_to(b, value ? value->first : other->first + j, SV_OP_EQ, list->start + i);
            emit_as(b, other->count == list->count ? SV_OP_IFF : SV_OP_IMP, 2);
        }
    }
}

static void end_of(Builder *b, guint task) {
    item(b, get(b, SV_PART_ORIGINS), task);
    item(b, get(b, SV_PART_LENGTHS), task);
    apply(b, SV_OP_ADD, 2);
}

static void no_overlap(Builder *b) {
    const SvCspPart *origins = get(b, SV_PART_ORIGINS), *lengths = get(b, SV_PART_LENGTHS);
    g_autofree SvRange *ranges = sv_csp_term_ranges(b->problem, b->constraint);
    for (guint one = 0; one < origins->count; one += origins->width) {
        for (guint other = 0; other < one && !b->has_ended; other += origins->width) {
            guint ways = 0;
            for (guint side = 0; side < 2 * origins->width; side++, ways++) {
                guint early = (side % 2 ? one : other) + side / 2,
                      late = (side % 2 ? other : one) + side / 2;
                SvRange length = ranges[lengths->first + early];
                end_of(b, early);
                item(b, origins, late);
                apply(b, SV_OP_LE, 2);
                if (!origins->flag && length.first <= 0 && length.last >= 0) {
                    relate_to(b, lengths->first + early, SV_OP_EQ, 0);
                    ways++;
                }
            }
            emit_as(b, SV_OP_OR, ways);
        }
    }
}

// The load where each task starts.
static void cumulative(Builder *b) {
    const SvCspPart *origins = get(b, SV_PART_ORIGINS), *ends = get(b, SV_PART_ENDS),
                    *condition = get(b, SV_PART_CONDITION);
    constant(b, 0);
    emit_test(b, condition);
    for (guint i = 0; i < origins->count && !b->has_ended; i++) {
        for (guint j = 0; j < origins->count; j++) {
            relate(b, origins->first + j, SV_OP_LE, origins->first + i);
            end_of(b, j);
            item(b, origins, i);
            apply(b, SV_OP_GT, 2);
            apply(b, SV_OP_AND, 2);
            item(b, get(b, SV_PART_HEIGHTS), j);
            apply(b, SV_OP_MUL, 2);
        }
        apply(b, SV_OP_ADD, origins->count);
        emit_test(b, condition);
        if (ends) {
            end_of(b, i);
            item(b, ends, i);
            emit_as(b, SV_OP_EQ, 2);
        }
    }
}

static void load_of(Builder *b, gint64 bin) {
    for (guint i = 0; i < b->list->count; i++) {
        relate_to(b, b->list->first + i, SV_OP_EQ, bin);
        item(b, get(b, SV_PART_SIZES), i);
        apply(b, SV_OP_MUL, 2);
    }
    apply(b, SV_OP_ADD, b->list->count);
}

// With every item in one of the bins, their loads must add up to the sizes. That prunes what no
// single bin does.
static void total_load(Builder *b, const SvCspPart *loads) {
    g_autoptr(SvDomain) bins = list_values(b);
    if (sv_domain_range(bins).first < loads->start ||
        sv_domain_range(bins).last >= loads->start + loads->count)
        return;
    const SvCspPart *sides[] = {loads, get(b, SV_PART_SIZES)};
    for (int side = 0; side < 2; side++) {
        for (guint i = 0; i < sides[side]->count; i++)
            item(b, sides[side], i);
        apply(b, SV_OP_ADD, sides[side]->count);
    }
    emit_as(b, loads->role == SV_PART_LOADS ? SV_OP_EQ : SV_OP_GE, 2);
}

static void each_used_bin(Builder *b, const SvCspPart *condition) {
    g_autoptr(SvDomain) bins = list_values(b);
    g_autofree SvRange *ranges = sv_csp_term_ranges(b->problem, b->constraint);
    gboolean takes_empty =
        condition->op <= SV_OP_LE && ranges[condition->first].first >= (condition->op == SV_OP_LT);
    for (guint64 i = 0; i < bins->size && !b->has_ended; i++) {
        load_of(b, sv_domain_value(bins, i));
        test(b, 0, condition->op, condition);
        if (!takes_empty) {
            is_taken(b, sv_domain_value(bins, i));
            apply(b, SV_OP_NOT, 1);
            apply(b, SV_OP_OR, 2);
        }
        emit(b);
    }
}

static void bin_packing(Builder *b) {
    const SvCspPart *condition = get(b, SV_PART_CONDITION),
                    *bins = get(b, SV_PART_LOADS) ? get(b, SV_PART_LOADS) : get(b, SV_PART_LIMITS);
    for (guint i = 0; bins && i < bins->count && !b->has_ended; i++) {
        load_of(b, bins->start + i);
        item(b, bins, i);
        emit_as(b, bins->role == SV_PART_LOADS ? SV_OP_EQ : SV_OP_LE, 2);
    }
    if (bins)
        total_load(b, bins);
    if (condition && !condition->flag)
        each_used_bin(b, condition);
    for (; condition && condition->flag; condition = sv_csp_next_part(b->constraint, condition)) {
        load_of(b, condition->start);
        emit_test(b, condition);
    }
}

static void knapsack(Builder *b) {
    weighted_sum(b, get(b, SV_PART_WEIGHTS));
    emit_test(b, get(b, SV_PART_CONDITION));
    weighted_sum(b, get(b, SV_PART_PROFITS));
    emit_test(b, sv_csp_next_part(b->constraint, get(b, SV_PART_CONDITION)));
}

static void instantiation(Builder *b) {
    for (guint i = 0; i < b->list->count; i++) {
        relate(b, b->list->first + i, SV_OP_EQ, get(b, SV_PART_VALUES)->first + i);
        emit(b);
    }
}

static void clause(Builder *b) {
    for (guint i = 0; i < b->list->count; i++)
        item(b, b->list, i);
    emit_as(b, SV_OP_OR, b->list->count);
}

// An undefined value is not even equal to itself.
static void require_defined(Builder *b) {
    for (guint i = 0; i < b->constraint->term_count; i++) {
        gboolean is_partial = FALSE;
        for (guint n = b->starts[i]; n < b->starts[i + 1]; n++)
            is_partial |=
                b->constraint->nodes[n].op >= SV_OP_DIV && b->constraint->nodes[n].op <= SV_OP_POW;
        if (is_partial) {
            relate(b, i, SV_OP_EQ, i);
            emit(b);
        }
    }
}

gboolean sv_csp_expand_definedness(const SvCspConstraint *constraint, SvCspTakePiece *take,
                                   gpointer data) {
    g_auto(Builder) b = begin(NULL, constraint, take, data);
    require_defined(&b);
    return !b.has_ended;
}

gboolean sv_csp_can_expand(const SvCspConstraint *constraint) {
    return constraint->kind != SV_CSP_CIRCUIT && constraint->kind != SV_CSP_REGULAR;
}

gboolean sv_csp_expand(const SvCspProblem *problem, const SvCspConstraint *constraint,
                       SvCspTakePiece *take, gpointer data) {
    static void (*const ways[SV_CSP_KINDS])(Builder *b) = {[SV_CSP_ALL_DIFFERENT] = all_different,
                                                           [SV_CSP_ALL_EQUAL] = all_equal,
                                                           [SV_CSP_ORDERED] = ordered,
                                                           [SV_CSP_LEX] = lex,
                                                           [SV_CSP_PRECEDENCE] = precedence,
                                                           [SV_CSP_CARDINALITY] = cardinality,
                                                           [SV_CSP_ELEMENT] = element,
                                                           [SV_CSP_CHANNEL] = channel,
                                                           [SV_CSP_N_VALUES] = n_values,
                                                           [SV_CSP_NO_OVERLAP] = no_overlap,
                                                           [SV_CSP_CUMULATIVE] = cumulative,
                                                           [SV_CSP_BIN_PACKING] = bin_packing,
                                                           [SV_CSP_KNAPSACK] = knapsack,
                                                           [SV_CSP_INSTANTIATION] = instantiation,
                                                           [SV_CSP_CLAUSE] = clause};
    g_auto(Builder) b = begin(problem, constraint, take, data);
    if (constraint->kind != SV_CSP_ALL_DIFFERENT)
        require_defined(&b);
    (ways[constraint->kind] ? ways[constraint->kind] : by_value)(&b);
    return !b.has_ended;
}

SvCspConstraint *sv_csp_cost_expression(const SvCspProblem *problem) {
    g_auto(Builder) b = begin(problem, problem->objective, NULL, NULL);
    push_value(&b);
    if (problem->maximises)
        apply(&b, SV_OP_NEG, 1);
    return take_expression(&b);
}

static gboolean add_to_problem(gpointer problem, const SvCspConstraint *piece) {
    sv_csp_add_constraint(problem, sv_csp_constraint_ref(piece));
    return TRUE;
}

SvCspProblem *sv_csp_bounded_problem(const SvCspProblem *problem, gint64 most) {
    SvCspProblem *bounded = sv_csp_problem_copy(problem);
    sv_csp_set_objective(bounded, NULL, FALSE);
    g_auto(Builder) b = begin(problem, problem->objective, add_to_problem, bounded);
    require_defined(&b);
    // A bound on the worst of several terms is a bound on each.
    gboolean is_on_each =
        problem->objective->kind == (problem->maximises ? SV_CSP_MINIMUM : SV_CSP_MAXIMUM);
    for (guint i = 0; i < (is_on_each ? b.list->count : 1); i++) {
        if (is_on_each)
            item(&b, b.list, i);
        else
            push_value(&b);
        constant(&b, problem->maximises ? -most : most);
        emit_as(&b, problem->maximises ? SV_OP_GE : SV_OP_LE, 2);
    }
    return bounded;
}
