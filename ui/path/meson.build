ui_sources += files(
  'document.c', 'editing.c', 'examples.c', 'exports.c', 'level.c', 'panel.c', 'preview.c',
  'raster.c', 'running.c', 'scene.c', 'view.c', 'workbench.c')
