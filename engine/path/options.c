#include "engine/path/path.h"

#include <glib/gi18n.h>

#define AT(field) offsetof(SvPathOptions, field)

const SvChoice sv_path_methods[] = {{"auto", N_("Automatic")},     {"astar", "A*"},
                                    {"dijkstra", N_("Dijkstra")},  {"jps", N_("Jump Points")},
                                    {"graph", N_("Corner Graph")}, {"flow", N_("Flow Field")},
                                    {"check", N_("Level Check")},  {NULL}};
static const SvChoice rivals[] = {{"none", N_("Nothing")},       {"astar", "A*"},
                                  {"dijkstra", N_("Dijkstra")},  {"jps", N_("Jump Points")},
                                  {"graph", N_("Corner Graph")}, {NULL}};
static const SvChoice ways[] = {{"8", N_("Eight")}, {"4", N_("Four")}, {NULL}};
static const SvChoice spreads[] = {
    {"auto", N_("Automatic")}, {"dijkstra", N_("Dijkstra")}, {"tiles", N_("Tiles")}, {NULL}};

static const SvOption rows[] = {
    {"method", N_("Method"), N_("How to search; all but the check find a shortest route"),
     SV_OPTION_CHOICE, AT(method), .choices = sv_path_methods},
    {"rival", N_("Compare With"), N_("A second method to watch beside the first"), SV_OPTION_CHOICE,
     AT(rival), .choices = rivals, .traits = SV_OPTION_WINDOW_ONLY},
    {"units", N_("Units"), N_("How many units to release at random into a flow field"),
     SV_OPTION_INTEGER, AT(units), .most = 1e7, .zero_means = N_("None")},
    {"unit-size", N_("Unit Size"), N_("The side of the square that moves, in cells"),
     SV_OPTION_INTEGER, AT(unit_size), .initial = 1, .least = 1, .most = 64},
    {"directions", N_("Directions"), N_("With or without diagonal steps"), SV_OPTION_CHOICE,
     AT(ways), .choices = ways},
    {"cut-corners", N_("Cut Corners"), N_("Let a diagonal step pass the corner of one wall"),
     SV_OPTION_FLAG, AT(cuts_corners)},
    {"spread", N_("Spread By"), N_("How a flow field is made; auto takes tiles on the GPU"),
     SV_OPTION_CHOICE, AT(spread), .choices = spreads, .traits = SV_OPTION_ADVANCED},
    {"band", N_("Band"), N_("Expand together all nodes whose f is this near the lowest"),
     SV_OPTION_REAL, AT(band), .most = 1e6, .zero_means = N_("Auto"),
     .traits = SV_OPTION_ADVANCED | SV_OPTION_LIVE},
    {"memory", N_("Memory (MB)"), N_("The most megabytes for the nodes of A*"), SV_OPTION_INTEGER,
     AT(megabytes), .most = 1e7, .zero_means = N_("Auto"), .traits = SV_OPTION_ADVANCED},
};

const SvOptionTable sv_path_option_table = SV_OPTION_TABLE(rows, SvPathOptions);

SvPathGrid sv_path_grid(const SvPathMap *map, const SvPathOptions *options) {
    guint cheapest, dearest;
    sv_path_map_cost_range(map, &cheapest, &dearest);
    return (SvPathGrid){map->costs, map->stride,
                        options->ways == SV_PATH_FOUR_WAYS ? SV_PATH_SIDES : SV_PATH_DIRECTIONS,
                        options->cuts_corners ? 1 : 2, cheapest};
}
