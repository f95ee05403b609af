#pragma once

#include "gui/rk-model.h"

/* Keeps track of the stopped sessions, by watching the agents' folders. "changed" follows each
 * scan, and says whether a session has stopped since the one before. */
#define RK_TYPE_SESSION_MONITOR (rk_session_monitor_get_type ())
G_DECLARE_FINAL_TYPE (RkSessionMonitor, rk_session_monitor, RK, SESSION_MONITOR, GObject)

/* @model must outlive it. */
RkSessionMonitor *rk_session_monitor_new (RkModel *model);
/* Forgets what is known, for when the accounts have changed. */
void rk_session_monitor_restart (RkSessionMonitor *self);
/* NULL before the first scan is over. */
const GPtrArray *rk_session_monitor_get_stopped (RkSessionMonitor *self);
