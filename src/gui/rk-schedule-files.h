#pragma once

#include "gui/rk-main-window.h"

/* Both ask for a schedule.json, and tell how it went. */
void rk_schedule_files_import (RkMainWindow *window, const char *account);
void rk_schedule_files_export (RkMainWindow *window, const char *account);
