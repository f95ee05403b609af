#pragma once

#include "core/rk-plan.h"
#include "store/rk-store-log.h"
#include "store/rk-store.h"

/* One store and what acts on it. An engine belongs to one thread at a time, and any number of
 * them, in any number of processes, may share a home. */
typedef struct
{
  RkStore *store;
  char *home;
  char *program; /* the companion, which workers and alarms run */
} RkEngine;

/* The state, and the plan that follows from it. */
typedef struct
{
  RkState *state;
  RkPlan *plan;
} RkView;

/* Where the data is, given the user's choice in @home or else REKINDLE_HOME. */
char *rk_engine_choose_home (const char *home);

RkEngine *rk_engine_open (const char *home, GError **error);
/* The store that a program's arguments point to, if there is one that can be opened. This is for
 * knowing the language before the arguments are parsed. */
RkEngine *rk_engine_open_early (char **argv);
void rk_engine_close (RkEngine *engine);

char *rk_engine_get_path (RkEngine *engine, const char *name);
char *rk_engine_get_lock_path (RkEngine *engine, const char *name);
/* An empty folder, for calls of an agent that no project should influence. */
char *rk_engine_get_neutral_folder (RkEngine *engine);

RkState *rk_engine_load (RkEngine *engine, GError **error);
/* With the rules' pings from @from to @until. */
RkView *rk_engine_view (RkEngine *engine, RkTime from, RkTime until, GError **error);
void rk_view_free (RkView *view);

/* Logs @failure, but only once until a call with NULL has said that things work again. */
gboolean rk_engine_log_outage (RkEngine *engine, RkReason reason, const GError *failure,
                               GError **error);

/* These two write, and so belong in a transaction. */

/* Logs an event, and owes the user a notification if it is one that they would care about. */
void rk_engine_log (RkEngine *engine, const RkJob *job, RkReason reason, const char *detail,
                    RkTime until);
/* Gives @job a reason, and logs that if it is news. Does not save the job. */
void rk_engine_give_reason (RkEngine *engine, RkJob *job, RkReason reason, const char *detail,
                            RkTime until);

/* Takes on the language that the user chose. With no @engine, that is the system's. */
void rk_engine_start_translation (RkEngine *engine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkEngine, rk_engine_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkView, rk_view_free)
