#pragma once

#include "gui/rk-dialog.h"

/* Where a single preheat is planned, or moved. */
#define RK_TYPE_PING_DIALOG (rk_ping_dialog_get_type ())
G_DECLARE_FINAL_TYPE (RkPingDialog, rk_ping_dialog, RK, PING_DIALOG, RkDialog)

/* With no @job, for a new one. */
void rk_ping_dialog_present (RkMainWindow *window, const RkJob *job);
