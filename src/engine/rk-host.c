#include "engine/rk-host.h"

#include "platform/rk-deadline.h"
#include "platform/rk-lock.h"
#include "platform/rk-power.h"
#include "platform/rk-process.h"
#include "platform/rk-watch.h"

#include <glib/gstdio.h>

#define TICK_STAMP "ticked"
#define RETRY_AFTER_ERROR 30
#define SERVE_PATIENCE 20

/* A session writes in bursts, and a client writes just before it leaves the registry. */
#define TRANSCRIPT_SETTLE_MS 1000

struct RkHost
{
  RkEngine *engine; /* used only by the thread of the current pass */
  RkHostFunc func;
  gpointer data;

  RkDeadline *deadline;
  GFileMonitor *store_monitor;
  RkWatch *transcripts;
  RkAwake *awake;
  gboolean asked_to_stay_awake;

  RkOutlook outlook;
  gboolean is_passing;
  gboolean wants_pass;
  gboolean is_closing;
};

typedef struct
{
  gboolean is_over;
  GError *error;
} Tick;

static void request_pass (gpointer data);

static void
stamp_tick (RkEngine *engine)
{
  g_autofree char *path = rk_engine_get_path (engine, TICK_STAMP);

  g_file_set_contents_full (path, "\n", 1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static gboolean
is_locked (RkEngine *engine, const char *name)
{
  g_autofree char *path = rk_engine_get_lock_path (engine, name);

  return rk_lock_is_held (path);
}

static gboolean
monitor_store (RkHost *host, GError **error)
{
  g_autoptr (GFile) stamp =
      g_vfs_get_file_for_path (g_vfs_get_local (), rk_store_get_stamp (host->engine->store));

  host->store_monitor = g_file_monitor_file (stamp, G_FILE_MONITOR_NONE, NULL, error);
  if (host->store_monitor == NULL)
    return FALSE;
  g_file_monitor_set_rate_limit (host->store_monitor, 0);
  g_signal_connect_swapped (host->store_monitor, "changed", G_CALLBACK (request_pass), host);
  return TRUE;
}

static void
follow_outlook (RkHost *host)
{
  rk_watch_set_paths (host->transcripts, host->outlook.transcripts);
  rk_deadline_set (host->deadline, host->outlook.next_at);
}

static void
pass_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  RkHost *host = data;
  GError *error = NULL;

  rk_outlook_clear (&host->outlook);
  stamp_tick (host->engine);
  if (!rk_dispatch (host->engine, &host->outlook, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  /* A machine that was woken for a job would otherwise doze off again before it starts. */
  if (!host->outlook.needs_machine)
    g_clear_pointer (&host->awake, rk_awake_free);
  else if (!host->asked_to_stay_awake)
    host->awake = rk_awake_new ();
  host->asked_to_stay_awake = host->outlook.needs_machine;
  g_task_return_boolean (task, TRUE);
}

static void
pass_done_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  RkHost *host = data;

  host->is_passing = FALSE;
  if (g_task_propagate_boolean (G_TASK (result), &error))
    follow_outlook (host);
  else
    rk_deadline_set (host->deadline, rk_time_now () + RETRY_AFTER_ERROR);

  if (!host->is_closing)
    host->func (error == NULL ? &host->outlook : NULL, error, host->data);
  if (host->wants_pass)
    request_pass (host);
}

static void
request_pass (gpointer data)
{
  RkHost *host = data;
  g_autoptr (GTask) task = NULL;

  host->wants_pass = host->is_passing;
  if (host->is_passing || host->is_closing)
    return;

  host->is_passing = TRUE;
  task = g_task_new (NULL, NULL, pass_done_cb, host);
  g_task_set_task_data (task, host, NULL);
  g_task_run_in_thread (task, pass_thread);
}

static void
tick_passed_cb (const RkOutlook *outlook, const GError *error, gpointer data)
{
  Tick *tick = data;

  if (error != NULL && tick->error == NULL)
    tick->error = g_error_copy (error);
  tick->is_over = outlook == NULL || !outlook->is_soon;
}

static gboolean
stay (RkEngine *engine, GError **error)
{
  Tick tick = { 0 };
  RkHost *host = rk_host_new (engine->home, tick_passed_cb, &tick, &tick.error);

  while (host != NULL && !tick.is_over)
    g_main_context_iteration (NULL, TRUE);
  g_clear_pointer (&host, rk_host_free);
  if (tick.error != NULL)
    g_propagate_error (error, tick.error);
  return tick.error == NULL;
}

/* `serve` has the user's whole environment, which a scheduler's tick may lack. But it may also
 * have been suspended, and then its passes have stopped. */
static gboolean
serve_is_in_charge (RkEngine *engine)
{
  g_autoptr (RkView) view =
      rk_host_is_serving (engine) ? rk_engine_view (engine, 0, 0, NULL) : NULL;

  return view != NULL
         && (rk_time_earlier (view->plan->due_at, view->plan->chore_at) != view->state->now
             || view->state->now - rk_host_get_last_tick (engine) < SERVE_PATIENCE);
}

static gboolean
end_serving_cb (gpointer is_over)
{
  *(gboolean *) is_over = TRUE;
  return G_SOURCE_CONTINUE;
}

RkHost *
rk_host_new (const char *home, RkHostFunc func, gpointer data, GError **error)
{
  RkEngine *engine = rk_engine_open (home, error);
  g_autoptr (RkHost) host = NULL;

  if (engine == NULL)
    return NULL;
  host = g_new0 (RkHost, 1);
  host->engine = engine;
  host->func = func;
  host->data = data;
  host->deadline = rk_deadline_new (request_pass, host);
  host->transcripts = rk_watch_new (G_FILE_TYPE_REGULAR, TRANSCRIPT_SETTLE_MS, request_pass, host);
  if (!monitor_store (host, error))
    return NULL;

  request_pass (host);
  return g_steal_pointer (&host);
}

void
rk_host_free (RkHost *host)
{
  host->is_closing = TRUE;
  while (host->is_passing)
    g_main_context_iteration (NULL, TRUE);

  if (host->store_monitor != NULL)
    g_file_monitor_cancel (host->store_monitor);
  g_clear_object (&host->store_monitor);
  g_clear_pointer (&host->awake, rk_awake_free);
  rk_watch_free (host->transcripts);
  rk_deadline_free (host->deadline);
  rk_outlook_clear (&host->outlook);
  rk_engine_close (host->engine);
  g_free (host);
}

gboolean
rk_host_tick (RkEngine *engine, GError **error)
{
  g_autofree char *lock_path = rk_engine_get_lock_path (engine, "tick");

  if (serve_is_in_charge (engine))
    return TRUE;
  stamp_tick (engine);

  /* Only one tick stays. It makes its last pass after letting go of the lock, so that work which
   * came in meanwhile, and found a host alive, is not left waiting. */
  for (;;)
    {
      g_auto (RkOutlook) outlook = { 0 };
      g_autoptr (RkLock) lock = NULL;

      if (!rk_dispatch (engine, &outlook, error))
        return FALSE;
      if (outlook.is_soon)
        lock = rk_lock_take (lock_path, RK_LOCK_TRY, NULL);
      if (lock == NULL)
        return TRUE;
      if (!stay (engine, error))
        return FALSE;
    }
}

gboolean
rk_host_serve (RkEngine *engine, RkHostFunc func, gpointer data, GError **error)
{
  static gboolean is_over;
  g_autofree char *lock_path = rk_engine_get_lock_path (engine, "serve");
  RkLock *lock = rk_lock_take (lock_path, RK_LOCK_SHARED, error);
  RkHost *host = lock != NULL ? rk_host_new (engine->home, func, data, error) : NULL;

  rk_process_on_ending (end_serving_cb, &is_over);
  while (host != NULL && !is_over)
    g_main_context_iteration (NULL, TRUE);
  g_clear_pointer (&host, rk_host_free);
  g_clear_pointer (&lock, rk_lock_release);

  /* What is due soon now needs a tick. */
  return is_over && rk_dispatch_sync (engine, error);
}

gboolean
rk_host_is_serving (RkEngine *engine)
{
  return is_locked (engine, "serve");
}

RkLock *
rk_host_mark_window (RkEngine *engine, GError **error)
{
  g_autofree char *path = rk_engine_get_lock_path (engine, "window");

  return rk_lock_take (path, RK_LOCK_SHARED, error);
}

gboolean
rk_host_has_window (RkEngine *engine)
{
  return is_locked (engine, "window");
}

gboolean
rk_host_is_alive (RkEngine *engine)
{
  return rk_host_is_serving (engine) || rk_host_has_window (engine) || is_locked (engine, "tick");
}

RkTime
rk_host_get_last_tick (RkEngine *engine)
{
  g_autofree char *path = rk_engine_get_path (engine, TICK_STAMP);
  GStatBuf status;

  return g_stat (path, &status) == 0 ? status.st_mtime : 0;
}
