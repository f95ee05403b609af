#pragma once

#include "engine/rk-engine.h"

/* Checks and stores a setting, and lets the plan and the alarm follow. NULL restores its default.
 */
gboolean rk_configure (RkEngine *engine, RkSetting setting, const char *typed, GError **error);
