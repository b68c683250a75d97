kernel_vector_sources += files('astar_cpu.c', 'astar_cpu_wide.c', 'tiles_cpu.c')
kernel_cuda_sources += files('astar.cu', 'astar_wide.cu', 'tiles.cu')
