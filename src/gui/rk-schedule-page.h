#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* The editor of the weekly preheats. */
#define RK_TYPE_SCHEDULE_PAGE (rk_schedule_page_get_type ())
G_DECLARE_FINAL_TYPE (RkSchedulePage, rk_schedule_page, RK, SCHEDULE_PAGE, AdwBin)

GtkWidget *rk_schedule_page_new (RkModel *model);
void rk_schedule_page_create (RkSchedulePage *self);
