#include "platform/rk-notify.h"

#include "config.h"

#include "core/rk-text.h"
#include "platform/linux/rk-notify-relay.h"

#include <glib/gi18n.h>
#include <libnotify/notify.h>

#define SERVER "org.freedesktop.Notifications"

typedef struct
{
  gboolean answers;
  gboolean reads_markup;
  gboolean has_actions;
} Server;

/* A notification that a click may still come for. */
typedef struct
{
  NotifyNotification *notification;
  GStrv target;
  gint64 order;
  gboolean is_gone;
} Kept;

static GHashTable *kept_by_topic;
static RkClickFunc click_func;

/* libnotify warns on stderr when there is no bus or no server, which are normal states for us. */
static GDBusConnection *
reach_server (GError **error)
{
  g_autoptr (GDBusConnection) bus = g_bus_get_sync (G_BUS_TYPE_SESSION, NULL, error);
  g_autoptr (GVariant) reply =
      bus != NULL
          ? g_dbus_connection_call_sync (bus, SERVER, "/", "org.freedesktop.DBus.Peer", "Ping",
                                         NULL, NULL, G_DBUS_CALL_FLAGS_NONE, -1, NULL, error)
          : NULL;

  if (error != NULL && *error != NULL)
    g_dbus_error_strip_remote_error (*error);
  return reply != NULL ? g_steal_pointer (&bus) : NULL;
}

static Server
ask_server (void)
{
  GList *capabilities =
      notify_is_initted () || notify_init ("Rekindle") ? notify_get_server_caps () : NULL;
  Server server = {
    .answers = capabilities != NULL,
    .reads_markup = g_list_find_custom (capabilities, "body-markup", (GCompareFunc) strcmp) != NULL,
    .has_actions = g_list_find_custom (capabilities, "actions", (GCompareFunc) strcmp) != NULL,
  };

  g_list_free_full (capabilities, g_free);
  return server;
}

static gboolean
has_display (void)
{
  return !rk_text_is_empty (g_getenv ("WAYLAND_DISPLAY"))
         || !rk_text_is_empty (g_getenv ("DISPLAY"));
}

static NotifyNotification *
new_notification (void)
{
  return notify_notification_new ("Rekindle", NULL, RK_APP_ID);
}

static gboolean
present (NotifyNotification *notification, const RkNotice *notice, GError **error)
{
  g_autofree char *body = ask_server ().reads_markup ? g_markup_escape_text (notice->body, -1)
                                                     : g_strdup (notice->body);

  g_object_set (notification, "summary", notice->title, "body", body, NULL);
  notify_notification_set_urgency (notification, notice->is_urgent ? NOTIFY_URGENCY_CRITICAL
                                                                   : NOTIFY_URGENCY_NORMAL);
  return notify_notification_show (notification, error);
}

static void
clicked_cb (NotifyNotification *notification, char *action, gpointer data)
{
  static const char *const token_variables[] = { "XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID" };
  const char *token = notify_notification_get_activation_token (notification);
  g_auto (GStrv) environment = g_get_environ ();
  Kept *kept = data;

  for (gsize i = 0; i < G_N_ELEMENTS (token_variables); i++)
    environment = token != NULL ? g_environ_setenv (environment, token_variables[i], token, TRUE)
                                : g_environ_unsetenv (environment, token_variables[i]);
  click_func ((const char *const *) kept->target, environment);

  /* Not every server closes it by itself. */
  notify_notification_close (notification, NULL);
  kept->is_gone = TRUE;
}

/* libnotify uses the notification after its callbacks, so they only mark it. */
static void
closed_cb (Kept *kept)
{
  kept->is_gone = TRUE;
}

static gboolean
is_gone (gpointer topic, gpointer kept, gpointer data)
{
  return ((Kept *) kept)->is_gone;
}

static gboolean
is_any_shown (void)
{
  g_hash_table_foreach_remove (kept_by_topic, is_gone, NULL);
  return g_hash_table_size (kept_by_topic) > 0;
}

static Kept *
kept_new (void)
{
  Kept *kept = g_new0 (Kept, 1);

  kept->notification = new_notification ();
  /* GNOME Shell withdraws a notification that has this hint as soon as its sender exits. */
  notify_notification_set_hint (kept->notification, "desktop-entry",
                                g_variant_new_string (RK_APP_ID));
  /* Translators: what a click on a notification does. */
  notify_notification_add_action (kept->notification, "default", _ ("Open"), clicked_cb, kept,
                                  NULL);
  g_signal_connect_swapped (kept->notification, "closed", G_CALLBACK (closed_cb), kept);
  return kept;
}

static void
kept_free (gpointer data)
{
  Kept *kept = data;

  g_object_unref (kept->notification);
  g_strfreev (kept->target);
  g_free (kept);
}

static gboolean
show_and_keep (const RkNotice *notice, GError **error)
{
  Kept *kept;

  if (kept_by_topic == NULL)
    kept_by_topic = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, kept_free);
  kept = g_hash_table_lookup (kept_by_topic, notice->topic);
  if (kept != NULL && kept->order > notice->order)
    return TRUE;
  if (kept == NULL || kept->is_gone)
    {
      kept = kept_new ();
      g_hash_table_replace (kept_by_topic, g_strdup (notice->topic), kept);
    }

  g_strfreev (kept->target);
  kept->target = g_strdupv ((char **) notice->target);
  kept->order = notice->order;
  kept->is_gone = !present (kept->notification, notice, error);
  return !kept->is_gone;
}

static void
server_vanished_cb (GDBusConnection *bus, const char *name, gpointer data)
{
  g_hash_table_remove_all (kept_by_topic);
}

gboolean
rk_notify_show (const RkNotice *notice, GError **error)
{
  g_autoptr (GDBusConnection) bus = reach_server (error);
  NotifyNotification *notification;
  gboolean shown;

  if (bus == NULL)
    return FALSE;
  if (ask_server ().has_actions && notice->target != NULL && has_display ())
    return rk_notify_relay (bus, notice, show_and_keep, error);

  notification = new_notification ();
  shown = present (notification, notice, error);
  g_object_unref (notification);
  return shown;
}

void
rk_notify_await_clicks (RkClickFunc func)
{
  guint watch;

  if (kept_by_topic == NULL)
    return;
  click_func = func;
  watch = g_bus_watch_name (G_BUS_TYPE_SESSION, SERVER, G_BUS_NAME_WATCHER_FLAGS_NONE, NULL,
                            server_vanished_cb, NULL, NULL);
  while (is_any_shown ())
    g_main_context_iteration (NULL, TRUE);
  g_bus_unwatch_name (watch);
}

gboolean
rk_notify_is_available (void)
{
  g_autoptr (GDBusConnection) bus = reach_server (NULL);

  return bus != NULL && ask_server ().answers;
}
