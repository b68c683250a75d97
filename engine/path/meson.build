engine_sources += files(
  'arcs.c', 'bits.c', 'cells.c', 'check.c', 'connect.c', 'contract.c', 'finder.c', 'flow.c', 'formats.c',
  'generate.c', 'graph.c', 'jumps.c', 'march.c', 'movingai.c', 'options.c', 'png.c', 'report.c',
  'routes.c', 'snapshot.c', 'spread.c', 'survey.c', 'tmx_data.c', 'tmx_read.c', 'tmx_write.c',
  'world.c')
engine_dependencies += dependency('libpng')
