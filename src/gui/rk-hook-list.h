#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* Each account's chat commands and status line tap, to install or remove. */
#define RK_TYPE_HOOK_LIST (rk_hook_list_get_type ())
G_DECLARE_FINAL_TYPE (RkHookList, rk_hook_list, RK, HOOK_LIST, AdwPreferencesGroup)

AdwPreferencesGroup *rk_hook_list_new (RkModel *model);
