plain_tests += {
  'engine-core': files('core.c'),
}
