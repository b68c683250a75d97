plain_tests += {'engine-tiles': files('formats.c', 'main.c', 'solve.c', 'tables.c')}
