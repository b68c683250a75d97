// Numbers as text that reads back exactly.
#pragma once

#include <glib.h>

// The shortest of 15, 16 and 17 digits that does.
void sv_enps_append_number(GString *out, double value);
// The same with no exponent, however many zeros that takes.
void sv_enps_append_plain_number(GString *out, double value);
