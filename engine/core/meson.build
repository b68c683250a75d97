engine_sources += files('error.c', 'input.c', 'job.c', 'options.c', 'output.c', 'solver.c', 'xml.c')
