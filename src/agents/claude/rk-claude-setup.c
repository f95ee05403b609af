#include "agents/claude/rk-claude-private.h"

#include "agents/rk-setup.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

static void
add_window (RkQuota *quota, RkLimitKind kind, JsonObject *source, RkTime seen_at)
{
  RkWindow window = { .kind = kind,
                      .used = CLAMP (rk_json_number (source, "used_percentage"), 0, 100),
                      .resets_at = (RkTime) rk_json_number (source, "resets_at"),
                      .seen_at = seen_at,
                      .source = RK_SOURCE_TRANSCRIPT };

  if (source != NULL)
    g_array_append_val (quota->windows, window);
}

/* An idle session repeats the figures of its last reply, so they are as old as its transcript. */
static void
read_status (JsonObject *status, RkQuota *quota)
{
  const char *transcript = rk_json_string (status, "transcript_path");
  RkTime seen_at = rk_time_now ();
  GStatBuf facts;

  if (transcript != NULL && g_stat (transcript, &facts) == 0)
    seen_at = MIN (seen_at, facts.st_mtime);
  add_window (quota, RK_LIMIT_FIVE_HOUR, rk_json_object (status, "rate_limits.five_hour"), seen_at);
  add_window (quota, RK_LIMIT_WEEKLY, rk_json_object (status, "rate_limits.seven_day"), seen_at);
}

static const RkSetupEvent events[] = {
  { "UserPromptExpansion", RK_EVENT_SKILL }, { "UserPromptSubmit", RK_EVENT_PROMPT },
  { "PostToolUse", RK_EVENT_STEP },          { "Stop", RK_EVENT_STEP },
  { "StopFailure", RK_EVENT_STEP },          { 0 },
};

static const RkRival rivals[] = {
  { "claude-delayed-message", "claude-delayed-message", "skills/delay/SKILL.md",
    N_ ("claude-delayed-message is installed. Its hook answers /delay too, so with both tools a "
        "message would be sent twice. Remove it with “cdm uninstall”, and then install Rekindle’s "
        "hooks again.") },
  { "claude-limit-relay", "statusline-tap.cjs", NULL,
    N_ ("claude-limit-relay is installed. Both tools would preheat, and if both resume one session "
        "they fork it. Stop it with “preheat off”, “relay disarm” and “relay statusline off”.") },
  { 0 },
};

const RkSetup rk_claude_setup = {
  .hooks_file = "settings.json",
  .events = events,
  .rivals = rivals,
  .off_switch = "disableAllHooks",
  .commands_folder = "commands",
  .takes_arguments = TRUE,
  .read_status = read_status,
};
