#include "engine/rk-relay.h"

#include "agents/rk-agent.h"
#include "core/rk-text.h"
#include "engine/rk-audit.h"
#include "engine/rk-commits.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-queue.h"
#include "engine/rk-sessions.h"

/* A session is looked at again in a few sweeps, since an earlier job may have stood in its way. */
#define SWEEP_OVERLAP (3 * RK_SWEEP_INTERVAL)
#define MOST_RELAYS_IN_FOLDER 20
#define CROWD_NOTE "crowd"
#define FORGOTTEN_AFTER (30 * RK_DAY)
#define TASK_SEARCHED ((gint64) 4 * 1024 * 1024)
#define RECORD_PATIENCE (10 * G_TIME_SPAN_SECOND)
#define RECORD_POLL (100 * G_TIME_SPAN_MILLISECOND)

static const RkGear *
decide (const RkState *state, const RkSession *session)
{
  const RkAccount *account = rk_state_find_account (state, session->account);

  return account != NULL
             ? rk_gears_decide (state->gears, account->agent, session->id, session->folder)
             : NULL;
}

static gboolean
is_in_hand (const RkState *state, const RkSession *session)
{
  return rk_state_find_resume (state, session->id) != NULL
         || rk_state_is_running (state, session->id);
}

/* A job that ended at this very limit must not come back. The chat keeps track of unused relays. */
static gboolean
was_given_up (RkEngine *engine, const RkSession *session)
{
  g_autoptr (RkJob) last = rk_store_find_last_run (engine->store, session->id);

  return last != NULL && last->finished_at >= session->limit.seen_at - 1
         && last->state != RK_JOB_DONE && last->reason != RK_REASON_WENT_ON
         && !(last->origin == RK_ORIGIN_LIMIT && last->started_at == 0);
}

/* A script that calls an agent in a loop leaves a stopped session behind with each call. Returns
 * the first of a folder's automatic resumes, if it has too many. */
static const RkJob *
find_crowd (const RkState *state, const char *folder)
{
  const RkJob *first = NULL;
  guint n_relays = 0;

  for (guint i = 0; i < state->jobs->len; i++)
    {
      const RkJob *job = state->jobs->pdata[i];

      if (job->origin >= RK_ORIGIN_LIMIT && g_strcmp0 (job->folder, folder) == 0 && n_relays++ == 0)
        first = job;
    }
  return n_relays >= MOST_RELAYS_IN_FOLDER ? first : NULL;
}

/* Once for each crowd, however long the script goes on. */
static void
tell_of_crowd (RkEngine *engine, const RkJob *first)
{
  g_autofree char *told = rk_store_get_note (engine->store, CROWD_NOTE);

  if (g_strcmp0 (told, first->id) != 0)
    rk_engine_log (engine, NULL, RK_REASON_CROWDED, first->folder, 0);
  rk_store_save_note (engine->store, CROWD_NOTE, first->id);
}

/* Before any message to the session, which would take the place of its task. */
static void
put_first (RkEngine *engine, const RkState *state, RkJob *job)
{
  int place = 0;

  for (guint i = 0; i < state->jobs->len; i++)
    {
      RkJob *other = state->jobs->pdata[i];

      if (place == 0 && g_strcmp0 (other->session, job->session) == 0)
        place = other->position;
      other->position += place != 0;
      rk_store_save_job (engine->store, other);
    }
  rk_store_save_job (engine->store, job);
  job->position = place != 0 ? place : job->position;
  rk_store_save_job (engine->store, job);
}

static const RkAgent *
get_agent (const RkState *state, const RkSession *session)
{
  return rk_agent_of (rk_state_find_account (state, session->account));
}

static RkOutcome
trace_lately (const RkState *state, const RkSession *session)
{
  RkOutcome lately = { 0 };

  get_agent (state, session)
      ->trace (session->transcript, MAX (0, session->length - TASK_SEARCHED), NULL, &lately);
  return lately;
}

static void
audit (RkEngine *engine, const RkState *state, const RkSession *session, const char *outcome,
       const char *text)
{
  rk_audit_add (engine->home, &(RkAuditEntry){ .agent = get_agent (state, session)->name,
                                               .session = session->id,
                                               .gear = decide (state, session),
                                               .outcome = outcome,
                                               .text = text });
}

/* @chat_mode may have been chosen after the last prompt, which no transcript shows. */
static char *
relay (RkEngine *engine, RkTransaction *transaction, const RkState *state, const RkSession *session,
       RkOrigin origin, const char *chat_mode, RkTime paused_until, GError **error)
{
  g_autoptr (RkJob) job = rk_terms_new_job (state, RK_JOB_RESUME, session->account, session, NULL);
  const RkGear *gear = decide (state, session);
  g_auto (RkOutcome) lately = { 0 };

  if (chat_mode != NULL && rk_agent_is_wider (get_agent (state, session), session->mode, chat_mode))
    job->named_mode = g_strdup (chat_mode);
  job->not_before = paused_until;
  job->origin = origin;

  job->base_commit = job->folder != NULL ? rk_commits_get_head (job->folder) : NULL;
  put_first (engine, state, job);
  rk_engine_log (engine, job, paused_until != 0 ? RK_REASON_PAUSED : RK_REASON_RELAYED, NULL,
                 paused_until);
  if (gear != NULL && gear->scope == RK_SCOPE_TASK)
    rk_store_remove_gear (engine->store, gear);
  if (!rk_store_commit (transaction, error))
    return NULL;
  lately = trace_lately (state, session);
  audit (engine, state, session, RK_AUDIT_RELAYED,
         lately.prompt != NULL ? lately.prompt : session->title);
  return g_strdup (job->id);
}

/* Without hooks, only the transcript shows that a task is over, or that a session is no more. */
static gboolean
retire_gears (RkEngine *engine, const RkState *state, const GPtrArray *sessions, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);

  for (guint i = 0; i < sessions->len; i++)
    {
      const RkSession *session = sessions->pdata[i];
      const RkGear *gear = decide (state, session);

      /* A session that was asked to pause also looks finished. */
      if (gear != NULL && gear->scope == RK_SCOPE_TASK && session->is_finished
          && session->client.state != RK_CLIENT_BUSY && session->last_turn_at > gear->since + 1
          && session->last_turn_at < state->now - RK_MINUTE)
        rk_store_remove_gear (engine->store, gear);
      else if (gear != NULL && gear->scope == RK_SCOPE_SESSION && gear->since < state->now - RK_DAY)
        rk_store_save_gear (engine->store, &(RkGear){ gear->agent, gear->scope, gear->subject,
                                                      gear->value, state->now });
    }
  rk_store_forget_chats (engine->store, state->now - FORGOTTEN_AFTER);
  return rk_store_commit (transaction, error);
}

/* Returns NULL if it is not due, or is another host's. */
static RkState *
claim_sweep (RkEngine *engine, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);

  if (state == NULL || rk_state_next_sweep (state) != state->now)
    return NULL;
  rk_store_save_sweep (engine->store, state->now);
  return rk_store_commit (transaction, error) ? g_steal_pointer (&state) : NULL;
}

static char *
relay_limit (RkEngine *engine, const RkSession *session, RkOrigin origin, const char *chat_mode,
             GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (RkChat) chat = rk_store_load_chat (engine->store, session->id);
  RkTime limit = session->limit.resets_at != 0 ? session->limit.resets_at : session->limit.seen_at;
  g_autofree char *refusal = NULL;
  const RkJob *crowd;

  if (state == NULL || !rk_session_is_stopped (session) || is_in_hand (state, session))
    return NULL;
  if (origin == RK_ORIGIN_LIMIT
      && (!rk_gear_covers (decide (state, session), session->last_turn_at)
          || (ABS (chat->relayed_for - limit) <= RK_SAME_RESET
              && session->limit.seen_at <= chat->relayed_for)
          || was_given_up (engine, session)))
    return NULL;

  chat->relayed_for = limit;
  chat->is_pausing = FALSE;
  rk_store_save_chat (engine->store, chat);
  crowd = origin == RK_ORIGIN_LIMIT ? find_crowd (state, session->folder) : NULL;
  if (crowd == NULL)
    return relay (engine, transaction, state, session, origin, chat_mode, 0, error);
  tell_of_crowd (engine, crowd);
  refusal = rk_reason_describe (RK_REASON_CROWDED, session->folder);
  if (rk_store_commit (transaction, error))
    audit (engine, state, session, RK_AUDIT_FAILED, refusal);
  return NULL;
}

/* Its hook may have found the store locked. A turn that the user interrupted is not resumed. */
static gboolean
has_missed_pause (RkEngine *engine, const RkState *state, const RkSession *session)
{
  g_autoptr (RkChat) chat = rk_store_load_chat (engine->store, session->id);
  g_auto (RkOutcome) lately = { 0 };

  if (chat->is_pausing && session->is_finished && session->last_turn_at < chat->paused_for
      && session->last_turn_at < state->now - RK_MINUTE)
    lately = trace_lately (state, session);
  return lately.ending == RK_ENDING_FINISHED;
}

char *
rk_relay_take_over (RkEngine *engine, const RkSession *session, const char *chat_mode,
                    GError **error)
{
  return relay_limit (engine, session, RK_ORIGIN_CHAT, chat_mode, error);
}

char *
rk_relay_pause (RkEngine *engine, const RkSession *session, const char *chat_mode, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (RkChat) chat = rk_store_load_chat (engine->store, session->id);

  if (state == NULL || !chat->is_pausing)
    return NULL;
  chat->is_pausing = FALSE;
  rk_store_save_chat (engine->store, chat);
  if (rk_gear_covers (decide (state, session), state->now) && !is_in_hand (state, session))
    return relay (engine, transaction, state, session, RK_ORIGIN_PAUSE,
                  chat_mode != NULL ? chat_mode : chat->pausing_mode, chat->paused_for + 1, error);
  rk_store_commit (transaction, error);
  return NULL;
}

gboolean
rk_relay_await (RkEngine *engine, const char *account_name, const char *id, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  const RkAccount *account = state != NULL ? rk_state_find_account (state, account_name) : NULL;
  gint64 deadline = g_get_monotonic_time () + RECORD_PATIENCE;
  g_autoptr (RkSession) session = NULL;
  g_autoptr (GError) failure = NULL;

  while (account != NULL && g_get_monotonic_time () < deadline
         && (session == NULL || session->limit.kind == RK_LIMIT_NONE))
    {
      g_autoptr (RkSession) earlier = g_steal_pointer (&session);

      g_usleep (RECORD_POLL);
      session = rk_agent_of (account)->read_session (account, id,
                                                     earlier != NULL ? earlier->transcript : NULL);
    }
  /* An earlier job for the session may have to stand down first. */
  if (session == NULL || !rk_dispatch_sync (engine, error))
    return session == NULL && state != NULL;

  g_free (relay_limit (engine, session, RK_ORIGIN_LIMIT, NULL, &failure));
  if (failure != NULL)
    rk_audit_add (engine->home, &(RkAuditEntry){ .agent = account->agent,
                                                 .session = id,
                                                 .outcome = RK_AUDIT_FAILED,
                                                 .text = failure->message });
  return TRUE;
}

gboolean
rk_relay_sweep (RkEngine *engine, GError **error)
{
  g_autoptr (GPtrArray) gears = rk_store_load_gears (engine->store, error);
  g_autoptr (GError) failure = NULL;
  g_autoptr (RkState) state =
      gears != NULL && rk_gears_any_on (gears) ? claim_sweep (engine, &failure) : NULL;
  g_autoptr (GPtrArray) sessions =
      state != NULL && state->accounts->len > 0 ? rk_sessions_list (
          NULL, state, &(RkChoice){ 0 }, NULL,
          MAX (MIN (state->swept_at, state->now) - SWEEP_OVERLAP, state->now - FORGOTTEN_AFTER),
          &failure)
                                                : NULL;

  for (guint i = sessions != NULL ? sessions->len : 0; failure == NULL && i-- > 0;)
    {
      const RkSession *session = sessions->pdata[i];

      if (rk_session_is_stopped (session)
          && rk_gear_covers (decide (state, session), session->last_turn_at))
        g_free (relay_limit (engine, session, RK_ORIGIN_LIMIT, NULL, &failure));
      else if (has_missed_pause (engine, state, session))
        g_free (rk_relay_pause (engine, session, NULL, &failure));
    }
  if (sessions != NULL && failure == NULL)
    retire_gears (engine, state, sessions, &failure);
  if (failure == NULL)
    return gears != NULL;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
rk_relay_is_stale (const RkJob *job, const RkSession *session, RkTime now)
{
  g_autofree char *head = NULL;
  g_autofree char *commits = NULL;

  if (job->origin < RK_ORIGIN_LIMIT || session == NULL || now - session->last_turn_at <= RK_DAY)
    return FALSE;
  head = rk_commits_get_head (job->folder);
  commits = rk_commits_list (job->folder, NULL, session->last_turn_at + 1);
  /* After a leg, the commit that the job began with is no guide. */
  return !rk_text_is_empty (commits)
         || (job->legs_used == 0 && g_strcmp0 (head, job->base_commit) != 0);
}
