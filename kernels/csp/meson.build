kernel_sources += files('launch.c')
kernel_vector_sources += files('cpu.c')
kernel_cuda_sources += files('dense.cu', 'general.cu')
