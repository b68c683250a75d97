// Which parts each global constraint has, and how long they must be.
#include "engine/csp/readers.h"

#define HAS(role) (1u << SV_PART_##role)
#define VALUED (HAS(LIST) | HAS(CONDITION))

// Of `either`, exactly one is needed.
static const struct {
    guint needed, optional, either, repeated;
} shapes[SV_CSP_KINDS] = {
    [SV_CSP_ALL_EQUAL] = {HAS(LIST), HAS(EXCEPT)},
    [SV_CSP_ORDERED] = {HAS(LIST) | HAS(OPERATOR), HAS(LENGTHS)},
    [SV_CSP_LEX] = {HAS(OPERATOR), 0, HAS(LIST) | HAS(MATRIX), HAS(LIST)},
    [SV_CSP_PRECEDENCE] = {HAS(LIST) | HAS(VALUES)},
    [SV_CSP_SUM] = {VALUED, HAS(COEFFS)},
    [SV_CSP_OCCURRENCES] = {VALUED | HAS(VALUES)},
    [SV_CSP_N_VALUES] = {VALUED, HAS(EXCEPT)},
    [SV_CSP_CARDINALITY] = {HAS(LIST) | HAS(VALUES) | HAS(OCCURS)},
    [SV_CSP_MINIMUM] = {VALUED},
    [SV_CSP_MAXIMUM] = {VALUED},
    [SV_CSP_ELEMENT] = {HAS(CONDITION), HAS(INDEX), HAS(LIST) | HAS(MATRIX)},
    [SV_CSP_CHANNEL] = {HAS(LIST), HAS(VALUE), 0, HAS(LIST)},
    [SV_CSP_NO_OVERLAP] = {HAS(ORIGINS) | HAS(LENGTHS)},
    [SV_CSP_CUMULATIVE] = {HAS(ORIGINS) | HAS(LENGTHS) | HAS(HEIGHTS) | HAS(CONDITION), HAS(ENDS)},
    [SV_CSP_BIN_PACKING] = {HAS(LIST) | HAS(SIZES), 0, HAS(CONDITION) | HAS(LIMITS) | HAS(LOADS),
                            HAS(CONDITION)},
    [SV_CSP_KNAPSACK] = {VALUED | HAS(WEIGHTS) | HAS(PROFITS), 0, 0, HAS(CONDITION)},
    [SV_CSP_CIRCUIT] = {HAS(LIST), HAS(SIZE)},
    [SV_CSP_INSTANTIATION] = {HAS(LIST) | HAS(VALUES)},
    [SV_CSP_CLAUSE] = {HAS(LIST)},
    [SV_CSP_REGULAR] = {HAS(LIST) | HAS(START) | HAS(FINAL)},
};

static guint count_in(const SvCspConstraint *constraint, SvCspRole role) {
    const SvCspPart *part = sv_csp_part(constraint, role);
    return part ? part->count : 0;
}

static guint wanted_count(const SvCspConstraint *constraint, const SvCspPart *part) {
    SvCspKind kind = constraint->kind;
    guint listed = count_in(constraint, SV_PART_LIST),
          tasks = count_in(constraint, SV_PART_ORIGINS);
    gboolean needs_some = kind == SV_CSP_LEX || kind == SV_CSP_MINIMUM || kind == SV_CSP_MAXIMUM;
    switch (part->role) {
    case SV_PART_LIST:
        return MAX(kind == SV_CSP_CHANNEL ? MAX(listed, part->count) : listed, (guint)needs_some);
    case SV_PART_COEFFS:
    case SV_PART_SIZES:
    case SV_PART_WEIGHTS:
    case SV_PART_PROFITS: return listed;
    case SV_PART_VALUES: return kind == SV_CSP_INSTANTIATION ? listed : part->count;
    case SV_PART_OCCURS: return 2 * count_in(constraint, SV_PART_VALUES);
    case SV_PART_LENGTHS: return kind == SV_CSP_ORDERED ? MAX(listed, 1) - 1 : tasks;
    case SV_PART_ENDS:
    case SV_PART_HEIGHTS: return tasks;
    case SV_PART_INDEX: return sv_csp_part(constraint, SV_PART_MATRIX) ? 2 : 1;
    case SV_PART_VALUE:
    case SV_PART_SIZE:
    case SV_PART_START: return 1;
    case SV_PART_CONDITION:
        return part->op == SV_OP_IN || part->op == SV_OP_NOTIN ? part->count : 1;
    default: return part->count;
    }
}

static guint count_parts(const SvCspConstraint *constraint, SvCspRole role) {
    guint count = 0;
    for (guint i = 0; i < constraint->part_count; i++)
        count += constraint->parts[i].role == role;
    return count;
}

// What the table cannot say, or NULL.
static const char *particular_fault(const SvCspConstraint *c) {
    const SvCspPart *condition = sv_csp_part(c, SV_PART_CONDITION),
                    *origins = sv_csp_part(c, SV_PART_ORIGINS);
    switch (c->kind) {
    case SV_CSP_ELEMENT:
        return sv_csp_part(c, SV_PART_MATRIX) && !sv_csp_part(c, SV_PART_INDEX)
                   ? "needs an <index> for its matrix"
                   : NULL;
    case SV_CSP_CHANNEL:
        return c->part_count > 2 ? "takes one list, two lists, or a list and a value" : NULL;
    case SV_CSP_NO_OVERLAP:
        return origins->width != sv_csp_part(c, SV_PART_LENGTHS)->width
                   ? "needs a length for each dimension"
                   : NULL;
    case SV_CSP_CUMULATIVE:
        return condition->op > SV_OP_LE ? "is only supported with the conditions lt and le" : NULL;
    case SV_CSP_BIN_PACKING:
        return condition && !condition->flag && sv_csp_next_part(c, condition)
                   ? "takes one <condition>"
                   : NULL;
    case SV_CSP_KNAPSACK:
        return count_parts(c, SV_PART_CONDITION) != 2 ? "needs two conditions" : NULL;
    default: return NULL;
    }
}

gboolean sv_csp_check_parts(const SvCspConstraint *constraint, GError **error) {
    const char *name = sv_csp_kind_name(constraint->kind);
    SvPlace place = constraint->place;
    guint seen = 0, needed = shapes[constraint->kind].needed,
          either = shapes[constraint->kind].either;
    for (const SvCspPart *part = constraint->parts;
         part < constraint->parts + constraint->part_count; seen |= 1u << part++->role) {
        const char *role = sv_csp_role_name(part->role);
        guint bit = 1u << part->role, each = part->role == SV_PART_OCCURS ? 2 : 1;
        if (!(bit & (needed | either | shapes[constraint->kind].optional)))
            return sv_fail_at(error, SV_ERROR_UNSUPPORTED, place, "<%s> in <%s> is not supported",
                              role, name);
        if (bit & seen & ~shapes[constraint->kind].repeated)
            return sv_fail_at(error, SV_ERROR_UNSUPPORTED, place,
                              "more than one <%s> in <%s> is not supported", role, name);
        if (part->count != wanted_count(constraint, part))
            return sv_fail_at(error, SV_ERROR_INPUT, place,
                              "<%s> in <%s> has %u items, and should have %u", role, name,
                              part->count / each, wanted_count(constraint, part) / each);
    }
    guint missing = (needed & ~seen) | (either & seen ? 0 : either);
    if (missing)
        return sv_fail_at(error, SV_ERROR_INPUT, place, "<%s> needs <%s>", name,
                          sv_csp_role_name(sv_lowest_bit64(missing)));
    const char *fault = sv_popcount32(either & seen) > 1 ? "has parts that do not go together"
                                                         : particular_fault(constraint);
    return !fault || sv_fail_at(error, SV_ERROR_INPUT, place, "<%s> %s", name, fault);
}
