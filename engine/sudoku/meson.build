engine_sources += files(
  'analysis.c', 'assemble.c', 'batch.c', 'candidates.c', 'check.c', 'clauses.c', 'constraints.c',
  'dig.c', 'exact.c', 'explain.c',
  'game.c', 'general.c', 'generate.c', 'genetic.c', 'genome.c', 'grid.c', 'list.c', 'logic.c',
  'options.c', 'planes.c', 'populations.c', 'read.c', 'report.c', 'rules.c', 'scan.c', 'sections.c',
  'shuffle.c',
  'snapshot.c', 'solve.c', 'split.c', 'trials.c', 'variant.c', 'write.c')
