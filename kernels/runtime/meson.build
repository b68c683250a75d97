kernel_sources += files('cpu.c', 'exchange.c', 'pool.c')
kernel_sources += files(nvcc.found() ? 'device_cuda.c' : 'device_none.c')
kernel_cuda_sources += files('probe.cu')
