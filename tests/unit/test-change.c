#include "fixture.h"

#include "core/rk-change.h"

#define MONDAY RK_DAY_BIT (G_DATE_MONDAY)

/* The days of every account and time, in a form that does not depend on the rules' order. */
static char *
describe (const RkState *state)
{
  GString *text = g_string_new (NULL);
  GDate date = rk_time_to_date (NOW, state->zone);

  for (guint i = 0; i < state->accounts->len; i++)
    for (int minute = 0; minute < 4; minute++)
      {
        const RkRule *rule =
            rk_state_find_rule (state, ((RkAccount *) state->accounts->pdata[i])->name, minute);

        g_string_append_printf (text, "%d ", rule != NULL ? rule->days : -1);
      }
  for (int day = 0; day < 3; day++, g_date_add_days (&date, 1))
    g_string_append_c (text, rk_state_skips (state, &date) ? 's' : '-');
  g_string_append_printf (text, " %" G_GINT64_FORMAT, MAX (state->paused_until, NOW));
  return g_string_free (text, FALSE);
}

static RkChange *
draw_change (const RkState *state)
{
  static const RkTime pauses[] = { RK_PAUSE_AS_IS, RK_PAUSE_AS_IS, 0, NOW + RK_DAY, RK_NEVER };
  RkChange *change = rk_change_new ();
  GDate date = rk_time_to_date (NOW + g_test_rand_int_range (0, 3) * RK_DAY, state->zone);

  for (int n = g_test_rand_int_range (0, 5); n > 0; n--)
    (g_test_rand_bit () ? rk_change_add : rk_change_remove) (
        change, g_test_rand_bit () ? "main" : "other", g_test_rand_int_range (0, 128),
        g_test_rand_int_range (0, 4));
  rk_change_skip (change, &date, g_test_rand_bit ());
  change->paused_until = pauses[g_test_rand_int_range (0, G_N_ELEMENTS (pauses))];
  return change;
}

static void
test_any_change_can_be_undone (void)
{
  g_autoptr (RkState) state = fixture_state ();

  fixture_account (state, "other");
  for (int i = 0; i < 5000; i++)
    {
      g_autofree char *before = describe (state);
      g_autoptr (RkChange) change = draw_change (state);
      g_autoptr (RkChange) undo = rk_change_apply (change, state);
      g_autofree char *after = describe (state);
      g_autoptr (RkChange) redo = rk_change_apply (undo, state);
      g_autofree char *undone = describe (state);
      g_autofree char *redone = NULL;

      rk_change_free (rk_change_apply (redo, state));
      redone = describe (state);
      g_assert_cmpstr (undone, ==, before);
      g_assert_cmpstr (redone, ==, after);
    }
}

static void
skip (RkState *state, RkTime day, gboolean is_skipped)
{
  g_autoptr (RkChange) change = rk_change_new ();
  GDate date = rk_time_to_date (day, state->zone);

  rk_change_skip (change, &date, is_skipped);
  rk_change_free (rk_change_apply (change, state));
}

static void
test_a_skipped_day_is_that_of_the_reset (void)
{
  g_autoptr (RkState) state = fixture_state ();
  const RkRule *rule = fixture_rule (state, "daily", 2, 0);

  assert_time (rk_state_next_ping (state, rule), "2027-01-04T21:00:15Z", "before");
  skip (state, NOW + RK_DAY, TRUE);
  assert_time (rk_state_next_ping (state, rule), "2027-01-05T21:00:15Z", "skipped");
  skip (state, NOW + RK_DAY, FALSE);
  assert_time (rk_state_next_ping (state, rule), "2027-01-04T21:00:15Z", "after");
}

static void
test_what_was_never_wanted_is_not_missed (void)
{
  g_autoptr (RkState) state = fixture_state ();
  RkRule *rule = fixture_rule (state, "daily", 11, 0);
  g_autoptr (RkChange) pause = rk_change_new ();

  rule->handled_until = NOW - RK_DAY;
  skip (state, NOW, TRUE);
  skip (state, NOW, FALSE);
  assert_time (rk_state_next_ping (state, rule), "2027-01-05T06:00:15Z", "skip lifted");

  rule->handled_until = NOW - RK_WEEK;
  state->paused_until = RK_NEVER;
  pause->paused_until = 0;
  rk_change_free (rk_change_apply (pause, state));
  assert_time (rk_state_next_ping (state, rule), "2027-01-05T06:00:15Z", "pause lifted");
}

static void
test_a_removed_account_gets_no_rule (void)
{
  g_autoptr (RkState) state = fixture_state ();
  g_autoptr (RkChange) change = rk_change_new ();

  rk_change_add (change, "gone", MONDAY, 0);
  rk_change_free (rk_change_apply (change, state));
  g_assert_cmpuint (state->rules->len, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/change/any-can-be-undone", test_any_change_can_be_undone);
  g_test_add_func ("/change/a-skipped-day-is-that-of-the-reset",
                   test_a_skipped_day_is_that_of_the_reset);
  g_test_add_func ("/change/what-was-never-wanted-is-not-missed",
                   test_what_was_never_wanted_is_not_missed);
  g_test_add_func ("/change/a-removed-account-gets-no-rule", test_a_removed_account_gets_no_rule);
  return g_test_run ();
}
