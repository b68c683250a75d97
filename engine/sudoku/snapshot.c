#include "engine/sudoku/snapshot.h"

#include <math.h>

// A fitness is at most 512, so the mean fits 16 bits in these steps.
enum { MEAN_STEPS = 100, DIVERSITY_STEPS = 10000 };

SvEvent sv_vitals_to_event(const SvVitals *vitals) {
    guint32 mean = lrintf(vitals->mean * MEAN_STEPS);
    guint32 diversity = lrintf(vitals->diversity * DIVERSITY_STEPS);
    return (SvEvent){
        vitals->followed,
        {vitals->generation, vitals->best_of_all << 16 | vitals->best, mean << 16 | diversity}};
}

SvVitals sv_vitals_from_event(const SvEvent *event) {
    const guint32 *fields = event->fields;
    return (SvVitals){fields[0],
                      fields[1] >> 16,
                      event->kind,
                      fields[1] & 0xffff,
                      (float)(fields[2] >> 16) / MEAN_STEPS,
                      (float)(fields[2] & 0xffff) / DIVERSITY_STEPS};
}

static void take_census(SvSudokuSnapshot *snapshot, const guint8 *givens, const guint32 *matrix,
                        guint stride) {
    const SvSudokuShape *shape = snapshot->shape;
    const guint count = snapshot->individuals;
    guint16 holders[SV_GENETIC_MOST_CELLS][SV_GENETIC_MOST_DIGITS + 1] = {{0}};
    guint64 total_fitness = 0, differing_pairs = 0;
    for (guint i = 0; i < count; i++) {
        guint8 cells[SV_GENETIC_MOST_CELLS];
        sv_genome_decode(shape, matrix + i, stride, cells);
        for (int cell = 0; cell < shape->cell_count; cell++)
            holders[cell][cells[cell]]++;
        total_fitness += matrix[SV_ROW_FITNESS * stride + i];
    }
    for (int cell = 0; cell < shape->cell_count; cell++) {
        for (int digit = 1; digit <= shape->size; digit++) {
            differing_pairs += holders[cell][digit] * (count - holders[cell][digit]);
            if (holders[cell][digit] > snapshot->agreement[cell]) {
                snapshot->agreement[cell] = holders[cell][digit];
                snapshot->consensus[cell] = digit;
            }
        }
    }
    int free_cells = MAX(shape->cell_count - sv_sudoku_count_filled(shape, givens), 1);
    snapshot->vitals.mean = (float)total_fitness / count;
    snapshot->vitals.diversity = (float)differing_pairs / count / (count - 1) / free_cells;
}

static void list_swaps(SvBreeding *breeding, const SvSudokuShape *shape, const SvLineage *lineage) {
    for (int box = 0; box < shape->size; box++) {
        const guint16 *cells = shape->houses[SV_HOUSE_BOX * shape->size + box];
        int found = 0;
        for (int i = 0; i < shape->size && found < 2; i++)
            if (lineage->swapped[box] & sv_digit_bit(breeding->child[cells[i]]))
                breeding->swaps[breeding->swap_count][found++] = cells[i];
        breeding->swap_count += found > 0;
    }
}

static void retrace(SvSudokuSnapshot *snapshot, const SvEvolution *run, const guint32 *parents) {
    const SvIsland *island = &run->islands[snapshot->vitals.followed];
    SvBreeding *breeding = &snapshot->breeding;
    SvLineage lineage;
    SV_ISA_PICK(sv_sudoku_genetic_kernels)
        ->trace(run, snapshot->vitals.followed, island->generation, parents, island->champion,
                &lineage);
    for (int i = 0; i < 2; i++) {
        const guint32 *parent = parents + lineage.parents[i];
        sv_genome_decode(snapshot->shape, parent, run->stride, breeding->parents[i]);
        breeding->parent_numbers[i] = lineage.parents[i];
        breeding->parent_fitness[i] = parent[SV_ROW_FITNESS * run->stride];
    }
    breeding->side = lineage.side;
    breeding->crossed = lineage.crossed != 0;
    breeding->taken = lineage.taken;
    breeding->mutants = run->mutants;
    breeding->child_fitness = lineage.child[SV_ROW_FITNESS];
    sv_genome_decode(snapshot->shape, lineage.child, 1, breeding->child);
    list_swaps(breeding, snapshot->shape, &lineage);
}

GBytes *sv_sudoku_snapshot_new(const SvSudokuShape *shape, const guint8 *givens,
                               const SvEvolution *run, guint followed, const guint32 *matrices) {
    gsize bytes = sizeof(SvSudokuSnapshot) + run->populations * sizeof(guint16);
    SvSudokuSnapshot *snapshot = g_malloc0(bytes);
    const SvIsland *island = &run->islands[followed];
    snapshot->shape = shape;
    snapshot->vitals = (SvVitals){island->generation, .followed = followed, .best = island->best};
    snapshot->perfect = SV_SIDES * shape->cell_count;
    snapshot->populations = run->populations;
    snapshot->individuals = run->individuals;
    snapshot->born = island->born;
    for (guint i = 0; i < run->populations; i++) {
        snapshot->bests[i] = run->islands[i].best;
        snapshot->vitals.best_of_all = MAX(snapshot->vitals.best_of_all, run->islands[i].best);
    }
    gsize words = SV_GENOME_ROWS(run->layout) * run->stride;
    const guint32 *newest = matrices + island->generation % 2 * words;
    sv_genome_decode(shape, newest + island->champion, run->stride, snapshot->champion);
    take_census(snapshot, givens, newest, run->stride);
    if (island->generation != island->born)
        retrace(snapshot, run, matrices + (island->generation - 1) % 2 * words);
    return g_bytes_new_take(snapshot, bytes);
}
