#pragma once

#include "engine/rk-engine.h"

/* Stores the figures in @status, which the account's status line was given, if they are news. */
gboolean rk_tap_take (RkEngine *engine, const char *account, const char *status, GError **error);
