#include "engine/bonds/bonds.h"

#include "engine/bonds/kekule.h"
#include "engine/bonds/rings.h"
#include "engine/bonds/watch.h"
#include "engine/core/solver.h"

enum { MOST_STRUCTURES = 500, MOST_ATOMS_TO_BROWSE = 20000 };

static void free_answer(gpointer data) {
    SvBondsAnswer *answer = data;
    sv_molecule_free(answer->molecule);
    g_clear_error(&answer->fault);
    g_clear_pointer(&answer->structures, g_ptr_array_unref);
    g_clear_pointer(&answer->rings, g_array_unref);
    g_free(answer);
}

static SvOutcome run(SvJob *job, GError **error) {
    SvBondsAnswer *answer = g_new0(SvBondsAnswer, 1);
    SvMolecule *molecule = answer->molecule = sv_molecule_copy(sv_job_problem(job));
    sv_job_set_answer(job, answer, free_answer);
    sv_job_set_work(job, "atoms", molecule->atom_count);
    SvBondsWatch watch = {job};
    SvPerception how = {sv_job_options(job), job, TRUE, sv_job_is_watched(job) ? &watch : NULL};
    if (sv_perceive(molecule, &how, &answer->fault)) {
        sv_job_begin_phase(job, "rings");
        g_auto(SvAdjacency) graph = sv_molecule_adjacency(molecule);
        answer->rings = sv_rings_mark_aromatic(molecule, &graph);
        sv_job_begin_phase(job, "other structures");
        guint most = molecule->atom_count > MOST_ATOMS_TO_BROWSE ? 1 : MOST_STRUCTURES;
        answer->structures =
            sv_kekule_list(molecule, most, &(SvMatchContext){job}, &answer->has_all_structures);
        sv_watch_end(how.watch, "Every atom has a sound valence, and the electrons add up");
        return SV_OUTCOME_DONE;
    }
    if (!answer->fault)
        return SV_OUTCOME_STOPPED;
    if (answer->fault->code == SV_ERROR_INPUT) {
        sv_job_miss(job);
        sv_watch_end(how.watch, "No sound assignment was found");
        return SV_OUTCOME_DONE;
    }
    g_propagate_error(error, g_steal_pointer(&answer->fault));
    return SV_OUTCOME_FAILED;
}

const SvSolver sv_bonds_solver = {&sv_bonds_option_table, run};
