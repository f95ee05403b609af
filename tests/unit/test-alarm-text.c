#include "fixture.h"
#include "platform/rk-alarm-text.h"

static const RkAlarm odd = { .name = "rekindle-1",
                             .program = "/opt/R&D's 5% \"äpps\"/rekindle",
                             .home = "/h/100% \"it's\" $x&\\é",
                             .at = NOW,
                             .wake_at = NOW + RK_HOUR };

static void
test_units (void)
{
  g_autofree char *service = rk_systemd_service_text (&odd);
  g_autofree char *timer = rk_systemd_timer_text (&odd);
  g_autofree char *wake_timer = rk_systemd_wake_timer_text (&odd);

  g_assert_nonnull (strstr (service, "\"/opt/R&D's 5%% \\x22äpps\\x22/rekindle\" tick"
                                     " --home \"/h/100%% \\x22it's\\x22 $$x&\\x5cé\"\n"));
  g_assert_nonnull (strstr (timer, "OnCalendar=2027-01-04 12:00:00 UTC\nAccuracySec=1s\n"));
  g_assert_null (strstr (timer, "WakeSystem"));
  g_assert_nonnull (strstr (wake_timer, "OnCalendar=2027-01-04 12:59:15 UTC\n"));
}

static void
test_a_unit_is_utf8_whatever_the_path (void)
{
  g_autofree char *service =
      rk_systemd_service_text (&(RkAlarm){ "rekindle-1", "/bin/é", "/h/caf\xe9" });

  g_assert_nonnull (strstr (service, "\"/bin/é\" tick --home \"/h/caf\\xe9\"\n"));
}

static void
test_cron_line_survives_cron_and_the_shell (void)
{
  g_autofree char *line = rk_cron_line (&odd, (char *[]){ (char *) "BUS=path=/a b%2c&", NULL });
  g_autoptr (GString) command = g_string_new (line + strlen ("* * * * * "));
  g_auto (GStrv) words = NULL;

  g_assert_false (
      g_regex_match_simple ("(?<!\\\\)%|\\\\\\\\", line, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT));
  g_string_replace (command, "\\%", "%", 0);
  g_assert_true (g_shell_parse_argv (command->str, NULL, &words, NULL));
  g_assert_cmpstr (words[0], ==, "BUS=path=/a b%2c&");
  g_assert_cmpstr (words[1], ==, odd.program);
  g_assert_cmpstr (words[4], ==, odd.home);
}

static void
test_crontab_keeps_everything_else (void)
{
  static const char others[] = "# rekindle-1\n\n0 0 * * * x >/dev/null 2>&1 # rekindle-12\r\n";
  g_autofree char *line = rk_cron_line (&odd, NULL);
  g_autofree char *added = rk_cron_replace (others, odd.name, line);
  g_autofree char *again = rk_cron_replace (added, odd.name, line);
  g_autofree char *removed = rk_cron_replace (again, odd.name, NULL);

  g_assert_true (g_str_has_prefix (added, others));
  g_assert_nonnull (strstr (added, line));
  g_assert_cmpstr (again, ==, added);
  g_assert_cmpstr (removed, ==, others);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/alarm-text/units", test_units);
  g_test_add_func ("/alarm-text/a-unit-is-utf8-whatever-the-path",
                   test_a_unit_is_utf8_whatever_the_path);
  g_test_add_func ("/alarm-text/cron-line-survives-cron-and-the-shell",
                   test_cron_line_survives_cron_and_the_shell);
  g_test_add_func ("/alarm-text/crontab-keeps-everything-else", test_crontab_keeps_everything_else);
  return g_test_run ();
}
