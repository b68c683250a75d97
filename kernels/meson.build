# Each folder adds to three lists.
kernel_sources = []         # host code, compiled once
kernel_vector_sources = []  # hot loops, compiled once per vector instruction set
kernel_cuda_sources = []    # the same hot loops as GPU kernels

subdir('runtime')
foreach field : fields
  subdir(field)
endforeach

kernel_dependencies = [dependency('threads'), cc.find_library('m')]

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-march=x86-64-v3'],
    'avx512': ['-march=x86-64-v4', '-mavx512vpopcntdq', '-mprefer-vector-width=512'],
  }
endif
vector_libraries = []
foreach name, flags : instruction_sets
  vector_libraries += static_library('kernels-' + name, kernel_vector_sources,
                                     c_args: flags + ['-DSV_ISA=' + name],
                                     include_directories: root)
endforeach

if nvcc.found()
  known = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
  targets = ['-gencode', 'arch=compute_75,code=compute_75']
  foreach number : get_option('gpu_architectures')
    if known.contains('sm_' + number)
      targets += ['-gencode', 'arch=compute_@0@,code=sm_@0@'.format(number)]
    endif
  endforeach
  # nvcc refuses host compilers newer than itself, and the launchers need nothing of GCC 16.
  cuda_host = find_program('g++-15', 'g++-14', 'g++-13', 'g++-12', required: false)
  if cuda_host.found()
    targets += ['-ccbin', cuda_host.full_path()]
  endif
  # Meson's own CUDA support tracks no headers and links the runtime dynamically.
  compile_cuda = generator(nvcc, output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
    arguments: targets + (get_option('werror') ? ['-Werror', 'all-warnings'] : []) + [
      '-std=c++20', '-O2', '-lineinfo', '--fmad=false', '-Xcompiler=-fPIC,-Wall', '-Xfatbin=-compress-all',
      '-DSV_HAVE_CUDA=1', '-I' + meson.project_source_root(),
      '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
  kernel_sources += compile_cuda.process(kernel_cuda_sources,
                                         preserve_path_from: meson.current_source_dir())

  fs = import('fs')
  toolkit = fs.parent(fs.parent(
    run_command('realpath', nvcc.full_path(), check: true).stdout().strip()))
  kernel_dependencies += [
    declare_dependency(compile_args: toolkit == '/usr' ? [] : ['-isystem', toolkit / 'include']),
    cc.find_library('cudart_static', dirs: [toolkit / 'lib64', toolkit / 'lib'], static: true),
    cc.find_library('dl'), cc.find_library('rt'), cc.find_library('stdc++'),
  ]
endif

kernels = declare_dependency(
  link_with: static_library('kernels', kernel_sources, link_whole: vector_libraries,
                            include_directories: root, dependencies: kernel_dependencies),
  include_directories: root, dependencies: kernel_dependencies)
