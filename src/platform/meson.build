engine_sources += files(
  'rk-alarm-text.c',
  'rk-child.c',
  'rk-command-line.c',
  'rk-data-folder.c',
  'rk-file.c',
  'rk-plist-text.c',
  'rk-process-family.c',
  'rk-task-text.c',
  'rk-terminal.c',
  'rk-translation.c',
  'rk-watch.c',
  'rk-wsl.c',
  'rk-zone.c',
)

if host_machine.system() == 'windows'
  subdir('windows')
elif host_machine.system() == 'darwin'
  subdir('unix')
  subdir('macos')
else
  subdir('unix')
  subdir('linux')
  subdir('flatpak')
endif
