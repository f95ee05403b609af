#include "agents/codex/rk-codex-private.h"

#include "agents/rk-limit-text.h"
#include "agents/rk-line-file.h"
#include "core/rk-text.h"

#define NO_PLAN_TEXT "To use Codex with your ChatGPT plan"

/* By the record's own type, its payload's or its item's. */
static const struct
{
  const char *path;
  const char *type;
  RkCodexKind kind;
} kinds[] = {
  { "type", "turn_context", RK_CODEX_SETTINGS },
  { "payload.type", "thread_settings_applied", RK_CODEX_SETTINGS },
  { "payload.type", "token_count", RK_CODEX_QUOTA },
  { "payload.type", "task_started", RK_CODEX_TURN_START },
  { "payload.type", "task_complete", RK_CODEX_TURN_END },
  { "payload.type", "turn_aborted", RK_CODEX_INTERRUPT },
  { "payload.type", "function_call", RK_CODEX_TOOL_CALL },
  { "payload.type", "custom_tool_call", RK_CODEX_TOOL_CALL },
  { "payload.type", "function_call_output", RK_CODEX_TOOL_OUTPUT },
  { "payload.type", "custom_tool_call_output", RK_CODEX_TOOL_OUTPUT },
  { "payload.item.type", "UserMessage", RK_CODEX_PROMPT },
  { "payload.item.type", "AgentMessage", RK_CODEX_MESSAGE },
  { "payload.item.type", "CommandExecution", RK_CODEX_TOOL_ITEM },
  { "payload.item.type", "FileChange", RK_CODEX_TOOL_ITEM },
  /* Older versions. */
  { "payload.type", "user_message", RK_CODEX_PROMPT },
  { "payload.type", "agent_message", RK_CODEX_MESSAGE },
  { "payload.type", "error", RK_CODEX_TURN_ERROR },
};

static JsonObject *
get_error (JsonObject *record)
{
  JsonObject *error = rk_json_object (record, "payload.error");

  return error != NULL ? error : rk_json_object (record, "payload");
}

/* Goes by a code such as "server_overloaded" or {"http_connection_failed": {"http_status_code":
 * 401}}.
 */
static RkLimitKind
classify_fault (JsonObject *error)
{
  static const char *const passing[] = { "internal_server_error", "server_overloaded",
                                         "rate_limit_exceeded", "flex_unavailable", NULL };
  const char *code = rk_json_string (error, "codex_error_info");
  JsonObject *details = rk_json_object (error, "codex_error_info");
  g_autoptr (GList) names = details != NULL ? json_object_get_members (details) : NULL;
  double status;

  if (code != NULL && g_strv_contains (passing, code))
    return RK_LIMIT_TRANSIENT;
  if (names == NULL)
    return g_strcmp0 (code, "unauthorized") == 0 ? RK_LIMIT_AUTH : RK_LIMIT_NONE;

  status = rk_json_number (rk_json_object (details, names->data), "http_status_code");
  if (status == 401)
    return RK_LIMIT_AUTH;
  return status < 400 || status == 408 || status == 429 || status >= 500 ? RK_LIMIT_TRANSIENT
                                                                         : RK_LIMIT_NONE;
}

/* The text never says which window is full, but the figures that came with the refusal do. */
static void
take_full_window (JsonObject *record, RkLimit *limit)
{
  g_auto (RkQuota) quota = { 0 };
  const RkWindow *last = NULL;

  rk_quota_init (&quota);
  rk_codex_take_quota (record, &quota);
  limit->credits = quota.credits;
  for (guint i = 0; i < quota.windows->len; i++)
    {
      const RkWindow *window = &g_array_index (quota.windows, RkWindow, i);

      if (window->used >= 100 && rk_window_end (window) >= limit->seen_at - 1
          && (last == NULL || window->resets_at > last->resets_at))
        last = window;
    }
  if (last == NULL || (last->resets_at == 0 && limit->kind == RK_LIMIT_SPEND))
    return;

  limit->kind = last->kind;
  g_strlcpy (limit->model, last->model, sizeof limit->model);
  if (last->resets_at != 0)
    limit->resets_at = last->resets_at;
}

JsonObject *
rk_codex_parse (const char *line, gsize length)
{
  gsize head = MIN (length, RK_CODEX_TYPES_END);

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (rk_line_contains (line, head, kinds[i].type))
      return rk_json_parse (line, length, NULL);
  return NULL;
}

RkCodexKind
rk_codex_classify (JsonObject *record)
{
  RkCodexKind kind = RK_CODEX_OTHER;

  if (record == NULL)
    return kind;
  for (gsize i = 0; kind == RK_CODEX_OTHER && i < G_N_ELEMENTS (kinds); i++)
    if (rk_json_is (record, kinds[i].path, kinds[i].type))
      kind = kinds[i].kind;

  if (kind == RK_CODEX_TURN_END && rk_json_object (record, "payload.error") != NULL)
    return RK_CODEX_TURN_ERROR;
  if (kind == RK_CODEX_QUOTA && rk_json_object (record, "payload.rate_limits") == NULL)
    return RK_CODEX_OTHER;
  /* Under that name, a response item is one agent's message to another. */
  if (kind == RK_CODEX_MESSAGE && !rk_json_is (record, "type", "event_msg"))
    return RK_CODEX_OTHER;
  return kind;
}

RkTime
rk_codex_get_time (JsonObject *record)
{
  return rk_time_from_rfc3339 (rk_json_string (record, "timestamp"));
}

char *
rk_codex_get_text (JsonObject *record)
{
  const char *text = rk_json_string (get_error (record), "message");

  return text != NULL ? g_strdup (text)
                      : rk_json_join_texts (rk_json_array (record, "payload.item.content"));
}

RkLimit
rk_codex_get_limit (JsonObject *record, JsonObject *quota)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
  g_autofree char *text = rk_codex_get_text (record);
  RkLimit limit = rk_limit_from_text (text, rk_codex_get_time (record), zone);
  RkLimitKind fault = classify_fault (get_error (record));

  if (fault != RK_LIMIT_NONE)
    return (RkLimit){ .kind = fault, .seen_at = limit.seen_at };
  /* A plan without Codex has the code of a limit, but no wait would help. */
  if (!rk_limit_is_usage (limit.kind) && !g_str_has_prefix (text, NO_PLAN_TEXT)
      && rk_json_is (get_error (record), "codex_error_info", "usage_limit_exceeded"))
    limit.kind = RK_LIMIT_UNSTATED;
  if (rk_limit_is_usage (limit.kind))
    take_full_window (quota, &limit);
  return limit;
}
