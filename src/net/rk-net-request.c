#include "net/rk-net-private.h"

#include <stdio.h>

#define TIMEOUT_SECONDS 5

/* The first of @names that has a value, in either case. */
static const char *
get_first (const char *const *names)
{
  for (; *names != NULL; names++)
    {
      g_autofree char *upper = g_ascii_strup (*names, -1);
      const char *values[] = { g_getenv (*names), g_getenv (upper) };

      for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
        if (values[i] != NULL && *values[i] != '\0')
          return values[i];
    }
  return "";
}

/* Codex takes ALL_PROXY and a bare HOST:PORT, and Claude Code takes HTTP_PROXY for HTTPS too. */
static char *
find_proxy (const char *url)
{
  const char *own = g_ascii_strncasecmp (url, "https:", 6) == 0 ? "https_proxy" : "http_proxy";
  const char *proxy = get_first ((const char *[]){ own, "all_proxy", "http_proxy", NULL });

  if (*proxy == '\0')
    return NULL;
  /* GLib always leaves names to such a proxy, and does not know the letter that asks for it. */
  if (g_str_has_prefix (proxy, "socks5h:"))
    return g_strconcat ("socks5", strchr (proxy, ':'), NULL);
  return g_strconcat (strstr (proxy, "://") != NULL ? "" : "http://", proxy, NULL);
}

/* The agents go by these variables and not by the desktop's settings, so the check does too. */
static GProxyResolver *
make_resolver (const char *url)
{
  g_autofree char *proxy = find_proxy (url);
  g_auto (GStrv) direct =
      g_regex_split_simple ("[ ,]+", get_first ((const char *[]){ "no_proxy", NULL }),
                            G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT);
  gboolean is_used = proxy != NULL && g_uri_is_valid (proxy, G_URI_FLAGS_NONE, NULL)
                     && !g_strv_contains ((const char *const *) direct, "*");

  return g_simple_proxy_resolver_new (is_used ? proxy : NULL, direct);
}

/* libsoup would wait for a challenge, and ntfy sends none. */
static void
authorize (SoupMessage *message)
{
  GUri *uri = soup_message_get_uri (message);
  g_autofree char *pair = NULL;
  g_autofree char *plain = NULL;
  g_autofree char *encoded = NULL;
  g_autofree char *header = NULL;

  if (g_uri_get_password (uri) == NULL)
    return;
  pair = g_strconcat (g_uri_get_user (uri) != NULL ? g_uri_get_user (uri) : "", ":",
                      g_uri_get_password (uri), NULL);
  plain = g_uri_unescape_string (pair, NULL);
  if (plain == NULL)
    return;
  encoded = g_base64_encode ((const guchar *) plain, strlen (plain));
  header = g_strconcat ("Basic ", encoded, NULL);
  soup_message_headers_replace (soup_message_get_request_headers (message), "Authorization",
                                header);
}

static void
make_post (SoupMessage *message, const char *content)
{
  g_auto (GStrv) parts = g_strsplit (content, "\n\n", 2);
  g_auto (GStrv) lines = g_strsplit (parts[0], "\n", -1);
  g_autoptr (GBytes) body = g_bytes_new (parts[1], parts[1] != NULL ? strlen (parts[1]) : 0);

  soup_message_set_method (message, SOUP_METHOD_POST);
  soup_message_set_request_body_from_bytes (message, NULL, body);
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) header = g_strsplit (*line, ": ", 2);

      soup_message_headers_replace (soup_message_get_request_headers (message), header[0],
                                    header[1]);
    }
  authorize (message);
}

gboolean
rk_net_request (const char *url, const char *content)
{
  g_autoptr (GProxyResolver) resolver = make_resolver (url);
  g_autoptr (SoupSession) session =
      soup_session_new_with_options ("timeout", TIMEOUT_SECONDS, "proxy-resolver", resolver, NULL);
  g_autoptr (SoupMessage) message = soup_message_new (SOUP_METHOD_HEAD, url);
  g_autoptr (GInputStream) body = NULL;
  g_autoptr (GError) error = NULL;

  if (message == NULL)
    return FALSE;
  soup_message_add_flags (message, SOUP_MESSAGE_NO_REDIRECT);
  if (content != NULL)
    make_post (message, content);
  body = soup_session_send (session, message, NULL, &error);
  printf ("%d %s\n", body != NULL ? (int) soup_message_get_status (message) : 0,
          body != NULL ? "" : error->message);

  /* The agent may trust a company's certificate that we do not, and somebody did answer. */
  return body != NULL || error->domain == G_TLS_ERROR;
}
