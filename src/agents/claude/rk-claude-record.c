#include "agents/claude/rk-claude-private.h"

#include "agents/rk-limit-text.h"
#include "core/rk-text.h"

/* User records that start so are the echo of something that the model never answers. */
static const char *const local_markers[] = { "<command-name>",  "<command-message>",
                                             "<local-command-", "<bash-input>",
                                             "<bash-stdout>",   "<user-memory-input>" };

static JsonObject *
find_block (JsonObject *record, const char *type)
{
  JsonArray *blocks = rk_json_array (record, "message.content");

  for (guint i = 0; i < rk_json_length (blocks); i++)
    if (rk_json_is (rk_json_element (blocks, i), "type", type))
      return rk_json_element (blocks, i);
  return NULL;
}

static const char *
first_text (JsonObject *record)
{
  const char *text = rk_json_string (record, "message.content");

  if (text == NULL)
    text = rk_json_string (find_block (record, "text"), "text");
  return text != NULL ? text : "";
}

static RkTurn
classify_user (JsonObject *record)
{
  const char *text = first_text (record);

  if (find_block (record, "tool_result") != NULL)
    return RK_TURN_TOOL_RESULT;
  if (g_str_has_prefix (text, "[Request interrupted by user"))
    return RK_TURN_INTERRUPT;
  /* Only a record that starts a turn has an origin, whatever its text looks like. */
  if (rk_json_string (record, "turnOrigin") != NULL
      && (rk_json_flag (record, "isMeta") || !rk_json_is (record, "turnOrigin", "human")))
    return RK_TURN_PROMPT;
  if (rk_json_flag (record, "isMeta") || rk_json_flag (record, "isCompactSummary"))
    return RK_TURN_NONE;
  for (gsize i = 0; i < G_N_ELEMENTS (local_markers); i++)
    if (g_str_has_prefix (text, local_markers[i]))
      return RK_TURN_NONE;
  return RK_TURN_PROMPT;
}

static RkTurn
classify_assistant (JsonObject *record)
{
  const char *stop = rk_json_string (record, "message.stop_reason");

  if (rk_json_flag (record, "isApiErrorMessage") || rk_json_flag (record, "is_api_error_message"))
    return RK_TURN_ERROR;
  /* Old versions mark a limit in no other way, and new ones also write fillers so. */
  if (rk_json_is (record, "message.model", "<synthetic>"))
    return rk_claude_get_limit (record).kind != RK_LIMIT_NONE ? RK_TURN_ERROR : RK_TURN_NONE;
  if (stop == NULL || g_str_equal (stop, "tool_use") || g_str_equal (stop, "pause_turn")
      || find_block (record, "text") == NULL)
    return RK_TURN_STEP;
  return RK_TURN_REPLY;
}

static const char *
find_subject (JsonObject *call)
{
  static const char *const subjects[] = { "input.description", "input.command", "input.file_path",
                                          "input.pattern" };
  const char *subject = NULL;

  for (gsize i = 0; subject == NULL && i < G_N_ELEMENTS (subjects); i++)
    subject = rk_json_string (call, subjects[i]);
  return subject;
}

RkTurn
rk_claude_classify (JsonObject *record)
{
  if (rk_json_object (record, "message") == NULL || rk_json_flag (record, "isSidechain")
      || rk_json_string (record, "parent_tool_use_id") != NULL)
    return RK_TURN_NONE;
  if (rk_json_is (record, "type", "user"))
    return classify_user (record);
  return rk_json_is (record, "type", "assistant") ? classify_assistant (record) : RK_TURN_NONE;
}

char *
rk_claude_get_text (JsonObject *record)
{
  const char *text = rk_json_string (record, "message.content");

  return text != NULL ? g_strdup (text)
                      : rk_json_join_texts (rk_json_array (record, "message.content"));
}

RkLimit
rk_claude_get_claim (JsonObject *info)
{
  const char *type = rk_json_string (info, "rateLimitType");
  const char *overage = rk_json_string (info, "overageStatus");
  RkLimit limit = { .resets_at = (RkTime) CLAMP (rk_json_number (info, "resetsAt"), 0,
                                                 (double) RK_NEVER - 1) };

  if (overage != NULL)
    limit.credits = g_str_equal (overage, "rejected") ? RK_CREDITS_OFF : RK_CREDITS_ON;

  if (g_strcmp0 (type, "five_hour") == 0)
    limit.kind = RK_LIMIT_FIVE_HOUR;
  else if (g_strcmp0 (type, "seven_day") == 0)
    limit.kind = RK_LIMIT_WEEKLY;
  else if (g_strcmp0 (type, "overage") == 0)
    limit.kind = RK_LIMIT_SPEND;
  else if (type != NULL && g_str_has_prefix (type, "seven_day_"))
    {
      const char *family = type + strlen ("seven_day_");

      limit.kind = RK_LIMIT_MODEL;
      g_strlcpy (limit.model, g_str_equal (family, "overage_included") ? "fable" : family,
                 sizeof limit.model);
      limit.model[0] = g_ascii_toupper (limit.model[0]);
    }
  return limit;
}

RkLimit
rk_claude_get_limit (JsonObject *record)
{
  /* The stream writes in snake case what transcripts write in camel case. */
  JsonObject *details = rk_json_object (record, rk_json_object (record, "apiErrorParams") != NULL
                                                    ? "apiErrorParams"
                                                    : "api_error_params");
  JsonObject *info = rk_json_object (record, "quotaLimits");
  gboolean is_usage = rk_json_is (record, "apiError", "usage_limit_reached")
                      || rk_json_is (record, "api_error", "usage_limit_reached");
  RkLimit limit =
      rk_claude_get_claim (info != NULL ? info : rk_json_object (details, "rate_limit_info"));
  const char *model = rk_json_string (details, "limit_model");

  limit.seen_at = rk_time_from_rfc3339 (rk_json_string (record, "timestamp"));
  if (rk_json_is (record, "error", "authentication_failed"))
    return (RkLimit){ .kind = RK_LIMIT_AUTH, .seen_at = limit.seen_at };
  if (rk_json_is (record, "error", "server_error")
      || (!is_usage
          && (rk_json_flag (record, "apiErrorIsTransient")
              || rk_json_flag (record, "api_error_is_transient"))))
    return (RkLimit){ .kind = RK_LIMIT_TRANSIENT, .seen_at = limit.seen_at };

  if (limit.kind == RK_LIMIT_NONE || limit.resets_at == 0)
    {
      g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
      RkLimit worded = rk_limit_from_text (first_text (record), limit.seen_at, zone);

      if (limit.kind == RK_LIMIT_NONE || (!is_usage && worded.kind == RK_LIMIT_TRANSIENT))
        {
          limit.kind =
              is_usage && !rk_limit_is_usage (worded.kind) ? RK_LIMIT_UNSTATED : worded.kind;
          g_strlcpy (limit.model, worded.model, sizeof limit.model);
        }
      if (limit.resets_at == 0)
        limit.resets_at = worded.resets_at;
    }
  if (limit.kind == RK_LIMIT_MODEL && !rk_text_is_empty (model))
    g_strlcpy (limit.model, model, MIN (sizeof limit.model, strcspn (model, " ") + 1));
  return limit;
}

void
rk_claude_take_answer (JsonObject *record, RkTurn turn, RkOutcome *outcome)
{
  g_autofree char *text = rk_claude_get_text (record);
  JsonObject *call = find_block (record, "tool_use");

  if (turn == RK_TURN_ERROR)
    {
      rk_outcome_take_error (outcome, rk_claude_get_limit (record), text);
      return;
    }

  rk_outcome_take_text (outcome, text);
  if (call != NULL)
    rk_outcome_take_call (outcome, rk_json_string (call, "name"), find_subject (call));
  if (turn == RK_TURN_REPLY)
    outcome->ending = RK_ENDING_FINISHED;
}

void
rk_claude_take_changes (JsonObject *record, GHashTable *pending, RkOutcome *outcome)
{
  static const char *const editors[] = { "Write", "Edit", "MultiEdit", "NotebookEdit", NULL };
  JsonArray *blocks = rk_json_array (record, "message.content");

  for (guint i = 0; i < rk_json_length (blocks); i++)
    {
      JsonObject *block = rk_json_element (blocks, i);
      const char *call = rk_json_string (block, "id");
      const char *tool = rk_json_string (block, "name");
      const char *answered = rk_json_string (block, "tool_use_id");
      const char *path = rk_json_string (block, "input.file_path");

      if (call != NULL && tool != NULL && g_strv_contains (editors, tool))
        g_hash_table_insert (
            pending, g_strdup (call),
            g_strdup (path != NULL ? path : rk_json_string (block, "input.notebook_path")));
      else if (answered != NULL && !rk_json_flag (block, "is_error"))
        rk_outcome_add_file (outcome, g_hash_table_lookup (pending, answered));
    }
}
