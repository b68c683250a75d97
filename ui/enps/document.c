#include "ui/enps/document.h"

#include "engine/core/input.h"
#include "engine/core/xml.h"
#include "engine/enps/formats.h"

#include <glib/gi18n.h>

enum { DEFAULT_SEED = 1, SNIFFED_BYTES = 4096 };

static void clear_document(gpointer data) {
    SvEnpsDocument *document = data;
    g_free(document->text);
    g_clear_pointer(&document->model, sv_enps_model_unref);
    g_clear_pointer(&document->scene, sv_enps_scene_unref);
    g_clear_pointer(&document->layout, sv_enps_layout_free);
}

SvEnpsDocument *sv_enps_document_ref(const SvEnpsDocument *document) {
    return g_atomic_rc_box_acquire((gpointer)document);
}

void sv_enps_document_unref(gpointer document) {
    g_atomic_rc_box_release_full(document, clear_document);
}

static SvEnpsDocument *read_text(const char *text, gsize length, GError **error) {
    SvEnpsDocument *document = g_atomic_rc_box_new0(SvEnpsDocument);
    document->text = g_strndup(text, length);
    if (!sv_enps_is_scene(text, length))
        document->model = sv_enps_read_pep(text, length, error);
    else if ((document->scene = sv_enps_read_scene(text, length, NULL, error)))
        document->layout = sv_enps_lay_out(document->scene, DEFAULT_SEED, (SvEnpsJitter){}, error);
    if (!document->model && !document->layout)
        g_clear_pointer(&document, sv_enps_document_unref);
    return document;
}

SvEnpsDocument *sv_enps_document_new(const char *text, GError **error) {
    return read_text(text, strlen(text), error);
}

static gboolean has_suffix(const char *name, const char *suffix) {
    const char *dot = strrchr(name, '.');
    return dot && g_ascii_strcasecmp(dot, suffix) == 0;
}

gboolean sv_enps_recognises(const char *name, GBytes *bytes) {
    if (has_suffix(name, ".pep") || has_suffix(name, ".arena"))
        return TRUE;
    gsize length;
    const char *text = g_bytes_get_data(bytes, &length) ?: "";
    if (sv_xml_is_likely(bytes))
        return g_strstr_len(text, SNIFFED_BYTES, "membraneSystem") != NULL;
    SvEnpsLexer lexer = sv_enps_lexer(text, length);
    gboolean opens = sv_enps_accept(&lexer, SV_ENPS_TOKEN_NAME) && sv_enps_accept(&lexer, '=') &&
                     sv_enps_accept(&lexer, '{') && sv_enps_token_is(&lexer, lexer.token, "H");
    sv_enps_lexer_finish(&lexer, NULL);
    return opens || sv_enps_is_scene(text, length);
}

// Either format as .pep text.
static GBytes *as_text(GBytes *bytes, GError **error) {
    if (!sv_xml_is_likely(bytes))
        return sv_input_decode(bytes, error);
    g_autoptr(SvEnpsModel) model = sv_enps_read_xml(bytes, error);
    char *text = model ? sv_enps_write_pep(model, NULL) : NULL;
    return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

static char *renamed_system(const char *text, const char *name) {
    g_auto(SvEnpsEdit) edit = sv_enps_edit(text);
    sv_enps_replace(&edit, sv_enps_lexer_at(text, (SvEnpsSpan){}).token.span, "%s", name);
    return sv_enps_edit_finish(&edit);
}

// Controllers in files of their own are taken in, so that undo and saving cover their edits too.
GBytes *sv_enps_gather(const char *path, GBytes *bytes, GError **error) {
    g_autoptr(GBytes) decoded = sv_xml_is_likely(bytes) ? NULL : sv_input_decode(bytes, NULL);
    gsize length = 0;
    const char *text = decoded ? g_bytes_get_data(decoded, &length) : NULL;
    if (!text || !sv_enps_is_scene(text, length))
        return g_bytes_ref(bytes);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(SvEnpsScene) scene = sv_enps_read_scene(text, length, folder, error);
    g_auto(SvEnpsEdit) edit = sv_enps_edit(text);
    for (guint i = 0; scene && i < scene->groups->len; i++) {
        const SvEnpsGroup *group = sv_enps_scene_group(scene, i);
        if (!group->model_path)
            continue;
        g_autoptr(GBytes) file = sv_input_load(group->model_path, error);
        g_autoptr(GBytes) pep = file ? as_text(file, error) : NULL;
        if (!pep)
            return NULL;
        g_autofree char *name = g_strconcat(group->name, "_controller", NULL);
        g_autofree char *system = renamed_system(g_bytes_get_data(pep, NULL), name);
        sv_enps_replace(&edit, group->text.model, "%s", name);
        sv_enps_insert(&edit, length, "\n%s", system);
    }
    char *whole = scene ? sv_enps_edit_finish(&edit) : NULL;
    return whole ? g_bytes_new_take(whole, strlen(whole)) : NULL;
}

gpointer sv_enps_document_read(const char *name, GBytes *bytes, GError **error) {
    g_autoptr(GBytes) text = as_text(bytes, error);
    if (!text)
        return NULL;
    // A comment may be in a legacy encoding, and GTK shows only UTF-8.
    g_autofree char *valid =
        g_utf8_make_valid(g_bytes_get_data(text, NULL) ?: "", (gssize)g_bytes_get_size(text));
    return sv_enps_document_new(valid, error);
}

GBytes *sv_enps_document_write(const char *name, gconstpointer data, GError **error) {
    const SvEnpsDocument *document = data;
    if (has_suffix(name, ".xml") && !document->model) {
        sv_error_set(error, SV_ERROR_UNSUPPORTED, (SvPlace){}, _("XML cannot hold an arena"));
        return NULL;
    }
    char *text = has_suffix(name, ".xml") ? sv_enps_write_xml(document->model, error)
                                          : g_strdup(document->text);
    return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

const char *sv_enps_document_suffix(gconstpointer document) {
    return ((const SvEnpsDocument *)document)->scene ? ".arena" : ".pep";
}

// The text is kept whole, but for a byte-order mark and what was replaced for not being UTF-8.
gboolean sv_enps_loses_nothing(const char *name, gconstpointer data) {
    const SvEnpsDocument *document = data;
    return has_suffix(name, ".pep") && document->model && !strstr(document->text, "\ufffd");
}

const char *sv_enps_source_language(const char *name) {
    return has_suffix(name, ".xml") ? "xml" : "pep";
}

gpointer sv_enps_document_create(void) {
    return sv_enps_document_new(
        "system = {\n    H = {skin};\n    structure = [skin ]skin;\n\n    skin = {\n    };\n}\n",
        NULL);
}

SvEnpsDocument *sv_enps_document_in_arena(const SvEnpsDocument *document) {
    static const char *const wheels[] = {"lw", "rw"};
    g_autoptr(GString) text = g_string_new("arena = {\n    version = 1;\n    size = (1.2, 0.8);\n\n"
                                           "    group robots = {\n        model = controller;\n"
                                           "        robot = (0.3, 0.4, 20);\n");
    for (int i = 0; i < SV_ENPS_RAYS; i++)
        if (sv_enps_model_find(document->model, (char[]){'s', (char)('0' + i), 0}) != SV_ENPS_NONE)
            g_string_append_printf(text, "        input s%d = ps%d;\n", i, i);
    for (int i = 0; i < SV_ENPS_MOTORS; i++)
        if (sv_enps_model_find(document->model, wheels[i]) != SV_ENPS_NONE)
            g_string_append_printf(text, "        %s = %s;\n", sv_enps_motor_names[i], wheels[i]);
    g_autofree char *system = renamed_system(document->text, "controller");
    g_string_append_printf(text, "    };\n}\n\n%s", system);
    return sv_enps_document_new(text->str, NULL);
}

// The note's line without its end; or an empty span where a new one goes.
static SvEnpsSpan find_note(const char *text, const char *key) {
    g_autofree char *start = g_strdup_printf("#@ %s ", key);
    const char *at = strstr(text, start) ?: text + strlen(text);
    return (SvEnpsSpan){at - text, at - text + strcspn(at, "\r\n")};
}

char *sv_enps_note_get(const char *text, const char *key) {
    SvEnpsSpan line = find_note(text, key);
    guint32 begin = MIN(line.begin + strlen("#@ ") + strlen(key), line.end);
    return g_strstrip(g_strndup(text + begin, line.end - begin));
}

void sv_enps_note_set(SvEnpsEdit *edit, const char *key, const char *value) {
    SvEnpsSpan line = find_note(edit->text, key);
    g_autofree char *flat = g_strdelimit(g_strdup(value), "\r\n", ' ');
    if (!*value)
        sv_enps_remove_item(edit, line);
    else if (line.begin < line.end)
        sv_enps_replace(edit, line, "#@ %s %s", key, flat);
    else
        sv_enps_replace(edit, line, "%s#@ %s %s\n", g_str_has_suffix(edit->text, "\n") ? "" : "\n",
                        key, flat);
}
