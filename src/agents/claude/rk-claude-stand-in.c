/* Answers as Claude Code does, with no model and no network, so that a rehearsal goes through the
 * same adapter as real work. Its only state is one file that holds the window. */

#include "agents/claude/rk-claude-private.h"

#include "agents/claude/rk-claude.h"
#include "core/rk-rule.h"
#include "core/rk-text.h"

#include <stdio.h>

/* Work opens a window this short, so that a preheat has room soon after. */
#define WORK_WINDOW 2

typedef struct
{
  int used;
  RkTime resets_at;
} Window;

static char *
window_path (const char *folder)
{
  return g_build_filename (folder, "stand-in-window", NULL);
}

static gboolean
save_window (const char *folder, Window window, GError **error)
{
  g_autofree char *path = window_path (folder);
  g_autofree char *text = g_strdup_printf ("{\"used\":%d,\"resets_at\":%" G_GINT64_FORMAT "}",
                                           window.used, window.resets_at);

  g_mkdir_with_parents (folder, 0700);
  return g_file_set_contents (path, text, -1, error);
}

static Window
load_window (const char *folder)
{
  g_autofree char *path = window_path (folder);
  g_autoptr (JsonObject) saved = rk_json_load (path);
  Window window = { (int) rk_json_number (saved, "used"),
                    (RkTime) rk_json_number (saved, "resets_at") };

  return window.resets_at > rk_time_now () ? window : (Window){ 0 };
}

static const char *
get_option (const char *const *arguments, const char *option)
{
  int index = rk_text_index (arguments, option);

  return index >= 0 ? arguments[index + 1] : NULL;
}

static char *
read_input (void)
{
  GString *input = g_string_new (NULL);
  char block[4096];

  for (gsize length; (length = fread (block, 1, sizeof block, stdin)) > 0;)
    g_string_append_len (input, block, (gssize) length);
  return g_string_free (input, FALSE);
}

static void
answer_questions (const char *input, Window window)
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
  const char *resumed = get_option (arguments, "--resume");
  g_autofree char *cwd = g_get_current_dir ();
  g_autofree char *project = rk_claude_name_project (cwd);
  g_autofree char *parent = g_build_filename (folder, "projects", project, NULL);
  g_autofree char *path = g_strdup_printf (
      "%s/%s.jsonl", parent, resumed != NULL ? resumed : get_option (arguments, "--session-id"));
  g_autofree char *quoted_cwd = rk_json_quote (cwd);
  g_autofree char *quoted_prompt = rk_json_quote (prompt);
  FILE *transcript;

  g_mkdir_with_parents (parent, 0700);
  transcript = fopen (path, "a");
  if (transcript == NULL)
    return FALSE;
  fprintf (
      transcript,
      "{\"type\":\"user\",\"cwd\":%s,\"permissionMode\":\"%s\",\"message\":{\"content\":%s}}\n%s\n",
      quoted_cwd, get_option (arguments, "--permission-mode"), quoted_prompt, answer);
  return fclose (transcript) == 0;
}

static int
answer_prompt (const char *folder, const char *const *arguments, const char *prompt, Window window)
{
  gboolean is_ping = g_strv_contains (arguments, "--no-session-persistence");
  gboolean is_refused = window.used >= 100;
  g_autofree char *now = rk_time_to_rfc3339 (rk_time_now ());
  g_autofree char *info = NULL;
  g_autofree char *answer = NULL;

  if (window.resets_at == 0)
    window = (Window){ 1, rk_time_now () + (is_ping ? RK_WINDOW_LENGTH : WORK_WINDOW) };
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
                              "\"text\",\"text\":\"All done, and the tests pass.\"}]}}",
                              now);

  if (!save_window (folder, window, NULL)
      || (!is_ping && !record_turn (folder, arguments, prompt, answer)))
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
  g_autofree char *input = read_input ();

  if (!g_strv_contains (arguments, "--input-format"))
    return answer_prompt (folder, arguments, input, load_window (folder));
  answer_questions (input, load_window (folder));
  return EXIT_SUCCESS;
}

gboolean
rk_claude_stage_limit (const RkAccount *account, RkTime resets_at, GError **error)
{
  return save_window (account->folder, (Window){ 100, resets_at }, error);
}
