// The kernels of the loops in these headers.
#include "kernels/enps/access.h"
#include "kernels/enps/tick.h"
