executable('solvarium-bench', 'runner.c', 'page.c', 'timing.c', dependencies: engine)

if get_option('window')
  executable('bench-window', 'window.c', dependencies: harness)
  executable('bench-bare-window', 'bare_window.c', dependencies: dependency('libadwaita-1'))
endif
