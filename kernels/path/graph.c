#include "kernels/path/graph.h"

SV_ASTAR_DEFINE(SV_ISA_NAME(sv_path_core_slice))
