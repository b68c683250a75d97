# The manual, and manual pages that are made from each program's --help and so cannot drift from it.
pages = {
  'solvarium-cli': ['solve hard problems from the command line', cli],
  'fzn-solvarium': ['FlatZinc solver for MiniZinc', fzn],
}
foreach command : fields + ['devices']
  pages += {'solvarium-cli-' + command: ['the @0@ command'.format(command), cli, command]}
endforeach
if get_option('window')
  pages += {'solvarium': ['watch hard problems being solved', window]}
endif

installed = [libsolvarium]
foreach name, page : pages
  installed += custom_target(output: name + '.1', capture: true, depend_files: 'ending.man',
    command: [find_program('make-page'), name, page[0], meson.project_version(), page[1],
              page.get(2, [])],
    install: true, install_dir: get_option('mandir') / 'man1')
endforeach

install_data('solvarium-cli.bash', rename: 'solvarium-cli',
             install_dir: get_option('datadir') / 'bash-completion/completions')

manual_folder = get_option('datadir') / 'doc/solvarium'
install_data('../../README.md', '../../CHANGELOG.md', install_dir: manual_folder)
install_data('../../LICENSE', rename: 'copyright', install_dir: manual_folder)
install_subdir('../../docs', install_dir: manual_folder)
install_subdir('../../screenshots', install_dir: manual_folder)
install_subdir('../examples', install_dir: manual_folder)
