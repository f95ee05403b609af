#include "engine/rk-settle.h"

#include "core/rk-text.h"
#include "engine/rk-commits.h"

#include <glib/gi18n.h>

#define SPEND_CAP_RETRY RK_HOUR
#define NO_RESET_RETRY (20 * RK_MINUTE)
#define WINDOW_ROUNDING (20 * RK_MINUTE)

static RkTime
back_off (int retries)
{
  static const RkTime waits[] = {
    5, 30, 2 * RK_MINUTE, 5 * RK_MINUTE, 10 * RK_MINUTE, 20 * RK_MINUTE, 40 * RK_MINUTE, RK_HOUR
  };

  return waits[CLAMP (retries, 1, (int) G_N_ELEMENTS (waits)) - 1];
}

static void
hold (RkEngine *engine, const RkState *state, RkJob *job, RkReason reason, const char *detail,
      RkTime until)
{
  rk_job_set_setback (job, reason, detail, state->now, until);
  rk_engine_give_reason (engine, job, reason, detail,
                         rk_reason_state (reason) == RK_JOB_WAITING ? until : 0);
}

static void
retry (RkEngine *engine, const RkState *state, RkJob *job, RkReason reason, const char *detail,
       RkTime not_before)
{
  g_autofree char *cause = detail != NULL ? rk_text_summary (detail, 300)
                                          : g_strdup (_ ("the agent ended without a result"));

  if (++job->retries > rk_settings_get_number (&state->settings, RK_SETTING_RETRIES))
    rk_engine_give_reason (engine, job, RK_REASON_RETRIES_SPENT, cause, 0);
  else
    hold (engine, state, job, reason, cause,
          not_before != 0 ? not_before : state->now + back_off (job->retries));
}

/* Only another try can show whether the user has mended this, and each adds to the conversation. */
static void
await_cure (RkEngine *engine, const RkState *state, RkJob *job, RkReason reason, const char *detail,
            const char *cause)
{
  RkTime wait = back_off (++job->retries);

  if (job->retries > MAX (1, rk_settings_get_number (&state->settings, RK_SETTING_RETRIES)))
    rk_engine_give_reason (engine, job, RK_REASON_RETRIES_SPENT, cause, 0);
  else
    hold (engine, state, job, reason, detail,
          state->now + (reason == RK_REASON_SPEND_CAP ? job->retries * SPEND_CAP_RETRY : wait));
}

/* The planner holds the job until quota is back. */
static void
end_leg (RkEngine *engine, const RkState *state, RkJob *job, RkReason reason, RkTime reset)
{
  job->retries = 0;
  rk_job_set_setback (job, reason, NULL, state->now, 0);
  rk_engine_give_reason (engine, job, ++job->legs_used >= job->legs ? RK_REASON_LEGS_SPENT : reason,
                         NULL, reset);
}

static void
settle_limit (RkEngine *engine, RkState *state, RkJob *job, const RkOutcome *outcome)
{
  RkAccount *account = rk_state_find_account (state, job->account);
  RkLimit limit = outcome->limit;
  g_autofree char *login = NULL;

  if (limit.seen_at == 0)
    limit.seen_at = state->now;
  rk_quota_take_limit (&account->quota, &limit, RK_SOURCE_RUN);

  if (limit.kind == RK_LIMIT_TRANSIENT)
    retry (engine, state, job, RK_REASON_RETRY, outcome->error, 0);
  else if (limit.kind == RK_LIMIT_AUTH)
    {
      /* A look will most likely find it logged out, and then no more prompts are spent on it. */
      account->look_ended_at = 0;
      login = rk_agent_get_login_command (account);
      await_cure (engine, state, job, RK_REASON_LOGGED_OUT, login, outcome->error);
    }
  else if (limit.kind == RK_LIMIT_SPEND && limit.resets_at == 0)
    await_cure (engine, state, job, RK_REASON_SPEND_CAP, outcome->error, outcome->error);
  else if (outcome->replied)
    end_leg (engine, state, job, RK_REASON_LIMIT, limit.resets_at);
  /* The planner waits five hours, or for a reading that shows room. This is for when those err. */
  else if (limit.resets_at == 0)
    retry (engine, state, job, RK_REASON_LIMIT, outcome->error,
           state->now + MIN (RK_WINDOW_LENGTH, job->retries * job->retries * NO_RESET_RETRY));
  else if (limit.resets_at <= state->now)
    retry (engine, state, job, RK_REASON_LIMIT, outcome->error,
           state->now + MAX (RK_MINUTE, back_off (job->retries + 1)));
  /* After a second refusal, a reading that says there is room is no longer believed. */
  else
    retry (engine, state, job, RK_REASON_LIMIT, outcome->error,
           job->retries > 0 && job->fallback_model == NULL ? limit.resets_at + 1 : state->now);
}

static void
settle_ceiling (RkEngine *engine, RkState *state, RkJob *job, const RkAttempt *attempt)
{
  const RkWindow *barrier = rk_state_find_barrier (state, job);

  /* With no reset to wait for, the next run would be billed just the same. */
  if (barrier == NULL && attempt->was_billed)
    hold (engine, state, job, RK_REASON_PAID_ONLY, NULL, RK_NEVER);
  else if (attempt->outcome->replied)
    end_leg (engine, state, job, RK_REASON_CREDITS, barrier != NULL ? barrier->resets_at : 0);
  else
    retry (engine, state, job, RK_REASON_CREDITS, NULL, 0);
}

static void
settle_ping (RkEngine *engine, RkState *state, RkJob *job, const RkAttempt *attempt)
{
  const RkAccount *account = rk_state_find_account (state, job->account);
  gboolean was_open = account->look == RK_LOOK_READ
                          ? ABS (attempt->reset - attempt->earlier_reset) <= 1
                          : attempt->reset < state->now + RK_WINDOW_LENGTH - WINDOW_ROUNDING;

  job->window_ends_at = attempt->reset;
  if (attempt->reset == 0)
    rk_engine_give_reason (engine, job, RK_REASON_ERROR,
                           _ ("the reply reported no window, so none is known to be open"), 0);
  /* The planner skips it, or sends it again as that window ends. */
  else if (was_open)
    retry (engine, state, job, RK_REASON_WINDOW_ENDING, NULL, state->now + 1);
  else
    rk_engine_give_reason (engine, job, RK_REASON_PREHEATED, NULL, attempt->reset);
}

static void
settle_ending (RkEngine *engine, RkState *state, RkJob *job, const RkAttempt *attempt)
{
  const RkOutcome *outcome = attempt->outcome;

  switch (outcome->ending)
    {
    case RK_ENDING_FINISHED:
      if (job->kind == RK_JOB_PREHEAT)
        settle_ping (engine, state, job, attempt);
      else
        {
          job->legs_used++;
          rk_engine_give_reason (engine, job,
                                 job->denied != NULL ? RK_REASON_DENIED : RK_REASON_FINISHED,
                                 job->denied, 0);
        }
      break;
    case RK_ENDING_LIMIT:
      settle_limit (engine, state, job, outcome);
      break;
    case RK_ENDING_USER:
      rk_engine_give_reason (engine, job, RK_REASON_WENT_ON, NULL, 0);
      break;

    case RK_ENDING_NO_SESSION:
      rk_engine_give_reason (engine, job, RK_REASON_ERROR,
                             _ ("the agent no longer knows that session"), 0);
      break;
    case RK_ENDING_ERROR:
      job->legs_used += outcome->replied;
      rk_engine_give_reason (engine, job, RK_REASON_ERROR, outcome->error, 0);
      break;
    case RK_ENDING_CUT_OFF:
      if (attempt->met_ceiling)
        settle_ceiling (engine, state, job, attempt);
      /* It has had less than a window, so the leg is not over. */
      else if (attempt->bound != RK_REASON_NONE)
        rk_engine_give_reason (engine, job, attempt->bound, job->id, 0);
      else if (outcome->timed_out && outcome->replied)
        end_leg (engine, state, job, RK_REASON_LEG_TIME, 0);
      else
        retry (engine, state, job, outcome->error != NULL ? RK_REASON_RETRY : RK_REASON_INTERRUPTED,
               outcome->error, 0);
      break;
    }
}

static void
take_results (RkJob *job, const RkAttempt *attempt)
{
  const RkOutcome *outcome = attempt->outcome;
  g_autofree char *commits =
      outcome->replied ? rk_commits_list (job->folder, job->base_commit, job->started_at) : NULL;

  rk_tools_add (&job->denied, outcome->denied);
  rk_text_add_items (&job->files, outcome->files, "\n");
  rk_text_add_items (&job->commits, commits, "\n");
  if (outcome->reply != NULL)
    rk_text_set (&job->reply, outcome->reply);
  if (outcome->replied)
    job->quota_used += attempt->quota_used;
  if (outcome->replied && attempt->reset != 0)
    job->window_ends_at = attempt->reset;
}

/* Returns FALSE if the user has ended the job. */
static gboolean
end_run (RkEngine *engine, RkJob *job)
{
  RkReason stop = job->stop;

  job->stop = RK_REASON_NONE;
  g_clear_pointer (&job->run, g_free);
  g_clear_pointer (&job->activity, g_free);
  if (stop != RK_REASON_NONE)
    rk_engine_give_reason (engine, job, stop, NULL, 0);
  return stop == RK_REASON_NONE;
}

/* A transcript is written a moment late, so a kill can lose a prompt that the model has acted on.
 * Sending it again might repeat that, and "continue" would continue something else. */
static gboolean
has_lost_prompt (const RkState *state, const RkJob *job, const RkAttempt *attempt)
{
  const RkOutcome *outcome = attempt->outcome;

  return job->kind != RK_JOB_PREHEAT && !job->delivered && (outcome->has_begun || outcome->replied)
         && !outcome->recorded && outcome->ending == RK_ENDING_CUT_OFF && !attempt->met_ceiling
         && attempt->bound == RK_REASON_NONE && job->stop == RK_REASON_NONE
         && g_strcmp0 (job->text, rk_settings_get (&state->settings, RK_SETTING_CONTINUE_PROMPT))
                != 0;
}

void
rk_settle (RkEngine *engine, RkState *state, RkJob *job, const RkAttempt *attempt)
{
  const RkOutcome *outcome = attempt->outcome;
  gboolean is_lost = has_lost_prompt (state, job, attempt);

  job->delivered |=
      job->kind != RK_JOB_PREHEAT && !is_lost && (outcome->recorded || outcome->replied);
  /* A try that left no turn behind may still have used up the id of a new session. */
  if (job->session != NULL && job->transcript == NULL && !job->delivered)
    rk_text_take (&job->session, g_uuid_string_random ());
  job->mark = MAX (outcome->length, job->sent_offset);
  g_clear_pointer (&job->sent_text, g_free);
  if (job->kind != RK_JOB_PREHEAT)
    take_results (job, attempt);
  if (outcome->replied || rk_reason_state (job->told) != RK_JOB_NEEDS_YOU)
    job->told = RK_REASON_NONE;
  if (attempt->was_billed && !job->allow_paid)
    rk_engine_log (engine, job, RK_REASON_BILLED, NULL, 0);

  /* A stop that came too late changes nothing. */
  if (outcome->ending == RK_ENDING_FINISHED)
    job->stop = RK_REASON_NONE;
  if (!end_run (engine, job))
    job->legs_used += outcome->replied;
  else if (is_lost)
    rk_engine_give_reason (engine, job, RK_REASON_ERROR,
                           _ ("the agent was cut off before it had saved the prompt, which may "
                              "have reached the model"),
                           0);
  else
    settle_ending (engine, state, job, attempt);
}

void
rk_settle_unsent (RkEngine *engine, RkState *state, RkJob *job, RkReason setback,
                  const char *detail)
{
  if (setback != RK_REASON_NONE)
    g_clear_pointer (&job->sent_text, g_free);
  if (!end_run (engine, job) || !rk_job_is_active (job))
    return;

  if (setback == RK_REASON_NONE)
    rk_job_set_reason (job, RK_REASON_READY, NULL, state->now);
  else if (rk_reason_state (setback) == RK_JOB_NEEDS_YOU)
    hold (engine, state, job, setback, detail,
          state->now
              + rk_plan_patience (job->setback == setback ? state->now - job->setback_since : 0));
  else
    {
      job->told = RK_REASON_NONE;
      retry (engine, state, job, setback, detail, 0);
    }
}

void
rk_settle_trace (const RkAccount *account, const RkJob *job, RkOutcome *outcome)
{
  const RkAgent *agent = rk_agent_of (account);
  g_autoptr (RkSession) session = agent->read_session (account, job->session, job->transcript);

  if (session != NULL)
    agent->trace (session->transcript, job->sent_offset, job->sent_text, outcome);
}
