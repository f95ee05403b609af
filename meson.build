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

# Declared here so that it lands at the top of the build folder.
rekindle = executable('rekindle', cli_sources, dependencies: engine, install: true)

subdir('data')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
