# What MiniZinc needs to find the installed solver.
minizinc_folder = get_option('prefix') / get_option('datadir') / 'minizinc'
install_subdir('lib', install_dir: minizinc_folder / 'solvarium', strip_directory: true)
configure_file(input: 'solvarium.msc.in', output: 'solvarium.msc',
               install_dir: minizinc_folder / 'solvers',
               configuration: {'VERSION': meson.project_version(),
                               'PROGRAM': get_option('prefix') / get_option('bindir') / 'fzn-solvarium',
                               'LIBRARY': minizinc_folder / 'solvarium'})
