plain_tests += {'engine-csp': files('solve.c')}
