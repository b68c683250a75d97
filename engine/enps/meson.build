engine_sources += files('arena.c', 'builder.c', 'check.c', 'compile.c', 'digits.c',
  'editing.c', 'feed.c', 'fleet.c', 'formula.c', 'inputs.c', 'layout.c', 'lexer.c', 'model.c', 'options.c',
  'pep_reader.c', 'pep_writer.c', 'problem.c', 'run.c', 'scene.c', 'simulation.c', 'splice.c',
  'sweep.c', 'table.c', 'tuning.c', 'wiring.c', 'xml_reader.c', 'xml_writer.c')
