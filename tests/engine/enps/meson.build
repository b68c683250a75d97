plain_tests += {
  'engine-enps': files('arena.c', 'editing.c', 'formats.c', 'helpers.c', 'step.c', 'tuning.c'),
}
