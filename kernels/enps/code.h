// A model as the kernels run it. An instance is a row of cells: its variables, then what each
// program produced in this step, then two constants. A step has two passes, each free to run in any
// order: every program writes its product, and then every variable gathers its shares.
#pragma once

#include "kernels/enps/operators.h"

// A formula runs on one accumulator and a stack. The deeper operand goes first, so the stack holds
// no more than the logarithm of the formula's size.
enum { SV_ENPS_STACK_CELLS = 26 };

// As an operation: saves the accumulator on the stack and takes the operand in its place.
enum { SV_ENPS_PUSH = SV_ENPS_NUMBER };

typedef enum { SV_ENPS_FROM_VARIABLE, SV_ENPS_FROM_CONSTANT, SV_ENPS_FROM_STACK } SvEnpsSource;

typedef union {
    double as_double;
    float as_float;
} SvEnpsConstant;

// A variable comes multiplied by the constant, so that a weighted sum takes one for each term.
typedef struct __attribute__((aligned(16))) {
    SvEnpsConstant constant;
    uint32_t variable;
    uint8_t operation, source;
    bool operand_first; // the accumulator is the right operand
} SvEnpsInstruction;

// In place of an enzyme.
#define SV_ENPS_ALWAYS 0xffffffffu
#define SV_ENPS_WHEN_DRAWN 0xfffffffeu

// In place of a second variable.
#define SV_ENPS_BY_FACTOR 0xffffffffu

// The accumulator starts as a product, which for most programs is the whole formula. One that must
// start otherwise pushes this aside, and has as `first` any of its variables.
typedef struct __attribute__((aligned(16))) {
    SvEnpsConstant factor;
    uint32_t first, second;
    uint32_t enzyme;
    uint32_t begin, end; // its instructions
} SvEnpsRoutine;

// For a program that fires when its membrane draws `ticket` out of `tickets`.
typedef struct {
    uint32_t membrane, ticket, tickets;
} SvEnpsDraw;

typedef struct __attribute__((aligned(16))) {
    SvEnpsConstant fraction;
    uint32_t product; // a cell
} SvEnpsTerm;

// How a variable changes. Most have one consumer and one share, so the first of each is here.
typedef struct __attribute__((aligned(16))) {
    SvEnpsConstant fraction;
    uint32_t product, consumer; // cells
    uint32_t variable;
    uint32_t more_consumers, more_shares, end; // two runs of terms, end to end
} SvEnpsUpdate;

typedef struct {
    SvEnpsRoutine *routines; // one for each program, and last the stop condition
    SvEnpsInstruction *instructions;
    SvEnpsUpdate *updates;
    SvEnpsTerm *terms;
    SvEnpsDraw *draws; // for each program, or NULL
    uint32_t variable_count, program_count, instruction_count, update_count, term_count;
    uint32_t longest_chain; // the most instructions or terms that one thread must take in a row
    bool is_single, has_condition;
} SvEnpsCode;

// A program that did not fire leaves minus zero, which changes no sum. One that did never does.
#define SV_ENPS_IDLE (-0.0)
#define SV_ENPS_IDLE_CELL(code) ((code)->variable_count + (code)->program_count)
#define SV_ENPS_FIRED_CELL(code) (SV_ENPS_IDLE_CELL(code) + 1)
#define SV_ENPS_CELL_COUNT(code) (SV_ENPS_IDLE_CELL(code) + 2)

// Where in a step an instance halted, in the order in which they come.
typedef enum {
    SV_ENPS_IN_SENSOR,
    SV_ENPS_IN_PRODUCTION,
    SV_ENPS_IN_SHARE,
    SV_ENPS_IN_CONDITION, // with no fault, the condition was met
    SV_ENPS_IN_MOTOR,
} SvEnpsStage;

// When, where and why an instance halted, packed so that the least is the first. Whichever thread
// reports first, the same one is kept.
typedef uint64_t SvEnpsHalt;
#define SV_ENPS_RUNNING (~(SvEnpsHalt)0)
#define SV_ENPS_MOST_STEPS 30000000000.0
#define SV_ENPS_MOST_PROGRAMS ((1u << 24) - 1)
#define SV_ENPS_HALT(step, stage, program, fault) \
    ((SvEnpsHalt)(step) << 29 | (SvEnpsHalt)(stage) << 26 | (SvEnpsHalt)(program) << 2 | (fault))
#define SV_ENPS_HALT_STEP(halt) ((halt) >> 29)
#define SV_ENPS_HALT_STAGE(halt) ((SvEnpsStage)((halt) >> 26 & 7))
#define SV_ENPS_HALT_PROGRAM(halt) ((uint32_t)((halt) >> 2 & SV_ENPS_MOST_PROGRAMS))
#define SV_ENPS_HALT_FAULT(halt) \
    ((halt) == SV_ENPS_RUNNING ? SV_ENPS_NO_FAULT : (SvEnpsFault)((halt) & 3))

// Many instances are stored in tiles of this many: a tile's first variables, then its second ones.
enum { SV_ENPS_TILE = 32, SV_ENPS_MOST_TILE_WARPS = 32 };

// The variables of some instances. One alone is not tiled, and has all its cells here.
typedef struct {
    void *values; // floats or doubles
    SvEnpsHalt *halts;
    uint32_t variable_count;
    bool is_single, is_tiled;
} SvEnpsState;

SV_INLINE size_t sv_enps_state_index(const SvEnpsState *state, size_t instance, uint32_t variable) {
    size_t row = instance / SV_ENPS_TILE * state->variable_count + variable;
    return state->is_tiled ? row * SV_ENPS_TILE + instance % SV_ENPS_TILE : variable;
}

SV_INLINE double sv_enps_state_get(const SvEnpsState *state, size_t instance, uint32_t variable) {
    size_t index = sv_enps_state_index(state, instance, variable);
    return state->is_single ? ((const float *)state->values)[index]
                            : ((const double *)state->values)[index];
}

SV_INLINE void sv_enps_state_set(const SvEnpsState *state, size_t instance, uint32_t variable,
                                 double value) {
    size_t index = sv_enps_state_index(state, instance, variable);
    if (state->is_single)
        ((float *)state->values)[index] = (float)value;
    else
        ((double *)state->values)[index] = value;
}

// One launch: `steps` steps, of which the first is number `step`.
typedef struct {
    SvEnpsCode code;
    SvEnpsState state;
    uint64_t seed, step;
    uint64_t first_number; // of the first instance, which keys its random draws
    uint32_t steps, tiles;
    uint32_t *any_running; // set if some instance has not halted
    void *scratch;         // cells for each worker, where shared memory does not hold them
} SvEnpsAdvance;
