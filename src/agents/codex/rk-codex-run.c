#include "agents/codex/rk-codex-private.h"

#include "agents/rk-limit-text.h"
#include "core/rk-text.h"

#include <glib/gi18n.h>

/* Another client got there first, or the daemon went away. */
#define PASSING_REFUSAL "(?i)already has an active|connect|discovery failed|database is locked"

typedef struct
{
  const RkRun *run;
  RkOutcome *outcome;
  RkCodexFollower *follower; /* NULL for a ping, which has no rollout */
  gboolean has_begun;
  gboolean is_stray;
  gboolean has_completed;
  gboolean was_stopped;
  char *failure;
} Stream;

static gboolean
is_shared (const RkRun *run)
{
  return run->known != NULL && run->known->client.is_shared;
}

/* A resumed thread keeps neither its model nor its effort. The daemon does, and refuses a sandbox.
 */
static void
add_thread_options (GStrvBuilder *call, const RkRun *run)
{
  g_autoptr (JsonObject) settings =
      run->known != NULL ? rk_codex_read_settings (run->known->transcript) : NULL;

  if (is_shared (run))
    {
      if (g_strcmp0 (run->model, run->known->model) != 0)
        rk_call_add_option (call, "--model", run->model);
      return;
    }
  rk_call_add_option (call, "--model", run->model);
  if (run->effort != NULL)
    rk_codex_add_config (call, "model_reasoning_effort=%s", run->effort);
  rk_codex_add_sandbox (call, run->mode, settings);
}

static gboolean
pulse_cb (gpointer data)
{
  Stream *stream = data;

  stream->was_stopped |= (stream->follower != NULL && !rk_codex_follow (stream->follower))
                         || !stream->run->on_pulse (stream->run->data);
  return !stream->was_stopped;
}

static gboolean
take_start (Stream *stream, const char *thread)
{
  const RkRun *run = stream->run;

  stream->has_begun = TRUE;
  stream->is_stray = run->known != NULL && g_strcmp0 (thread, run->session) != 0;
  if (run->known != NULL || run->session == NULL)
    return !stream->is_stray;

  /* The runner is to store the id at once: without it, a crash could not be told from a delivery.
   */
  if (thread != NULL && g_uuid_string_is_valid (thread))
    rk_text_set (&stream->outcome->session, thread);
  return pulse_cb (stream);
}

static gboolean
take_line (const char *line, gsize length, gpointer data)
{
  Stream *stream = data;
  g_autoptr (JsonObject) event = rk_json_parse (line, length, NULL);

  if (rk_json_is (event, "type", "thread.started"))
    return take_start (stream, rk_json_string (event, "thread_id"));

  /* Events of type "error" are also retries and warnings. */
  if (rk_json_is (event, "type", "turn.failed"))
    rk_text_set (&stream->failure, rk_json_string (event, "error.message"));
  stream->has_completed |= rk_json_is (event, "type", "turn.completed");
  if (stream->follower == NULL && rk_json_is (event, "item.type", "agent_message"))
    rk_outcome_take_text (stream->outcome, rk_json_string (event, "item.text"));
  stream->was_stopped |= stream->follower != NULL && !rk_codex_follow (stream->follower);
  return !stream->was_stopped;
}

/* Warnings and logs come before it. */
static char *
find_complaint (const RkChildResult *result)
{
  g_autofree char *text = g_utf8_make_valid (result->errors->str, -1);
  g_auto (GStrv) found = rk_text_match (text, "(?msi)^error: (.*)");

  return rk_text_summary (found != NULL ? found[1] : text, RK_ERROR_COLUMNS);
}

static void
take_refusal (RkOutcome *outcome, const RkChildResult *result)
{
  rk_text_take (&outcome->error, find_complaint (result));
  if (strstr (outcome->error, "no rollout found") != NULL)
    outcome->ending = RK_ENDING_NO_SESSION;
  else if (!g_regex_match_simple (PASSING_REFUSAL, outcome->error, G_REGEX_DEFAULT,
                                  G_REGEX_MATCH_DEFAULT))
    outcome->ending = RK_ENDING_ERROR;
}

/* Fills in what the rollout has left open. */
static void
take_end (const Stream *stream, const RkChildResult *result)
{
  RkOutcome *outcome = stream->outcome;
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();

  /* Any signal is recorded as the user's interrupt, but only in the daemon can it be one. */
  if (outcome->ending == RK_ENDING_USER
      && (stream->was_stopped || result->timed_out || !is_shared (stream->run)))
    outcome->ending = RK_ENDING_CUT_OFF;

  if (stream->is_stray)
    rk_outcome_take_error (outcome, (RkLimit){ 0 }, _ ("Codex began another thread instead"));
  else if (outcome->ending != RK_ENDING_CUT_OFF)
    return;
  else if (stream->failure != NULL)
    rk_outcome_take_error (outcome, rk_limit_from_text (stream->failure, rk_time_now (), zone),
                           stream->failure);
  else if (stream->has_completed && outcome->replied)
    outcome->ending = RK_ENDING_FINISHED;
  /* A hook has blocked the prompt. */
  else if (stream->has_completed)
    rk_outcome_take_error (outcome, (RkLimit){ 0 }, NULL);
}

GStrvBuilder *
rk_codex_begin_exec (const RkProgram *program)
{
  GStrvBuilder *call = rk_program_begin_call (program);

  g_strv_builder_add_many (call, "exec", "--json", "--skip-git-repo-check", NULL);
  return call;
}

gboolean
rk_codex_exec (const RkProgram *program, GStrvBuilder *call, const RkRun *run, RkOutcome *outcome)
{
  g_autoptr (RkCodexFollower) follower =
      run->session != NULL ? rk_codex_follower_new (program, run, outcome) : NULL;
  g_auto (RkChildResult) result = { 0 };
  Stream stream = { .run = run, .outcome = outcome, .follower = follower };
  /* Only an interrupt also stops a turn that runs in the daemon. */
  RkChild child = { .folder = run->folder,
                    .input = run->session != NULL ? run->prompt : "ok",
                    .timeout_seconds = run->timeout_seconds,
                    .asking = RK_ASK_INTERRUPT,
                    .on_line = take_line,
                    .on_pulse = pulse_cb,
                    .data = &stream };
  gboolean was_refused;

  rk_call_add_option (call, "resume", run->known != NULL ? run->session : NULL);
  g_strv_builder_add (call, "-");
  if (!rk_program_run (program, call, child, &result, &outcome->error))
    return TRUE;

  if (follower != NULL)
    rk_codex_follow (follower);
  outcome->timed_out = result.timed_out;
  /* The daemon may yet begin a turn that it was asked for. */
  outcome->has_begun = is_shared (run) && (stream.has_begun || result.was_killed);
  was_refused = !stream.has_begun && !stream.was_stopped && !result.was_killed && !result.timed_out;
  if (was_refused)
    take_refusal (outcome, &result);
  else
    take_end (&stream, &result);
  g_free (stream.failure);
  return !was_refused || outcome->ending != RK_ENDING_ERROR;
}

void
rk_codex_run (const RkProgram *program, const RkRun *run, RkOutcome *outcome)
{
  g_autoptr (GStrvBuilder) call = rk_codex_begin_exec (program);
  double balance = -1;

  if (run->session == NULL)
    {
      rk_codex_ping (program, run, outcome);
      return;
    }

  if (is_shared (run))
    rk_call_add_option (call, "--remote", "unix://");
  add_thread_options (call, run);
  if (run->ceiling != 0 && !rk_codex_begin_guard (program, run, call, &balance))
    return;
  rk_codex_exec (program, call, run, outcome);
  if (run->ceiling != 0)
    rk_codex_end_guard (program, run, balance);
}

GStrv
rk_codex_get_interactive_command (const RkProgram *program, const RkRun *run)
{
  g_autoptr (GStrvBuilder) call = rk_program_begin_call (program);

  rk_call_add_option (call, "resume", run->session);
  add_thread_options (call, run);
  return g_strv_builder_end (call);
}
