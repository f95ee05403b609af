#pragma once

#include "gui/rk-dialog.h"

/* The log, newest first, with a search. */
#define RK_TYPE_LOG_DIALOG (rk_log_dialog_get_type ())
G_DECLARE_FINAL_TYPE (RkLogDialog, rk_log_dialog, RK, LOG_DIALOG, RkDialog)

void rk_log_dialog_present (RkMainWindow *window);
