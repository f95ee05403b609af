#pragma once

#include "gui/rk-model.h"

/* All that the window shows of the store, read at one time. */
typedef struct
{
  gint64 taken_at; /* on the monotonic clock */
  RkView *view;
  GPtrArray *history;
  RkAlarmTrouble alarm;
} RkSnapshot;

RkSnapshot *rk_snapshot_take (RkEngine *engine, int n_ended_jobs, GError **error);
void rk_snapshot_free (RkSnapshot *snapshot);
/* Plans again, for the present time and for whatever has been changed in its state. */
void rk_snapshot_replan (RkSnapshot *snapshot);
/* When the countdowns in it will next be out of date. */
RkTime rk_snapshot_get_expiry (const RkSnapshot *snapshot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkSnapshot, rk_snapshot_free)
