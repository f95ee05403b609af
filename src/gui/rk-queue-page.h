#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* Every job, by its state. */
#define RK_TYPE_QUEUE_PAGE (rk_queue_page_get_type ())
G_DECLARE_FINAL_TYPE (RkQueuePage, rk_queue_page, RK, QUEUE_PAGE, AdwBin)

GtkWidget *rk_queue_page_new (RkModel *model);
