#include "agents/claude/rk-claude-private.h"

#include "agents/rk-program.h"
#include "core/rk-text.h"

#include <glib/gi18n.h>

typedef struct
{
  const RkRun *run;
  RkOutcome *outcome;
  GHashTable *changes;
  gboolean bills_key;
  int n_background_tasks;
} Stream;

/* A resumed session keeps neither its effort nor its mode, and settings beat its model. */
static void
add_session_options (GStrvBuilder *call, const RkRun *run)
{
  rk_call_add_option (call, run->known == NULL ? "--session-id" : "--resume", run->session);
  rk_call_add_option (call, "--model", run->model);
  rk_call_add_option (call, "--effort", run->effort);
  rk_call_add_option (call, "--permission-mode", run->mode);
}

static void
add_window (RkQuota *report, RkLimitKind kind, JsonObject *source)
{
  RkWindow window = { .kind = kind,
                      .used = rk_json_number (source, "utilization") * 100,
                      .resets_at = rk_claude_get_claim (source).resets_at };

  if (window.resets_at != 0)
    g_array_append_val (report->windows, window);
}

static gboolean
take_quota (Stream *stream, JsonObject *info)
{
  RkLimit claim = rk_claude_get_claim (info);
  gboolean is_billed = rk_json_flag (info, "isUsingOverage");
  RkWindow claimed = { .kind = claim.kind,
                       .resets_at = claim.resets_at,
                       .used = rk_json_is (info, "status", "rejected")
                                   ? 100
                                   : rk_json_number (info, "utilization") * 100 };
  g_auto (RkQuota) report = { 0 };

  rk_quota_init (&report);
  report.credits = is_billed ? RK_CREDITS_ON : claim.credits;
  add_window (&report, RK_LIMIT_FIVE_HOUR, rk_json_object (info, "unifiedWindows.five_hour"));
  add_window (&report, RK_LIMIT_WEEKLY, rk_json_object (info, "unifiedWindows.seven_day"));

  /* A model's window is told only in this way, and in older versions any window is. */
  g_strlcpy (claimed.model, claim.model, sizeof claimed.model);
  if (claim.kind != RK_LIMIT_NONE && claim.resets_at != 0
      && rk_quota_find (&report, claim.kind, claim.model) == NULL)
    g_array_append_val (report.windows, claimed);
  return stream->run->on_quota (&report, is_billed, stream->run->data);
}

static void
take_result (RkOutcome *outcome, JsonObject *result)
{
  JsonArray *denials = rk_json_array (result, "permission_denials");
  const char *text = rk_json_string (result, "result");
  const char *cause = rk_json_string (result, "terminal_reason");

  for (guint i = 0; i < rk_json_length (denials); i++)
    rk_tools_add (&outcome->denied, rk_json_string (rk_json_element (denials, i), "tool_name"));

  if (rk_json_is (result, "startup_failure_reason", "resume_target_not_found"))
    outcome->ending = RK_ENDING_NO_SESSION;
  else if (cause != NULL && g_str_has_prefix (cause, "aborted"))
    outcome->ending = RK_ENDING_CUT_OFF;
  else if (!rk_json_flag (result, "is_error") && rk_json_number (result, "num_turns") > 0
           && outcome->replied)
    outcome->ending = RK_ENDING_FINISHED;
  else if (outcome->ending != RK_ENDING_LIMIT)
    rk_outcome_take_error (outcome, (RkLimit){ 0 }, text);
}

static gboolean
take_line (const char *line, gsize length, gpointer data)
{
  Stream *stream = data;
  RkOutcome *outcome = stream->outcome;
  g_autoptr (JsonObject) event = rk_json_parse (line, length, NULL);
  const char *key = rk_json_string (event, "apiKeySource");
  RkTurn turn = rk_claude_classify (event);

  outcome->has_begun |= event != NULL;
  if (key != NULL && !g_str_equal (key, "none"))
    {
      stream->bills_key = TRUE;
      outcome->ending = RK_ENDING_ERROR;
      rk_text_take (
          &outcome->error,
          g_strdup_printf (_ ("it was stopped because it would bill an API key (%s)"), key));
    }
  if (stream->bills_key)
    return FALSE;

  if (rk_json_is (event, "type", "rate_limit_event"))
    return take_quota (stream, rk_json_object (event, "rate_limit_info"));
  /* Unlike the transcript, this has the calls of sub-agents too. */
  rk_claude_take_changes (event, stream->changes, outcome);
  stream->n_background_tasks += rk_json_is (event, "subtype", "task_started")
                                - rk_json_is (event, "subtype", "task_notification");
  if (rk_json_is (event, "type", "result"))
    take_result (outcome, event);
  else if (rk_json_is (event, "subtype", "permission_denied"))
    rk_tools_add (&outcome->denied, rk_json_string (event, "tool_name"));
  /* Only the result says that a run is over. */
  else if (turn >= RK_TURN_STEP)
    rk_claude_take_answer (event, turn == RK_TURN_ERROR ? turn : RK_TURN_STEP, outcome);
  return TRUE;
}

static gboolean
pass_pulse (gpointer data)
{
  const RkRun *run = ((Stream *) data)->run;

  return run->on_pulse (run->data);
}

static GStrvBuilder *
compose_call (const RkProgram *program, const RkRun *run)
{
  GStrvBuilder *call = rk_program_begin_call (program);

  g_strv_builder_add_many (call, "-p", "--output-format", "stream-json", "--verbose", NULL);
  if (run->session != NULL)
    add_session_options (call, run);
  else
    g_strv_builder_add_many (call, "--model", "haiku", "--safe-mode", "--tools", "",
                             "--system-prompt", "Reply with ok.", "--no-session-persistence", NULL);
  return call;
}

void
rk_claude_run (const RkProgram *program, const RkRun *run, RkOutcome *outcome)
{
  g_autoptr (GStrvBuilder) call = compose_call (program, run);
  g_auto (GStrv) environment = g_strdupv (program->environment);
  /* After a space, a slash is text and not a command. */
  g_autofree char *input = run->session == NULL
                               ? g_strdup ("ok")
                               : g_strconcat (*run->prompt == '/' ? " " : "", run->prompt, NULL);
  g_auto (RkChildResult) result = { 0 };
  g_autoptr (GHashTable) changes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  Stream stream = { .run = run, .outcome = outcome, .changes = changes };
  RkChild child = { .folder = run->folder,
                    .input = input,
                    .timeout_seconds = run->timeout_seconds,
                    .on_line = take_line,
                    .on_pulse = pass_pulse,
                    .data = &stream };

  /* The usual ten retries take three minutes, which would make a ping late. */
  if (run->session == NULL)
    environment = g_environ_setenv (environment, "CLAUDE_CODE_MAX_RETRIES", "2", FALSE);
  /* It would give up on sub-agents ten minutes after the last turn, and a leg has its own limit. */
  environment = g_environ_setenv (environment, "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS", "0", FALSE);
  child.environment = environment;

  /* An upgrade may be replacing the program, so this is worth another try. */
  if (!rk_program_run (program, call, child, &result, &outcome->error))
    return;

  outcome->timed_out = result.timed_out;
  /* A result ends only a turn: sub-agents may work on after it. */
  outcome->has_background_work = stream.n_background_tasks > 0 && !result.succeeded;
  if (outcome->has_background_work && outcome->ending == RK_ENDING_FINISHED)
    outcome->ending = RK_ENDING_CUT_OFF;
  if (outcome->ending == RK_ENDING_CUT_OFF && result.errors->len > 0)
    {
      rk_text_take (&outcome->error, rk_text_summary (result.errors->str, RK_ERROR_COLUMNS));
      /* It refused the call itself, as for an unknown option, and would do so again. */
      if (!outcome->has_begun && !result.was_killed && !result.timed_out)
        outcome->ending = RK_ENDING_ERROR;
    }
}

GStrv
rk_claude_get_interactive_command (const RkProgram *program, const RkRun *run)
{
  g_autoptr (GStrvBuilder) call = rk_program_begin_call (program);

  add_session_options (call, run);
  return g_strv_builder_end (call);
}
