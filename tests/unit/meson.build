unit_tests = [
  'alarm-text',
  'change',
  'gear',
  'history',
  'json',
  'learn',
  'learn-people',
  'language',
  'limit-text',
  'pace',
  'plan',
  'plan-properties',
  'plist-text',
  'quota',
  'text',
  'time',
  'time-languages',
  'transcripts',
  'week',
  'weeks',
  'windows-text',
]

if host_machine.system() != 'windows'
  unit_tests += 'terminal'
endif
if host_machine.system() == 'linux'
  unit_tests += 'child'
endif

support = static_library('support', 'fixture.c', 'simulator.c', dependencies: engine)

foreach name : unit_tests
  # With G_TEST_OPTION_ISOLATE_DIRS, GLib itself leaks the names of each case's folders.
  leaks = name in ['terminal', 'transcripts'] ? ['ASAN_OPTIONS=detect_leaks=0'] : []
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: support, dependencies: engine),
    env: ['G_TEST_SRCDIR=' + meson.current_source_dir()] + leaks,
    depends: catalogs,
    protocol: 'tap',
    timeout: 120,
  )
endforeach
