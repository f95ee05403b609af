project(
  'rekindle',
  'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'io.github.rekindle.Rekindle'

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="rekindle"',
  meson.get_compiler('c').get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wformat=2',
    '-Wno-format-nonliteral',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wwrite-strings',
  ),
  language: 'c',
)

subdir('src')

# Declared here so that they land at the top of the build folder.
rekindle = executable('rekindle', cli_sources, dependencies: engine, install: true)
executable(
  'rekindle-net',
  net_sources,
  dependencies: dependency('libsoup-3.0'),
  include_directories: 'src',
  install: true,
)

# What Task Scheduler starts: the same again, but such that Windows opens no console for it.
if host_machine.system() == 'windows'
  executable(
    'rekindle-background',
    objects: rekindle.extract_objects(cli_sources),
    dependencies: engine,
    win_subsystem: 'windows',
    install: true,
  )
endif

if get_option('window')
  subdir('src/gui')
  subdir('ui')
  executable(
    'rekindle-gtk',
    window_sources,
    window_resources,
    dependencies: [engine, dependency('gtk4', version: '>= 4.8'), dependency('libadwaita-1', version: '>= 1.2')],
    win_subsystem: 'windows',
    install: true,
  )
endif

subdir('data')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
