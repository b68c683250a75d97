harness_dependencies = [ui, support, dependency('gtk4-x11'), dependency('x11'), dependency('xtst')]
harness = declare_dependency(
  link_with: static_library('harness', 'harness.c', dependencies: harness_dependencies),
  dependencies: harness_dependencies)

foreach name : ['frame', 'desktop', 'faults', 'repeat', 'text', 'walk'] + workbenches
  program = executable('ui-' + name, name + '.c', dependencies: harness,
                       link_args: name == 'faults' ? '-Wl,--wrap=sv_job_begin_phase' : [])
  test('ui-' + name, find_program('headless'), protocol: 'tap', env: test_environment, timeout: 600,
       args: [program, '--tap'], suite: 'ui', depends: [cli, compiled_schema])
endforeach
