#include "fuzz.h"

#include "core/rk-time-parse.h"

/* What Rekindle prints of a time, it reads back as that time. */
static void
check_round_trip (RkTime time, RkTime now, GTimeZone *zone)
{
  g_autofree char *exact = rk_time_to_rfc3339 (time);
  RkTime again = 0;

  g_assert_true (rk_time_parse (exact, now, zone, RK_PARSE_ALLOW_PAST, &again, NULL));
  g_assert_cmpint (again, ==, time);
}

static void
check_clock (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *shown = NULL;
  int second = -1;
  int again = -1;
  gboolean is_clock = rk_clock_parse (text, &second, &error);

  fuzz_assert_explained (is_clock, error);
  if (!is_clock)
    return;
  g_assert_true (second >= 0 && second < RK_DAY);
  shown = rk_clock_format (second / 60);
  g_assert_true (rk_clock_parse (shown, &again, NULL));
  g_assert_cmpint (again, ==, second - second % 60);
}

static void
check (const char *text, gsize length, GRand *random)
{
  GTimeZone *zone = fuzz_pick_zone (random);
  RkTime now = fuzz_pick_time (random);
  g_autoptr (GError) error = NULL;
  RkTime time = 0;
  RkTime lenient = 0;
  gboolean is_time = rk_time_parse (text, now, zone, RK_PARSE_DEFAULT, &time, &error);

  fuzz_assert_explained (is_time, error);
  g_assert_true (is_time || time == 0);
  if (rk_time_parse (text, now, zone, RK_PARSE_ALLOW_PAST | RK_PARSE_ALLOW_DAY | RK_PARSE_LOOK_BACK,
                     &lenient, NULL))
    check_round_trip (lenient, now, zone);
  if (is_time)
    {
      g_assert_cmpint (time, >=, now - RK_MINUTE);
      g_assert_cmpint (time, ==, lenient);
    }
  check_clock (text);
}

const FuzzTarget fuzz_target = { "time", 3000, check };
