// solvarium-cli
#include "app/cli/cli.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/device.h"

#include <locale.h>
#include <unistd.h>

int main(int count, char **arguments) {
    SvCli cli = {.start_time = sv_now()};
    setlocale(LC_CTYPE, "");
    // One job needs one queue, and CUDA starts sooner with fewer.
    g_setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", FALSE);
    SvExit status = sv_cli_dispatch(&cli, arguments + (count > 0));
    status = cli.lacks_record ? SV_EXIT_FAILED : status;
    sv_cli_clear(&cli);
    // An answered command waits neither for CUDA to start nor for it to tidy up.
    SvDeviceState device = sv_device_state();
    if (device == SV_DEVICE_STARTING || device == SV_DEVICE_READY) {
        fflush(NULL);
        _exit(status);
    }
    return status;
}
