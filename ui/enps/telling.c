#include "ui/enps/telling.h"

#include "engine/enps/check.h"

#include <glib/gi18n.h>
#include <inttypes.h>

enum { MOST_NAMED = 3 };

const char *const sv_enps_phase_names[] = {N_("Start"),   N_("Select"), N_("Consume"),
                                           N_("Produce"), N_("Share"),  N_("Add")};

SvEnpsDigits sv_enps_digits(double value) {
    SvEnpsDigits digits;
    double size = fabs(value);
    g_snprintf(digits.text, sizeof digits.text,
               size >= 1e5 || size < 1e-3 ? "%s%.3g"
               : size < 1                 ? "%s%.4g"
                                          : "%s%.5g",
               value < 0 ? "−" : "", size);
    return digits;
}

bool *sv_enps_consumed(const SvEnpsModel *model, const SvEnpsStep *step) {
    bool *consumed = g_new0(bool, model->variable_count + 1);
    for (guint32 i = 0; i < model->program_count; i++)
        SV_ENPS_FOR_VARIABLES (leaf, &model->nodes[model->programs[i].production])
            consumed[leaf->variable] |= sv_enps_step_fired(step, i);
    return consumed;
}

static char *tell_rule(const SvEnpsModel *model, const SvEnpsProgram *program) {
    guint32 first = SV_ENPS_NONE;
    gboolean has_several = FALSE;
    SV_ENPS_FOR_VARIABLES (leaf, &model->nodes[program->production]) {
        has_several |= first != SV_ENPS_NONE && leaf->variable != first;
        first = first == SV_ENPS_NONE ? leaf->variable : first;
    }
    if (program->enzyme == SV_ENPS_NONE || first == SV_ENPS_NONE)
        return g_strdup(program->enzyme == SV_ENPS_NONE ? _("needs no enzyme") : _("always fires"));
    return g_strdup_printf(_("fires if %s > %s"), model->variables[program->enzyme].name,
                           has_several ? _("least variable") : model->variables[first].name);
}

static char *tell_selection(const SvEnpsModel *model, const SvEnpsStep *step, guint32 index) {
    guint32 enzyme = model->programs[index].enzyme,
            least = sv_enps_least_variable(model, index, step->cells);
    gboolean fired = sv_enps_step_fired(step, index);
    if (enzyme == SV_ENPS_NONE || least == SV_ENPS_NONE)
        return g_strdup(!fired                   ? _("idle: not drawn")
                        : enzyme == SV_ENPS_NONE ? _("fires: no enzyme")
                                                 : _("fires: no variable"));
    return g_strdup_printf("%s: %s %s %s %s %s", fired ? _("fires") : _("idle"),
                           model->variables[enzyme].name, sv_enps_digits(step->cells[enzyme]).text,
                           fired ? ">" : "≤", model->variables[least].name,
                           sv_enps_digits(step->cells[least]).text);
}

char *sv_enps_tell_program(const SvEnpsModel *model, const SvEnpsStep *step, guint32 program) {
    if (!step || step->phase == SV_ENPS_PHASE_START)
        return tell_rule(model, &model->programs[program]);
    SvEnpsFault fault = SV_ENPS_HALT_FAULT(step->halt);
    if (fault && SV_ENPS_HALT_STAGE(step->halt) != SV_ENPS_IN_CONDITION &&
        SV_ENPS_HALT_PROGRAM(step->halt) == program)
        return g_strdup(sv_enps_fault_text(fault));
    if (step->phase < SV_ENPS_PHASE_PRODUCE || !sv_enps_step_fired(step, program))
        return tell_selection(model, step, program);
    return g_strdup_printf(_("produces %s"),
                           sv_enps_digits(sv_enps_step_product(step, program)).text);
}

// Adds one of a list's entries, as long as the list is short.
G_GNUC_PRINTF(3, 4) static void add_entry(GString *list, guint *count, const char *format, ...) {
    if (++*count > MOST_NAMED)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_string_append(list, list->len ? ", " : "");
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

static char *tell_phase(const SvEnpsModel *model, const SvEnpsStep *step) {
    g_autoptr(GString) list = g_string_new(NULL);
    g_autofree bool *consumed =
        step->phase == SV_ENPS_PHASE_CONSUME ? sv_enps_consumed(model, step) : NULL;
    guint count = 0, firing = 0;
    for (guint32 i = 0; i < model->program_count; i++) {
        const SvEnpsProgram *program = &model->programs[i];
        if (!sv_enps_step_fired(step, i))
            continue;
        firing++;
        double product = sv_enps_step_product(step, i),
               total = sv_enps_model_share_total(model, program);
        if (step->phase == SV_ENPS_PHASE_PRODUCE)
            add_entry(list, &count, _("%s in %s"),
                      count < MOST_NAMED ? sv_enps_digits(product).text : "",
                      model->membranes[program->membrane].name);
        for (guint32 s = 0; s < program->share_count && step->phase == SV_ENPS_PHASE_SHARE; s++) {
            const SvEnpsShare *share = &model->shares[program->first_share + s];
            add_entry(list, &count, _("%s to %s"),
                      count < MOST_NAMED ? sv_enps_digits(share->coefficient / total * product).text
                                         : "",
                      model->variables[share->variable].name);
        }
    }
    for (guint32 v = 0; v < model->variable_count; v++) {
        double after = sv_enps_step_after(step)[v];
        if (consumed && consumed[v])
            add_entry(list, &count, "%s", model->variables[v].name);
        if (step->phase == SV_ENPS_PHASE_ADD && after != step->cells[v])
            add_entry(list, &count, "%s = %s", model->variables[v].name,
                      count < MOST_NAMED ? sv_enps_digits(after).text : "");
    }
    if (count > MOST_NAMED)
        g_string_append_printf(list, _(" and %u more"), count - MOST_NAMED);
    if (step->phase == SV_ENPS_PHASE_SELECT)
        return g_strdup_printf(_("%u of %u programs fire"), firing, model->program_count);
    static const char *const openings[] = {NULL,        NULL,      N_("consumed "), N_("produced "),
                                           N_("sent "), N_("now ")};
    return count ? g_strconcat(_(openings[step->phase]), list->str, NULL)
                 : g_strconcat(_("nothing "),
                               step->phase == SV_ENPS_PHASE_ADD ? _("changed")
                                                                : _(openings[step->phase]),
                               NULL);
}

char *sv_enps_tell_step(const SvEnpsModel *model, const SvEnpsStep *step, gboolean by_phase) {
    if (step->phase == SV_ENPS_PHASE_START)
        return g_strdup(_("The variables hold their initial values"));
    if (SV_ENPS_HALT_FAULT(step->halt)) {
        g_autoptr(GError) error = sv_enps_explain_fault(model, step->halt);
        return g_strdup_printf(_("Stopped at %s"), error->message);
    }
    g_autofree char *phase = g_strchomp(tell_phase(model, step));
    return by_phase ? g_strdup_printf(_("Step %" PRIu64 ", phase %d of 5: %s"), step->step,
                                      step->phase, phase)
                    : g_strdup_printf(_("Step %" PRIu64 ": %s"), step->step, phase);
}
