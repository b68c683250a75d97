// Spawns the command in a process group of its own, so that the time limit ends all of it.
#include "tests/bench/timing.h"

#include "kernels/runtime/cpu.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t spawn(const char *command, int output, gboolean keeps_output) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (keeps_output)
        posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    else
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t shell;
    int failure = posix_spawn(&shell, "/bin/sh", &files, &attributes,
                              (char *[]){"sh", "-uc", (char *)command, NULL}, environ);
    if (failure)
        g_error("no shell: %s", g_strerror(failure));
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return shell;
}

SvTiming sv_time_command(const char *command, double limit_seconds, gboolean keeps_output,
                         GString *printed) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        g_error("no pipe");
    double start = sv_now();
    pid_t shell = spawn(command, ends[1], keeps_output);
    close(ends[1]);
    SvTiming timing = {};
    char block[1 << 16];
    for (gssize got = 1; got > 0;) {
        int left = (int)(1000 * (start + limit_seconds - sv_now()));
        timing.timed_out = left <= 0 || poll(&(struct pollfd){ends[0], POLLIN}, 1, left) == 0;
        got = timing.timed_out ? 0 : read(ends[0], block, sizeof block);
        g_string_append_len(printed, block, MAX(got, 0));
    }
    if (timing.timed_out)
        kill(-shell, SIGKILL);
    int status;
    struct rusage usage;
    wait4(shell, &status, 0, &usage);
    close(ends[0]);
    return (SvTiming){sv_now() - start, usage.ru_maxrss * (gsize)1024, status == 0,
                      timing.timed_out};
}
