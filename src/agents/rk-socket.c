#include "agents/rk-socket.h"

#include "core/rk-error.h"
#include "platform/rk-process.h"

#include <glib/gi18n.h>

GSocketConnection *
rk_socket_connect (const char *path, int pid, int timeout_seconds, GError **error)
{
  g_autoptr (GSocketAddress) address = g_unix_socket_address_new (path);
  g_autoptr (GSocketClient) connector =
      g_object_new (G_TYPE_SOCKET_CLIENT, "timeout", timeout_seconds, "enable-proxy", FALSE, NULL);
  g_autoptr (GSocketConnection) connection =
      g_socket_client_connect (connector, G_SOCKET_CONNECTABLE (address), NULL, error);
  int peer =
      connection != NULL ? rk_process_get_peer (g_socket_connection_get_socket (connection)) : -1;

  if (peer <= 0 || peer == pid)
    return g_steal_pointer (&connection);
  rk_fail (error, _ ("Another process listens on the session’s socket."));
  return NULL;
}
