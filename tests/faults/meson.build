plain_tests += {'faults-files': files('files.c')}

wrapped = {'interrupt': ['sv_job_start', 'sv_job_begin_phase', 'sv_job_take_result']}
if nvcc.found()
  wrapped += {'device': [
    'cudaStreamCreateWithFlags', 'cudaStreamDestroy', 'cudaStreamSynchronize', 'cudaMemGetInfo',
    'cudaMalloc', 'cudaFree', 'cudaMemsetAsync', 'cudaMemcpyAsync', 'cudaFuncSetAttribute',
    'cudaOccupancyMaxActiveBlocksPerMultiprocessor', 'cudaLaunchKernel']}
endif

foreach name, functions : wrapped
  program = executable('faults-' + name, name + '.c', 'scenarios.c', dependencies: [support, commands],
                       link_args: '-Wl,--wrap=' + ',--wrap='.join(functions))
  test('faults-' + name, program, protocol: 'tap', args: '--tap', env: test_environment, timeout: 600,
       is_parallel: name != 'device')  # that one fills the card
endforeach
