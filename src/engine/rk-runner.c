#include "engine/rk-runner.h"

#include "agents/rk-program.h"
#include "core/rk-hold.h"
#include "core/rk-text.h"
#include "engine/rk-commits.h"
#include "engine/rk-look.h"
#include "engine/rk-recall.h"
#include "engine/rk-recovery.h"
#include "engine/rk-relay.h"
#include "engine/rk-review.h"
#include "engine/rk-settle.h"
#include "platform/rk-power.h"
#include "platform/rk-process.h"

#include <glib/gi18n.h>

#define PING_TIMEOUT_SECONDS 120
#define BOUNDS_INTERVAL 10
#define CONFIRM_PATIENCE (30 * G_TIME_SPAN_SECOND)
#define REST_PATIENCE (5 * G_TIME_SPAN_SECOND)
#define FOLLOW_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  RkEngine *engine;
  const char *job_id;
  const char *run;
  GError *error;

  /* As of the last transaction. */
  RkState *state;
  RkJob *job;
  RkAccount *account;

  RkProgram *program;
  RkSession *session;
  RkOutcome outcome;
  RkAttempt attempt;
  RkQuota report; /* what the run has reported and the store does not have yet */
  gboolean has_report;
  RkWindow window; /* the five-hour one, as last known */
  gboolean guards_credits;
  gboolean was_stopped;
  RkTime bounds_checked_at;
  char *model;
} Runner;

/* Opens a transaction with the job as it is now. Fails if the run is no longer ours. */
static gboolean
begin (Runner *self)
{
  RkState *state;
  RkJob *job;

  rk_store_begin (self->engine->store);
  g_clear_error (&self->error);
  state = rk_engine_load (self->engine, &self->error);
  job = state != NULL ? rk_state_find_job (state, self->job_id) : NULL;
  if (job == NULL || g_strcmp0 (job->run, self->run) != 0)
    {
      rk_store_rollback (self->engine->store);
      g_clear_pointer (&state, rk_state_free);
      return FALSE;
    }

  g_clear_pointer (&self->state, rk_state_free);
  self->state = state;
  self->job = job;
  self->account = rk_state_find_account (state, job->account);
  if (self->outcome.session != NULL)
    rk_text_set (&job->session, self->outcome.session);
  if (self->has_report)
    rk_quota_take_report (&self->account->quota, &self->report, state->now);
  return TRUE;
}

static gboolean
commit (Runner *self)
{
  rk_store_save_job (self->engine->store, self->job);
  rk_store_save_account (self->engine->store, self->account);
  if (!rk_store_commit (self->engine->store, &self->error))
    return FALSE;
  self->has_report = FALSE;
  return TRUE;
}

static gboolean
give_back (Runner *self, RkReason setback, const char *detail)
{
  if (begin (self))
    {
      rk_settle_unsent (self->engine, self->state, self->job, setback, detail);
      commit (self);
    }
  return FALSE;
}

static int
get_time_limit (const Runner *self)
{
  if (self->job->kind == RK_JOB_PREHEAT)
    return PING_TIMEOUT_SECONDS;
  return rk_settings_get_number (&self->state->settings, RK_SETTING_LEG_MINUTES) * 60;
}

/* Asks in the job's own folder, because a project's settings can bring in a key. */
static gboolean
check_billing (Runner *self, const char *folder)
{
  g_auto (GStrv) environment = g_get_environ ();
  g_auto (RkInspection) inspection = { 0 };
  g_autofree char *login = rk_agent_get_login_command (self->account);

  environment = g_environ_setenv (environment, RK_RUN_VARIABLE, self->run, TRUE);
  self->program = rk_program_find (self->account, &self->state->settings, environment);
  if (self->program == NULL)
    return give_back (self, RK_REASON_NO_CLI, rk_agent_of (self->account)->name);

  self->program->agent->inspect (self->program, folder, FALSE, &inspection);
  switch (inspection.login)
    {
    case RK_LOGIN_SUBSCRIPTION:
      return TRUE;
    case RK_LOGIN_NONE:
      return give_back (self, RK_REASON_LOGGED_OUT, login);
    case RK_LOGIN_KEY:
      return give_back (self, RK_REASON_KEY_BILLING, inspection.detail);
    case RK_LOGIN_UNKNOWN:
    default:
      rk_recall_work (self->account, self->job);
      return give_back (self, RK_REASON_RETRY, inspection.detail);
    }
}

/* The transcript will show this job's mode, which the session's other jobs were never given. */
static void
shield_other_jobs (Runner *self)
{
  const RkJob *job = self->job;

  if (!rk_agent_is_wider (self->program->agent, rk_job_mode (job), job->session_mode))
    return;
  for (guint i = 0; i < self->state->jobs->len; i++)
    {
      RkJob *other = self->state->jobs->pdata[i];

      if (other->named_mode == NULL && g_strcmp0 (other->session, job->session) == 0)
        {
          other->named_mode = g_strdup (job->session_mode);
          rk_store_save_job (self->engine->store, other);
        }
    }
}

/* What is about to be sent is stored first, so that a crash can be told from a delivery. */
static void
write_intent (Runner *self)
{
  RkJob *job = self->job;
  const RkWindow *window = rk_quota_find (&self->account->quota, RK_LIMIT_FIVE_HOUR, NULL);

  if (window != NULL)
    self->attempt.earlier_reset = window->resets_at;
  if (window != NULL && self->account->look == RK_LOOK_READ)
    self->window = *window;
  if (job->kind != RK_JOB_PREHEAT)
    {
      rk_text_set (&job->sent_text, job->delivered ? rk_settings_get (&self->state->settings,
                                                                      RK_SETTING_CONTINUE_PROMPT)
                                                   : job->text);
      job->sent_offset = self->session != NULL ? self->session->length : 0;
      job->sent_at = g_get_real_time ();
      rk_text_take (&job->base_commit, rk_commits_get_head (job->folder));
      self->model = g_strdup (rk_state_choose_model (self->state, job));
      if (g_strcmp0 (self->model, job->model) != 0)
        rk_engine_log (self->engine, job, RK_REASON_FALLBACK, self->model, 0);
      shield_other_jobs (self);
      rk_recovery_hold_prompt (self->engine, self->run);
    }

  job->watch = FALSE;
  self->guards_credits = rk_state_guards_credits (self->account, job);
  rk_job_set_setback (job, RK_REASON_NONE, NULL, self->state->now, 0);
  rk_engine_give_reason (self->engine, job,
                         job->route == RK_ROUTE_INBOX ? RK_REASON_HANDED_OVER : RK_REASON_SENT,
                         NULL, 0);
}

/* The last look at the session. Returns FALSE, with the job given back, if it cannot go now. */
static gboolean
look_again (Runner *self, gboolean may_close_client)
{
  RkJob *job;
  gboolean is_clear;

  if (!begin (self))
    return FALSE;
  job = self->job;
  g_clear_pointer (&self->session, rk_session_free);
  if (job->kind != RK_JOB_PREHEAT)
    self->session = rk_review_job (self->engine, self->state, job);

  is_clear = rk_job_is_active (job) && job->stop == RK_REASON_NONE
             && job->obstacle == RK_REASON_NONE && job->route <= RK_ROUTE_CLOSE
             && (job->until == 0 || job->until > self->state->now) && !rk_process_is_ending ();
  if (!is_clear)
    rk_settle_unsent (self->engine, self->state, job, RK_REASON_NONE, NULL);
  else if (rk_relay_is_stale (job, self->session, self->state->now))
    {
      rk_settle_unsent (self->engine, self->state, job, RK_REASON_MOVED_ON, NULL);
      job->retry_at = RK_NEVER;
      is_clear = FALSE;
    }
  else if (job->route != RK_ROUTE_CLOSE)
    write_intent (self);
  else if (may_close_client)
    rk_engine_log (self->engine, job, RK_REASON_CLIENT_CLOSED, NULL, 0);
  else
    {
      rk_settle_unsent (self->engine, self->state, job, RK_REASON_RETRY,
                        _ ("the terminal client did not close"));
      is_clear = FALSE;
    }
  return commit (self) && is_clear;
}

static gboolean
prepare (Runner *self)
{
  if (!look_again (self, TRUE))
    return FALSE;
  if (self->job->route != RK_ROUTE_CLOSE)
    return TRUE;
  rk_process_end (self->session->client.pid, self->session->client.identity);
  return look_again (self, FALSE);
}

/* From here on, a kill can leave it in doubt whether the model has got the prompt. */
static gboolean
release_prompt (Runner *self)
{
  g_autoptr (GError) error = NULL;

  return rk_recovery_release_prompt (self->engine, self->run, &error)
         || give_back (self, RK_REASON_RETRY, error->message);
}

/* Use by other sessions in the same minutes cannot be told from the run's own. */
static void
count_use (Runner *self, const RkQuota *quota)
{
  const RkWindow *window = rk_quota_find (quota, RK_LIMIT_FIVE_HOUR, NULL);
  gboolean is_same;

  if (window == NULL || window->resets_at == 0)
    return;
  is_same = ABS (window->resets_at - self->window.resets_at) <= 1;
  if (self->window.kind == RK_LIMIT_FIVE_HOUR)
    self->attempt.quota_used += MAX (0, window->used - (is_same ? self->window.used : 0));
  self->window = *window;
  self->attempt.reset = window->resets_at;
}

static gboolean
quota_reported_cb (const RkQuota *report, gboolean is_billed, gpointer data)
{
  Runner *self = data;
  int ceiling = rk_settings_get_number (&self->state->settings, RK_SETTING_CREDIT_CEILING);

  rk_quota_take_report (&self->report, report, rk_time_now ());
  self->has_report = TRUE;
  self->attempt.was_billed |= is_billed;
  count_use (self, report);

  self->guards_credits |= report->credits == RK_CREDITS_ON && !self->job->allow_paid;
  if (!self->guards_credits || self->job->kind == RK_JOB_PREHEAT)
    return TRUE;

  /* Whatever a run is told about is a window that it draws on. */
  self->attempt.met_ceiling |= is_billed;
  for (guint i = 0; i < report->windows->len; i++)
    self->attempt.met_ceiling |= g_array_index (report->windows, RkWindow, i).used >= ceiling;
  return !self->attempt.met_ceiling;
}

/* The rules and the job's terms may change during a run, so they are read afresh. */
static void
check_bounds (Runner *self)
{
  RkTime now = rk_time_now ();
  gboolean is_time_up = self->job->until > self->bounds_checked_at && self->job->until <= now;
  g_autoptr (RkState) state = NULL;
  const RkJob *job;

  if (!is_time_up && ABS (now - self->bounds_checked_at) < BOUNDS_INTERVAL)
    return;
  self->bounds_checked_at = now;
  state = rk_engine_load (self->engine, NULL);
  job = state != NULL ? rk_state_find_job (state, self->job_id) : NULL;
  if (job != NULL && self->attempt.bound == RK_REASON_NONE)
    self->attempt.bound = rk_hold_check_run (state, job);
}

static gboolean
pulse_cb (gpointer data)
{
  Runner *self = data;
  gboolean is_asking = self->session != NULL && self->session->client.state == RK_CLIENT_ASKING;
  gboolean has_news = self->has_report
                      || (self->outcome.session != NULL
                          && g_strcmp0 (self->outcome.session, self->job->session) != 0)
                      || g_strcmp0 (self->outcome.activity, self->job->activity) != 0
                      || is_asking != (self->job->reason == RK_REASON_RUN_ASKS);

  if (has_news && self->job->kind != RK_JOB_PREHEAT && begin (self))
    {
      rk_text_set (&self->job->activity, self->outcome.activity);
      if (is_asking)
        rk_engine_give_reason (self->engine, self->job, RK_REASON_RUN_ASKS, NULL, 0);
      else if (self->job->reason == RK_REASON_RUN_ASKS)
        rk_job_set_reason (self->job, RK_REASON_WORKING, NULL, self->state->now);
      else if (self->outcome.replied)
        rk_engine_give_reason (self->engine, self->job, RK_REASON_WORKING, NULL, 0);
      commit (self);
    }

  check_bounds (self);
  self->was_stopped = rk_process_is_ending () || self->attempt.bound != RK_REASON_NONE
                      || rk_store_get_stop (self->engine->store, self->job_id) != RK_REASON_NONE;
  return !self->was_stopped;
}

/* The output says more than the transcript, as long as it got to its end. */
static void
add_transcript (Runner *self)
{
  RkOutcome *outcome = &self->outcome;
  g_auto (RkOutcome) recorded = { 0 };

  if (outcome->session != NULL)
    rk_text_set (&self->job->session, outcome->session);
  rk_settle_trace (self->account, self->job, &recorded);
  outcome->has_begun |= outcome->recorded;
  outcome->recorded = recorded.recorded;
  outcome->length = recorded.length;
  outcome->replied |= recorded.replied;
  rk_text_add_items (&outcome->files, recorded.files, "\n");
  if (outcome->ending == RK_ENDING_CUT_OFF && recorded.ending == RK_ENDING_FINISHED
      && !outcome->has_background_work)
    outcome->ending = RK_ENDING_FINISHED;
}

static void
run_headless (Runner *self, const char *folder)
{
  const RkJob *job = self->job;
  /* Copies, because each pulse replaces the job with a fresh one. */
  g_autofree char *session = g_strdup (job->session);
  g_autofree char *effort = g_strdup (job->effort);
  g_autofree char *mode = g_strdup (rk_job_mode (job));
  g_autofree char *prompt = g_strdup (job->sent_text);
  RkRun run = { .session = session,
                .known = self->session,
                .folder = folder,
                .model = self->model,
                .effort = effort,
                .mode = mode,
                .prompt = prompt,
                .timeout_seconds = get_time_limit (self),
                .ceiling = self->guards_credits
                               ? (int) rk_state_ceiling (self->state, self->account, job)
                               : 0,
                .on_quota = quota_reported_cb,
                .on_pulse = pulse_cb,
                .data = self };

  self->program->agent->run (self->program, &run, &self->outcome);

  if (self->outcome.ending == RK_ENDING_CUT_OFF || self->was_stopped || self->attempt.met_ceiling)
    {
      rk_recall_work (self->account, self->job);
      /* A call that was refused has no turn, and the one in its way is somebody else's. */
      if (self->outcome.has_begun || self->outcome.timed_out || self->was_stopped)
        rk_recall_shared_turn (self->engine, self->account, self->job);
    }
  if (self->job->kind != RK_JOB_PREHEAT)
    add_transcript (self);
}

/* Returns whether the client is at rest, or gone. */
static gboolean
read_client (Runner *self)
{
  const RkAgent *agent = self->program->agent;
  RkClientState state;

  g_clear_pointer (&self->session, rk_session_free);
  self->session = agent->read_session (self->account, self->job->session, self->job->transcript);
  state = self->session != NULL ? self->session->client.state : RK_CLIENT_NONE;
  if (self->session == NULL)
    return TRUE;

  /* Once the reply has begun, a long turn is traced again only when it is over. */
  if (self->session->length != self->outcome.length
      && (!self->outcome.replied || state != RK_CLIENT_BUSY))
    {
      rk_outcome_clear (&self->outcome);
      agent->trace (self->session->transcript, self->job->sent_offset, self->job->sent_text,
                    &self->outcome);
    }
  return state != RK_CLIENT_BUSY && state != RK_CLIENT_ASKING;
}

static void
follow_client (Runner *self)
{
  gint64 start = g_get_monotonic_time ();
  gint64 last_busy = start;

  for (;;)
    {
      gboolean was_recorded = self->outcome.recorded;
      gboolean is_at_rest = read_client (self);
      gint64 now = g_get_monotonic_time ();

      if (!is_at_rest || !was_recorded)
        last_busy = now;
      self->outcome.timed_out = now - start > get_time_limit (self) * G_TIME_SPAN_SECOND;
      if (self->outcome.recorded ? is_at_rest
                                       && (self->outcome.ending != RK_ENDING_CUT_OFF
                                           || now - last_busy > REST_PATIENCE)
                                 : now - start > CONFIRM_PATIENCE)
        return;
      if (self->outcome.timed_out || !pulse_cb (self))
        return;
      g_usleep (self->outcome.replied ? 4 * FOLLOW_INTERVAL : FOLLOW_INTERVAL);
    }
}

/* Returns FALSE if there is nothing to settle. */
static gboolean
hand_over (Runner *self)
{
  g_autoptr (GError) error = NULL;

  if (!self->program->agent->hand_over (self->program, self->session, self->job->sent_text, &error))
    return give_back (self, RK_REASON_NO_INBOX, error->message);
  follow_client (self);
  if (!self->outcome.recorded && rk_recall_prompt (self->state, self->job))
    return give_back (self, RK_REASON_NO_INBOX, _ ("it did not take up the prompt"));
  /* A client reports nothing to us, so only a reading shows what its turn has used. */
  if (self->outcome.ending == RK_ENDING_FINISHED)
    rk_look (self->engine, self->account->name, NULL, NULL, NULL);
  /* The prompt stays on record as sent, and reviews watch for what becomes of it. */
  return (self->outcome.recorded && !rk_process_is_ending ())
         || give_back (self, RK_REASON_NONE, NULL);
}

static void
attempt (Runner *self)
{
  G_GNUC_UNUSED g_autoptr (RkAwake) awake = rk_awake_new ();
  g_autofree char *folder = self->job->folder != NULL ? g_strdup (self->job->folder)
                                                      : rk_engine_get_neutral_folder (self->engine);

  if (!check_billing (self, folder) || !prepare (self) || !release_prompt (self))
    return;

  if (self->job->route != RK_ROUTE_INBOX)
    run_headless (self, folder);
  else if (!hand_over (self))
    return;

  if (begin (self))
    {
      if (self->job->route == RK_ROUTE_INBOX && self->outcome.ending == RK_ENDING_FINISHED)
        count_use (self, &self->account->quota);
      rk_settle (self->engine, self->state, self->job, &self->attempt);
      commit (self);
    }
}

gboolean
rk_runner_run (RkEngine *engine, const char *job_id, const char *run, GError **error)
{
  Runner self = {
    .engine = engine, .job_id = job_id, .run = run, .bounds_checked_at = rk_time_now ()
  };
  g_autoptr (RkLock) lock = rk_recovery_begin_run (engine, run, &self.error);

  rk_process_defer_ending ();
  rk_quota_init (&self.report);
  self.attempt.outcome = &self.outcome;

  if (lock != NULL && begin (&self))
    {
      self.job->attached = TRUE;
      if (commit (&self))
        attempt (&self);
    }
  if (lock != NULL)
    rk_recovery_end_run (engine, run);

  g_clear_pointer (&self.state, rk_state_free);
  g_clear_pointer (&self.program, rk_program_free);
  g_clear_pointer (&self.session, rk_session_free);
  rk_outcome_clear (&self.outcome);
  rk_quota_clear (&self.report);
  g_free (self.model);

  if (self.error != NULL)
    g_propagate_error (error, self.error);
  return self.error == NULL;
}
