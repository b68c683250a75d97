// The subcommands, one for each field, and choosing among them.
#include "app/cli/cli.h"

extern const SvCommand sv_csp_command;
extern const SvCommand sv_sudoku_command;
extern const SvCommand sv_bonds_command;
extern const SvCommand sv_enps_command;
extern const SvCommand sv_path_command;
extern const SvCommand sv_tiles_command;
extern const SvCommand sv_devices_command;

static const SvCommand *const commands[] = {
    &sv_csp_command,  &sv_sudoku_command, &sv_bonds_command,   &sv_enps_command,
    &sv_path_command, &sv_tiles_command,  &sv_devices_command,
};

static void print_usage(FILE *to) {
    fputs("Usage: solvarium-cli COMMAND [OPTION...] [FILE...]\n\nCommands:\n", to);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(to, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n\"solvarium-cli COMMAND --help\" lists a command's options.\n"
          "Exit status: 0 answered, 1 bad input or failure, 2 bad usage, 3 stopped early.\n",
          to);
}

SvExit sv_cli_dispatch(SvCli *cli, char **arguments) {
    const char *first = arguments[0];
    if (!first) {
        print_usage(stderr);
        return SV_EXIT_USAGE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(first, commands[i]->name))
            return commands[i]->run(cli, arguments);
    if (g_str_equal(first, "--help") || g_str_equal(first, "-h")) {
        print_usage(stdout);
        return SV_EXIT_ANSWERED;
    }
    if (g_str_equal(first, "--version")) {
        puts("solvarium-cli " SV_VERSION);
        return SV_EXIT_ANSWERED;
    }
    g_set_prgname("solvarium-cli");
    return sv_cli_misuse("there is no command \"%s\"", first);
}
