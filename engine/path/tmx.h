// What the parts of the TMX reader share.
#pragma once

#include "engine/core/xml.h"
#include "engine/path/formats.h"

// The global tile numbers of a <data> element, less their flip flags. It must have `count`.
guint32 *sv_path_tmx_tiles(const SvXml *data, gsize count, GError **error);
