// Answers as text.
#pragma once

#include "engine/path/level.h"

#include <stdio.h>

typedef enum { SV_PATH_LINES, SV_PATH_CSV, SV_PATH_JSON } SvPathLayout;

typedef struct {
    SvPathLayout layout;
    gboolean has_cells; // of each route
    gboolean has_nearest;
    gboolean is_of_levels; // and so has findings in place of routes, as CSV or JSON
    guint written;
} SvPathReport;

void sv_path_report_begin(SvPathReport *report, GString *out);
void sv_path_report_route(SvPathReport *report, GString *out, const SvPathRoute *route);
// In the place of a query that could not be read.
void sv_path_report_error(SvPathReport *report, GString *out, const GError *error);
void sv_path_report_level(SvPathReport *report, GString *out, const SvPathLevel *level,
                          const char *file);
void sv_path_report_end(SvPathReport *report, GString *out);

// For each cell that reaches a goal: x, y, the length from there, and the first step. As JSON, or
// else as CSV.
void sv_path_write_field(FILE *file, const SvPathField *field, SvPathLayout layout);
