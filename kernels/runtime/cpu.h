// The processor: its cores, its clock, and which build of the vector kernels it can run.
#pragma once

#include <stddef.h>

typedef enum { SV_ISA_BASELINE, SV_ISA_AVX2, SV_ISA_AVX512 } SvIsa;

// The best instruction set here, or the lesser one that SOLVARIUM_ISA names.
SvIsa sv_cpu_isa(void);
const char *sv_cpu_isa_name(SvIsa isa);

// How many threads this process may run at once.
int sv_cpu_count(void);

// Monotonic seconds.
double sv_now(void);

// Memory that starts on a cache line and shares none, or NULL. Release it with free().
void *sv_alloc_lines(size_t bytes);
// For memory that is about to be filled: with small pages, their faults take as long as filling it.
void sv_prefer_huge_pages(void *memory, size_t bytes);

// A vector source is compiled once per instruction set. It defines SV_ISA_NAME(symbol), its header
// has SV_ISA_DECLARE(type, symbol), and a caller takes the right one with SV_ISA_PICK(symbol).
#define SV_ISA_PASTE(symbol, isa) symbol##_##isa
#define SV_ISA_EXPAND(symbol, isa) SV_ISA_PASTE(symbol, isa)
#define SV_ISA_NAME(symbol) SV_ISA_EXPAND(symbol, SV_ISA)
#define SV_ISA_DECLARE(type, symbol) extern type symbol##_baseline, symbol##_avx2, symbol##_avx512

#ifdef __x86_64__
#define SV_ISA_PICK(symbol)                           \
    (sv_cpu_isa() == SV_ISA_AVX512 ? &symbol##_avx512 \
     : sv_cpu_isa() == SV_ISA_AVX2 ? &symbol##_avx2   \
                                   : &symbol##_baseline)
#else
#define SV_ISA_PICK(symbol) (&symbol##_baseline)
#endif
