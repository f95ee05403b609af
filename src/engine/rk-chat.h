#pragma once

#include "agents/rk-hook-call.h"
#include "core/rk-order.h"
#include "engine/rk-engine.h"

/* Carries out a command from a chat, and returns the reply, also if it sets @error. */
char *rk_chat_obey (RkEngine *engine, const RkAccount *account, const RkHookCall *call,
                    const RkOrder *order, GError **error);
/* The reply to one that could not be carried out. It gives the user's text back. */
char *rk_chat_describe_failure (const RkOrder *order, const GError *error);

/* A hook's environment holds whatever the project's settings put there, which must not reach the
 * work of other projects. This leaves only what a scheduler's would have. */
void rk_chat_leave_environment (RkEngine *engine, const RkAccount *account);
