#include "engine/rk-recovery.h"

#include "core/rk-error.h"
#include "engine/rk-recall.h"
#include "engine/rk-settle.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define RUNNER_START_PATIENCE 20
#define LOCK "lock"
#define HELD_PROMPT "unsent"

static char *
get_path (RkEngine *engine, const char *run, const char *extension)
{
  g_autofree char *name = g_strconcat ("run-", run, ".", extension, NULL);

  return rk_engine_get_path (engine, name);
}

/* Sleep makes it later, and so seem another boot. */
static gint64
get_boot_time (void)
{
  return g_get_real_time () - g_get_monotonic_time ();
}

/* A power cut can bring back a file that was deleted, so one from another boot shows nothing. */
static gboolean
was_prompt_held (RkEngine *engine, const char *run)
{
  g_autofree char *path = get_path (engine, run, HELD_PROMPT);
  g_autofree char *text = NULL;
  gint64 now = get_boot_time ();

  return g_file_get_contents (path, &text, NULL, NULL)
         && g_ascii_string_to_signed (text, 10, now - G_USEC_PER_SEC, now + G_USEC_PER_SEC, NULL,
                                      NULL);
}

/* Whether the transcript is sure to show a prompt that went out, since what the agent printed died
 * with the runner. A new session's id may have too, and a power cut can lose any file's end. */
static gboolean
would_be_recorded (const RkAccount *account, const RkJob *job, const RkOutcome *outcome)
{
  return rk_agent_of (account)->records_first && job->route != RK_ROUTE_SHARED
         && job->transcript != NULL && outcome->length >= job->sent_offset
         && job->sent_at > get_boot_time ();
}

static void
settle_from_transcript (RkEngine *engine, RkState *state, RkJob *job)
{
  const RkAccount *account = rk_state_find_account (state, job->account);
  g_auto (RkOutcome) outcome = { 0 };

  rk_settle_trace (account, job, &outcome);
  /* The runner's death interrupted the agent, and that may be recorded as the user's doing. */
  if (outcome.ending == RK_ENDING_USER && !outcome.prompted)
    outcome.ending = RK_ENDING_CUT_OFF;
  outcome.replied |= job->reason == RK_REASON_WORKING;
  outcome.has_begun = !would_be_recorded (account, job, &outcome);
  rk_settle (engine, state, job, &(RkAttempt){ .outcome = &outcome });
}

/* The job as it is now, in a new @state. NULL if its run has ended since it was seen. */
static RkJob *
reload (RkEngine *engine, const RkJob *seen, RkState **state, GError **error)
{
  RkJob *job;

  g_clear_pointer (state, rk_state_free);
  *state = rk_engine_load (engine, error);
  job = *state != NULL ? rk_state_find_job (*state, seen->id) : NULL;
  if (job == NULL || g_strcmp0 (job->run, seen->run) != 0)
    return NULL;
  if (was_prompt_held (engine, job->run))
    g_clear_pointer (&job->sent_text, g_free);
  return job;
}

static gboolean
settle_dead_run (RkEngine *engine, const RkJob *seen, GError **error)
{
  g_autoptr (RkTransaction) transaction = NULL;
  g_autoptr (RkState) state = NULL;
  /* A runner that has ended in good order may have left a server behind on purpose. */
  RkJob *job = reload (engine, seen, &state, error);

  if (job == NULL)
    return state != NULL;
  rk_recall_work (rk_state_find_account (state, job->account), job);
  rk_recall_shared_turn (engine, rk_state_find_account (state, job->account), job);

  transaction = rk_store_begin (engine->store);
  job = reload (engine, seen, &state, error);
  if (job == NULL)
    return state != NULL;
  if (job->sent_text == NULL)
    rk_settle_unsent (engine, state, job, RK_REASON_INTERRUPTED, NULL);
  /* The client carries on without us, and reviews follow it from here. */
  else if (job->route == RK_ROUTE_INBOX)
    rk_settle_unsent (engine, state, job, RK_REASON_NONE, NULL);
  else
    settle_from_transcript (engine, state, job);
  rk_store_save_job (engine->store, job);
  rk_store_save_account (engine->store, rk_state_find_account (state, job->account));
  return rk_store_commit (transaction, error);
}

/* The lock's file stays until the end, so that a runner which is only late cannot make another. */
static gboolean
settle_if_abandoned (RkEngine *engine, const RkJob *seen, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (RkLock) lock = rk_recovery_begin_run (engine, seen->run, &failure);

  if (lock == NULL && failure == NULL)
    return TRUE;
  if (!settle_dead_run (engine, seen, error))
    return FALSE;
  rk_recovery_end_run (engine, seen->run);
  return TRUE;
}

RkLock *
rk_recovery_begin_run (RkEngine *engine, const char *run, GError **error)
{
  g_autofree char *path = get_path (engine, run, LOCK);

  return rk_lock_take (path, RK_LOCK_TRY, error);
}

void
rk_recovery_end_run (RkEngine *engine, const char *run)
{
  g_autofree char *path = get_path (engine, run, LOCK);

  rk_recovery_release_prompt (engine, run, NULL);
  g_unlink (path);
}

/* Only the file's presence proves anything, so a failure to write it does no harm. */
void
rk_recovery_hold_prompt (RkEngine *engine, const char *run)
{
  g_autofree char *path = get_path (engine, run, HELD_PROMPT);
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, get_boot_time ());

  g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

gboolean
rk_recovery_release_prompt (RkEngine *engine, const char *run, GError **error)
{
  g_autofree char *path = get_path (engine, run, HELD_PROMPT);

  return g_unlink (path) == 0 || errno == ENOENT
         || rk_fail (error, _ ("%1$s cannot be deleted: %2$s."), path, g_strerror (errno));
}

gboolean
rk_recovery_is_abandoned (RkEngine *engine, const RkJob *job)
{
  g_autofree char *path = get_path (engine, job->run, LOCK);

  return (job->attached || ABS (rk_time_now () - job->started_at) > RUNNER_START_PATIENCE)
         && !rk_lock_is_held (path);
}

gboolean
rk_recovery_settle (RkEngine *engine, GError **error)
{
  g_autoptr (GPtrArray) running = rk_store_load_running (engine->store, error);

  for (guint i = 0; running != NULL && i < running->len; i++)
    if (rk_recovery_is_abandoned (engine, running->pdata[i])
        && !settle_if_abandoned (engine, running->pdata[i], error))
      return FALSE;
  return running != NULL;
}
