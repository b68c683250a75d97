# Each folder adds to this table of GLib test programs.
plain_tests = {'cli-experiment': files('cli/experiment.c')}

support_dependencies = [engine, dependency('gio-2.0'), dependency('json-glib-1.0')]
support = declare_dependency(
  link_with: static_library('support', 'support.c', dependencies: support_dependencies),
  sources: get_option('b_sanitize') == 'thread' ? files('faults/thread_sanitizer.c') : [],
  dependencies: support_dependencies)

test_environment = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'MZN_SOLVER_PATH': meson.project_build_root() / 'app',
}

plain_tests += {'cli-limits': files('cli/limits.c')}
subdir('engine')
subdir('faults')
subdir('fuzz')
subdir('project')
foreach field : fields
  subdir('engine' / field)
  plain_tests += {'cli-' + field: files('cli' / field + '.c')}
endforeach

foreach name, sources : plain_tests
  test(name, executable(name, sources, dependencies: support), protocol: 'tap', args: '--tap',
       env: test_environment, depends: [cli, fzn], timeout: 600)
endforeach

if get_option('window')
  subdir('ui')
endif
subdir('bench')
