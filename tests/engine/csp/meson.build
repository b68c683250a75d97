plain_tests += {'engine-csp': files('common.c', 'formats.c', 'globals.c', 'solve.c')}
