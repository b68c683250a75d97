// The device through the CUDA runtime.
#include "kernels/runtime/device.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/portable.h"
#include "kernels/runtime/wait.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SV_KERNEL_DECLARE(sv_probe_kernel);

enum { MOST_DEVICES = 16, DEFAULT_SHARED_BYTES = 48 * 1024 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t settled;
    _Atomic SvDeviceState state;
    SvDeviceInfo devices[MOST_DEVICES];
    int count;
    const char *absence;
} gpu = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static const char *explain_absence(cudaError_t status) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return "no NVIDIA driver is installed";
    switch (status) {
    case cudaErrorInsufficientDriver: return "the NVIDIA driver is older than this build's CUDA";
    case cudaErrorNoDevice: return "no NVIDIA GPU was found";
    case cudaErrorNoKernelImageForDevice: return "the GPU is older than compute capability 7.5";
    default: return cudaGetErrorString(status);
    }
}

static cudaError_t find_devices(void) {
    cudaError_t status = cudaGetDeviceCount(&gpu.count);
    if (status != cudaSuccess)
        return status;
    gpu.count = SV_MIN(gpu.count, MOST_DEVICES);
    for (int i = 0; i < gpu.count; i++) {
        struct cudaDeviceProp properties;
        status = cudaGetDeviceProperties(&properties, i);
        if (status != cudaSuccess)
            return status;
        gpu.devices[i] = (SvDeviceInfo){.major = properties.major,
                                        .minor = properties.minor,
                                        .processors = properties.multiProcessorCount,
                                        .memory_bytes = properties.totalGlobalMem,
                                        .block_shared_bytes = properties.sharedMemPerBlockOptin};
        snprintf(gpu.devices[i].name, sizeof gpu.devices[i].name, "%s", properties.name);
    }
    struct cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, (const void *)sv_probe_kernel);
}

static void settle(const char *absence) {
    pthread_mutex_lock(&gpu.lock);
    gpu.absence = absence;
    gpu.state = absence ? SV_DEVICE_ABSENT : SV_DEVICE_READY;
    pthread_cond_broadcast(&gpu.settled);
    pthread_mutex_unlock(&gpu.lock);
}

static void *start(void *unused) {
    cudaError_t status = find_devices();
    settle(status == cudaSuccess ? NULL : explain_absence(status));
    return NULL;
}

void sv_device_warm_up(void) {
    SvDeviceState cold = SV_DEVICE_COLD;
    if (!atomic_compare_exchange_strong(&gpu.state, &cold, SV_DEVICE_STARTING))
        return;
    pthread_t thread;
    if (pthread_create(&thread, NULL, start, NULL) == 0)
        pthread_detach(thread);
    else
        settle("no thread could be started for it");
}

SvDeviceState sv_device_state(void) {
    return gpu.state;
}

SvDeviceState sv_device_wait(double seconds) {
    sv_device_warm_up();
    double deadline = sv_now() + seconds;
    pthread_mutex_lock(&gpu.lock);
    while (gpu.state == SV_DEVICE_STARTING && sv_wait_until(&gpu.settled, &gpu.lock, deadline)) {
    }
    pthread_mutex_unlock(&gpu.lock);
    return gpu.state;
}

int sv_device_count(void) {
    return gpu.state == SV_DEVICE_READY ? gpu.count : 0;
}
const SvDeviceInfo *sv_device_info(int index) {
    return &gpu.devices[index];
}
const char *sv_device_absence(void) {
    return gpu.absence;
}

struct SvStream {
    cudaStream_t queue;
    cudaError_t failure;
    void **allocations;
    size_t allocation_count, launches;
};

// Makes the call unless an earlier one failed; true if all is still well.
#define ATTEMPT(stream, call) ((stream)->failure == cudaSuccess && record(stream, call))

static bool record(SvStream *stream, cudaError_t status) {
    stream->failure = status;
    return status == cudaSuccess;
}

SvStream *sv_stream_new(void) {
    SvStream *stream = calloc(1, sizeof *stream);
    if (!stream)
        abort();
    record(stream, cudaStreamCreateWithFlags(&stream->queue, cudaStreamNonBlocking));
    return stream;
}

void sv_stream_free(SvStream *stream) {
    sv_stream_release(stream, 0);
    if (stream->queue)
        cudaStreamDestroy(stream->queue);
    free(stream->allocations);
    free(stream);
}

const char *sv_stream_error(const SvStream *stream) {
    return stream->failure == cudaSuccess ? NULL : cudaGetErrorString(stream->failure);
}

size_t sv_stream_launches(const SvStream *stream) {
    return stream->launches;
}

size_t sv_stream_free_bytes(SvStream *stream) {
    size_t free_bytes = 0, total_bytes = 0;
    return ATTEMPT(stream, cudaMemGetInfo(&free_bytes, &total_bytes)) ? free_bytes : 0;
}

void *sv_stream_alloc(SvStream *stream, size_t bytes) {
    void **grown = realloc(stream->allocations, (stream->allocation_count + 1) * sizeof *grown);
    if (!grown)
        abort();
    stream->allocations = grown;
    void *device = NULL;
    if (!ATTEMPT(stream, cudaMalloc(&device, SV_MAX(bytes, 1))))
        return NULL;
    return stream->allocations[stream->allocation_count++] = device;
}

void *sv_stream_clone(SvStream *stream, const void *host, size_t bytes) {
    void *device = sv_stream_alloc(stream, bytes);
    sv_stream_upload(stream, device, host, bytes);
    return device;
}

size_t sv_stream_mark(const SvStream *stream) {
    return stream->allocation_count;
}

void sv_stream_release(SvStream *stream, size_t mark) {
    while (stream->allocation_count > mark)
        cudaFree(stream->allocations[--stream->allocation_count]);
}

void sv_stream_drop(SvStream *stream, void *device) {
    for (size_t i = 0; device && i < stream->allocation_count; i++) {
        if (stream->allocations[i] == device) {
            cudaFree(device);
            stream->allocations[i] = NULL;
        }
    }
}

void sv_stream_fill(SvStream *stream, void *device, int byte, size_t bytes) {
    (void)ATTEMPT(stream, cudaMemsetAsync(device, byte, bytes, stream->queue));
}

static bool transfer(SvStream *stream, void *to, const void *from, size_t bytes,
                     enum cudaMemcpyKind kind) {
    return ATTEMPT(stream,
                   bytes ? cudaMemcpyAsync(to, from, bytes, kind, stream->queue) : cudaSuccess);
}

void sv_stream_copy(SvStream *stream, void *device, const void *from_device, size_t bytes) {
    transfer(stream, device, from_device, bytes, cudaMemcpyDeviceToDevice);
}

void sv_stream_upload(SvStream *stream, void *device, const void *host, size_t bytes) {
    transfer(stream, device, host, bytes, cudaMemcpyHostToDevice);
}

bool sv_stream_download(SvStream *stream, void *host, const void *device, size_t bytes) {
    if (transfer(stream, host, device, bytes, cudaMemcpyDeviceToHost) &&
        ATTEMPT(stream, cudaStreamSynchronize(stream->queue)))
        return true;
    memset(host, 0, bytes);
    return false;
}

static void allow_shared_bytes(SvStream *stream, SvKernel kernel, size_t bytes) {
    if (bytes > DEFAULT_SHARED_BYTES)
        (void)ATTEMPT(stream, cudaFuncSetAttribute((const void *)kernel,
                                                   cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                   (int)bytes));
}

size_t sv_stream_resident_blocks(SvStream *stream, SvKernel kernel, int threads,
                                 size_t shared_bytes) {
    int each = 0;
    allow_shared_bytes(stream, kernel, shared_bytes);
    (void)ATTEMPT(stream, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, (const void *)kernel,
                                                                        threads, shared_bytes));
    return (size_t)each * gpu.devices[0].processors;
}

void sv_stream_launch(SvStream *stream, SvKernel kernel, SvGrid grid, const void *argument) {
    if (grid.blocks == 0)
        return;
    allow_shared_bytes(stream, kernel, grid.shared_bytes);
    dim3 blocks = {(unsigned)grid.blocks, 1, 1}, threads = {(unsigned)grid.threads, 1, 1};
    void *arguments[] = {(void *)argument};
    if (ATTEMPT(stream, cudaLaunchKernel((const void *)kernel, blocks, threads, arguments,
                                         grid.shared_bytes, stream->queue)))
        stream->launches++;
}
