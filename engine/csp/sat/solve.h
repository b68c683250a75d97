// Clause learning as a racer.
#pragma once

#include "engine/csp/race.h"

// Looks for a solution and then for better ones; or as the lead, counts or lists them. FALSE if it
// cannot take the problem, with an error if it leads.
gboolean sv_csp_learn_clauses(SvCspRacer *racer);
