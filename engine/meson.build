# Each folder adds to two lists.
engine_sources = []
engine_dependencies = [
  kernels,
  dependency('gio-2.0', version: '>=2.74'),
  dependency('json-glib-1.0'),
  dependency('libarchive'),
  dependency('libxml-2.0'),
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
