#include "platform/rk-task-text.h"

#include "platform/rk-command-line.h"

/* A start for a task that is to run from now on. */
#define LONG_AGO 1577836800

#define EVERY_MINUTE "<Repetition><Interval>PT1M</Interval></Repetition>"

static void
add_trigger (GString *triggers, RkTime at, const char *repetition)
{
  g_autofree char *start = rk_time_to_rfc3339 (at);

  g_string_append_printf (triggers,
                          "    <TimeTrigger><StartBoundary>%s</StartBoundary>%s</TimeTrigger>\n",
                          start, repetition);
}

/* With no user named, it is the one who registers it, and that needs no administrator. By default a
 * task would wait for mains power and for its last start to end, run at a low priority, and be
 * stopped after three days. */
static char *
compose (const RkAlarm *alarm, const char *description, const char *triggers, gboolean wakes)
{
  g_autofree char *line = rk_command_line_join (
      (const char *[]){ "tick", "--home", alarm->home, NULL }, RK_READER_TASK);
  g_autofree char *arguments = g_markup_escape_text (line, -1);
  g_autofree char *program = g_markup_escape_text (alarm->program, -1);

  return g_strdup_printf (
      "<Task version=\"1.2\" xmlns=\"http://schemas.microsoft.com/windows/2004/02/mit/task\">\n"
      "  <RegistrationInfo><Description>Rekindle: %s</Description></RegistrationInfo>\n"
      "  <Triggers>\n%s  </Triggers>\n"
      "  <Principals>\n"
      "    <Principal id=\"User\">\n"
      "      <LogonType>InteractiveToken</LogonType>\n"
      "      <RunLevel>LeastPrivilege</RunLevel>\n"
      "    </Principal>\n"
      "  </Principals>\n"
      "  <Settings>\n"
      "    <MultipleInstancesPolicy>Parallel</MultipleInstancesPolicy>\n"
      "    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>\n"
      "    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>\n"
      "    <StartWhenAvailable>true</StartWhenAvailable>\n"
      "    <WakeToRun>%s</WakeToRun>\n"
      "    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>\n"
      "    <Priority>4</Priority>\n"
      "  </Settings>\n"
      "  <Actions Context=\"User\">\n"
      "    <Exec><Command>\"%s\"</Command><Arguments>%s</Arguments></Exec>\n"
      "  </Actions>\n"
      "</Task>\n",
      description, triggers, wakes ? "true" : "false", program, arguments);
}

char *
rk_task_text (const RkAlarm *alarm)
{
  g_autoptr (GString) triggers = g_string_new (NULL);

  /* It repeats until a tick sets it anew. Windows' own catching up takes ten minutes. */
  add_trigger (triggers, alarm->at != 0 ? alarm->at : LONG_AGO, EVERY_MINUTE);
  return compose (alarm, "the next alarm", triggers->str, FALSE);
}

char *
rk_wake_task_text (const RkAlarm *alarm)
{
  g_autoptr (GString) triggers = g_string_new (NULL);

  /* The second is for a machine that falls asleep after the first. */
  add_trigger (triggers, alarm->wake_at - RK_WAKE_LEAD, "");
  add_trigger (triggers, alarm->wake_at, "");
  return compose (alarm, "wake the machine", triggers->str, TRUE);
}
