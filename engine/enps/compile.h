// From a model to the tables that the kernels run.
#pragma once

#include "engine/enps/model.h"
#include "kernels/enps/code.h"

typedef enum { SV_ENPS_FIRE_ALL, SV_ENPS_FIRE_ONE_AT_RANDOM } SvEnpsMethod;
typedef enum { SV_ENPS_DOUBLE, SV_ENPS_SINGLE_PRECISION } SvEnpsPrecision;

typedef struct {
    SvEnpsMethod method;
    SvEnpsPrecision precision;
} SvEnpsRules;

// `condition` may be NULL. It fails if single precision cannot hold one of the numbers.
SvEnpsCode *sv_enps_compile(const SvEnpsModel *model, SvEnpsRules rules,
                            const SvEnpsNode *condition, GError **error);
void sv_enps_code_free(SvEnpsCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsCode, sv_enps_code_free)

// Appends a formula to an array of SvEnpsInstruction, and gives a routine that always fires.
SvEnpsRoutine sv_enps_compile_formula(const SvEnpsNode *root, SvEnpsPrecision precision,
                                      GArray *instructions);

// Fails if the precision cannot hold a value that an instance is to be given.
gboolean sv_enps_holds(SvEnpsPrecision precision, const double *values, gsize count,
                       GError **error);

// "step 3, program 2 of membrane m1: division by zero", at the program's place.
GError *sv_enps_explain_fault(const SvEnpsModel *model, SvEnpsHalt halt);
const char *sv_enps_fault_text(SvEnpsFault fault);
