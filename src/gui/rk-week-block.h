#pragma once

#include "core/rk-week.h"
#include "gui/rk-block.h"

/* Has @block show one piece of a calendar's item. */
void rk_week_block_show (RkBlock *block, const RkWeekItem *item, const RkWeekPiece *piece,
                         const GDate *first_day, gboolean is_lifted);
/* "Mon 06:00". */
char *rk_week_format_minute (const GDate *first_day, int minute);
