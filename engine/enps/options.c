#include "engine/enps/problem.h"

#include <glib/gi18n.h>

static const SvChoice methods[] = {
    {"all", N_("All Fire")}, {"random", N_("One at Random")}, {NULL}};
static const SvChoice precisions[] = {{"double", N_("Double")}, {"single", N_("Single")}, {NULL}};

static const SvChoice ranks[] = {{"auto", N_("Automatic")},
                                 {"collisions", N_("Collisions")},
                                 {"distance", N_("Distance")},
                                 {"time", N_("Time to Goal")},
                                 {NULL}};

#define AT(member) offsetof(SvEnpsOptions, member)

static const SvOption rows[] = {
    {"steps", N_("Steps"), N_("How many steps to take, or ticks in an arena"), SV_OPTION_INTEGER,
     AT(steps), .initial = 100, .most = SV_ENPS_MOST_STEPS, .traits = SV_OPTION_WINDOW_ONLY},
    {"method", N_("Plain Programs"),
     N_("Whether all of a membrane's programs without an enzyme fire, or one at random"),
     SV_OPTION_CHOICE, AT(rules.method), .choices = methods},
    {"precision", N_("Precision"), N_("The width of the numbers"), SV_OPTION_CHOICE,
     AT(rules.precision), .choices = precisions, .traits = SV_OPTION_ADVANCED},
    {"every", N_("Record Every"), N_("Write a row every N steps, and for the last"),
     SV_OPTION_INTEGER, AT(every), .initial = 1, .least = 1, .most = SV_ENPS_MOST_STEPS,
     .traits = SV_OPTION_ADVANCED},
    {"last", N_("Last Row Only"), N_("Write only the final row"), SV_OPTION_FLAG, AT(last),
     .traits = SV_OPTION_ADVANCED},
    {"repeats", N_("Repeats"),
     N_("Run each point of a sweep this many times; in an arena, from one seed after another"),
     SV_OPTION_INTEGER, AT(repeats), .initial = 1, .least = 1, .most = 1e7},
    {"rank", N_("Rank By"),
     N_("What counts first among a robot's weights; auto is the time if it has a goal"),
     SV_OPTION_CHOICE, AT(rank), .choices = ranks},
    {"noise", N_("Noise (mm)"),
     N_("The standard deviation of each sensed distance, in millimetres"), SV_OPTION_REAL,
     AT(noise), .most = 70},
    {"shift", N_("Start Shift (m)"), N_("How many metres the seed may move a placed robot"),
     SV_OPTION_REAL, AT(jitter.metres), .most = 10, .traits = SV_OPTION_ADVANCED},
    {"turn", N_("Start Turn (°)"),
     N_("How many degrees the seed may turn a placed robot, either way"), SV_OPTION_REAL,
     AT(jitter.degrees), .most = 180, .traits = SV_OPTION_ADVANCED},
    {"phases", N_("Show Phases"), N_("Rest at each of a step's five phases"), SV_OPTION_FLAG,
     AT(by_phase), .initial = TRUE, .traits = SV_OPTION_LIVE | SV_OPTION_WINDOW_ONLY},
    {"robot", N_("Robot"), N_("The robot whose membranes are shown"), SV_OPTION_INTEGER,
     AT(inspected), .most = G_MAXUINT32, .traits = SV_OPTION_LIVE | SV_OPTION_WINDOW_ONLY},
};

const SvOptionTable sv_enps_option_table = SV_OPTION_TABLE(rows, SvEnpsOptions);
