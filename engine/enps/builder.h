// How the readers put a model together. Until it is finished, a variable is known by its symbol,
// since a name may be used before it is declared.
#pragma once

#include "engine/enps/model.h"

typedef struct {
    SvEnpsModel *model; // has only its strings, symbols and warnings so far
    GArray *membranes, *declarations, *programs, *shares, *nodes;
    GArray *symbols, *last_children;
    GString *word;
} SvEnpsBuilder;

void sv_enps_builder_init(SvEnpsBuilder *builder);
void sv_enps_builder_clear(SvEnpsBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvEnpsBuilder, sv_enps_builder_clear)

guint32 sv_enps_builder_symbol(SvEnpsBuilder *builder, const char *name, gsize length,
                               SvPlace place);
guint32 sv_enps_builder_add_membrane(SvEnpsBuilder *builder, const char *name);
SvEnpsMembrane *sv_enps_builder_membrane(SvEnpsBuilder *builder, guint32 index);
void sv_enps_builder_nest(SvEnpsBuilder *builder, guint32 child, guint32 parent);

// A membrane's declarations come one after another. The first of a name counts.
void sv_enps_builder_declare(SvEnpsBuilder *builder, SvEnpsDeclaration declaration, SvPlace place);
// Its shares are those from its first to the last added.
gboolean sv_enps_builder_add_program(SvEnpsBuilder *builder, SvEnpsProgram program, GError **error);
void sv_enps_builder_warn(SvEnpsBuilder *builder, SvPlace place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// For a format that does not tell enzymes from variables.
void sv_enps_builder_infer_enzymes(SvEnpsBuilder *builder);

SvEnpsModel *sv_enps_builder_finish(SvEnpsBuilder *builder, GError **error);
