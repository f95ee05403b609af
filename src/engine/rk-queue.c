#include "engine/rk-queue.h"

#include "agents/rk-program.h"
#include "core/rk-error.h"
#include "core/rk-interface.h"
#include "core/rk-text.h"
#include "engine/rk-alarm.h"
#include "engine/rk-desktop.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-look.h"
#include "engine/rk-recall.h"
#include "engine/rk-settle.h"

#include <glib/gi18n.h>

#define MOST_ACTIVE_JOBS 10000

/* A script that queues many jobs in one folder need not ask the agent for each. */
#define LOOK_REUSE 3

static gboolean
has_fresh_look (const RkState *state, const RkAccount *account, const char *folder)
{
  const RkJob *last = state->jobs->len > 0 ? state->jobs->pdata[state->jobs->len - 1] : NULL;

  return last != NULL && folder != NULL && g_strcmp0 (last->folder, folder) == 0
         && last->state == RK_JOB_WAITING && ABS (state->now - account->look_ended_at) < LOOK_REUSE
         && account->problem == RK_REASON_NONE;
}

static gboolean
needs_look (const RkState *state, const RkJob *job, const RkTerms *terms, const char *folder)
{
  const RkAccount *account = rk_state_find_account (state, job->account);

  /* A chat shows that the agent works, and the engine looks before any run. */
  if (terms->is_from_chat && !terms->next_window && account->look == RK_LOOK_READ)
    return FALSE;
  return !has_fresh_look (state, account, folder);
}

/* A desktop starts the window without what a shell's profile adds, so there it only fills gaps. */
static void
capture_environment (RkAccount *account)
{
  g_auto (GStrv) earlier = account->environment;

  account->environment = rk_program_capture_environment (account);
  for (char **kept = earlier;
       rk_interface_is (RK_INTERFACE_WINDOW) && kept != NULL && *kept != NULL; kept++)
    {
      g_auto (GStrv) pair = g_strsplit (*kept, "=", 2);

      account->environment = g_environ_setenv (account->environment, pair[0], pair[1], TRUE);
    }
}

static gboolean
remember (RkEngine *engine, const char *account_name, const RkLimit *limit, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  RkAccount *account = state != NULL ? rk_state_find_account (state, account_name) : NULL;

  if (account == NULL)
    return state != NULL && rk_fail (error, _ ("The account “%s” has been removed."), account_name);
  if (!rk_interface_is (RK_INTERFACE_CHAT) || account->environment == NULL
      || *account->environment == NULL)
    {
      capture_environment (account);
      rk_desktop_remember (engine->home);
    }
  /* The look must know of the reset, so as not to read quota just before it. */
  if (limit != NULL)
    rk_quota_take_limit (&account->quota, limit, RK_SOURCE_TRANSCRIPT);
  rk_store_save_account (engine->store, account);
  return rk_store_commit (transaction, error);
}

static gboolean
insert (RkEngine *engine, RkJob *job, const RkTerms *terms, const char *folder_key, GError **error)
{
  G_GNUC_UNUSED g_autoptr (RkLock) cover = rk_alarm_cover (engine, job->not_before);
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  const RkJob *twin = state != NULL && job->kind == RK_JOB_RESUME
                          ? rk_state_find_resume (state, job->session)
                          : NULL;

  if (state == NULL)
    return FALSE;
  if (twin != NULL)
    {
      rk_text_set (&job->id, twin->id);
      return TRUE;
    }
  if (state->jobs->len >= MOST_ACTIVE_JOBS)
    return rk_fail (error, _ ("The queue is full. Cancel some of its jobs first."));

  if (terms->next_window)
    job->not_before = rk_terms_find_next_window (state, job);
  if (folder_key != NULL)
    rk_job_set_setback (job, RK_REASON_KEY_BILLING, folder_key, state->now,
                        state->now + rk_plan_patience (0));
  rk_store_save_job (engine->store, job);
  rk_engine_log (engine, job, RK_REASON_QUEUED, NULL, 0);
  return rk_store_commit (transaction, error);
}

static char *
queue (RkEngine *engine, const RkState *state, RkJob *job, const RkSession *session,
       const RkTerms *terms, GError **error)
{
  const char *folder =
      job->folder != NULL && g_file_test (job->folder, G_FILE_TEST_IS_DIR) ? job->folder : NULL;
  g_autofree char *folder_key = NULL;
  g_autoptr (GError) failure = NULL;

  if (!rk_terms_apply (state, job, terms, error)
      || !remember (engine, job->account, session != NULL ? &session->limit : NULL, error))
    return NULL;
  if (needs_look (state, job, terms, folder)
      && !rk_look (engine, job->account, folder, &folder_key, error))
    return NULL;
  if (!rk_alarm_choose_scheduler (engine, error) || !insert (engine, job, terms, folder_key, error))
    return NULL;
  if (rk_dispatch_sync (engine, &failure))
    return g_strdup (job->id);
  /* Translators: a job's id, and a sentence that says what went wrong. */
  g_set_error (error, RK_ERROR, RK_ERROR_LATE,
               _ ("Job %1$s is queued, but the alarm may not be set for it. %2$s"), job->id,
               failure->message);
  return NULL;
}

static gboolean
check_editable (const RkJob *job, const RkTerms *terms, GError **error)
{
  RkTerms untimed = *terms;

  untimed.at = 0;
  if (job->state == RK_JOB_DONE)
    return rk_fail (error, _ ("Job %s is done. Queue a new one instead."), job->id);
  if (job->state == RK_JOB_RUNNING && rk_terms_go_beyond_bounds (terms))
    return rk_fail (
        error,
        _ ("Job %s is running, so only its legs, stop time, hold and reserve can be changed."),
        job->id);
  if (job->state == RK_JOB_RUNNING && job->route == RK_ROUTE_INBOX && terms->until != 0
      && terms->until != RK_NEVER)
    return rk_fail (error, _ ("Job %s runs in an open terminal, where Rekindle cannot stop it."),
                    job->id);
  if (job->kind == RK_JOB_PREHEAT && !rk_terms_are_empty (&untimed))
    return rk_reject (error, _ ("Only the time of a preheat can be changed."));
  if (job->sent_text != NULL && terms->text != NULL && rk_job_is_active (job))
    return rk_fail (error,
                    _ ("The text of job %s has been handed over already. Cancel the job first."),
                    job->id);
  return TRUE;
}

static gboolean
edit (RkEngine *engine, const char *id, const RkTerms *terms, GError **error)
{
  G_GNUC_UNUSED g_autoptr (RkLock) cover = rk_alarm_cover (engine, 0);
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (RkJob) job = state != NULL ? rk_store_find_job (engine->store, id, error) : NULL;

  if (job == NULL || !check_editable (job, terms, error)
      || !rk_terms_apply (state, job, terms, error))
    return FALSE;
  if (terms->next_window)
    job->not_before = rk_terms_find_next_window (state, job);
  if (terms->paid == RK_WISH_YES || terms->fallback_model != NULL)
    rk_job_set_setback (job, RK_REASON_NONE, NULL, state->now, 0);
  if (terms->text != NULL)
    g_clear_pointer (&job->sent_text, g_free);

  rk_store_save_job (engine->store, job);
  rk_engine_log (engine, job, RK_REASON_EDITED, NULL, 0);
  return rk_store_commit (transaction, error);
}

static gboolean
move (RkEngine *engine, const char *id, int place, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  guint index;

  if (state == NULL)
    return FALSE;
  if (!g_ptr_array_find (state->jobs, rk_state_find_job (state, id), &index))
    return rk_fail (error, _ ("Job %s is no longer in the queue."), id);

  place = CLAMP (place, 1, (int) state->jobs->len);
  g_ptr_array_insert (state->jobs, place - 1, g_ptr_array_steal_index (state->jobs, index));
  for (guint i = 0; i < state->jobs->len; i++)
    {
      ((RkJob *) state->jobs->pdata[i])->position = (int) i + 1;
      rk_store_save_job (engine->store, state->jobs->pdata[i]);
    }
  return rk_store_commit (transaction, error);
}

static void
revive (const RkState *state, RkJob *job)
{
  const RkAccount *account = rk_state_find_account (state, job->account);
  g_autoptr (RkSession) session =
      job->transcript != NULL
          ? rk_agent_of (account)->read_session (account, job->session, job->transcript)
          : NULL;

  /* Whatever has happened in the session since, the user wants this job to go. */
  if (session != NULL)
    job->mark = session->length;
  if (job->legs_used >= job->legs)
    job->legs_used = 0;
  job->position = 0;
  g_clear_pointer (&job->denied, g_free);
}

/* With no readings, only a run can show that credits have been switched off since. */
static void
forget_credits (RkEngine *engine, RkAccount *account)
{
  account->quota.credits = RK_CREDITS_UNKNOWN;
  rk_store_save_account (engine->store, account);
}

static gboolean
retry (RkEngine *engine, const char *id, GError **error)
{
  G_GNUC_UNUSED g_autoptr (RkLock) cover = rk_alarm_cover (engine, 0);
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (RkJob) job = state != NULL ? rk_store_find_job (engine->store, id, error) : NULL;
  g_auto (RkOutcome) outcome = { 0 };

  if (job == NULL)
    return FALSE;
  if (job->state == RK_JOB_RUNNING)
    return rk_fail (error, _ ("Job %s is running already."), job->id);
  if (!check_editable (job, &(RkTerms){ 0 }, error))
    return FALSE;

  /* A hand-over that was taken up after all is not sent again. */
  if (job->sent_text != NULL)
    rk_settle_trace (rk_state_find_account (state, job->account), job, &outcome);
  job->delivered |= outcome.recorded;
  if (!outcome.recorded || !rk_job_is_active (job))
    g_clear_pointer (&job->sent_text, g_free);

  /* An ended job that was given a new time keeps it. */
  if (rk_job_is_active (job) || job->not_before < state->now)
    job->not_before = state->now;
  if (job->reason == RK_REASON_UNREADABLE)
    forget_credits (engine, rk_state_find_account (state, job->account));
  if (!rk_job_is_active (job))
    revive (state, job);
  if (job->origin >= RK_ORIGIN_LIMIT && job->reason == RK_REASON_MOVED_ON)
    job->origin = RK_ORIGIN_USER;
  if (job->until <= state->now)
    job->until = 0;
  if (job->reason == RK_REASON_HELD && job->hold == RK_HOLD_ALWAYS)
    job->hold = RK_HOLD_AUTO;
  rk_job_ask_for_leg (job);
  job->retries = 0;
  job->told = RK_REASON_NONE;
  rk_job_set_setback (job, RK_REASON_NONE, NULL, state->now, 0);
  rk_job_set_reason (job, RK_REASON_NONE, NULL, state->now);
  rk_store_save_job (engine->store, job);
  rk_engine_log (engine, job, RK_REASON_QUEUED, NULL, 0);
  return rk_store_commit (transaction, error);
}

char *
rk_queue_resume (RkEngine *engine, const RkSession *session, const RkTerms *terms, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  const RkJob *twin = state != NULL ? rk_state_find_resume (state, session->id) : NULL;
  g_autoptr (RkJob) job = NULL;
  RkTerms asked = *terms;

  if (state == NULL)
    return NULL;
  asked.asks_for_leg = TRUE;
  if (twin != NULL)
    return rk_queue_prepare_account (engine, twin->account, error)
                   && rk_queue_edit (engine, twin->id, &asked, error)
               ? g_strdup (twin->id)
               : NULL;

  if (session->limit.kind == RK_LIMIT_NONE
      && !(terms->watch
           && (rk_session_is_open (session) || rk_session_is_working (session, state->now))))
    {
      rk_fail (error, "%s",
               terms->watch ? _ (
                   "That session is neither working nor stopped, so there is nothing to watch.")
                            : rk_interface_pick (
                                _ ("That session is not stopped at a limit. Guard it with --watch, "
                                   "or send it a message with “rekindle add”."),
                                _ ("That session is no longer stopped at a limit.")));
      return NULL;
    }

  job = rk_terms_new_job (state, RK_JOB_RESUME, session->account, session, NULL);
  return queue (engine, state, job, session, terms, error);
}

char *
rk_queue_message (RkEngine *engine, const char *account, const RkSession *session,
                  const char *folder, const RkTerms *terms, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (RkJob) job =
      state != NULL ? rk_terms_new_job (state, RK_JOB_MESSAGE, account, session, folder) : NULL;

  return job != NULL ? queue (engine, state, job, session, terms, error) : NULL;
}

char *
rk_queue_ping (RkEngine *engine, const char *account, RkTime at, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (RkJob) job = state != NULL ? rk_job_new (RK_JOB_PREHEAT, account, state->now) : NULL;

  return job != NULL ? queue (engine, state, job, NULL, &(RkTerms){ .at = at }, error) : NULL;
}

gboolean
rk_queue_prepare_account (RkEngine *engine, const char *account, GError **error)
{
  return remember (engine, account, NULL, error) && rk_look (engine, account, NULL, NULL, error)
         && rk_alarm_choose_scheduler (engine, error);
}

gboolean
rk_queue_edit (RkEngine *engine, const char *id, const RkTerms *terms, GError **error)
{
  g_autoptr (RkJob) job = rk_store_find_job (engine->store, id, error);

  return job != NULL && (!terms->next_window || rk_look (engine, job->account, NULL, NULL, error))
         && edit (engine, id, terms, error) && rk_dispatch_sync (engine, error);
}

gboolean
rk_queue_move (RkEngine *engine, const char *id, int place, GError **error)
{
  return move (engine, id, place, error) && rk_dispatch_sync (engine, error);
}

gboolean
rk_queue_retry (RkEngine *engine, const char *id, GError **error)
{
  g_autoptr (RkJob) job = rk_store_find_job (engine->store, id, error);

  return job != NULL && rk_recall_idle_prompt (engine, job->id, error) && retry (engine, id, error)
         && rk_queue_prepare_account (engine, job->account, error)
         && rk_dispatch_sync (engine, error);
}

static gboolean
restore (RkEngine *engine, const char *id, GError **error)
{
  G_GNUC_UNUSED g_autoptr (RkLock) cover = rk_alarm_cover (engine, 0);
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (RkJob) job = state != NULL ? rk_store_find_job (engine->store, id, error) : NULL;

  if (job == NULL)
    return FALSE;
  if (job->reason != RK_REASON_CANCELLED
      || (rk_job_continues (job) && rk_state_find_resume (state, job->session) != NULL))
    return rk_fail (error, _ ("That job has been queued again already."));
  rk_job_set_reason (job, RK_REASON_NONE, NULL, state->now);
  rk_store_save_job (engine->store, job);
  rk_engine_log (engine, job, RK_REASON_QUEUED, NULL, 0);
  return rk_store_commit (transaction, error);
}

gboolean
rk_queue_restore (RkEngine *engine, const char *id, GError **error)
{
  return restore (engine, id, error) && rk_dispatch_sync (engine, error);
}
