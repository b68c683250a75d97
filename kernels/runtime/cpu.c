#include "kernels/runtime/cpu.h"

#include "kernels/runtime/portable.h"

#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

// Two lines, since neighbouring lines are fetched in pairs.
enum { CACHE_LINES_BYTES = 128 };

static SvIsa chosen_isa;

static SvIsa best_isa(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("fma"))
        return SV_ISA_BASELINE;
    bool wide = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vpopcntdq");
    return wide ? SV_ISA_AVX512 : SV_ISA_AVX2;
#else
    return SV_ISA_BASELINE;
#endif
}

static void choose_isa(void) {
    chosen_isa = best_isa();
    const char *wanted = getenv("SOLVARIUM_ISA");
    for (SvIsa isa = SV_ISA_BASELINE; wanted && isa < chosen_isa; isa++)
        if (strcmp(wanted, sv_cpu_isa_name(isa)) == 0)
            chosen_isa = isa;
}

SvIsa sv_cpu_isa(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_isa);
    return chosen_isa;
}

const char *sv_cpu_isa_name(SvIsa isa) {
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    return names[isa];
}

int sv_cpu_count(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

double sv_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void *sv_alloc_lines(size_t bytes) {
    return aligned_alloc(CACHE_LINES_BYTES, SV_ROUND_UP(SV_MAX(bytes, 1), CACHE_LINES_BYTES));
}

void sv_prefer_huge_pages(void *memory, size_t bytes) {
    constexpr size_t HUGE_PAGE_BYTES = 2 << 20;
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (bytes >= skipped + HUGE_PAGE_BYTES)
        madvise((char *)memory + skipped, bytes - skipped, MADV_HUGEPAGE);
}
