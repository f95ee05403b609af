#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* A lane for each account, with its windows and its work. "selected" carries the RkSpan that the
 * user has picked, or NULL, and follows every change of that span. */
#define RK_TYPE_TIMELINE (rk_timeline_get_type ())
G_DECLARE_FINAL_TYPE (RkTimeline, rk_timeline, RK, TIMELINE, GtkWidget)

void rk_timeline_set_model (RkTimeline *self, RkModel *model);
/* By a share of what is in sight. */
void rk_timeline_pan (RkTimeline *self, double share);
/* A step out, from a day towards a week, or with -1 a step in. */
void rk_timeline_zoom (RkTimeline *self, int direction);
void rk_timeline_go_to_now (RkTimeline *self);
