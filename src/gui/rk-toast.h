#pragma once

#include "gui/rk-main-window.h"

/* Gives the window win.undo, and win.undo-key for Ctrl+Z. */
void rk_toast_actions_install (RkMainWindow *window);

/* A toast of plain text, in place of the last one. */
void rk_toast_tell (RkMainWindow *window, const char *message);
/* The same, with a button for an action on a job. */
void rk_toast_offer (RkMainWindow *window, const char *message, const char *button,
                     const char *job_action, const char *job_id);
/* These two also offer to undo what @message tells of. */
void rk_toast_tell_cancelled (RkMainWindow *window, const char *job_id, const char *message);
void rk_toast_change_schedule (RkMainWindow *window, RkChange *change, const char *message);
/* For when the window shows another store. */
void rk_toast_forget_changes (RkMainWindow *window);
