#include "net/rk-net-private.h"

static void
connected_cb (GObject *session, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **) kept = g_object_ref (result);
}

gboolean
rk_net_tell (const char *socket, const char *lines)
{
  g_autoptr (GSocketAddress) address = g_unix_socket_address_new (socket);
  g_autoptr (SoupSession) session =
      soup_session_new_with_options ("remote-connectable", address, "proxy-resolver", NULL, NULL);
  g_autoptr (SoupMessage) upgrade = soup_message_new (SOUP_METHOD_GET, "ws://localhost/");
  g_autoptr (SoupWebsocketConnection) connection = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_auto (GStrv) messages = g_strsplit (lines, "\n", -1);

  soup_session_websocket_connect_async (session, upgrade, NULL, NULL, G_PRIORITY_DEFAULT, NULL,
                                        connected_cb, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  connection = soup_session_websocket_connect_finish (session, result, NULL);
  if (connection == NULL)
    return FALSE;

  for (char **message = messages; *message != NULL && **message != '\0'; message++)
    soup_websocket_connection_send_text (connection, *message);
  while (soup_websocket_connection_get_state (connection) == SOUP_WEBSOCKET_STATE_OPEN)
    g_main_context_iteration (NULL, TRUE);
  return TRUE;
}
