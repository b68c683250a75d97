engine_sources += files('design.c', 'error.c', 'experiment.c', 'findings.c', 'findings_write.c',
                        'input.c', 'job.c', 'journal.c', 'options.c', 'output.c', 'sat.c',
                        'solver.c', 'xml.c')
engine_dependencies += [cc.find_library('cadical'), cc.find_library('stdc++')]
