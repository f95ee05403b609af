#include "engine/rk-rehearsal.h"

#include "agents/rk-program.h"
#include "core/rk-error.h"
#include "engine/rk-accounts.h"
#include "engine/rk-configure.h"
#include "engine/rk-host.h"
#include "engine/rk-queue.h"
#include "engine/rk-sessions.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define ACCOUNT "rehearsal"
#define LIMIT_SECONDS 3
#define PATIENCE_SECONDS 30

typedef struct
{
  const RkAgent *agent;
  RkRehearsalFunc func;
  gpointer data;
  RkEngine *engine;
  char *project;
  RkTime reset;
  gboolean is_out_of_time;
} Rehearsal;

G_GNUC_PRINTF (3, 4)
static void
narrate (Rehearsal *self, const char *stage, const char *format, ...)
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

/* Each pass wakes the main loop, which is all that await() needs. */
static void
passed_cb (const RkOutlook *outlook, const GError *error, gpointer data)
{
}

static gboolean
time_out_cb (gpointer data)
{
  ((Rehearsal *) data)->is_out_of_time = TRUE;
  return G_SOURCE_CONTINUE;
}

static gboolean
set_stage (Rehearsal *self, const char *home, GError **error)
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
meet_limit (Rehearsal *self, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (self->engine, error);
  g_auto (GStrv) environment = g_get_environ ();
  g_autofree char *id = g_uuid_string_random ();
  g_autoptr (RkProgram) program = NULL;
  g_auto (RkOutcome) outcome = { 0 };
  RkRun run = { .session = id,
                .is_new = TRUE,
                .folder = self->project,
                .mode = self->agent->modes[0],
                .prompt = _ ("Rehearsal: make the tests pass"),
                .on_quota = ignore_quota_cb,
                .on_pulse = go_on_cb };

  self->reset = rk_time_now () + LIMIT_SECONDS;
  if (state == NULL || !self->agent->stage_limit (state->accounts->pdata[0], self->reset, error))
    return NULL;
  program = rk_program_find (state->accounts->pdata[0], &state->settings, environment);
  self->agent->run (program, &run, &outcome);
  narrate (self, "limit", _ ("A stand-in for %1$s is stopped in mid-task: “%2$s”"),
           self->agent->title, outcome.error != NULL ? outcome.error : "");
  return rk_sessions_find (state, &(RkChoice){ 0 }, id, error);
}

/* Takes over @id, and returns the job once it is done. */
static RkJob *
await (Rehearsal *self, char *id, GError **error)
{
  g_autofree char *job_id = id;
  g_autofree char *reason = NULL;
  g_autoptr (RkJob) job = NULL;

  while (job_id != NULL && (job = rk_store_find_job (self->engine->store, job_id, error)) != NULL
         && rk_job_is_active (job) && !self->is_out_of_time)
    {
      g_clear_pointer (&job, rk_job_free);
      g_main_context_iteration (NULL, TRUE);
    }
  if (job == NULL || job->state == RK_JOB_DONE)
    return g_steal_pointer (&job);

  reason = rk_reason_describe (job->reason, job->detail);
  rk_fail (error, _ ("The rehearsal did not get to its end. %s"), reason);
  return NULL;
}

static gboolean
play (Rehearsal *self, GError **error)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
  g_autoptr (RkHost) host = rk_host_new (self->engine->home, passed_cb, NULL, error);
  g_autoptr (RkSession) session = host != NULL ? meet_limit (self, error) : NULL;
  char *id =
      session != NULL ? rk_queue_resume (self->engine, session, &(RkTerms){ 0 }, error) : NULL;
  g_autofree char *when = rk_time_format_distance (self->reset, rk_time_now ());
  g_autofree char *window_end = NULL;
  g_autoptr (RkJob) resume = NULL;
  g_autoptr (RkJob) ping = NULL;

  if (id == NULL)
    return FALSE;
  /* Translators: the placeholder is a time such as "in 3 s". */
  narrate (self, "wait", _ ("A resume is queued, and waits for the reset %s."), when);

  resume = await (self, id, error);
  if (resume == NULL)
    return FALSE;
  narrate (self, "resume",
           _ ("The same session went on %1$d s after the reset, and replied: “%2$s”"),
           (int) (resume->started_at - self->reset), resume->reply);

  ping = await (self, rk_queue_ping (self->engine, ACCOUNT, rk_time_now (), error), error);
  if (ping == NULL)
    return FALSE;
  window_end = rk_time_format_full (ping->window_ends_at, rk_time_now (), zone);
  narrate (self, "preheat", _ ("One tiny request opened the next window, which resets at %s."),
           window_end);
  return TRUE;
}

gboolean
rk_rehearse (const RkAgent *agent, RkRehearsalFunc func, gpointer data, GError **error)
{
  g_autofree char *home = g_dir_make_tmp ("rekindle-rehearsal-XXXXXX", error);
  Rehearsal self = { .agent = agent, .func = func, .data = data };
  guint timeout = g_timeout_add_seconds (PATIENCE_SECONDS, time_out_cb, &self);
  gboolean succeeded = home != NULL && set_stage (&self, home, error) && play (&self, error);

  g_source_remove (timeout);
  g_clear_pointer (&self.engine, rk_engine_close);
  g_free (self.project);
  if (home != NULL)
    delete_tree (home);
  return succeeded;
}
