// MiniZinc models, through the installed compiler.
#include "engine/csp/formats.h"

#include "engine/core/xml.h"

#include <gio/gio.h>

GBytes *sv_csp_gather(const char *path, GBytes *bytes, GError **error) {
    // A draft of an edited model is XCSP3 under the model's suffix.
    if (!g_str_has_suffix(path, ".mzn") || sv_xml_is_likely(bytes))
        return g_bytes_ref(bytes);
    g_autofree char *model = g_canonicalize_filename(path, NULL);
    g_autofree char *data =
        g_strdup_printf("%.*s.dzn", (int)(strlen(model) - strlen(".mzn")), model);
    // Before it is installed, the solver's description lies beside the program.
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *solvers = g_strjoin(":", folder, g_getenv("MZN_SOLVER_PATH"), NULL);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_setenv(launcher, "MZN_SOLVER_PATH", solvers, TRUE);
    g_autoptr(GSubprocess) compiler = g_subprocess_launcher_spawn(
        launcher, NULL, "minizinc", "--compile", "--solver", "solvarium", "--output-fzn-to-stdout",
        "--no-output-ozn", model, g_file_test(data, G_FILE_TEST_IS_REGULAR) ? data : NULL, NULL);
    g_autofree char *flat = NULL;
    g_autofree char *complaint = NULL;
    if (!compiler)
        sv_error_set(error, SV_ERROR_UNSUPPORTED, (SvPlace){0},
                     "a MiniZinc model needs the program minizinc, which is not installed");
    if (!compiler || !g_subprocess_communicate_utf8(compiler, NULL, NULL, &flat, &complaint, error))
        return NULL;
    if (!g_subprocess_get_successful(compiler)) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){0}, "minizinc says: %s",
                     g_strstrip(complaint));
        return NULL;
    }
    gsize length = strlen(flat);
    return g_bytes_new_take(g_steal_pointer(&flat), length);
}
