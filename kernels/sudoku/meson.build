kernel_vector_sources += files('exact_cpu.c', 'genetic_cpu.c')
kernel_cuda_sources += files('exact.cu', 'genetic.cu')
