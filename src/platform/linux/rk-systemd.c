#include "platform/linux/rk-schedulers.h"

#include "core/rk-text.h"
#include "platform/linux/rk-machine.h"
#include "platform/rk-alarm-text.h"
#include "platform/rk-child.h"

#include <glib/gstdio.h>

/* Before this version, WakeSystem= makes a user's timer fail. */
#define FIRST_VERSION_THAT_WAKES 254

#define CONTROL_SUFFIX ".control"

#define SYSTEMCTL(error, ...)                                                                      \
  systemctl ((const char *[]){ "systemctl", "--user", __VA_ARGS__, NULL }, error)

/* A timer does not fire while its service runs, so waking has a service of its own. */
typedef enum
{
  SERVICE,
  TIMER,
  WAKE_SERVICE,
  WAKE_TIMER,
  N_UNITS,
} Unit;

static gboolean
systemctl (const char *const *argv, GError **error)
{
  g_autofree char *output = rk_child_call (argv, NULL, error);

  return output != NULL;
}

static GStrv
name_units (const char *alarm_name)
{
  static const char *const endings[N_UNITS] = { ".service", ".timer", "-wake.service",
                                                "-wake.timer" };
  GStrv names = g_new0 (char *, N_UNITS + 1);

  for (Unit unit = 0; unit < N_UNITS; unit++)
    names[unit] = g_strconcat (alarm_name, endings[unit], NULL);
  return names;
}

static char *
show (const char *property)
{
  return rk_child_call (
      (const char *[]){ "systemctl", "--user", "show", "--property", property, "--value", NULL },
      NULL, NULL);
}

/* The manager reads no shell profile, so its XDG_CONFIG_HOME need not be ours. The first folder
 * that it searches is "user.control", beside the one for the user's own units. */
static char *
find_folder (void)
{
  g_autofree char *search_path = show ("UnitPath");
  g_auto (GStrv) folders = NULL;

  if (search_path != NULL && g_shell_parse_argv (search_path, NULL, &folders, NULL)
      && g_str_has_suffix (*folders, CONTROL_SUFFIX))
    return g_strndup (*folders, strlen (*folders) - strlen (CONTROL_SUFFIX));
  return g_build_filename (g_get_home_dir (), ".config", "systemd", "user", NULL);
}

static gboolean
unit_exists (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

static gboolean
write_unit (const char *folder, const char *name, const char *text, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  g_mkdir_with_parents (folder, 0755);
  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

static void
remove_pair (const char *folder, const char *service, const char *timer)
{
  g_autofree char *service_path = g_build_filename (folder, service, NULL);
  g_autofree char *timer_path = g_build_filename (folder, timer, NULL);

  if (!unit_exists (folder, service) && !unit_exists (folder, timer))
    return;
  /* The service is not stopped: it may be the very process that is doing this. */
  SYSTEMCTL (NULL, "stop", timer);
  SYSTEMCTL (NULL, "clean", "--what=state", timer);
  SYSTEMCTL (NULL, "disable", "--no-reload", service, timer);
  g_unlink (service_path);
  g_unlink (timer_path);
}

static gboolean
can_wake (void)
{
  g_autofree char *version = show ("Version");

  return version != NULL
         && g_ascii_strtoll (version + strcspn (version, "0123456789"), NULL, 10)
                >= FIRST_VERSION_THAT_WAKES;
}

static gboolean
systemd_is_installed (void)
{
  return SYSTEMCTL (NULL, "show", "--property=Version");
}

static gboolean
systemd_set (const RkAlarm *alarm, GError **error)
{
  g_autofree char *folder = find_folder ();
  g_auto (GStrv) units = name_units (alarm->name);
  g_autofree char *service = rk_systemd_service_text (alarm);
  g_autofree char *timer = rk_systemd_timer_text (alarm);
  g_autofree char *wake_timer =
      alarm->wake_at != 0 && can_wake () ? rk_systemd_wake_timer_text (alarm) : NULL;

  if (wake_timer == NULL)
    remove_pair (folder, units[WAKE_SERVICE], units[WAKE_TIMER]);
  else if (!write_unit (folder, units[WAKE_SERVICE], service, error)
           || !write_unit (folder, units[WAKE_TIMER], wake_timer, error))
    return FALSE;

  /* The enabled service catches up after a reboot. Enabling also reloads the units. */
  if (!write_unit (folder, units[SERVICE], service, error)
      || !write_unit (folder, units[TIMER], timer, error)
      || !SYSTEMCTL (error, "enable", units[SERVICE], units[TIMER],
                     wake_timer != NULL ? units[WAKE_TIMER] : NULL)
      || !SYSTEMCTL (error, "restart", units[TIMER]))
    return FALSE;

  /* A machine with no wake clock refuses this one, and the other timer still does its work. */
  if (wake_timer != NULL)
    SYSTEMCTL (NULL, "restart", units[WAKE_TIMER]);
  return TRUE;
}

static gboolean
systemd_clear (const char *alarm_name, GError **error)
{
  g_autofree char *folder = find_folder ();
  g_auto (GStrv) units = name_units (alarm_name);

  if (!unit_exists (folder, units[SERVICE]) && !unit_exists (folder, units[TIMER])
      && !unit_exists (folder, units[WAKE_TIMER]))
    return TRUE;
  remove_pair (folder, units[SERVICE], units[TIMER]);
  remove_pair (folder, units[WAKE_SERVICE], units[WAKE_TIMER]);
  return SYSTEMCTL (error, "daemon-reload");
}

static void
systemd_examine (const char *alarm_name, RkSchedulerHealth *health)
{
  g_auto (GStrv) units = name_units (alarm_name);
  g_autofree char *linger = g_build_filename ("/var/lib/systemd/linger", g_get_user_name (), NULL);

  health->is_running = systemd_is_installed ();
  health->is_armed = SYSTEMCTL (NULL, "is-active", units[TIMER]);
  health->outlives_logout = rk_machine_has_file (linger);
  health->can_wake = can_wake () && !SYSTEMCTL (NULL, "is-failed", units[WAKE_TIMER]);
}

static gboolean
systemd_outlive_logout (GError **error)
{
  g_autofree char *output =
      rk_child_call ((const char *[]){ "loginctl", "enable-linger", NULL }, NULL, error);

  return output != NULL;
}

static GStrv
systemd_get_environment (void)
{
  g_autofree char *listing = rk_child_call (
      (const char *[]){ "systemctl", "--user", "show-environment", NULL }, NULL, NULL);
  GStrv environment = g_strsplit (listing != NULL ? g_strchomp (listing) : "", "\n", -1);

  /* A value with a space or another special character is printed as $'…'. */
  for (char **variable = environment; *variable != NULL; variable++)
    {
      g_auto (GStrv) parts = rk_text_match (*variable, "^(\\w+=)\\$'(.*)'$");
      g_autofree char *value = parts != NULL ? g_strcompress (parts[2]) : NULL;

      if (value != NULL)
        rk_text_take (variable, g_strconcat (parts[1], value, NULL));
    }
  return environment;
}

const RkScheduler rk_systemd_scheduler = {
  .name = "systemd",
  /* A scope inherits the environment, which a service would need on its command line. */
  .launcher = (const char *const[]){ "systemd-run", "--user", "--scope", "--collect", "--quiet",
                                     "--description=Rekindle", "--", NULL },
  .is_installed = systemd_is_installed,
  .describe = rk_alarm_describe_times,
  .set = systemd_set,
  .clear = systemd_clear,
  .examine = systemd_examine,
  .outlive_logout = systemd_outlive_logout,
  .get_environment = systemd_get_environment,
};
