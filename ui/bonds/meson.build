ui_sources += files('document.c', 'editing.c', 'exports.c', 'input.c', 'paint.c', 'paint_pixels.c',
                    'paint_shapes.c', 'panel.c', 'scene.c', 'view.c', 'workbench.c')
