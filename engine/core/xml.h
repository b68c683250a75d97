// The one XML reader. It makes a light tree that knows every line and column, takes texts of any
// length, refuses entity declarations and never opens another file or the network.
#pragma once

#include "engine/core/error.h"

typedef struct SvXml SvXml;
typedef struct SvXmlMark SvXmlMark;

struct SvXml {
    const char *name;        // without its namespace prefix
    const char **attributes; // name, value, name, value, ..., NULL
    char *text;              // the text directly inside, perhaps less leading space; never NULL
    guint32 text_length;
    guint32 offset_in_parent; // where in the parent's text this element stands
    SvPlace place;
    SvXml *first_child, *next;
    SvXmlMark *marks;
};

typedef struct SvXmlDocument SvXmlDocument;

SvXmlDocument *sv_xml_parse(GBytes *bytes, GError **error);
void sv_xml_document_free(SvXmlDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SvXmlDocument, sv_xml_document_free)

const SvXml *sv_xml_root(const SvXmlDocument *document);
// A comment after the root that starts so, of which only the text and place are set; or NULL.
const SvXml *sv_xml_closing_comment(const SvXmlDocument *document, const char *start);

// Whether the first thing in the bytes, in UTF-8 or UTF-16, is a "<".
gboolean sv_xml_is_likely(GBytes *bytes);

#define SV_XML_FOR_CHILDREN(child, parent) \
    for (const SvXml *child = (parent)->first_child; child; child = child->next)

gboolean sv_xml_is(const SvXml *element, const char *name);

// NULL when there is none.
const SvXml *sv_xml_child(const SvXml *element, const char *name);
const char *sv_xml_attribute(const SvXml *element, const char *name);

// The same, with an error at the element.
const SvXml *sv_xml_need_child(const SvXml *element, const char *name, GError **error);
const char *sv_xml_need_attribute(const SvXml *element, const char *name, GError **error);

// The place of a character of the element's text; for any other pointer, the element's own place.
SvPlace sv_xml_place_of(const SvXml *element, const char *character);
