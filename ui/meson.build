# Each workbench's folder adds to two lists.
ui_sources = files(
  'canvas.c', 'canvas_export.c', 'canvas_input.c', 'experiment.c', 'experiment_form.c',
  'experiment_plots.c', 'form.c', 'page.c', 'page_drafts.c', 'page_export.c', 'page_files.c',
  'page_handout.c', 'page_history.c', 'page_memory.c', 'page_panel.c', 'page_repeat.c',
  'page_run.c', 'page_source.c', 'page_watch.c', 'paint.c', 'plot.c', 'settings.c', 'start.c',
  'table.c', 'theme.c', 'widgets.c', 'window.c', 'window_actions.c', 'window_open.c',
  'window_present.c', 'workbenches.c')
ui_dependencies = [
  engine,
  dependency('libadwaita-1', version: '>=1.2'),
  dependency('gtksourceview-5', version: '>=5.6'),
  # Debian 12's versions are the floor: newer calls warn, and deprecations since do not.
  declare_dependency(compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2', '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
    '-DGTK_SOURCE_VERSION_MIN_REQUIRED=GTK_SOURCE_VERSION_5_6',
    '-DGTK_SOURCE_VERSION_MAX_ALLOWED=GTK_SOURCE_VERSION_5_6',
    '-DSV_RESOURCES="/@0@"'.format(app_id.replace('.', '/'))]),
]

foreach workbench : workbenches
  subdir(workbench)
endforeach

# Resources register themselves, so nothing refers to them and they must be linked whole.
ui = declare_dependency(
  link_with: static_library('ui', ui_sources, dependencies: ui_dependencies),
  link_whole: static_library('resources', resources, dependencies: ui_dependencies),
  dependencies: ui_dependencies)
