#include "engine/rk-rehearsal.h"

#include "agents/rk-program.h"
#include "agents/rk-stand-in.h"
#include "core/rk-error.h"
#include "engine/rk-accounts.h"
#include "engine/rk-configure.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-queue.h"
#include "engine/rk-sessions.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define ACCOUNT "rehearsal"
#define LIMIT_SECONDS 3
#define PATIENCE_SECONDS 30
#define PASS_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

struct RkRehearsal
{
  const RkAgent *agent;
  RkRehearsalFunc func;
  gpointer data;
  RkEngine *engine;
  char *home;
  char *project;
  RkTime reset;
  int pause;
  GCancellable *cancellable;
};

G_GNUC_PRINTF (3, 4)
static void
narrate (RkRehearsal *self, const char *stage, const char *format, ...)
{
  g_autofree char *sentence = NULL;
  va_list arguments;

  va_start (arguments, format);
  sentence = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  self->func (stage, sentence, self->data);
}

static void
delete_tree (const char *root)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (paths, g_strdup (root));
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (GDir) files = g_file_test (paths->pdata[i], G_FILE_TEST_IS_SYMLINK)
                                   ? NULL
                                   : g_dir_open (paths->pdata[i], 0, NULL);

      for (const char *name; files != NULL && (name = g_dir_read_name (files)) != NULL;)
        g_ptr_array_add (paths, g_build_filename (paths->pdata[i], name, NULL));
    }
  for (guint i = paths->len; i-- > 0;)
    g_remove (paths->pdata[i]);
}

static gboolean
go_on_cb (gpointer data)
{
  return TRUE;
}

static gboolean
ignore_quota_cb (const RkQuota *report, gboolean is_billed, gpointer data)
{
  return TRUE;
}

static gboolean
set_stage (RkRehearsal *self, const char *home, GError **error)
{
  g_autofree char *config = g_build_filename (home, "agent", NULL);
  g_autofree char *path_key = g_strconcat (self->agent->name, ".path", NULL);
  RkSetting path;

  self->project = g_build_filename (home, "project", NULL);
  g_mkdir (self->project, 0700);
  g_mkdir (config, 0700);
  self->engine = rk_engine_open (home, error);

  return self->engine != NULL
         && rk_accounts_add (self->engine, ACCOUNT, self->agent->name, config, error)
         && rk_configure (self->engine, RK_SETTING_SCHEDULER, "none", error)
         && rk_setting_find (path_key, &path, error)
         && rk_configure (self->engine, path, self->engine->program, error);
}

static RkSession *
meet_limit (RkRehearsal *self, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (self->engine, error);
  g_auto (GStrv) environment = g_get_environ ();
  g_autofree char *id = g_uuid_string_random ();
  g_autoptr (RkProgram) program = NULL;
  g_auto (RkOutcome) outcome = { 0 };
  RkRun run = { .session = id,
                .folder = self->project,
                .mode = self->agent->modes[0],
                .prompt = _ ("Rehearsal: make the tests pass"),
                .on_quota = ignore_quota_cb,
                .on_pulse = go_on_cb };

  self->reset = rk_time_now () + LIMIT_SECONDS + 2 * self->pause;
  if (state == NULL
      || !rk_stand_in_stage_limit (((RkAccount *) state->accounts->pdata[0])->folder, self->reset,
                                   error))
    return NULL;
  program = rk_program_find (state->accounts->pdata[0], &state->settings, environment);
  self->agent->run (program, &run, &outcome);
  narrate (self, "limit", _ ("A stand-in for %1$s is stopped in mid-task: “%2$s”"),
           self->agent->title, outcome.error != NULL ? outcome.error : "");
  return rk_sessions_find (state, &(RkChoice){ 0 }, outcome.session != NULL ? outcome.session : id,
                           error);
}

static gboolean
linger (RkRehearsal *self, GError **error)
{
  for (gint64 left = self->pause * G_TIME_SPAN_SECOND;
       left > 0 && !g_cancellable_is_cancelled (self->cancellable); left -= PASS_INTERVAL)
    g_usleep (PASS_INTERVAL);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

/* Takes over @id, and hosts the engine until that job is done. */
static RkJob *
await (RkRehearsal *self, char *id, GError **error)
{
  RkTime deadline = MAX (rk_time_now (), self->reset) + PATIENCE_SECONDS;
  g_autofree char *job_id = id;
  g_autofree char *reason = NULL;
  g_autoptr (RkJob) job = NULL;

  while (job_id != NULL && (job = rk_store_find_job (self->engine->store, job_id, error)) != NULL
         && rk_job_is_active (job) && rk_time_now () < deadline)
    {
      g_auto (RkOutlook) outlook = { 0 };

      g_clear_pointer (&job, rk_job_free);
      if (g_cancellable_set_error_if_cancelled (self->cancellable, error)
          || !rk_dispatch (self->engine, &outlook, error))
        return NULL;
      g_usleep (PASS_INTERVAL);
    }
  if (job == NULL || job->state == RK_JOB_DONE)
    return g_steal_pointer (&job);

  reason = rk_reason_describe (job->reason, job->detail);
  rk_fail (error, _ ("The rehearsal did not get to its end. %s"), reason);
  return NULL;
}

static gboolean
play_resume (RkRehearsal *self, GError **error)
{
  g_autoptr (RkSession) session = meet_limit (self, error);
  char *id = session != NULL && linger (self, error)
                 ? rk_queue_resume (self->engine, session, &(RkTerms){ 0 }, error)
                 : NULL;
  g_autofree char *when = rk_time_format_distance (self->reset, rk_time_now ());
  g_autoptr (RkJob) resume = NULL;

  if (id == NULL)
    return FALSE;
  /* Translators: the placeholder is a time such as "in 3 s". */
  narrate (self, "wait", _ ("A resume is queued, and waits for the reset %s."), when);

  resume = await (self, id, error);
  if (resume != NULL)
    narrate (self, "resume",
             _ ("The same session went on %1$d s after the reset, and replied: “%2$s”"),
             (int) (resume->started_at - self->reset), resume->reply);
  return resume != NULL;
}

static gboolean
play_preheat (RkRehearsal *self, GError **error)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
  g_autoptr (RkJob) ping =
      await (self, rk_queue_ping (self->engine, ACCOUNT, rk_time_now (), error), error);
  g_autofree char *window_end = NULL;

  if (ping == NULL)
    return FALSE;
  window_end = rk_time_format_full (ping->window_ends_at, rk_time_now (), zone);
  narrate (self, "preheat", _ ("One tiny request opened the next window, which resets at %s."),
           window_end);
  return TRUE;
}

RkRehearsal *
rk_rehearsal_new (const RkAgent *agent, GError **error)
{
  g_autoptr (RkRehearsal) self = g_new0 (RkRehearsal, 1);

  self->agent = agent;
  self->home = g_dir_make_tmp ("rekindle-rehearsal-XXXXXX", error);
  return self->home != NULL && set_stage (self, self->home, error) ? g_steal_pointer (&self) : NULL;
}

void
rk_rehearsal_free (RkRehearsal *self)
{
  g_clear_pointer (&self->engine, rk_engine_close);
  if (self->home != NULL)
    delete_tree (self->home);
  g_free (self->home);
  g_free (self->project);
  g_free (self);
}

const char *
rk_rehearsal_get_home (RkRehearsal *self)
{
  return self->home;
}

gboolean
rk_rehearsal_play (RkRehearsal *self, int pause_seconds, RkRehearsalFunc func, gpointer data,
                   GCancellable *cancellable, GError **error)
{
  self->pause = pause_seconds;
  self->func = func;
  self->data = data;
  self->cancellable = cancellable;
  return play_resume (self, error) && linger (self, error) && play_preheat (self, error);
}
