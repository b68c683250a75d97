// Input, output, XML, options and the job.
#include "engine/core/input.h"
#include "engine/core/output.h"
#include "engine/core/solver.h"
#include "engine/core/xml.h"
#include "tests/support.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

static GString *long_text(void) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < 40000; i++)
        g_string_append_printf(text, "line %d\n", i * 7919 % 100003);
    return text;
}

static GByteArray *compress(const GString *text, int (*add_filter)(struct archive *)) {
    GByteArray *packed = g_byte_array_set_size(g_byte_array_new(), text->len);
    size_t used;
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    add_filter(archive);
    archive_write_set_format_raw(archive);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open_memory(archive, packed->data, packed->len, &used);
    archive_write_header(archive, entry);
    archive_write_data(archive, text->str, text->len);
    archive_entry_free(entry);
    archive_write_free(archive);
    return g_byte_array_set_size(packed, used);
}

static GBytes *load(const GByteArray *packed, gsize length, GError **error) {
    return sv_input_load(sv_test_write("input", (const char *)packed->data, (gssize)length), error);
}

static void test_compression(void) {
    int (*filters[])(struct archive *) = {
        archive_write_add_filter_gzip, archive_write_add_filter_bzip2, archive_write_add_filter_xz,
        archive_write_add_filter_lzma};
    g_autoptr(GString) text = long_text();
    for (gsize i = 0; i < G_N_ELEMENTS(filters); i++) {
        g_autoptr(GByteArray) packed = compress(text, filters[i]);
        g_autoptr(GBytes) whole = load(packed, packed->len, NULL);
        g_assert_cmpstr(g_bytes_get_data(whole, NULL), ==, text->str);

        g_autoptr(GError) cut = NULL;
        g_assert_null(load(packed, packed->len / 2, &cut));
        g_assert_cmpuint(sv_error_place(cut).line, >, 0);

        g_autoptr(GError) flipped = NULL;
        packed->data[packed->len / 2] ^= 0x10;
        g_assert_null(load(packed, packed->len, &flipped));
        sv_assert_contains(flipped->message, "damaged");
    }
}

static void test_gzip_members(void) {
    g_autoptr(GString) text = long_text();
    g_autoptr(GByteArray) first = compress(text, archive_write_add_filter_gzip);
    g_autoptr(GByteArray) second = compress(text, archive_write_add_filter_gzip);
    g_byte_array_append(first, second->data, second->len);
    g_autoptr(GBytes) whole = load(first, first->len, NULL);
    g_assert_cmpuint(g_bytes_get_size(whole), ==, 2 * text->len);
}

static void test_output_is_whole_or_absent(void) {
    const char *path = sv_test_write("kept", "old", -1), *link = sv_test_path("link");
    SvOutput *output = sv_output_open(path, NULL);
    fputs("half", sv_output_file(output));
    sv_output_close(output);
    g_autofree char *untouched = sv_test_read(path);
    g_assert_cmpstr(untouched, ==, "old");

    g_assert_cmpint(symlink(path, link), ==, 0);
    g_assert_true(sv_output_save(link, "new", 3, NULL));
    g_autofree char *replaced = sv_test_read(path);
    g_assert_cmpstr(replaced, ==, "new");
    g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    g_assert_false(sv_output_save("/dev/full", "x", 1, NULL));
}

static void test_text_stays_text(void) {
    g_autoptr(GString) out = g_string_new(NULL);
    sv_append_csv_text(out, "=1+1");
    sv_append_csv_text(out, "a,\"b\"");
    sv_append_json_text(out, "\"\n");
    sv_append_integer(out, G_MININT64);
    g_assert_cmpstr(out->str, ==, "\"'=1+1\"\"a,\"\"b\"\"\"\"\\\"\\n\"-9223372036854775808");
}

static SvXmlDocument *parse(const char *text, GError **error) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    return sv_xml_parse(bytes, error);
}

static void test_xml_places(void) {
    g_autoptr(SvXmlDocument) document =
        parse("<a>\n  <b k='1 &amp; 2'>x\n yz</b> <!-- c -->w</a>", NULL);
    const SvXml *a = sv_xml_root(document), *b = sv_xml_child(a, "b");
    g_assert_cmpstr(sv_xml_attribute(b, "k"), ==, "1 & 2");
    SvPlace got[] = {b->place, sv_xml_place_of(b, b->text),
                     sv_xml_place_of(b, strchr(b->text, 'z')),
                     sv_xml_place_of(a, strchr(a->text, 'w'))};
    SvPlace wanted[] = {{2, 3}, {2, 20}, {3, 3}, {3, 19}};
    g_assert_cmpmem(got, sizeof got, wanted, sizeof wanted);
}

static void test_xml_refusals(void) {
    static const char *const cases[][2] = {
        {"<a>\n<b></a>", "f:2:"},
        {"<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>", "entity declarations"},
        {"<!DOCTYPE a SYSTEM 'absent.dtd'><a>&e;</a>", "not defined"},
        {"", "empty"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(parse(cases[i][0], &error));
        g_autofree char *message = sv_error_describe(error, "f");
        sv_assert_contains(message, cases[i][1]);
    }
}

static void test_xml_long_text(void) {
    g_autofree char *filling = g_strnfill(12 << 20, '7');
    g_autofree char *text = g_strconcat("<a>", filling, "</a>", NULL);
    g_autoptr(SvXmlDocument) document = parse(text, NULL);
    g_assert_cmpuint(sv_xml_root(document)->text_length, ==, 12 << 20);
}

typedef struct {
    gint64 last, stride;
} CounterOptions;

static const SvOption counter_rows[] = {
    {"last", "", "", SV_OPTION_INTEGER, offsetof(CounterOptions, last), .most = 1e15},
    {"stride", "", "", SV_OPTION_INTEGER, offsetof(CounterOptions, stride), 1, 1, 9,
     .traits = SV_OPTION_LIVE},
};
static const SvOptionTable counter_table = SV_OPTION_TABLE(counter_rows, CounterOptions);

static SvOutcome count_up(SvJob *job, GError **error) {
    const CounterOptions *options = sv_job_options(job);
    for (gint64 at = 0; at < options->last;) {
        gboolean followed = sv_job_is_followed(job);
        if (!(followed ? sv_job_await_step(job) : sv_job_checkpoint(job)))
            return SV_OUTCOME_STOPPED;
        at += options->stride;
        if (followed)
            sv_job_emit(job, (SvEvent){.fields = {at}});
        if (sv_job_wants_snapshot(job))
            sv_job_publish(job, g_bytes_new(&at, sizeof at));
        sv_job_deliver(job, g_bytes_new(&at, sizeof at));
    }
    return SV_OUTCOME_DONE;
}

static SvJob *new_counter(gint64 last, double timeout) {
    static const SvSolver counter = {&counter_table, count_up};
    return sv_job_new(&counter, NULL, NULL, &(SvJobOptions){.timeout = timeout},
                      &(CounterOptions){last, 1});
}

static void test_options(void) {
    CounterOptions options;
    sv_options_reset(&counter_table, &options);
    const SvOption *stride = sv_options_find(&counter_table, "stride");
    static const char *const bad[] = {"0", "10", "2.5", "", "3x", "nan"};
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(sv_option_parse(stride, &options, bad[i], NULL));
    g_assert_cmpint(options.stride, ==, 1);
    g_assert_true(sv_option_parse(stride, &options, "9", NULL));
    g_assert_cmpint(options.stride, ==, 9);
}

static void test_job_loses_no_result(void) {
    g_autoptr(SvJob) job = new_counter(20000, 0);
    g_autoptr(GPtrArray) results = sv_test_run_job(job);
    g_assert_cmpint(sv_job_outcome(job), ==, SV_OUTCOME_DONE);
    g_assert_cmpuint(results->len, ==, 20000);
    for (guint i = 0; i < results->len; i++)
        g_assert_cmpint(*(const gint64 *)g_bytes_get_data(results->pdata[i], NULL), ==, i + 1);
}

static void test_job_steps(void) {
    g_autoptr(SvJob) job = new_counter(1000, 0);
    sv_job_watch(job);
    sv_job_step(job);
    sv_job_start(job);
    g_assert_cmpint(sv_job_wait(job, 60), ==, SV_JOB_RESTING);
    sv_job_set_option(job, &counter_rows[1], 5);
    sv_job_step(job);
    g_assert_cmpint(sv_job_wait(job, 60), ==, SV_JOB_RESTING);

    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(SvEvent));
    sv_job_take_events(job, events);
    g_assert_cmpuint(events->len, ==, 2);
    g_assert_cmpuint(g_array_index(events, SvEvent, 1).fields[0], ==, 6);
    for (int i = 0; i < 2; i++) {
        g_autoptr(GBytes) snapshot = sv_job_take_snapshot(job);
        g_assert_nonnull(snapshot);
    }
    sv_job_resume(job);
    g_assert_cmpint(sv_job_wait(job, 60), ==, SV_JOB_ENDED);
    g_assert_cmpint(sv_job_outcome(job), ==, SV_OUTCOME_DONE);
}

static void test_job_stops(void) {
    g_autoptr(SvJob) blocked = new_counter(G_MAXINT64, 0);
    sv_job_start(blocked);
    g_assert_cmpint(sv_job_wait(blocked, 0.05), ==, SV_JOB_RUNNING);
    sv_job_stop(blocked);
    g_assert_cmpint(sv_job_wait(blocked, 60), ==, SV_JOB_ENDED);
    g_assert_cmpint(sv_job_outcome(blocked), ==, SV_OUTCOME_STOPPED);

    g_autoptr(SvJob) limited = new_counter(G_MAXINT64, 0.02);
    g_ptr_array_unref(sv_test_run_job(limited));
    g_assert_cmpint(sv_job_outcome(limited), ==, SV_OUTCOME_STOPPED);
}

int main(int count, char **arguments) {
    sv_test_init(&count, &arguments);
    g_test_add_func("/input/compression", test_compression);
    g_test_add_func("/input/gzip-members", test_gzip_members);
    g_test_add_func("/output/whole-or-absent", test_output_is_whole_or_absent);
    g_test_add_func("/output/text-stays-text", test_text_stays_text);
    g_test_add_func("/xml/places", test_xml_places);
    g_test_add_func("/xml/refusals", test_xml_refusals);
    g_test_add_func("/xml/long-text", test_xml_long_text);
    g_test_add_func("/options/ranges", test_options);
    g_test_add_func("/job/loses-no-result", test_job_loses_no_result);
    g_test_add_func("/job/steps", test_job_steps);
    g_test_add_func("/job/stops", test_job_stops);
    return g_test_run();
}
