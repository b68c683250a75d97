cli_sources = files('cli/commands.c', 'cli/devices.c', 'cli/experiment.c', 'cli/parse.c',
                    'cli/path_check.c', 'cli/run.c')
foreach field : fields
  cli_sources += files('cli' / field + '.c')
endforeach

commands = declare_dependency(
  link_with: static_library('commands', cli_sources, dependencies: engine), dependencies: engine)
cli = executable('solvarium-cli', 'cli/main.c', dependencies: commands, install: true)

if get_option('window')
  window = executable('solvarium', 'main.c', dependencies: ui, install: true,
                      install_rpath: graphviz_plug_ins, c_args: [
    '-DGETTEXT_PACKAGE="solvarium"',
    '-DSV_SCHEMA_DIR="@0@"'.format(get_option('prefix') / schema_folder),
    '-DSV_LOCALE_DIR="@0@"'.format(get_option('prefix') / get_option('localedir'))])
  compiled_schema = custom_target(output: 'gschemas.compiled', input: schema, command: compile_schema,
                                  build_by_default: true)
endif

fzn = executable('fzn-solvarium', 'fzn.c', dependencies: commands, install: true)

# Lets MiniZinc use the solver before it is installed, with this folder on MZN_SOLVER_PATH.
configure_file(input: '../resources/minizinc/solvarium.msc.in', output: 'solvarium.msc',
               configuration: {'VERSION': meson.project_version(), 'PROGRAM': fzn.full_path(),
                               'LIBRARY': meson.project_source_root() / 'resources/minizinc/lib'})
