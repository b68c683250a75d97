engine_sources += files(
  'adjacency.c', 'assign.c', 'batch.c', 'blossom.c', 'build.c', 'charges.c', 'check.c',
  'close_calls.c', 'connect.c', 'contacts.c', 'edit.c', 'elements.c', 'feed.c', 'fields.c',
  'files.c', 'ground.c', 'hydrogens.c', 'kekule.c', 'lines.c', 'molecule.c', 'organometals.c',
  'perceive.c', 'periodic.c', 'protons.c', 'radicals.c', 'read_calculation.c', 'read_cml.c',
  'read_mol2.c', 'read_molfile.c', 'read_pdb.c', 'read_xyz.c', 'records.c', 'reference.c',
  'review.c', 'rings.c', 'solver.c', 'spin.c', 'stereo.c', 'stripped.c', 'system.c', 'tidy.c',
  'tutte.c', 'valences.c', 'watch.c', 'weighted.c', 'write.c', 'write_mol2.c', 'write_sdf.c',
  'write_smiles.c')
