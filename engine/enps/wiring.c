#include "engine/enps/wiring.h"

typedef struct {
    GArray *instructions, *routines, *variables;
} Tables;

static void add_routine(Tables *tables, const SvEnpsNode *root) {
    SvEnpsRoutine routine = sv_enps_compile_formula(root, SV_ENPS_DOUBLE, tables->instructions);
    g_array_append_val(tables->routines, routine);
}

// As one instruction, which a change in mid-run can overwrite.
static void add_constant(Tables *tables, double value) {
    add_routine(tables, &(SvEnpsNode){{value}, 1, 1, SV_ENPS_NUMBER});
}

const SvEnpsWire *sv_enps_input_of(const SvEnpsGroup *group, guint32 variable) {
    for (guint i = 0; i < group->inputs->len; i++)
        if (g_array_index(group->inputs, SvEnpsWire, i).variable == variable)
            return &g_array_index(group->inputs, SvEnpsWire, i);
    return NULL;
}

gboolean sv_enps_is_constant(const SvEnpsGroup *group, const SvEnpsWire *input) {
    const SvEnpsNode *root = &g_array_index(group->nodes, SvEnpsNode, input->root);
    return root[-(root->operation == SV_ENPS_NEGATE)].operation == SV_ENPS_NUMBER;
}

// A reset is an input of its initial value to each variable that has no other.
static void add_inputs(Tables *tables, const SvEnpsGroup *group) {
    g_autofree bool *is_bound = g_new0(bool, group->model->variable_count);
    for (guint i = 0; i < group->inputs->len; i++) {
        const SvEnpsWire *wire = &g_array_index(group->inputs, SvEnpsWire, i);
        const SvEnpsNode *root = &g_array_index(group->nodes, SvEnpsNode, wire->root);
        if (root->operation == SV_ENPS_NEGATE && sv_enps_is_constant(group, wire))
            add_constant(tables, -root[-1].number);
        else
            add_routine(tables, root);
        g_array_append_val(tables->variables, wire->variable);
        is_bound[wire->variable] = true;
    }
    for (guint32 variable = 0; group->resets && variable < group->model->variable_count;
         variable++) {
        if (is_bound[variable])
            continue;
        add_constant(tables, group->initial[variable]);
        g_array_append_val(tables->variables, variable);
    }
}

SvEnpsWiring sv_enps_wire(const SvEnpsScene *scene, guint index) {
    const SvEnpsGroup *group = sv_enps_scene_group(scene, index);
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(SvEnpsInstruction));
    g_autoptr(GArray) routines = g_array_new(FALSE, FALSE, sizeof(SvEnpsRoutine));
    g_autoptr(GArray) variables = g_array_copy(group->motor_variables);
    Tables tables = {instructions, routines, variables};
    for (int i = 0; i < SV_ENPS_MOTORS; i++)
        add_routine(&tables, &g_array_index(group->nodes, SvEnpsNode, group->motors[i].root));
    add_inputs(&tables, group);
    SvEnpsWiring wiring = {.instruction_count = instructions->len,
                           .motor_variable_count = group->motor_variables->len,
                           .input_count = routines->len - SV_ENPS_MOTORS,
                           .first_robot = group->first_robot,
                           .robot_count = group->robot_count,
                           .is_chain = group->is_chain,
                           .has_target = group->has_target,
                           .target = group->target};
    for (guint i = 0; i < group->inputs->len; i++)
        SV_ENPS_FOR_VARIABLES (leaf,
                               &g_array_index(group->nodes, SvEnpsNode,
                                              g_array_index(group->inputs, SvEnpsWire, i).root))
            wiring.senses_read |= 1u << leaf->variable;
    if (group->leaders != SV_ENPS_NONE) {
        wiring.first_leader = sv_enps_scene_group(scene, group->leaders)->first_robot;
        wiring.leader_count = sv_enps_scene_group(scene, group->leaders)->robot_count;
    }
    wiring.instructions = g_array_steal(instructions, NULL);
    wiring.routines = g_array_steal(routines, NULL);
    wiring.variables = g_array_steal(variables, NULL);
    return wiring;
}

void sv_enps_wiring_clear(SvEnpsWiring *wiring) {
    g_free(wiring->instructions);
    g_free(wiring->routines);
    g_free(wiring->variables);
    g_free(wiring->weights);
    g_free(wiring->weight_variables);
}

guint32 sv_enps_reset_instruction(const SvEnpsGroup *group, const SvEnpsWiring *wiring,
                                  guint32 variable) {
    const SvEnpsWire *input = sv_enps_input_of(group, variable);
    if (input && !sv_enps_is_constant(group, input))
        return SV_ENPS_NONE;
    for (guint32 i = 0; i < wiring->input_count; i++)
        if (wiring->variables[wiring->motor_variable_count + i] == variable)
            return wiring->routines[SV_ENPS_MOTORS + i].begin;
    return SV_ENPS_NONE;
}

static GError *explain_wire_fault(const SvEnpsGroup *group, SvEnpsHalt halt) {
    guint32 index = SV_ENPS_HALT_PROGRAM(halt);
    gboolean is_motor = SV_ENPS_HALT_STAGE(halt) == SV_ENPS_IN_MOTOR;
    const SvEnpsWire *wire =
        is_motor ? &group->motors[index] : &g_array_index(group->inputs, SvEnpsWire, index);
    GError *error = NULL;
    sv_error_set(&error, SV_ERROR_INPUT, wire->place, "%s %s: %s", is_motor ? "wheel" : "input",
                 is_motor ? sv_enps_motor_names[index]
                          : group->model->variables[wire->variable].name,
                 sv_enps_fault_text(SV_ENPS_HALT_FAULT(halt)));
    return error;
}

GError *sv_enps_explain_robot_fault(const SvEnpsScene *scene, guint32 robot, SvEnpsHalt halt) {
    const SvEnpsGroup *group = sv_enps_scene_group(scene, sv_enps_scene_group_of(scene, robot));
    SvEnpsStage stage = SV_ENPS_HALT_STAGE(halt);
    gboolean in_wire = stage == SV_ENPS_IN_SENSOR || stage == SV_ENPS_IN_MOTOR;
    GError *error =
        in_wire ? explain_wire_fault(group, halt) : sv_enps_explain_fault(group->model, halt);
    if (!in_wire && group->model_path)
        sv_error_move(&error, (SvPlace){});
    g_prefix_error(&error, "robot %u (group %s), tick %" G_GUINT64_FORMAT ", ", robot, group->name,
                   SV_DIVIDE_UP(SV_ENPS_HALT_STEP(halt), group->steps_per_tick));
    return error;
}
