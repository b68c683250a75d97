// An empty kernel. Whether it loads tells if this build has code for the device.
#include "kernels/runtime/portable.h"

SV_KERNEL sv_probe_kernel(int unused) {
}
