#include "platform/rk-power.h"

#include <gio/gio.h>
#include <gio/gunixfdlist.h>
#include <glib/gi18n.h>

#define SUPPLIES "/sys/class/power_supply"
#define LOGIND_TIMEOUT_MS 1000

struct RkAwake
{
  GUnixFDList *inhibitor;
};

static GUnixFDList *
inhibit (GDBusConnection *bus, const char *what)
{
  GUnixFDList *inhibitor = NULL;
  g_autoptr (GVariant) reply = g_dbus_connection_call_with_unix_fd_list_sync (
      bus, "org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager",
      "Inhibit", g_variant_new ("(ssss)", what, "Rekindle", _ ("An agent is working"), "block"),
      G_VARIANT_TYPE ("(h)"), G_DBUS_CALL_FLAGS_NONE, LOGIND_TIMEOUT_MS, NULL, &inhibitor, NULL,
      NULL);

  return reply != NULL ? inhibitor : NULL;
}

static gboolean
supply_says (const char *supply, const char *attribute, const char *value)
{
  g_autofree char *path = g_build_filename (SUPPLIES, supply, attribute, NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) && g_str_equal (g_strchomp (text), value);
}

RkAwake *
rk_awake_new (void)
{
  g_autoptr (GDBusConnection) bus = g_bus_get_sync (G_BUS_TYPE_SYSTEM, NULL, NULL);
  GUnixFDList *inhibitor;
  RkAwake *awake;

  if (bus == NULL)
    return NULL;
  g_dbus_connection_set_exit_on_close (bus, FALSE);

  /* A user who is not at a seat may only hold off the idle timer. */
  inhibitor = inhibit (bus, "sleep");
  if (inhibitor == NULL)
    inhibitor = inhibit (bus, "idle");
  if (inhibitor == NULL)
    return NULL;

  awake = g_new (RkAwake, 1);
  awake->inhibitor = inhibitor;
  return awake;
}

void
rk_awake_free (RkAwake *awake)
{
  g_object_unref (awake->inhibitor);
  g_free (awake);
}

gboolean
rk_power_is_on_battery (void)
{
  g_autoptr (GDir) supplies = g_dir_open (SUPPLIES, 0, NULL);
  gboolean is_discharging = FALSE;

  for (const char *supply; supplies != NULL && (supply = g_dir_read_name (supplies)) != NULL;)
    {
      /* The battery of a mouse or a headset says nothing about the machine. */
      if (supply_says (supply, "scope", "Device"))
        continue;
      if (supply_says (supply, "online", "1"))
        return FALSE;
      is_discharging |= supply_says (supply, "status", "Discharging");
    }
  return is_discharging;
}
