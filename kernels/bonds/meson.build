kernel_sources += files('cells.c', 'tutte.c')
kernel_vector_sources += files('tutte_cpu.c')
kernel_cuda_sources += files('bonds.cu')
