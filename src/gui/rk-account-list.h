#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* The accounts, with the ways to add and remove one. */
#define RK_TYPE_ACCOUNT_LIST (rk_account_list_get_type ())
G_DECLARE_FINAL_TYPE (RkAccountList, rk_account_list, RK, ACCOUNT_LIST, AdwPreferencesGroup)

AdwPreferencesGroup *rk_account_list_new (RkModel *model);
