/* Answers as Codex does, with no model and no network, so that a rehearsal goes through the same
 * adapter as real work. */

#include "agents/codex/rk-codex-private.h"

#include "agents/codex/rk-codex.h"
#include "agents/rk-stand-in.h"
#include "core/rk-rule.h"

#include <stdio.h>

#define LIMIT_ERROR                                                                                \
  "{\"message\":\"You’ve hit your usage limit.\",\"codex_error_info\":\"usage_limit_exceeded\"}"

static char *
describe_quota (RkStandInWindow window)
{
  return g_strdup_printf (
      "{\"primary\":{\"used_percent\":%d,\"window_minutes\":300,\"resets_at\":"
      "%" G_GINT64_FORMAT "},\"credits\":{\"has_credits\":false}}",
      window.used, window.resets_at != 0 ? window.resets_at : rk_time_now () + RK_WINDOW_LENGTH);
}

/* One result has the answer to every question. */
static int
serve (const char *home)
{
  char line[4096];

  while (fgets (line, sizeof line, stdin) != NULL)
    {
      g_autoptr (JsonObject) question = rk_json_parse (line, strlen (line), NULL);
      g_autofree char *quota = describe_quota (rk_stand_in_get_window (home));
      const char *id = rk_json_string (question, "id");

      if (id != NULL)
        printf ("{\"id\":\"%s\",\"result\":{\"userAgent\":\"rekindle/%s\",\"account\":{\"type\":"
                "\"chatgpt\",\"planType\":\"rehearsal\"},\"rateLimits\":%s}}\n",
                id, rk_codex_agent.tested_version, quota);
      fflush (stdout);
    }
  return EXIT_SUCCESS;
}

G_GNUC_PRINTF (3, 4)
static void
add_record (GString *records, const char *type, const char *format, ...)
{
  g_autofree char *now = rk_time_to_rfc3339 (rk_time_now ());
  va_list arguments;

  g_string_append_printf (records, "{\"timestamp\":\"%s\",\"type\":\"%s\",\"payload\":{", now,
                          type);
  va_start (arguments, format);
  g_string_append_vprintf (records, format, arguments);
  va_end (arguments);
  g_string_append (records, "}}\n");
}

static gboolean
record_turn (const char *home, const char *const *arguments, const char *thread,
             RkStandInWindow window)
{
  g_autofree char *path = rk_codex_find_rollout (home, thread);
  g_autofree char *input = rk_process_read_input ();
  g_autofree char *prompt = rk_json_quote (input);
  g_autofree char *folder = g_get_current_dir ();
  g_autofree char *cwd = rk_json_quote (folder);
  g_autofree char *quota = describe_quota (window);
  g_autoptr (GString) records = g_string_new (NULL);

  if (path == NULL)
    {
      path = g_strdup_printf ("%s/sessions/rollout-2000-01-01T00-00-00-%s.jsonl", home, thread);
      add_record (records, "session_meta", "\"cwd\":%s", cwd);
    }
  add_record (records, "event_msg", "\"type\":\"task_started\"");
  add_record (records, "turn_context", "\"model\":\"stand-in\",\"sandbox_policy\":\"%s\"",
              rk_stand_in_get_option (arguments, "--sandbox"));
  add_record (records, "event_msg", "\"type\":\"user_message\",\"message\":%s", prompt);
  if (window.used < 100)
    add_record (records, "event_msg", "\"type\":\"agent_message\",\"message\":\"%s\"",
                RK_STAND_IN_REPLY);
  add_record (records, "event_msg", "\"type\":\"token_count\",\"rate_limits\":%s", quota);
  add_record (records, "event_msg", "\"type\":\"task_complete\",\"error\":%s",
              window.used < 100 ? "null" : LIMIT_ERROR);
  return rk_stand_in_append (path, records->str);
}

static int
answer_prompt (const char *home, const char *const *arguments)
{
  gboolean is_ping = g_strv_contains (arguments, "--ephemeral");
  RkStandInWindow window = rk_stand_in_make_request (home, is_ping);
  const char *resumed = rk_stand_in_get_option (arguments, "resume");
  g_autofree char *thread = resumed != NULL ? g_strdup (resumed) : g_uuid_string_random ();

  if (!is_ping && !record_turn (home, arguments, thread, window))
    return EXIT_FAILURE;
  printf ("{\"type\":\"thread.started\",\"thread_id\":\"%s\"}\n", thread);
  if (window.used >= 100)
    {
      puts ("{\"type\":\"turn.failed\",\"error\":" LIMIT_ERROR "}");
      return EXIT_FAILURE;
    }
  puts ("{\"item\":{\"type\":\"agent_message\",\"text\":\"" RK_STAND_IN_REPLY "\"}}\n"
        "{\"type\":\"turn.completed\"}");
  return EXIT_SUCCESS;
}

int
rk_codex_stand_in (const char *const *arguments)
{
  gboolean is_home;
  g_autofree char *home = rk_agent_get_default_folder (&rk_codex_agent, &is_home);

  return g_strv_contains (arguments, "app-server") ? serve (home) : answer_prompt (home, arguments);
}
