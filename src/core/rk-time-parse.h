#pragma once

#include "core/rk-time.h"

/* In bytes, of a time or a list of days. */
#define RK_TIME_TEXT_LIMIT 200

typedef enum
{
  RK_PARSE_DEFAULT = 0,
  RK_PARSE_ALLOW_PAST = 1 << 0,
  RK_PARSE_ALLOW_DAY = 1 << 1, /* A day with no time of day means its start. */
  RK_PARSE_LOOK_BACK = 1 << 2, /* Also "yesterday", "last fri", "2 days ago" and "-2d". */
} RkParseFlags;

/* "9am", "tomorrow 12:30", "fri 8:00", "Jan 5, 6pm", "+2h", "in 90 min" or ISO 8601, and the
 * same in the other languages. What is left open, such as the day, means the next occurrence from
 * @now. A refusal leaves *@time as it is. */
gboolean rk_time_parse (const char *text, RkTime now, GTimeZone *zone, RkParseFlags flags,
                        RkTime *time, GError **error);

/* A time of day, as seconds from midnight. */
gboolean rk_clock_parse (const char *text, int *second, GError **error);

/* The weekday that the normalized @word names or abbreviates, or G_DATE_BAD_WEEKDAY. */
GDateWeekday rk_weekday_parse (const char *word);
