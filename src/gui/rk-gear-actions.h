#pragma once

#include "gui/rk-main-window.h"

void rk_gear_actions_install (RkMainWindow *window);

/* The detailed name of the action that sets a gear. @subject is a session's id or a folder. */
char *rk_gear_action_name (const char *account, RkScope scope, const char *subject,
                           RkGearValue value);
/* Each way to switch automatic resume for one session. */
GMenuModel *rk_gear_menu_new (const RkState *state, const RkSession *session);
