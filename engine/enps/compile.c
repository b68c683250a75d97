#include "engine/enps/compile.h"

#include <float.h>

typedef struct {
    GArray *instructions;
    SvEnpsPrecision precision;
    SvEnpsRoutine routine;
    gboolean has_started;
} Emitter;

static SvEnpsConstant constant_of(double value, SvEnpsPrecision precision) {
    SvEnpsConstant constant = {value};
    if (precision == SV_ENPS_SINGLE_PRECISION)
        constant.as_float = (float)value;
    return constant;
}

static void emit(Emitter *emitter, SvEnpsInstruction instruction) {
    g_array_append_val(emitter->instructions, instruction);
}

static gboolean multiplies(const SvEnpsNode *node, SvEnpsOperator one, SvEnpsOperator other) {
    return node->operation == SV_ENPS_MULTIPLY && node->size == 3 &&
           ((node[-2].operation == one && node[-1].operation == other) ||
            (node[-2].operation == other && node[-1].operation == one));
}

// Whether an instruction can take the whole subtree as its operand.
static gboolean is_operand(const SvEnpsNode *node) {
    return node->size == 1 || multiplies(node, SV_ENPS_NUMBER, SV_ENPS_VARIABLE);
}

static SvEnpsInstruction with_operand(const Emitter *emitter, guint8 operation,
                                      const SvEnpsNode *operand) {
    SvEnpsInstruction instruction = {constant_of(1, emitter->precision), 0, operation,
                                     SV_ENPS_FROM_CONSTANT};
    for (const SvEnpsNode *node = operand + 1 - operand->size; node <= operand; node++) {
        if (node->operation == SV_ENPS_NUMBER) {
            instruction.constant = constant_of(node->number, emitter->precision);
        } else if (node->operation == SV_ENPS_VARIABLE) {
            instruction.variable = node->variable;
            instruction.source = SV_ENPS_FROM_VARIABLE;
        }
    }
    return instruction;
}

// FALSE if the subtree is too large to be put in the accumulator at one go.
static gboolean load(Emitter *emitter, const SvEnpsNode *node) {
    SvEnpsRoutine *routine = &emitter->routine;
    if (!emitter->has_started && multiplies(node, SV_ENPS_VARIABLE, SV_ENPS_VARIABLE)) {
        routine->first = node[-2].variable;
        routine->second = node[-1].variable;
    } else if (!is_operand(node)) {
        return FALSE;
    } else if (emitter->has_started || node->operation == SV_ENPS_NUMBER) {
        emit(emitter, with_operand(emitter, SV_ENPS_PUSH, node));
    } else {
        SvEnpsInstruction term = with_operand(emitter, SV_ENPS_PUSH, node);
        routine->first = term.variable;
        routine->factor = term.constant;
    }
    return emitter->has_started = TRUE;
}

// Adding the opposite gives the same bits, by the evaluator's quickest path.
static void turn_into_sum(SvEnpsInstruction *difference, SvEnpsPrecision precision) {
    SvEnpsConstant constant = difference->constant;
    difference->operation = SV_ENPS_ADD;
    difference->constant = constant_of(
        precision == SV_ENPS_DOUBLE ? -constant.as_double : -constant.as_float, precision);
}

static void emit_node(Emitter *emitter, const SvEnpsNode *node) {
    if (load(emitter, node))
        return;
    const SvEnpsNode *left = sv_enps_first_operand(node), *right = sv_enps_last_operand(node);
    // The larger operand goes first, and of two leaves a variable, which needs no instruction.
    gboolean right_first = right->size > left->size || (left->operation == SV_ENPS_NUMBER &&
                                                        right->operation == SV_ENPS_VARIABLE);
    const SvEnpsNode *second = right_first ? left : right;
    emit_node(emitter, right_first ? right : left);
    SvEnpsInstruction instruction = {.operation = node->operation, .source = SV_ENPS_FROM_CONSTANT};
    if (left != right && is_operand(second)) {
        instruction = with_operand(emitter, node->operation, second);
        instruction.operand_first = right_first;
        if (node->operation == SV_ENPS_SUBTRACT && !right_first)
            turn_into_sum(&instruction, emitter->precision);
    } else if (left != right) {
        emit_node(emitter, second);
        instruction.source = SV_ENPS_FROM_STACK;
        instruction.operand_first = !right_first;
    }
    emit(emitter, instruction);
}

static guint32 any_variable_of(const SvEnpsNode *root) {
    SV_ENPS_FOR_VARIABLES (leaf, root)
        return leaf->variable;
    return SV_ENPS_NONE;
}

SvEnpsRoutine sv_enps_compile_formula(const SvEnpsNode *root, SvEnpsPrecision precision,
                                      GArray *instructions) {
    guint32 first = any_variable_of(root);
    Emitter emitter = {instructions,
                       precision,
                       {constant_of(1, precision), first == SV_ENPS_NONE ? 0 : first,
                        SV_ENPS_BY_FACTOR, SV_ENPS_ALWAYS, instructions->len}};
    emit_node(&emitter, root);
    emitter.routine.end = instructions->len;
    return emitter.routine;
}

static void deal_tickets(SvEnpsCode *code, const SvEnpsModel *model) {
    code->draws = g_new0(SvEnpsDraw, model->program_count);
    for (guint32 m = 0; m < model->membrane_count; m++) {
        guint32 begin = model->membranes[m].first_program, tickets = 0;
        guint32 end = begin + model->membranes[m].program_count;
        for (guint32 i = begin; i < end; i++)
            if (model->programs[i].enzyme == SV_ENPS_NONE)
                code->draws[i] = (SvEnpsDraw){m, tickets++};
        for (guint32 i = begin; i < end && tickets > 1; i++) {
            code->draws[i].tickets = tickets;
            if (model->programs[i].enzyme == SV_ENPS_NONE)
                code->routines[i].enzyme = SV_ENPS_WHEN_DRAWN;
        }
    }
}

static void compile_programs(SvEnpsCode *code, const SvEnpsModel *model, SvEnpsRules rules,
                             const SvEnpsNode *condition) {
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(SvEnpsInstruction));
    code->routines = g_new(SvEnpsRoutine, model->program_count + 1);
    for (guint32 i = 0; i < model->program_count; i++) {
        const SvEnpsProgram *program = &model->programs[i];
        const SvEnpsNode *root = &model->nodes[program->production];
        code->routines[i] = sv_enps_compile_formula(root, rules.precision, instructions);
        if (program->enzyme != SV_ENPS_NONE && any_variable_of(root) != SV_ENPS_NONE)
            code->routines[i].enzyme = program->enzyme;
        code->longest_chain = MAX(code->longest_chain, root->size / 2);
    }
    if (condition)
        code->routines[model->program_count] =
            sv_enps_compile_formula(condition, rules.precision, instructions);
    if (rules.method == SV_ENPS_FIRE_ONE_AT_RANDOM)
        deal_tickets(code, model);
    code->instruction_count = instructions->len;
    code->instructions = g_array_steal(instructions, NULL);
}

// What is known of a variable while its update is put together.
typedef struct {
    guint32 consumers, shares;
    guint32 last_consumer; // counted from 1, since a formula may name a variable twice
    gboolean is_always_consumed;
    SvEnpsUpdate *update;
} Tally;

static Tally *tally_variables(const SvEnpsCode *code, const SvEnpsModel *model) {
    Tally *tallies = g_new0(Tally, model->variable_count);
    for (guint32 i = 0; i < model->program_count; i++) {
        const SvEnpsProgram *program = &model->programs[i];
        SV_ENPS_FOR_VARIABLES (leaf, &model->nodes[program->production]) {
            Tally *tally = &tallies[leaf->variable];
            tally->is_always_consumed |= code->routines[i].enzyme == SV_ENPS_ALWAYS;
            tally->consumers += tally->last_consumer != i + 1;
            tally->last_consumer = i + 1;
        }
        for (guint32 s = 0; s < program->share_count; s++)
            tallies[model->shares[program->first_share + s].variable].shares++;
    }
    return tallies;
}

static void lay_out_updates(SvEnpsCode *code, Tally *tallies, SvEnpsPrecision precision) {
    code->updates = g_new(SvEnpsUpdate, code->variable_count);
    for (guint32 v = 0; v < code->variable_count; v++) {
        Tally *tally = &tallies[v];
        if (!tally->consumers && !tally->shares)
            continue;
        guint32 consumers = tally->is_always_consumed ? 1 : MAX(tally->consumers, 1);
        SvEnpsUpdate *update = &code->updates[code->update_count++];
        *update = (SvEnpsUpdate){constant_of(0, precision),
                                 SV_ENPS_IDLE_CELL(code),
                                 tally->is_always_consumed ? SV_ENPS_FIRED_CELL(code)
                                                           : SV_ENPS_IDLE_CELL(code),
                                 v,
                                 code->term_count,
                                 code->term_count + consumers - 1};
        code->term_count = update->end = update->more_shares + MAX(tally->shares, 1) - 1;
        code->longest_chain = MAX(code->longest_chain, update->end - update->more_consumers);
        *tally = (Tally){.is_always_consumed = tally->is_always_consumed, .update = update};
    }
    code->terms = g_new0(SvEnpsTerm, code->term_count);
}

static void compile_updates(SvEnpsCode *code, const SvEnpsModel *model, SvEnpsPrecision precision) {
    g_autofree Tally *tallies = tally_variables(code, model);
    lay_out_updates(code, tallies, precision);
    for (guint32 i = 0; i < model->program_count; i++) {
        const SvEnpsProgram *program = &model->programs[i];
        guint32 product = code->variable_count + i;
        SV_ENPS_FOR_VARIABLES (leaf, &model->nodes[program->production]) {
            Tally *tally = &tallies[leaf->variable];
            if (tally->is_always_consumed || tally->last_consumer == i + 1)
                continue;
            tally->last_consumer = i + 1;
            if (tally->consumers++ == 0)
                tally->update->consumer = product;
            else
                code->terms[tally->update->more_consumers + tally->consumers - 2].product = product;
        }
        double total = sv_enps_model_share_total(model, program);
        for (guint32 s = 0; s < program->share_count; s++) {
            const SvEnpsShare *share = &model->shares[program->first_share + s];
            Tally *tally = &tallies[share->variable];
            SvEnpsTerm term = {constant_of(share->coefficient / total, precision), product};
            if (tally->shares++ == 0) {
                tally->update->fraction = term.fraction;
                tally->update->product = product;
            } else {
                code->terms[tally->update->more_shares + tally->shares - 2] = term;
            }
        }
    }
}

gboolean sv_enps_holds(SvEnpsPrecision precision, const double *values, gsize count,
                       GError **error) {
    for (gsize i = 0; i < count && precision == SV_ENPS_SINGLE_PRECISION; i++)
        if (fabs(values[i]) > FLT_MAX)
            return sv_fail(error, SV_ERROR_LIMIT, "%g is too large for single precision",
                           values[i]);
    return TRUE;
}

static gboolean holds_formula(SvEnpsPrecision precision, const SvEnpsNode *root, GError **error) {
    for (const SvEnpsNode *node = root + 1 - root->size; node <= root; node++)
        if (node->operation == SV_ENPS_NUMBER && !sv_enps_holds(precision, &node->number, 1, error))
            return FALSE;
    return TRUE;
}

SvEnpsCode *sv_enps_compile(const SvEnpsModel *model, SvEnpsRules rules,
                            const SvEnpsNode *condition, GError **error) {
    for (guint32 i = 0; i < model->program_count && rules.precision != SV_ENPS_DOUBLE; i++) {
        if (!holds_formula(rules.precision, &model->nodes[model->programs[i].production], error)) {
            sv_error_move(error, model->programs[i].place);
            return NULL;
        }
    }
    if (condition && !holds_formula(rules.precision, condition, error))
        return NULL;
    SvEnpsCode *code = g_new(SvEnpsCode, 1);
    *code = (SvEnpsCode){.variable_count = model->variable_count,
                         .program_count = model->program_count,
                         .is_single = rules.precision == SV_ENPS_SINGLE_PRECISION,
                         .has_condition = condition != NULL};
    compile_programs(code, model, rules, condition);
    compile_updates(code, model, rules.precision);
    return code;
}

void sv_enps_code_free(SvEnpsCode *code) {
    g_free(code->routines);
    g_free(code->instructions);
    g_free(code->updates);
    g_free(code->terms);
    g_free(code->draws);
    g_free(code);
}

const char *sv_enps_fault_text(SvEnpsFault fault) {
    static const char *const texts[] = {NULL, "division by zero",
                                        "a function has no value for its argument", "overflow"};
    return texts[fault];
}

GError *sv_enps_explain_fault(const SvEnpsModel *model, SvEnpsHalt halt) {
    SvEnpsStage stage = SV_ENPS_HALT_STAGE(halt);
    guint32 program = SV_ENPS_HALT_PROGRAM(halt);
    gboolean in_program = stage != SV_ENPS_IN_CONDITION;
    g_autofree char *where =
        in_program ? sv_enps_model_name_program(model, program) : g_strdup("the stop condition");
    GError *error = NULL;
    sv_error_set(&error, SV_ERROR_INPUT, in_program ? model->programs[program].place : (SvPlace){},
                 "step %" G_GUINT64_FORMAT ", %s: %s%s", SV_ENPS_HALT_STEP(halt), where,
                 sv_enps_fault_text(SV_ENPS_HALT_FAULT(halt)),
                 stage == SV_ENPS_IN_SHARE ? " on adding its share" : "");
    return error;
}
