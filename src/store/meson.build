engine_sources += files(
  'rk-db.c',
  'rk-schema.c',
  'rk-store-log.c',
  'rk-store.c',
)
