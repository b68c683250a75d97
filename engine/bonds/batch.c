// A round takes a stretch of records, deals them out in parcels, and delivers the parcels in order.
// With the GPU, one search finds the contacts of the whole round.
#include "engine/bonds/bonds.h"

#include "engine/bonds/kekule.h"
#include "engine/core/output.h"
#include "engine/core/solver.h"
#include "kernels/runtime/pool.h"

enum { MOST_PARCEL_RECORDS = 32, LARGE_RECORD_BYTES = 1 << 14, LARGE_RECORD_ATOMS = 400 };

// The first half of a record's perception, when that was done for all at once.
typedef struct {
    SvAtom *before;
    SvContacts contacts;
} Begun;

typedef struct {
    GString *output, *complaints;
    GPtrArray *reviews;
    SvBondsTally tally;
    gboolean is_cut_short;
} Parcel;

typedef struct {
    SvJob *job;
    const SvBondsBatch *batch;
    SvReference *reference;
    SvBondsTally *tally;
    SvEntry *entries;
    guint count;
    Begun *begun; // or NULL
    Parcel *parcels;
    gsize parcel_size;
    gboolean on_job_thread;
} Round;

static void read_entry(const SvBondsBatch *batch, SvEntry *entry) {
    sv_entry_read(entry);
    if (entry->molecule && batch->has_charge) {
        entry->molecule->has_total_charge = TRUE;
        entry->molecule->total_charge = batch->charge;
    }
    if (entry->molecule && batch->multiplicity)
        entry->molecule->multiplicity = batch->multiplicity;
}

static void complain(const SvBondsBatch *batch, SvEntry *entry, Parcel *parcel) {
    if (entry->molecule && *entry->molecule->title)
        g_prefix_error(&entry->error, "%.60s: ", entry->molecule->title);
    if (entry->molecule)
        sv_error_move(&entry->error, (SvPlace){entry->line, 1});
    g_autofree char *message =
        sv_error_describe(entry->error, g_str_equal(entry->path, "-") ? "<stdin>" : entry->path);
    GString *output = parcel->output;
    g_string_append_printf(parcel->complaints, "%s\n", message);
    parcel->tally.failures++;
    if (batch->product == SV_BONDS_MOLECULES && batch->format == SV_CHEM_SMILES)
        g_string_append(output, "error\n");
    if (batch->product == SV_BONDS_MOLECULES && batch->format == SV_CHEM_JSON) {
        sv_append_json_text(g_string_append(output, "{\"error\": "), message);
        g_string_append(output, "}\n");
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

static void write_review(const Round *round, const SvEntry *entry, Parcel *parcel) {
    const SvBondsBatch *batch = round->batch;
    g_autoptr(SvReview) review =
        sv_review_new(entry, round->reference, batch->rings == SV_RINGS_KEKULE);
    parcel->tally.statuses[review->status]++;
    if (batch->problems_only && review->status == SV_STATUS_OK)
        return;
    if (batch->product == SV_BONDS_REVIEWS)
        g_ptr_array_add(parcel->reviews, g_steal_pointer(&review));
    else if (batch->format == SV_CHEM_JSON)
        sv_review_append_json(review, parcel->output);
    else
        sv_review_append_csv(review, parcel->output);
}

static void write_entry(const Round *round, SvEntry *entry, Parcel *parcel) {
    const SvMolecule *molecule = entry->molecule;
    parcel->tally.records++;
    if (round->batch->product != SV_BONDS_MOLECULES)
        write_review(round, entry, parcel);
    else if (!entry->error)
        write_structures(round, entry->molecule, parcel->output, &entry->error);
    if (entry->error) {
        complain(round->batch, entry, parcel);
        return;
    }
    parcel->tally.atoms += molecule->atom_count;
    parcel->tally.merged_atoms += molecule->merged_atoms;
    parcel->tally.stripped += molecule->verdict == SV_HYDROGENS_STRIPPED;
    parcel->tally.unfinished += molecule->ending >= SV_ENDING_NOT_CONVERGED;
}

static void solve_entry(const Round *round, gsize number, Parcel *parcel) {
    SvPerception how = {sv_job_options(round->job), round->job, round->on_job_thread};
    SvEntry *entry = &round->entries[number];
    Begun *begun = round->begun ? &round->begun[number] : NULL;
    sv_perception_begin_phase(&how, "parse");
    read_entry(round->batch, entry);
    gboolean is_solved =
        entry->molecule && (begun ? sv_perceive_finish(entry->molecule, begun->before,
                                                       &begun->contacts, &how, &entry->error)
                                  : sv_perceive(entry->molecule, &how, &entry->error));
    parcel->is_cut_short |= !is_solved && !entry->error;
    sv_perception_begin_phase(&how, "write");
    if (!parcel->is_cut_short)
        write_entry(round, entry, parcel);
    g_clear_pointer(&entry->molecule, sv_molecule_free);
}

static gsize bytes_of(const SvEntry *entry) {
    return entry->record ? sv_span_length(entry->record->text) : 0;
}

static void solve_parcel(void *data, size_t begin, size_t end, int worker) {
    Round *round = data;
    Parcel *parcel = &round->parcels[begin / round->parcel_size];
    gsize bytes = 0;
    for (gsize number = begin; number < end && round->batch->product == SV_BONDS_MOLECULES;
         number++)
        bytes += bytes_of(&round->entries[number]);
    *parcel = (Parcel){g_string_append_c(g_string_sized_new(3 * bytes), SV_BONDS_OUTPUT),
                       g_string_append_c(g_string_new(NULL), SV_BONDS_COMPLAINT),
                       g_ptr_array_new_with_free_func((GDestroyNotify)sv_review_free)};
    for (gsize number = begin; number < end; number++)
        solve_entry(round, number, parcel);
}

static void add_to_tally(SvBondsTally *tally, const SvBondsTally *more) {
    tally->records += more->records;
    tally->failures += more->failures;
    tally->stripped += more->stripped;
    tally->unfinished += more->unfinished;
    tally->atoms += more->atoms;
    tally->merged_atoms += more->merged_atoms;
    for (int status = 0; status < SV_STATUS_COUNT; status++)
        tally->statuses[status] += more->statuses[status];
}

static void deliver(const Round *round, const Parcel *parcel, gboolean is_wanted) {
    gboolean as_structs = round->batch->product == SV_BONDS_REVIEWS;
    GString *texts[] = {parcel->output, parcel->complaints};
    for (int i = 0; i < 2; i++)
        if (is_wanted && !as_structs && texts[i]->len > 1)
            sv_job_deliver(round->job, g_string_free_to_bytes(texts[i]));
        else
            g_string_free(texts[i], TRUE);
    if (is_wanted && as_structs)
        sv_job_deliver(round->job, g_bytes_new_with_free_func(parcel->reviews, sizeof(GPtrArray),
                                                              (GDestroyNotify)g_ptr_array_unref,
                                                              parcel->reviews));
    else
        g_ptr_array_unref(parcel->reviews);
}

static void begin_range(void *data, size_t begin, size_t end, int worker) {
    Round *round = data;
    for (size_t i = begin; i < end; i++) {
        SvEntry *entry = &round->entries[i];
        read_entry(round->batch, entry);
        if (entry->molecule)
            round->begun[i].before = sv_perceive_begin(entry->molecule, sv_job_options(round->job));
    }
}

static void search_on_gpu(Round *round, SvStream *gpu) {
    guint count = round->count, read = 0;
    sv_job_begin_phase(round->job, "parse");
    round->begun = g_new0(Begun, count);
    sv_pool_for(sv_job_threads(round->job), count, round->parcel_size, begin_range, round);
    sv_job_begin_phase(round->job, "neighbours");
    g_autofree SvMolecule **molecules = g_new(SvMolecule *, count);
    g_autofree SvContacts *found = g_new(SvContacts, count);
    for (guint i = 0; i < count; i++)
        if (round->entries[i].molecule)
            molecules[read++] = round->entries[i].molecule;
    sv_contacts_find(molecules, read, gpu, found);
    for (guint i = count; i--;)
        if (round->entries[i].molecule)
            round->begun[i].contacts = found[--read];
}

static gboolean has_large_entry(const Round *round) {
    for (const SvEntry *entry = round->entries; entry < round->entries + round->count; entry++)
        if ((entry->record && entry->record->element) || bytes_of(entry) > LARGE_RECORD_BYTES ||
            (entry->molecule && entry->molecule->atom_count > LARGE_RECORD_ATOMS))
            return TRUE;
    return FALSE;
}

// A lone record, or a Tutte matrix that needs the GPU or all the cores, runs on the job's own
// thread. FALSE means stop.
static gboolean run_round(Round *round) {
    const SvBondsOptions *options = sv_job_options(round->job);
    gsize count = round->count, threads = sv_job_threads(round->job);
    SvStream *gpu = count > 1 ? sv_job_gpu(round->job, 0) : NULL;
    round->on_job_thread =
        count == 1 || (options->method == SV_BONDS_METHOD_TUTTE && (gpu || has_large_entry(round)));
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
    for (const Parcel *parcel = round->parcels; parcel < round->parcels + parcel_count; parcel++) {
        if (is_whole)
            add_to_tally(round->tally, &parcel->tally);
        deliver(round, parcel, is_whole);
        is_whole &= !parcel->is_cut_short;
    }
    g_clear_pointer(&round->parcels, g_free);
    g_clear_pointer(&round->begun, g_free);
    return is_whole;
}

static gboolean run_rounds(Round *round, SvFeed *feed) {
    while ((round->count = sv_feed_take(feed, &round->entries))) {
        if (round->reference && !round->tally->records && sv_feed_is_one_file(feed)) {
            sv_entry_read(round->entries);
            sv_reference_meet(round->reference, round->entries);
        }
        if (!sv_job_checkpoint(round->job) || !run_round(round))
            return FALSE;
        sv_job_begin_phase(round->job, "split");
        sv_job_set_share(round->job, sv_feed_share(feed));
    }
    return TRUE;
}

static SvOutcome run(SvJob *job, GError **error) {
    const SvBondsBatch *batch = sv_job_problem(job);
    Round round = {job, batch, .tally = g_new0(SvBondsTally, 1)};
    sv_job_set_answer(job, round.tally, g_free);
    g_autoptr(SvReference) reference =
        batch->reference ? sv_reference_load(batch->reference, job, error) : NULL;
    if (batch->reference && !reference)
        return *error ? SV_OUTCOME_FAILED : SV_OUTCOME_STOPPED;
    round.reference = reference;
    sv_job_begin_phase(job, "split");
    g_autoptr(SvFeed) feed =
        batch->paths ? sv_feed_of_files(batch->paths, sv_job_threads(job))
                     : sv_feed_of_molecules(batch->molecules, batch->name, sv_job_threads(job));
    gboolean is_whole = run_rounds(&round, feed);
    round.tally->passed_over = sv_feed_passed_over(feed);
    sv_job_set_work(job, "atoms", round.tally->atoms);
    if (round.tally->failures)
        sv_job_miss(job);
    sv_job_note(job, "molecules", "%zu", round.tally->records);
    sv_job_note(job, "atoms", "%zu", round.tally->atoms);
    return is_whole ? SV_OUTCOME_DONE : SV_OUTCOME_STOPPED;
}

const SvSolver sv_bonds_batch_solver = {&sv_bonds_option_table, run};
