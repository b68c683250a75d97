#include "engine/path/path.h"

#define AT(field) offsetof(SvPathOptions, field)

const SvChoice sv_path_methods[] = {{"auto", "Automatic"},
                                    {"astar", "A*"},
                                    {"dijkstra", "Dijkstra"},
                                    {"jps", "Jump Points"},
                                    {"graph", "Corner Graph"},
                                    {"flow", "Flow Field"},
                                    {NULL}};
static const SvChoice rivals[] = {{"none", "Nothing"},       {"astar", "A*"},
                                  {"dijkstra", "Dijkstra"},  {"jps", "Jump Points"},
                                  {"graph", "Corner Graph"}, {NULL}};
static const SvChoice ways[] = {{"8", "Eight"}, {"4", "Four"}, {NULL}};
static const SvChoice spreads[] = {
    {"auto", "Automatic"}, {"dijkstra", "Dijkstra"}, {"tiles", "Tiles"}, {NULL}};

static const SvOption rows[] = {
    {"method", "Method", "How to search; all find a shortest route", SV_OPTION_CHOICE, AT(method),
     .choices = sv_path_methods},
    {"rival", "Compare With", "A second method to watch beside the first", SV_OPTION_CHOICE,
     AT(rival), .choices = rivals, .traits = SV_OPTION_WINDOW_ONLY},
    {"units", "Units", "How many units to release at random into a flow field", SV_OPTION_INTEGER,
     AT(units), .most = 1e7, .zero_means = "None"},
    {"directions", "Directions", "With or without diagonal steps", SV_OPTION_CHOICE, AT(ways),
     .choices = ways},
    {"cut-corners", "Cut Corners", "Let a diagonal step pass the corner of one wall",
     SV_OPTION_FLAG, AT(cuts_corners)},
    {"spread", "Spread By", "How a flow field is made; auto takes tiles on the GPU",
     SV_OPTION_CHOICE, AT(spread), .choices = spreads, .traits = SV_OPTION_ADVANCED},
    {"band", "Band", "Expand together all nodes whose f is this near the lowest", SV_OPTION_REAL,
     AT(band), .most = 1e6, .zero_means = "Auto", .traits = SV_OPTION_ADVANCED | SV_OPTION_LIVE},
    {"memory", "Memory (MB)", "The most megabytes for the nodes of A*", SV_OPTION_INTEGER,
     AT(megabytes), .most = 1e7, .zero_means = "Auto", .traits = SV_OPTION_ADVANCED},
};

const SvOptionTable sv_path_option_table = SV_OPTION_TABLE(rows, SvPathOptions);

SvPathGrid sv_path_grid(const SvPathMap *map, const SvPathOptions *options) {
    guint cheapest, dearest;
    sv_path_map_cost_range(map, &cheapest, &dearest);
    return (SvPathGrid){map->costs, map->stride,
                        options->ways == SV_PATH_FOUR_WAYS ? SV_PATH_SIDES : SV_PATH_DIRECTIONS,
                        options->cuts_corners ? 1 : 2, cheapest};
}
