// The same in single precision.
#define SV_ENPS_SINGLE
#include "kernels/enps/step.cu"
