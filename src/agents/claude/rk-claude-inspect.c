#include "agents/claude/rk-claude-private.h"

#include "agents/rk-program.h"
#include "core/rk-text.h"

#define TIMEOUT_SECONDS 20

/* `claude auth status` overlooks a key in a project's settings. This answer does not. */
#define ASK_LOGIN                                                                                  \
  "{\"type\":\"control_request\",\"request_id\":\"login\",\"request\":{\"subtype\":"               \
  "\"initialize\"}}\n"
#define ASK_USAGE                                                                                  \
  "{\"type\":\"control_request\",\"request_id\":\"usage\",\"request\":{\"subtype\":\"get_usage\"," \
  "\"skip_behaviors\":true}}\n"

static void
take_login (JsonObject *answer, RkInspection *inspection)
{
  const char *provider = rk_json_string (answer, "account.apiProvider");
  const char *token = rk_json_string (answer, "account.tokenSource");
  const char *key = rk_json_string (answer, "account.apiKeySource");
  const char *subscription = rk_json_string (answer, "account.subscriptionType");
  const char *payer = NULL;

  if (provider != NULL && !g_str_equal (provider, "firstParty"))
    payer = provider;
  else if (key != NULL && !g_str_equal (key, "none"))
    payer = key;
  else if (token != NULL && !g_str_equal (token, "none") && !g_str_equal (token, "claude.ai")
           && !g_str_has_prefix (token, "CLAUDE_CODE_OAUTH_TOKEN"))
    payer = token;

  if (payer != NULL)
    inspection->login = RK_LOGIN_KEY;
  else if (g_strcmp0 (token, "none") == 0)
    inspection->login = RK_LOGIN_NONE;
  else if (rk_json_object (answer, "account") != NULL)
    inspection->login = RK_LOGIN_SUBSCRIPTION;

  rk_text_set (&inspection->detail, payer);
  rk_text_set (&inspection->subscription, subscription);
  rk_text_set (&inspection->version, rk_json_string (answer, "claude_code_version"));
}

static void
add_window (RkQuota *quota, RkLimitKind kind, const char *model, JsonObject *source,
            const char *percent)
{
  RkWindow window = { .kind = kind,
                      .used = rk_json_number (source, percent),
                      .resets_at = rk_time_from_rfc3339 (rk_json_string (source, "resets_at")) };

  if (model != NULL)
    g_strlcpy (window.model, model, MIN (sizeof window.model, strcspn (model, " ") + 1));
  if (source != NULL && rk_quota_find (quota, kind, window.model) == NULL)
    g_array_append_val (quota->windows, window);
}

static void
take_usage (JsonObject *answer, RkInspection *inspection)
{
  JsonObject *usage = rk_json_object (answer, "rate_limits");
  JsonArray *limits = rk_json_array (usage, "limits");
  RkQuota *quota = &inspection->quota;

  if (rk_json_object (usage, "extra_usage") != NULL)
    quota->credits =
        rk_json_flag (usage, "extra_usage.is_enabled") ? RK_CREDITS_ON : RK_CREDITS_OFF;
  if (answer != NULL && usage == NULL && !rk_json_flag (answer, "rate_limits_available"))
    inspection->look = RK_LOOK_UNSUPPORTED;
  /* Offline, old figures come back as a success, and only this list is missing. */
  if (limits == NULL)
    return;

  inspection->look = RK_LOOK_READ;
  add_window (quota, RK_LIMIT_FIVE_HOUR, NULL, rk_json_object (usage, "five_hour"), "utilization");
  add_window (quota, RK_LIMIT_WEEKLY, NULL, rk_json_object (usage, "seven_day"), "utilization");
  for (guint i = 0; i < rk_json_length (limits); i++)
    {
      JsonObject *row = rk_json_element (limits, i);
      const char *model = rk_json_string (row, "scope.model.display_name");

      if (!rk_text_is_empty (model))
        add_window (quota, RK_LIMIT_MODEL, model, row, "percent");
    }
  add_window (quota, RK_LIMIT_MODEL, "Opus", rk_json_object (usage, "seven_day_opus"),
              "utilization");
  add_window (quota, RK_LIMIT_MODEL, "Sonnet", rk_json_object (usage, "seven_day_sonnet"),
              "utilization");

  /* Every Claude plan has a five-hour window, whether or not one is open. */
  if (rk_quota_find (quota, RK_LIMIT_FIVE_HOUR, NULL) == NULL)
    g_array_append_val (quota->windows, (RkWindow){ .kind = RK_LIMIT_FIVE_HOUR });
}

static gboolean
take_line (const char *line, gsize length, gpointer data)
{
  g_autoptr (JsonObject) message = rk_json_parse (line, length, NULL);
  JsonObject *answer = rk_json_object (message, "response.response");

  if (rk_json_is (message, "response.request_id", "login"))
    take_login (answer, data);
  else if (rk_json_is (message, "response.request_id", "usage"))
    take_usage (answer, data);
  return TRUE;
}

void
rk_claude_inspect (const RkProgram *program, const char *folder, gboolean with_quota,
                   RkInspection *inspection)
{
  g_autoptr (GStrvBuilder) call = rk_program_begin_call (program);
  g_auto (RkChildResult) result = { 0 };
  RkChild child = { .folder = folder,
                    .input = with_quota ? ASK_LOGIN ASK_USAGE : ASK_LOGIN,
                    .timeout_seconds = TIMEOUT_SECONDS,
                    .on_line = take_line,
                    .data = inspection };

  g_strv_builder_add_many (call, "-p", "--input-format", "stream-json", "--output-format",
                           "stream-json", "--verbose", "--safe-mode", "--no-session-persistence",
                           NULL);

  rk_quota_init (&inspection->quota);
  inspection->look = with_quota ? RK_LOOK_FAILED : RK_LOOK_NONE;
  if (rk_program_run (program, call, child, &result, &inspection->detail)
      && inspection->login == RK_LOGIN_UNKNOWN)
    inspection->detail = rk_program_explain_silence (program, &result);
}
