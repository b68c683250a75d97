# The programs link the engine itself, and start sooner for it; this is for other people's.
exports = meson.current_source_dir() / 'exports.map'
libsolvarium = shared_library('solvarium', 'solvarium.c', dependencies: engine, soversion: 0,
  version: meson.project_version(), link_depends: exports, install: true,
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete'])  # its threads outlive a call
install_headers('solvarium.h')
import('pkgconfig').generate(name: 'solvarium', requires: 'glib-2.0',
  libraries: ['-L${libdir}', '-lsolvarium'], version: meson.project_version(),
  description: 'Solves constraints, Sudoku, bonds, P systems, paths and sliding tiles')
