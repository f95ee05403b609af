#include "core/rk-time-parse.h"

#include "core/rk-error.h"
#include "core/rk-text.h"
#include "core/rk-time-words.h"

#include <glib/gi18n.h>

#define FARTHEST (3660 * RK_DAY)

#define MERIDIEM "[ap]\\.? ?m\\.?"
#define CLOCK                                                                                      \
  "\\d{1,2}(?:[:.]\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)? ?" MERIDIEM                                    \
  "|\\d{1,2}[:.]\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?|noon|midnight"
#define OFFSET "z|utc|gmt|(?:utc|gmt)?[+-]\\d\\d?(?::?\\d\\d)?"

/* The first day that a text may mean, and how to reach the next one if that is past. */
typedef struct
{
  GDate date;
  guint repeat_days;
  guint repeat_years;
} Day;

static const char *const weekdays[] = { "monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday",    NULL };
static const char *const months[] = { "january",  "february", "march",  "april",     "may",
                                      "june",     "july",     "august", "september", "october",
                                      "november", "december", NULL };

static int
number (const char *digits)
{
  return (int) g_ascii_strtoll (digits, NULL, 10);
}

/* Counts from 1, and gives 0 for no match. */
static int
find_name (const char *const *names, const char *word, gsize shortest)
{
  for (int i = 0; names[i] != NULL && strlen (word) >= shortest; i++)
    if (g_str_has_prefix (names[i], word))
      return i + 1;
  return 0;
}

static RkTime
unit_length (const char *unit)
{
  static const struct
  {
    const char *names;
    RkTime length;
  } units[] = {
    { " s sec secs second seconds ", 1 }, { " m min mins minute minutes ", RK_MINUTE },
    { " h hr hrs hour hours ", RK_HOUR }, { " d day days ", RK_DAY },
    { " w week weeks ", RK_WEEK },
  };
  g_autofree char *word = g_strconcat (" ", unit, " ", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (strstr (units[i].names, word) != NULL)
      return units[i].length;
  return 0;
}

static gboolean
read_duration (const char *text, double *seconds)
{
  g_auto (GStrv) whole =
      rk_text_match (text, "^(?:(?:now ?)?\\+ ?|in |after )?(.+?)(?: from now| later)?$");
  RkTime unit = 0;

  *seconds = 0;
  for (const char *rest = whole != NULL ? whole[1] : ""; *rest != '\0';)
    {
      g_auto (GStrv) term =
          rk_text_match (rest, "^(\\d+(?:[.,]\\d\\d?)?|an? |half an ) ?([a-z]*)[ ,]*(?:and )?");

      if (term == NULL)
        return FALSE;
      /* "2h30" leaves the minutes unnamed. */
      unit = *term[2] == '\0' && unit == RK_HOUR ? RK_MINUTE : unit_length (term[2]);
      if (unit == 0)
        return FALSE;
      if (g_ascii_isdigit (*term[1]))
        *seconds += g_ascii_strtod (g_strdelimit (term[1], ",", '.'), NULL) * (double) unit;
      else
        *seconds += (double) unit * (*term[1] == 'h' ? 0.5 : 1);
      rest += strlen (term[0]);
    }
  return unit != 0;
}

static gboolean
read_time_ago (const char *text, double *seconds)
{
  g_auto (GStrv) parts = rk_text_match (text, "^(?|- ?(\\d.*)|(.+) ago)$");

  return parts != NULL && read_duration (parts[1], seconds);
}

static gboolean
set_date (Day *day, int year, int month, int day_of_month)
{
  if (year < 1971 || month > 12 || day_of_month > 31
      || !g_date_valid_dmy (day_of_month, month, year))
    return FALSE;
  g_date_set_dmy (&day->date, day_of_month, month, year);
  return TRUE;
}

static gboolean
read_named_date (const char *text, Day *day)
{
  g_auto (GStrv) named = rk_text_match (
      text, "^(?:[a-z]{3,9},? ){0,1}?(?:([a-z]+)\\.? "
            "(\\d\\d?)(?:st|nd|rd|th)?|(\\d\\d?)(?:st|nd|rd|th|\\.)? ([a-z]+))(?:,? (\\d{4}))?$");
  gboolean month_first;

  if (named == NULL)
    return FALSE;
  month_first = *named[1] != '\0';
  day->repeat_years = *named[5] == '\0';
  return set_date (day, day->repeat_years ? g_date_get_year (&day->date) : number (named[5]),
                   find_name (months, named[month_first ? 1 : 4], 3),
                   number (named[month_first ? 2 : 3]));
}

/* "next week fri", in weeks that begin on Monday. */
static gboolean
read_day_of_week (const char *text, Day *day)
{
  g_auto (GStrv) parts = rk_text_match (text, "^(this|next) week,? (.+)$");
  GDateWeekday weekday = parts != NULL ? rk_weekday_parse (parts[2]) : G_DATE_BAD_WEEKDAY;

  if (weekday == G_DATE_BAD_WEEKDAY)
    return FALSE;
  g_date_subtract_days (&day->date, g_date_get_weekday (&day->date));
  g_date_add_days (&day->date, weekday + (*parts[1] == 'n' ? 7 : 0));
  return TRUE;
}

/* ISO 8601 leaves the year out as in --01-31. */
static gboolean
read_numeric_date (const char *text, Day *day)
{
  g_auto (GStrv) parts = rk_text_match (text, "^(\\d{4}|-)[-/.](\\d\\d?)[-/.](\\d\\d?)$");

  if (parts == NULL)
    return FALSE;
  day->repeat_years = *parts[1] == '-';
  return set_date (day, day->repeat_years ? g_date_get_year (&day->date) : number (parts[1]),
                   number (parts[2]), number (parts[3]));
}

/* @day starts out as today. */
static gboolean
read_day (const char *text, Day *day)
{
  gboolean next = g_str_has_prefix (text, "next ");
  GDateWeekday weekday =
      rk_weekday_parse (next || g_str_has_prefix (text, "this ") ? text + 5 : text);

  if (*text == '\0' || g_str_equal (text, "tonight"))
    day->repeat_days = 1;
  else if (g_str_equal (text, "tomorrow"))
    g_date_add_days (&day->date, 1);
  else if (g_str_equal (text, "day after tomorrow"))
    g_date_add_days (&day->date, 2);
  else if (weekday != G_DATE_BAD_WEEKDAY)
    {
      guint ahead = (7 + weekday - g_date_get_weekday (&day->date)) % 7;

      g_date_add_days (&day->date, ahead == 0 && next ? 7 : ahead);
      day->repeat_days = 7;
    }

  else if (!g_str_equal (text, "today"))
    return read_day_of_week (text, day) || read_numeric_date (text, day)
           || read_named_date (text, day);
  return TRUE;
}

static gboolean
read_past_day (const char *text, Day *day)
{
  GDateWeekday weekday =
      g_str_has_prefix (text, "last ") ? rk_weekday_parse (text + 5) : G_DATE_BAD_WEEKDAY;

  if (g_str_equal (text, "yesterday"))
    g_date_subtract_days (&day->date, 1);
  else if (weekday != G_DATE_BAD_WEEKDAY)
    g_date_subtract_days (&day->date, (6 + g_date_get_weekday (&day->date) - weekday) % 7 + 1);
  else
    return FALSE;
  return TRUE;
}

static GTimeZone *
read_offset (const char *text)
{
  g_auto (GStrv) parts = rk_text_match (text, "([+-])(\\d\\d?):?(\\d\\d)?$");

  if (parts == NULL)
    return g_time_zone_new_utc ();
  if (number (parts[2]) > 14 || number (parts[3]) > 59)
    return NULL;
  return g_time_zone_new_offset ((number (parts[2]) * 60 + number (parts[3]))
                                 * (*parts[1] == '-' ? -60 : 60));
}

static gboolean
reject_time (const char *typed, const char *plain, GError **error)
{
  g_auto (GStrv) slashed =
      rk_text_match (plain, "(?<![\\d/.-])\\d\\d?(/\\d\\d?|[.-]\\d\\d?[.-]\\d{2,4})\\b");
  g_auto (GStrv) unitless = rk_text_match (plain, "^(\\+|in ) ?\\d+$");
  g_auto (GStrv) bare_hour = rk_text_match (plain, "^([a-z]+ )*\\d\\d?$");

  if (slashed != NULL)
    return rk_reject (
        error, _ ("In “%s”, either number could be the month. Write the date as YYYY-MM-DD."),
        typed);
  if (unitless != NULL)
    return rk_reject (error, _ ("“%s” has no unit. Add one, as in +30min or +2h."), typed);
  if (bare_hour != NULL)
    return rk_reject (
        error, _ ("“%s” is not a full time of day. Add minutes or am/pm, as in 09:00 or 9pm."),
        typed);
  return rk_reject (error,
                    _ ("“%s” is not a time. Try 09:00, 9am, “tomorrow 12:30pm”, “fri 8:00”, +2h or "
                       "2027-03-01T09:00."),
                    typed);
}

static RkTime
next_occurrence (Day *day, int second, RkTime now, GTimeZone *zone)
{
  /* The minute that is running still counts as ahead. */
  RkTime from = now - now % RK_MINUTE;
  RkTime time = rk_time_from_wall (&day->date, second, zone, from);

  if (time >= from)
    return time;
  g_date_add_days (&day->date, day->repeat_days);
  g_date_add_years (&day->date, day->repeat_years);
  return rk_time_from_wall (&day->date, second, zone, day->repeat_days > 0 ? now : 0);
}

static gboolean
read_day_and_clock (const char *typed, const char *plain, RkTime now, GTimeZone *zone,
                    RkParseFlags flags, RkTime *time, GError **error)
{
  g_auto (GStrv) parts = rk_text_match (plain, "^(?:on )?(|.*?(?:\\dt|[ ,]))(?:at )?(" CLOCK
                                               ") ?(" OFFSET ")?(?:,? (?:on )?(.+))?$");
  g_autoptr (GTimeZone) named_zone = NULL;
  g_auto (GStrv) day_text = NULL;
  Day day = { 0 };
  int second = 0;

  if (parts != NULL && *parts[3] != '\0')
    {
      named_zone = read_offset (parts[3]);
      zone = named_zone;
    }
  if (zone == NULL || (parts != NULL && *parts[1] != '\0' && *parts[4] != '\0'))
    return reject_time (typed, plain, error);

  day_text = rk_text_match (parts == NULL ? plain : parts[*parts[4] != '\0' ? 4 : 1],
                            "^(.*?)(?:(?<=\\d)t)?[ ,]*$");
  day.date = rk_time_to_date (now, zone);
  if (*plain == '\0' || day_text == NULL
      || !(((flags & RK_PARSE_LOOK_BACK) && read_past_day (day_text[1], &day))
           || read_day (day_text[1], &day)))
    return reject_time (typed, plain, error);
  if (parts == NULL && !(flags & RK_PARSE_ALLOW_DAY))
    return rk_reject (error, _ ("“%s” names a day but no time. Add one, such as 09:00."), typed);
  if (parts != NULL && !rk_clock_parse (parts[2], &second, error))
    return FALSE;

  if (parts != NULL && g_str_equal (parts[2], "midnight") && *day_text[1] != '\0'
      && !g_str_equal (day_text[1], "tonight"))
    return rk_reject (
        error, _ ("“%s” could be the start or the end of that day. Write 00:00 or 23:59."), typed);
  if (g_str_equal (day_text[1], "tonight") && parts != NULL && strchr (parts[2], 'm') == NULL
      && second >= 6 * RK_HOUR && second < 13 * RK_HOUR)
    second = (int) ((second + 12 * RK_HOUR) % RK_DAY);
  *time = next_occurrence (&day, second, now, zone);
  return TRUE;
}

static gboolean
check_length (const char *text, GError **error)
{
  return strlen (text) <= RK_TIME_TEXT_LIMIT
         || rk_reject (error, _ ("That text is too long to be a time."));
}

gboolean
rk_time_parse (const char *text, RkTime now, GTimeZone *zone, RkParseFlags flags, RkTime *time,
               GError **error)
{
  g_autofree char *plain = NULL;
  double seconds = 0;
  RkTime found = 0;

  if (!check_length (text, error))
    return FALSE;

  plain = rk_time_words_to_english (text);
  if (rk_text_matches (plain, "^(1?\\d|0\\d|2[0-3]) ?h ?(\\d\\d)?$"))
    return rk_reject (
        error, _ ("“%1$s” could be a time of day or a wait. Write it with a colon, or as +%1$s."),
        text);
  if (g_str_equal (plain, "now") || read_duration (plain, &seconds))
    found = now + (RkTime) MIN (seconds, (double) FARTHEST + 1);
  else if ((flags & RK_PARSE_LOOK_BACK) && read_time_ago (plain, &seconds))
    found = now - (RkTime) MIN (seconds, (double) FARTHEST + 1);
  else if (rk_text_matches (plain, "^\\d{8}t\\d{6}"))
    {
      g_autofree char *upper = g_ascii_strup (plain, -1);
      g_autoptr (GDateTime) compact = g_date_time_new_from_iso8601 (upper, zone);

      if (compact == NULL)
        return reject_time (text, plain, error);
      found = g_date_time_to_unix (compact);
    }
  else if (!read_day_and_clock (text, plain, now, zone, flags, &found, error))
    return FALSE;

  if (ABS (found - now) > FARTHEST)
    return rk_reject (error, _ ("“%s” is more than ten years away."), text);
  /* A script that passes the current time should not lose a race with the clock. */
  if (found < now - RK_MINUTE && !(flags & RK_PARSE_ALLOW_PAST))
    return rk_reject (error, _ ("“%s” is in the past."), text);
  *time = found;
  return TRUE;
}

static gboolean
read_clock (const char *text, int *second, GError **error)
{
  g_autofree char *plain = rk_time_words_to_english (text);
  g_auto (GStrv) parts = rk_text_match (
      plain, "^(?:at )?(\\d\\d?)(?:[:.](\\d\\d)(?::(\\d\\d)(?:[.,]\\d+)?)?)? ?(" MERIDIEM ")?$");
  g_auto (GStrv) named = rk_text_match (plain, "^(?:at )?(noon|midnight)$");
  int hour;

  if (named != NULL)
    {
      *second = *named[1] == 'n' ? 12 * RK_HOUR : 0;
      return TRUE;
    }
  if (parts == NULL || (*parts[2] == '\0' && *parts[4] == '\0'))
    return rk_reject (error, _ ("“%s” is not a time of day. Try 09:00, 21:30 or 9pm."), text);

  hour = number (parts[1]);
  if (*parts[4] != '\0' && (hour > 12 || (hour == 0 && *parts[4] == 'p')))
    return rk_reject (error, _ ("“%s” mixes a 24-hour time with am or pm."), text);
  if (hour > 23 || number (parts[2]) > 59 || number (parts[3]) > 59)
    return rk_reject (error, _ ("“%s” is not on the clock: hours go up to 23 and minutes to 59."),
                      text);

  if (*parts[4] != '\0')
    hour = hour % 12 + (*parts[4] == 'p' ? 12 : 0);
  *second = (hour * 60 + number (parts[2])) * 60 + number (parts[3]);
  return TRUE;
}

gboolean
rk_clock_parse (const char *text, int *second, GError **error)
{
  return check_length (text, error) && read_clock (text, second, error);
}

GDateWeekday
rk_weekday_parse (const char *word)
{
  g_autofree char *stem = g_strndup (
      word, strlen (word) - (g_str_has_suffix (word, "days") || g_str_has_suffix (word, ".")));

  return (GDateWeekday) find_name (weekdays, stem, 2);
}
