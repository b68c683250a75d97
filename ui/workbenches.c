// The workbenches, in the order of the start page. The first to recognise a file opens it.
#include "ui/workbench.h"

extern const SvWorkbench sv_csp_workbench;
extern const SvWorkbench sv_bonds_workbench;
extern const SvWorkbench sv_enps_workbench;
extern const SvWorkbench sv_sudoku_workbench;
extern const SvWorkbench sv_path_workbench;
extern const SvWorkbench sv_tiles_workbench;

const SvWorkbench *const sv_workbenches[] = {
    &sv_csp_workbench,
    &sv_sudoku_workbench,
    &sv_bonds_workbench,
    &sv_enps_workbench,
    &sv_path_workbench,
    &sv_tiles_workbench,
    NULL,
};
