// The stages of tutte.h that work on the whole matrix.
#pragma once

#include "kernels/bonds/field.h"
#include "kernels/bonds/tutte.h"
#include "kernels/runtime/random.h"
#include "kernels/runtime/team.h"

SV_INLINE uint32_t *sv_tutte_tile(const SvTutte *tutte, uint32_t down, uint32_t across) {
    size_t tile = (size_t)across * (across + 1) / 2 + down;
    return tutte->matrix + tile * SV_TUTTE_TILE * SV_TUTTE_TILE;
}

SV_INLINE uint32_t *sv_tutte_cell(const SvTutte *tutte, uint32_t row, uint32_t column) {
    return sv_tutte_tile(tutte, row / SV_TUTTE_TILE, column / SV_TUTTE_TILE) +
           (row % SV_TUTTE_TILE * SV_TUTTE_TILE + column % SV_TUTTE_TILE);
}

// Only the entries above the diagonal count, and those on it, which stay zero.
SV_INLINE uint32_t sv_tutte_entry(const SvTutte *tutte, uint32_t row, uint32_t column) {
    uint32_t stored = *sv_tutte_cell(tutte, SV_MIN(row, column), SV_MAX(row, column));
    return row < column ? stored : sv_field_negate(stored);
}

SV_INLINE void sv_tutte_fill(const SvTutte *tutte, uint32_t vertex) {
    tutte->mates[vertex] = SV_TUTTE_NONE;
    for (uint32_t link = tutte->first_link[vertex]; link < tutte->first_link[vertex + 1]; link++) {
        uint32_t other = tutte->links[link].to;
        uint64_t bits = sv_random_at(tutte->seed, (uint64_t)vertex << 32 | other);
        if (vertex < other)
            *sv_tutte_cell(tutte, vertex, other) = 1 + sv_random_below(bits, SV_FIELD_PRIME - 1);
    }
}

// Moves one column of the pivots' rows out of the matrix into R, and solves it.
SV_INLINE void sv_tutte_prepare(const SvTutte *tutte, uint32_t column) {
    const SvTuttePanel *panel = tutte->panel;
    uint32_t pivot_count = panel->pivot_count, width = tutte->tiles * SV_TUTTE_TILE;
    if (!pivot_count)
        return;
    bool is_pivot = false;
    for (uint32_t k = 0; k < pivot_count; k++)
        is_pivot |= panel->pivots[k] == column;
    // While matching, nothing reads a closed vertex's entries again.
    bool is_live =
        column < tutte->count && (!tutte->matching || tutte->status[column] == SV_TUTTE_OPEN);
    uint32_t row[SV_TUTTE_WINDOW], any = 0;
    SV_UNROLL for (uint32_t k = 0; k < SV_TUTTE_WINDOW; k++) {
        row[k] = 0;
        if (is_live && k < pivot_count && !is_pivot)
            row[k] = sv_tutte_entry(tutte, panel->pivots[k], column);
        else if (is_live && k < pivot_count && panel->pivots[k] == column)
            row[k] = SV_FIELD_PRIME - 1;
        any |= row[k];
    }
    SV_UNROLLED_FOR (k, SV_TUTTE_WINDOW)
        tutte->rows[(size_t)column * SV_TUTTE_WINDOW + k] = row[k];
    for (uint32_t i = 0; i < SV_TUTTE_WINDOW; i++) {
        uint64_t sum = 0;
        if (any && i < pivot_count)
            for (uint32_t k = 0; k < SV_TUTTE_WINDOW; k++)
                sum += (uint64_t)panel->inverse[i][k] * row[k];
        tutte->solved[(size_t)i * width + column] = sv_field_reduce(sum);
    }
    if (!any)
        return;
    sv_atomic_or32(&tutte->tile_used[column / SV_TUTTE_TILE], 1);
    for (uint32_t k = 0; k < pivot_count; k++)
        if (!is_pivot || panel->pivots[k] < column)
            *sv_tutte_cell(tutte, SV_MIN(panel->pivots[k], column),
                           SV_MAX(panel->pivots[k], column)) = 0;
}

#define SV_TUTTE_LANE_COLUMNS (SV_TUTTE_TILE / SV_TEAM_SIZE)
#define SV_TUTTE_STRIPS (SV_TUTTE_TILE / SV_TUTTE_STRIP)

// Adds R^T (E^-1 R) to some rows of one tile. Each lane keeps its columns of the second factor.
SV_INLINE void sv_tutte_update_rows(const SvTutte *tutte, uint32_t down, uint32_t across,
                                    uint32_t first_row, uint32_t row_count) {
    const uint32_t *source = tutte->solved + across * SV_TUTTE_TILE + sv_team_lane();
    size_t width = (size_t)tutte->tiles * SV_TUTTE_TILE;
    uint32_t solved[SV_TUTTE_WINDOW][SV_TUTTE_LANE_COLUMNS];
    for (int k = 0; k < SV_TUTTE_WINDOW; k++)
        for (int c = 0; c < SV_TUTTE_LANE_COLUMNS; c++)
            solved[k][c] = source[k * width + c * SV_TEAM_SIZE];
    for (uint32_t row = first_row; row < first_row + row_count; row++) {
        const uint32_t *factors = (const uint32_t *)__builtin_assume_aligned(
            tutte->rows + (size_t)(down * SV_TUTTE_TILE + row) * SV_TUTTE_WINDOW, 16);
        uint32_t *cells = sv_tutte_tile(tutte, down, across) + row * SV_TUTTE_TILE + sv_team_lane();
        uint64_t sums[SV_TUTTE_LANE_COLUMNS];
        for (int c = 0; c < SV_TUTTE_LANE_COLUMNS; c++)
            sums[c] = cells[c * SV_TEAM_SIZE];
        for (int k = 0; k < SV_TUTTE_WINDOW; k++)
            for (int c = 0; c < SV_TUTTE_LANE_COLUMNS; c++)
                sums[c] += (uint64_t)factors[k] * solved[k][c];
        for (int c = 0; c < SV_TUTTE_LANE_COLUMNS; c++)
            cells[c * SV_TEAM_SIZE] = sv_field_reduce(sums[c]);
    }
}

SV_INLINE void sv_tutte_update(const SvTutte *tutte, uint32_t strip) {
    uint32_t tile = strip / SV_TUTTE_STRIPS;
    uint32_t down = tile % tutte->tiles, across = tile / tutte->tiles;
    if (down <= across && across < tutte->tiles && tutte->tile_used[down] &&
        tutte->tile_used[across])
        sv_tutte_update_rows(tutte, down, across, strip % SV_TUTTE_STRIPS * SV_TUTTE_STRIP,
                             SV_TUTTE_STRIP);
}

// Reads off the inverse what it tells of a vertex and its edges, and opens it for the second pass.
SV_INLINE void sv_tutte_classify(const SvTutte *tutte, uint32_t vertex) {
    bool missable = tutte->status[vertex] == SV_TUTTE_LEFT_OUT;
    if (!missable)
        tutte->status[vertex] = SV_TUTTE_OPEN;
    for (uint32_t i = 0; i < tutte->panel->left_out_count && !missable; i++)
        missable = sv_tutte_entry(tutte, vertex, tutte->left_out[i]) != 0;
    tutte->missable[vertex] = missable;
    for (uint32_t link = tutte->first_link[vertex]; link < tutte->first_link[vertex + 1]; link++)
        tutte->link_allowed[link] = sv_tutte_entry(tutte, vertex, tutte->links[link].to) != 0;
}

// A matrix that is larger than the picture is sampled.
SV_INLINE uint32_t sv_tutte_sampled_vertex(uint32_t count, uint32_t pixel) {
    if (count <= SV_TUTTE_PICTURE)
        return pixel;
    return (uint32_t)((uint64_t)pixel * count / SV_TUTTE_PICTURE);
}

SV_INLINE void sv_tutte_paint(const SvTutte *tutte, uint32_t pixel) {
    uint32_t row = sv_tutte_sampled_vertex(tutte->count, pixel / SV_TUTTE_PICTURE);
    uint32_t column = sv_tutte_sampled_vertex(tutte->count, pixel % SV_TUTTE_PICTURE);
    uint32_t shade = SV_TUTTE_PIXEL_GONE;
    if (row < tutte->count && column < tutte->count &&
        (!tutte->matching ||
         (tutte->status[row] == SV_TUTTE_OPEN && tutte->status[column] == SV_TUTTE_OPEN))) {
        uint32_t entry = sv_tutte_entry(tutte, row, column);
        shade = entry ? SV_TUTTE_PIXEL_VALUE + entry / (SV_FIELD_PRIME / 253) : SV_TUTTE_PIXEL_ZERO;
    }
    tutte->picture[pixel] = (uint8_t)shade;
}
