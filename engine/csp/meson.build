engine_dependencies += dependency('gmp')

# The model and its formats.
engine_sources += files('check.c', 'colouring.c', 'constraint.c', 'dimacs.c', 'domain.c', 'problem.c',
                        'read.c', 'scan.c', 'solutions.c', 'write.c', 'xcsp2.c', 'xcsp3.c',
                        'xcsp3_variables.c', 'generate.c', 'infix.c')

# The solver.
engine_sources += files('arcs.c', 'compile.c', 'follow.c', 'network.c', 'parts.c', 'paths.c',
                        'plan.c', 'reduce.c', 'relation.c', 'run.c', 'search.c', 'search_gpu.c',
                        'solve.c')
