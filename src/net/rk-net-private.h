#pragma once

#include <libsoup/soup.h>

/* Posts @content or, without any, only asks for the head. Prints the status, or 0 and the cause,
 * and returns whether anything answered. */
gboolean rk_net_request (const char *url, const char *content);

/* Sends each of @lines as a WebSocket message, and stays until the server hangs up. */
gboolean rk_net_tell (const char *socket, const char *lines);
