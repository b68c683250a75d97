#include "engine/csp/check_globals.h"

typedef struct {
    const gint64 *at;
    guint count, width;
    SvCspPart part;
    const SvCspPart *given; // NULL for a part that is absent
} Values;

typedef struct {
    const SvCspConstraint *constraint;
    const gint64 *terms;
    Values list;
} Case;

static Values values_of(const Case *c, const SvCspPart *part) {
    return part ? (Values){c->terms + part->first, part->count, part->width, *part, part}
                : (Values){c->terms};
}

static Values get(const Case *c, SvCspRole role) {
    return values_of(c, sv_csp_part(c->constraint, role));
}

static Values next(const Case *c, Values values) {
    return values_of(c, values.given ? sv_csp_next_part(c->constraint, values.given) : NULL);
}

// The count, when the value is absent.
static guint position(Values values, gint64 wanted) {
    guint i = 0;
    while (i < values.count && values.at[i] != wanted)
        i++;
    return i;
}

static gboolean has(Values values, gint64 wanted) {
    return position(values, wanted) < values.count;
}

static gboolean compare(SvCspOperator op, gint64 a, gint64 b) {
    switch (op) {
    case SV_OP_LT: return a < b;
    case SV_OP_LE: return a <= b;
    case SV_OP_GT: return a > b;
    case SV_OP_GE: return a >= b;
    case SV_OP_EQ: return a == b;
    default: return a != b;
    }
}

static gboolean meets(Values condition, gint64 value) {
    SvCspOperator op = condition.part.op;
    if (op != SV_OP_IN && op != SV_OP_NOTIN)
        return compare(op, value, *condition.at);
    gboolean is_in = FALSE;
    for (guint i = 0; i < condition.count; i += 2)
        is_in |= condition.at[i] <= value && value <= condition.at[i + 1];
    return is_in == (op == SV_OP_IN);
}

static gint64 weighted_sum(Values list, Values weights) {
    gint64 sum = 0;
    for (guint i = 0; i < list.count; i++)
        sum += list.at[i] * (weights.given ? weights.at[i] : 1);
    return sum;
}

static gint64 count_among(Values list, Values wanted) {
    gint64 count = 0;
    for (guint i = 0; i < list.count; i++)
        count += has(wanted, list.at[i]);
    return count;
}

static gint64 count_distinct(Values list, Values except) {
    gint64 count = 0;
    for (guint i = 0; i < list.count; i++)
        count += position(list, list.at[i]) == i && !has(except, list.at[i]);
    return count;
}

static gint64 value_of(const Case *c) {
    SvCspKind kind = c->constraint->kind;
    if (kind == SV_CSP_SUM)
        return weighted_sum(c->list, get(c, SV_PART_COEFFS));
    if (kind == SV_CSP_OCCURRENCES)
        return count_among(c->list, get(c, SV_PART_VALUES));
    if (kind == SV_CSP_N_VALUES)
        return count_distinct(c->list, get(c, SV_PART_EXCEPT));
    gint64 best = kind == SV_CSP_MINIMUM ? G_MAXINT64 : G_MININT64;
    for (guint i = 0; i < c->list.count; i++)
        best = kind == SV_CSP_MINIMUM ? MIN(best, c->list.at[i]) : MAX(best, c->list.at[i]);
    return best;
}

static gboolean holds_by_value(const Case *c) {
    return meets(get(c, SV_PART_CONDITION), value_of(c));
}

static gboolean all_equal(const Case *c) {
    return count_distinct(c->list, get(c, SV_PART_EXCEPT)) <= 1;
}

static gboolean ordered(const Case *c) {
    Values lengths = get(c, SV_PART_LENGTHS);
    for (guint i = 1; i < c->list.count; i++)
        if (!compare(get(c, SV_PART_OPERATOR).part.op,
                     c->list.at[i - 1] + (lengths.given ? lengths.at[i - 1] : 0), c->list.at[i]))
            return FALSE;
    return TRUE;
}

static gboolean in_lex_order(const Case *c, const gint64 *a, const gint64 *b, gsize count,
                             gsize stride) {
    gsize i = 0;
    while (i + 1 < count && a[i * stride] == b[i * stride])
        i++;
    return compare(get(c, SV_PART_OPERATOR).part.op, a[i * stride], b[i * stride]);
}

static gboolean lex(const Case *c) {
    Values matrix = get(c, SV_PART_MATRIX);
    gboolean holds = TRUE;
    for (Values list = c->list; list.given && next(c, list).given; list = next(c, list))
        holds &= in_lex_order(c, list.at, next(c, list).at, list.count, 1);
    for (guint row = matrix.width; row < matrix.count; row += matrix.width)
        holds &= in_lex_order(c, matrix.at + row - matrix.width, matrix.at + row, matrix.width, 1);
    for (guint column = 1; column < matrix.width; column++)
        holds &= in_lex_order(c, matrix.at + column - 1, matrix.at + column,
                              matrix.count / matrix.width, matrix.width);
    return holds;
}

static gboolean precedence(const Case *c) {
    Values values = get(c, SV_PART_VALUES);
    for (guint i = 1; i < values.count; i++)
        if (has(c->list, values.at[i]) &&
            position(c->list, values.at[i - 1]) >= position(c->list, values.at[i]))
            return FALSE;
    return !values.part.flag || count_among(values, c->list) == values.count;
}

static gboolean cardinality(const Case *c) {
    Values values = get(c, SV_PART_VALUES), occurs = get(c, SV_PART_OCCURS);
    for (gsize i = 0; i < values.count; i++) {
        gint64 count = count_among(c->list, (Values){values.at + i, 1});
        if (count < occurs.at[2 * i] || count > occurs.at[2 * i + 1])
            return FALSE;
    }
    return !values.part.flag || count_among(c->list, values) == c->list.count;
}

static gboolean element(const Case *c) {
    Values index = get(c, SV_PART_INDEX), condition = get(c, SV_PART_CONDITION),
           cells = c->list.given ? c->list : get(c, SV_PART_MATRIX);
    for (guint i = 0; i < cells.count; i++) {
        gboolean is_picked =
            !index.given || (index.at[0] == cells.part.start + i / MAX(cells.width, 1) &&
                             (index.count == 1 ||
                              index.at[1] == cells.part.column_start + i % MAX(cells.width, 1)));
        if (is_picked && meets(condition, cells.at[i]))
            return TRUE;
    }
    return FALSE;
}

static gboolean channel(const Case *c) {
    Values list = c->list, value = get(c, SV_PART_VALUE),
           other = next(c, list).given ? next(c, list) : list;
    for (guint i = 0; i < list.count; i++) {
        guint64 j = list.at[i] - other.part.start;
        if (value.given ? (list.at[i] == 1) != (*value.at == list.part.start + i)
                        : j >= other.count || other.at[j] != list.part.start + i)
            return FALSE;
    }
    return !value.given || has(list, 1);
}

static gboolean no_overlap(const Case *c) {
    Values origins = get(c, SV_PART_ORIGINS), lengths = get(c, SV_PART_LENGTHS);
    for (guint a = 0; a < origins.count; a += origins.width) {
        for (guint b = 0; b < a; b += origins.width) {
            gboolean is_apart = FALSE;
            for (guint d = 0; d < origins.width; d++)
                is_apart |= origins.at[a + d] + lengths.at[a + d] <= origins.at[b + d] ||
                            origins.at[b + d] + lengths.at[b + d] <= origins.at[a + d] ||
                            (!origins.part.flag && (!lengths.at[a + d] || !lengths.at[b + d]));
            if (!is_apart)
                return FALSE;
        }
    }
    return TRUE;
}

// Heights are never negative, so the load peaks where a task starts.
static gboolean cumulative(const Case *c) {
    Values origins = get(c, SV_PART_ORIGINS), lengths = get(c, SV_PART_LENGTHS),
           heights = get(c, SV_PART_HEIGHTS), ends = get(c, SV_PART_ENDS);
    gint64 peak = 0;
    for (guint i = 0; i < origins.count; i++) {
        gint64 load = 0, time = origins.at[i];
        for (guint j = 0; j < origins.count; j++)
            load +=
                origins.at[j] <= time && time < origins.at[j] + lengths.at[j] ? heights.at[j] : 0;
        peak = MAX(peak, load);
        if (ends.given && ends.at[i] != time + lengths.at[i])
            return FALSE;
    }
    return meets(get(c, SV_PART_CONDITION), peak);
}

static gint64 load_of(const Case *c, gint64 bin) {
    Values sizes = get(c, SV_PART_SIZES);
    gint64 load = 0;
    for (guint i = 0; i < sizes.count; i++)
        load += c->list.at[i] == bin ? sizes.at[i] : 0;
    return load;
}

// One condition for all bins holds for those that are used.
static gboolean bin_packing(const Case *c) {
    Values condition = get(c, SV_PART_CONDITION), limits = get(c, SV_PART_LIMITS),
           loads = get(c, SV_PART_LOADS);
    gboolean holds = TRUE;
    for (guint i = 0; i < limits.count; i++)
        holds &= load_of(c, limits.part.start + i) <= limits.at[i];
    for (guint i = 0; i < loads.count; i++)
        holds &= load_of(c, loads.part.start + i) == loads.at[i];
    for (guint i = 0; condition.given && !condition.part.flag && i < c->list.count; i++)
        holds &= meets(condition, load_of(c, c->list.at[i]));
    for (; condition.given && condition.part.flag; condition = next(c, condition))
        holds &= meets(condition, load_of(c, condition.part.start));
    return holds;
}

static gboolean knapsack(const Case *c) {
    Values first = get(c, SV_PART_CONDITION);
    return meets(first, weighted_sum(c->list, get(c, SV_PART_WEIGHTS))) &&
           meets(next(c, first), weighted_sum(c->list, get(c, SV_PART_PROFITS)));
}

static gboolean circuit(const Case *c) {
    Values list = c->list, size = get(c, SV_PART_SIZE);
    guint members = 0, some = 0, length = 0;
    for (guint i = 0; i < list.count; i++) {
        if ((guint64)(list.at[i] - list.part.start) >= list.count)
            return FALSE;
        some = list.at[i] == list.part.start + i ? some : i;
        members += list.at[i] != list.part.start + i;
    }
    guint at = some;
    do
        at = list.at[at] - list.part.start;
    while (++length <= members && at != some);
    return members > 0 && length == members && (!size.given || *size.at == members);
}

static gboolean instantiation(const Case *c) {
    return memcmp(c->list.at, get(c, SV_PART_VALUES).at, c->list.count * sizeof(gint64)) == 0;
}

static gboolean clause(const Case *c) {
    return count_among(c->list, (Values){&(gint64){}, 1}) < c->list.count;
}

static gboolean regular(const Case *c) {
    const SvCspTable *moves = c->constraint->table;
    g_autoptr(GHashTable) states = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_hash_table_add(states, (gpointer)get(c, SV_PART_START).at);
    for (guint i = 0; i < c->list.count; i++) {
        g_autoptr(GHashTable) before = states;
        states = g_hash_table_new(g_int64_hash, g_int64_equal);
        for (const gint64 *move = moves->values; move < moves->values + 3 * moves->rows; move += 3)
            if (move[1] == c->list.at[i] && g_hash_table_contains(before, move))
                g_hash_table_add(states, (gpointer)(move + 2));
    }
    Values finals = get(c, SV_PART_FINAL);
    for (guint i = 0; i < finals.count; i++)
        if (g_hash_table_contains(states, finals.at + i))
            return TRUE;
    return FALSE;
}

static Case case_of(const SvCspConstraint *constraint, const gint64 *terms) {
    Case c = {constraint, terms};
    c.list = get(&c, SV_PART_LIST);
    return c;
}

gint64 sv_csp_global_value(const SvCspConstraint *constraint, const gint64 *terms) {
    Case c = case_of(constraint, terms);
    return value_of(&c);
}

gboolean sv_csp_global_holds(const SvCspConstraint *constraint, const gint64 *terms) {
    static gboolean (*const meanings[SV_CSP_KINDS])(const Case *c) = {
        [SV_CSP_ALL_EQUAL] = all_equal,
        [SV_CSP_ORDERED] = ordered,
        [SV_CSP_LEX] = lex,
        [SV_CSP_PRECEDENCE] = precedence,
        [SV_CSP_CARDINALITY] = cardinality,
        [SV_CSP_ELEMENT] = element,
        [SV_CSP_CHANNEL] = channel,
        [SV_CSP_NO_OVERLAP] = no_overlap,
        [SV_CSP_CUMULATIVE] = cumulative,
        [SV_CSP_BIN_PACKING] = bin_packing,
        [SV_CSP_KNAPSACK] = knapsack,
        [SV_CSP_CIRCUIT] = circuit,
        [SV_CSP_INSTANTIATION] = instantiation,
        [SV_CSP_CLAUSE] = clause,
        [SV_CSP_REGULAR] = regular};
    Case c = case_of(constraint, terms);
    return (meanings[constraint->kind] ? meanings[constraint->kind] : holds_by_value)(&c);
}
