// The GPU. Every CUDA call of the program is behind this header.
#pragma once

#include <stddef.h>

typedef struct {
    char name[256];
    int major, minor;
    int processors;
    size_t memory_bytes;
    size_t block_shared_bytes; // the most that one block may ask for
} SvDeviceInfo;

typedef enum {
    SV_DEVICE_COLD,
    SV_DEVICE_STARTING,
    SV_DEVICE_READY,
    SV_DEVICE_ABSENT
} SvDeviceState;

// Starts CUDA on a thread of its own, once: that takes a quarter of a second.
void sv_device_warm_up(void);
SvDeviceState sv_device_state(void);

// Warms up, and waits at most `seconds` for READY or ABSENT.
SvDeviceState sv_device_wait(double seconds);

// Once READY, how many GPUs there are and what they are. Jobs run on the first.
int sv_device_count(void);
const SvDeviceInfo *sv_device_info(int index);

// Once ABSENT, why.
const char *sv_device_absence(void);

// A kernel takes one argument, a struct by value. Host code declares it with SV_KERNEL_DECLARE and
// names it with SV_KERNEL_OF, which also compile in a build without CUDA.
typedef void (*SvKernel)(void);
#define SV_KERNEL_DECLARE(name) void name(void)
#if SV_HAVE_CUDA
#define SV_KERNEL_OF(name) name
#else
#define SV_KERNEL_OF(name) ((SvKernel)NULL)
#endif

// One job's ordered queue of GPU work, with the memory it took; one thread uses it at a time. The
// first failure sticks: later calls do nothing, allocations give NULL and downloads give zeros, so
// a caller need only check before it trusts what it downloaded.
typedef struct SvStream SvStream;

// The device must be READY.
SvStream *sv_stream_new(void);
void sv_stream_free(SvStream *stream);

// NULL while all is well.
const char *sv_stream_error(const SvStream *stream);
size_t sv_stream_launches(const SvStream *stream);
size_t sv_stream_free_bytes(SvStream *stream);

void *sv_stream_alloc(SvStream *stream, size_t bytes);
// Allocates and uploads.
void *sv_stream_clone(SvStream *stream, const void *host, size_t bytes);
// Frees all that was allocated since the mark was taken.
size_t sv_stream_mark(const SvStream *stream);
void sv_stream_release(SvStream *stream, size_t mark);
// Frees one allocation out of turn. Marks stay good.
void sv_stream_drop(SvStream *stream, void *device);

void sv_stream_fill(SvStream *stream, void *device, int byte, size_t bytes);
void sv_stream_copy(SvStream *stream, void *device, const void *from_device, size_t bytes);
// `host` may be reused as soon as this returns.
void sv_stream_upload(SvStream *stream, void *device, const void *host, size_t bytes);
// Waits for all earlier work. False after a failure.
bool sv_stream_download(SvStream *stream, void *host, const void *device, size_t bytes);

typedef struct {
    size_t blocks;
    int threads; // in a block
    size_t shared_bytes;
} SvGrid;

// How many such blocks the whole device runs at once.
size_t sv_stream_resident_blocks(SvStream *stream, SvKernel kernel, int threads,
                                 size_t shared_bytes);
void sv_stream_launch(SvStream *stream, SvKernel kernel, SvGrid grid, const void *argument);

// Team kernels run in blocks of this many warps. A team whose number is past the wanted count
// must return at once.
enum { SV_BLOCK_TEAMS = 4, SV_BLOCK_THREADS = 32 * SV_BLOCK_TEAMS };

static inline SvGrid sv_grid_of_teams(size_t teams) {
    return (SvGrid){(teams + SV_BLOCK_TEAMS - 1) / SV_BLOCK_TEAMS, SV_BLOCK_THREADS, 0};
}
