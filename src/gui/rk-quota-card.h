#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* How full each of one account's windows is. */
#define RK_TYPE_QUOTA_CARD (rk_quota_card_get_type ())
G_DECLARE_FINAL_TYPE (RkQuotaCard, rk_quota_card, RK, QUOTA_CARD, GtkBox)

void rk_quota_card_show (RkQuotaCard *self, RkModel *model, const RkAccount *account);
