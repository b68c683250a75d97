// The same in single precision.
#define SV_ENPS_SINGLE
#include "kernels/enps/alone_cpu.c" // NOLINT(bugprone-suspicious-include)
