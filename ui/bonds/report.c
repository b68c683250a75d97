// The Report view's table and controls, and the list of records beside the canvas.
#include "engine/core/output.h"
#include "ui/bonds/bench.h"
#include "ui/widgets.h"

typedef struct {
    const char *heading;
    SvReviewColumn column;
    guint characters;
    gboolean is_optional; // left out while it is empty
} Column;

static const Column columns[] = {{"#", SV_COLUMN_RECORD},
                                 {N_("Record"), SV_COLUMN_TITLE, 18},
                                 {N_("Status"), SV_COLUMN_STATUS, 11},
                                 {N_("Formula"), SV_COLUMN_FORMULA, 14},
                                 {N_("Charge"), SV_COLUMN_CHARGE, 7},
                                 {N_("Mult."), SV_COLUMN_MULTIPLICITY, 5, TRUE},
                                 {N_("Fragments"), SV_COLUMN_FRAGMENTS, 10},
                                 {N_("Made"), SV_COLUMN_MADE, 8, TRUE},
                                 {N_("Broken"), SV_COLUMN_BROKEN, 8, TRUE},
                                 {N_("At Fault"), SV_COLUMN_AT_FAULT, 8, TRUE},
                                 {N_("SMILES"), SV_COLUMN_SMILES, 30},
                                 {N_("Close Calls"), SV_COLUMN_CLOSE_CALLS, 44, TRUE},
                                 {N_("Why"), SV_COLUMN_MESSAGE, 38, TRUE}};

static const struct {
    const char *mark, *label;
    SvRole role;
} statuses[SV_STATUS_COUNT] = {
    {"✓", N_("OK"), SV_ROLE_SETTLED},          {"?", N_("Doubtful"), SV_ROLE_IN_HAND},
    {"?", N_("Unmatched"), SV_ROLE_WAITING},   {"≠", N_("Changed"), SV_ROLE_WAITING},
    {"✗", N_("Unfinished"), SV_ROLE_CONFLICT}, {"✗", N_("Failed"), SV_ROLE_CONFLICT},
    {"✗", N_("Unreadable"), SV_ROLE_CONFLICT}};

const char *sv_mol_status_label(SvStatus status) {
    return _(statuses[status].label);
}

static guint record_at(const SvMolBench *bench, gint64 row) {
    return g_array_index(bench->report.rows.records, guint, row);
}

const SvReview *sv_mol_report_review(const SvMolBench *bench, guint record) {
    return sv_mol_rows_review(&bench->report.rows, sv_page_document(bench->page), record);
}

static void append_name(const SvMolBench *bench, guint record, GString *text) {
    const char *name = sv_mol_rows_name(
        &bench->report.rows, sv_mol_document_record(sv_page_document(bench->page), record));
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_string_append(text, *valid ? g_strdelimit(valid, "\r\n", ' ') : _("Untitled"));
}

static const Column *column_at(const SvMolBench *bench, guint place) {
    return &columns[bench->report.shown[place]];
}

static void write_heading(const SvMolRows *rows, const Column *column, GString *text) {
    g_string_append(text, _(column->heading));
    if (column->column == rows->order && (column != columns || rows->is_reversed))
        g_string_append(text, rows->is_reversed ? " ▴" : " ▾");
}

static void write_cell(gpointer data, gint64 row, guint place, GString *text) {
    const SvMolBench *bench = data;
    if (row == SV_TABLE_HEADING) {
        write_heading(&bench->report.rows, column_at(bench, place), text);
        return;
    }
    guint record = record_at(bench, row);
    const SvReview *review = sv_mol_report_review(bench, record);
    SvReviewColumn column = column_at(bench, place)->column;
    if (column == SV_COLUMN_RECORD)
        sv_append_integer(text, record + 1);
    else if (column == SV_COLUMN_TITLE)
        append_name(bench, record, text);
    else if (review && column == SV_COLUMN_STATUS)
        g_string_append_printf(text, "%s %s", statuses[review->status].mark,
                               sv_mol_status_label(review->status));
    else if (review)
        g_string_append(text, sv_mol_review_cell(review, column) ?: "");
}

static SvRole colour_cell(gpointer data, gint64 row, guint place) {
    const SvReview *review = sv_mol_report_review(data, record_at(data, row));
    if (review && column_at(data, place)->column == SV_COLUMN_STATUS)
        return statuses[review->status].role;
    return place ? SV_ROLE_INK : SV_ROLE_SECONDARY;
}

static guint measure_column(gpointer data, guint place) {
    return column_at(data, place)->characters;
}

// The record's status, or how its own run went; SV_STATUS_COUNT when neither is known.
static SvStatus status_at(const SvMolBench *bench, gint64 row) {
    const SvReview *review = sv_mol_report_review(bench, record_at(bench, row));
    const SvMolOutcome *outcome = sv_mol_bench_outcome_of(bench, record_at(bench, row));
    return review           ? review->status
           : !outcome       ? SV_STATUS_COUNT
           : outcome->fault ? SV_STATUS_FAILED
                            : SV_STATUS_OK;
}

// The number, a mark and the name.
static void write_list_cell(gpointer data, gint64 row, guint place, GString *text) {
    if (place != 1)
        write_cell(data, row, place / 2, text);
    else if (row != SV_TABLE_HEADING && status_at(data, row) < SV_STATUS_COUNT)
        g_string_append(text, statuses[status_at(data, row)].mark);
}

static SvRole colour_list_cell(gpointer data, gint64 row, guint place) {
    SvStatus status = status_at(data, row);
    return place == 1 && status < SV_STATUS_COUNT ? statuses[status].role
                                                  : colour_cell(data, row, place / 2);
}

static guint measure_list_column(gpointer data, guint place) {
    return place ? 1 : 0;
}

static void on_row_selected(gpointer data, gint64 row) {
    SvMolBench *bench = data;
    sv_table_select(bench->report.table, row);
    sv_table_select(bench->report.list, row);
    sv_mol_bench_choose_record(bench, record_at(bench, row));
}

static void on_row_activated(gpointer data, gint64 row) {
    SvMolBench *bench = data;
    sv_page_show_view(bench->page, _("Canvas"));
    gtk_widget_grab_focus(GTK_WIDGET(bench->report.list));
}

static void on_heading_clicked(gpointer data, guint place) {
    SvMolReport *report = &((SvMolBench *)data)->report;
    const Column *column = column_at(data, place);
    gboolean reverses = column->column == report->rows.order && !report->rows.is_reversed;
    report->rows.order = column->column;
    report->rows.is_reversed = reverses;
    sv_mol_report_refresh(data);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(report->order_choice), column - columns);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(report->reverse), reverses);
    sv_table_scroll_to_top(report->table);
}

// Among problems, the columns that tell why come straight after the status.
static int rank_of(const SvMolRows *rows, SvReviewColumn column) {
    gboolean tells_why =
        column == SV_COLUMN_MADE || column == SV_COLUMN_BROKEN || column == SV_COLUMN_MESSAGE;
    return column <= SV_COLUMN_STATUS || (tells_why && rows->problems_only) ? 0 : 1;
}

static guint choose_columns(SvMolReport *report) {
    guint count = 0;
    for (int rank = 0; rank <= 1; rank++)
        for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
            if (rank_of(&report->rows, columns[i].column) == rank &&
                (!columns[i].is_optional || report->rows.filled >> columns[i].column & 1))
                report->shown[count++] = i;
    return count;
}

void sv_mol_report_refresh(SvMolBench *bench) {
    SvMolReport *report = &bench->report;
    const GPtrArray *document = sv_page_document(bench->page);
    sv_mol_rows_arrange(&report->rows, document);
    guint count = report->rows.records->len;
    sv_table_set_size(report->table, count, choose_columns(report));
    sv_table_set_size(report->list, count, 3);
    gint64 row = sv_mol_rows_find(&report->rows, bench->record);
    sv_table_select(report->table, row);
    sv_table_select(report->list, row);
    g_autofree char *text =
        count < document->len
            ? g_strdup_printf(_("%'u of %'u records"), count, document->len)
            : g_strdup_printf(ngettext("%'u record", "%'u records", count), count);
    gtk_label_set_text(GTK_LABEL(report->count), text);
}

static void on_arrangement(SvMolBench *bench, GParamSpec *property, GtkWidget *control) {
    SvMolReport *report = &bench->report;
    SvMolRows before = report->rows, *rows = &report->rows;
    if (control == report->order_choice)
        rows->order = columns[gtk_drop_down_get_selected(GTK_DROP_DOWN(control))].column;
    else if (control == report->reverse)
        rows->is_reversed = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(control));
    else
        rows->problems_only = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(control));
    if (rows->order == before.order && rows->is_reversed == before.is_reversed &&
        rows->problems_only == before.problems_only)
        return;
    sv_mol_report_refresh(bench);
    sv_table_scroll_to_top(report->table);
}

// NULL drops the reference.
static void set_reference(SvMolBench *bench, const char *path) {
    SvMolReport *report = &bench->report;
    g_free(report->reference);
    report->reference = g_strdup(path);
    g_autofree char *name = path ? g_filename_display_basename(path) : NULL;
    g_autofree char *label = path ? g_strdup_printf(_("Compared With %.24s"), name) : NULL;
    g_autofree char *valid = g_utf8_make_valid(path ? label : _("Compare With"), -1);
    gtk_menu_button_set_label(GTK_MENU_BUTTON(report->reference_button), valid);
    sv_page_restart(bench->page, TRUE);
}

static void on_reference_chosen(GtkWidget *page, const char *path, gpointer bench) {
    if (path)
        set_reference(bench, path);
}

static void on_reference_action(GSimpleAction *action, GVariant *unused, gpointer data) {
    SvMolBench *bench = data;
    const char *name = g_action_get_name(G_ACTION(action));
    if (g_str_equal(name, "reference-file"))
        sv_choose_file(GTK_WIDGET(bench->page), _("Choose the Reference"), NULL,
                       on_reference_chosen, bench);
    else if (g_str_equal(name, "reference-folder"))
        sv_choose_folder(GTK_WIDGET(bench->page), _("Choose the Reference"), on_reference_chosen,
                         bench);
    else
        set_reference(bench, NULL);
}

static GtkWidget *new_reference_button(SvMolBench *bench) {
    static const GActionEntry actions[] = {{"reference-file", on_reference_action},
                                           {"reference-folder", on_reference_action},
                                           {"no-reference", on_reference_action}};
    static const char *const items[] = {N_("A File…"),
                                        "page.reference-file",
                                        N_("A Folder…"),
                                        "page.reference-folder",
                                        N_("Nothing"),
                                        "page.no-reference",
                                        NULL};
    sv_page_add_actions(bench->page, actions, G_N_ELEMENTS(actions), bench);
    g_autoptr(GMenuModel) menu = sv_menu_new(items, 1, G_N_ELEMENTS(items));
    GtkWidget *button = g_object_new(
        GTK_TYPE_MENU_BUTTON, "label", _("Compare With"), "menu-model", menu, "tooltip-text",
        _("Flag the bonds made or broken since these molecules"), NULL);
    sv_widget_name(button, _("Reference"));
    return button;
}

static GtkWidget *new_order_controls(SvMolBench *bench) {
    SvMolReport *report = &bench->report;
    const char *headings[G_N_ELEMENTS(columns) + 1] = {_("File Order")};
    for (gsize i = 1; i < G_N_ELEMENTS(columns); i++)
        headings[i] = _(columns[i].heading);
    report->order_choice = gtk_drop_down_new_from_strings(headings);
    gtk_widget_set_tooltip_text(report->order_choice, _("Sort By"));
    sv_widget_name(report->order_choice, _("Sort By"));
    report->reverse =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", "view-sort-descending-symbolic",
                     "tooltip-text", _("Reverse the Order"), NULL);
    sv_widget_name(report->reverse, _("Reverse the Order"));
    g_signal_connect_swapped(report->order_choice, "notify::selected", G_CALLBACK(on_arrangement),
                             bench);
    g_signal_connect_swapped(report->reverse, "notify::active", G_CALLBACK(on_arrangement), bench);
    GtkWidget *box =
        g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"linked", NULL}, NULL);
    gtk_box_append(GTK_BOX(box), report->order_choice);
    gtk_box_append(GTK_BOX(box), report->reverse);
    return box;
}

static GtkWidget *new_controls(SvMolBench *bench) {
    SvMolReport *report = &bench->report;
    GtkWidget *bar = g_object_new(GTK_TYPE_BOX, "spacing", 6, "margin-start", 12, "margin-end", 12,
                                  "margin-top", 6, "margin-bottom", 6, NULL);
    GtkWidget *problems = gtk_toggle_button_new_with_label(_("Problems Only"));
    g_signal_connect_swapped(problems, "notify::active", G_CALLBACK(on_arrangement), bench);
    report->count =
        g_object_new(GTK_TYPE_LABEL, "name", "Record Count", "hexpand", TRUE, "xalign", 0.0F,
                     "margin-start", 6, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                     (const char *[]){"dim-label", "numeric", NULL}, NULL);
    GtkWidget *parts[] = {problems, new_order_controls(bench), report->count,
                          report->reference_button = new_reference_button(bench)};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        gtk_box_append(GTK_BOX(bar), parts[i]);
    return bar;
}

GtkWidget *sv_mol_report_new(SvMolBench *bench) {
    static const SvTableSource table = {N_("Report Table"), write_cell,         on_row_selected,
                                        on_row_activated,   on_heading_clicked, colour_cell,
                                        measure_column};
    static const SvTableSource list = {N_("Records"), write_list_cell, on_row_selected,
                                       .colour = colour_list_cell, .measure = measure_list_column};
    SvMolReport *report = &bench->report;
    sv_mol_rows_init(&report->rows);
    report->table = sv_table_new(&table, bench);
    report->list = sv_table_new(&list, bench);
    sv_table_set_placeholder(report->table, _("No record has a problem"));
    sv_table_set_placeholder(report->list, _("No problems"));
    gtk_widget_set_vexpand(GTK_WIDGET(report->table), TRUE);
    report->view = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(report->view), new_controls(bench));
    gtk_box_append(GTK_BOX(report->view), GTK_WIDGET(report->table));
    return report->view;
}
