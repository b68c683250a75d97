# Tests of the project as a whole: its layers, its docs and its installation.
sanitizers = get_option('b_sanitize') == 'none' ? '' : '-fsanitize=' + get_option('b_sanitize')
programs = [cli, fzn] + (get_option('window') ? [window, desktop_file, metainfo] : [])
foreach name : ['layers', 'docs', 'install']
  test('project-' + name, find_program('.' / name), protocol: 'tap', timeout: 600,
       args: [meson.project_build_root(), get_option('prefix'), sanitizers],
       depends: programs + installed)
endforeach

test('library', executable('library', 'library.c', link_with: libsolvarium, include_directories: root,
                           dependencies: dependency('glib-2.0')), protocol: 'tap', args: '--tap')
