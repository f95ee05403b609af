#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* A search over all sessions. "picked" carries an RkSession, or else the folder for a new one. */
#define RK_TYPE_SESSION_PICKER (rk_session_picker_get_type ())
G_DECLARE_FINAL_TYPE (RkSessionPicker, rk_session_picker, RK, SESSION_PICKER, GtkBox)

void rk_session_picker_set_model (RkSessionPicker *self, RkModel *model);
