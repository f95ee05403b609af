#pragma once

#include "core/rk-change.h"
#include "engine/rk-engine.h"

#define RK_SCHEDULE_FILE_LIMIT ((gsize) 1024 * 1024)

/* A schedule.json. Its rules have days and a minute, and nothing else yet. */
typedef struct
{
  GPtrArray *rules;
  char *proxy;
} RkScheduleFile;

/* Stores the change, and lets the alarm follow. */
gboolean rk_schedule_save (RkEngine *engine, const RkChange *change, GError **error);
/* The same, after rk_queue_prepare_account() for the account that gains rules. */
gboolean rk_schedule_change (RkEngine *engine, const RkChange *change, GError **error);

/* The time of a reset as people type it, in minutes from midnight. */
gboolean rk_schedule_parse_reset (const char *text, int *minute, GError **error);
/* When to ping for the single reset that @text names. */
gboolean rk_schedule_parse_one_reset (const char *text, RkTime now, GTimeZone *zone, RkTime *ping,
                                      GError **error);

/* Fails as a whole if any rule is bad. */
RkScheduleFile *rk_schedule_file_parse (const char *text, gsize length, GError **error);
void rk_schedule_file_free (RkScheduleFile *file);
/* The change that adds the file's rules to the account's, or replaces them. */
RkChange *rk_schedule_import (const RkState *state, const char *account, const RkScheduleFile *file,
                              gboolean replace);
char *rk_schedule_export (const RkState *state, const char *account);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkScheduleFile, rk_schedule_file_free)
