// Rabin and Vazirani's matching (1989) on the Tutte matrix, exact over a prime field.
//
// One operation does all the work: the principal pivot on a set P of vertices,
//     A' = A with P's rows and columns cleared + R^T E^-1 R,
// where E is A on P, and R is P's rows with -I in P's columns. It keeps A skew-symmetric. Pivoting
// on pairs until no entry is left between open vertices inverts the matrix on a largest set that
// has a perfect matching. Pivoting that inverse on an edge whose entry is not zero leaves the
// inverse for the graph without the edge's ends, so a second pass finds the matching.
//
// A panel is up to 16 such pairs. One team picks them inside a window of 32 vertices; then a thread
// per column prepares R and E^-1 R, and a team per strip of a tile adds their product.
#pragma once

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/portable.h"

enum {
    SV_TUTTE_WINDOW = 32,
    SV_TUTTE_TILE = 64, // only tiles on and above the diagonal are stored
    SV_TUTTE_STRIP = 16,
    SV_TUTTE_PICTURE = 96,
};

#define SV_TUTTE_NONE UINT32_MAX

typedef enum {
    SV_TUTTE_OPEN,
    SV_TUTTE_PIVOTED,
    SV_TUTTE_LEFT_OUT, // no partner was left for it
} SvTutteStatus;

// What a pixel of the picture shows. Greater values follow the size of an entry that is not zero.
enum { SV_TUTTE_PIXEL_GONE, SV_TUTTE_PIXEL_ZERO, SV_TUTTE_PIXEL_VALUE };

typedef struct {
    uint32_t first_open; // the vertex count once the pass is over
    uint32_t closed_count, left_out_count;
    uint32_t pivot_count;
    uint32_t pivots[SV_TUTTE_WINDOW];
    uint32_t inverse[SV_TUTTE_WINDOW][SV_TUTTE_WINDOW]; // E^-1, padded with zeros
} SvTuttePanel;

typedef struct {
    uint32_t to, edge;
} SvTutteLink;

// The kernels' argument. Its pointers are all the host's or all the device's.
typedef struct {
    uint32_t count, tiles; // vertices, and tiles along a side
    uint32_t matching;     // 0 in the pass that inverts, 1 in the pass that matches
    uint32_t most_pairs;
    uint64_t seed;
    const uint32_t *first_link;
    const SvTutteLink *links;
    uint32_t *matrix;
    SvTuttePanel *panel;
    uint32_t *rows;      // R, by column
    uint32_t *solved;    // E^-1 R, by row
    uint32_t *tile_used; // whether R has an entry in these columns
    uint32_t *mates, *left_out;
    uint8_t *status;
    uint8_t *missable;     // for each vertex: some maximum matching leaves it out
    uint8_t *link_allowed; // for each link: its entry in the inverse is not zero
    uint8_t *picture;
} SvTutte;

typedef enum {
    SV_TUTTE_FILL,     // an item is a vertex
    SV_TUTTE_PICK,     // the one item is the panel
    SV_TUTTE_PREPARE,  // a column
    SV_TUTTE_UPDATE,   // a strip
    SV_TUTTE_CLASSIFY, // a vertex, between the passes
    SV_TUTTE_PAINT,    // a pixel
} SvTutteStage;

typedef void SvTutteCpuStage(const SvTutte *tutte, SvTutteStage stage, size_t begin, size_t end);
SV_ISA_DECLARE(SvTutteCpuStage, sv_tutte_cpu_stage);

// A matrix with its working memory, on the CPU or the GPU.
typedef struct SvTutteRun SvTutteRun;

size_t sv_tutte_bytes(uint32_t count);

// The graph must outlast the run. `gpu` may be NULL. Gives NULL when the host has no memory.
SvTutteRun *sv_tutte_run_new(uint32_t count, const uint32_t *first_link, const SvTutteLink *links,
                             uint64_t seed, int threads, SvStream *gpu);
void sv_tutte_run_free(SvTutteRun *run);
bool sv_tutte_run_is_on_gpu(const SvTutteRun *run);
void sv_tutte_run_move_to_gpu(SvTutteRun *run, SvStream *gpu);

// Works through that many panels, and gives the last.
const SvTuttePanel *sv_tutte_run_panels(SvTutteRun *run, uint32_t panels, uint32_t most_pairs);
void sv_tutte_run_begin_matching(SvTutteRun *run);

// The host's copy of the mates, the status, the classes and a fresh picture of the matrix.
const SvTutte *sv_tutte_run_look(SvTutteRun *run, bool with_picture);
