kernel_sources += files('cells.c', 'field.c')
kernel_vector_sources += files('graph.c')
kernel_cuda_sources += files('cells.cu', 'field.cu', 'graph.cu')
