cli_sources = files('cli/devices.c', 'cli/main.c', 'cli/parse.c', 'cli/run.c')
foreach field : fields
  cli_sources += files('cli' / field + '.c')
endforeach

cli = executable('solvarium-cli', cli_sources, dependencies: engine, install: true)

if get_option('window')
  executable('solvarium', 'main.c', dependencies: ui, install: true)
endif
