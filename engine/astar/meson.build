engine_sources += files('astar.c')
