executable('solvarium-bench', 'runner.c', dependencies: support_dependencies)
