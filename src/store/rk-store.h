#pragma once

#include "core/rk-state.h"

/* One connection to the store, for one thread at a time.
 *
 * Functions without a GError leave their failure for rk_store_commit(), or for the next function
 * that has one. Writes belong between rk_store_begin() and rk_store_commit(). */
typedef struct RkStore RkStore;

/* Rolls back when it goes out of scope, unless it was committed. */
typedef RkStore RkTransaction;

gboolean rk_store_exists (const char *folder);
/* The folder must exist. */
RkStore *rk_store_open (const char *folder, GError **error);
void rk_store_close (RkStore *store);
/* The file that each commit touches, for others to watch. */
const char *rk_store_get_stamp (RkStore *store);
/* Has the next commit touch it beforehand too, so that hosts hear of it even after a kill. */
void rk_store_stamp_early (RkStore *store);

RkTransaction *rk_store_begin (RkStore *store);
gboolean rk_store_commit (RkTransaction *transaction, GError **error);
void rk_store_rollback (RkTransaction *transaction);

RkState *rk_store_load_state (RkStore *store, GError **error);

void rk_store_save_account (RkStore *store, const RkAccount *account);
/* Also removes its rules and jobs. */
void rk_store_remove_account (RkStore *store, const char *name);
/* The RkWindows that the account has been saved with since @since, oldest first. */
GArray *rk_store_load_readings (RkStore *store, const char *account, RkTime since);
/* The first of those that is of the same window as @window, on the way from @from to @to, which may
 * lead back in time. */
gboolean rk_store_find_reading (RkStore *store, const char *account, const RkWindow *window,
                                RkTime from, RkTime to, RkWindow *found);

/* Gives a new rule its id. */
void rk_store_save_rule (RkStore *store, RkRule *rule);
void rk_store_remove_rule (RkStore *store, int id);

/* Puts a job that has no position yet at the end of the queue. */
void rk_store_save_job (RkStore *store, RkJob *job);
/* The one job whose id starts with @prefix. */
RkJob *rk_store_find_job (RkStore *store, const char *prefix, GError **error);
GPtrArray *rk_store_load_running (RkStore *store, GError **error);
/* The latest @limit finished jobs, newest first. -1 means all. */
GPtrArray *rk_store_load_history (RkStore *store, int limit, GError **error);
/* Why the user wants the run stopped, or RK_REASON_NONE. */
RkReason rk_store_get_stop (RkStore *store, const char *job_id);

/* Of the session's ended jobs that were resumes or did run, the latest, or NULL. */
RkJob *rk_store_find_last_run (RkStore *store, const char *session);

GPtrArray *rk_store_load_gears (RkStore *store, GError **error);
void rk_store_save_gear (RkStore *store, const RkGear *gear);
void rk_store_remove_gear (RkStore *store, const RkGear *gear);
void rk_store_save_sweep (RkStore *store, RkTime at);
/* An empty one if nothing is remembered. */
RkChat *rk_store_load_chat (RkStore *store, const char *session);
void rk_store_save_chat (RkStore *store, const RkChat *chat);
/* Drops what is remembered of sessions from before @time, and the gears that are on for them. */
void rk_store_forget_chats (RkStore *store, RkTime time);
/* Drops the agent's gears, and its ended jobs with their log. */
void rk_store_forget_agent (RkStore *store, const char *agent);

/* NULL if it has its default. */
char *rk_store_get_setting (RkStore *store, RkSetting setting);
/* NULL brings the default back. */
void rk_store_save_setting (RkStore *store, RkSetting setting, const char *value);
/* The pause and the skipped days. */
void rk_store_save_breaks (RkStore *store, const RkState *state);

/* Notes are what the engine remembers for itself. NULL removes one. */
char *rk_store_get_note (RkStore *store, const char *key);
void rk_store_save_note (RkStore *store, const char *key, const char *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkStore, rk_store_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkTransaction, rk_store_rollback)
