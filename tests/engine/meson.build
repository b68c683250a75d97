plain_tests += {
  'engine-core': files('core.c'),
  'engine-sat': files('sat.c'),
}
