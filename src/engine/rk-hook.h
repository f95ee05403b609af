#pragma once

#include "agents/rk-hook-call.h"

/* What to print for one call of a hook, or NULL. It never fails: whatever is wrong, an ordinary
 * prompt goes on to the model, and a command gets a reply. Call before any thread is started. */
char *rk_hook_answer (const char *home, const char *account, const RkHookCall *call);
