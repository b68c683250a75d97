// A round takes a few megabytes of records, deals them out in parcels, and delivers the parcels in
// order. With the GPU, one search finds the contacts of the whole round.
#include "engine/bonds/bonds.h"

#include "engine/bonds/kekule.h"
#include "engine/core/output.h"
#include "engine/core/solver.h"
#include "kernels/runtime/pool.h"

enum { ROUND_BYTES_PER_THREAD = 1 << 19, MOST_PARCEL_RECORDS = 32, LARGE_RECORD_BYTES = 1 << 14 };

typedef struct {
    SvMolecule *molecule; // NULL when it could not be read
    SvAtom *before;
    SvContacts contacts;
    GError *error;
} Item;

typedef struct {
    GString *output, *complaints;
    SvBondsTally tally;
    gboolean is_cut_short;
} Parcel;

typedef struct {
    SvJob *job;
    const SvBondsBatch *batch;
    const char *path;
    GArray *records;
    Item *items; // when the contacts were found for all at once
    Parcel *parcels;
    gsize parcel_size;
    gboolean on_job_thread;
    SvBondsTally *tally;
} Round;

static SvMolecule *read_record(const Round *round, gsize number, GError **error) {
    SvMolecule *molecule = sv_record_read(&g_array_index(round->records, SvRecord, number), error);
    if (molecule && round->batch->has_charge) {
        molecule->has_total_charge = TRUE;
        molecule->total_charge = round->batch->charge;
    }
    return molecule;
}

static void complain(const Round *round, Parcel *parcel, const GError *error) {
    g_autofree char *message =
        sv_error_describe(error, g_str_equal(round->path, "-") ? "<stdin>" : round->path);
    g_string_append_printf(parcel->complaints, "%s\n", message);
    parcel->tally.failures++;
    if (round->batch->format == SV_CHEM_SMILES)
        g_string_append(parcel->output, "error\n");
    if (round->batch->format == SV_CHEM_JSON) {
        sv_append_json_text(g_string_append(parcel->output, "{\"error\": "), message);
        g_string_append(parcel->output, "}\n");
    }
}

static gboolean write_structures(const Round *round, SvMolecule *molecule, GString *out,
                                 GError **error) {
    const SvBondsBatch *batch = round->batch;
    if (batch->structures <= 1)
        return sv_write_molecule(molecule, batch->format, batch->rings, out, error);
    gboolean is_all;
    g_autoptr(GPtrArray) structures =
        sv_kekule_list(molecule, batch->structures, &(SvMatchContext){round->job}, &is_all);
    for (guint i = 0; i < structures->len; i++) {
        sv_kekule_apply(molecule, structures->pdata[i]);
        if (!sv_write_molecule(molecule, batch->format, SV_RINGS_KEKULE, out, error))
            return FALSE;
    }
    return TRUE;
}

static void solve_record(const Round *round, gsize number, Parcel *parcel) {
    SvPerception how = {sv_job_options(round->job), round->job, round->on_job_thread};
    sv_perception_begin_phase(&how, "parse");
    Item own = {0}, *item = round->items ? &round->items[number] : &own;
    g_autoptr(SvMolecule) molecule =
        round->items ? item->molecule : read_record(round, number, &item->error);
    gboolean is_solved =
        molecule && (round->items ? sv_perceive_finish(molecule, item->before, &item->contacts,
                                                       &how, &item->error)
                                  : sv_perceive(molecule, &how, &item->error));
    g_autoptr(GError) error = item->error;
    parcel->is_cut_short |= !is_solved && !error;
    if (parcel->is_cut_short)
        return;
    parcel->tally.records++;
    sv_perception_begin_phase(&how, "write");
    if (is_solved && write_structures(round, molecule, parcel->output, &error)) {
        parcel->tally.atoms += molecule->atom_count;
        parcel->tally.merged_atoms += molecule->merged_atoms;
        parcel->tally.stripped += molecule->verdict == SV_HYDROGENS_STRIPPED;
        return;
    }
    if (molecule && *molecule->title)
        g_prefix_error(&error, "%.60s: ", molecule->title);
    if (molecule)
        sv_error_move(&error,
                      (SvPlace){g_array_index(round->records, SvRecord, number).line + 1, 1});
    complain(round, parcel, error);
}

static Parcel new_parcel(gsize bytes) {
    return (Parcel){g_string_append_c(g_string_sized_new(bytes), SV_BONDS_OUTPUT),
                    g_string_append_c(g_string_new(NULL), SV_BONDS_COMPLAINT)};
}

static void solve_parcel(void *data, size_t begin, size_t end, int worker) {
    Round *round = data;
    Parcel *parcel = &round->parcels[begin / round->parcel_size];
    const SvRecord *records = (const SvRecord *)round->records->data;
    *parcel = new_parcel(3 * (records[end - 1].text.end - records[begin].text.start));
    for (gsize number = begin; number < end; number++)
        solve_record(round, number, parcel);
}

static void deliver(const Round *round, Parcel *parcel, gboolean is_wanted) {
    GString *texts[] = {parcel->output, parcel->complaints};
    for (int i = 0; i < 2; i++)
        if (is_wanted && texts[i]->len > 1)
            sv_job_deliver(round->job, g_string_free_to_bytes(texts[i]));
        else
            g_string_free(texts[i], TRUE);
    if (!is_wanted)
        return;
    round->tally->records += parcel->tally.records;
    round->tally->failures += parcel->tally.failures;
    round->tally->stripped += parcel->tally.stripped;
    round->tally->atoms += parcel->tally.atoms;
    round->tally->merged_atoms += parcel->tally.merged_atoms;
}

static void read_items(void *data, size_t begin, size_t end, int worker) {
    Round *round = data;
    for (Item *item = round->items + begin; item < round->items + end; item++) {
        item->molecule = read_record(round, item - round->items, &item->error);
        if (item->molecule)
            item->before = sv_perceive_begin(item->molecule, sv_job_options(round->job));
    }
}

static void search_on_gpu(Round *round, SvStream *gpu) {
    guint count = round->records->len, read = 0;
    sv_job_begin_phase(round->job, "parse");
    round->items = g_new0(Item, count);
    sv_pool_for(sv_job_threads(round->job), count, round->parcel_size, read_items, round);
    sv_job_begin_phase(round->job, "neighbours");
    g_autofree SvMolecule **molecules = g_new(SvMolecule *, count);
    g_autofree SvContacts *found = g_new(SvContacts, count);
    for (guint i = 0; i < count; i++)
        if (round->items[i].molecule)
            molecules[read++] = round->items[i].molecule;
    sv_contacts_find(molecules, read, gpu, found);
    for (guint i = count; i--;)
        if (round->items[i].molecule)
            round->items[i].contacts = found[--read];
}

// A lone record, or a Tutte matrix that needs the GPU or all the cores, runs on the job's own
// thread.
static gboolean run_round(Round *round) {
    const SvBondsOptions *options = sv_job_options(round->job);
    gsize count = round->records->len, threads = sv_job_threads(round->job);
    SvStream *gpu = count > 1 ? sv_job_gpu(round->job, 0) : NULL;
    gboolean is_large = FALSE;
    for (gsize i = 0; i < count; i++) {
        const SvRecord *record = &g_array_index(round->records, SvRecord, i);
        is_large |= record->element || sv_span_length(record->text) > LARGE_RECORD_BYTES;
    }
    round->on_job_thread =
        count == 1 || (options->method == SV_BONDS_METHOD_TUTTE && (gpu || is_large));
    round->parcel_size = CLAMP(count / (4 * threads), 1, MOST_PARCEL_RECORDS);
    gsize parcel_count = SV_DIVIDE_UP(count, round->parcel_size);
    round->parcels = g_new(Parcel, parcel_count);
    if (gpu)
        search_on_gpu(round, gpu);
    if (!round->on_job_thread)
        sv_job_begin_phase(round->job, "batch");
    sv_pool_for(round->on_job_thread ? 1 : (int)threads, count, round->parcel_size, solve_parcel,
                round);
    gboolean is_whole = !gpu || !sv_stream_error(gpu);
    for (gsize i = 0; i < parcel_count; i++) {
        deliver(round, &round->parcels[i], is_whole);
        is_whole &= !round->parcels[i].is_cut_short;
    }
    g_clear_pointer(&round->parcels, g_free);
    g_clear_pointer(&round->items, g_free);
    return is_whole;
}

// FALSE means stop.
static gboolean run_file(Round *round) {
    gsize bytes = (gsize)ROUND_BYTES_PER_THREAD * MIN(sv_job_threads(round->job), 64);
    g_autoptr(GError) error = NULL;
    sv_job_begin_phase(round->job, "split");
    g_autoptr(SvRecords) records = sv_records_open(round->path, &error);
    while (records && sv_records_take(records, bytes, round->records, &error) &&
           round->records->len) {
        if (!sv_job_checkpoint(round->job) || !run_round(round))
            return FALSE;
        sv_job_begin_phase(round->job, "split");
    }
    if (error) {
        Parcel parcel = new_parcel(0);
        complain(round, &parcel, error);
        deliver(round, &parcel, TRUE);
    }
    return TRUE;
}

static SvOutcome run(SvJob *job, GError **error) {
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(SvRecord));
    Round round = {job, sv_job_problem(job), .records = records, .tally = g_new0(SvBondsTally, 1)};
    sv_job_set_answer(job, round.tally, g_free);
    gboolean goes_on = TRUE;
    for (char **path = round.batch->paths; *path && goes_on; path++) {
        round.path = *path;
        goes_on = run_file(&round);
    }
    sv_job_set_work(job, "atoms", round.tally->atoms);
    if (round.tally->failures)
        sv_job_miss(job);
    sv_job_note(job, "molecules", "%zu", round.tally->records);
    sv_job_note(job, "atoms", "%zu", round.tally->atoms);
    return goes_on ? SV_OUTCOME_DONE : SV_OUTCOME_STOPPED;
}

const SvSolver sv_bonds_batch_solver = {&sv_bonds_option_table, run};
