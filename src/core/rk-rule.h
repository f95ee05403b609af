#pragma once

#include "core/rk-time.h"

#define RK_WINDOW_LENGTH (5 * RK_HOUR)

/* Claude rounds a window's start down to ten minutes, so a ping that a fast clock sent just
 * before its mark would move the reset ten minutes. */
#define RK_PING_MARGIN ((RkTime) 15)

#define RK_DAY_BIT(weekday) (1 << ((weekday) -G_DATE_MONDAY))
#define RK_EVERY_DAY 0x7f

/* A weekly wish: on these days, the five-hour window resets at this time. */
typedef struct
{
  int id;
  char *account;
  int days;             /* RK_DAY_BIT() of each weekday of the reset */
  int minute;           /* of the reset, from midnight */
  RkTime handled_until; /* Pings up to here have become jobs, or are not wanted. */
} RkRule;

void rk_rule_free (RkRule *rule);

/* The first of the rule's pings that is later than @after. */
RkTime rk_rule_next_ping (const RkRule *rule, RkTime after, GTimeZone *zone);
char *rk_rule_format_reset (const RkRule *rule);

RkTime rk_ping_for_reset (RkTime reset);
RkTime rk_reset_for_ping (RkTime ping);

/* "mon-fri", "fri-mon", "Mon, Wed", "weekdays", "weekends" or "daily". */
gboolean rk_days_parse (const char *text, int *days, GError **error);
/* "Mon–Fri" or "Mon, Wed", translated. */
char *rk_days_format (int days);
/* "Mon", "Tue" and so on, untranslated. */
GStrv rk_days_list (int days);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkRule, rk_rule_free)
