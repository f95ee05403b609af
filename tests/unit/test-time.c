#include "core/rk-error.h"
#include "core/rk-time-parse.h"
#include "fixture.h"
#include "platform/rk-zone.h"

#define MONDAY "2027-01-04T11:00:00Z" /* noon in Berlin */
#define BEFORE_SPRING "2027-03-27T12:00:00Z"
#define BEFORE_AUTUMN "2027-10-30T12:00:00Z"
#define N_SAMPLES 3000

static const char *const zones[] = { "UTC",
                                     "Europe/Berlin",
                                     "America/New_York",
                                     "Asia/Kathmandu",
                                     "Australia/Lord_Howe",
                                     "America/Santiago",
                                     "Europe/Dublin" };

/* Each is made once, which is slow on Windows. */
static GTimeZone *
get_zone (gsize number)
{
  static GTimeZone *made[G_N_ELEMENTS (zones)];

  number %= G_N_ELEMENTS (zones);
  if (made[number] == NULL)
    made[number] = rk_zone_find (zones[number]);
  return made[number];
}

static void
test_times (void)
{
  static const struct
  {
    const char *now, *text, *expected;
  } cases[] = {
    { MONDAY, "13:00", "2027-01-04T12:00:00Z" },
    { MONDAY, "09:00", "2027-01-05T08:00:00Z" },
    { MONDAY, "9AM", "2027-01-05T08:00:00Z" },
    { MONDAY, "9:30 pm", "2027-01-04T20:30:00Z" },
    { MONDAY, "9.30 P.M.", "2027-01-04T20:30:00Z" },
    { MONDAY, "9:30\u202fPM", "2027-01-04T20:30:00Z" },
    { MONDAY, "12am", "2027-01-04T23:00:00Z" },
    { MONDAY, "12:30pm", "2027-01-04T11:30:00Z" },
    { MONDAY, "midnight", "2027-01-04T23:00:00Z" },
    { MONDAY, " １３：００ ", "2027-01-04T12:00:00Z" },
    { MONDAY, "at 13:00", "2027-01-04T12:00:00Z" },
    { MONDAY, "Tomorrow 09:00", "2027-01-05T08:00:00Z" },
    { MONDAY, "tomorrow at 12:30pm", "2027-01-05T11:30:00Z" },
    { MONDAY, "9am tomorrow", "2027-01-05T08:00:00Z" },
    { MONDAY, "tonight 11:00", "2027-01-04T22:00:00Z" },
    { MONDAY, "tonight 12:30", "2027-01-04T23:30:00Z" },
    { "2027-01-04T11:00:40Z", "12:00", MONDAY },
    { MONDAY, "tonight 2am", "2027-01-05T01:00:00Z" },
    { MONDAY, "fri 8:00", "2027-01-08T07:00:00Z" },
    { MONDAY, "Friday, 8am", "2027-01-08T07:00:00Z" },
    { MONDAY, "mon 13:00", "2027-01-04T12:00:00Z" },
    { MONDAY, "mon 8:00", "2027-01-11T07:00:00Z" },
    { MONDAY, "next monday 13:00", "2027-01-11T12:00:00Z" },
    { MONDAY, "Jan 5, 6pm", "2027-01-05T17:00:00Z" },
    { MONDAY, "Tue 5 Jan 18:00", "2027-01-05T17:00:00Z" },
    { MONDAY, "jan 2 9am", "2028-01-02T08:00:00Z" },
    { MONDAY, "now", MONDAY },
    { MONDAY, "+2h", "2027-01-04T13:00:00Z" },
    { MONDAY, "in 90 min", "2027-01-04T12:30:00Z" },
    { MONDAY, "+1h30", "2027-01-04T12:30:00Z" },
    { MONDAY, "+1.5h", "2027-01-04T12:30:00Z" },
    { MONDAY, "in an hour", "2027-01-04T12:00:00Z" },
    { MONDAY, "in 2 hours and 5 minutes", "2027-01-04T13:05:00Z" },
    { MONDAY, "＋２ｈ", "2027-01-04T13:00:00Z" },
    { MONDAY, "2027-03-01T09:00", "2027-03-01T08:00:00Z" },
    { MONDAY, "2027-03-01 09:00:30", "2027-03-01T08:00:30Z" },
    { MONDAY, "2027-03-01T09:00:00.250Z", "2027-03-01T09:00:00Z" },
    { MONDAY, "2027-03-01T09:00:00+05:30", "2027-03-01T03:30:00Z" },
    { MONDAY, "2027-03-01T09:00-0800", "2027-03-01T17:00:00Z" },
    { MONDAY, "20270301T090000Z", "2027-03-01T09:00:00Z" },
    { MONDAY, "2027/3/1 9:00", "2027-03-01T08:00:00Z" },
    { MONDAY, "13:00 UTC", "2027-01-04T13:00:00Z" },
    /* A skipped time means the end of the gap, and a repeated one its first pass that is ahead. */
    { BEFORE_SPRING, "02:30", "2027-03-28T01:00:00Z" },
    { BEFORE_SPRING, "tomorrow 9:00", "2027-03-28T07:00:00Z" },
    { BEFORE_SPRING, "+24h", "2027-03-28T12:00:00Z" },
    { BEFORE_AUTUMN, "02:30", "2027-10-31T00:30:00Z" },
    { "2027-10-31T00:45:00Z", "02:30", "2027-10-31T01:30:00Z" },
    { BEFORE_AUTUMN, "tomorrow 9:00", "2027-10-31T08:00:00Z" },
  };
  g_autoptr (GTimeZone) zone = rk_zone_find ("Europe/Berlin");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      RkTime time = 0;

      rk_time_parse (cases[i].text, rk_time_from_rfc3339 (cases[i].now), zone, RK_PARSE_DEFAULT,
                     &time, NULL);
      assert_time (time, cases[i].expected, cases[i].text);
    }
}

static void
test_rejected_times (void)
{
  static const struct
  {
    const char *text, *cause;
  } cases[] = {
    { "", "not a time" },
    { "soon", "not a time" },
    { "25:00", "not on the clock" },
    { "9:60", "not on the clock" },
    { "13pm", "mixes" },
    { "9", "am/pm" },
    { "tomorrow 9", "am/pm" },
    { "tomorrow", "no time" },
    { "+30", "no unit" },
    { "9h30", "colon" },
    { "tomorrow midnight", "23:59" },
    { "-2h", "not a time" },
    { "01/02/2027 9:00", "month" },
    { "3.4.2027 9:00", "month" },
    { "2027-02-30 9:00", "not a time" },
    { "today 9:00", "past" },
    { "2020-01-01T00:00Z", "past" },
    { "+99999999999999999999d", "ten years" },
    { "9am pst", "not a time" },
    { "fri 9am tomorrow", "not a time" },
    { "9999-12-31 23:59", "ten years" },
    { "\xff", "not a time" },
  };
  g_autoptr (GTimeZone) zone = g_time_zone_new_utc ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      RkTime time;

      if (rk_time_parse (cases[i].text, NOW, zone, RK_PARSE_DEFAULT, &time, &error)
          || error->code != RK_ERROR_INPUT || strstr (error->message, cases[i].cause) == NULL)
        g_test_fail_printf ("“%s”: %s", cases[i].text, error != NULL ? error->message : "accepted");
    }
}

static void
test_days (void)
{
  static const struct
  {
    const char *text, *expected;
  } cases[] = {
    { "Mon-Fri", "Mon–Fri" },
    { "fri-mon", "Mon, Fri–Sun" },
    { "weekdays", "Mon–Fri" },
    { "Weekends", "Sat, Sun" },
    { "every day", "Mon–Sun" },
    { "mon,wed, Fri", "Mon, Wed, Fri" },
    { "Monday to Thursday", "Mon–Thu" },
    { "tues and thurs", "Tue, Thu" },
    { "ｍｏｎ－ｆｒｉ", "Mon–Fri" },
    { "mon – wed，sun", "Mon–Wed, Sun" },
    { "mondays", "Mon" },
    { "", NULL },
    { "mon-", NULL },
    { "-", NULL },
    { "funday", NULL },
    { "1-5", NULL },
    { "t", NULL },
    { "mon-wed-fri", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      int days;
      g_autofree char *text =
          rk_days_parse (cases[i].text, &days, NULL) ? rk_days_format (days) : NULL;

      g_assert_cmpstr (text, ==, cases[i].expected);
    }
}

static void
test_days_round_trip (void)
{
  for (int days = 1; days <= RK_EVERY_DAY; days++)
    {
      g_autofree char *text = rk_days_format (days);
      int parsed;

      g_assert_true (rk_days_parse (text, &parsed, NULL));
      g_assert_cmpint (parsed, ==, days);
    }
}

static void
test_pings (void)
{
  static const struct
  {
    const char *days;
    int hour, minute;
    const char *zone, *after, *expected;
  } cases[] = {
    { "mon-fri", 11, 0, "Europe/Berlin", MONDAY, "2027-01-05T05:00:15Z" },
    { "tue", 2, 0, "Europe/Berlin", MONDAY, "2027-01-04T20:00:15Z" },
    { "mon", 3, 0, "Asia/Kolkata", MONDAY, "2027-01-10T16:30:15Z" },
    /* Five elapsed hours, although the clocks show six or four. */
    { "sun", 6, 0, "Europe/Berlin", BEFORE_SPRING, "2027-03-27T23:00:15Z" },
    { "sun", 6, 0, "Europe/Berlin", BEFORE_AUTUMN, "2027-10-31T00:00:15Z" },
    { "sun", 2, 30, "Europe/Berlin", BEFORE_SPRING, "2027-03-27T20:00:15Z" },
    { "sun", 2, 30, "Europe/Berlin", BEFORE_AUTUMN, "2027-10-30T19:30:15Z" },
    { "sun", 2, 30, "Europe/Berlin", "2027-10-30T19:30:15Z", "2027-11-06T20:30:15Z" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (RkState) state = fixture_state ();
      g_autoptr (GTimeZone) zone = rk_zone_find (cases[i].zone);
      const RkRule *rule = fixture_rule (state, cases[i].days, cases[i].hour, cases[i].minute);

      assert_time (rk_rule_next_ping (rule, rk_time_from_rfc3339 (cases[i].after), zone),
                   cases[i].expected, cases[i].after);
    }
}

static void
test_format (void)
{
  static const struct
  {
    RkTime distance;
    const char *expected;
  } cases[] = {
    { 42, "12:00, in 42 s" },
    { 161 * RK_MINUTE, "14:41, in 2 h 41 min" },
    { -5 * RK_MINUTE, "11:55, 5 min ago" },
    { 30 * RK_HOUR, "Tue 18:00, in 1 d 6 h" },
    { 9 * RK_DAY, "Wed 13 Jan 12:00, in 9 d" },
  };
  g_autoptr (GTimeZone) zone = g_time_zone_new_utc ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = rk_time_format_full (NOW + cases[i].distance, NOW, zone);

      g_assert_cmpstr (text, ==, cases[i].expected);
    }
}

/* Whatever Rekindle prints as a coming time, it reads back as a time that prints the same. */
static void
test_printed_times_parse (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < N_SAMPLES; i++)
    {
      GTimeZone *zone = get_zone (i);
      RkTime now = NOW + g_rand_int_range (random, 0, 525600) * RK_MINUTE;
      RkTime time =
          now + g_rand_int_range (random, 1, 1 << g_rand_int_range (random, 4, 20)) * RK_MINUTE;
      g_autofree char *text = rk_time_format (time, now, zone);
      g_autofree char *again = NULL;
      RkTime parsed;

      g_assert_true (rk_time_parse (text, now, zone, RK_PARSE_DEFAULT, &parsed, NULL));
      again = rk_time_format (parsed, now, zone);
      g_assert_cmpstr (again, ==, text);
      g_assert_cmpint (time - parsed, >=, 0);
      g_assert_cmpint (time - parsed, <=, RK_HOUR);
    }
}

static void
test_a_daily_rule_pings_once_a_day (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (int i = 0; i < 100; i++)
    {
      GTimeZone *zone = get_zone (i);
      RkRule rule = { .days = RK_EVERY_DAY,
                      .minute = g_rand_int_range (random, 0, i % 2 ? 24 * 60 : 4 * 60) };
      RkTime ping = rk_rule_next_ping (&rule, NOW, zone);

      for (int day = 0; day < 366; day++)
        {
          RkTime next = rk_rule_next_ping (&rule, ping, zone);

          g_assert_cmpint (ABS (next - ping - RK_DAY), <=, RK_HOUR);
          ping = next;
        }
    }
}

static void
test_any_text_gives_a_time_or_an_error (void)
{
  static const char *const pieces[] = { "9",  "12",       "00", "2027", "99999999999", ":",
                                        ".",  "-",        "/",  "+",    ",",           " ",
                                        " ",  "am",       "pm", "h",    "min",         "t",
                                        "z",  "in",       "at", "fri",  "next",        "feb",
                                        "29", "tomorrow", "９", "\xc3", "\n" };
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autoptr (GTimeZone) zone = rk_zone_find ("Europe/Berlin");

  for (int i = 0; i < 5 * N_SAMPLES; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GError) error = NULL;
      RkTime time;
      int days;

      for (int n = g_rand_int_range (random, 1, 8); n > 0; n--)
        g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
      if (rk_time_parse (text->str, NOW, zone, RK_PARSE_DEFAULT, &time, &error))
        g_assert_cmpint (time, >=, NOW - RK_MINUTE);
      else
        g_assert_error (error, RK_ERROR, RK_ERROR_INPUT);
      if (rk_days_parse (text->str, &days, NULL))
        g_assert_cmpint (days & RK_EVERY_DAY, ==, days);
    }
}

static void
test_looking_back (void)
{
  static const char *const cases[][2] = {
    { "2027-01-03T00:00:00Z", "yesterday|last sun|昨天|昨日|어제|вчера|учора" },
    { "2027-01-03T09:00:00Z", "yesterday 9am|9:00 yesterday|昨天上午9点|вчера в 9" },
    { "2026-12-28T00:00:00Z", "last Monday" },
    { "2027-01-02T11:00:00Z", "2 days ago|-2d|两天前|2日前|2일 전|2 дня назад|2 дні тому" },
    { "2027-01-04T10:00:00Z", "an hour ago|-1h|1時間前" },
  };
  g_autoptr (GTimeZone) zone = g_time_zone_new_utc ();
  RkParseFlags flags = RK_PARSE_ALLOW_PAST | RK_PARSE_ALLOW_DAY;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) spellings = g_strsplit (cases[i][1], "|", -1);

      for (char **text = spellings; *text != NULL; text++)
        {
          RkTime time = 0;

          if (rk_time_parse (*text, rk_time_from_rfc3339 (MONDAY), zone, flags, &time, NULL)
              || !rk_time_parse (*text, rk_time_from_rfc3339 (MONDAY), zone,
                                 flags | RK_PARSE_LOOK_BACK, &time, NULL)
              || time != rk_time_from_rfc3339 (cases[i][0]))
            g_test_fail_printf ("%s", *text);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/time/times", test_times);
  g_test_add_func ("/time/rejected-times", test_rejected_times);
  g_test_add_func ("/time/days", test_days);
  g_test_add_func ("/time/days-round-trip", test_days_round_trip);
  g_test_add_func ("/time/pings", test_pings);
  g_test_add_func ("/time/format", test_format);
  g_test_add_func ("/time/printed-times-parse", test_printed_times_parse);
  g_test_add_func ("/time/a-daily-rule-pings-once-a-day", test_a_daily_rule_pings_once_a_day);
  g_test_add_func ("/time/any-text-gives-a-time-or-an-error",
                   test_any_text_gives_a_time_or_an_error);
  g_test_add_func ("/time/looking-back", test_looking_back);
  return g_test_run ();
}
