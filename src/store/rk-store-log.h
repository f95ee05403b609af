#pragma once

#include "core/rk-events.h"
#include "store/rk-store.h"

/* The log of what has happened, which is also the outbox of notifications and push messages. */

typedef struct
{
  gint64 number; /* given by the store, in order */
  RkTime at;
  char *job; /* NULL for what concerns no one job */
  RkReason reason;
  char *detail;
  RkTime until;
  /* For a notification and a push message that are still owed: which try comes next, from 1. */
  int unsent;
  int next_push;
} RkLogEntry;

void rk_store_add_log (RkStore *store, const RkLogEntry *entry);
/* The latest @limit entries, of one job if @job_id is given, oldest first. -1 means all. */
GPtrArray *rk_store_load_log (RkStore *store, const char *job_id, int limit, GError **error);
/* The RkOwnRuns that the log shows from @since on, oldest first. One that goes on ends at @now. */
GArray *rk_store_load_runs (RkStore *store, const char *account, RkTime since, RkTime now,
                            GError **error);
gboolean rk_store_has_unsent_log (RkStore *store);
/* The entries that await a notification. They still do until those taken are marked as sent. */
GPtrArray *rk_store_take_unsent_log (RkStore *store);
void rk_store_mark_log_sent (RkStore *store);
gboolean rk_store_has_unpushed_log (RkStore *store);
/* The entries that await a push message, oldest first. */
GPtrArray *rk_store_load_unpushed_log (RkStore *store, GError **error);
void rk_store_save_next_push (RkStore *store, const RkLogEntry *entry, int next_push);
/* Whether any entry awaits either. */
gboolean rk_store_owes_news (RkStore *store);
