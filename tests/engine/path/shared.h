#pragma once

#include "engine/path/path.h"
#include "tests/support.h"

void add_search_tests(void);
void add_format_tests(void);
