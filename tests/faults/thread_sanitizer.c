// GLib is not built for ThreadSanitizer, which therefore misses the order that its locks, counts
// and tasks impose. Linked into a test, these stand in front of GLib's own and tell it.
#include <dlfcn.h>
#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

const char *__tsan_default_suppressions(void);

// What those libraries do among their own threads is not ours to judge.
const char *__tsan_default_suppressions(void) {
    return "called_from_lib:libglib-2.0.so\ncalled_from_lib:libgobject-2.0.so\n"
           "called_from_lib:libgio-2.0.so\ncalled_from_lib:libgtk-4.so\n"
           "called_from_lib:libpango-1.0.so\ncalled_from_lib:libpangoft2-1.0.so\n"
           "called_from_lib:libpangocairo-1.0.so\ncalled_from_lib:libfontconfig.so\n"
           "called_from_lib:libharfbuzz.so\ncalled_from_lib:libcairo.so\n"
           "called_from_lib:libpixman-1.so\ncalled_from_lib:libfreetype.so\n"
           "race:librsvg\nmutex:libgdk_pixbuf\n";
}

void g_mutex_lock(GMutex *mutex) {
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *condition, GMutex *mutex) {
    __tsan_release(mutex);
    REAL(g_cond_wait)(condition, mutex);
    __tsan_acquire(mutex);
}

// Whoever lets go last may free what all the others wrote.
static thread_local GDestroyNotify wanted_clear;

static void acquire_and_clear(gpointer block) {
    __tsan_acquire(block);
    if (wanted_clear)
        wanted_clear(block);
}

void g_atomic_rc_box_release_full(gpointer block, GDestroyNotify clear) {
    __tsan_release(block);
    wanted_clear = clear;
    REAL(g_atomic_rc_box_release_full)(block, acquire_and_clear);
}

// A task passes from the main thread to another, and back to its callback and its destructor.
static char tasks;

static void run_task(GTask *task, gpointer source, gpointer data, GCancellable *cancellable) {
    __tsan_acquire(task);
    ((GTaskThreadFunc)g_object_get_data(G_OBJECT(task), "work"))(task, source, data, cancellable);
    __tsan_release(&tasks);
}

void g_task_run_in_thread(GTask *task, GTaskThreadFunc work) {
    g_object_set_data(G_OBJECT(task), "work", (gpointer)work);
    __tsan_release(task);
    REAL(g_task_run_in_thread)(task, run_task);
}

gboolean g_main_context_iteration(GMainContext *context, gboolean may_block) {
    __tsan_acquire(&tasks);
    return REAL(g_main_context_iteration)(context, may_block);
}
