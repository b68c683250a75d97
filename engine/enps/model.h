// An enzymatic numerical P system. Once built it never changes, and threads may share it.
#pragma once

#include "engine/enps/formula.h"

#define SV_ENPS_NONE G_MAXUINT32
enum { SV_ENPS_DEEPEST_MEMBRANES = 60 };

typedef enum { SV_ENPS_KIND_VARIABLE, SV_ENPS_KIND_ENZYME, SV_ENPS_KINDS } SvEnpsKind;

// Spans tell where things stand in the .pep text, for edits. They are empty where there is none.
typedef struct {
    const char *name;
    guint32 parent, first_child, next_sibling;
    guint32 first_declaration, declaration_count;
    guint32 first_program, program_count;
    struct {
        SvEnpsSpan label;   // in H
        SvEnpsSpan tree;    // "[m ... ]m"
        SvEnpsSpan closing; // its "]m"
        SvEnpsSpan block;   // "m = { ... };"
        guint32 last_item_end;
        // Where one more entry of var or E, and of var0 or E0, would go.
        guint32 names_end[SV_ENPS_KINDS], values_end[SV_ENPS_KINDS];
    } text;
} SvEnpsMembrane;

typedef struct {
    guint32 variable, membrane;
    double initial;
    guint8 kind;
    bool is_ignored;                   // the name was declared before
    bool is_input, is_output, is_stop; // marks of the XML format, kept but not acted on
    struct {
        SvEnpsSpan name, value;
    } text;
} SvEnpsDeclaration;

typedef struct {
    const char *name;
    guint32 declaration;
} SvEnpsVariable;

typedef struct {
    double coefficient;
    guint32 variable;
} SvEnpsShare;

typedef struct {
    guint32 membrane;
    guint32 production; // the root among the model's nodes
    guint32 enzyme;     // or SV_ENPS_NONE
    guint32 first_share, share_count;
    SvPlace place;
    struct {
        SvEnpsSpan item, body; // "pr = {...};" and what is in its braces
    } text;
} SvEnpsProgram;

// Membranes are in the order of H and programs in the order of their membranes, which is the order
// of sums. Variables are in the order of their declarations, with the enzymes last.
typedef struct {
    SvEnpsMembrane *membranes;
    SvEnpsDeclaration *declarations;
    SvEnpsVariable *variables;
    SvEnpsProgram *programs;
    SvEnpsShare *shares;
    SvEnpsNode *nodes;
    guint32 membrane_count, declaration_count, variable_count, program_count;
    guint32 skin;
    const char *name;
    guint64 cycles;      // the steps that an XML file asks for, or 0
    GPtrArray *warnings; // of GError
    GStringChunk *strings;
    GHashTable *symbols; // from a name to its symbol, counted from 1
    guint32 *variables_of_symbols;
} SvEnpsModel;

SvEnpsModel *sv_enps_model_ref(SvEnpsModel *model);
void sv_enps_model_unref(SvEnpsModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvEnpsModel, sv_enps_model_unref)

// SV_ENPS_NONE when there is no such variable. The second says so in `error`.
guint32 sv_enps_model_find(const SvEnpsModel *model, const char *name);
guint32 sv_enps_model_need(const SvEnpsModel *model, const char *name, GError **error);
// For formulas over a finished model, which is the data.
SvEnpsResolver sv_enps_model_resolve;

// A new array with a value for each variable.
double *sv_enps_model_initial_values(const SvEnpsModel *model);

// The part of the production that each target gets is its coefficient over this.
double sv_enps_model_share_total(const SvEnpsModel *model, const SvEnpsProgram *program);

// "program 2 of membrane m1"
char *sv_enps_model_name_program(const SvEnpsModel *model, guint32 program);

#define SV_ENPS_FOR_CHILDREN(child, model, parent)                                      \
    for (guint32 child = (model)->membranes[parent].first_child; child != SV_ENPS_NONE; \
         child = (model)->membranes[child].next_sibling)
