// Graph colouring: problems whose constraints all say that two variables differ.
#pragma once

#include "engine/csp/problem.h"

// Whether that is all the problem says, with the domain 1..K for every variable.
gboolean sv_csp_is_plain_colouring(const SvCspProblem *problem);

// Asks for the fewest colours, and gives every variable as many as a greedy colouring needs.
void sv_csp_want_fewest_colours(SvCspProblem *problem);

// The vertices in an order that starts with a large clique, whose size is given too.
guint *sv_csp_clique_first(const SvCspProblem *problem, guint *clique_size);

// The colours that a solution uses.
guint sv_csp_colours_used(const SvCspProblem *problem, const gint64 *solution);
