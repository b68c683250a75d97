# Each folder adds to two lists.
engine_sources = []
engine_dependencies = [
  kernels,
  dependency('glib-2.0', version: '>=2.74'),  # not GIO, which is slow to load
  dependency('libarchive'),
  dependency('libxml-2.0'),
  dependency('zlib'),
]

subdir('core')
subdir('astar')
foreach field : fields
  subdir(field)
endforeach

# Counting bits is an instruction on every x86-64 since 2008, and otherwise a call.
engine = declare_dependency(
  link_with: static_library('engine', engine_sources, dependencies: engine_dependencies,
                            c_args: cc.get_supported_arguments('-mpopcnt')),
  dependencies: engine_dependencies)
