#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

/* Edits one rule exactly. "edited" hands over an RkChange, with a message that tells of it. */
#define RK_TYPE_RULE_POPOVER (rk_rule_popover_get_type ())
G_DECLARE_FINAL_TYPE (RkRulePopover, rk_rule_popover, RK, RULE_POPOVER, GtkPopover)

/* @date is the day that was picked. */
void rk_rule_popover_edit (RkRulePopover *self, RkModel *model, const RkRule *rule,
                           const GDate *date);
