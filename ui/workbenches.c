// The workbenches, in the order of the start page. The first to recognise a file opens it.
#include "ui/workbench.h"

const SvWorkbench *const sv_workbenches[] = {
    NULL,
};
