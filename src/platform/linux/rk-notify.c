#include "platform/rk-notify.h"

#include "config.h"

#include <libnotify/notify.h>

/* Returns whether a server answered. */
static gboolean
ask_server (gboolean *reads_markup)
{
  GList *capabilities =
      notify_is_initted () || notify_init ("Rekindle") ? notify_get_server_caps () : NULL;
  gboolean answered = capabilities != NULL;

  *reads_markup = g_list_find_custom (capabilities, "body-markup", (GCompareFunc) strcmp) != NULL;
  g_list_free_full (capabilities, g_free);
  return answered;
}

/* libnotify warns on stderr when there is no bus, which is a normal state for us. */
static gboolean
reach_bus (GError **error)
{
  g_autoptr (GDBusConnection) bus = g_bus_get_sync (G_BUS_TYPE_SESSION, NULL, error);

  return bus != NULL;
}

gboolean
rk_notify_show (const char *title, const char *body, gboolean is_urgent, GError **error)
{
  g_autofree char *text = NULL;
  NotifyNotification *notification;
  gboolean reads_markup;
  gboolean shown;

  if (!reach_bus (error))
    return FALSE;
  ask_server (&reads_markup);
  text = reads_markup ? g_markup_escape_text (body, -1) : g_strdup (body);

  notification = notify_notification_new (title, text, RK_APP_ID);
  notify_notification_set_hint (notification, "desktop-entry", g_variant_new_string (RK_APP_ID));
  notify_notification_set_urgency (notification,
                                   is_urgent ? NOTIFY_URGENCY_CRITICAL : NOTIFY_URGENCY_NORMAL);
  shown = notify_notification_show (notification, error);
  g_object_unref (notification);
  return shown;
}

gboolean
rk_notify_is_available (void)
{
  gboolean reads_markup;

  return reach_bus (NULL) && ask_server (&reads_markup);
}
