# What a desktop needs to know of the application.
datadir = get_option('datadir')
translations = meson.project_source_root() / 'po'

desktop_file = i18n.merge_file(input: app_id + '.desktop.in', output: app_id + '.desktop',
                               type: 'desktop', po_dir: translations, install: true,
                               install_dir: datadir / 'applications')
metainfo = i18n.merge_file(input: app_id + '.metainfo.xml.in', output: app_id + '.metainfo.xml',
                           po_dir: translations, install: true, install_dir: datadir / 'metainfo')
schema = files(app_id + '.gschema.xml')
schema_folder = datadir / 'glib-2.0/schemas'
install_data(schema, install_dir: schema_folder)
# For a copy beside a program that is not installed.
compile_schema = [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@',
                  meson.current_source_dir()]
install_data(app_id + '.xml', install_dir: datadir / 'mime/packages')
install_data('../icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('../icons' / app_id + '-symbolic.svg',
             install_dir: datadir / 'icons/hicolor/symbolic/apps')
gnome.post_install(glib_compile_schemas: true, gtk_update_icon_cache: true,
                   update_desktop_database: true, update_mime_database: true)
