#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

#define RK_TYPE_MAIN_WINDOW (rk_main_window_get_type ())
G_DECLARE_FINAL_TYPE (RkMainWindow, rk_main_window, RK, MAIN_WINDOW, AdwApplicationWindow)

/* With no @model, it only shows @failure. */
RkMainWindow *rk_main_window_new (GtkApplication *application, RkModel *model,
                                  const GError *failure);
/* The one that is on show, which is a scratch one during a rehearsal. */
RkModel *rk_main_window_get_model (RkMainWindow *self);

/* Puts @dialog on top of those that are open. */
void rk_main_window_add_dialog (RkMainWindow *self, GtkWindow *dialog);
void rk_main_window_close_dialogs (RkMainWindow *self);
/* The topmost dialog, or else the window. */
GtkWidget *rk_main_window_get_top (RkMainWindow *self);
/* Those of the topmost. */
AdwToastOverlay *rk_main_window_get_toasts (RkMainWindow *self);
/* The one that is on show, or NULL during the welcome. */
GtkWidget *rk_main_window_get_page (RkMainWindow *self);
