// The edits, each of which is one undo step, and the actions that lead to them.
#include "ui/csp/bench.h"

#include "engine/csp/colouring.h"
#include "engine/csp/formats.h"
#include "engine/csp/infix.h"
#include "engine/csp/ranges.h"

#include <math.h>

enum { PASTE_OFFSET = 40 };

SvCspProblem *sv_csp_begin_edit(const SvCspBench *bench) {
    return sv_csp_problem_copy(bench->graph->problem);
}

void sv_csp_commit(SvCspBench *bench, SvCspProblem *problem, const char *label) {
    problem->is_colouring =
        problem->is_colouring && !problem->objective && sv_csp_is_plain_colouring(problem);
    problem->wants_fewest_colours &= problem->is_colouring;
    if (problem->wants_fewest_colours)
        sv_csp_want_fewest_colours(problem);
    sv_page_commit(bench->page, problem, label, SV_EDIT_PLAIN);
}

void sv_csp_commit_move(SvCspBench *bench, SvCspProblem *problem, const char *label, SvEdit edit) {
    sv_page_commit(bench->page, problem, label, edit | SV_EDIT_KEEPS_RESULTS);
}

// A, B, ... Z, A2, B2, ... or, from a stem, stem2, stem3, ...
static char *free_name(const SvCspProblem *problem, const char *stem) {
    for (int i = 0;; i++) {
        char *name = stem ? g_strdup_printf("%s%d", stem, i + 2)
                          : g_strdup_printf(i < 26 ? "%c" : "%c%d", 'A' + i % 26, 1 + i / 26);
        if (sv_csp_check_name(problem, -1, name, NULL))
            return name;
        g_free(name);
    }
}

static guint add_at(SvCspProblem *problem, const char *name, const SvDomain *domain, double x,
                    double y) {
    guint index = sv_csp_add_variable(problem, name, domain);
    SvCspVar *variable = sv_csp_variable(problem, index);
    variable->placed = TRUE;
    variable->x = round(x);
    variable->y = round(y);
    return index;
}

// It takes the values of the last one, since a problem's variables are often alike.
void sv_csp_add_variable_at(SvCspBench *bench, double x, double y) {
    SvCspProblem *problem = sv_csp_begin_edit(bench);
    guint count = problem->variables->len;
    g_autoptr(SvDomain) domain = count ? sv_domain_ref(sv_csp_variable(problem, count - 1)->domain)
                                       : sv_domain_new_range(1, 3);
    g_autofree char *name = free_name(problem, NULL);
    add_at(problem, name, domain, x, y);
    sv_csp_commit(bench, problem, _("Add Variable"));
    sv_csp_select(bench, (int)count, -1);
    sv_csp_inspector_focus(bench->inspector);
}

void sv_csp_put_constraint(SvCspBench *bench, SvCspConstraint *constraint, gboolean replaces) {
    g_autoptr(GError) error = NULL;
    if (!sv_csp_check_arithmetic(bench->graph->problem, constraint, &error)) {
        sv_page_say(bench->page, _("That constraint cannot be made: %s."), error->message);
        sv_csp_constraint_unref(constraint);
        return;
    }
    SvCspProblem *problem = sv_csp_begin_edit(bench);
    int index = replaces ? bench->selected_constraint : (int)problem->constraints->len;
    if (replaces)
        sv_csp_replace_constraint(problem, index, constraint);
    else
        sv_csp_add_constraint(problem, constraint);
    sv_csp_commit(bench, problem, replaces ? _("Change Constraint") : _("Add Constraint"));
    sv_csp_select(bench, -1, index);
}

// On the selected variables, or in place of the selected constraint on its own.
static void on_relate(GSimpleAction *action, GVariant *name, gpointer data) {
    SvCspBench *bench = data;
    const char *relation = g_variant_get_string(name, NULL);
    const SvCspConstraint *old =
        bench->selected_constraint >= 0
            ? sv_csp_constraint(bench->graph->problem, bench->selected_constraint)
            : NULL;
    const guint *scope = old ? old->scope : (guint *)bench->selected->data;
    guint arity = old ? old->arity : bench->selected->len;
    g_autoptr(SvCspTable) nothing_forbidden =
        g_str_equal(relation, "table") ? sv_csp_table_new(NULL, 0, arity, TRUE) : NULL;
    SvCspOperator op = sv_csp_operator_named(relation, strlen(relation));
    if (nothing_forbidden || (op == SV_OP_NE && arity > 2)) {
        sv_csp_put_constraint(bench, sv_csp_constraint_on_list(scope, arity, nothing_forbidden),
                              old != NULL);
        return;
    }
    // More than two variables make a chain.
    g_autoptr(GArray) nodes = sv_csp_nodes_new();
    for (guint i = 1; i < arity; i++)
        g_array_append_vals(nodes,
                            (SvCspNode[]){{SV_OP_VARIABLE, 0, scope[i - 1]},
                                          {SV_OP_VARIABLE, 0, scope[i]},
                                          {op, 2}},
                            3);
    if (arity > 2)
        sv_csp_nodes_add(nodes, SV_OP_AND, arity - 1, 0);
    sv_csp_put_constraint(bench,
                          sv_csp_constraint_new((SvCspDraft){SV_CSP_EXPRESSION,
                                                             (SvCspNode *)nodes->data, nodes->len}),
                          old != NULL);
}

// A copy without the selected variables, or with only them.
static SvCspProblem *divide(const SvCspBench *bench, gboolean keeps_selected) {
    SvCspProblem *problem = sv_csp_begin_edit(bench);
    g_autofree gboolean *doomed = g_new(gboolean, problem->variables->len + 1);
    for (guint i = 0; i < problem->variables->len; i++)
        doomed[i] = keeps_selected;
    for (guint i = 0; i < bench->selected->len; i++)
        doomed[sv_csp_selected(bench, i)] = !keeps_selected;
    sv_csp_remove_variables(problem, doomed);
    return problem;
}

static void on_delete(GSimpleAction *action, GVariant *unused, gpointer data) {
    SvCspBench *bench = data;
    SvCspProblem *problem = divide(bench, FALSE);
    if (bench->selected_constraint >= 0)
        sv_csp_remove_constraint(problem, bench->selected_constraint);
    sv_csp_select(bench, -1, -1);
    sv_csp_commit(bench, problem, _("Delete"));
}

static gint64 translate(SvCspProblem *to, const SvCspProblem *from, gint64 value) {
    return value < SV_CSP_FIRST_SYMBOL || value == SV_CSP_ANY
               ? value
               : sv_csp_add_symbol(to, from->symbols->pdata[value - SV_CSP_FIRST_SYMBOL]);
}

static void merge_constraint(SvCspProblem *to, const SvCspProblem *from, const SvCspConstraint *old,
                             guint first_variable) {
    g_autofree SvCspNode *nodes = g_memdup2(old->nodes, old->node_count * sizeof *nodes);
    for (guint i = 0; i < old->node_count; i++)
        nodes[i].value = nodes[i].op == SV_OP_VARIABLE ? first_variable + old->scope[nodes[i].value]
                                                       : translate(to, from, nodes[i].value);
    gsize cells = old->table ? old->table->rows * old->table->width : 0;
    g_autofree gint64 *values = g_new(gint64, cells);
    for (gsize i = 0; i < cells; i++)
        values[i] = translate(to, from, old->table->values[i]);
    g_autoptr(SvCspTable) table =
        old->table
            ? sv_csp_table_new(values, old->table->rows, old->table->width, old->table->conflicts)
            : NULL;
    SvCspDraft draft = sv_csp_draft_like(old, nodes, old->node_count);
    draft.table = table;
    sv_csp_add_constraint(to, sv_csp_constraint_new(draft));
}

// Adds all of `part`, renaming where names clash, and selects it.
static void merge(SvCspBench *bench, const SvCspProblem *part, const char *label) {
    SvCspProblem *problem = sv_csp_begin_edit(bench);
    guint first = problem->variables->len;
    for (guint i = 0; i < part->variables->len; i++) {
        const SvCspVar *variable = sv_csp_variable(part, i);
        g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(SvRange));
        for (const SvRange *range = variable->domain->ranges;
             range < variable->domain->ranges + variable->domain->count; range++) {
            if (range->first < SV_CSP_FIRST_SYMBOL)
                g_array_append_vals(ranges, range, 1);
            for (gint64 symbol = MAX(range->first, SV_CSP_FIRST_SYMBOL); symbol <= range->last;
                 symbol++)
                g_array_append_vals(
                    ranges,
                    &(SvRange){translate(problem, part, symbol), translate(problem, part, symbol)},
                    1);
        }
        g_autoptr(SvDomain) domain = sv_domain_new((SvRange *)ranges->data, ranges->len);
        g_autofree char *plain = g_strcanon(
            g_strconcat(g_ascii_isalpha(*variable->name) ? "" : "v", variable->name, NULL),
            G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
        g_autofree char *name = sv_csp_check_name(problem, -1, plain, NULL)
                                    ? g_strdup(plain)
                                    : free_name(problem, plain);
        add_at(problem, name, domain, variable->x + PASTE_OFFSET, variable->y + PASTE_OFFSET);
        sv_csp_variable(problem, first + i)->placed = variable->placed;
    }
    for (guint i = 0; i < part->constraints->len; i++)
        merge_constraint(problem, part, sv_csp_constraint(part, i), first);
    sv_csp_commit(bench, problem, label);
    sv_csp_select(bench, -1, -1);
    for (guint i = first; i < bench->graph->problem->variables->len; i++)
        g_array_append_val(bench->selected, i);
    sv_csp_selection_changed(bench);
}

static void on_duplicate(GSimpleAction *action, GVariant *unused, gpointer bench) {
    g_autoptr(SvCspProblem) part = divide(bench, TRUE);
    merge(bench, part, _("Duplicate"));
}

static void on_copy(GSimpleAction *action, GVariant *unused, gpointer data) {
    SvCspBench *bench = data;
    g_autoptr(SvCspProblem) part = divide(bench, TRUE);
    g_autoptr(GString) text = sv_csp_write(part);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(bench->page)), text->str);
    if (g_str_equal(g_action_get_name(G_ACTION(action)), "cut"))
        on_delete(action, NULL, bench);
}

// Only a part that was copied from a graph joins this one; anything else opens in a tab of its own.
static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer data) {
    g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    if (!text)
        return;
    SvCspBench *bench = data;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(SvCspProblem) part =
        strstr(text, "solvarium version=") ? sv_csp_read(bytes, NULL) : NULL;
    if (part)
        merge(bench, part, _("Paste"));
    else
        gtk_widget_activate_action(GTK_WIDGET(bench->page), "win.paste", NULL);
}

static void on_paste(GSimpleAction *action, GVariant *unused, gpointer data) {
    SvCspBench *bench = data;
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(bench->page)), bench->closing,
                                  on_pasted, bench);
}

static void on_select_all(GSimpleAction *action, GVariant *unused, gpointer data) {
    SvCspBench *bench = data;
    sv_csp_select(bench, -1, -1);
    for (guint i = 0; i < bench->graph->problem->variables->len; i++)
        g_array_append_val(bench->selected, i);
    sv_csp_selection_changed(bench);
}

static void on_add_variable(GSimpleAction *action, GVariant *unused, gpointer data) {
    SvCspBench *bench = data;
    SvPoint at = {bench->pointer.x, bench->pointer.y};
    while (sv_csp_variable_at(bench->graph, at.x, at.y) >= 0)
        at.x += 200;
    sv_csp_add_variable_at(bench, at.x, at.y);
    sv_canvas_reveal(bench->canvas,
                     bench->graph->boxes[bench->graph->problem->variables->len - 1].box);
}

static guint64 index_among_left(const SvDomain *domain, SvCspStanding standing, guint64 place) {
    if (!standing.left || sv_csp_is_vast(domain))
        return standing.value + place;
    guint64 index = standing.value;
    while (!SV_HAS_BIT(standing.left, index) || place-- > 0)
        index++;
    return index;
}

// Among the values that the selected variable has left on the graph.
static void on_narrow(GSimpleAction *action, GVariant *unused, gpointer data) {
    SvCspBench *bench = data;
    guint variable = sv_csp_selected(bench, 0);
    SvCspStanding standing = sv_csp_standing(
        bench->graph, bench->assumptions->len ? sv_csp_shown(bench) : NULL, variable);
    const SvDomain *domain = sv_csp_variable(bench->graph->problem, variable)->domain;
    if (!standing.count)
        return;
    const char *name = g_action_get_name(G_ACTION(action));
    guint64 first = g_str_equal(name, "split-high") ? standing.count / 2 : 0,
            last = g_str_equal(name, "assign") ? 0
                   : first                     ? standing.count - 1
                                               : MAX(standing.count / 2, 1) - 1;
    sv_csp_assume(bench, (SvCspAssumption){variable, index_among_left(domain, standing, first),
                                           index_among_left(domain, standing, last)});
}

static void on_take_back(GSimpleAction *action, GVariant *unused, gpointer bench) {
    sv_csp_take_back(bench);
}
static void on_lay_out(GSimpleAction *action, GVariant *unused, gpointer bench) {
    sv_csp_lay_out(bench, SV_EDIT_PLAIN);
}
static void on_generate(GSimpleAction *action, GVariant *unused, gpointer bench) {
    sv_csp_ask_for_generator(bench);
}

void sv_csp_add_edit_actions(SvCspBench *bench) {
    static const GActionEntry entries[] = {
        {"relate", on_relate, "s"},
        {"delete", on_delete},
        {"duplicate", on_duplicate},
        {"copy", on_copy},
        {"cut", on_copy},
        {"paste", on_paste},
        {"select-all", on_select_all},
        {"add-variable", on_add_variable},
        {"assign", on_narrow},
        {"split-low", on_narrow},
        {"split-high", on_narrow},
        {"take-back", on_take_back},
        {"lay-out", on_lay_out},
        {"generate", on_generate},
    };
    static const char *const keys[][2] = {
        {"Delete|BackSpace", "page.delete"},
        {"<Control>d", "page.duplicate"},
        {"<Control>c", "page.copy"},
        {"<Control>x", "page.cut"},
        {"<Control>v", "page.paste"},
        {"<Control>a", "page.select-all"},
        {"n", "page.add-variable"},
        {"a", "page.assign"},
        {"s", "page.split-low"},
        {"<Shift>s", "page.split-high"},
        {"u", "page.take-back"},
        {"l", "page.lay-out"},
    };
    bench->actions = sv_page_add_actions(bench->page, entries, G_N_ELEMENTS(entries), bench);
    // On the canvas alone, so that a key pressed in the panel or the source never edits the graph.
    GtkEventController *shortcuts = gtk_shortcut_controller_new();
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(shortcuts),
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys[i][0]),
                             gtk_named_action_new(keys[i][1])));
    gtk_widget_add_controller(GTK_WIDGET(bench->canvas), shortcuts);
}

void sv_csp_update_edit_actions(SvCspBench *bench) {
    guint count = bench->selected->len;
    gboolean has_constraint = bench->selected_constraint >= 0;
    const struct {
        const char *name;
        gboolean enabled;
    } states[] = {
        {"relate",
         count > 1 ||
             (has_constraint &&
              sv_csp_constraint(bench->graph->problem, bench->selected_constraint)->arity > 1)},
        {"delete", count || has_constraint},
        {"duplicate", count},
        {"copy", count},
        {"cut", count},
        {"assign", count == 1},
        {"split-low", count == 1},
        {"split-high", count == 1},
        {"take-back", bench->assumptions->len},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(states); i++)
        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(g_action_map_lookup_action(bench->actions, states[i].name)),
            states[i].enabled != 0);
}
