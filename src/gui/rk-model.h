#pragma once

#include "core/rk-change.h"
#include "engine/rk-engine.h"

#include <gio/gio.h>

/* One store as the window sees it. It hosts the engine, keeps a copy of the state for widgets to
 * read, and does all that may block on other threads.
 *
 * "changed" is emitted whenever that copy, or the minute, does. What the getters return lasts until
 * then. "failed" carries the message of an operation that had nobody to take its error. */
#define RK_TYPE_MODEL (rk_model_get_type ())
G_DECLARE_FINAL_TYPE (RkModel, rk_model, RK, MODEL, GObject)

#define RK_PLAN_DAYS 35

typedef struct
{
  /* On another thread, with an engine of its own. */
  gboolean (*work) (RkEngine *engine, gpointer data, GError **error);
  /* Afterwards on the main loop, if the owner is still alive. May be NULL. */
  void (*done) (gpointer owner, gpointer data, const GError *error);
  GDestroyNotify free_data;
  gboolean only_reads;  /* so the state need not be loaded again for done() */
  gboolean keeps_order; /* It waits for earlier operations that do. */
} RkOperation;

/* What keeps the system from starting work. */
typedef struct
{
  char *failure;
  gboolean is_missing;
  gboolean was_uninstalled;
} RkAlarmTrouble;

/* A scratch store is not given this machine's accounts. */
RkModel *rk_model_new (const char *home, gboolean is_scratch, GError **error);
/* Begins to host the engine and to follow the store. Later calls do nothing. */
void rk_model_start (RkModel *self);
/* Waits for the operations, and leaves what is due soon to the companion. */
void rk_model_close (RkModel *self);

/* Takes over @data. The application does not end before the work has. */
void rk_model_run (RkModel *self, const RkOperation *operation, gpointer owner, gpointer data);
/* Takes over @change, shows it at once and stores it. Returns the change that undoes it. */
RkChange *rk_model_change_schedule (RkModel *self, RkChange *change);

const RkState *rk_model_get_state (RkModel *self);
const RkPlan *rk_model_get_plan (RkModel *self);
const RkAlarmTrouble *rk_model_get_alarm_trouble (RkModel *self);
/* Why the copy is out of date, or NULL. */
const char *rk_model_get_failure (RkModel *self);
/* The latest ended jobs, newest first. */
const GPtrArray *rk_model_get_history (RkModel *self);
void rk_model_want_history (RkModel *self, int n_jobs);
/* Sessions that the limit stopped lately. NULL until they have been looked for. */
const GPtrArray *rk_model_get_stopped (RkModel *self);

/* Reads the quota of each account whose last look is older than @age. */
void rk_model_look (RkModel *self, const char *account, RkTime age);
gboolean rk_model_is_looking (RkModel *self, const char *account);

/* What the window remembers between its runs. */
typedef enum
{
  RK_MEMO_WELCOMED,
  RK_MEMO_SIZE,
  RK_MEMO_SEEN_UNTIL,
  RK_MEMO_DRAFT,
  RK_N_MEMOS,
} RkMemo;

const char *rk_model_get_memo (RkModel *self, RkMemo memo);
void rk_model_set_memo (RkModel *self, RkMemo memo, const char *value);
