// What to try next. Several strategies learn from the same failures, and take turns between
// restarts.
#pragma once

#include "engine/csp/cp/store.h"

typedef enum {
    SV_BY_CULPRITS, // dom/wdeg, as refined by Wattez et al. (2019)
    SV_BY_CHANGES,  // the variables that changed on the way to failures, after Audemard et al.
                    // (2023)
    SV_BY_RATE,     // how often and how lately trying the variable failed, after Li et al. (2021)
    SV_BY_FILE,     // the problem's own branchings
    SV_BY_SIZE,
    SV_BY_ORDER,
} SvStrategy;

typedef struct {
    double scores[SV_BY_FILE];
    double trials, failures, failed_at;
    gint64 saved; // its value in the best solution
    guint32 part;
} SvRecord;

typedef struct {
    SvStore *store;
    SvStrategy strategy;
    SvRecord *records;
    guint32 *candidates, *others; // the decision variables with the open ones first, and the rest
    guint64 open;
    guint32 other_count;
    guint32 part;     // only this part's variables are chosen
    guint32 conflict; // the last variable whose trial failed, or SV_NONE
    double failures;
    bool is_shown; // the problem's variables go first, and get their lowest values
} SvChooser;

// A seed other than 0 breaks ties at random.
void sv_chooser_init(SvChooser *chooser, SvStore *store, guint64 seed);

// False when every variable is fixed.
bool sv_choose(SvChooser *chooser, SvLiteral *decision);
// After propagating a decision, or its opposite. `mark` is the trail before it.
void sv_chooser_learn(SvChooser *chooser, SvLiteral literal, bool is_trial, bool holds,
                      SvMarkOfTrail mark);
// From now on, variables first try the values that they are fixed to now; or that they have in
// `solution`, if it is given.
void sv_chooser_save(SvChooser *chooser, const gint64 *solution);
