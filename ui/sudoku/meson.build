ui_sources += files(
  'board.c', 'board_rules.c', 'coach.c', 'collection.c', 'document.c', 'editing.c', 'evolution.c', 'exports.c',
  'panel.c', 'running.c', 'scene.c', 'setting.c', 'sheets.c', 'steps.c', 'telling.c', 'workbench.c')
