plain_tests += {'engine-sudoku': files('exact.c', 'formats.c', 'generate.c', 'genetic.c', 'logic.c', 'main.c',
  'setting.c')}
