#include "kernels/path/graph.h"

SV_ASTAR_DEFINE(sv_path_core_kernel)
