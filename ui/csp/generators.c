// The dialog that makes n-queens and random networks of a chosen size.
#include "ui/csp/bench.h"

#include "engine/csp/generate.h"
#include "ui/form.h"

enum { QUEENS, RANDOM, MOST_QUEENS = 300, MOST_TUPLES = 4000000 };

typedef struct {
    int kind;
    gint64 variables, values, seed;
    double density, tightness;
    SvPage *page;
    GtkWidget *form, *dialog;
} Wish;

static const SvChoice kinds[] = {
    {"queens", N_("Queens")}, {"random", N_("Random Network")}, {NULL}};
static const SvOption rows[] = {
    {"kind", N_("Kind"), N_("What to make"), SV_OPTION_CHOICE, offsetof(Wish, kind),
     .choices = kinds},
    {"variables", N_("Variables"), N_("How many variables"), SV_OPTION_INTEGER,
     offsetof(Wish, variables), 12, 2, 2000},
    {"values", N_("Values"), N_("How many values each has"), SV_OPTION_INTEGER,
     offsetof(Wish, values), 6, 1, 500},
    {"density", N_("Density"), N_("The share of pairs of variables that are constrained"),
     SV_OPTION_REAL, offsetof(Wish, density), 0.4, 0, 1},
    {"tightness", N_("Tightness"), N_("The share of pairs of values that a constraint forbids"),
     SV_OPTION_REAL, offsetof(Wish, tightness), 0.4, 0, 1},
    {"seed", N_("Seed"), N_("Where the random numbers start"), SV_OPTION_INTEGER,
     offsetof(Wish, seed), 1, 0, G_MAXUINT32},
};
static const SvOptionTable table = SV_OPTION_TABLE(rows, Wish);

static void on_changed(const SvOption *option, double value, gpointer data) {
    const Wish *wish = data;
    for (gsize i = 2; i < table.count; i++)
        sv_form_show_row(wish->form, rows[i].name, wish->kind == RANDOM);
    double pairs = (double)(wish->variables * wish->variables * wish->values * wish->values) / 2 *
                   wish->density;
    gboolean fits = wish->kind == QUEENS ? wish->variables <= MOST_QUEENS : pairs <= MOST_TUPLES;
    adw_message_dialog_set_response_enabled(ADW_MESSAGE_DIALOG(wish->dialog), "create", fits);
    adw_message_dialog_set_body(ADW_MESSAGE_DIALOG(wish->dialog),
                                fits ? ""
                                : wish->kind == QUEENS
                                    ? _("The limit is 300 queens.")
                                    : _("The limit is four million pairs of values in all."));
}

static void on_create(AdwMessageDialog *dialog, const char *response, const Wish *wish) {
    g_autofree char *name = g_strdup_printf("%s-%d", kinds[wish->kind].name, (int)wish->variables);
    sv_page_open_beside(wish->page, "csp", name,
                        wish->kind == QUEENS
                            ? sv_csp_queens(wish->variables)
                            : sv_csp_random(wish->variables, wish->values, wish->density,
                                            wish->tightness, wish->seed));
}

void sv_csp_ask_for_generator(SvCspBench *bench) {
    Wish *wish = g_new(Wish, 1);
    sv_options_reset(&table, wish);
    wish->page = bench->page;
    wish->form = sv_form_new(&table, wish, on_changed, wish);
    wish->dialog = g_object_new(ADW_TYPE_MESSAGE_DIALOG, "transient-for",
                                gtk_widget_get_root(GTK_WIDGET(bench->page)), "heading",
                                _("Generate a Problem"), "extra-child", wish->form,
                                "default-response", "create", NULL);
    adw_message_dialog_add_responses(ADW_MESSAGE_DIALOG(wish->dialog), "close", _("_Cancel"),
                                     "create", _("C_reate"), NULL);
    adw_message_dialog_set_response_appearance(ADW_MESSAGE_DIALOG(wish->dialog), "create",
                                               ADW_RESPONSE_SUGGESTED);
    g_object_set_data_full(G_OBJECT(wish->dialog), "wish", wish, g_free);
    g_signal_connect(wish->dialog, "response::create", G_CALLBACK(on_create), wish);
    on_changed(NULL, 0, wish);
    gtk_window_present(GTK_WINDOW(wish->dialog));
}
