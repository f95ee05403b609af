#pragma once

#include "core/rk-time.h"

/* Time for the network to come up after a wake. */
#define RK_WAKE_LEAD 45

/* When the system is to run `PROGRAM tick --home HOME`. */
typedef struct
{
  const char *name; /* tells the alarms of different stores apart */
  const char *program;
  const char *home;
  RkTime at;      /* 0 for every minute */
  RkTime wake_at; /* when to have the machine awake, or 0 */
} RkAlarm;

typedef struct
{
  gboolean is_running;
  gboolean is_armed;
  gboolean outlives_logout;
  gboolean can_wake;
} RkSchedulerHealth;

typedef struct
{
  const char *name;
  /* A command that the program to be launched is appended to, so that it is a service of its own.
   */
  const char *const *launcher;

  /* Untranslated: what lets it wake the machine, if that is up to the user. */
  const char *wake_cure;
  gboolean never_wakes;

  gboolean (*is_installed) (void);
  /* Text that differs whenever set() would do something else. */
  char *(*describe) (const RkAlarm *alarm);
  gboolean (*set) (const RkAlarm *alarm, GError **error);
  gboolean (*clear) (const char *alarm_name, GError **error);
  void (*examine) (const char *alarm_name, RkSchedulerHealth *health);
  /* Makes its alarms go on after a logout. NULL if they do anyway, or cannot. */
  gboolean (*outlive_logout) (GError **error);
  /* The environment that it gives to what it starts. */
  GStrv (*get_environment) (void);
  /* In place of that, where more than the environment differs: has the scheduler run @argv now,
   * with @environment added, and returns the output. It may keep files in @folder meanwhile. */
  char *(*call) (const char *const *argv, char **environment, const char *folder, GError **error);
} RkScheduler;

/* This system's schedulers, best first, and then NULL. */
extern const RkScheduler *const rk_schedulers[];

/* What a process that a scheduler starts needs of the user's environment to act on this desktop. */
extern const char *const rk_desktop_variables[];
