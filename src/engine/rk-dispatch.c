#include "engine/rk-dispatch.h"

#include "agents/rk-program.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "engine/rk-alarm.h"
#include "engine/rk-announce.h"
#include "engine/rk-host.h"
#include "engine/rk-look.h"
#include "engine/rk-pacing.h"
#include "engine/rk-push.h"
#include "engine/rk-recovery.h"
#include "engine/rk-relay.h"
#include "engine/rk-review.h"
#include "engine/rk-runner.h"
#include "engine/rk-unattended.h"
#include "platform/rk-process.h"
#include "platform/rk-translation.h"

#include <glib/gi18n.h>

/* How often a host checks that workers are still alive. */
#define HEARTBEAT 10

typedef enum
{
  START_WORK = 1 << 0,
  CALL_HOST = 1 << 1,
} Duties;

typedef struct
{
  RkEngine *engine;
  RkState *state;
  Duties duties;
  GPtrArray *workers; /* the commands to launch once the claims are committed */
} Pass;

static GStrv
compose_command (RkEngine *engine, gboolean own_unit, const char *const *arguments)
{
  const RkScheduler *scheduler = own_unit ? rk_alarm_get_scheduler (engine) : NULL;
  g_autofree char *launcher = scheduler != NULL && scheduler->launcher != NULL
                                  ? g_find_program_in_path (scheduler->launcher[0])
                                  : NULL;
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();

  if (launcher != NULL)
    g_strv_builder_addv (command, (const char **) scheduler->launcher);
  g_strv_builder_add_many (command, engine->program, "--home", engine->home, NULL);
  g_strv_builder_addv (command, (const char **) arguments);
  return g_strv_builder_end (command);
}

static void
add_worker (Pass *pass, gboolean own_unit, const char *const *arguments)
{
  g_ptr_array_add (pass->workers, compose_command (pass->engine, own_unit, arguments));
}

/* A claim whose worker does not start runs out, and is then made again. */
static void
launch (gpointer command, gpointer data)
{
  /* An agent's tool may have called us, and what we start is not part of that run. */
  g_auto (GStrv) environment =
      g_environ_unsetenv (rk_translation_undo (g_get_environ ()), RK_RUN_VARIABLE);
  g_autoptr (GError) error = NULL;

  if (!rk_process_launch (command, environment, &error))
    g_warning ("%s", error->message);
}

/* It may stay long after the host, but a scheduler that fails must not silence the news of that. */
static void
launch_messenger (RkEngine *engine, const char *const *arguments)
{
  g_autofree char *failure = rk_alarm_get_failure (engine);
  g_auto (GStrv) command = compose_command (engine, failure == NULL, arguments);

  launch (command, NULL);
}

static void
add_due_pings (Pass *pass, RkRule *rule)
{
  RkJob *job;

  while ((job = rk_state_take_due_ping (pass->state, rule)) != NULL)
    rk_store_save_job (pass->engine->store, job);
  rk_store_save_rule (pass->engine->store, rule);
}

static void
claim_job (Pass *pass, RkJob *job)
{
  /* If the last runner never got going, its unit may be why. */
  gboolean own_unit = job->attached || job->started_at == 0;

  rk_job_set_reason (job, RK_REASON_STARTING, NULL, pass->state->now);
  rk_text_take (&job->run, g_uuid_string_random ());
  job->started_at = pass->state->now;
  job->attached = FALSE;
  add_worker (pass, own_unit, (const char *[]){ RK_WORK_COMMAND, "run", job->id, job->run, NULL });
}

/* Returns whether that changed what the planner would say. */
static gboolean
follow_plan (Pass *pass, const RkPlan *plan)
{
  gboolean has_changed = FALSE;

  for (guint i = 0; i < plan->steps->len; i++)
    {
      const RkStep *step = &g_array_index (plan->steps, RkStep, i);
      gboolean ends = rk_reason_state (step->reason) >= RK_JOB_DONE;
      RkTime told_at;

      if (step->job == NULL || step->job->state == RK_JOB_RUNNING)
        continue;
      told_at = step->job->told_at;
      if (ends && step->kind == RK_JOB_PREHEAT)
        step->job->window_ends_at = step->window_ends_at;
      if (step->starts && (pass->duties & START_WORK))
        claim_job (pass, step->job);
      else
        rk_engine_give_reason (pass->engine, step->job, step->reason, step->detail,
                               ends ? step->window_ends_at : step->at);
      has_changed |= ends || step->job->state == RK_JOB_RUNNING || step->job->told_at != told_at;
    }

  for (guint i = 0; (pass->duties & START_WORK) && i < plan->looks->len; i++)
    {
      RkAccount *account = plan->looks->pdata[i];

      account->look_claimed_at = pass->state->now;
      add_worker (pass, FALSE, (const char *[]){ RK_WORK_COMMAND, "look", account->name, NULL });
      has_changed = TRUE;
    }
  return has_changed;
}

static void
retire_finished (Pass *pass)
{
  GPtrArray *jobs = pass->state->jobs;

  for (guint i = jobs->len; i-- > 0;)
    if (!rk_job_is_active (jobs->pdata[i]))
      {
        rk_store_save_job (pass->engine->store, jobs->pdata[i]);
        g_ptr_array_remove_index (jobs, i);
      }
}

static void
look_ahead (const RkState *state, const RkPlan *plan, RkOutlook *outlook)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GStrvBuilder) transcripts = g_strv_builder_new ();

  for (guint i = 0; i < state->jobs->len; i++)
    {
      const RkJob *job = state->jobs->pdata[i];

      if (job->transcript != NULL && job->state != RK_JOB_RUNNING && job->not_before <= state->now
          && g_hash_table_add (seen, job->transcript))
        g_strv_builder_add (transcripts, job->transcript);
    }

  outlook->transcripts = g_strv_builder_end (transcripts);
  outlook->next_at = rk_time_earlier (rk_time_earlier (plan->due_at, plan->chore_at),
                                      plan->is_busy ? state->now + HEARTBEAT : 0);
  outlook->is_soon = plan->is_busy || plan->looks->len > 0
                     || (plan->due_at != 0 && plan->due_at <= state->now + RK_SOON);
  outlook->needs_machine =
      plan->is_busy || (plan->wake_at != 0 && plan->wake_at <= state->now + RK_SOON);
}

static gboolean
advance (Pass *pass, RkOutlook *outlook, GError **error)
{
  RkStore *store = pass->engine->store;
  g_autoptr (RkTransaction) transaction = rk_store_begin (store);
  g_autoptr (RkState) state = rk_engine_load (pass->engine, error);
  g_autoptr (RkPlan) plan = NULL;

  if (state == NULL)
    return FALSE;
  pass->state = state;

  for (guint i = 0; i < state->rules->len; i++)
    add_due_pings (pass, state->rules->pdata[i]);
  rk_review_all (pass->engine, state);
  rk_pacing_warn (pass->engine, state);
  do
    {
      retire_finished (pass);
      g_clear_pointer (&plan, rk_plan_free);
      plan = rk_plan_new (state, state->now, 0);
    }
  while (follow_plan (pass, plan));

  for (guint i = 0; i < state->jobs->len; i++)
    rk_store_save_job (store, state->jobs->pdata[i]);
  for (guint i = 0; (state->jobs->len > 0 || pass->workers->len > 0) && i < state->accounts->len;
       i++)
    rk_store_save_account (store, state->accounts->pdata[i]);
  look_ahead (state, plan, outlook);
  return rk_store_commit (transaction, error);
}

static gboolean
make_pass (RkEngine *engine, Duties duties, RkOutlook *outlook, GError **error)
{
  g_autoptr (GPtrArray) workers = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  Pass pass = { .engine = engine, .duties = duties, .workers = workers };

  if (!rk_recovery_settle (engine, error)
      || ((duties & START_WORK) && !rk_relay_sweep (engine, error))
      || !advance (&pass, outlook, error))
    return FALSE;
  if ((duties & CALL_HOST) && outlook->is_soon && rk_alarm_get_scheduler (engine) != NULL
      && !rk_host_is_alive (engine))
    add_worker (&pass, TRUE, (const char *[]){ "tick", NULL });

  /* Work goes first, since setting the alarm can take a moment. */
  g_ptr_array_foreach (workers, launch, NULL);
  if (!rk_alarm_update (engine, error))
    return FALSE;

  if (rk_store_has_unsent_log (engine->store))
    launch_messenger (engine, (const char *[]){ RK_WORK_COMMAND, "announce", NULL });
  rk_dispatch_push (engine);
  if (rk_store_owes_news (engine->store))
    outlook->next_at = rk_time_earlier (outlook->next_at, rk_time_now () + HEARTBEAT);
  return TRUE;
}

gboolean
rk_dispatch (RkEngine *engine, RkOutlook *outlook, GError **error)
{
  return make_pass (engine, START_WORK, outlook, error);
}

gboolean
rk_dispatch_sync (RkEngine *engine, GError **error)
{
  g_auto (RkOutlook) outlook = { 0 };

  return make_pass (engine, CALL_HOST, &outlook, error);
}

gboolean
rk_dispatch_recover (RkEngine *engine, GError **error)
{
  g_autoptr (GPtrArray) running = rk_store_load_running (engine->store, error);

  for (guint i = 0; running != NULL && i < running->len; i++)
    if (rk_recovery_is_abandoned (engine, running->pdata[i]))
      return rk_dispatch_sync (engine, error);
  return running != NULL;
}

gboolean
rk_dispatch_look (RkEngine *engine, const char *account_name, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  RkAccount *account = state != NULL ? rk_state_find_account (state, account_name) : NULL;
  g_auto (GStrv) command = compose_command (
      engine, FALSE, (const char *[]){ RK_WORK_COMMAND, "look", account_name, NULL });

  if (account == NULL || account->look_claimed_at == state->now)
    return state != NULL;
  account->look_claimed_at = state->now;
  rk_store_save_account (engine->store, account);
  if (!rk_store_commit (transaction, error))
    return FALSE;
  launch (command, NULL);
  return TRUE;
}

void
rk_dispatch_relay (RkEngine *engine, const char *account, const char *session)
{
  g_auto (GStrv) command = compose_command (
      engine, FALSE, (const char *[]){ RK_WORK_COMMAND, "relay", account, session, NULL });

  launch (command, NULL);
}

void
rk_dispatch_push (RkEngine *engine)
{
  if (rk_push_needs_worker (engine))
    launch_messenger (engine, (const char *[]){ RK_WORK_COMMAND, "push", NULL });
}

gboolean
rk_dispatch_work (RkEngine *engine, const char *const *arguments, GError **error)
{
  guint n_arguments = g_strv_length ((char **) arguments);
  g_auto (RkOutlook) outlook = { 0 };
  gboolean succeeded;

  if (n_arguments == 1 && g_str_equal (arguments[0], "announce"))
    return rk_announce (engine, error);
  if (n_arguments == 2 && g_str_equal (arguments[0], RK_INSPECT_WORK))
    return rk_unattended_report (engine, arguments[1], error);
  if (n_arguments == 1 && g_str_equal (arguments[0], "push"))
    succeeded = rk_push_send (engine, error);
  else if (n_arguments == 2 && g_str_equal (arguments[0], "look"))
    succeeded = rk_look (engine, arguments[1], NULL, NULL, error);
  else if (n_arguments == 3 && g_str_equal (arguments[0], "relay"))
    succeeded = rk_relay_await (engine, arguments[1], arguments[2], error);
  else if (n_arguments == 3 && g_str_equal (arguments[0], "run")
           && g_uuid_string_is_valid (arguments[2]))
    succeeded = rk_runner_run (engine, arguments[1], arguments[2], error);
  else
    return rk_reject (error, _ ("Only Rekindle itself runs this command."));

  /* Starting the next piece of work from here saves the wait for a host to notice. */
  return succeeded
         && make_pass (engine, rk_process_is_ending () ? 0 : START_WORK | CALL_HOST, &outlook,
                       error);
}

void
rk_outlook_clear (RkOutlook *outlook)
{
  g_strfreev (outlook->transcripts);
  *outlook = (RkOutlook){ 0 };
}
