#pragma once

#include "agents/rk-agent.h"
#include "engine/rk-engine.h"

/* Asks the account's agent for its login and quota, with no model request, and stores the answer.
 * Just before a known reset it leaves the quota unread. Takes about a quarter of a second.
 *
 * With a @folder it asks there, and sets @folder_key to what that folder's settings would bill
 * instead of the subscription. */
gboolean rk_look (RkEngine *engine, const char *account_name, const char *folder, char **folder_key,
                  GError **error);

/* Whether the agent's service answers in one of five tries. */
gboolean rk_look_reach (const RkProgram *program, const RkSettings *settings);
