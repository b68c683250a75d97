// The window's commands, their keys and its menu.
#include "ui/window_private.h"

static void on_file_chosen(GtkWidget *window, const char *path, gpointer unused) {
    if (path)
        sv_window_open(SV_WINDOW(window), path, FALSE);
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer data) {
    g_autoptr(SvWindow) self = data;
    g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    if (text && !self->is_gone)
        sv_window_open_text(self, text);
}

static void act_on_canvas(SvPage *page, const char *action) {
    if (sv_page_canvas(page))
        gtk_widget_activate_action(GTK_WIDGET(sv_page_canvas(page)), action, NULL);
}

static void open_file(SvWindow *self, SvPage *page) {
    sv_choose_file(GTK_WIDGET(self), _("Open"), NULL, on_file_chosen, NULL);
}
static void open_folder(SvWindow *self, SvPage *page) {
    sv_choose_folder(GTK_WIDGET(self), _("Open a Folder of Molecules"), on_file_chosen, NULL);
}
static void paste(SvWindow *self, SvPage *page) {
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(self)), NULL, on_pasted,
                                  g_object_ref(self));
}
static void start_page(SvWindow *self, SvPage *page) {
    sv_window_show_start(self);
}
static void quit(SvWindow *self, SvPage *page) {
    gtk_window_close(GTK_WINDOW(self));
}
static void save(SvWindow *self, SvPage *page) {
    sv_page_save(page, FALSE, NULL);
}
static void save_as(SvWindow *self, SvPage *page) {
    sv_page_save(page, TRUE, NULL);
}
static void export(SvWindow *self, SvPage *page) {
    gtk_menu_button_popup(GTK_MENU_BUTTON(self->export_button));
}
static void close_tab(SvWindow *self, SvPage *page) {
    adw_tab_view_close_page(self->tabs, adw_tab_view_get_selected_page(self->tabs));
}
static void undo(SvWindow *self, SvPage *page) {
    sv_page_undo(page, FALSE);
}
static void redo(SvWindow *self, SvPage *page) {
    sv_page_undo(page, TRUE);
}
static void run(SvWindow *self, SvPage *page) {
    sv_page_run(page);
}
static void stop(SvWindow *self, SvPage *page) {
    sv_page_stop(page);
}
static void step(SvWindow *self, SvPage *page) {
    sv_page_step(page);
}
static void back(SvWindow *self, SvPage *page) {
    sv_page_go_back(page);
}
static void faster(SvWindow *self, SvPage *page) {
    sv_page_nudge_pace(page, 1);
}
static void slower(SvWindow *self, SvPage *page) {
    sv_page_nudge_pace(page, -1);
}
static void source(SvWindow *self, SvPage *page) {
    sv_page_toggle_source(page);
}
static void fit(SvWindow *self, SvPage *page) {
    act_on_canvas(page, "canvas.fit");
}
static void zoom_in(SvWindow *self, SvPage *page) {
    act_on_canvas(page, "canvas.zoom-in");
}
static void zoom_out(SvWindow *self, SvPage *page) {
    act_on_canvas(page, "canvas.zoom-out");
}
static void panel(SvWindow *self, SvPage *page) {
    adw_flap_set_reveal_flap(sv_page_flap(page), !adw_flap_get_reveal_flap(sv_page_flap(page)));
}

static void present(SvWindow *self, SvPage *page) {
    sv_window_present(self, !sv_window_presents(self));
}
static void copy_command(SvWindow *self, SvPage *page) {
    sv_page_copy_command(page);
}

static void explain(SvWindow *self, SvPage *page) {
    const SvWorkbench *workbench = sv_page_workbench(page);
    GtkWidget *text = sv_label_new(_(workbench->explanation), "prose"),
              *column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    g_object_set(text, "use-markup", TRUE, "yalign", 0.0F, NULL);
    gtk_box_append(GTK_BOX(column), adw_header_bar_new());
    gtk_box_append(GTK_BOX(column),
                   g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", text, "vexpand", TRUE,
                                "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
    GtkWidget *window = g_object_new(ADW_TYPE_WINDOW, "title", _(workbench->title), "content",
                                     column, "transient-for", self, "destroy-with-parent", TRUE,
                                     "default-width", 600, "default-height", 620, NULL);
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("window.close")));
    gtk_widget_add_controller(window, keys);
    gtk_window_present(GTK_WINDOW(window));
}

static void about(SvWindow *self, SvPage *page) {
    static const char *const publications[][2] = {
        {"Graphics Processing Units for Constraint Satisfaction",
         "Malek Mouhoub and Ahmed Mobaraki"},
        {"Acceleration of Genetic Algorithms for Sudoku Solution on Many-core Processors",
         "Yuji Sato, Naohiro Hasegawa and Mikiko Sato"},
        {"Chemical bond assignment by perfect matching in CUDA",
         "An unsigned report, after Rabin and Vazirani"},
        {"Implementing ENPS by Means of GPUs for AI Applications",
         "Manuel García-Quismondo and Mario J. Pérez-Jiménez"},
        {"A* on the GPU", "Nikhil Haldar-Sinha and Dan Marino"},
    };
    AdwAboutWindow *window =
        g_object_new(ADW_TYPE_ABOUT_WINDOW, "transient-for", self, "application-name", "Solvarium",
                     "application-icon", SV_APP_ID, "version", SV_VERSION, "license-type",
                     GTK_LICENSE_MIT_X11, "comments",
                     _("Draw a hard problem, watch it being solved, and export the answer. "
                       "Solvarium implements the five publications that its credits list."),
                     NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(publications); i++)
        adw_about_window_add_credit_section(window, publications[i][0],
                                            (const char *[]){publications[i][1], NULL});
    gtk_window_present(GTK_WINDOW(window));
}

static void show_shortcuts(SvWindow *self, SvPage *page);

static const struct {
    const char *name, *keys, *group, *title;
    void (*act)(SvWindow *self, SvPage *page);
    gboolean needs_page;
} commands[] = {
    {"open", "<Control>o", N_("General"), N_("Open"), open_file},
    {"open-folder", "<Control><Shift>o", N_("General"), N_("Open Folder"), open_folder},
    {"paste", "<Control>v", N_("General"), N_("Open Pasted Text"), paste},
    {"start", "<Control>t|<Control>n", N_("General"), N_("Start Page"), start_page},
    {"save", "<Control>s", N_("General"), N_("Save"), save, TRUE},
    {"save-as", "<Control><Shift>s", N_("General"), N_("Save As"), save_as, TRUE},
    {"export", "<Control>e", N_("General"), N_("Export"), export, TRUE},
    {"undo", "<Control>z", N_("General"), N_("Undo"), undo, TRUE},
    {"redo", "<Control><Shift>z|<Control>y", N_("General"), N_("Redo"), redo, TRUE},
    {"close-tab", "<Control>w", N_("General"), N_("Close Tab"), close_tab, TRUE},
    {"explain", "F1", N_("General"), N_("Explanation"), explain, TRUE},
    {"shortcuts", "<Control>question", N_("General"), N_("Keyboard Shortcuts"), show_shortcuts},
    {"quit", "<Control>q", N_("General"), N_("Quit"), quit},
    {"run", "F5", N_("Running"), N_("Run or Pause"), run, TRUE},
    {"stop", "<Shift>F5", N_("Running"), N_("Stop"), stop, TRUE},
    {"step", "bracketright", N_("Running"), N_("Step"), step, TRUE},
    {"back", "bracketleft", N_("Running"), N_("Step Back"), back, TRUE},
    {"faster", "braceright", N_("Running"), N_("Faster"), faster, TRUE},
    {"slower", "braceleft", N_("Running"), N_("Slower"), slower, TRUE},
    {"copy-command", "<Control><Shift>c", N_("Running"), N_("Copy as Command Line"), copy_command,
     TRUE},
    {"source", "<Control>u", N_("View"), N_("Source"), source, TRUE},
    {"fit", "<Control>0", N_("View"), N_("Fit"), fit, TRUE},
    {"zoom-in", "<Control>plus|<Control>equal", N_("View"), N_("Zoom In"), zoom_in, TRUE},
    {"zoom-out", "<Control>minus", N_("View"), N_("Zoom Out"), zoom_out, TRUE},
    {"panel", "F9", N_("View"), N_("Side Panel"), panel, TRUE},
    {"present", "F11", N_("View"), N_("Presentation"), present},
    {"about", .act = about},
};

static void append_shortcut(GString *ui, const char *title, const char *keys) {
    g_autofree char *first = g_strndup(keys, strcspn(keys, "|"));
    g_autofree char *markup = g_markup_printf_escaped(
        "<child><object class='GtkShortcutsShortcut'><property name='title'>%s</property>"
        "<property name='accelerator'>%s</property></object></child>",
        title, first);
    g_string_append(ui, markup);
}

// A shortcuts window can only be built from markup. Its height is chosen for one page of two
// columns.
static void show_shortcuts(SvWindow *self, SvPage *page) {
    g_autoptr(GString) ui = g_string_new(
        "<interface><object class='GtkShortcutsWindow' id='window'>"
        "<child><object class='GtkShortcutsSection'><property name='max-height'>18</property>");
    for (gsize i = 0; commands[i].keys; i++) {
        if (i == 0 || !g_str_equal(commands[i].group, commands[i - 1].group))
            g_string_append_printf(ui,
                                   "%s<child><object class='GtkShortcutsGroup'>"
                                   "<property name='title' translatable='yes'>%s</property>",
                                   i ? "</object></child>" : "", commands[i].group);
        append_shortcut(ui, _(commands[i].title), commands[i].keys);
        if (commands[i].act == redo)
            append_shortcut(ui, _("Choose a Tool"), "<Control>1...9");
    }
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(
        g_string_append(ui, "</object></child></object></child></object></interface>")->str, -1);
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
    g_object_set(window, "transient-for", self, "modal", TRUE, NULL);
    gtk_window_present(window);
}

static void on_command(GSimpleAction *action, GVariant *unused, gpointer self) {
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i].name, g_action_get_name(G_ACTION(action))))
            commands[i].act(self, sv_window_page(self));
}

static void on_new(GSimpleAction *action, GVariant *id, gpointer self) {
    sv_window_add(
        self, &(SvOpened){sv_workbench_find(g_variant_get_string(id, NULL)), .name = _("Untitled")},
        NULL);
}

static void on_example(GSimpleAction *action, GVariant *target, gpointer self) {
    const char *id;
    guint index;
    g_variant_get(target, "(&su)", &id, &index);
    sv_window_open_example(self, sv_workbench_find(id), index);
}

static void on_open_uri(GSimpleAction *action, GVariant *uri, gpointer self) {
    g_autofree char *path = g_filename_from_uri(g_variant_get_string(uri, NULL), NULL, NULL);
    on_file_chosen(self, path, NULL);
}

static void on_tool(GSimpleAction *action, GVariant *index, gpointer self) {
    SvPage *page = sv_window_page(self);
    if (page && sv_page_canvas(page))
        sv_canvas_choose_tool(sv_page_canvas(page), g_variant_get_int32(index));
}

// The keys bubble up to the window, so that an entry keeps its own Ctrl+Z and its brackets.
void sv_window_add_actions(SvWindow *self) {
    static const GActionEntry with_targets[] = {{"new", on_new, "s"},
                                                {"example", on_example, "(su)"},
                                                {"open-uri", on_open_uri, "s"},
                                                {"tool", on_tool, "i"}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), with_targets, G_N_ELEMENTS(with_targets),
                                    self);
    GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_action_map_add_action_entries(G_ACTION_MAP(self),
                                        &(GActionEntry){commands[i].name, on_command}, 1, self);
        g_autofree char *action = g_strconcat("win.", commands[i].name, NULL);
        if (commands[i].keys)
            gtk_shortcut_controller_add_shortcut(
                keys, gtk_shortcut_new(gtk_shortcut_trigger_parse_string(commands[i].keys),
                                       gtk_named_action_new(action)));
    }
    for (int i = 0; i < 9; i++)
        gtk_shortcut_controller_add_shortcut(
            keys,
            gtk_shortcut_new_with_arguments(gtk_keyval_trigger_new(GDK_KEY_1 + i, GDK_CONTROL_MASK),
                                            gtk_named_action_new("win.tool"), "i", i));
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(keys));
}

static gboolean is_possible(SvPage *page, void (*act)(SvWindow *, SvPage *)) {
    if (act == undo || act == redo)
        return sv_page_undo_label(page, act == redo) != NULL;
    if (act == step)
        return sv_page_can_step(page);
    return act == stop ? sv_page_has_job(page) : act != back || sv_page_can_go_back(page);
}

void sv_window_update_actions(SvWindow *self) {
    SvPage *page = sv_window_page(self);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), commands[i].name)),
            !commands[i].needs_page || (page && is_possible(page, commands[i].act)));
}

GMenuModel *sv_window_main_menu(void) {
    static const char *const sections[][7] = {
        {N_("Open _Folder…"), "win.open-folder"},
        {N_("_Save"), "win.save", N_("Save _As…"), "win.save-as", N_("_Close Tab"),
         "win.close-tab"},
        {N_("_Presentation"), "win.present"},
        {N_("System St_yle"), "win.style::system", N_("_Light Style"), "win.style::light",
         N_("_Dark Style"), "win.style::dark"},
        {N_("_Explanation"), "win.explain", N_("_Keyboard Shortcuts"), "win.shortcuts",
         N_("A_bout Solvarium"), "win.about"},
    };
    return sv_menu_new((const char *const *)sections, G_N_ELEMENTS(sections),
                       G_N_ELEMENTS(*sections));
}
