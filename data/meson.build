# By its full path, since a session's PATH need not have a prefix such as ~/.local.
desktop_template = configure_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop.in',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
)

desktop_file = import('i18n').merge_file(
  input: desktop_template,
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: get_option('datadir') / 'applications',
)

# The PNG is a rendering of the scalable icon, for desktops that would sooner not load an SVG.
install_subdir('icons', install_dir: get_option('datadir'))
