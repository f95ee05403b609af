#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* The first run: what was found, and what setting up will do. */
#define RK_TYPE_WELCOME_PAGE (rk_welcome_page_get_type ())
G_DECLARE_FINAL_TYPE (RkWelcomePage, rk_welcome_page, RK, WELCOME_PAGE, AdwBin)

GtkWidget *rk_welcome_page_new (RkModel *model);
