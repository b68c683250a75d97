plain_tests += {'engine-path': files('formats.c', 'main.c', 'search.c')}
