engine_sources += files(
  'rk-http.c',
)

net_sources = files(
  'main.c',
  'rk-net-request.c',
  'rk-net-tell.c',
)
