#include "fixture.h"

#include "core/rk-order.h"

static void
add_gear (RkState *state, const char *agent, RkScope scope, const char *subject, RkGearValue value)
{
  RkGear gear = { g_strdup (agent), scope, g_strdup (subject), value, NOW };

  g_ptr_array_add (state->gears, g_memdup2 (&gear, sizeof gear));
}

/* All 81 settings of the four scopes, beside gears that are about something else. */
static void
test_the_narrowest_setting_decides (void)
{
  static const char *const subjects[] = { "s", "s", "/code/app", "" };

  for (int combination = 0; combination < 81; combination++)
    {
      g_autoptr (RkState) state = fixture_state ();
      RkGearValue values[] = { combination % 3, combination / 3 % 3, combination / 9 % 3,
                               combination / 27 };
      RkGearValue expected = values[0]   ? values[0]
                             : values[1] ? values[1]
                             : values[2] ? values[2]
                                         : values[3];

      add_gear (state, "codex", RK_SCOPE_TASK, "s", RK_GEAR_ON);
      add_gear (state, "claude", RK_SCOPE_SESSION, "other", RK_GEAR_ON);
      add_gear (state, "claude", RK_SCOPE_PROJECT, "/code/ap", RK_GEAR_ON);
      for (int scope = RK_N_SCOPES - 1; scope >= 0; scope--)
        if (values[scope] != RK_GEAR_INHERIT)
          add_gear (state, "claude", scope, subjects[scope], values[scope]);

      if (rk_gear_covers (rk_gears_decide (state->gears, "claude", "s", "/code/app/src"), NOW)
          != (expected == RK_GEAR_ON))
        g_test_fail_printf ("task %d, session %d, project %d, all %d", values[0], values[1],
                            values[2], values[3]);
    }
}

static void
test_the_innermost_project_decides (void)
{
  g_autoptr (RkState) state = fixture_state ();

  add_gear (state, "claude", RK_SCOPE_PROJECT, "/code/app", RK_GEAR_OFF);
  add_gear (state, "claude", RK_SCOPE_PROJECT, "/", RK_GEAR_ON);
  g_assert_cmpint (rk_gears_decide (state->gears, "claude", NULL, "/code/app")->value, ==,
                   RK_GEAR_OFF);
  g_assert_cmpint (rk_gears_decide (state->gears, "claude", NULL, "/code/apple")->value, ==,
                   RK_GEAR_ON);
}

static void
test_the_wall (void)
{
  static const struct
  {
    double five_hours, week;
    RkTime five_hours_left, expected;
  } cases[] = {
    { 97.0, 10, RK_HOUR, 0 },      { 0.97 * 100, 97, RK_HOUR, 0 }, { 97.1, 10, RK_HOUR, RK_HOUR },
    { 50, 97.1, RK_HOUR, RK_DAY }, { 99, 98, RK_HOUR, RK_DAY },    { 99, 10, -1, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (RkState) state = fixture_state ();
      RkAccount *account = state->accounts->pdata[0];

      fixture_window (account, RK_LIMIT_FIVE_HOUR, "", cases[i].five_hours,
                      NOW + cases[i].five_hours_left);
      fixture_window (account, RK_LIMIT_WEEKLY, "", cases[i].week, NOW + RK_DAY);
      fixture_window (account, RK_LIMIT_MODEL, "Sonnet", 100, NOW + RK_WEEK);
      g_assert_cmpint (rk_gear_find_wall (&account->quota, "claude-opus-5-6", 3, NOW), ==,
                       cases[i].expected != 0 ? NOW + cases[i].expected : 0);
    }
}

static void
test_orders (void)
{
  static const struct
  {
    const char *prompt;
    RkVerb verb;
    const char *text, *time, *job;
  } cases[] = {
    { "delay the retry by 5 s", RK_ORDER_NONE },
    { "/delayed start", RK_ORDER_NONE },
    { "$delay is undefined", RK_ORDER_NONE },
    { "/delay = 5", RK_ORDER_NONE },
    { "please /delay this", RK_ORDER_NONE },
    { "开启自动档是什么意思", RK_ORDER_NONE },
    { "", RK_ORDER_NONE },
    { "/delay", RK_ORDER_HELP },
    { "/delay cancel", RK_ORDER_HELP },
    { "/delay list", RK_ORDER_LIST },
    { " /Delay LIST\n", RK_ORDER_LIST },
    { "/delay list the open bugs", RK_ORDER_DELAY, "list the open bugs" },
    { "/delay cancel the deploy", RK_ORDER_DELAY, "cancel the deploy" },
    { "/delay edit face detection", RK_ORDER_DELAY, "edit face detection" },
    { "/delay say \"a\"\n  and 'b'", RK_ORDER_DELAY, "say \"a\"\n  and 'b'" },
    { "/delay at least fix it", RK_ORDER_DELAY, "at least fix it" },
    { "/delay at \"tomorrow 9:00\" run \"it\"", RK_ORDER_DELAY, "run \"it\"", "tomorrow 9:00" },
    { "/delay at “9am”\ngo", RK_ORDER_DELAY, "go", "9am" },
    { "/delay at tomorrow 9:30 pm go on", RK_ORDER_DELAY, "go on", "tomorrow 9:30 pm" },
    { "/delay at +2h 30 tests fail", RK_ORDER_DELAY, "30 tests fail", "+2h" },
    { "/delay at +2h 30 min go", RK_ORDER_DELAY, "go", "+2h 30 min" },
    { "/delay --at +2h go", RK_ORDER_DELAY, "go", "+2h" },
    { "/delay at 25:00 go", RK_ORDER_DELAY, "go", "25:00" },
    { "/delay at nine run it", RK_ORDER_DELAY, "run it", "nine" },
    { "/delay at half past 9 go", RK_ORDER_DELAY, "past 9 go", "half" },
    { "/delay at half an hour from now go", RK_ORDER_DELAY, "go", "half an hour from now" },
    { "/delay at tomorow 9:00 go", RK_ORDER_DELAY, "9:00 go", "tomorow" },
    { "/delay at +2 go", RK_ORDER_DELAY, "go", "+2" },
    { "/delay at startup it crashes", RK_ORDER_DELAY, "at startup it crashes" },
    { "/delay at 9:00 we ship", RK_ORDER_DELAY, "we ship", "9:00" },
    { "/delay at 9:00 z is wrong", RK_ORDER_DELAY, "z is wrong", "9:00" },
    { "/delay at 9:00 sunday go", RK_ORDER_DELAY, "go", "9:00 sunday" },
    { "/delay --next-window go", RK_ORDER_DELAY, "go" },
    { "/delay cancel 3F2a", RK_ORDER_CANCEL, NULL, NULL, "3f2a" },
    { "/delay retry deadbeef", RK_ORDER_RETRY, NULL, NULL, "deadbeef" },
    { "/delay edit 3f2a new\ntext", RK_ORDER_EDIT, "new\ntext", NULL, "3f2a" },
    { "/rekindle", RK_ORDER_STATUS },
    { "/rekindle log", RK_ORDER_LOG },
    { "/rekindle on sometimes", RK_ORDER_HELP },
    { "/rekindle uninstall it all", RK_ORDER_HELP },
    { "/rekindle uninstall", RK_ORDER_UNINSTALL },
    { "自动档状态", RK_ORDER_STATUS },
    { "查看自动档日志", RK_ORDER_LOG },
    { "彻底卸载自动档\n", RK_ORDER_UNINSTALL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (RkOrder) order = rk_order_parse (cases[i].prompt, '/', NOW);

      if (order.verb != cases[i].verb || g_strcmp0 (order.text, cases[i].text) != 0
          || g_strcmp0 (order.options.at, cases[i].time) != 0
          || g_strcmp0 (order.job, cases[i].job) != 0
          || order.options.next_window != (strstr (cases[i].prompt, "--next") != NULL))
        g_test_fail_printf ("%s: %d, %s, %s, %s", cases[i].prompt, order.verb, order.text,
                            order.options.at, order.job);
    }
}

static void
test_options (void)
{
  static const struct
  {
    const char *typed, *text, *at, *until, *legs;
    gboolean hold;
    const char *refused;
  } cases[] = {
    { "--until 08:00 go", "go", .until = "08:00" },
    { "--until=08:00 go", "go", .until = "08:00" },
    { "--until \"fri 8:00\" --hold go", "go", .until = "fri 8:00", .hold = TRUE },
    { "—hold at tomorrow 2am --until 8am --legs 5\ngo", "go", "tomorrow 2am", "8am", "5", TRUE },
    { "at 9:00 at 10:00 we meet", "at 10:00 we meet", "9:00" },
    { "--at least fix it", "fix it", "least" },
    { "--until", "", .until = "" },
    { "--hold --allow-paid go", "--allow-paid go", .hold = TRUE, .refused = "--allow-paid" },
    { "--permission-mode=plan go", "--permission-mode=plan go",
      .refused = "--permission-mode=plan" },
    { "-- --hold is broken", "--hold is broken" },
    { "-- a comment in SQL", "-- a comment in SQL" },
    { "--untill 8:00 go", "--untill 8:00 go", .refused = "--untill" },
    { "—account work go", "—account work go", .refused = "—account" },
    { "--hold=2 is wrong", "--hold=2 is wrong", .refused = "--hold=2" },
    { "-- --verbose is broken", "--verbose is broken" },
    { "--- a rule", "--- a rule" },
    { "at +2h a second pass", "a second pass", "+2h" },
    { "list --all of them", "list --all of them" },
    { "list --all", NULL },
    { "cancel --all", NULL },
    { "- hold on\n- go", "- hold on\n- go" },
    { "-fix the deploy", "-fix the deploy" },
    { "-until 8:00 go", "-until 8:00 go", .refused = "-until" },
    { "-m go", "-m go", .refused = "-m" },
    { "until 8:00 keep going", "until 8:00 keep going" },
    { "document --until 08:00", "document --until 08:00" },
    { "at 9:00 yesterday it broke", "yesterday it broke", "9:00" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *prompt = g_strconcat ("/delay ", cases[i].typed, NULL);
      g_auto (RkOrder) order = rk_order_parse (prompt, '/', NOW);

      g_test_message ("%s", prompt);
      g_assert_cmpstr (order.text, ==, cases[i].text);
      g_assert_cmpstr (order.options.at, ==, cases[i].at);
      g_assert_cmpstr (order.options.until, ==, cases[i].until);
      g_assert_cmpstr (order.options.legs, ==, cases[i].legs);
      g_assert_cmpint (order.options.hold, ==, cases[i].hold);
      g_assert_cmpstr (order.refused_option, ==, cases[i].refused);
    }
}

static void
test_gear_orders (void)
{
  static const struct
  {
    const char *prompt;
    RkGearValue value;
    RkScope scope;
  } cases[] = {
    { "$rekindle on", RK_GEAR_ON, RK_SCOPE_TASK },
    { "$rekindle off all", RK_GEAR_OFF, RK_SCOPE_ALL },
    { "$rekindle Inherit Project", RK_GEAR_INHERIT, RK_SCOPE_PROJECT },
    { "开启自动档", RK_GEAR_ON, RK_SCOPE_TASK },
    { "关闭自动档：任务", RK_GEAR_OFF, RK_SCOPE_TASK },
    { "开启自动档:Session", RK_GEAR_ON, RK_SCOPE_SESSION },
    { "开启自动档： 项目", RK_GEAR_ON, RK_SCOPE_PROJECT },
    { "关闭自动档：全部项目", RK_GEAR_OFF, RK_SCOPE_ALL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (RkOrder) order = rk_order_parse (cases[i].prompt, '$', NOW);

      if (order.verb != RK_ORDER_GEAR || order.value != cases[i].value
          || order.scope != cases[i].scope)
        g_test_fail_printf ("%s", cases[i].prompt);
    }
}

static void
test_a_message_is_always_the_end_of_what_was_typed (void)
{
  static const char *const pieces[] = { " ", "\n",   "at",      "9:00", "\"",
                                        "“", "edit", "1a",      "list", "--next-window",
                                        "é", "　",   "tomorrow" };

  for (int i = 0; i < 3000; i++)
    {
      g_autoptr (GString) prompt = g_string_new ("/delay ");
      g_auto (RkOrder) order = { 0 };

      for (int n = g_test_rand_int_range (0, 10); n > 0; n--)
        g_string_append (prompt, pieces[g_test_rand_int_range (0, G_N_ELEMENTS (pieces))]);
      order = rk_order_parse (prompt->str, '/', NOW);
      g_assert_cmpint (order.verb, !=, RK_ORDER_NONE);
      g_assert_true (order.text == NULL || g_str_has_suffix (prompt->str, order.text));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/gear/the-narrowest-setting-decides", test_the_narrowest_setting_decides);
  g_test_add_func ("/gear/the-innermost-project-decides", test_the_innermost_project_decides);
  g_test_add_func ("/gear/the-wall", test_the_wall);
  g_test_add_func ("/gear/orders", test_orders);
  g_test_add_func ("/gear/options", test_options);
  g_test_add_func ("/gear/gear-orders", test_gear_orders);
  g_test_add_func ("/gear/a-message-is-always-the-end-of-what-was-typed",
                   test_a_message_is_always_the_end_of_what_was_typed);
  return g_test_run ();
}
