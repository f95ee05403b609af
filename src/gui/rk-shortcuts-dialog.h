#pragma once

#include "gui/rk-dialog.h"

/* The list of keys. */
#define RK_TYPE_SHORTCUTS_DIALOG (rk_shortcuts_dialog_get_type ())
G_DECLARE_FINAL_TYPE (RkShortcutsDialog, rk_shortcuts_dialog, RK, SHORTCUTS_DIALOG, RkDialog)

void rk_shortcuts_dialog_present (RkMainWindow *window);
