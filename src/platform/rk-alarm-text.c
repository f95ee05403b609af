#include "platform/rk-alarm-text.h"

static char *
quote_for_systemd (const char *word)
{
  GString *quoted = g_string_new ("\"");
  /* systemd drops a line that is not. */
  gboolean is_utf8 = g_utf8_validate (word, -1, NULL);

  for (const char *p = word; *p != '\0'; p++)
    if (*p == '%' || *p == '$')
      g_string_append_printf (quoted, "%c%c", *p, *p);
    else if (*p == '"' || *p == '\\' || g_ascii_iscntrl (*p) || (!is_utf8 && (guchar) *p > 0x7f))
      g_string_append_printf (quoted, "\\x%02x", (guchar) *p);
    else
      g_string_append_c (quoted, *p);
  return g_string_free (g_string_append_c (quoted, '"'), FALSE);
}

/* Cron reads the line before the shell does: it cuts at a bare %, and takes \\ for \. */
static char *
quote_for_cron (const char *word)
{
  GString *quoted = g_string_new ("'");

  for (const char *p = word; *p != '\0'; p++)
    if (*p == '%')
      g_string_append (quoted, "'\\%'");
    else if (*p == '\\')
      g_string_append (quoted, "\\''");
    else if (*p == '\'')
      g_string_append (quoted, "'\"'\"'");
    else
      g_string_append_c (quoted, *p);
  return g_string_free (g_string_append_c (quoted, '\''), FALSE);
}

/* In UTC, because systemd skips a local time that daylight saving makes odd. */
static char *
format_calendar (RkTime time)
{
  g_autoptr (GDateTime) utc = g_date_time_new_from_unix_utc (time);

  return g_date_time_format (utc, "%Y-%m-%d %H:%M:%S UTC");
}

char *
rk_systemd_service_text (const RkAlarm *alarm)
{
  g_autofree char *script = quote_for_systemd ("exec \"$@\"");
  g_autofree char *program = quote_for_systemd (alarm->program);
  g_autofree char *home = quote_for_systemd (alarm->home);

  /* Through sh, since systemd refuses quotes and backslashes in the program's own path, and env
   * would take one with an equals sign for a variable. */
  return g_strdup_printf ("[Unit]\n"
                          "Description=Rekindle: run what is due\n"
                          "StartLimitIntervalSec=0\n"
                          "\n"
                          "[Service]\n"
                          "ExecStart=/bin/sh -c %s sh %s tick --home %s\n"
                          "KillMode=process\n"
                          "Restart=on-failure\n"
                          "RestartSec=30\n"
                          "\n"
                          "[Install]\n"
                          "WantedBy=default.target\n",
                          script, program, home);
}

char *
rk_systemd_timer_text (const RkAlarm *alarm)
{
  g_autofree char *calendar = alarm->at != 0 ? format_calendar (alarm->at) : g_strdup ("minutely");

  return g_strdup_printf ("[Unit]\n"
                          "Description=Rekindle: the next alarm\n"
                          "\n"
                          "[Timer]\n"
                          "OnCalendar=%s\n"
                          "AccuracySec=1s\n"
                          "Persistent=true\n"
                          "OnClockChange=true\n"
                          "OnTimezoneChange=true\n"
                          "\n"
                          "[Install]\n"
                          "WantedBy=timers.target\n",
                          calendar);
}

char *
rk_systemd_wake_timer_text (const RkAlarm *alarm)
{
  g_autofree char *early = format_calendar (alarm->wake_at - RK_WAKE_LEAD);
  g_autofree char *on_time = format_calendar (alarm->wake_at);

  /* The second entry is for a machine that falls asleep after the first. */
  return g_strdup_printf ("[Unit]\n"
                          "Description=Rekindle: wake the machine\n"
                          "\n"
                          "[Timer]\n"
                          "OnCalendar=%s\n"
                          "OnCalendar=%s\n"
                          "AccuracySec=1s\n"
                          "WakeSystem=true\n"
                          "\n"
                          "[Install]\n"
                          "WantedBy=timers.target\n",
                          early, on_time);
}

char *
rk_cron_line (const RkAlarm *alarm, char **variables)
{
  g_autofree char *program = quote_for_cron (alarm->program);
  g_autofree char *home = quote_for_cron (alarm->home);
  GString *line = g_string_new ("* * * * * ");

  for (; variables != NULL && *variables != NULL; variables++)
    {
      g_auto (GStrv) pair = g_strsplit (*variables, "=", 2);
      g_autofree char *value = quote_for_cron (pair[1]);

      g_string_append_printf (line, "%s=%s ", pair[0], value);
    }
  g_string_append_printf (line, "%s tick --home %s >/dev/null 2>&1 # %s", program, home,
                          alarm->name);
  return g_string_free (line, FALSE);
}

char *
rk_cron_replace (const char *crontab, const char *name, const char *line)
{
  g_autofree char *ending = g_strconcat (" >/dev/null 2>&1 # ", name, NULL);
  g_auto (GStrv) lines = g_strsplit (crontab, "\n", -1);
  GString *result = g_string_new (NULL);

  for (char **old = lines; *old != NULL && (**old != '\0' || old[1] != NULL); old++)
    {
      const char *kept = g_str_has_suffix (*old, ending) ? g_steal_pointer (&line) : *old;

      if (kept != NULL)
        g_string_append_printf (result, "%s\n", kept);
    }
  if (line != NULL)
    g_string_append_printf (result, "%s\n", line);
  return g_string_free (result, FALSE);
}

char *
rk_alarm_describe_times (const RkAlarm *alarm)
{
  return g_strdup_printf ("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, alarm->program, alarm->at,
                          alarm->wake_at);
}
