adwaita = dependency('libadwaita-1', required: false)
if adwaita.found()
  executable('empty-window', 'empty-window.c', dependencies: adwaita)
  shared_module('main-loop-probe', 'main-loop-probe.c', dependencies: adwaita)
endif
