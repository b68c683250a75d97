// What the files of the Sudoku workbench share.
#pragma once

#include "engine/sudoku/sudoku.h"
#include "ui/sudoku/document.h"
#include "ui/sudoku/scene.h"
#include "ui/table.h"
#include "ui/workbench.h"

typedef enum {
    SV_TOOL_GIVEN,
    SV_TOOL_ENTRY,
    SV_TOOL_MARK,
    SV_TOOL_CAGE,
    SV_TOOL_REGION
} SvSudokuTool;
typedef enum { SV_TASK_SOLVE, SV_TASK_SOLVE_ALL, SV_TASK_GENERATE } SvSudokuTask;

// A record as a job's result. It is followed by the solution or, from the generator, the puzzle;
// and then by any analysis.
typedef struct {
    const SvSudokuShape *shape;
    guint32 index, count, generation, winner;
    SvSudokuStatus status;
    SvTechnique rating;
    gboolean is_classic, has_analysis;
} SvSudokuAnswer;

extern const SvSudokuReporter sv_sudoku_answer_reporter;

// Reads the answer at `*offset` and moves on. Gives its cells, or NULL at the end.
const guint8 *sv_sudoku_next_answer(GBytes *result, gsize *offset, SvSudokuAnswer *answer);

typedef struct {
    guint8 status, rating, is_rated; // all zeros until a run says more
} SvSudokuOutcome;

// What is known of the givens on show, from a quick job of its own.
typedef struct {
    SvJob *job;
    guint poll;
    SvSudokuGrid givens, solution;
    SvSudokuRules rules;
    gboolean analyses, has_analysis;
    SvSudokuAnalysis analysis;
    SvSudokuStatus status;
    GtkWidget *label, *hint_button;
    gboolean has_hint, marks_automatically;
    SvHint hint;
    SvSudokuState state; // in which the hint was found
} SvSudokuCoach;

// The form of the Setting section.
typedef struct {
    SvSymmetry symmetry;
    gboolean has_diagonals;
} SvSudokuSetting;

typedef struct {
    SvHint hint;
    SvSudokuState state; // in which it was found
} SvSudokuStep;

typedef struct {
    SvPage *page;
    SvCanvas *canvas, *fitness_plot, *diversity_plot;
    SvTable *table;
    AdwAnimation *motion;
    GtkWidget *collection, *presets, *cell_label;

    guint current;
    SvSudokuGame game;
    int selected;
    int typed_digit; // which a second key may extend, until `typed_until`
    gint64 typed_until;
    SvDigits marks_before_typing[SV_SUDOKU_MOST_CELLS];
    SvSudokuCoach coach;
    SvSudokuOptions generator;
    int puzzles_per_page;
    gboolean prints_answers;

    gboolean is_setting, has_extended; // the latter in this drag
    SvSudokuSetting setting;
    GtkWidget *setting_section, *setting_form;

    // The human way to the solution. Its last step has no hint, and is where that way ends.
    GArray *path;
    gboolean is_path_stale;
    SvTable *path_table;
    const SvSudokuStep *shown_step; // in place of the game; or NULL

    SvSudokuTask next_task, task;
    guint run_first; // the puzzle that the run's first answer is for
    SvSudokuOptions run_options;
    const SvSudokuSnapshot *snapshot;
    GArray *history;           // of SvVitals
    SvSudokuOutcome *outcomes; // for each puzzle; these two are NULL before a run
    guint8 *solutions;         // laid out as the cells of the list
    SvSudokuAnswer last_answer;
    guint answer_count;
    SvSudokuList *generated;
} SvSudokuBench;

static inline const SvSudokuDocument *sv_bench_document(const SvSudokuBench *bench) {
    return sv_page_document(bench->page);
}

// workbench.c
void sv_bench_update_legend(SvSudokuBench *bench);
void sv_bench_show_puzzle(SvSudokuBench *bench, guint index);
void sv_bench_commit(SvSudokuBench *bench, const SvSudokuGame *game, const char *label,
                     SvEdit edit);
// In place of an only puzzle that is empty or `replaces` allows, and otherwise in a new tab.
void sv_bench_adopt(SvSudokuBench *bench, SvSudokuDocument *document, const char *name,
                    gboolean replaces);

// editing.c
void sv_bench_on_pointer(gpointer self, const SvPointer *pointer);
gboolean sv_bench_on_key(gpointer self, guint key, GdkModifierType modifiers);
void sv_bench_select(SvSudokuBench *bench, int cell);

// coach.c
void sv_coach_follow_game(SvSudokuBench *bench);
void sv_coach_clear(SvSudokuCoach *coach);
// Shows a hint, or applies the one on show.
void sv_coach_hint(SvSudokuBench *bench);
void sv_coach_drop_hint(SvSudokuBench *bench);
void sv_coach_marks(const SvSudokuBench *bench, SvDigits *marks);

// panel.c
void sv_bench_build_panel(SvSudokuBench *bench);
void sv_bench_describe_selection(SvSudokuBench *bench);

// setting.c
void sv_setting_build(SvSudokuBench *bench);
void sv_setting_follow_game(SvSudokuBench *bench);
void sv_setting_show(SvSudokuBench *bench, gboolean is_setting);
void sv_setting_find_owed(const SvSudokuBench *bench, guint8 *is_owed);
// Empties the cells that go with this one under the symmetry.
void sv_setting_clear_partners(const SvSudokuBench *bench, SvSudokuGame *game, int cell);
// Where the next given goes, after one in this cell.
int sv_setting_next_cell(const SvSudokuBench *bench, int cell);
// Takes a cell into the cage or the region of the selected one, as the tool says, and selects it.
void sv_setting_extend(SvSudokuBench *bench, int cell);

// steps.c
void sv_steps_build(SvSudokuBench *bench);
void sv_steps_forget(SvSudokuBench *bench);

// collection.c
void sv_bench_build_collection(SvSudokuBench *bench);
void sv_bench_refresh_collection(SvSudokuBench *bench);

// running.c
void sv_bench_run_task(SvSudokuBench *bench, SvSudokuTask task);
void sv_bench_forget_answers(SvSudokuBench *bench);
// NULL unless a run found one.
const guint8 *sv_bench_solution(const SvSudokuBench *bench, guint index);
SvJob *sv_bench_start(gpointer self, const SvJobOptions *common, gconstpointer options,
                      GError **error);
void sv_bench_describe(gpointer self, SvRecipe *recipe);
void sv_bench_show(gpointer self, GBytes *snapshot);
void sv_bench_take_result(gpointer self, GBytes *result);
void sv_bench_take_events(gpointer self, const SvEvent *events, guint count);
void sv_bench_finish(gpointer self, SvJob *job);

// exports.c and sheets.c
extern const SvExport sv_sudoku_exports[];
gpointer sv_sheets_prepare(gpointer self);
void sv_sheets_free(gpointer data);
gboolean sv_sheets_write_pdf(gpointer data, FILE *file, GError **error);
void sv_sheets_print(SvSudokuBench *bench);
