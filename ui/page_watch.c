// Follows the page's file. When another program changes it, a page without changes of its own
// reloads, and any other asks.
#include "ui/page_private.h"

#include "engine/core/input.h"

#include <sys/stat.h>

enum { SETTLE_MILLISECONDS = 150 };

// A run that took no longer is made again after a reload.
constexpr double QUICK_SECONDS = 1;

SvStamp sv_stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (SvStamp){};
    return (SvStamp){status.st_ino, status.st_size,
                     status.st_mtim.tv_sec * G_GINT64_CONSTANT(1000000000) +
                         status.st_mtim.tv_nsec};
}

gboolean sv_stamp_holds(SvStamp stamp, const char *path) {
    SvStamp now = sv_stamp_of(path);
    return memcmp(&stamp, &now, sizeof now) == 0;
}

gboolean sv_page_file_has_changed(SvPage *page) {
    return page->path && g_file_test(page->path, G_FILE_TEST_EXISTS) &&
           !sv_stamp_holds(page->watch.stamp, page->path);
}

static void show_notice(SvWatch *watch, const char *text) {
    gtk_label_set_text(GTK_LABEL(watch->message), text ?: "");
    gtk_widget_set_visible(watch->bar, text != NULL);
}

static void ask(SvPage *page) {
    show_notice(&page->watch, _("Another program has changed this file. Reloading can be undone."));
}

static void read_again(GTask *task, gpointer page, gpointer opened, GCancellable *cancellable) {
    sv_opened_read(opened);
    g_task_return_boolean(task, TRUE);
}

static void adopt(SvPage *page, SvOpened *opened) {
    const SvJournal *last = page->run.last[FALSE].journal;
    gboolean runs =
        last && !page->run.job && last->outcome == SV_OUTCOME_DONE && last->seconds < QUICK_SECONDS;
    sv_source_forget_text(page);
    sv_page_commit(page, g_steal_pointer(&opened->document), N_("Reload"), SV_EDIT_PLAIN);
    page->may_overwrite = opened->may_overwrite;
    sv_page_mark_saved(page, sv_page_revision(page), opened->stamp);
    sv_page_toast(page, _("Reloaded the file"));
    if (runs)
        sv_page_restart(page, TRUE);
}

static void on_read_again(GObject *object, GAsyncResult *result, gpointer was_asked_for) {
    SvPage *page = SV_PAGE(object);
    SvOpened *opened = g_task_get_task_data(G_TASK(result));
    // A file that has changed again has sent another event.
    if (page->is_closed || g_strcmp0(opened->path, page->path) != 0 ||
        !sv_stamp_holds(opened->stamp, opened->path))
        return;
    if (opened->error) {
        g_autofree char *cause = sv_error_describe(opened->error, page->name);
        g_autofree char *text =
            g_strdup_printf(_("The file has changed, and does not read: %s"), cause);
        show_notice(&page->watch, text);
    } else if (!was_asked_for && sv_page_is_modified(page)) {
        ask(page);
    } else {
        adopt(page, opened);
    }
}

static void reload(SvPage *page, gboolean was_asked_for) {
    SvOpened opened = {page->workbench, g_strdup(page->path), sv_input_plain_name(page->path)};
    g_autoptr(GTask) task = g_task_new(page, NULL, on_read_again, GINT_TO_POINTER(was_asked_for));
    g_task_set_task_data(task, g_memdup2(&opened, sizeof opened), (GDestroyNotify)sv_opened_free);
    g_task_run_in_thread(task, read_again);
}

static gboolean on_settled(gpointer data) {
    SvPage *page = data;
    if (page->is_saving)
        return G_SOURCE_CONTINUE;
    page->watch.delay = 0;
    if (sv_page_file_has_changed(page) && sv_page_is_modified(page))
        ask(page);
    else if (sv_page_file_has_changed(page))
        reload(page, FALSE);
    return G_SOURCE_REMOVE;
}

static void on_changed(SvPage *page) {
    g_clear_handle_id(&page->watch.delay, g_source_remove);
    page->watch.delay = g_timeout_add(SETTLE_MILLISECONDS, on_settled, page);
}

void sv_watch_stop(SvWatch *watch) {
    g_clear_handle_id(&watch->delay, g_source_remove);
    if (watch->monitor)
        g_file_monitor_cancel(watch->monitor);
    g_clear_object(&watch->monitor);
}

// A monitor watches a name in a folder, so it is given the end of any link.
void sv_watch_start(SvPage *page, SvStamp stamp) {
    SvWatch *watch = &page->watch;
    sv_watch_stop(watch);
    show_notice(watch, NULL);
    watch->stamp = stamp;
    g_autofree char *target = page->path ? realpath(page->path, NULL) : NULL;
    g_autoptr(GFile) file = target ? g_file_new_for_path(target) : NULL;
    if (!file || !g_file_test(target, G_FILE_TEST_IS_REGULAR) ||
        !(watch->monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL)))
        return;
    g_signal_connect_object(watch->monitor, "changed", G_CALLBACK(on_changed), page,
                            G_CONNECT_SWAPPED);
    on_changed(page);
}

static void on_reload_clicked(SvPage *page) {
    reload(page, TRUE);
}

GtkWidget *sv_watch_bar_new(SvPage *page) {
    SvWatch *watch = &page->watch;
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Reload"), "valign", GTK_ALIGN_CENTER, NULL);
    watch->bar = g_object_new(GTK_TYPE_BOX, "spacing", 12, "visible", FALSE, "css-classes",
                              (const char *[]){"notice-bar", NULL}, NULL);
    watch->message = sv_label_new("", NULL);
    gtk_widget_set_name(watch->message, "File Notice");
    gtk_box_append(GTK_BOX(watch->bar), watch->message);
    gtk_box_append(GTK_BOX(watch->bar), button);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_reload_clicked), page);
    return watch->bar;
}
