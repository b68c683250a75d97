ui_sources += files(
  'editing.c', 'panel.c', 'picture.c', 'plots.c', 'replay.c', 'running.c', 'workbench.c')
