#pragma once

#include "engine/rk-engine.h"

/* Shows the notifications that the log owes. A slow desktop holds up only the caller. */
gboolean rk_announce (RkEngine *engine, GError **error);
/* Follows rk_announce(), once the engine is closed. Opens the window at each click on a
 * notification, until none is left, which may take days. At most one process stays here. */
void rk_announce_linger (void);
