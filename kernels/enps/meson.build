kernel_sources += files('instances.c', 'space.c', 'swarm.c')
kernel_vector_sources += files('alone_cpu.c', 'alone_cpu_single.c', 'tile_cpu.c',
                               'tile_cpu_single.c')
kernel_cuda_sources += files('loops.cu', 'step.cu', 'step_single.cu')
