ui_sources += files(
  'checking.c', 'document.c', 'editing.c', 'examples.c', 'exports.c', 'input.c', 'paint.c',
  'paint_pixels.c', 'paint_shapes.c', 'panel.c', 'report.c', 'rows.c', 'scene.c', 'view.c',
  'workbench.c')
