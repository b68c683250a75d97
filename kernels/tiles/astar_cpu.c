#define SV_ASTAR_WORDS 1
#include "kernels/tiles/astar.h"

SV_ASTAR_DEFINE(SV_ISA_NAME(sv_tiles_astar))
