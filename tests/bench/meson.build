executable('solvarium-bench', 'runner.c', dependencies: engine)
