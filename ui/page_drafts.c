// Recovery of unsaved work. A page with changes keeps them in a folder of its own, named after its
// workbench and locked for as long as the page lives; a folder without a lock was left by a crash.
#include "ui/page_private.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

enum { DRAFT_MILLISECONDS = 1000 };

static char *drafts_folder(void) {
    return g_build_filename(g_get_user_state_dir(), "solvarium", "drafts", NULL);
}

// -1 when another window has it.
static int lock(const char *folder) {
    int fd = open(folder, O_RDONLY | O_CLOEXEC | O_DIRECTORY);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

void sv_page_drop_draft(SvPage *page) {
    g_clear_handle_id(&page->draft_delay, g_source_remove);
    if (!page->draft_folder)
        return;
    g_autofree char *memory = sv_draft_memory(page->draft_folder);
    g_unlink(memory);
    g_unlink(page->draft_path);
    g_rmdir(page->draft_folder);
    close(page->draft_lock);
    g_clear_pointer(&page->draft_folder, g_free);
    g_clear_pointer(&page->draft_path, g_free);
}

static gboolean make_folder(SvPage *page) {
    g_autofree char *drafts = drafts_folder();
    g_autofree char *folder = g_strdup_printf("%s/%s-XXXXXX", drafts, page->workbench->id);
    g_autofree char *own_name = sv_page_format_name(page);
    // A format that has no source view may not hold what was edited.
    const SvWorkbench *workbench = page->workbench;
    gboolean is_writable = !workbench->source_language || workbench->source_language(own_name);
    g_autofree char *name =
        is_writable ? g_strdup(own_name) : sv_page_name_with(page, workbench->suffix);
    if (g_mkdir_with_parents(drafts, 0700) != 0 || !g_mkdtemp(folder))
        return FALSE;
    page->draft_lock = lock(folder);
    page->draft_path = g_build_filename(folder, name, NULL);
    page->draft_folder = g_steal_pointer(&folder);
    sv_page_write_memory(page);
    return TRUE;
}

static void on_drafted(GObject *object, GAsyncResult *result, gpointer data) {
    SvPage *page = SV_PAGE(object);
    g_autofree char *path = data;
    g_autofree char *folder = g_path_get_dirname(path);
    page->is_drafting = FALSE;
    // It was dropped while it was being written.
    if (g_strcmp0(path, page->draft_path) != 0) {
        g_unlink(path);
        g_rmdir(folder);
    }
}

static gboolean write_draft(gpointer data) {
    SvPage *page = data;
    if (page->is_drafting)
        return G_SOURCE_CONTINUE;
    page->draft_delay = 0;
    page->is_drafting = page->draft_folder || make_folder(page);
    if (page->is_drafting)
        sv_page_write(page, page->draft_path, on_drafted, g_strdup(page->draft_path));
    return G_SOURCE_REMOVE;
}

void sv_page_schedule_draft(SvPage *page) {
    if (!sv_page_is_modified(page))
        sv_page_drop_draft(page);
    else if (!page->draft_delay)
        page->draft_delay = g_timeout_add(DRAFT_MILLISECONDS, write_draft, page);
}

static char *draft_in(const char *folder) {
    int fd = lock(folder);
    g_autoptr(GDir) entries = fd < 0 ? NULL : g_dir_open(folder, 0, NULL);
    const char *name = NULL;
    while (entries && (name = g_dir_read_name(entries)) && g_str_has_prefix(name, ".solvarium-")) {
    }
    if (fd >= 0)
        close(fd);
    return name ? g_build_filename(folder, name, NULL) : NULL;
}

GStrv sv_drafts_find(void) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autofree char *drafts = drafts_folder();
    g_autoptr(GDir) entries = g_dir_open(drafts, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *folder = g_build_filename(drafts, name, NULL);
        g_autofree char *path = draft_in(folder);
        if (path && sv_draft_workbench(path))
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

const SvWorkbench *sv_draft_workbench(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *id = g_path_get_basename(folder);
    return sv_workbench_find(g_strdelimit(id, "-", '\0'));
}

void sv_page_adopt_draft(SvPage *page, const char *path) {
    page->draft_path = g_strdup(path);
    page->draft_folder = g_path_get_dirname(path);
    page->draft_lock = lock(page->draft_folder);
    page->history.saved_serial = 0;
    g_clear_pointer(&page->path, g_free);
    sv_watch_stop(&page->watch);
    sv_page_toast(page, _("Recovered unsaved work"));
    sv_page_notify(page);
}
