#pragma once

#include <glib.h>

/* These block for some seconds at most, and go by the proxy variables of @environment. */

/* Whether anything answers at @url. It sends no credentials. */
gboolean rk_http_reach (const char *url, char **environment);

/* @content is header lines, an empty line and the body. A refusal that another try would meet
 * again is RK_ERROR_INPUT. No error repeats the address, which may be a secret. */
gboolean rk_http_post (const char *url, const char *content, char **environment, GError **error);

/* Sends each of @lines as a WebSocket message to the server at the local @socket, and stays
 * connected while @is_wanted says so. */
void rk_http_tell (const char *socket, const char *lines, GSourceFunc is_wanted, gpointer data);
