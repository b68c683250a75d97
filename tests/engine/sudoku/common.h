// What the Sudoku engine's tests share.
#pragma once

#include "engine/sudoku/write.h"
#include "tests/support.h"

// AI Escargot, by Arto Inkala.
#define ESCARGOT "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3.."
#define ESCARGOT_SOLUTION \
    "162857493534129678789643521475312986913586742628794135356478219241935867897261354"

typedef struct {
    SvSudokuStatus status;
    SvSudokuGrid givens, solution;
    guint32 count, generation, winner;
    SvTechnique rating;
} Answer;

SvSudokuOptions default_options(void);
SvSudokuList *parse(const char *text);
SvSudokuGrid grid_of(const char *text);
char *text_of(const SvSudokuShape *shape, const guint8 *cells, SvSudokuLayout layout);

// A random solved grid with about `percent` of its cells left.
SvSudokuGrid random_puzzle(int size, int percent, guint64 seed);

// Plain backtracking, which shares nothing with the engine.
guint count_by_brute_force(SvSudokuGrid *grid, guint limit);

// A job that solves a copy of the list or, without one, generates. Its results are Answers.
SvJob *new_job(const SvSudokuList *list, const SvJobOptions *common,
               const SvSudokuOptions *options);

// Runs such a job. On the GPU, kernels must have run in `phase`, unless that is NULL.
GArray *run_job(const SvSudokuList *list, SvBackend backend, const SvSudokuOptions *options,
                const char *phase);
#define ANSWER(answers, i) (&g_array_index(answers, Answer, i))

void add_exact_tests(void);
void add_format_tests(void);
void add_generator_tests(void);
void add_genetic_tests(void);
void add_logic_tests(void);
void add_setting_tests(void);
