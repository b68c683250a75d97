// The workbenches, in the order of the start page. The first to recognise a file opens it.
#include "ui/workbench.h"

extern const SvWorkbench sv_bonds_workbench;

const SvWorkbench *const sv_workbenches[] = {
    &sv_bonds_workbench,
    NULL,
};
