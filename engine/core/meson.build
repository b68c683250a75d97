engine_sources += files('error.c', 'input.c', 'job.c', 'options.c', 'output.c', 'sat.c', 'solver.c',
                        'xml.c')
engine_dependencies += [cc.find_library('cadical'), cc.find_library('stdc++')]
