#include "gui/rk-model.h"

#include "core/rk-text.h"
#include "engine/rk-accounts.h"
#include "engine/rk-host.h"
#include "engine/rk-look.h"
#include "engine/rk-queue.h"
#include "engine/rk-schedule.h"
#include "gui/rk-session-monitor.h"
#include "gui/rk-snapshot.h"
#include "platform/rk-deadline.h"

#define USUAL_HISTORY 200
#define LOOK_AGE_AT_WORK (2 * RK_MINUTE)

struct _RkModel
{
  GObject parent_instance;

  char *home;
  RkLock *window_lock;
  RkHost *host;
  RkDeadline *clock;
  RkSessionMonitor *sessions;

  RkSnapshot *snapshot;
  char *failure;
  int n_ended_jobs;
  char *memos[RK_N_MEMOS];

  int n_runs;
  GQueue in_order;       /* of Run: the head is under way */
  GQueue changes;        /* of RkChange: shown, and perhaps not stored yet */
  GHashTable *looking;   /* account names */
  GHashTable *looked_at; /* account name → RkTime. Just before a reset, a look leaves no trace. */
  GHashTable *prepared;  /* account names */
  gboolean is_loading;
  gboolean wants_load;
};

typedef struct
{
  const RkOperation *operation;
  GWeakRef owner;
  gpointer data;
  int n_ended_jobs;
  RkSnapshot *snapshot;
  GError *error;
} Run;

typedef struct
{
  const char *key;
  char *value;
} Memo;

G_DEFINE_FINAL_TYPE (RkModel, rk_model, G_TYPE_OBJECT)

static const char *const memo_keys[] = { "welcomed", "window-size", "seen-until", "draft" };
static guint changed_signal;
static guint failed_signal;

static void start (RkModel *self, Run *run);

static void
announce_change (RkModel *self)
{
  if (self->clock == NULL)
    return;
  rk_deadline_set (self->clock, rk_snapshot_get_expiry (self->snapshot));
  g_signal_emit (self, changed_signal, 0);
}

static gboolean
have_same_accounts (const RkState *a, const RkState *b)
{
  for (guint i = 0; i < a->accounts->len; i++)
    if (rk_state_find_account (b, ((RkAccount *) a->accounts->pdata[i])->name) == NULL)
      return FALSE;
  return a->accounts->len == b->accounts->len;
}

static void
adopt (RkModel *self, RkSnapshot *snapshot)
{
  g_autoptr (RkSnapshot) other = snapshot;

  if (snapshot->taken_at < self->snapshot->taken_at)
    return;
  for (GList *link = self->changes.head; link != NULL; link = link->next)
    rk_change_free (rk_change_apply (link->data, snapshot->view->state));
  if (self->changes.length > 0)
    rk_snapshot_replan (snapshot);

  other = self->snapshot;
  self->snapshot = snapshot;
  if (self->sessions != NULL && !have_same_accounts (other->view->state, snapshot->view->state))
    rk_session_monitor_restart (self->sessions);
  announce_change (self);
}

static void
run_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;
  g_autoptr (RkEngine) engine = rk_engine_open (RK_MODEL (source)->home, &run->error);

  if (engine != NULL && run->operation->work != NULL)
    run->operation->work (engine, run->data, &run->error);
  if (engine != NULL && !run->operation->only_reads)
    run->snapshot =
        rk_snapshot_take (engine, run->n_ended_jobs, run->error == NULL ? &run->error : NULL);
  g_task_return_boolean (task, TRUE);
}

static void
run_done_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  RkModel *self = RK_MODEL (source);
  Run *run = data;
  g_autoptr (GObject) owner = g_weak_ref_get (&run->owner);

  g_queue_remove (&self->changes, run->data);
  if (g_queue_remove (&self->in_order, run) && self->in_order.length > 0)
    start (self, self->in_order.head->data);
  if (run->snapshot != NULL)
    adopt (self, run->snapshot);

  if (owner != NULL && run->operation->done != NULL)
    run->operation->done (owner, run->data, run->error);
  else if (run->error != NULL && !run->operation->only_reads)
    g_signal_emit (self, failed_signal, 0, run->error->message);

  if (run->operation->free_data != NULL)
    run->operation->free_data (run->data);
  g_weak_ref_clear (&run->owner);
  g_clear_error (&run->error);
  g_free (run);
  self->n_runs--;
  g_application_release (g_application_get_default ());
}

static void
start (RkModel *self, Run *run)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, run_done_cb, run);

  g_task_set_task_data (task, run, NULL);
  g_task_run_in_thread (task, run_thread);
}

static void
set_failure (RkModel *self, const GError *error)
{
  if (g_strcmp0 (self->failure, error != NULL ? error->message : NULL) == 0)
    return;
  rk_text_set (&self->failure, error != NULL ? error->message : NULL);
  announce_change (self);
}

static void load (RkModel *self);

static void
load_done (gpointer owner, gpointer data, const GError *error)
{
  RkModel *self = owner;

  self->is_loading = FALSE;
  set_failure (self, error);
  if (self->wants_load)
    load (self);
}

static void
load (RkModel *self)
{
  static const RkOperation operation = { .done = load_done };

  self->wants_load = self->is_loading;
  if (self->is_loading || self->host == NULL)
    return;
  self->is_loading = TRUE;
  rk_model_run (self, &operation, self, NULL);
}

static void
passed_cb (const RkOutlook *outlook, const GError *error, gpointer data)
{
  if (error != NULL)
    set_failure (data, error);
  else
    load (data);
}

static void
clock_cb (gpointer data)
{
  RkModel *self = data;

  rk_snapshot_replan (self->snapshot);
  announce_change (self);
}

/* Quota changes when somebody works, so an idle machine is not asked about it. */
static void
sessions_changed_cb (RkModel *self, gboolean has_stopped)
{
  rk_model_look (self, NULL, has_stopped ? 0 : LOOK_AGE_AT_WORK);
  announce_change (self);
}

static gboolean
look_work (RkEngine *engine, gpointer account, GError **error)
{
  return rk_look (engine, account, NULL, NULL, error);
}

static void
look_done (gpointer owner, gpointer account, const GError *error)
{
  RkModel *self = owner;

  g_hash_table_remove (self->looking, account);
  if (error != NULL)
    g_signal_emit (self, failed_signal, 0, error->message);
  announce_change (self);
}

static gboolean
change_work (RkEngine *engine, gpointer change, GError **error)
{
  return rk_schedule_save (engine, change, error);
}

static gboolean
prepare_work (RkEngine *engine, gpointer account, GError **error)
{
  return rk_queue_prepare_account (engine, account, error);
}

/* Apart from the change, since a slow agent must not hold up the edits that follow. */
static void
prepare_account (RkModel *self, const char *account)
{
  static const RkOperation operation = { prepare_work, NULL, g_free };

  if (g_hash_table_add (self->prepared, g_strdup (account)))
    rk_model_run (self, &operation, NULL, g_strdup (account));
}

static gboolean
memo_work (RkEngine *engine, gpointer data, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);

  rk_store_save_note (engine->store, ((Memo *) data)->key, ((Memo *) data)->value);
  return rk_store_commit (transaction, error);
}

static void
free_memo (gpointer data)
{
  g_free (((Memo *) data)->value);
  g_free (data);
}

static void
rk_model_finalize (GObject *object)
{
  RkModel *self = RK_MODEL (object);

  for (RkMemo memo = 0; memo < RK_N_MEMOS; memo++)
    g_free (self->memos[memo]);
  g_clear_pointer (&self->snapshot, rk_snapshot_free);
  g_clear_pointer (&self->window_lock, rk_lock_release);
  g_hash_table_unref (self->looking);
  g_hash_table_unref (self->prepared);
  g_hash_table_unref (self->looked_at);
  g_free (self->failure);
  g_free (self->home);
  G_OBJECT_CLASS (rk_model_parent_class)->finalize (object);
}

static void
rk_model_class_init (RkModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = rk_model_finalize;
  changed_signal = g_signal_new ("changed", RK_TYPE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  failed_signal = g_signal_new ("failed", RK_TYPE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
rk_model_init (RkModel *self)
{
  self->n_ended_jobs = USUAL_HISTORY;
  self->looked_at = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->prepared = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->looking = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

RkModel *
rk_model_new (const char *home, gboolean is_scratch, GError **error)
{
  g_autoptr (RkModel) self = g_object_new (RK_TYPE_MODEL, NULL);
  g_autoptr (RkEngine) engine = rk_engine_open (home, error);
  g_autoptr (RkState) found =
      engine != NULL && !is_scratch ? rk_accounts_load (engine, error) : NULL;

  /* This one read is made in place, so that the first frame is the true one. */
  if (engine == NULL || (!is_scratch && found == NULL))
    return NULL;
  self->home = g_strdup (home);
  for (RkMemo memo = 0; memo < RK_N_MEMOS; memo++)
    self->memos[memo] = rk_store_get_note (engine->store, memo_keys[memo]);
  self->snapshot = rk_snapshot_take (engine, self->n_ended_jobs, error);
  self->window_lock = self->snapshot != NULL ? rk_host_mark_window (engine, error) : NULL;
  return self->window_lock != NULL ? g_steal_pointer (&self) : NULL;
}

void
rk_model_start (RkModel *self)
{
  g_autoptr (GError) error = NULL;

  if (self->clock != NULL || self->window_lock == NULL)
    return;
  self->clock = rk_deadline_new (clock_cb, self);
  self->host = rk_host_new (self->home, passed_cb, self, &error);
  self->sessions = rk_session_monitor_new (self);
  g_signal_connect_object (self->sessions, "changed", G_CALLBACK (sessions_changed_cb), self,
                           G_CONNECT_SWAPPED);
  set_failure (self, error);
  announce_change (self);
}

void
rk_model_close (RkModel *self)
{
  RkHost *host = g_steal_pointer (&self->host);
  g_autoptr (RkEngine) engine = NULL;
  g_autoptr (GError) error = NULL;

  g_clear_pointer (&self->clock, rk_deadline_free);
  g_clear_object (&self->sessions);
  g_clear_pointer (&host, rk_host_free);
  while (self->n_runs > 0)
    g_main_context_iteration (NULL, TRUE);
  g_clear_pointer (&self->window_lock, rk_lock_release);

  engine = rk_store_exists (self->home) ? rk_engine_open (self->home, &error) : NULL;
  if (engine != NULL)
    rk_dispatch_sync (engine, &error);
  if (error != NULL)
    g_printerr ("%s\n", error->message);
}

void
rk_model_run (RkModel *self, const RkOperation *operation, gpointer owner, gpointer data)
{
  Run *run = g_new0 (Run, 1);

  run->operation = operation;
  run->data = data;
  run->n_ended_jobs = self->n_ended_jobs;
  g_weak_ref_init (&run->owner, owner);
  self->n_runs++;
  g_application_hold (g_application_get_default ());

  if (operation->keeps_order)
    g_queue_push_tail (&self->in_order, run);
  if (!operation->keeps_order || self->in_order.length == 1)
    start (self, run);
}

RkChange *
rk_model_change_schedule (RkModel *self, RkChange *change)
{
  static const RkOperation operation = { change_work, NULL, (GDestroyNotify) rk_change_free,
                                         .keeps_order = TRUE };
  RkChange *undo;

  self->snapshot->view->state->now = rk_time_now ();
  undo = rk_change_apply (change, self->snapshot->view->state);
  rk_snapshot_replan (self->snapshot);
  if (change->added->len > 0)
    prepare_account (self, ((RkRule *) change->added->pdata[0])->account);
  g_queue_push_tail (&self->changes, change);
  rk_model_run (self, &operation, NULL, change);
  announce_change (self);
  return undo;
}

const RkState *
rk_model_get_state (RkModel *self)
{
  return self->snapshot->view->state;
}

const RkPlan *
rk_model_get_plan (RkModel *self)
{
  return self->snapshot->view->plan;
}

const RkAlarmTrouble *
rk_model_get_alarm_trouble (RkModel *self)
{
  return &self->snapshot->alarm;
}

const char *
rk_model_get_failure (RkModel *self)
{
  return self->failure;
}

const GPtrArray *
rk_model_get_history (RkModel *self)
{
  return self->snapshot->history;
}

void
rk_model_want_history (RkModel *self, int n_jobs)
{
  if (n_jobs <= self->n_ended_jobs)
    return;
  self->n_ended_jobs = n_jobs;
  load (self);
}

const GPtrArray *
rk_model_get_stopped (RkModel *self)
{
  return self->sessions != NULL ? rk_session_monitor_get_stopped (self->sessions) : NULL;
}

void
rk_model_look (RkModel *self, const char *account_name, RkTime age)
{
  static const RkOperation operation = { look_work, look_done, g_free };
  const RkState *state = rk_model_get_state (self);
  RkTime now = rk_time_now ();
  gboolean has_begun = FALSE;

  for (guint i = 0; self->clock != NULL && i < state->accounts->len; i++)
    {
      const RkAccount *account = state->accounts->pdata[i];
      const RkTime *tried_at = g_hash_table_lookup (self->looked_at, account->name);

      if ((account_name != NULL && !g_str_equal (account->name, account_name))
          || ABS (now - MAX (account->look_ended_at, tried_at != NULL ? *tried_at : 0)) < age
          || !g_hash_table_add (self->looking, g_strdup (account->name)))
        continue;
      rk_model_run (self, &operation, self, g_strdup (account->name));
      g_hash_table_insert (self->looked_at, g_strdup (account->name), g_memdup2 (&now, sizeof now));
      has_begun = TRUE;
    }
  if (has_begun)
    announce_change (self);
}

gboolean
rk_model_is_looking (RkModel *self, const char *account)
{
  return g_hash_table_contains (self->looking, account);
}

const char *
rk_model_get_memo (RkModel *self, RkMemo memo)
{
  return self->memos[memo];
}

void
rk_model_set_memo (RkModel *self, RkMemo memo, const char *value)
{
  static const RkOperation operation = { memo_work, NULL, free_memo, .keeps_order = TRUE };
  Memo *request;

  if (g_strcmp0 (self->memos[memo], value) == 0)
    return;
  rk_text_set (&self->memos[memo], value);
  request = g_new (Memo, 1);
  *request = (Memo){ memo_keys[memo], g_strdup (value) };
  rk_model_run (self, &operation, NULL, request);
  announce_change (self);
}
