// MiniZinc models, through the installed compiler.
#include "engine/csp/formats.h"

#include "engine/core/xml.h"

#include <string.h>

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
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "MZN_SOLVER_PATH", solvers, TRUE);
    char *command[] = {"minizinc",
                       "--compile",
                       "--solver",
                       "solvarium",
                       "--output-fzn-to-stdout",
                       "--no-output-ozn",
                       model,
                       g_file_test(data, G_FILE_TEST_IS_REGULAR) ? data : NULL,
                       NULL};
    g_autofree char *flat = NULL;
    g_autofree char *complaint = NULL;
    int status;
    if (!g_spawn_sync(NULL, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &flat,
                      &complaint, &status, NULL)) {
        sv_error_set(error, SV_ERROR_UNSUPPORTED, (SvPlace){},
                     "a MiniZinc model needs the program minizinc, which is not installed");
        return NULL;
    }
    if (status != 0) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){}, "minizinc says: %s",
                     g_strstrip(complaint));
        return NULL;
    }
    gsize length = strlen(flat);
    return g_bytes_new_take(g_steal_pointer(&flat), length);
}
