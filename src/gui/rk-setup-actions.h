#pragma once

#include "gui/rk-main-window.h"

/* Gives the window its actions on what work depends on: logins, settings and the alarm. */
void rk_setup_actions_install (RkMainWindow *window);
