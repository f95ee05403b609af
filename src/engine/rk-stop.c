#include "engine/rk-stop.h"

#include "agents/rk-program.h"
#include "core/rk-error.h"
#include "core/rk-interface.h"
#include "engine/rk-alarm.h"
#include "engine/rk-desktop.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-host.h"
#include "engine/rk-index.h"
#include "engine/rk-install.h"
#include "engine/rk-recall.h"
#include "engine/rk-receipt.h"
#include "engine/rk-recovery.h"
#include "engine/rk-review.h"
#include "platform/rk-notify.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define STOP_PATIENCE (45 * G_TIME_SPAN_SECOND)
#define POLL_INTERVAL (25 * G_TIME_SPAN_MILLISECOND)
#define HISTORY_SEARCHED 100

/* Sets @is_running if any of the jobs still is. */
static gboolean
request_stop (RkEngine *engine, const char *const *ids, RkReason reason, gboolean *is_running,
              GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);

  *is_running = FALSE;
  for (; state != NULL && *ids != NULL; ids++)
    {
      RkJob *job = rk_state_find_job (state, *ids);

      if (job == NULL)
        continue;
      *is_running |= job->state == RK_JOB_RUNNING;
      if (job->state == RK_JOB_RUNNING)
        job->stop = reason;
      else
        rk_engine_give_reason (engine, job, reason, NULL, 0);
      rk_store_save_job (engine->store, job);
    }
  return state != NULL && rk_store_commit (transaction, error);
}

static gboolean
take_back_prompts (RkEngine *engine, const char *const *ids, GError **error)
{
  while (*ids != NULL && rk_recall_idle_prompt (engine, *ids, error))
    ids++;
  return *ids == NULL;
}

static gboolean
stop (RkEngine *engine, const char *const *ids, RkReason reason, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + STOP_PATIENCE;
  gboolean is_running;

  while (request_stop (engine, ids, reason, &is_running, error)
         && rk_recovery_settle (engine, error))
    {
      if (!is_running)
        return take_back_prompts (engine, ids, error) && rk_dispatch_sync (engine, error);
      if (g_get_monotonic_time () > deadline)
        return rk_fail (error, _ ("The run has been told to stop, but has not stopped yet."));
      g_usleep (POLL_INTERVAL);
    }
  return FALSE;
}

/* Those that would carry on with the task that the user is about to take into their own hands. */
static GStrv
list_rivals (const RkState *state, const RkJob *job)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();

  for (guint i = 0; i < state->jobs->len; i++)
    {
      const RkJob *other = state->jobs->pdata[i];

      if (g_strcmp0 (other->session, job->session) == 0
          && (other->state == RK_JOB_RUNNING || rk_job_continues (other)))
        g_strv_builder_add (ids, other->id);
    }
  return g_strv_builder_end (ids);
}

static gboolean
would_fork (const RkSession *session)
{
  return rk_session_is_open (session) && !session->client.is_shared;
}

/* Our own headless run is the one client that a takeover may stop. */
static gboolean
may_stop_client (const RkSession *session)
{
  return !would_fork (session) || session->client.state == RK_CLIENT_BATCH;
}

static gboolean
check_takeover (const RkJob *job, const RkProgram *program, const RkSession *session,
                gboolean is_held, GError **error)
{
  if (program == NULL)
    rk_fail (error, "%s",
             rk_interface_pick (
                 _ ("The agent’s program cannot be found. “rekindle doctor” has the cure."),
                 _ ("The agent’s program cannot be found. The check-up has the cure.")));
  else if (session == NULL || session->folder == NULL)
    rk_fail (error, _ ("Job %s has no session to open."), job->id);
  else if (is_held)
    rk_fail (error, _ ("That session is open already, and a second client would fork it. Go on "
                       "where it is open."));
  else
    return TRUE;
  return FALSE;
}

static gboolean
is_ours (const char *name)
{
  static const char *const patterns[] = {
    "rekindle.db",    "rekindle.db-wal", "rekindle.db-shm", "changed",         "ticked",
    "empty",          "alarm.lock",      "tick.lock",       "serve.lock",      "window.lock",
    "run-*.lock",     "run-*.unsent",    "audit-*.jsonl",   "audit-*.jsonl.1", RK_RECEIPT_PATTERN,
    RK_INDEX_PATTERN, RK_DESKTOP_FILE,   "announce.lock",   "push.lock",       NULL
  };

  for (const char *const *pattern = patterns; *pattern != NULL; pattern++)
    if (g_pattern_match_simple (*pattern, name))
      return TRUE;
  return FALSE;
}

/* The home may be a folder that the user keeps other things in. */
static gboolean
delete_data (const char *home, GError **error)
{
  g_autoptr (GDir) files = g_dir_open (home, 0, NULL);

  for (const char *name; files != NULL && (name = g_dir_read_name (files)) != NULL;)
    {
      g_autofree char *path = g_build_filename (home, name, NULL);

      if (is_ours (name) && g_remove (path) != 0 && errno != ENOENT && errno != ENOTEMPTY)
        return rk_fail (error, _ ("%1$s cannot be deleted: %2$s."), path, g_strerror (errno));
    }
  g_rmdir (home);
  return TRUE;
}

static gboolean
cancel_everything (RkEngine *engine, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gint64 deadline = g_get_monotonic_time () + STOP_PATIENCE;
  g_auto (GStrv) ids = NULL;

  if (state == NULL)
    return TRUE;
  for (guint i = 0; i < state->jobs->len; i++)
    g_strv_builder_add (builder, ((RkJob *) state->jobs->pdata[i])->id);
  ids = g_strv_builder_end (builder);
  if (!rk_stop_cancel (engine, (const char *const *) ids, error))
    return FALSE;

  while (rk_host_is_alive (engine) && g_get_monotonic_time () < deadline)
    g_usleep (POLL_INTERVAL);
  return TRUE;
}

gboolean
rk_stop_cancel (RkEngine *engine, const char *const *ids, GError **error)
{
  return stop (engine, ids, RK_REASON_CANCELLED, error);
}

RkJob *
rk_stop_find_latest (RkEngine *engine, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  GPtrArray *history =
      state != NULL ? rk_store_load_history (engine->store, HISTORY_SEARCHED, error) : NULL;
  const RkJob *latest = NULL;
  guint index = 0;

  if (history == NULL)
    return NULL;
  g_ptr_array_extend_and_steal (state->jobs, history);
  for (guint i = 0; i < state->jobs->len; i++)
    {
      const RkJob *job = state->jobs->pdata[i];
      int running_first =
          latest != NULL ? (job->state == RK_JOB_RUNNING) - (latest->state == RK_JOB_RUNNING) : 1;

      if (job->session != NULL
          && (running_first > 0 || (running_first == 0 && job->started_at > latest->started_at)))
        {
          latest = job;
          index = i;
        }
    }

  if (latest != NULL)
    return g_ptr_array_steal_index (state->jobs, index);
  rk_fail (error, _ ("There is no job with a session to take over."));
  return NULL;
}

RkTakeover *
rk_stop_take_over (RkEngine *engine, const RkJob *job, GError **error)
{
  gboolean may_go_on =
      job->session == NULL || rk_review_reserve_session (engine, job->session, error);
  g_autoptr (RkState) state = may_go_on ? rk_engine_load (engine, error) : NULL;
  const RkAccount *account = state != NULL ? rk_state_find_account (state, job->account) : NULL;
  g_auto (GStrv) environment = g_get_environ ();
  g_autoptr (RkProgram) program =
      account != NULL ? rk_program_find (account, &state->settings, environment) : NULL;
  g_autoptr (RkSession) session = NULL;
  g_auto (GStrv) rivals = NULL;
  RkTakeover *takeover;

  if (state == NULL)
    return NULL;
  if (program != NULL && job->session != NULL)
    session = program->agent->read_session (account, job->session, job->transcript);

  if (session != NULL && may_stop_client (session))
    {
      rivals = list_rivals (state, job);
      if (!stop (engine, (const char *const *) rivals, RK_REASON_TAKEN_OVER, error))
        return NULL;
      rk_session_free (session);
      session = program->agent->read_session (account, job->session, job->transcript);
    }

  if (!check_takeover (job, program, session, session != NULL && would_fork (session), error))
    return NULL;
  takeover = g_new0 (RkTakeover, 1);
  takeover->command =
      program->agent->get_interactive_command (program, &(RkRun){ .session = session->id,
                                                                  .known = session,
                                                                  .model = session->model,
                                                                  .effort = session->effort,
                                                                  .mode = session->mode });
  takeover->environment = g_steal_pointer (&program->environment);
  takeover->folder = g_strdup (session->folder);
  return takeover;
}

gboolean
rk_stop_can_take_over (RkEngine *engine, const RkJob *job, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  const RkAccount *account = state != NULL ? rk_state_find_account (state, job->account) : NULL;
  g_auto (GStrv) environment = g_get_environ ();
  g_autoptr (RkProgram) program =
      account != NULL ? rk_program_find (account, &state->settings, environment) : NULL;
  g_autoptr (RkSession) session =
      program != NULL && job->session != NULL
          ? program->agent->read_session (account, job->session, job->transcript)
          : NULL;

  return state != NULL
         && check_takeover (job, program, session, session != NULL && !may_stop_client (session),
                            error);
}

void
rk_takeover_free (RkTakeover *takeover)
{
  g_strfreev (takeover->command);
  g_strfreev (takeover->environment);
  g_free (takeover->folder);
  g_free (takeover);
}

gboolean
rk_stop_uninstall (const char *home, gboolean purge, GPtrArray *report, GError **error)
{
  g_autoptr (RkEngine) engine =
      g_file_test (home, G_FILE_TEST_IS_DIR) ? rk_engine_open (home, NULL) : NULL;

  if (purge && engine != NULL && rk_host_is_serving (engine))
    return rk_fail (error, _ ("“rekindle serve” is running. Stop it first."));
  if (purge && engine != NULL && rk_host_has_window (engine))
    return rk_fail (error, _ ("Rekindle’s window is open. Close it first."));
  /* The hooks go first, since they could set the alarm again. It goes even if they cannot. */
  if (!rk_install_remove_all (engine, home, report, error))
    {
      rk_alarm_remove (engine, home, NULL);
      return FALSE;
    }
  if (!rk_alarm_remove (engine, home, error))
    return FALSE;
  rk_notify_uninstall ();
  if (!purge)
    return TRUE;

  if (engine != NULL && !cancel_everything (engine, error))
    return FALSE;
  g_clear_pointer (&engine, rk_engine_close);
  return delete_data (home, error);
}
