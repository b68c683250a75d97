// What the editor does to a model, as changes to the text that it was read from. Reading the new
// text tells whether it is still sound: a variable that is in use cannot be removed, for instance.
#pragma once

#include "engine/enps/scene.h"
#include "engine/enps/splice.h"

// A name such as "m3" that no membrane or variable has.
char *sv_enps_fresh_name(const SvEnpsModel *model, const char *stem);

// The new membrane is the last.
void sv_enps_add_membrane(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 parent,
                          const char *name);
void sv_enps_rename_membrane(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane,
                             const char *name);
// Not the skin. Its children stay, in its parent.
void sv_enps_remove_membrane(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane);

// Whether the parent is neither the membrane itself, nor within it, nor its parent already.
gboolean sv_enps_can_move_membrane(const SvEnpsModel *model, guint32 membrane, guint32 parent);
void sv_enps_move_membrane(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane,
                           guint32 parent);

void sv_enps_declare(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane, SvEnpsKind kind,
                     const char *name, double value);
void sv_enps_set_initial(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 declaration,
                         double value);
// Gives a group's variable another value to start from: in the input or the item that sets it, or
// else in the controller, unless another group shares that.
void sv_enps_set_weight(SvEnpsEdit *edit, const SvEnpsScene *scene, guint index, guint32 variable,
                        double value);
void sv_enps_remove_declaration(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 declaration);
// Wherever it is used, in the wiring of `scene` too unless that is NULL.
void sv_enps_rename_variable(SvEnpsEdit *edit, const SvEnpsModel *model, const SvEnpsScene *scene,
                             guint32 variable, const char *name);

// `body` is what goes in the braces: "2*x [e ->] 1|y".
void sv_enps_add_program(SvEnpsEdit *edit, const SvEnpsModel *model, guint32 membrane,
                         const char *body);
