#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* The gears of automatic resume, with the ways to set them. */
#define RK_TYPE_GEAR_LIST (rk_gear_list_get_type ())
G_DECLARE_FINAL_TYPE (RkGearList, rk_gear_list, RK, GEAR_LIST, AdwPreferencesGroup)

void rk_gear_list_set_model (RkGearList *self, RkModel *model);
