/* Answers as Claude Code does, with no model and no network, so that a rehearsal goes through the
 * same adapter as real work. */

#include "agents/claude/rk-claude-private.h"

#include "agents/claude/rk-claude.h"
#include "agents/rk-stand-in.h"
#include "platform/rk-process.h"

#include <stdio.h>

static void
answer_questions (const char *input, RkStandInWindow window)
{
  g_autofree char *reset = rk_time_to_rfc3339 (window.resets_at);
  g_autofree char *quoted = window.resets_at != 0 ? rk_json_quote (reset) : g_strdup ("null");

  printf ("{\"response\":{\"request_id\":\"login\",\"response\":{\"account\":{\"subscriptionType\":"
          "\"Rehearsal\"},\"claude_code_version\":\"%s\"}}}\n",
          rk_claude_agent.tested_version);
  if (strstr (input, "get_usage") != NULL)
    printf ("{\"response\":{\"request_id\":\"usage\",\"response\":{\"rate_limits\":{\"five_hour\":{"
            "\"utilization\":%d,\"resets_at\":%s},\"limits\":[],\"extra_usage\":{\"is_enabled\":"
            "false}}}}}\n",
            window.used, quoted);
}

static gboolean
record_turn (const char *folder, const char *const *arguments, const char *prompt,
             const char *answer)
{
  const char *resumed = rk_stand_in_get_option (arguments, "--resume");
  g_autofree char *cwd = g_get_current_dir ();
  g_autofree char *project = rk_claude_name_project (cwd);
  g_autofree char *path = g_strdup_printf (
      "%s/projects/%s/%s.jsonl", folder, project,
      resumed != NULL ? resumed : rk_stand_in_get_option (arguments, "--session-id"));
  g_autofree char *quoted_cwd = rk_json_quote (cwd);
  g_autofree char *quoted_prompt = rk_json_quote (prompt);
  g_autofree char *turn = g_strdup_printf (
      "{\"type\":\"user\",\"cwd\":%s,\"permissionMode\":\"%s\",\"message\":{\"content\":%s}}\n%s\n",
      quoted_cwd, rk_stand_in_get_option (arguments, "--permission-mode"), quoted_prompt, answer);

  return rk_stand_in_append (path, turn);
}

static int
answer_prompt (const char *folder, const char *const *arguments, const char *prompt)
{
  gboolean is_ping = g_strv_contains (arguments, "--no-session-persistence");
  RkStandInWindow window = rk_stand_in_make_request (folder, is_ping);
  gboolean is_refused = window.used >= 100;
  g_autofree char *now = rk_time_to_rfc3339 (rk_time_now ());
  g_autofree char *info = NULL;
  g_autofree char *answer = NULL;

  info = g_strdup_printf (
      "{\"status\":\"%s\",\"rateLimitType\":\"five_hour\",\"resetsAt\":%" G_GINT64_FORMAT "}",
      is_refused ? "rejected" : "allowed", window.resets_at);
  if (is_refused)
    answer = g_strdup_printf ("{\"type\":\"assistant\",\"timestamp\":\"%s\",\"isApiErrorMessage\":"
                              "true,\"apiError\":\"usage_limit_reached\",\"quotaLimits\":%s,"
                              "\"message\":{\"content\":\"You've hit your 5-hour limit\"}}",
                              now, info);
  else
    answer = g_strdup_printf ("{\"type\":\"assistant\",\"timestamp\":\"%s\",\"message\":{\"model\":"
                              "\"stand-in\",\"stop_reason\":\"end_turn\",\"content\":[{\"type\":"
                              "\"text\",\"text\":\"" RK_STAND_IN_REPLY "\"}]}}",
                              now);

  if (!is_ping && !record_turn (folder, arguments, prompt, answer))
    return EXIT_FAILURE;
  printf ("%s\n{\"type\":\"rate_limit_event\",\"rate_limit_info\":%s}\n{\"type\":\"result\",\"is_"
          "error\":%s,\"num_turns\":1}\n",
          answer, info, is_refused ? "true" : "false");
  return is_refused ? EXIT_FAILURE : EXIT_SUCCESS;
}

int
rk_claude_stand_in (const char *const *arguments)
{
  gboolean is_home;
  g_autofree char *folder = rk_agent_get_default_folder (&rk_claude_agent, &is_home);
  g_autofree char *input = rk_process_read_input ();

  if (!g_strv_contains (arguments, "--input-format"))
    return answer_prompt (folder, arguments, input);
  answer_questions (input, rk_stand_in_get_window (folder));
  return EXIT_SUCCESS;
}
