#pragma once

#include <gio/gio.h>

/* Connects to the local socket at @path. Fails if a process other than @pid listens there. */
GSocketConnection *rk_socket_connect (const char *path, int pid, int timeout_seconds,
                                      GError **error);
