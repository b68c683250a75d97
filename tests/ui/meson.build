harness_dependencies = [ui, support, dependency('gtk4-x11')]
harness = declare_dependency(
  link_with: static_library('harness', 'harness.c', dependencies: harness_dependencies),
  dependencies: harness_dependencies)

foreach name : ['frame', 'desktop', 'text'] + workbenches
  test('ui-' + name, find_program('headless'), protocol: 'tap', env: test_environment, timeout: 600,
       args: [executable('ui-' + name, name + '.c', dependencies: harness), '--tap'], suite: 'ui',
       depends: compiled_schema)
endforeach
