#pragma once

#include "gui/rk-main-window.h"

/* What all dialogs share: they are modal, fit their parent, close on Escape, show its toasts and
 * reach its actions. */
#define RK_TYPE_DIALOG (rk_dialog_get_type ())
G_DECLARE_DERIVABLE_TYPE (RkDialog, rk_dialog, RK, DIALOG, AdwWindow)

struct _RkDialogClass
{
  AdwWindowClass parent_class;
};

gpointer rk_dialog_new (GType type, RkMainWindow *window);
RkMainWindow *rk_dialog_get_window (gpointer self);
RkModel *rk_dialog_get_model (gpointer self);
AdwToastOverlay *rk_dialog_get_toasts (RkDialog *self);
