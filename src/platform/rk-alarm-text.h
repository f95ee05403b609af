#pragma once

#include "platform/rk-scheduler.h"

/* What each scheduler is given, as pure functions that any system can test. */

char *rk_systemd_service_text (const RkAlarm *alarm);
char *rk_systemd_timer_text (const RkAlarm *alarm);
char *rk_systemd_wake_timer_text (const RkAlarm *alarm);

/* @variables, which may be NULL, are set for the command. */
char *rk_cron_line (const RkAlarm *alarm, char **variables);
/* @crontab without the line of the alarm @name, and with @line if that is given. */
char *rk_cron_replace (const char *crontab, const char *name, const char *line);

/* RkScheduler.describe for those that are given the alarm's times. */
char *rk_alarm_describe_times (const RkAlarm *alarm);
