ui_sources += files('arena_edits.c', 'arena_picture.c', 'arena_view.c', 'diagram.c',
  'document.c', 'dots.c', 'history.c', 'membrane_picture.c', 'membrane_view.c', 'prompt.c',
  'ranking.c', 'running.c', 'settings.c', 'sweep_view.c', 'telling.c', 'wiring_panel.c', 'workbench.c')
