#pragma once

#include "gui/rk-dialog.h"

/* The settings and the accounts. */
#define RK_TYPE_PREFERENCES (rk_preferences_get_type ())
G_DECLARE_FINAL_TYPE (RkPreferences, rk_preferences, RK, PREFERENCES, RkDialog)

void rk_preferences_present (RkMainWindow *window);
