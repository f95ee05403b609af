#pragma once

#include <gtk/gtk.h>

/* Asks how long to pause the weekly preheats, and activates schedule.pause. */
#define RK_TYPE_PAUSE_POPOVER (rk_pause_popover_get_type ())
G_DECLARE_FINAL_TYPE (RkPausePopover, rk_pause_popover, RK, PAUSE_POPOVER, GtkPopover)
