// What a document remembers: its method, options, pace and experiment. The fields' formats have no
// place for them, so they are kept in the user's state folder under the file's path, or beside a
// draft. Whatever does not read as a valid value is left at its default.
#include "ui/page_private.h"

#include "engine/core/output.h"
#include "ui/experiment.h"

enum { REMEMBER_MILLISECONDS = 500 };

static const char GROUP[] = "Document";

static char *file_for(const char *path) {
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path, -1);
    return g_build_filename(g_get_user_state_dir(), "solvarium", "documents", key, NULL);
}

char *sv_draft_memory(const char *folder) {
    return g_build_filename(folder, ".solvarium-options", NULL);
}

GKeyFile *sv_memory_load(const char *path, gboolean is_draft) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *file = is_draft ? sv_draft_memory(folder) : file_for(path);
    GKeyFile *memory = g_key_file_new();
    if (!g_key_file_load_from_file(memory, file, G_KEY_FILE_NONE, NULL))
        g_clear_pointer(&memory, g_key_file_unref);
    return memory;
}

char *sv_memory_text(GKeyFile *memory, const char *key) {
    return memory ? g_key_file_get_string(memory, GROUP, key, NULL) : NULL;
}

void sv_page_write_memory(SvPage *page) {
    g_clear_handle_id(&page->memory_delay, g_source_remove);
    g_autoptr(GKeyFile) memory = g_key_file_new();
    g_autofree char *options = sv_options_write_all(page->workbench->options, page->options);
    g_autofree char *device = sv_options_write_all(&sv_job_option_table, &page->common);
    g_autofree char *design = sv_design_form_text(page->experiment);
    g_key_file_set_string(memory, GROUP, "options", options);
    g_key_file_set_string(memory, GROUP, "device", device);
    g_key_file_set_string(memory, GROUP, "experiment", design);
    g_key_file_set_double(memory, GROUP, "pace", page->run.pace);
    g_key_file_set_boolean(memory, GROUP, "run-record", page->adds_record);
    g_autofree char *text = g_key_file_to_data(memory, NULL, NULL);
    g_autofree char *of_file = page->path ? file_for(page->path) : NULL;
    g_autofree char *of_draft = page->draft_folder ? sv_draft_memory(page->draft_folder) : NULL;
    g_autofree char *folder = of_file ? g_path_get_dirname(of_file) : NULL;
    // Not synced, since the main thread must not wait for the disk, and little would be lost.
    if (of_file && g_mkdir_with_parents(folder, 0700) == 0)
        g_file_set_contents_full(of_file, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    if (of_draft)
        g_file_set_contents_full(of_draft, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static void on_memory_due(gpointer data) {
    SvPage *page = data;
    page->memory_delay = 0;
    sv_page_write_memory(page);
}

void sv_page_remember(SvPage *page) {
    if (page->is_ready && !page->is_closed && !page->memory_delay)
        page->memory_delay = g_timeout_add_once(REMEMBER_MILLISECONDS, on_memory_due, page);
}
