#include "agents/rk-hook-call.h"

#include "agents/rk-json.h"
#include "core/rk-text.h"
#include "platform/rk-wsl.h"

static RkHookEvent
classify (const RkHookCall *call)
{
  const char *name = call->event_name != NULL ? call->event_name : "";
  gboolean is_command = call->prompt != NULL && *call->prompt == call->agent->command_sigil;

  /* A sub-agent's steps are not the session's. */
  if (rk_text_is_empty (call->session) || rk_json_string (call->input, "agent_id") != NULL)
    return RK_HOOK_OTHER;
  /* Nor is the news of background work a person's prompt. */
  if (call->prompt != NULL && g_str_has_prefix (call->prompt, "<task-notification>"))
    return RK_HOOK_OTHER;
  if (call->prompt != NULL && is_command && g_str_equal (name, call->agent->command_event))
    return RK_HOOK_PROMPT;
  if (call->prompt != NULL && g_str_equal (name, "UserPromptSubmit"))
    return is_command ? RK_HOOK_COMMAND : RK_HOOK_PROMPT;
  if (g_str_equal (name, "PostToolUse"))
    return RK_HOOK_STEP;
  if (g_str_equal (name, "Stop"))
    return RK_HOOK_STOP;
  if (g_str_equal (name, "StopFailure")
      || (g_str_equal (name, "PostModelRequest") && rk_json_is (call->input, "status", "failed")))
    return RK_HOOK_FAILURE;
  return RK_HOOK_OTHER;
}

static const char *
convert_path (JsonObject *input, const char *key, const char *distribution)
{
  g_autofree char *path = rk_wsl_to_windows (distribution, rk_json_string (input, key));

  if (path != NULL)
    json_object_set_string_member (input, key, path);
  return rk_json_string (input, key);
}

RkHookCall
rk_hook_call_parse (const RkAgent *agent, const char *text, gsize length)
{
  JsonObject *input = rk_json_parse (text, length, NULL);
  const char *mode = rk_json_string (input, "permission_mode");
  RkHookCall call = { .agent = agent,
                      .event_name = rk_json_string (input, "hook_event_name"),
                      .session = rk_json_string (input, "session_id"),
                      .transcript = rk_json_string (input, "transcript_path"),
                      .folder = rk_json_string (input, "cwd"),
                      .model = rk_json_string (input, "model"),
                      .mode = mode != NULL ? rk_agent_parse_mode (agent, mode, NULL) : NULL,
                      .prompt = rk_json_string (input, "prompt"),
                      .has_background_work =
                          rk_json_length (rk_json_array (input, "background_tasks")) > 0,
                      .input = input };

  call.event = classify (&call);
  return call;
}

void
rk_hook_call_leave_wsl (RkHookCall *call, const char *distribution)
{
  call->transcript = convert_path (call->input, "transcript_path", distribution);
  call->folder = convert_path (call->input, "cwd", distribution);
}

void
rk_hook_call_clear (RkHookCall *call)
{
  g_clear_pointer (&call->input, json_object_unref);
}

char *
rk_hook_call_block (const RkHookCall *call, const char *reply)
{
  g_autofree char *printable = rk_text_printable (reply);
  g_autofree char *reason = rk_json_quote (printable);

  if (!call->agent->echoes_blocked_prompts)
    return g_strdup_printf ("{\"decision\":\"block\",\"reason\":%s}", reason);
  return g_strdup_printf ("{\"decision\":\"block\",\"reason\":%s,\"hookSpecificOutput\":{"
                          "\"hookEventName\":\"%s\",\"suppressOriginalPrompt\":true}}",
                          reason, call->event_name);
}

char *
rk_hook_call_add_note (const RkHookCall *call, const char *note)
{
  g_autofree char *text = rk_json_quote (note);

  return g_strdup_printf (
      "{\"hookSpecificOutput\":{\"hookEventName\":\"%s\",\"additionalContext\":%s}}",
      call->event_name, text);
}
