#pragma once

#include "engine/rk-engine.h"

/* Calls back what a run has set going. These ask the agent, and do not belong in a transaction. */

/* Returns TRUE if a prompt that @job handed over was still waiting, and is now withdrawn. */
gboolean rk_recall_prompt (const RkState *state, const RkJob *job);
/* The same for a job that has no runner, when it is dropped or sent again. Such a prompt
 * would go whenever its session is next opened. */
gboolean rk_recall_idle_prompt (RkEngine *engine, const char *id, GError **error);
/* Ends the agent, and the commands that it has started. */
void rk_recall_work (const RkAccount *account, const RkJob *job);
/* Ends the run's turn in a shared server, with its commands, or tells the user that it goes on. */
void rk_recall_shared_turn (RkEngine *engine, const RkAccount *account, const RkJob *job);
