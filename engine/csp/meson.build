engine_dependencies += dependency('gmp')

# The model, and what it means.
engine_sources += files('check.c', 'check_globals.c', 'colouring.c', 'constraint.c', 'domain.c',
                        'expand.c', 'generate.c', 'problem.c', 'ranges.c')

# The formats.
engine_sources += files('dimacs.c', 'flatzinc.c', 'flatzinc_bounds.c', 'flatzinc_builtins.c',
                        'flatzinc_output.c', 'infix.c', 'infix_print.c', 'minizinc.c', 'read.c',
                        'scan.c', 'shapes.c', 'solutions.c',
                        'write.c', 'xcsp2.c', 'xcsp2_globals.c', 'xcsp3.c', 'xcsp3_globals.c',
                        'xcsp3_lists.c', 'xcsp3_variables.c')

# The job, and the choice among the searches.
engine_sources += files('portfolio.c', 'race.c', 'run.c', 'solve.c')

# The bit-set search.
engine_sources += files('arcs.c', 'bit_sets.c', 'compile.c', 'follow.c', 'network.c', 'notes.c', 'parts.c',
                        'paths.c', 'plan.c', 'reduce.c', 'relation.c', 'relation_sum.c', 'search.c',
                        'search_gpu.c')

# The flat model, and the two searches on it.
engine_sources += files('flat/assertions.c', 'flat/builder.c', 'flat/expressions.c', 'flat/flatten.c',
                        'flat/globals.c', 'flat/schedules.c', 'flat/sums.c', 'flat/tables.c',
                        'flat/words.c')
engine_sources += files('cp/arithmetic.c', 'cp/chooser.c', 'cp/counting.c', 'cp/different.c',
                        'cp/domains.c', 'cp/element.c', 'cp/follow.c', 'cp/graphs.c', 'cp/linear.c',
                        'cp/propagate.c', 'cp/restarts.c', 'cp/scheduling.c', 'cp/search.c',
                        'cp/store.c', 'cp/table.c')
engine_sources += files('sat/constraints.c', 'sat/encoding.c', 'sat/linear.c', 'sat/solve.c')
