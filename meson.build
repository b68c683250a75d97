project('solvarium', 'c', version: '0.2.0', license: 'MIT', meson_version: '>=1.0.1',
        default_options: ['warning_level=2', 'buildtype=release'])

cc = meson.get_compiler('c')
# Clang only builds the fuzzer.
if not cc.version().version_compare(cc.get_id() == 'clang' ? '>=22' : '>=16')
  error('Solvarium needs GCC 16 or later, and this is @0@ @1@. Name another compiler in CC.'
        .format(cc.get_id(), cc.version()))
endif
root = include_directories('.')
app_id = 'io.github.solvarium.Solvarium'

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))

add_project_arguments(
  '-std=gnu23',  # the oldest Meson that we support has no such c_std
  '-D_GNU_SOURCE',
  '-DSV_VERSION="@0@"'.format(meson.project_version()),
  '-DSV_APP_ID="@0@"'.format(app_id),
  '-DSV_HAVE_CUDA=@0@'.format(nvcc.found().to_int()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-ffp-contract=off',  # the CPU must round as the GPU does
  '-Wshadow', '-Wmissing-prototypes', '-Wformat=2', '-Wvla',
  '-Wno-unused-parameter', '-Wno-missing-field-initializers',
  language: 'c')

# The folder of each field, in every layer that has one.
fields = [
  'csp',
  'sudoku',
  'bonds',
  'enps',
  'path',
  'tiles',
]

# The folders in ui/.
workbenches = [
  'csp',
  'sudoku',
  'bonds',
  'enps',
  'path',
  'tiles',
]

subdir('kernels')
subdir('engine')
subdir('engine/public')
if get_option('window')
  subdir('po')
  subdir('resources')
  subdir('ui')
endif
subdir('app')
subdir('resources/minizinc')
subdir('resources/manual')
if get_option('tests')
  subdir('tests')
endif
