#include "platform/linux/rk-notify-relay.h"

#include "config.h"

#define KEEPER RK_APP_ID ".Notifier"
#define KEEPER_PATH "/"
#define KEEPER_PATIENCE_MS 5000

/* The answer to RequestName when another process has it. */
#define NAME_EXISTS 3

static const char description[] = "<node><interface name='" KEEPER "'><method name='Show'>"
                                  "<arg name='title' type='s'/>"
                                  "<arg name='body' type='s'/>"
                                  "<arg name='is_urgent' type='b'/>"
                                  "<arg name='target' type='aay'/>"
                                  "<arg name='topic' type='ay'/>"
                                  "<arg name='order' type='x'/>"
                                  "</method></interface></node>";

static void
show_called_cb (GDBusConnection *bus, const char *sender, const char *path, const char *interface,
                const char *method, GVariant *arguments, GDBusMethodInvocation *call, gpointer show)
{
  g_autofree const char **target = NULL;
  g_autoptr (GError) error = NULL;
  RkNotice notice = { 0 };

  g_variant_get (arguments, "(&s&sb^a&ay^&ayx)", &notice.title, &notice.body, &notice.is_urgent,
                 &target, &notice.topic, &notice.order);
  notice.target = target;
  if (((RkNoticeFunc) show) (&notice, &error))
    g_dbus_method_invocation_return_value (call, NULL);
  else
    g_dbus_method_invocation_return_gerror (call, error);
}

static void
export_once (GDBusConnection *bus, RkNoticeFunc show)
{
  static const GDBusInterfaceVTable table = { .method_call = show_called_cb };
  static GDBusNodeInfo *node;

  if (node != NULL)
    return;
  node = g_dbus_node_info_new_for_xml (description, NULL);
  g_dbus_connection_register_object (bus, KEEPER_PATH, node->interfaces[0], &table, show, NULL,
                                     NULL);
}

/* Returns FALSE if another process stays the keeper. */
static gboolean
become_keeper (GDBusConnection *bus, GBusNameOwnerFlags flags)
{
  g_autoptr (GVariant) reply = g_dbus_connection_call_sync (
      bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "RequestName",
      g_variant_new ("(su)", KEEPER,
                     flags | G_BUS_NAME_OWNER_FLAGS_ALLOW_REPLACEMENT
                         | G_BUS_NAME_OWNER_FLAGS_DO_NOT_QUEUE),
      G_VARIANT_TYPE ("(u)"), G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL);
  guint32 answer = 0;

  if (reply != NULL)
    g_variant_get (reply, "(u)", &answer);
  return answer != NAME_EXISTS;
}

static gboolean
call_keeper (GDBusConnection *bus, const RkNotice *notice)
{
  g_autoptr (GVariant) reply = g_dbus_connection_call_sync (
      bus, KEEPER, KEEPER_PATH, KEEPER, "Show",
      g_variant_new ("(ssb^aay^ayx)", notice->title, notice->body, notice->is_urgent,
                     notice->target, notice->topic, notice->order),
      NULL, G_DBUS_CALL_FLAGS_NO_AUTO_START, KEEPER_PATIENCE_MS, NULL, NULL);

  return reply != NULL;
}

gboolean
rk_notify_relay (GDBusConnection *bus, const RkNotice *notice, RkNoticeFunc show, GError **error)
{
  export_once (bus, show);
  if (!become_keeper (bus, G_BUS_NAME_OWNER_FLAGS_NONE))
    {
      if (call_keeper (bus, notice))
        return TRUE;
      /* It was just leaving, or it is stuck. */
      become_keeper (bus, G_BUS_NAME_OWNER_FLAGS_REPLACE);
    }
  return show (notice, error);
}
