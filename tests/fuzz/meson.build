plain_tests += {'fuzz-replay': files('replay.c', 'parsers.c')}

# The script beside this file builds it, in a tree of its own. Only the engine is instrumented: the
# kernels parse nothing, and clang takes many minutes to instrument their vector code.
if cc.get_id() == 'clang'
  sanitize = '-fsanitize=fuzzer,address,undefined'
  executable('fuzzer', 'fuzzer.c', 'parsers.c', engine_sources, dependencies: engine_dependencies,
             c_args: [sanitize, '-O1', '-gline-tables-only'], link_args: sanitize,
             build_by_default: false)
endif
