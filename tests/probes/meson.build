adwaita = dependency('libadwaita-1', required: false)
xlib = dependency('cairo-xlib', required: false)
if adwaita.found() and xlib.found()
  executable('empty-window', 'empty-window.c', dependencies: adwaita)
  shared_module('main-loop-probe', 'main-loop-probe.c', dependencies: [adwaita, xlib])
endif
