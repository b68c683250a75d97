engine_sources += files(
  'assemble.c', 'batch.c', 'candidates.c', 'check.c', 'clauses.c', 'dig.c', 'exact.c',
  'explain.c', 'genetic.c', 'populations.c', 'report.c',
  'general.c', 'generate.c', 'genome.c', 'grid.c', 'list.c', 'logic.c', 'options.c', 'planes.c',
  'read.c', 'scan.c', 'shuffle.c', 'snapshot.c', 'solve.c', 'write.c')
