#pragma once

#include "engine/rk-engine.h"

#define RK_SCHEDULE_FILE_LIMIT ((gsize) 1024 * 1024)

/* A schedule.json. Its rules have days and a minute, and nothing else yet. */
typedef struct
{
  GPtrArray *rules;
  char *proxy;
} RkScheduleFile;

/* Adds the rule, or its days to the account's rule for the same time. Returns that rule's id, or
 * 0 on failure. */
int rk_schedule_add (RkEngine *engine, const char *account, int days, int minute, GError **error);
gboolean rk_schedule_remove (RkEngine *engine, int id, GError **error);
/* RK_NEVER switches the rules off, and 0 switches them on. */
gboolean rk_schedule_pause (RkEngine *engine, RkTime until, GError **error);

/* The time of a reset as people type it, in minutes from midnight. */
gboolean rk_schedule_parse_reset (const char *text, int *minute, GError **error);

/* Fails as a whole if any rule is bad. */
RkScheduleFile *rk_schedule_file_parse (const char *text, gsize length, GError **error);
void rk_schedule_file_free (RkScheduleFile *file);
gboolean rk_schedule_import (RkEngine *engine, const char *account, const RkScheduleFile *file,
                             gboolean replace, GError **error);
char *rk_schedule_export (const RkState *state, const char *account);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkScheduleFile, rk_schedule_file_free)
