#include "engine/core/xml.h"

#include "kernels/runtime/cpu.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>

enum {
    DEEPEST_NESTING = 250, // readers recurse over the tree
    MOST_NAMES = 2000,
    // An element takes about 100 bytes of memory. Real files spend more than this on each.
    ELEMENTS_OF_ANY_SIZE = 10000000,
    LEAST_ELEMENT_BYTES = 16,
    ARENA_BLOCK_BYTES = 256 * 1024,
    MOST_DOUBLINGS = 7,
};

// Where a run of an element's text starts. Children and comments break the text into runs.
struct SvXmlMark {
    gsize offset;
    SvPlace place;
    SvXmlMark *earlier;
};

struct SvXmlDocument {
    SvXml *root, *last_comment; // comments after the root are linked backwards
    xmlDict *names;             // the parser's, which holds each name once
    GStringChunk *strings;
    char *no_text;
    GPtrArray *blocks;
    char *room;
    gsize room_bytes;
};

typedef struct {
    SvXml *element, *last_child;
    GString *text;
} Level;

typedef struct {
    SvXmlDocument *document;
    xmlParserCtxtPtr parser;
    const char *start, *unread, *end;
    Level levels[DEEPEST_NESTING];
    int depth, element_count;
    SvPlace cursor; // just past the last event, since libxml2 only tells where an event ends
    gboolean in_text;
    GError *error;
} Reader;

static void *allocate(SvXmlDocument *document, gsize bytes) {
    if (bytes > document->room_bytes) {
        gsize block_bytes = (gsize)ARENA_BLOCK_BYTES << MIN(document->blocks->len, MOST_DOUBLINGS);
        document->room_bytes = MAX(bytes, block_bytes);
        document->room = g_malloc(document->room_bytes);
        sv_prefer_huge_pages(document->room, document->room_bytes);
        g_ptr_array_add(document->blocks, document->room);
    }
    document->room += bytes;
    document->room_bytes -= bytes;
    return memset(document->room - bytes, 0, bytes);
}

static SvPlace parser_place(const Reader *reader) {
    return (SvPlace){xmlSAX2GetLineNumber(reader->parser), xmlSAX2GetColumnNumber(reader->parser)};
}

// Only the first failure is kept.
#define COMPLAIN(reader, code, ...) \
    sv_error_set((reader)->error ? NULL : &(reader)->error, code, parser_place(reader), __VA_ARGS__)
#define REFUSE(reader, ...) (COMPLAIN(reader, __VA_ARGS__), xmlStopParser((reader)->parser))

static void pass_markup(Reader *reader) {
    reader->cursor = parser_place(reader);
    reader->in_text = FALSE;
}

static const char **copy_attributes(SvXmlDocument *document, gsize count, const xmlChar **fields) {
    enum { LOCAL_NAME, PREFIX, URI, VALUE, VALUE_END, FIELDS };
    static const char *none[] = {NULL};
    if (!count)
        return none;
    const char **attributes = allocate(document, (2 * count + 1) * sizeof *attributes);
    for (gsize i = 0; i < count; i++, fields += FIELDS) {
        attributes[2 * i] = (const char *)fields[LOCAL_NAME];
        attributes[2 * i + 1] = g_string_chunk_insert_len(
            document->strings, (const char *)fields[VALUE], fields[VALUE_END] - fields[VALUE]);
    }
    return attributes;
}

// Comments count too, where they are kept.
static gboolean admit_element(Reader *reader) {
    gboolean is_admitted =
        ++reader->element_count <=
        MAX(ELEMENTS_OF_ANY_SIZE, (reader->unread - reader->start) / LEAST_ELEMENT_BYTES);
    if (!is_admitted)
        REFUSE(reader, SV_ERROR_LIMIT,
               "a file may have %d elements, or one for every %d bytes, at most",
               ELEMENTS_OF_ANY_SIZE, LEAST_ELEMENT_BYTES);
    return is_admitted;
}

static void on_start(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted, const xmlChar **attributes) {
    Reader *reader = data;
    if (reader->depth == DEEPEST_NESTING)
        REFUSE(reader, SV_ERROR_LIMIT, "elements may be nested %d deep at most", DEEPEST_NESTING);
    if (reader->depth == DEEPEST_NESTING || !admit_element(reader))
        return;
    SvXmlDocument *document = reader->document;
    SvXml *element = allocate(document, sizeof *element);
    element->name = (const char *)name;
    element->attributes = copy_attributes(document, attribute_count, attributes);
    if (reader->depth == 0) {
        element->place = (SvPlace){parser_place(reader).line, 1};
        document->root = element;
    } else {
        Level *parent = &reader->levels[reader->depth - 1];
        element->place = reader->cursor;
        element->offset_in_parent = parent->text->len;
        *(parent->last_child ? &parent->last_child->next : &parent->element->first_child) = element;
        parent->last_child = element;
    }
    Level *level = &reader->levels[reader->depth++];
    *level = (Level){element, NULL,
                     level->text ? g_string_truncate(level->text, 0) : g_string_new(NULL)};
    pass_markup(reader);
    reader->cursor.column++; // the parser stands before the ">"
}

static void on_end(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    Reader *reader = data;
    Level *level = &reader->levels[--reader->depth];
    level->element->text_length = level->text->len;
    level->element->text =
        level->text->len ? g_string_chunk_insert_len(reader->document->strings, level->text->str,
                                                     (gssize)level->text->len)
                         : reader->document->no_text;
    pass_markup(reader);
}

// Most of a file's text is the indentation of elements that have no other.
static gboolean pass_indentation(Reader *reader, const xmlChar *text, int length) {
    SvPlace cursor = reader->cursor;
    for (int i = 0; i < length; i++) {
        if (text[i] > ' ')
            return FALSE;
        cursor = text[i] == '\n' ? (SvPlace){cursor.line + 1, 1}
                                 : (SvPlace){cursor.line, cursor.column + 1};
    }
    reader->cursor = cursor;
    return TRUE;
}

static void on_text(void *data, const xmlChar *text, int length) {
    Reader *reader = data;
    if (reader->depth == 0)
        return;
    Level *level = &reader->levels[reader->depth - 1];
    if (!level->text->len && pass_indentation(reader, text, length))
        return;
    if (!reader->in_text) {
        SvXmlMark *mark = allocate(reader->document, sizeof *mark);
        *mark = (SvXmlMark){level->text->len, reader->cursor, level->element->marks};
        level->element->marks = mark;
        reader->in_text = TRUE;
    }
    g_string_append_len(level->text, (const char *)text, length);
    reader->cursor = sv_place_after(reader->cursor, (const char *)text, length);
}

static void on_comment(void *data, const xmlChar *text) {
    Reader *reader = data;
    SvXmlDocument *document = reader->document;
    pass_markup(reader);
    if (!document->root || reader->depth > 0 || !admit_element(reader))
        return;
    SvXml *comment = allocate(document, sizeof *comment);
    comment->text = g_string_chunk_insert(document->strings, text ? (const char *)text : "");
    comment->place = (SvPlace){reader->cursor.line, 1};
    comment->next = document->last_comment;
    document->last_comment = comment;
}

static void on_entity(void *data, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content) {
    REFUSE((Reader *)data, SV_ERROR_UNSUPPORTED, "XML entity declarations are not accepted");
}

// Like an entity, a default lets a few bytes stand for a great many.
static void on_attribute_list(void *data, const xmlChar *element, const xmlChar *name, int type,
                              int presence, const xmlChar *fallback, xmlEnumerationPtr choices) {
    xmlFreeEnumeration(choices);
    if (fallback)
        REFUSE((Reader *)data, SV_ERROR_UNSUPPORTED, "a DTD's default attributes are not accepted");
}

// The parameter gained a const in libxml2 2.12, so this is cast where it is installed.
static void on_error(void *data, const xmlError *cause) {
    Reader *reader = data;
    gboolean harmless = cause->level < XML_ERR_ERROR || cause->domain == XML_FROM_NAMESPACE;
    if (harmless || reader->error)
        return;
    g_autofree char *message = g_strdup(cause->message ? cause->message : "malformed XML");
    SvPlace place = {MAX(cause->line, 1), MAX(cause->int2, 1)};
    sv_error_set(&reader->error, SV_ERROR_INPUT, place, "%s", g_strchomp(message));
}

// Before 2.12, libxml2 takes quadratic time over different names, and over the attributes of a tag,
// of which it keeps five fields each in an array that doubles.
static gboolean has_too_many_names(xmlParserCtxt *parser) {
#if LIBXML_VERSION < 21200
    return parser && MAX(xmlDictSize(parser->dict), parser->maxatts / 10) > MOST_NAMES;
#else
    return FALSE;
#endif
}

static int feed(void *data, char *buffer, int size) {
    Reader *reader = data;
    if (has_too_many_names(reader->parser))
        COMPLAIN(reader, SV_ERROR_LIMIT,
                 "a file may have %d different names of elements and attributes at most",
                 MOST_NAMES);
    int length = reader->error ? 0 : (int)MIN(size, reader->end - reader->unread);
    memcpy(buffer, reader->unread, length);
    reader->unread += length;
    return length;
}

SvXmlDocument *sv_xml_parse(GBytes *bytes, GError **error) {
    g_autoptr(SvXmlDocument) document = g_new0(SvXmlDocument, 1);
    document->strings = g_string_chunk_new(ARENA_BLOCK_BYTES);
    document->no_text = g_string_chunk_insert(document->strings, "");
    document->blocks = g_ptr_array_new_with_free_func(g_free);

    gsize length;
    Reader reader = {document, .start = g_bytes_get_data(bytes, &length)};
    if (length == 0) {
        sv_error_set(error, SV_ERROR_INPUT, (SvPlace){1, 1}, "the file is empty");
        return NULL;
    }
    reader.unread = reader.start;
    reader.end = reader.start + length;
    xmlSAXHandler events = {.initialized = XML_SAX2_MAGIC,
                            .startElementNs = on_start,
                            .endElementNs = on_end,
                            .characters = on_text,
                            .ignorableWhitespace = on_text,
                            .cdataBlock = on_text,
                            .comment = on_comment,
                            .entityDecl = on_entity,
                            .attributeDecl = on_attribute_list,
                            .serror = (xmlStructuredErrorFunc)on_error};
    xmlInitParser();
    // Errors of encoding bypass the parser's own handler.
    xmlSetStructuredErrorFunc(&reader, (xmlStructuredErrorFunc)on_error);
    reader.parser =
        xmlCreateIOParserCtxt(&events, &reader, feed, NULL, &reader, XML_CHAR_ENCODING_NONE);
    // Substitution only ever sees XML's five own entities, since no other can be declared.
    xmlCtxtUseOptions(reader.parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE);
    if (xmlParseDocument(reader.parser) != 0 || !document->root)
        REFUSE(&reader, SV_ERROR_INPUT, "malformed XML");
    xmlDictReference(document->names = reader.parser->dict);
    xmlFreeDoc(reader.parser->myDoc);
    xmlFreeParserCtxt(reader.parser);
    xmlSetStructuredErrorFunc(NULL, NULL);
    for (int i = 0; i < DEEPEST_NESTING && reader.levels[i].text; i++)
        g_string_free(reader.levels[i].text, TRUE);
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return NULL;
    }
    return g_steal_pointer(&document);
}

void sv_xml_document_free(SvXmlDocument *document) {
    xmlDictFree(document->names);
    g_string_chunk_free(document->strings);
    g_ptr_array_unref(document->blocks);
    g_free(document);
}

const SvXml *sv_xml_root(const SvXmlDocument *document) {
    return document->root;
}

const SvXml *sv_xml_closing_comment(const SvXmlDocument *document, const char *start) {
    const SvXml *comment = document->last_comment;
    while (comment && !g_str_has_prefix(comment->text + strspn(comment->text, " \t\n"), start))
        comment = comment->next;
    return comment;
}

gboolean sv_xml_is_likely(GBytes *bytes) {
    static const char marks_and_space[] = "\xef\xbb\xbf\xff\xfe \t\r\n";
    gsize length, i = 0;
    const char *text = g_bytes_get_data(bytes, &length);
    while (i < length && memchr(marks_and_space, text[i], sizeof marks_and_space))
        i++;
    return i < length && text[i] == '<';
}

gboolean sv_xml_is(const SvXml *element, const char *name) {
    return g_str_equal(element->name, name);
}

const SvXml *sv_xml_child(const SvXml *element, const char *name) {
    SV_XML_FOR_CHILDREN (child, element)
        if (sv_xml_is(child, name))
            return child;
    return NULL;
}

const char *sv_xml_attribute(const SvXml *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (g_str_equal(pair[0], name))
            return pair[1];
    return NULL;
}

const SvXml *sv_xml_need_child(const SvXml *element, const char *name, GError **error) {
    const SvXml *child = sv_xml_child(element, name);
    if (!child)
        sv_error_set(error, SV_ERROR_INPUT, element->place, "<%s> has no <%s>", element->name,
                     name);
    return child;
}

const char *sv_xml_need_attribute(const SvXml *element, const char *name, GError **error) {
    const char *value = sv_xml_attribute(element, name);
    if (!value)
        sv_error_set(error, SV_ERROR_INPUT, element->place, "<%s> has no attribute \"%s\"",
                     element->name, name);
    return value;
}

SvPlace sv_xml_place_of(const SvXml *element, const char *character) {
    gsize offset = (guintptr)character - (guintptr)element->text;
    const SvXmlMark *mark = offset <= element->text_length ? element->marks : NULL;
    while (mark && mark->offset > offset)
        mark = mark->earlier;
    return mark ? sv_place_after(mark->place, element->text + mark->offset, offset - mark->offset)
                : element->place;
}
