engine_sources += files(
  'arcs.c', 'bits.c', 'cells.c', 'check.c', 'connect.c', 'contract.c', 'finder.c', 'flow.c', 'footprint.c',
  'formats.c', 'generate.c', 'graph.c', 'jumps.c', 'level.c', 'march.c', 'movingai.c', 'options.c', 'png.c',
  'regions.c', 'report.c', 'routes.c', 'snapshot.c', 'spread.c', 'survey.c', 'tmx_data.c', 'tmx_objects.c',
  'tmx_read.c', 'tmx_tilesets.c', 'tmx_words.c', 'tmx_write.c', 'world.c')
engine_dependencies += dependency('libpng')
