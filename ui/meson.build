window_resources = import('gnome').compile_resources(
  'rk-resources',
  'resources.xml',
  source_dir: ['.', '../data/icons/hicolor'],
  c_name: 'rk',
)
