// The device in a build without CUDA. It is always absent, so no stream is ever made.
#include "kernels/runtime/device.h"

#include <stdlib.h>

void sv_device_warm_up(void) {
}
SvDeviceState sv_device_state(void) {
    return SV_DEVICE_ABSENT;
}
SvDeviceState sv_device_wait(double seconds) {
    return SV_DEVICE_ABSENT;
}
int sv_device_count(void) {
    return 0;
}
const SvDeviceInfo *sv_device_info(int index) {
    return NULL;
}
const char *sv_device_absence(void) {
    return "this build was made without the CUDA toolkit";
}

#define UNREACHABLE(signature) \
    signature {                \
        abort();               \
    }

// clang-format off
UNREACHABLE(SvStream *sv_stream_new(void))
UNREACHABLE(void sv_stream_free(SvStream *stream))
UNREACHABLE(const char *sv_stream_error(const SvStream *stream))
UNREACHABLE(size_t sv_stream_launches(const SvStream *stream))
UNREACHABLE(size_t sv_stream_free_bytes(SvStream *stream))
UNREACHABLE(void *sv_stream_alloc(SvStream *stream, size_t bytes))
UNREACHABLE(void *sv_stream_clone(SvStream *stream, const void *host, size_t bytes))
UNREACHABLE(size_t sv_stream_mark(const SvStream *stream))
UNREACHABLE(void sv_stream_release(SvStream *stream, size_t mark))
UNREACHABLE(void sv_stream_drop(SvStream *stream, void *device))
UNREACHABLE(void sv_stream_fill(SvStream *stream, void *device, int byte, size_t bytes))
UNREACHABLE(void sv_stream_copy(SvStream *stream, void *device, const void *from, size_t bytes))
UNREACHABLE(void sv_stream_upload(SvStream *stream, void *device, const void *host, size_t bytes))
UNREACHABLE(bool sv_stream_download(SvStream *stream, void *host, const void *device, size_t bytes))
UNREACHABLE(size_t sv_stream_resident_blocks(SvStream *s, SvKernel k, int threads, size_t shared))
UNREACHABLE(void sv_stream_launch(SvStream *s, SvKernel k, SvGrid grid, const void *argument))
// clang-format on
