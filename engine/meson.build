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

engine = declare_dependency(
  link_with: static_library('engine', engine_sources, dependencies: engine_dependencies),
  dependencies: engine_dependencies)
