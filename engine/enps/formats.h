// Models in PeP's .pep format and in the XML of SNUPS and its kin. docs/enps.md describes both.
#pragma once

#include "engine/enps/model.h"

// Either format, told apart by the first character. A NUL must follow the bytes.
SvEnpsModel *sv_enps_read_model(GBytes *bytes, GError **error);

SvEnpsModel *sv_enps_read_pep(const char *text, gsize length, GError **error);
// One "name = {...}" among others; NULL when the lexer has failed.
SvEnpsModel *sv_enps_parse_pep(SvEnpsLexer *lexer);
SvEnpsModel *sv_enps_read_xml(GBytes *bytes, GError **error);

// Adds a string to `remarks` for each kind of construct that PeP would not run as we do.
char *sv_enps_write_pep(const SvEnpsModel *model, GPtrArray *remarks);
char *sv_enps_write_xml(const SvEnpsModel *model, GError **error);
