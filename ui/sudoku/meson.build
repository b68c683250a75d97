ui_sources += files(
  'board.c', 'coach.c', 'collection.c', 'document.c', 'editing.c', 'evolution.c', 'exports.c',
  'panel.c', 'running.c', 'scene.c', 'sheets.c', 'telling.c', 'workbench.c')
