#include "engine/rk-recall.h"

#include "agents/rk-program.h"
#include "engine/rk-settle.h"
#include "net/rk-http.h"
#include "platform/rk-process.h"
#include "platform/rk-wsl.h"

#define RECORD_PATIENCE (5 * G_TIME_SPAN_SECOND)
#define RECORD_POLL (100 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  const RkAgent *agent;
  const RkJob *job;
  RkSession *session;
  RkOutcome outcome;
} Turn;

static void
clear_turn (Turn *turn)
{
  g_clear_pointer (&turn->session, rk_session_free);
  rk_outcome_clear (&turn->outcome);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Turn, clear_turn)

/* Reads the transcript anew. */
static gboolean
goes_on (gpointer data)
{
  Turn *turn = data;

  rk_outcome_clear (&turn->outcome);
  turn->agent->trace (turn->session->transcript, turn->job->sent_offset, turn->job->sent_text,
                      &turn->outcome);
  return turn->outcome.turn != NULL && turn->outcome.ending == RK_ENDING_CUT_OFF;
}

/* The agent may have asked for the turn just before it was ended. */
static gboolean
await_record (Turn *turn)
{
  gint64 deadline = g_get_monotonic_time () + RECORD_PATIENCE;

  for (;;)
    {
      gboolean is_going_on = goes_on (turn);

      if (turn->outcome.recorded || g_get_monotonic_time () > deadline)
        return is_going_on;
      g_usleep (RECORD_POLL);
    }
}

static void
interrupt (RkEngine *engine, const RkAccount *account, Turn *turn)
{
  g_autofree char *socket = NULL;
  g_autofree char *messages =
      turn->agent->compose_interrupt (account, turn->session->id, turn->outcome.turn, &socket);
  g_autoptr (RkTransaction) transaction = NULL;

  rk_http_tell (socket, messages, goes_on, turn);
  if (!goes_on (turn))
    return;
  transaction = rk_store_begin (engine->store);
  rk_engine_log (engine, turn->job, RK_REASON_UNSTOPPED, NULL, 0);
  rk_store_commit (transaction, NULL);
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
}

/* A server goes on with a turn whose caller was killed, and lets the commands of an interrupted
 * turn run on, among those of the user's turns. */
void
rk_recall_shared_turn (RkEngine *engine, const RkAccount *account, const RkJob *job)
{
  g_auto (Turn) turn = { rk_agent_of (account), job };

  if (job->route == RK_ROUTE_SHARED && job->sent_text != NULL)
    turn.session = turn.agent->read_session (account, job->session, job->transcript);
  if (turn.session == NULL || !turn.session->client.is_shared)
    return;
  if (await_record (&turn))
    interrupt (engine, account, &turn);
  if (turn.outcome.turn != NULL && !turn.outcome.prompted
      && turn.outcome.ending != RK_ENDING_FINISHED)
    rk_process_end_new_children (turn.session->client.pid, turn.agent->session_variable,
                                 job->session, job->sent_at);
}
