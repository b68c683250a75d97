// Linear sums, and the cheapest constraint that says each test of one.
#include "engine/csp/flat/builder.h"

#include "engine/csp/ranges.h"

// An equation in two or three variables is worth a table up to so many solutions. One with larger
// factors leaves more gaps.
enum {
    MOST_CASES = 1 << 20,
    MOST_UNIT_ROWS = 400,
    MOST_SCALED_ROWS = 1 << 12,
    MOST_PAIR_CASES = 1 << 18
};

static SvTerm *terms_of(const SvSum *sum) {
    return (SvTerm *)sum->terms->data;
}

void sv_sum_add(SvFlattener *f, SvSum *sum, guint32 variable, gint64 factor) {
    if (sv_flat_domain(f, variable)->size == 1) {
        sum->constant += factor * sv_flat_domain(f, variable)->low;
        return;
    }
    // Sums are compared as bytes, so the padding must be clear.
    SvTerm term;
    memset(&term, 0, sizeof term);
    term.variable = variable;
    term.factor = factor;
    g_array_append_val(sum->terms, term);
}

void sv_sum_add_truth(SvFlattener *f, SvSum *sum, SvLiteral literal, gint64 factor) {
    literal = sv_flat_literal(f, literal.variable, literal.test, literal.value);
    const SvFlatDomain *domain = sv_flat_domain(f, literal.variable);
    if (sv_is_never(literal))
        return;
    if (sv_is_always(literal) || literal.test == SV_TEST_NE || literal.test == SV_TEST_LE) {
        sum->constant += factor;
        sv_sum_add_truth(f, sum, sv_negation(literal), -factor);
    } else if (domain->low == 0 && domain->high == 1) {
        sv_sum_add(f, sum, literal.variable, factor);
    } else {
        gboolean is_new;
        SvLiteral *truth = sv_flat_memo(f, 't', &literal, sizeof literal, NULL, 0, &is_new);
        if (is_new) {
            sv_flat_equate_any(f, *truth = sv_flat_add_truth(f), &literal, 1);
            sv_flat_variable(f->flat, truth->variable)->owner = literal.variable;
        }
        sv_sum_add(f, sum, truth->variable, factor);
    }
}

static int compare_terms(gconstpointer one, gconstpointer other) {
    guint32 a = ((const SvTerm *)one)->variable, b = ((const SvTerm *)other)->variable;
    return (a > b) - (a < b);
}

void sv_sum_tidy(SvSum *sum) {
    g_array_sort(sum->terms, compare_terms);
    SvTerm *terms = terms_of(sum);
    guint kept = 0;
    for (guint i = 0; i < sum->terms->len; i++) {
        if (kept && terms[kept - 1].variable == terms[i].variable)
            terms[kept - 1].factor += terms[i].factor;
        else
            memmove(&terms[kept++], &terms[i], sizeof *terms);
        kept -= terms[kept - 1].factor == 0;
    }
    g_array_set_size(sum->terms, kept);
}

static void negate(SvSum *sum) {
    for (guint i = 0; i < sum->terms->len; i++)
        terms_of(sum)[i].factor *= -1;
    sum->constant *= -1;
}

static SvRange range_of(const SvFlattener *f, const SvSum *sum) {
    SvRange range = {sum->constant, sum->constant};
    for (guint i = 0; i < sum->terms->len; i++) {
        SvTerm term = terms_of(sum)[i];
        const SvFlatDomain *domain = sv_flat_domain(f, term.variable);
        range.first += term.factor * (term.factor > 0 ? domain->low : domain->high);
        range.last += term.factor * (term.factor > 0 ? domain->high : domain->low);
    }
    return range;
}

static gint64 common_factor(const SvSum *sum) {
    gint64 factor = 0;
    for (guint i = 0; i < sum->terms->len && factor != 1; i++) {
        for (gint64 other = ABS(terms_of(sum)[i].factor), rest; other; other = rest) {
            rest = factor % other;
            factor = other;
        }
    }
    return MAX(factor, 1);
}

// Gives the sum its simplest form, with a test other than SV_TEST_GE. TRUE when one literal says as
// much.
static gboolean reduce(const SvFlattener *f, SvSum *sum, SvTest *test, SvLiteral *literal) {
    sv_sum_tidy(sum);
    if (*test == SV_TEST_GE ||
        (*test != SV_TEST_LE && sum->terms->len && terms_of(sum)->factor < 0))
        negate(sum);
    *test = MIN(*test, SV_TEST_LE);
    SvRange range = range_of(f, sum);
    gint64 factor = common_factor(sum), rest = sum->constant % factor;
    gboolean is_le = *test == SV_TEST_LE;
    if (range.first > 0 || range.last < is_le || (!is_le && rest) || !sum->terms->len) {
        gboolean holds =
            is_le ? range.last <= 0 : (!sum->terms->len && !sum->constant) == (*test == SV_TEST_EQ);
        *literal = holds ? SV_ALWAYS : SV_NEVER;
        return TRUE;
    }
    for (guint i = 0; i < sum->terms->len; i++)
        terms_of(sum)[i].factor /= factor;
    sum->constant = sum->constant / factor + (rest > 0);
    SvTerm first = *terms_of(sum);
    if (sum->terms->len == 1)
        *literal = sv_flat_literal(f, first.variable, first.factor < 0 ? SV_TEST_GE : *test,
                                   -sum->constant * first.factor);
    return sum->terms->len == 1;
}

// As when at least one of some truths must hold: the sum is too large only with every term at its
// greatest.
static gboolean post_as_clause(SvFlattener *f, const SvSum *sum, SvLiteral condition) {
    gint64 excess = range_of(f, sum).last;
    g_autofree SvLiteral *literals = g_new(SvLiteral, sum->terms->len + 1);
    for (guint i = 0; i < sum->terms->len; i++) {
        SvTerm term = terms_of(sum)[i];
        if (ABS(term.factor) < excess)
            return FALSE;
        literals[i] = (SvLiteral){term.variable, SV_TEST_NE,
                                  term.factor > 0 ? sv_flat_domain(f, term.variable)->high
                                                  : sv_flat_domain(f, term.variable)->low};
    }
    literals[sum->terms->len] = sv_negation(condition);
    sv_flat_clause(f, literals, sum->terms->len + 1);
    return TRUE;
}

static gboolean post_as_table(SvFlattener *f, const SvSum *sum) {
    guint count = sum->terms->len;
    guint64 cases = 1, largest = 1;
    gboolean is_scaled = FALSE;
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    for (guint i = 0; i < count; i++) {
        SvTerm term = terms_of(sum)[i];
        guint64 size = MIN(sv_flat_domain(f, term.variable)->size, MOST_CASES);
        cases *= size;
        largest = MAX(largest, size);
        is_scaled |= ABS(term.factor) > 1;
        g_array_append_vals(nodes,
                            (SvCspNode[]){{SV_OP_VARIABLE, 0, term.variable},
                                          {SV_OP_CONSTANT, 0, term.factor},
                                          {SV_OP_MUL, 2}},
                            3);
    }
    g_array_append_vals(
        nodes,
        (SvCspNode[]){{SV_OP_ADD, count}, {SV_OP_CONSTANT, 0, -sum->constant}, {SV_OP_EQ, 2}}, 3);
    guint32 most_rows = is_scaled ? MOST_SCALED_ROWS : MOST_UNIT_ROWS;
    return cases / largest <= most_rows && (count == 2 || largest > 3) &&
           sv_flat_tabulate(f, (SvCspNode *)nodes->data, nodes->len,
                            count == 2 ? MOST_PAIR_CASES : MOST_CASES, most_rows);
}

static gboolean post_as_difference(SvFlattener *f, const SvSum *sum) {
    const SvTerm *terms = terms_of(sum);
    if (sum->terms->len != 2 || terms[0].factor != 1 || terms[1].factor != -1 ||
        MAX(sv_flat_domain(f, terms[0].variable)->size,
            sv_flat_domain(f, terms[1].variable)->size) > SV_FLAT_MOST_TRACKED)
        return FALSE;
    sv_flat_variable(f->flat, terms[0].variable)->needs_values =
        sv_flat_variable(f->flat, terms[1].variable)->needs_values = TRUE;
    sv_flat_post(f, (SvFlatConstraint){SV_FLAT_DIFFERENT, 2,
                                       (guint32[]){terms[0].variable, terms[1].variable},
                                       (gint64[]){sum->constant, 0}});
    return TRUE;
}

void sv_sum_post(SvFlattener *f, SvSum *sum, SvTest test, SvLiteral condition) {
    SvLiteral literal;
    condition = sv_flat_literal(f, condition.variable, condition.test, condition.value);
    if (sv_is_never(condition))
        return;
    if (reduce(f, sum, &test, &literal)) {
        sv_flat_imply(f, condition, literal);
        return;
    }
    guint count = sum->terms->len;
    if (test == SV_TEST_LE ? post_as_clause(f, sum, condition)
                           : sv_is_always(condition) && count <= 3 &&
                                 (test == SV_TEST_EQ ? post_as_table : post_as_difference)(f, sum))
        return;
    g_autofree guint32 *variables = g_new(guint32, count);
    g_autofree gint64 *factors = g_new(gint64, count);
    for (guint i = 0; i < count; i++) {
        variables[i] = terms_of(sum)[i].variable;
        factors[i] = terms_of(sum)[i].factor;
        sv_flat_variable(f->flat, variables[i])->needs_values |=
            test == SV_TEST_NE && sv_flat_domain(f, variables[i])->size <= SV_FLAT_MOST_TRACKED;
    }
    sv_flat_post(f, (SvFlatConstraint){SV_FLAT_LINEAR, count, variables, factors, -sum->constant,
                                       test, condition});
}

void sv_sum_equate(SvFlattener *f, SvSum *sum, SvTest test, SvLiteral result) {
    g_auto(SvSum) opposite = {g_array_copy(sum->terms),
                              sum->constant - (test == SV_TEST_LE) + (test == SV_TEST_GE)};
    sv_sum_post(f, sum, test, result);
    sv_sum_post(f, &opposite, test ^ 1, sv_negation(result));
}

SvLiteral sv_sum_literal(SvFlattener *f, SvSum *sum, SvTest test) {
    SvLiteral literal;
    if (reduce(f, sum, &test, &literal))
        return literal;
    // A test and its opposite share one variable.
    gboolean is_opposite = test == SV_TEST_NE || terms_of(sum)->factor < 0, is_new;
    if (is_opposite && test == SV_TEST_LE) {
        negate(sum);
        sum->constant++;
    }
    test = test == SV_TEST_LE ? test : SV_TEST_EQ;
    SvLiteral *truth = sv_flat_memo(f, (char)('0' + test), &sum->constant, sizeof sum->constant,
                                    terms_of(sum), sum->terms->len * sizeof(SvTerm), &is_new);
    if (is_new) {
        sv_sum_equate(f, sum, test, *truth = sv_flat_add_truth(f));
        sv_flat_variable(f->flat, truth->variable)->is_decision = TRUE;
    }
    return is_opposite ? sv_negation(*truth) : *truth;
}

guint32 sv_sum_variable(SvFlattener *f, SvSum *sum) {
    sv_sum_tidy(sum);
    if (!sum->terms->len)
        return sv_flat_constant(f, sum->constant);
    if (sum->terms->len == 1 && terms_of(sum)->factor == 1 && !sum->constant)
        return terms_of(sum)->variable;
    gboolean is_new;
    guint32 *variable = sv_flat_memo(f, 's', &sum->constant, sizeof sum->constant, terms_of(sum),
                                     sum->terms->len * sizeof(SvTerm), &is_new);
    if (is_new) {
        *variable = sv_flat_add_range(f, range_of(f, sum));
        if (sum->terms->len == 1)
            sv_flat_variable(f->flat, *variable)->owner =
                sv_flat_variable(f->flat, terms_of(sum)->variable)->owner;
        sv_sum_add(f, sum, *variable, -1);
        sv_sum_post(f, sum, SV_TEST_EQ, SV_ALWAYS);
    }
    return *variable;
}
