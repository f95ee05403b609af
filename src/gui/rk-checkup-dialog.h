#pragma once

#include "gui/rk-dialog.h"

/* Everything that unattended work depends on, with the cures. */
#define RK_TYPE_CHECKUP_DIALOG (rk_checkup_dialog_get_type ())
G_DECLARE_FINAL_TYPE (RkCheckupDialog, rk_checkup_dialog, RK, CHECKUP_DIALOG, RkDialog)

void rk_checkup_dialog_present (RkMainWindow *window);
