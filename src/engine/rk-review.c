#include "engine/rk-review.h"

#include "agents/rk-agent.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "engine/rk-settle.h"
#include "platform/rk-process.h"

#include <glib/gi18n.h>

#define AUTO_CONTINUE_PATIENCE (3 * RK_MINUTE)

#define RESERVATION_NOTE "reservation"
#define RESERVATION_LIFETIME (5 * RK_MINUTE)

/* A mode can be switched without a trace, so one that the user named must allow for any. One that
 * was only seen in the chat holds until a later turn shows another. */
static const char *
guess_client_mode (const RkJob *job, const RkSession *session)
{
  if (job->origin != RK_ORIGIN_CHAT)
    return session->client.widest_mode;
  return session->last_turn_at > job->created_at + 1 ? session->mode : job->named_mode;
}

static gboolean
needs_own_run (const RkState *state, const RkAccount *account, const RkJob *job,
               const RkSession *session)
{
  const RkClient *client = &session->client;
  /* Nothing shows what a client spends, so it gets a prompt only if it cannot spend. */
  gboolean could_spend = account->quota.credits != RK_CREDITS_OFF && !job->allow_paid;
  gboolean could_be_wider =
      job->named_mode != NULL
      && rk_agent_is_wider (rk_agent_of (account), guess_client_mode (job, session),
                            job->named_mode);

  /* A shared server runs any model, and stops when it is told to. */
  if (client->is_shared)
    return could_be_wider;
  return could_spend || could_be_wider || job->until != 0
         || rk_state_choose_model (state, job) != job->model || job->setback == RK_REASON_NO_INBOX;
}

static gboolean
is_reserved (RkEngine *engine, const char *session, RkTime now)
{
  g_autofree char *note = rk_store_get_note (engine->store, RESERVATION_NOTE);
  g_auto (GStrv) fields = g_strsplit (note != NULL ? note : "", " ", 4);
  g_autofree char *identity = NULL;

  if (g_strv_length (fields) != 4 || !g_str_equal (fields[0], session)
      || now - g_ascii_strtoll (fields[1], NULL, 10) > RESERVATION_LIFETIME)
    return FALSE;
  identity = rk_process_get_identity ((int) g_ascii_strtoll (fields[2], NULL, 10));
  return g_strcmp0 (identity, fields[3]) == 0;
}

/* Returns the reason to end the job, if the task no longer needs it. */
static RkReason
check_progress (const RkState *state, const RkAgent *agent, RkJob *job, const RkSession *session)
{
  gboolean is_halted = session->limit.kind != RK_LIMIT_NONE;
  gboolean is_working = rk_session_is_working (session, state->now);
  g_auto (RkOutcome) since = { 0 };

  if (job->watch && !is_halted && is_working)
    return RK_REASON_NONE;
  if (session->length > job->mark)
    agent->trace (session->transcript, job->mark, NULL, &since);

  if (job->watch)
    return !is_halted && (since.ending != RK_ENDING_CUT_OFF || !rk_session_is_open (session))
               ? RK_REASON_WATCH_ENDED
               : RK_REASON_NONE;
  /* The reply that ended the paused turn may reach the transcript after the job was made. */
  if (job->origin == RK_ORIGIN_PAUSE && !job->delivered && !since.prompted)
    return RK_REASON_NONE;
  /* A session that went on by itself and was stopped again is still at the same task. */
  if (since.replied ? since.prompted || !is_halted : since.prompted && !is_halted && !is_working)
    return RK_REASON_WENT_ON;

  if (is_halted || session->length < job->mark)
    job->mark = session->length;
  return RK_REASON_NONE;
}

/* A prompt that was handed over, with no runner left to follow it. */
static void
check_hand_over (RkEngine *engine, RkState *state, RkJob *job, const RkSession *session)
{
  g_auto (RkOutcome) outcome = { 0 };

  rk_agent_of (rk_state_find_account (state, job->account))
      ->trace (session->transcript, job->sent_offset, job->sent_text, &outcome);
  if (!outcome.recorded)
    job->obstacle = RK_REASON_UNCONFIRMED;
  else if (rk_session_is_open (session) && rk_session_is_working (session, state->now))
    job->obstacle = RK_REASON_CLIENT_BUSY;
  else
    rk_settle (engine, state, job, &(RkAttempt){ .outcome = &outcome });
}

/* An agent may go on in a new file when the user takes back a turn. Moving or compressing the file
 * keeps its name. */
static gboolean
was_rewound (const RkJob *job, const RkSession *session)
{
  g_autofree char *before = job->transcript != NULL ? g_path_get_basename (job->transcript) : NULL;
  g_autofree char *now = g_path_get_basename (session->transcript);

  return before != NULL && strncmp (before, now, strcspn (before, ".") + 1) != 0;
}

static RkReason
find_obstacle (RkEngine *engine, const RkState *state, RkJob *job, const RkSession *session)
{
  const RkClient *client = &session->client;
  RkTime give_up_at = session->limit.resets_at + AUTO_CONTINUE_PATIENCE;

  if (session->is_archived)
    return RK_REASON_ARCHIVED;
  if (job->watch && session->limit.kind == RK_LIMIT_NONE)
    return RK_REASON_WATCHING;
  if (give_up_at > state->now && rk_review_is_armed (engine, session)
      && rk_state_choose_model (state, job) == job->model)
    {
      job->obstacle_until = give_up_at;
      return RK_REASON_AUTO_CONTINUE;
    }
  if (client->state == RK_CLIENT_BUSY || client->state == RK_CLIENT_BATCH)
    return RK_REASON_CLIENT_BUSY;
  return client->state == RK_CLIENT_ASKING ? RK_REASON_CLIENT_ASKS : RK_REASON_NONE;
}

static void
review (RkEngine *engine, RkState *state, RkJob *job, const RkSession *session)
{
  RkAccount *account = rk_state_find_account (state, job->account);
  RkReason ending = RK_REASON_NONE;

  job->route = job->sent_text != NULL ? RK_ROUTE_INBOX : RK_ROUTE_HEADLESS;
  job->obstacle =
      session == NULL && job->transcript != NULL ? RK_REASON_NO_SESSION : RK_REASON_NONE;
  job->obstacle_until = 0;

  if (session != NULL)
    {
      gboolean is_rewound = was_rewound (job, session);

      if (is_rewound)
        job->mark = job->sent_offset = 0;
      rk_review_copy_session (job, session);
      rk_quota_take_limit (&account->quota, &session->limit, RK_SOURCE_TRANSCRIPT);
      if (job->sent_text != NULL)
        check_hand_over (engine, state, job, session);
      if (job->sent_text != NULL || !rk_job_is_active (job))
        return;

      if (rk_job_continues (job) && is_rewound && !job->watch
          && session->limit.kind == RK_LIMIT_NONE)
        ending = RK_REASON_WENT_ON;
      else if (rk_job_continues (job))
        ending = check_progress (state, rk_agent_of (account), job, session);
      job->route =
          rk_route_choose (&session->client, needs_own_run (state, account, job, session),
                           rk_settings_get (&state->settings, RK_SETTING_CLOSE_IDLE_CLIENT));
      job->obstacle = (!rk_session_is_open (session) || job->route == RK_ROUTE_CLOSE)
                              && is_reserved (engine, session->id, state->now)
                          ? RK_REASON_CLIENT_BUSY
                          : find_obstacle (engine, state, job, session);
    }

  if (ending != RK_REASON_NONE)
    rk_engine_give_reason (engine, job, ending, NULL, 0);
  else if (job->folder == NULL || !g_file_test (job->folder, G_FILE_TEST_IS_DIR))
    job->obstacle = RK_REASON_NO_FOLDER;
}

static RkSession *
read_session (const RkState *state, const RkJob *job)
{
  const RkAccount *account = rk_state_find_account (state, job->account);

  /* A new session cannot exist before the job's first run. */
  if (job->transcript == NULL && job->started_at == 0)
    return NULL;
  return rk_agent_of (account)->read_session (account, job->session, job->transcript);
}

/* A try that lies ahead was made by a wrong clock, and the wait after it would last until then. */
static void
forget_future_try (RkJob *job, RkTime now)
{
  if (job->state == RK_JOB_RUNNING || job->started_at <= now + RK_MINUTE)
    return;
  if (job->retry_at != 0 && job->retry_at != RK_NEVER)
    job->retry_at -= job->started_at - now;
  job->started_at = now;
}

void
rk_review_copy_session (RkJob *job, const RkSession *session)
{
  rk_text_set (&job->session, session->id);
  rk_text_set (&job->transcript, session->transcript);
  rk_text_set (&job->folder, session->folder);
  rk_text_set (&job->model, session->model);
  rk_text_set (&job->effort, session->effort);
  rk_text_set (&job->session_mode, session->mode);
  job->context_tokens = session->context_tokens;
  if (job->title == NULL)
    job->title = g_strdup (session->title);
}

gboolean
rk_review_reserve_session (RkEngine *engine, const char *session, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autofree char *identity = rk_process_get_identity (rk_process_get_pid ());
  g_autofree char *note = g_strdup_printf ("%s %" G_GINT64_FORMAT " %d %s", session, rk_time_now (),
                                           rk_process_get_pid (), identity);

  if (is_reserved (engine, session, rk_time_now ()))
    return rk_fail (error, _ ("That session has just been taken over in another terminal."));
  rk_store_save_note (engine->store, RESERVATION_NOTE, note);
  return rk_store_commit (transaction, error);
}

RkSession *
rk_review_job (RkEngine *engine, RkState *state, RkJob *job)
{
  RkSession *session = read_session (state, job);

  review (engine, state, job, session);
  return session;
}

void
rk_review_all (RkEngine *engine, RkState *state)
{
  g_autoptr (GHashTable) sessions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) rk_session_free);

  for (guint i = 0; i < state->jobs->len; i++)
    {
      RkJob *job = state->jobs->pdata[i];
      RkSession *session =
          job->transcript != NULL ? g_hash_table_lookup (sessions, job->transcript) : NULL;

      forget_future_try (job, state->now);
      if (job->kind == RK_JOB_PREHEAT || job->state == RK_JOB_RUNNING)
        continue;
      if (session != NULL)
        review (engine, state, job, session);
      else if ((session = rk_review_job (engine, state, job)) != NULL)
        g_hash_table_insert (sessions, g_strdup (session->transcript), session);
    }
}

/* No record shows that a command has ended the wait. */
gboolean
rk_review_is_armed (RkEngine *engine, const RkSession *session)
{
  g_autoptr (RkChat) chat =
      session->client.armed_at != 0 ? rk_store_load_chat (engine->store, session->id) : NULL;

  return chat != NULL && chat->wait_ended_at < session->client.armed_at;
}
