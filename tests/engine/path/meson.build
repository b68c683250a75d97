plain_tests += {'engine-path': files('formats.c', 'levels.c', 'main.c', 'search.c')}
