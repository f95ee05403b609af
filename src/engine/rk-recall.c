#include "engine/rk-recall.h"

#include "agents/rk-program.h"
#include "engine/rk-settle.h"
#include "platform/rk-process.h"
#include "platform/rk-wsl.h"

#define RECORD_PATIENCE (5 * G_TIME_SPAN_SECOND)
#define RECORD_POLL (100 * G_TIME_SPAN_MILLISECOND)

/* The agent may have asked for the turn just before it was ended. */
static void
await_record (const RkSession *session, const RkAgent *agent, const RkJob *job, RkOutcome *outcome)
{
  gint64 deadline = g_get_monotonic_time () + RECORD_PATIENCE;

  for (;;)
    {
      agent->trace (session->transcript, job->sent_offset, job->sent_text, outcome);
      if (outcome->recorded || g_get_monotonic_time () > deadline)
        return;
      rk_outcome_clear (outcome);
      g_usleep (RECORD_POLL);
    }
}

/* A server goes on with a turn whose caller was killed, and lets the commands of an interrupted
 * turn run on, among those of the user's turns. */
static void
end_shared_turn (const RkAccount *account, const RkJob *job)
{
  const RkAgent *agent = rk_agent_of (account);
  g_autoptr (RkSession) session = agent->read_session (account, job->session, job->transcript);
  g_auto (RkOutcome) outcome = { 0 };

  if (session == NULL || !session->client.is_shared)
    return;
  await_record (session, agent, job, &outcome);
  if (!outcome.recorded || outcome.prompted || outcome.ending == RK_ENDING_FINISHED)
    return;
  if (outcome.ending == RK_ENDING_CUT_OFF && outcome.turn != NULL)
    agent->interrupt (account, session, outcome.turn);
  rk_process_end_new_children (session->client.pid, agent->session_variable, job->session,
                               job->sent_at);
}

gboolean
rk_recall_prompt (const RkState *state, const RkJob *job)
{
  const RkAccount *account = rk_state_find_account (state, job->account);
  g_auto (GStrv) environment = g_get_environ ();
  g_autoptr (RkProgram) program = NULL;

  if (job->sent_text == NULL || rk_agent_of (account)->take_back == NULL)
    return FALSE;
  program = rk_program_find (account, &state->settings, environment);
  return program != NULL && program->agent->take_back (program, job->session, job->sent_text);
}

gboolean
rk_recall_idle_prompt (RkEngine *engine, const char *id, GError **error)
{
  g_autoptr (RkJob) job = rk_store_find_job (engine->store, id, NULL);
  g_autoptr (RkState) state =
      job != NULL && job->sent_text != NULL ? rk_engine_load (engine, NULL) : NULL;
  g_autoptr (RkTransaction) transaction = NULL;

  if (state == NULL || job->state == RK_JOB_RUNNING || !rk_recall_prompt (state, job))
    return TRUE;

  transaction = rk_store_begin (engine->store);
  rk_job_free (job);
  job = rk_store_find_job (engine->store, id, error);
  if (job == NULL)
    return FALSE;
  if (job->state != RK_JOB_RUNNING)
    g_clear_pointer (&job->sent_text, g_free);
  rk_store_save_job (engine->store, job);
  return rk_store_commit (transaction, error);
}

void
rk_recall_work (const RkAccount *account, const RkJob *job)
{
  rk_process_end_marked (RK_RUN_VARIABLE, job->run);
  rk_wsl_end_marked (account->folder, RK_RUN_VARIABLE, job->run);
  if (job->route == RK_ROUTE_SHARED && job->sent_text != NULL)
    end_shared_turn (account, job);
}
