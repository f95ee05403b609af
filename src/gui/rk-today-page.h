#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* Quota, what will happen, and what has. */
#define RK_TYPE_TODAY_PAGE (rk_today_page_get_type ())
G_DECLARE_FINAL_TYPE (RkTodayPage, rk_today_page, RK, TODAY_PAGE, AdwBin)

GtkWidget *rk_today_page_new (RkModel *model);
/* Takes what ended before @time off the list of what happened while the user was away. */
void rk_today_page_clear_until (RkModel *model, RkTime time);
