engine_sources += files(
  'astar.c', 'board.c', 'cache.c', 'database.c', 'deepen.c', 'estimator.c', 'fill.c', 'partition.c',
  'pruning.c', 'puzzles.c', 'search.c', 'solve.c', 'write.c')
