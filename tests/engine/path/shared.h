#pragma once

#include "engine/path/path.h"
#include "tests/support.h"

SvPathPoint random_point(GRand *random, const SvPathMap *map);
SvPathMap *random_map(GRand *random, gboolean has_terrain);
// The length to each cell from the nearest source.
double *plain_dijkstra(const SvPathMap *map, const SvPathOptions *options,
                       const SvPathPoint *sources, guint count);
GArray *solve(const SvPathMap *map, GArray *queries, SvBackend backend, int threads,
              const SvPathOptions *options);

void add_level_tests(void);
void add_search_tests(void);
void add_format_tests(void);
