// Path consistency over the binary constraints: in passes on either backend, or one triple of
// variables at a time. What it finds replaces the network's pairs.
#include "engine/csp/run.h"
#include "kernels/runtime/pool.h"

enum { MOST_ROW_WORDS = 1 << 28 };

typedef struct {
    SvCspRun *run;
    SvPathPass pass;
    SvPathVariable *variables;
    guint32 *rows, *alive, *own_bits;
    guint row_count, passes;
} Paths;

static void clear_paths(Paths *paths) {
    g_free(paths->variables);
    g_free(paths->rows);
    g_free(paths->alive);
    g_free(paths->own_bits);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Paths, clear_paths)

static guint32 *row_of(const Paths *paths, guint variable, guint value) {
    return paths->rows +
           (gsize)(paths->variables[variable].first_row + value) * paths->pass.row_words;
}

// Between the network's 64-bit sets and a variable's part of a row.
static void put_set(const Paths *paths, guint32 *row, guint variable, const guint64 *set) {
    for (guint i = 0; i < paths->variables[variable].words; i++)
        row[paths->variables[variable].first_word + i] = (guint32)(set[i / 2] >> i % 2 * 32);
}

static void get_set(const Paths *paths, const guint32 *row, guint variable, guint64 *set) {
    for (guint i = 0, word = paths->variables[variable].first_word;
         i < paths->variables[variable].words; i++, word++)
        set[i / 2] = (i % 2 ? set[i / 2] : 0) | (guint64)(row[word] & paths->alive[word])
                                                    << i % 2 * 32;
}

static gboolean is_alive(const Paths *paths, guint variable, guint value) {
    return paths->alive[paths->variables[variable].first_word + value / 32] >> value % 32 & 1;
}

static void fill_row(Paths *paths, guint index, guint value) {
    const SvCspNetwork *network = &paths->run->compiled->network;
    const SvCspVariable *variable = &network->variables[index];
    guint32 *row =
        memcpy(row_of(paths, index, value), paths->alive, paths->pass.row_words * sizeof *row);
    guint own_bit = paths->own_bits[paths->variables[index].first_row + value] =
        paths->variables[index].first_word * 32 + value;
    memset(row + paths->variables[index].first_word, 0,
           paths->variables[index].words * sizeof *row);
    row[own_bit / 32] = 1u << own_bit % 32;
    for (guint a = variable->first_arc; a < variable->first_arc + variable->arcs; a++) {
        SvCspArc arc = network->arcs[a];
        put_set(paths, row, arc.target,
                network->bits + arc.forward + value * network->variables[arc.target].words);
    }
}

static gboolean lay_out(Paths *paths) {
    const SvCspCompiled *compiled = paths->run->compiled;
    guint count = compiled->network.variable_count;
    guint64 words = 0, rows = 0;
    paths->variables = g_new0(SvPathVariable, count);
    for (guint i = 0; i < count; i++) {
        paths->variables[i] =
            (SvPathVariable){words, SV_DIVIDE_UP(sv_csp_slot(compiled, i)->size, 32), rows};
        words += paths->variables[i].words;
        rows += sv_csp_slot(compiled, i)->size;
    }
    words = SV_ROUND_UP(words, SV_WIDEST_SPREAD);
    if (rows * words > MOST_ROW_WORDS)
        return sv_fail(paths->run->error, SV_ERROR_LIMIT,
                       "path consistency would need %.1f GiB for this problem, and the limit is 2",
                       8.0 * (double)(rows * words) / (1 << 30));
    paths->row_count = rows;
    paths->rows = g_new(guint32, rows * words);
    paths->alive = g_new0(guint32, words);
    paths->own_bits = g_new(guint32, rows);
    paths->pass =
        (SvPathPass){paths->variables,        paths->rows,       paths->alive, paths->own_bits,
                     .variable_count = count, .row_words = words};
    for (guint i = 0; i < count; i++)
        put_set(paths, paths->alive, i, compiled->domains + sv_csp_slot(compiled, i)->first_word);
    for (guint i = 0; i < count && !sv_job_should_stop(paths->run->job); i++)
        for (guint value = 0; value < sv_csp_slot(compiled, i)->size; value++)
            fill_row(paths, i, value);
    return TRUE;
}

static void revise_rows(void *data, size_t first, size_t end, int worker) {
    const Paths *paths = data;
    if (!sv_job_should_stop(paths->run->job))
        SV_ISA_PICK(sv_csp_cpu_kernels)->revise_path_rows(&paths->pass, first, end);
}

// Whether anything changed.
static gboolean pass_on_cpu(Paths *paths, guint32 **spare_rows) {
    SvPathPass *pass = &paths->pass;
    guint32 changed = 0;
    g_autofree guint32 *next_alive = g_memdup2(paths->alive, pass->row_words * sizeof(guint32));
    if (!*spare_rows)
        *spare_rows = g_new0(guint32, (gsize)paths->row_count * pass->row_words);
    pass->next_rows = *spare_rows;
    pass->next_alive = next_alive;
    pass->changed = &changed;
    sv_pool_for(sv_job_threads(paths->run->job), paths->row_count, 4, revise_rows, paths);
    *spare_rows = paths->rows;
    pass->rows = paths->rows = pass->next_rows;
    memcpy(paths->alive, next_alive, pass->row_words * sizeof(guint32));
    pass->changed = NULL;
    paths->passes++;
    return changed != 0;
}

static void finish_on_gpu(Paths *paths, SvStream *stream) {
    SvPathPass pass = paths->pass;
    gsize mark = sv_stream_mark(stream), row_bytes = pass.row_words * sizeof(guint32),
          bytes = paths->row_count * row_bytes;
    guint32 *rows = sv_stream_clone(stream, paths->rows, bytes),
            *alive = sv_stream_alloc(stream, row_bytes), changed = 1;
    pass.variables =
        sv_stream_clone(stream, paths->variables, pass.variable_count * sizeof(SvPathVariable));
    pass.own_bits = sv_stream_clone(stream, paths->own_bits, paths->row_count * sizeof(guint32));
    pass.next_rows = sv_stream_alloc(stream, bytes);
    pass.next_alive = sv_stream_clone(stream, paths->alive, row_bytes);
    pass.changed = sv_stream_alloc(stream, sizeof changed);
    pass.alive = alive;
    // A row costs about its length for each variable, and a launch must stay short.
    guint batch =
        (guint)MAX(4e6 * sv_device_info(0)->processors / pass.variable_count / pass.row_words, 64);
    double start = sv_now(), first_pass = paths->passes;
    for (; changed && !sv_job_should_stop(paths->run->job); paths->passes++) {
        pass.rows = rows;
        sv_stream_copy(stream, alive, pass.next_alive, row_bytes);
        sv_stream_fill(stream, pass.changed, 0, sizeof changed);
        for (pass.first_row = 0;
             pass.first_row < paths->row_count && !sv_job_should_stop(paths->run->job);
             pass.first_row += batch) {
            pass.row_count = MIN(batch, paths->row_count - pass.first_row);
            sv_stream_launch(stream, SV_KERNEL_OF(sv_csp_path_pass_kernel),
                             sv_grid_of_teams(pass.row_count), &pass);
            sv_stream_download(stream, &changed, pass.changed, sizeof changed);
        }
        rows = pass.next_rows;
        pass.next_rows = (guint32 *)pass.rows;
    }
    sv_job_note(paths->run->job, "seconds a pass on the GPU", "%.6f",
                (sv_now() - start) / MAX(paths->passes - first_pass, 1));
    sv_stream_download(stream, paths->rows, rows, bytes);
    sv_stream_download(stream, paths->alive, pass.next_alive, row_bytes);
    sv_stream_release(stream, mark);
}

// Writes the pairs that two variables have left as a matrix. Whether any is missing.
static gboolean get_matrix(const Paths *paths, guint one, guint other, guint64 *matrix) {
    const SvCspCompiled *compiled = paths->run->compiled;
    gboolean binds = FALSE;
    for (guint value = 0; value < sv_csp_slot(compiled, one)->size; value++) {
        if (!is_alive(paths, one, value))
            continue;
        binds |= sv_path_tie(&paths->pass, row_of(paths, one, value), other) != SV_PATH_FREE;
        if (matrix)
            get_set(paths, row_of(paths, one, value), other,
                    matrix + (gsize)value * sv_csp_slot(compiled, other)->words);
    }
    return binds;
}

static void keep_domains(const Paths *paths) {
    SvCspCompiled *compiled = paths->run->compiled;
    for (guint i = 0; i < compiled->network.variable_count; i++) {
        guint64 *domain = compiled->domains + sv_csp_slot(compiled, i)->first_word;
        get_set(paths, paths->alive, i, domain);
        compiled->is_refuted |= sv_count_bits(domain, sv_csp_slot(compiled, i)->words) == 0;
    }
}

static gboolean keep_pairs(const Paths *paths) {
    SvCspCompiled *compiled = paths->run->compiled;
    g_array_set_size(compiled->pairs, 0);
    for (guint one = 0; one < compiled->network.variable_count; one++) {
        for (guint other = one + 1; other < compiled->network.variable_count; other++) {
            SvCspPair pair = {one, other};
            if (!get_matrix(paths, one, other, NULL))
                continue;
            if (!sv_csp_reserve_pair(compiled, &pair, paths->run->error))
                return FALSE;
            get_matrix(paths, one, other, sv_csp_bits(compiled, pair.forward));
            sv_csp_transpose(compiled, &pair);
            g_array_append_val(compiled->pairs, pair);
        }
    }
    sv_csp_link(compiled);
    return TRUE;
}

// Narrows the pairs of `one` and `other` through `via`, in the rows of `one`. Unless it `applies`
// that, it only says whether any would go.
static gboolean narrow(Paths *paths, guint one, guint other, guint via, gboolean applies) {
    SvPathVariable target = paths->variables[other];
    gboolean changes = FALSE;
    for (guint value = 0; value < sv_csp_slot(paths->run->compiled, one)->size; value++) {
        guint32 *row = row_of(paths, one, value);
        for (guint word = target.first_word;
             is_alive(paths, one, value) && word < target.first_word + target.words; word++) {
            guint32 pairs = row[word] & paths->alive[word];
            SvLanes wanted = sv_lanes_splat(0);
            sv_lanes_set(&wanted, (int)(word % SV_SPREAD), pairs);
            guint32 kept = sv_lanes_get(
                sv_path_narrow(&paths->pass, row, via, word - word % SV_SPREAD, wanted),
                (int)(word % SV_SPREAD));
            changes |= kept != pairs;
            row[word] = applies ? kept : row[word];
        }
        if (applies && sv_path_tie(&paths->pass, row, other) == SV_PATH_EMPTY)
            paths->alive[paths->variables[one].first_word + value / 32] &= ~(1u << value % 32);
    }
    return changes;
}

static void step_triple(Paths *paths, guint one, guint other, guint via) {
    SvCspRun *run = paths->run;
    const SvCspVariable *a = sv_csp_slot(run->compiled, one),
                        *b = sv_csp_slot(run->compiled, other),
                        *c = sv_csp_slot(run->compiled, via);
    guint direct = a->size * b->words, first_leg = a->size * c->words;
    SvCspSnapshot *snapshot = sv_csp_snapshot_new(run, SV_CSP_STEP_PATH, run->compiled->domains, 0,
                                                  2 * direct + first_leg + c->size * b->words);
    guint64 *matrices = sv_csp_snapshot_pairs(snapshot);
    get_matrix(paths, one, other, matrices);
    get_matrix(paths, one, via, matrices + 2 * direct);
    get_matrix(paths, via, other, matrices + 2 * direct + first_leg);
    narrow(paths, one, other, via, TRUE);
    narrow(paths, other, one, via, TRUE);
    get_matrix(paths, one, other, matrices + direct);
    keep_domains(paths);
    for (guint word = 0; word < snapshot->domain_words; word++) {
        sv_csp_snapshot_removed(snapshot)[word] =
            sv_csp_snapshot_domains(snapshot)[word] & ~run->compiled->domains[word];
        sv_csp_snapshot_domains(snapshot)[word] = run->compiled->domains[word];
    }
    snapshot->variable = one;
    snapshot->other = other;
    snapshot->via = via;
    snapshot->node = run->compiled->is_refuted ? SV_CSP_NODE_FAILURE : SV_CSP_NODE_BRANCH;
    if (sv_csp_wants_snapshot(run))
        sv_csp_publish(run, snapshot);
    else
        g_free(snapshot);
}

// A step is a triple that removes something. Goes on for as long as the run is followed.
static void step_paths(Paths *paths) {
    SvCspRun *run = paths->run;
    guint64 count = paths->pass.variable_count, triples = count * count * count;
    for (guint64 at = 0, quiet = 0; quiet < triples && !run->compiled->is_refuted;
         at = (at + 1) % triples, quiet++) {
        guint via = at / count / count, one = at / count % count, other = at % count;
        if (other == 0 && (!sv_job_is_followed(run->job) || sv_job_should_stop(run->job)))
            return;
        if (one >= other || via == one || via == other || !narrow(paths, one, other, via, FALSE))
            continue;
        if (!sv_csp_await_step(run))
            return;
        step_triple(paths, one, other, via);
        quiet = 0;
    }
}

SvOutcome sv_csp_enforce_paths(SvCspRun *run) {
    sv_job_begin_phase(run->job, "path consistency");
    g_auto(Paths) paths = {run};
    g_autofree guint32 *spare_rows = NULL;
    if (run->compiled->network.variable_count == 0)
        return SV_OUTCOME_DONE;
    if (!lay_out(&paths))
        return SV_OUTCOME_FAILED;
    if (sv_csp_is_followed(run))
        step_paths(&paths);
    // Later passes cost more than the first, as the pairs tighten.
    double seconds_left = 2e-10 * paths.row_count * paths.pass.row_words *
                          paths.pass.variable_count / sv_job_threads(run->job);
    for (gboolean changed = !run->compiled->is_refuted; changed && sv_csp_checkpoint(run);) {
        SvStream *stream = sv_job_gpu(run->job, seconds_left);
        double start = sv_now();
        if (stream)
            finish_on_gpu(&paths, stream);
        changed = !stream && pass_on_cpu(&paths, &spare_rows);
        seconds_left = 3 * (sv_now() - start);
    }
    sv_job_note(run->job, "passes of path consistency", "%u", paths.passes);
    if (sv_job_should_stop(run->job))
        return SV_OUTCOME_STOPPED;
    keep_domains(&paths);
    return run->compiled->is_refuted || keep_pairs(&paths) ? SV_OUTCOME_DONE : SV_OUTCOME_FAILED;
}
