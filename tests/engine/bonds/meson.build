plain_tests += {'engine-bonds': files('chemistry.c', 'formats.c', 'main.c', 'matching.c')}
