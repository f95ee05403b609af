#pragma once

#include "engine/rk-engine.h"

/* Events for a phone, through ntfy or a webhook. */

/* Notes which of the RkLogEntries are owed a message. In the transaction that took them. */
void rk_push_queue (RkEngine *engine, const RkState *state, const GPtrArray *entries);
/* Whether a message is owed, and nobody is sending it. */
gboolean rk_push_needs_worker (RkEngine *engine);
/* That worker's job. It may wait a minute for each message, and logs a failure. A pass is to
 * follow, for what was queued just as it ended. */
gboolean rk_push_send (RkEngine *engine, GError **error);

/* Sends a message at once, and fails with the cause if it is not accepted. */
gboolean rk_push_test (RkEngine *engine, GError **error);
