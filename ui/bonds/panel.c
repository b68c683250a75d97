// The side panel's sections, and the page's actions.
#include "ui/bonds/bench.h"
#include "ui/form.h"
#include "ui/widgets.h"

static const char *const charge_names[] = {N_("Free"), "−3", "−2", "−1", "0",
                                           "+1",       "+2", "+3", NULL};
static const char *const order_names[] = {N_("Free"),   N_("Single"),    N_("Double"),
                                          N_("Triple"), N_("Forbidden"), NULL};
static const SvOrder orders[] = {SV_ORDER_UNDECIDED, 1, 2, 3, SV_ORDER_FORBIDDEN};

enum { PLACE_OF_ZERO = 4 };

static void on_action(GSimpleAction *action, GVariant *parameter, gpointer data) {
    SvMolBench *bench = data;
    const char *name = g_action_get_name(G_ACTION(action));
    int number = parameter ? g_variant_get_int32(parameter) : 0;
    if (g_str_equal(name, "order"))
        sv_mol_pin_order(bench, number);
    else if (g_str_has_suffix(name, "charge"))
        sv_mol_pin_charge(bench, parameter != NULL, number);
    else if (g_str_equal(name, "delete"))
        sv_mol_delete(bench);
    else if (g_str_equal(name, "hydrogens"))
        sv_mol_add_hydrogens(bench);
    else if (g_str_equal(name, "tidy"))
        sv_mol_tidy(bench);
    else
        sv_mol_bench_browse(bench, g_str_equal(name, "next-structure") ? 1 : -1);
}

static void on_choice(GtkDropDown *choice, GParamSpec *property, SvMolBench *bench) {
    guint place = gtk_drop_down_get_selected(choice);
    if (bench->panel.is_filling)
        return;
    if (GTK_WIDGET(choice) == bench->panel.order)
        sv_mol_pin_order(bench, orders[place]);
    else
        sv_mol_pin_charge(bench, place > 0, (int)place - PLACE_OF_ZERO);
}

static void on_element(GtkWidget *entry, SvMolBench *bench) {
    guint16 isotope;
    guint element = sv_span_to_element(
        sv_span_trim(sv_span_of(gtk_editable_get_text(GTK_EDITABLE(entry)))), &isotope);
    sv_show_mistake(entry, bench->panel.mistake, element ? NULL : _("No element has that symbol."));
    if (element)
        sv_mol_set_element(bench, element);
}

// An empty entry says that the number is not known.
static gboolean read_entry(SvMolBench *bench, GtkWidget *entry, int least, int most,
                           gboolean *is_given, int *value) {
    SvSpan text = sv_span_trim(sv_span_of(gtk_editable_get_text(GTK_EDITABLE(entry))));
    *value = 0;
    *is_given = sv_span_length(text) > 0;
    gboolean is_sound =
        !*is_given || (sv_span_to_integer(text, value) && *value >= least && *value <= most);
    sv_show_mistake(entry, bench->panel.mistake,
                    is_sound ? NULL : _("Give a whole number, or nothing to infer it."));
    return is_sound;
}

static void on_state(GtkWidget *entry, SvMolBench *bench) {
    gboolean is_total = entry == bench->panel.total, is_given;
    int value;
    if (!read_entry(bench, entry, is_total ? -SV_MOST_ATOMS : 1,
                    is_total ? SV_MOST_ATOMS : SV_MOST_MULTIPLICITY, &is_given, &value))
        return;
    SvMolecule *molecule = sv_mol_edit_begin(bench);
    if (is_total)
        molecule->has_total_charge = is_given;
    *(is_total ? &molecule->total_charge : &molecule->multiplicity) = value;
    sv_page_commit(bench->page,
                   sv_mol_document_with(sv_page_document(bench->page), bench->record, molecule),
                   is_total ? N_("Set Total Charge") : N_("Set Multiplicity"), SV_EDIT_PLAIN);
}

// An empty tab takes the new molecule; otherwise it opens beside.
static void on_build(GtkWidget *button, SvMolBench *bench) {
    g_autoptr(GError) error = NULL;
    SvMolecule *molecule = sv_build_molecule(&bench->build, &error);
    gtk_widget_set_visible(bench->panel.build_mistake, !molecule);
    if (!molecule) {
        *error->message = g_ascii_toupper(*error->message);
        gtk_label_set_text(GTK_LABEL(bench->panel.build_mistake), error->message);
        return;
    }
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(button, GTK_TYPE_POPOVER)));
    g_autofree char *name = g_strconcat(molecule->title, ".sdf", NULL);
    if (sv_mol_bench_record(bench)->atom_count)
        sv_page_open_beside(bench->page, "bonds", name, sv_mol_document_of(molecule));
    else
        sv_mol_edit_commit(bench, molecule, _("Build"));
}

static void on_build_option(const SvOption *option, double value, gpointer data) {
    const SvMolBench *bench = data;
    GtkWidget *form = gtk_widget_get_prev_sibling(bench->panel.build_mistake);
    sv_form_show_row(form, "m",
                     bench->build.shape == SV_BUILD_FLAKE || bench->build.shape >= SV_BUILD_TUBE);
    sv_form_show_row(form, "length", bench->build.shape == SV_BUILD_TUBE);
}

static GtkWidget *new_builder(SvMolBench *bench) {
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                  12, "width-request", 280, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", _("Build Molecule"), NULL);
    sv_options_reset(&sv_build_option_table, &bench->build);
    bench->panel.build_mistake = sv_label_new("", "error");
    gtk_widget_set_visible(bench->panel.build_mistake, FALSE);
    gtk_box_append(GTK_BOX(box),
                   sv_form_new(&sv_build_option_table, &bench->build, on_build_option, bench));
    gtk_box_append(GTK_BOX(box), bench->panel.build_mistake);
    gtk_box_append(GTK_BOX(box), button);
    g_signal_connect(button, "clicked", G_CALLBACK(on_build), bench);
    GtkWidget *opener = g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Build"), "popover",
                                     g_object_new(GTK_TYPE_POPOVER, "child", box, NULL), NULL);
    sv_widget_name(opener, _("Build"));
    return opener;
}

static GtkWidget *add_entry(SvMolBench *bench, GtkWidget *rows, const char *label,
                            const char *placeholder, GCallback activated) {
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "width-chars", 7, "max-width-chars", 7,
                                    "placeholder-text", placeholder, NULL);
    g_signal_connect(entry, "activate", activated, bench);
    sv_rows_add(rows, label, entry);
    return entry;
}

static GtkWidget *add_choice(SvMolBench *bench, GtkWidget *rows, const char *label,
                             const char *const *names) {
    GtkStringList *labels = gtk_string_list_new(NULL);
    for (; *names; names++)
        gtk_string_list_append(labels, _(*names));
    GtkWidget *choice = gtk_drop_down_new(G_LIST_MODEL(labels), NULL);
    g_signal_connect(choice, "notify::selected", G_CALLBACK(on_choice), bench);
    sv_rows_add(rows, label, choice);
    return choice;
}

static GtkWidget *new_molecule_section(SvMolBench *bench) {
    SvMolPanel *panel = &bench->panel;
    GtkWidget *section = sv_section_new(_("Molecule")), *rows = sv_rows_new();
    GtkWidget *browser = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0),
              *buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    panel->total = add_entry(bench, rows, _("Total Charge"), _("Inferred"), G_CALLBACK(on_state));
    panel->multiplicity = add_entry(bench, rows, _("Multiplicity"), _("Any"), G_CALLBACK(on_state));
    gtk_box_append(GTK_BOX(browser),
                   sv_icon_button_new("go-previous-symbolic", _("Previous Structure"),
                                      "page.previous-structure"));
    gtk_box_append(GTK_BOX(browser), panel->structure_label = g_object_new(
                                         GTK_TYPE_LABEL, "name", "Structure Number", "css-classes",
                                         (const char *[]){"numeric", NULL}, NULL));
    gtk_box_append(GTK_BOX(browser), sv_icon_button_new("go-next-symbolic", _("Next Structure"),
                                                        "page.next-structure"));
    sv_rows_add(rows, _("Kekulé"), browser);
    panel->structure_row = gtk_widget_get_ancestor(browser, GTK_TYPE_LIST_BOX_ROW);
    GtkWidget *hydrogens =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Add H"), "action-name", "page.hydrogens",
                     "tooltip-text", _("Add Hydrogens (Ctrl+H)"), "hexpand", TRUE, NULL);
    gtk_box_append(GTK_BOX(buttons), hydrogens);
    gtk_box_append(GTK_BOX(buttons),
                   g_object_new(GTK_TYPE_BUTTON, "label", _("Tidy"), "action-name", "page.tidy",
                                "tooltip-text", _("Tidy the Geometry (Ctrl+L)"), "hexpand", TRUE,
                                NULL));
    gtk_box_append(GTK_BOX(buttons), new_builder(bench));
    gtk_widget_set_hexpand(buttons, FALSE);
    gtk_widget_set_visible(panel->mistake = sv_label_new("", "error"), FALSE);
    gtk_box_append(GTK_BOX(section), panel->mistake);
    gtk_box_append(GTK_BOX(section), rows);
    gtk_box_append(GTK_BOX(section), buttons);
    return section;
}

void sv_mol_panel_add(SvMolBench *bench) {
    static const GActionEntry actions[] = {
        {"order", on_action, "i"},     {"charge", on_action, "i"},       {"free-charge", on_action},
        {"delete", on_action},         {"hydrogens", on_action},         {"tidy", on_action},
        {"next-structure", on_action}, {"previous-structure", on_action}};
    SvMolPanel *panel = &bench->panel;
    sv_page_add_actions(bench->page, actions, G_N_ELEMENTS(actions), bench);
    sv_page_add_shortcut(bench->page, "<Control>h", "page.hydrogens");
    sv_page_add_shortcut(bench->page, "<Control>l", "page.tidy");
    panel->section = sv_section_new(_("Selection"));
    gtk_box_append(GTK_BOX(panel->section), panel->heading = sv_label_new("", "dim-label"));
    gtk_box_append(GTK_BOX(panel->section), panel->atom_rows = sv_rows_new());
    gtk_box_append(GTK_BOX(panel->section), panel->bond_rows = sv_rows_new());
    panel->element = add_entry(bench, panel->atom_rows, _("Element"), NULL, G_CALLBACK(on_element));
    panel->charge = add_choice(bench, panel->atom_rows, _("Pinned Charge"), charge_names);
    panel->order = add_choice(bench, panel->bond_rows, _("Pinned Order"), order_names);
    panel->review_section = sv_section_new(_("Record"));
    panel->review = sv_label_new("", NULL);
    g_object_set(panel->review, "name", "Review", "selectable", TRUE, "wrap-mode",
                 PANGO_WRAP_WORD_CHAR, NULL);
    gtk_box_append(GTK_BOX(panel->review_section), panel->review);
    sv_page_add_section(bench->page, panel->review_section);
    sv_page_add_section(bench->page, panel->section);
    sv_page_add_section(bench->page, new_molecule_section(bench));
}

static void describe_atom(const SvMolecule *molecule, guint32 number, GString *text) {
    const SvAtom *atom = &molecule->atoms[number];
    if (molecule->labels && *molecule->labels[number].residue) {
        const SvAtomLabel *label = &molecule->labels[number];
        g_string_append_printf(text, _(", %s of %s %d"), label->name, label->residue,
                               label->residue_number);
    }
    if (atom->charge)
        g_string_append_printf(text, _(", charge %+d"), atom->charge);
    if (atom->unpaired)
        g_string_append_printf(text, _(", %d unpaired"), atom->unpaired);
    if (atom->hydrogens)
        g_string_append_printf(text, _(", with %d H"), atom->hydrogens);
    g_string_append(text, atom->flags & SV_ATOM_AROMATIC ? _(", aromatic") : "");
}

static void describe_pair(const SvMolBench *bench, const SvMolecule *molecule, const guint32 *pair,
                          GString *text) {
    static const char *const names[] = {N_("forbidden"), N_("single"),
                                        N_("double"),    N_("triple"),
                                        N_("aromatic"),  [SV_ORDER_UNDECIDED] = N_("undecided"),
                                        N_("coordinate")};
    guint32 number = sv_mol_selected_bond(bench, molecule);
    SvBond bond = number == SV_NOBODY ? (SvBond){{pair[0], pair[1]}} : molecule->bonds[number];
    g_autofree char *other = sv_molecule_atom_name(molecule, pair[1]);
    g_string_append_printf(text, "–%s, %s", other,
                           number == SV_NOBODY ? _("not bonded") : _(names[bond.order]));
    if (!molecule->is_flat)
        g_string_append_printf(text, ", %.2f Å",
                               sv_vector_length(sv_molecule_bond_vector(molecule, &bond, pair[0])));
    g_string_append(text, bond.flags & SV_BOND_AROMATIC ? _(", aromatic") : "");
    if (molecule->knows_resonance && number != SV_NOBODY)
        g_string_append(text, bond.flags & SV_BOND_RESONATES ? _(", resonates") : _(", fixed"));
}

static void fill_selection(SvMolBench *bench) {
    SvMolPanel *panel = &bench->panel;
    const SvMolecule *molecule = sv_mol_bench_shown(bench);
    const guint32 *selected = (const guint32 *)bench->selected->data;
    const SvAtom *atom = &molecule->atoms[selected[0]];
    g_autofree char *name = sv_molecule_atom_name(molecule, selected[0]);
    g_autoptr(GString) text = g_string_new(name);
    if (bench->selected->len > 2)
        g_string_printf(text, _("%u atoms"), bench->selected->len);
    else if (bench->selected->len == 2)
        describe_pair(bench, molecule, selected, text);
    else
        describe_atom(molecule, selected[0], text);
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    gtk_label_set_text(GTK_LABEL(panel->heading), valid);
    gtk_widget_set_visible(panel->atom_rows, !bench->bond_is_selected);
    gtk_widget_set_visible(panel->bond_rows, bench->selected->len == 2);
    if (!bench->snapshot)
        gtk_editable_set_text(GTK_EDITABLE(panel->element), sv_elements[atom->element].symbol);
    gtk_drop_down_set_selected(
        GTK_DROP_DOWN(panel->charge),
        atom->flags & SV_ATOM_PINNED ? PLACE_OF_ZERO + CLAMP(atom->charge, -3, 3) : 0);
    const SvMolecule *record = sv_mol_bench_record(bench);
    guint32 bond = sv_mol_selected_bond(bench, record);
    guint place = 0;
    for (guint i = 1; i < G_N_ELEMENTS(orders) && bond != SV_NOBODY; i++)
        place = record->bonds[bond].flags & SV_BOND_PINNED && record->bonds[bond].order == orders[i]
                    ? i
                    : place;
    gtk_drop_down_set_selected(GTK_DROP_DOWN(panel->order), place);
}

static void append_finding(GString *markup, const char *caption, const char *text) {
    enum { MOST_SHOWN = 400 };
    if (!text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, MOST_SHOWN));
    g_autofree char *line = g_markup_printf_escaped("<b>%s</b>  %s%s", caption, valid,
                                                    strlen(text) > MOST_SHOWN ? "…" : "");
    g_string_append(markup, markup->len ? "\n" : "");
    g_string_append(markup, line);
}

// What the table may have cut short.
static void fill_review(SvMolBench *bench) {
    const SvReview *review = sv_mol_report_review(bench, bench->record);
    gtk_widget_set_visible(bench->panel.review_section, review != NULL);
    if (!review)
        return;
    g_autoptr(GString) markup = g_string_new(NULL);
    append_finding(markup, sv_mol_status_label(review->status),
                   sv_mol_bench_record(bench)->file ?: sv_mol_bench_record(bench)->title);
    append_finding(markup, _("Why"), review->cells[SV_COLUMN_MESSAGE]);
    append_finding(markup, _("Made"), review->cells[SV_COLUMN_MADE]);
    append_finding(markup, _("Broken"), review->cells[SV_COLUMN_BROKEN]);
    append_finding(markup, _("Close Calls"), review->cells[SV_COLUMN_CLOSE_CALLS]);
    append_finding(markup, _("SMILES"), review->cells[SV_COLUMN_SMILES]);
    g_string_append(g_string_prepend(markup, "<span insert_hyphens='false'>"), "</span>");
    gtk_label_set_markup(GTK_LABEL(bench->panel.review), markup->str);
}

static void fill_entry(GtkWidget *entry, gboolean is_known, int value) {
    g_autofree char *text = is_known ? g_strdup_printf("%d", value) : g_strdup("");
    gtk_editable_set_text(GTK_EDITABLE(entry), text);
}

void sv_mol_panel_refresh(SvMolBench *bench) {
    SvMolPanel *panel = &bench->panel;
    const SvMolecule *record = sv_mol_bench_record(bench);
    const SvMolOutcome *outcome = sv_mol_bench_outcome(bench);
    panel->is_filling = TRUE;
    gtk_widget_set_visible(panel->section, bench->selected->len > 0);
    if (bench->selected->len)
        fill_selection(bench);
    panel->is_filling = FALSE;
    if (!bench->snapshot) {
        fill_review(bench);
        fill_entry(panel->total, record->has_total_charge, record->total_charge);
        fill_entry(panel->multiplicity, record->multiplicity, record->multiplicity);
    }
    gboolean has_structures = outcome && outcome->structures && outcome->structures->len > 1;
    gtk_widget_set_visible(panel->structure_row, has_structures);
    g_autofree char *number =
        has_structures
            ? g_strdup_printf(_("%u of %u%s"), outcome->structure + 1, outcome->structures->len,
                              outcome->has_all_structures ? "" : "+")
            : NULL;
    gtk_label_set_text(GTK_LABEL(panel->structure_label), number);
}
