#pragma once

#include "engine/rk-engine.h"

/* Shows the notifications that the log owes. A slow desktop holds up only the caller. */
gboolean rk_announce (RkEngine *engine, GError **error);
