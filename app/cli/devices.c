// solvarium-cli devices
#include "app/cli/cli.h"

#include "kernels/runtime/cpu.h"
#include "kernels/runtime/device.h"

extern const SvCommand sv_devices_command;

static void describe_as_text(GString *out) {
    g_string_append_printf(out, "CPU: %d threads, %s vectors\n", sv_cpu_count(),
                           sv_cpu_isa_name(sv_cpu_isa()));
    for (int i = 0; i < sv_device_count(); i++) {
        const SvDeviceInfo *gpu = sv_device_info(i);
        g_string_append_printf(out, "GPU %d: %s, sm_%d%d, %d multiprocessors, %.1f GiB\n", i,
                               gpu->name, gpu->major, gpu->minor, gpu->processors,
                               (double)gpu->memory_bytes / (1 << 30));
    }
    if (sv_device_count() == 0)
        g_string_append_printf(out, "GPU: none; %s\n", sv_device_absence());
}

static void describe_as_json(GString *out) {
    g_string_append_printf(out, "{\"cpu\": {\"threads\": %d, \"vectors\": \"%s\"}, \"gpus\": [",
                           sv_cpu_count(), sv_cpu_isa_name(sv_cpu_isa()));
    for (int i = 0; i < sv_device_count(); i++) {
        const SvDeviceInfo *gpu = sv_device_info(i);
        g_string_append(out, i ? ", {\"name\": " : "{\"name\": ");
        sv_append_json_text(out, gpu->name);
        g_string_append_printf(
            out, ", \"architecture\": \"sm_%d%d\", \"multiprocessors\": %d, \"memory_bytes\": %zu}",
            gpu->major, gpu->minor, gpu->processors, gpu->memory_bytes);
    }
    g_string_append(out, "]");
    if (sv_device_count() == 0) {
        g_string_append(out, ", \"why_no_gpu\": ");
        sv_append_json_text(out, sv_device_absence());
    }
    g_string_append(out, "}\n");
}

static SvExit run(SvCli *cli, char **arguments) {
    if (!sv_cli_parse(cli, &sv_devices_command, arguments, NULL, NULL, NULL))
        return SV_EXIT_USAGE;
    if (cli->file_count)
        return sv_cli_misuse("this command takes no file");
    while (sv_device_wait(1) == SV_DEVICE_STARTING) {
    }
    g_autoptr(GString) out = g_string_new(NULL);
    (cli->json ? describe_as_json : describe_as_text)(out);
    g_autoptr(GError) error = NULL;
    return sv_output_save(cli->output_path, out->str, out->len, &error) ? SV_EXIT_ANSWERED
                                                                        : sv_cli_fail(error, NULL);
}

const SvCommand sv_devices_command = {"devices", NULL,
                                      "List the CPU and each GPU, or say why there is none", run};
