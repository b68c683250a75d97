// A group's binding of variables to sensors and motors, as the kernels run it.
#pragma once

#include "engine/enps/compile.h"
#include "engine/enps/scene.h"

SvEnpsWiring sv_enps_wire(const SvEnpsScene *scene, guint index);
void sv_enps_wiring_clear(SvEnpsWiring *wiring);

// NULL if the variable has none.
const SvEnpsWire *sv_enps_input_of(const SvEnpsGroup *group, guint32 variable);
// Whether an input is a plain number, and so only restores a weight.
gboolean sv_enps_is_constant(const SvEnpsGroup *group, const SvEnpsWire *input);

// The instruction that holds the value to which a variable is reset at each tick, or SV_ENPS_NONE.
guint32 sv_enps_reset_instruction(const SvEnpsGroup *group, const SvEnpsWiring *wiring,
                                  guint32 variable);

// "robot 3 (group a), tick 7, ...", at the place in the scene's text if the cause is there.
GError *sv_enps_explain_robot_fault(const SvEnpsScene *scene, guint32 robot, SvEnpsHalt halt);
