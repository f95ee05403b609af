#pragma once

#include "agents/rk-agent.h"

#include <json-glib/json-glib.h>

typedef enum
{
  RK_HOOK_OTHER,
  RK_HOOK_PROMPT,
  RK_HOOK_COMMAND, /* A prompt with the sign of a command. If it is ours, it comes as a prompt too.
                    */
  RK_HOOK_STEP,    /* A tool has run, and the turn goes on. */
  RK_HOOK_STOP,
  RK_HOOK_FAILURE, /* A request was refused, perhaps at the limit. */
} RkHookEvent;

/* What an agent tells a hook. Both agents use one protocol. Any text may be NULL. */
typedef struct
{
  const RkAgent *agent;
  RkHookEvent event;
  const char *event_name;
  const char *session;
  const char *transcript;
  const char *folder;
  const char *model;
  const char *mode; /* one of the agent's */
  const char *prompt;
  gboolean has_background_work; /* The turn has ended, and its task goes on. */
  JsonObject *input;            /* owns the texts */
} RkHookCall;

RkHookCall rk_hook_call_parse (const RkAgent *agent, const char *text, gsize length);
/* For a call from inside a @distribution of WSL: puts its paths as Windows has them. */
void rk_hook_call_leave_wsl (RkHookCall *call, const char *distribution);
void rk_hook_call_clear (RkHookCall *call);

/* These two make the hook's output. */

/* Shows @reply to the user, and keeps the prompt from the model. */
char *rk_hook_call_block (const RkHookCall *call, const char *reply);
/* Has the model read @note after a step. */
char *rk_hook_call_add_note (const RkHookCall *call, const char *note);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RkHookCall, rk_hook_call_clear)
