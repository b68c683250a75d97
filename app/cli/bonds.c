// solvarium-cli bonds
#include "app/cli/cli.h"

#include "engine/bonds/bonds.h"
#include "engine/bonds/build.h"
#include "engine/core/input.h"

extern const SvCommand sv_bonds_command;

typedef struct {
    char *charge, *multiplicity, *format, *rings, *build, **reference;
    int structures;
    gboolean report, problems;
} Extras;

static void clear_extras(Extras *extras) {
    g_free(extras->charge);
    g_free(extras->multiplicity);
    g_free(extras->format);
    g_free(extras->rings);
    g_free(extras->build);
    g_strfreev(extras->reference);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extras, clear_extras)

static gboolean write_result(GBytes *result, gpointer file) {
    gsize size;
    const char *bytes = g_bytes_get_data(result, &size);
    return fwrite(bytes + 1, 1, size - 1, bytes[0] == SV_BONDS_OUTPUT ? file : stderr) == size - 1;
}

static SvChemFormat choose_format(const SvCli *cli, const char *name) {
    g_autofree char *suffix = name ? g_strconcat(".", name, NULL) : NULL;
    if (cli->json || name)
        return cli->json ? SV_CHEM_JSON : sv_chem_format_of_name(suffix);
    g_autofree char *base = g_path_get_basename(cli->output_path ? cli->output_path : "-");
    g_autofree char *plain = sv_input_plain_name(base);
    return !strchr(base, '.')         ? SV_CHEM_SDF
           : g_str_equal(base, plain) ? sv_chem_format_of_name(base)
                                      : SV_CHEM_UNKNOWN;
}

// Each of these three gives a complaint, or NULL.
static const char *plan_product(const SvCli *cli, const Extras *extras, SvBondsBatch *batch) {
    batch->format = choose_format(cli, extras->format);
    if (!extras->report && !extras->problems && !extras->reference)
        return batch->format < SV_CHEM_PDB
                   ? NULL
                   : "the output can be sdf, mol, mol2, cml, xyz, smi or json; name it so, or give "
                     "--format, or --report for a table";
    batch->product = SV_BONDS_REPORT;
    gboolean names_format =
        extras->format ||
        (cli->output_path && sv_chem_format_of_name(cli->output_path) != SV_CHEM_UNKNOWN);
    if (names_format && batch->format != SV_CHEM_JSON && g_strcmp0(extras->format, "csv") != 0)
        return "a report is CSV or JSON";
    return extras->structures > 1 ? "a report has no other --structures" : NULL;
}

static const char *plan_state(const Extras *extras, SvBondsBatch *batch) {
    gint64 charge = 0, multiplicity = 0;
    if (extras->charge &&
        !g_ascii_string_to_signed(extras->charge, 10, -SV_MOST_ATOMS, SV_MOST_ATOMS, &charge, NULL))
        return "--charge takes a whole number";
    if (extras->multiplicity &&
        !g_ascii_string_to_signed(extras->multiplicity, 10, 1, SV_MOST_MULTIPLICITY, &multiplicity,
                                  NULL))
        return "--multiplicity takes a whole number from 1 to 200";
    batch->has_charge = extras->charge != NULL;
    batch->charge = (int)charge;
    batch->multiplicity = (int)multiplicity;
    return NULL;
}

static const char *plan_batch(const SvCli *cli, const Extras *extras, SvBondsBatch *batch) {
    static const char *const ring_styles[] = {"usual", "kekule", "aromatic"};
    *batch = (SvBondsBatch){cli->files, .structures = extras->structures,
                            .reference = extras->reference, .problems_only = extras->problems};
    if (!cli->file_count)
        return "give files or folders, or - for standard input";
    while (extras->rings && !g_str_equal(extras->rings, ring_styles[batch->rings]))
        if (++batch->rings == G_N_ELEMENTS(ring_styles))
            return "--rings takes usual, kekule or aromatic";
    if (extras->structures < 1)
        return "--structures takes a number from 1 up";
    const char *complaint = plan_product(cli, extras, batch);
    return complaint ? complaint : plan_state(extras, batch);
}

static void tell_statuses(const SvBondsTally *tally) {
    fprintf(stderr, "%zu record%s", tally->records, tally->records == 1 ? "" : "s");
    for (int status = 0, told = 0; status < SV_STATUS_COUNT; status++)
        if (tally->statuses[status])
            fprintf(stderr, "%s %zu %s", told++ ? "," : ":", tally->statuses[status],
                    sv_status_names[status]);
    fputc('\n', stderr);
}

static void tell_tally(const SvBondsBatch *batch, const SvBondsTally *tally) {
    if (tally->passed_over)
        fprintf(stderr,
                "%zu .log or .out files were neither Gaussian's nor ORCA's, and were passed over\n",
                tally->passed_over);
    if (tally->merged_atoms)
        fprintf(stderr, "%zu atoms were listed twice in a periodic cell, and were kept once\n",
                tally->merged_atoms);
    if (batch->product == SV_BONDS_REPORT) {
        tell_statuses(tally);
        return;
    }
    if (tally->stripped)
        fprintf(stderr, "%zu of %zu molecules lacked hydrogens and were judged by their geometry\n",
                tally->stripped, tally->records);
    if (tally->unfinished)
        fprintf(stderr,
                "%zu of %zu geometries are from unfinished calculations; --report names them\n",
                tally->unfinished, tally->records);
}

static gboolean replaces_input(const SvCli *cli) {
    for (char **file = cli->files; *file; file++)
        if (sv_output_replaces(cli->output_path, *file))
            return TRUE;
    return FALSE;
}

static SvExit run_batch(SvCli *cli, SvBondsBatch *batch, const SvBondsOptions *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SvJob) job = sv_job_new(&sv_bonds_batch_solver, batch, NULL, &cli->common, options);
    if (cli->design)
        return sv_cli_keep_streams(cli, &error)
                   ? sv_cli_experiment(cli, g_steal_pointer(&job), NULL)
                   : sv_cli_fail(error, NULL);
    g_autoptr(SvOutput) output = sv_output_open(cli->output_path, &error);
    if (!output)
        return sv_cli_fail(error, NULL);
    g_autoptr(GString) opening = g_string_new(sv_write_opening(batch->format));
    if (batch->product == SV_BONDS_REPORT && batch->format != SV_CHEM_JSON)
        sv_review_append_csv_header(opening);
    fputs(opening->str, sv_output_file(output));
    sv_cli_run(cli, job, write_result, sv_output_file(output));
    fputs(sv_write_closing(batch->format), sv_output_file(output));
    const SvBondsTally *tally = sv_job_answer(job);
    if (!tally)
        return sv_cli_finish(job, output, NULL);
    tell_tally(batch, tally);
    // When there was nothing to write, a file that was there stays.
    gboolean is_done = sv_job_outcome(job) == SV_OUTCOME_DONE;
    if ((is_done && !tally->records) || (tally->failures && !tally->atoms && cli->output_path &&
                                         batch->product == SV_BONDS_MOLECULES))
        return SV_EXIT_FAILED;
    if ((tally->failures || !is_done) && replaces_input(cli)) {
        fprintf(stderr, "%s would lose records, and is left as it was\n", cli->output_path);
        return SV_EXIT_FAILED;
    }
    SvExit status = sv_cli_finish(job, output, NULL);
    return status == SV_EXIT_ANSWERED && tally->failures ? SV_EXIT_FAILED : status;
}

static SvExit build(const SvCli *cli, const char *shape) {
    SvBuildOptions options;
    g_autoptr(GError) error = NULL;
    if (cli->file_count || (cli->output_path && choose_format(cli, NULL) != SV_CHEM_XYZ))
        return sv_cli_misuse("--build reads no file, and writes only .xyz");
    g_autoptr(SvMolecule) molecule =
        sv_build_parse(shape, &options, &error) ? sv_build_molecule(&options, &error) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    return molecule && sv_write_molecule(molecule, SV_CHEM_XYZ, SV_RINGS_AS_USUAL, text, &error) &&
                   sv_output_save(cli->output_path, text->str, text->len, &error)
               ? SV_EXIT_ANSWERED
               : sv_cli_fail(error, NULL);
}

static SvExit run(SvCli *cli, char **arguments) {
    g_auto(Extras) extras = {.structures = 1};
    const GOptionEntry entries[] = {
        {"charge", 0, 0, G_OPTION_ARG_STRING, &extras.charge,
         "The total charge of each molecule (default: the file's, else inferred)", "Q"},
        {"multiplicity", 0, 0, G_OPTION_ARG_STRING, &extras.multiplicity,
         "The spin multiplicity of each molecule (default: the file's, else free)", "M"},
        {"report", 0, 0, G_OPTION_ARG_NONE, &extras.report,
         "Write a table with the status of each molecule, as CSV or JSON"},
        {"problems", 0, 0, G_OPTION_ARG_NONE, &extras.problems,
         "Report only the molecules whose status is not ok"},
        {"reference", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &extras.reference,
         "Report the bonds made or broken since the molecules of this file or folder", "PATH"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &extras.format,
         "What to write (default: by the suffix of -o, else sdf)", "sdf|mol2|cml|xyz|smi|json"},
        {"rings", 0, 0, G_OPTION_ARG_STRING, &extras.rings,
         "How to write aromatic rings (default: as is usual for the format)",
         "usual|kekule|aromatic"},
        {"structures", 0, 0, G_OPTION_ARG_INT, &extras.structures,
         "Write up to this many Kekulé structures of each molecule", "N"},
        {"build", 0, 0, G_OPTION_ARG_STRING, &extras.build,
         "Write, as XYZ, a ring:N, flake:N,M, hexagon:N, triangle:N, tube:N,M,LENGTH or "
         "fullerene:N,M",
         "SHAPE"},
        {NULL},
    };
    SvBondsOptions options;
    SvBondsBatch batch;
    if (!sv_cli_parse(cli, &sv_bonds_command, arguments, &sv_bonds_option_table, &options, entries))
        return SV_EXIT_USAGE;
    if (extras.build)
        return build(cli, extras.build);
    const char *complaint = plan_batch(cli, &extras, &batch);
    return complaint ? sv_cli_misuse("%s", complaint) : run_batch(cli, &batch, &options);
}

const SvCommand sv_bonds_command = {
    "bonds", "FILE|FOLDER...", "Find bonds, their orders and charges from the coordinates of atoms",
    run};
