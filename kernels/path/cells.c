#include "kernels/path/cells.h"

SV_ASTAR_DEFINE(sv_path_cells_slice)
