graphviz = dependency('libgvc')
graphviz_plug_ins = graphviz.get_variable('libdir') / 'graphviz'
ui_dependencies += [
  graphviz,
  # Linked in, since Graphviz's own search for plug-ins loads them all.
  cc.find_library('gvplugin_neato_layout', dirs: graphviz_plug_ins),
]

ui_sources += files(
  'edits.c', 'generators.c', 'graph.c', 'graph_draw.c', 'graph_view.c', 'inspector.c', 'layout.c',
  'matrix.c', 'narrate.c', 'picture.c', 'profile.c', 'results.c', 'standing.c', 'tree.c',
  'tree_view.c', 'watch.c', 'workbench.c')
