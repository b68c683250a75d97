#include "engine/enps/feed.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50, BLOCK_BYTES = 1 << 14, LONGEST_LINE = 1 << 28 };

SvEnpsFeed *sv_enps_feed_new(int fd, const SvEnpsModel *model) {
    SvEnpsFeed *feed = g_new(SvEnpsFeed, 1);
    *feed = (SvEnpsFeed){fd, g_string_new(NULL), sv_enps_input_reader_new(model)};
    return feed;
}

void sv_enps_feed_free(SvEnpsFeed *feed) {
    g_string_free(feed->pending, TRUE);
    sv_enps_input_reader_free(feed->reader);
    g_free(feed);
}

static gboolean read_block(SvEnpsFeed *feed, SvEnpsInputs *inputs, GError **error) {
    char block[BLOCK_BYTES];
    gssize got = TEMP_FAILURE_RETRY(read(feed->fd, block, sizeof block));
    if (got < 0)
        return sv_fail(error, SV_ERROR_INPUT, "%s", g_strerror(errno));
    if (feed->pending->len > LONGEST_LINE)
        return sv_fail(error, SV_ERROR_LIMIT, "a line is longer than %d MiB", LONGEST_LINE >> 20);
    feed->has_ended = got == 0;
    const char *line_end = memrchr(block, '\n', got);
    if (!line_end && !feed->has_ended) {
        g_string_append_len(feed->pending, block, got);
        return TRUE;
    }
    gssize whole = line_end ? line_end + 1 - block : 0;
    g_autoptr(GBytes) lines =
        g_string_free_to_bytes(g_string_append_len(feed->pending, block, whole));
    feed->pending = g_string_new_len(block + whole, got - whole);
    return sv_enps_input_reader_read(feed->reader, lines, inputs, error) &&
           (!feed->has_ended || sv_enps_input_reader_end(feed->reader, error));
}

gboolean sv_enps_feed_await(SvEnpsFeed *feed, SvJob *job, guint64 step, SvEnpsInputs *inputs,
                            GError **error) {
    while (!feed->has_ended && sv_enps_input_reader_step(feed->reader) < (gint64)step) {
        if (sv_job_should_stop(job))
            return FALSE;
        if (poll(&(struct pollfd){feed->fd, POLLIN}, 1, POLL_MILLISECONDS) > 0)
            feed->has_failed = !read_block(feed, inputs, error);
        if (feed->has_failed)
            return FALSE;
    }
    return TRUE;
}
