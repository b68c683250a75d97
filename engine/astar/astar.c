#include "engine/astar/astar.h"

#include "engine/core/solver.h"
#include "kernels/runtime/cpu.h"
#include "kernels/runtime/pool.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    FIRST_ITEMS = 1 << 12,
    FIRST_ITEMS_OF_A_CREW = 1 << 22,
    MOST_ITEMS_BITS = 31,
    NODES_FOR_A_CPU_ROUND = 1 << 13,
    NODES_FOR_A_GPU_THREAD = 16,
    LEAST_OUTBOX_WORDS = 1 << 20,
    LAUNCHES_BETWEEN_LOOKS = 8,
};

struct SvAstar {
    SvAstarSetup setup;
    SvAstarRun run;
    SvAstarSearch *searches; // as last seen
    GPtrArray *copies, *batch_copies, *next_batch_copies;
    GArray *outbox;
    gsize bytes;
    guint unanswered;
    guint32 wanted;
    guint64 expanded; // for answered queries
};

static void release(SvAstar *astar, gpointer memory) {
    if (astar->setup.stream)
        sv_stream_drop(astar->setup.stream, memory);
    else
        free(memory);
}

static gpointer reserve(SvAstar *astar, gsize bytes) {
    return astar->setup.stream ? sv_stream_alloc(astar->setup.stream, bytes)
                               : sv_alloc_lines(bytes);
}

// A table is read at random, which small pages make several times slower. But a huge page takes a
// millisecond to clear, which is too long for what may hardly be used.
static gpointer reserve_huge(SvAstar *astar, gsize bytes) {
    if (astar->setup.stream || bytes < HUGE_PAGE_BYTES)
        return reserve(astar, bytes);
    bytes = SV_ROUND_UP(bytes, HUGE_PAGE_BYTES);
    gpointer memory = aligned_alloc(HUGE_PAGE_BYTES, bytes);
    if (memory)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static void fill(SvAstar *astar, gpointer memory, int byte, gsize bytes) {
    if (astar->setup.stream)
        sv_stream_fill(astar->setup.stream, memory, byte, bytes);
    else
        memset(memory, byte, bytes);
}

static void fetch(SvAstar *astar, gpointer host, gconstpointer memory, gsize bytes) {
    if (astar->setup.stream)
        sv_stream_download(astar->setup.stream, host, memory, bytes);
    else
        memcpy(host, memory, bytes);
}

static void put_common(SvAstar *astar, guint32 next_query) {
    SvAstarCommon common = {next_query, .outbox_end = G_MAXUINT32};
    if (astar->setup.stream)
        sv_stream_upload(astar->setup.stream, astar->run.common, &common, sizeof common);
    else
        *astar->run.common = common;
}

static guint item_words(const SvAstar *astar, SvAstarArray array) {
    return SV_ASTAR_ITEM_WORDS(array, astar->setup.state_words, astar->setup.numbered_states);
}

static gsize store_bytes(const SvAstar *astar, SvAstarArray array, gsize size) {
    return size * item_words(astar, array) * sizeof(guint64) * astar->setup.searches;
}

static gsize usable_bytes(SvStream *stream) {
    return stream ? sv_stream_free_bytes(stream) / 10 * 9
                  : (gsize)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
}

// Leaves the searches at least half of the memory to grow into.
static void choose_sizes(SvAstar *astar) {
    SvAstarSetup *setup = &astar->setup;
    guint least = MAX(FIRST_ITEMS, 4 * setup->most_moves);
    guint items = MAX(least, setup->stream && !setup->block_threads ? FIRST_ITEMS_OF_A_CREW : 0);
    for (items = 1u << g_bit_storage(items - 1);;) {
        gsize bytes = 0;
        for (SvAstarArray array = 0; array < SV_ASTAR_ARRAYS; array++) {
            guint32 size =
                array == SV_ASTAR_TABLE && setup->numbered_states ? setup->numbered_states : items;
            astar->run.stores[array].size = size;
            bytes += store_bytes(astar, array, size);
        }
        if (bytes <= setup->most_bytes / 2 || (setup->searches == 1 && items / 2 < least))
            return;
        if (items / 2 >= least)
            items /= 2;
        else
            setup->searches = SV_DIVIDE_UP(setup->searches, 2);
    }
}

SvAstar *sv_astar_new(const SvAstarSetup *wanted) {
    SvAstar *astar = g_new0(SvAstar, 1);
    SvAstarSetup *setup = &astar->setup;
    SvAstarRun *run = &astar->run;
    *setup = *wanted;
    setup->most_bytes =
        MIN(setup->most_bytes ? setup->most_bytes : G_MAXSIZE, usable_bytes(setup->stream));
    *run = (SvAstarRun){
        .most_moves = MAX(setup->most_moves, 1), .crew = 1, .most_take = NODES_FOR_A_CPU_ROUND};
    guint threads = setup->block_threads ? setup->block_threads : SV_ASTAR_MOST_THREADS;
    gsize blocks = setup->stream
                       ? sv_stream_resident_blocks(setup->stream, setup->kernel, (int)threads, 0)
                       : setup->searches;
    setup->searches = MAX(MIN(setup->searches, blocks), 1);
    choose_sizes(astar);
    if (setup->stream) {
        run->crew = setup->block_threads ? 1 : MAX(blocks / setup->searches, 1);
        run->most_take = run->crew * threads * NODES_FOR_A_GPU_THREAD;
    }
    setup->block_threads = threads;
    astar->searches = g_new0(SvAstarSearch, setup->searches);
    astar->copies = g_ptr_array_new();
    astar->batch_copies = g_ptr_array_new();
    astar->next_batch_copies = g_ptr_array_new();
    astar->outbox = g_array_new(FALSE, FALSE, sizeof(guint64));
    gsize bytes = setup->searches * sizeof *run->searches;
    run->searches = reserve(astar, bytes);
    run->common = reserve(astar, sizeof *run->common);
    fill(astar, run->searches, 0, bytes);
    return astar;
}

static void release_all(SvAstar *astar, GPtrArray *copies) {
    for (guint i = 0; i < copies->len; i++)
        release(astar, copies->pdata[i]);
    g_ptr_array_unref(copies);
}

void sv_astar_free(SvAstar *astar) {
    for (SvAstarArray array = 0; array < SV_ASTAR_ARRAYS; array++)
        release(astar, astar->run.stores[array].words);
    release(astar, astar->run.old.words);
    release(astar, astar->run.outbox);
    release(astar, astar->run.searches);
    release(astar, astar->run.common);
    release_all(astar, astar->copies);
    release_all(astar, astar->batch_copies);
    release_all(astar, astar->next_batch_copies);
    g_array_unref(astar->outbox);
    g_free(astar->searches);
    g_free(astar);
}

gconstpointer sv_astar_share(SvAstar *astar, gconstpointer bytes, gsize size,
                             gboolean is_for_batch) {
    if (!astar->setup.stream)
        return bytes;
    gpointer copy = sv_stream_clone(astar->setup.stream, bytes, size);
    g_ptr_array_add(is_for_batch ? astar->next_batch_copies : astar->copies, copy);
    return copy;
}

void sv_astar_begin(SvAstar *astar, gconstpointer problem, gconstpointer queries, guint count) {
    g_return_if_fail(sv_astar_is_done(astar));
    astar->run.problem = sv_astar_share(astar, problem, astar->setup.problem_bytes, TRUE);
    astar->run.queries = sv_astar_share(astar, queries, count * astar->setup.query_bytes, TRUE);
    astar->run.query_count = astar->unanswered = count;
    release_all(astar, astar->batch_copies);
    astar->batch_copies = astar->next_batch_copies;
    astar->next_batch_copies = g_ptr_array_new();
    put_common(astar, 0);
}

gboolean sv_astar_is_done(const SvAstar *astar) {
    return astar->unanswered == 0;
}

static gboolean fail_for_memory(const SvAstar *astar, GError **error) {
    guint64 held = 0;
    for (guint i = 0; i < astar->setup.searches; i++)
        held += astar->searches[i].tails[SV_ASTAR_TABLE];
    g_autofree char *allowed = g_format_size(astar->setup.most_bytes);
    return sv_fail(error, SV_ERROR_LIMIT,
                   "A* ran out of memory: it holds %" G_GUINT64_FORMAT
                   " nodes, and more do not fit in the %s that it may use%s",
                   held, allowed, astar->setup.stream ? " on the GPU" : "");
}

static gpointer reserve_store(SvAstar *astar, SvAstarArray array, gsize size) {
    gsize bytes = store_bytes(astar, array, size);
    gboolean fits =
        size <= (gsize)1 << MOST_ITEMS_BITS && astar->bytes + bytes <= astar->setup.most_bytes;
    gpointer words = fits ? reserve_huge(astar, bytes) : NULL;
    astar->bytes += words ? bytes : 0;
    return words;
}

// Grows fourfold while memory is plentiful. The slices that follow move the items over.
static gboolean grow(SvAstar *astar, SvAstarArray array) {
    SvAstarRun *run = &astar->run;
    gsize size = (gsize)run->stores[array].size * 4;
    if (size > (gsize)1 << MOST_ITEMS_BITS ||
        astar->bytes + store_bytes(astar, array, size) > astar->setup.most_bytes / 2)
        size /= 2;
    guint64 *words = reserve_store(astar, array, size);
    if (!words)
        return FALSE;
    if (array == SV_ASTAR_TABLE)
        fill(astar, words, 0xff, store_bytes(astar, array, size));
    run->old = run->stores[array];
    run->stores[array] = (SvAstarStore){words, size};
    run->moved_array = array;
    run->moved_end = 0;
    astar->wanted &= ~(1u << array);
    return TRUE;
}

// The outbox is made to hold any one route that waits for it.
static gboolean provide(SvAstar *astar) {
    SvAstarRun *run = &astar->run;
    for (SvAstarArray array = 0; array < SV_ASTAR_ARRAYS; array++) {
        SvAstarStore *store = &run->stores[array];
        if (!store->words && !(store->words = reserve_store(astar, array, store->size)))
            return FALSE;
    }
    gsize words = LEAST_OUTBOX_WORDS;
    for (const SvAstarSearch *search = astar->searches;
         search < astar->searches + astar->setup.searches; search++)
        if (search->phase == SV_ASTAR_DELIVERING)
            words = MAX(words, SV_ASTAR_ANSWER_WORDS + (gsize)astar->setup.state_words *
                                                           (search->tails[SV_ASTAR_NEAR] -
                                                            search->heads[SV_ASTAR_NEAR]));
    if (words > run->outbox_words) {
        release(astar, run->outbox);
        run->outbox = reserve(astar, words * sizeof(guint64));
        run->outbox_words = run->outbox ? words : 0;
    }
    return run->outbox &&
           (!astar->wanted || run->old.words || grow(astar, g_bit_nth_lsf(astar->wanted, -1)));
}

static void run_on_worker(gpointer data, int worker) {
    SvAstar *astar = data;
    astar->setup.slice(&astar->run, worker);
}

static void launch(SvAstar *astar) {
    const SvAstarSetup *setup = &astar->setup;
    SvGrid grid = {(gsize)setup->searches * astar->run.crew, (int)setup->block_threads};
    if (setup->stream)
        sv_stream_launch(setup->stream, setup->kernel, grid, &astar->run);
    else
        sv_pool_run((int)setup->searches, run_on_worker, astar);
}

static void move_some(SvAstar *astar) {
    enum { MOVED_FOR_A_NODE = 16 };
    SvAstarRun *run = &astar->run;
    run->moved_begin = run->moved_end;
    run->moved_end += MIN(run->old.size - run->moved_end, run->most_take * MOVED_FOR_A_NODE);
    launch(astar);
    if (run->moved_end == run->old.size) {
        astar->bytes -= store_bytes(astar, run->moved_array, run->old.size);
        release(astar, g_steal_pointer(&run->old.words));
    }
}

static void collect(SvAstar *astar) {
    SvAstarCommon common;
    fetch(astar, astar->searches, astar->run.searches,
          astar->setup.searches * sizeof *astar->searches);
    fetch(astar, &common, astar->run.common, sizeof common);
    astar->wanted = common.wanted;
    if (common.outbox_used || common.wanted)
        put_common(astar, common.next_query);
    guint used = MIN(common.outbox_used, common.outbox_end);
    const guint64 *words = astar->run.outbox;
    if (astar->setup.stream && used) {
        words = (guint64 *)g_array_set_size(astar->outbox, used)->data;
        if (!sv_stream_download(astar->setup.stream, astar->outbox->data, astar->run.outbox,
                                used * sizeof *words))
            return;
    }
    for (const guint64 *end = words + used; words < end; astar->unanswered--) {
        SvAstarAnswer answer;
        memcpy(&answer, words, sizeof answer);
        astar->expanded += answer.expanded;
        if (astar->setup.answered)
            astar->setup.answered(&answer, words + SV_ASTAR_ANSWER_WORDS, astar->setup.data);
        words += SV_ASTAR_ANSWER_WORDS + answer.state_count * astar->setup.state_words;
    }
}

static gboolean is_sound(const SvAstar *astar, GError **error) {
    const char *failure = astar->setup.stream ? sv_stream_error(astar->setup.stream) : NULL;
    return !failure || sv_fail(error, SV_ERROR_DEVICE, "the GPU failed: %s", failure);
}

gboolean sv_astar_advance(SvAstar *astar, guint64 band, gboolean steps, GError **error) {
    SvAstarRun *run = &astar->run;
    guint launches = run->crew > 1 && !steps ? LAUNCHES_BETWEEN_LOOKS : 1;
    run->band = band;
    run->nanoseconds = steps ? 0 : (guint32)(1e9 * SV_SLICE_SECONDS / launches);
    for (double end = sv_now() + SV_SLICE_SECONDS; !sv_astar_is_done(astar) && sv_now() < end;) {
        if (!provide(astar))
            return is_sound(astar, error) && fail_for_memory(astar, error);
        if (run->old.words) {
            move_some(astar);
            continue;
        }
        for (guint i = 0; i < launches; i++)
            launch(astar);
        collect(astar);
        if (!is_sound(astar, error))
            return FALSE;
        if (steps && !astar->wanted)
            break;
    }
    return TRUE;
}

guint64 sv_astar_expanded(const SvAstar *astar) {
    guint64 expanded = astar->expanded;
    for (guint i = 0; i < astar->setup.searches; i++)
        expanded += astar->searches[i].phase == SV_ASTAR_IDLE ? 0 : astar->searches[i].expanded;
    return expanded;
}

const SvAstarSearch *sv_astar_search(const SvAstar *astar) {
    return astar->searches;
}

static SvAstarStore whole_store(const SvAstar *astar, SvAstarArray array) {
    const SvAstarRun *run = &astar->run;
    return run->old.words && run->moved_array == array ? run->old : run->stores[array];
}

void sv_astar_read_pile(SvAstar *astar, SvAstarArray pile, guint most, GArray *nodes) {
    const SvAstarSearch *search = astar->searches;
    // Once the search is over, the near pile holds the route.
    if (search->phase == SV_ASTAR_CLEARING ||
        (pile == SV_ASTAR_NEAR && search->phase != SV_ASTAR_EXPANDING &&
         search->phase != SV_ASTAR_SELECTING))
        return;
    SvAstarStore store = whole_store(astar, pile);
    gsize words = item_words(astar, pile), state_words = astar->setup.state_words;
    guint count = MIN(most, search->tails[pile] - search->heads[pile]);
    if (count == 0)
        return;
    guint first = search->heads[pile] & (store.size - 1), unbroken = MIN(count, store.size - first);
    g_autofree guint64 *entries = g_new(guint64, count * words);
    fetch(astar, entries, store.words + first * words, unbroken * words * sizeof *entries);
    fetch(astar, entries + unbroken * words, store.words,
          (count - unbroken) * words * sizeof *entries);
    for (const guint64 *entry = entries; entry < entries + count * words; entry += words) {
        SvAstarNode node = {.g = entry[state_words],
                            .h = entry[state_words + 1] & SV_ASTAR_COST_MASK,
                            .move = entry[state_words + 1] >> SV_ASTAR_COST_BITS};
        memcpy(node.state.words, entry, state_words * sizeof *entry);
        g_array_append_val(nodes, node);
    }
}

void sv_astar_read_costs(SvAstar *astar, guint64 *costs) {
    const SvAstarSearch *search = astar->searches;
    gsize count = astar->setup.numbered_states;
    if (search->phase == SV_ASTAR_CLEARING || search->tails[SV_ASTAR_TABLE] == 0) {
        memset(costs, 0xff, count * sizeof *costs);
        return;
    }
    fetch(astar, costs, astar->run.stores[SV_ASTAR_TABLE].words, count * sizeof *costs);
    guint32 epoch = search->epoch;
    for (gsize i = 0; i < count; i++)
        costs[i] =
            costs[i] >> SV_ASTAR_COST_BITS == epoch ? costs[i] & SV_ASTAR_COST_MASK : SV_ASTAR_NONE;
}
