/* rekindle-net: exits with 0 if anything answers at the address on its stdin. It is a program of
 * its own because loading libsoup would slow down every command and every hook. */

#include <libsoup/soup.h>
#include <stdio.h>

#define TIMEOUT_SECONDS 5
#define LONGEST_ADDRESS 8192

static const char *
get_either_case (char **environment, const char *name)
{
  g_autofree char *upper = g_ascii_strup (name, -1);
  const char *value = g_environ_getenv (environment, name);

  return value != NULL ? value : g_environ_getenv (environment, upper);
}

/* The agents go by these variables and not by the desktop's settings, so the check does too. */
static GProxyResolver *
make_resolver (const char *url, char **environment)
{
  const char *proxy = get_either_case (
      environment, g_str_has_prefix (url, "https:") ? "https_proxy" : "http_proxy");
  const char *exceptions = get_either_case (environment, "no_proxy");
  g_auto (GStrv) direct = g_regex_split_simple ("[ ,]+", exceptions != NULL ? exceptions : "",
                                                G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT);

  return g_simple_proxy_resolver_new (
      proxy != NULL && g_uri_is_valid (proxy, G_URI_FLAGS_NONE, NULL) ? proxy : NULL, direct);
}

static gboolean
reach (const char *url, char **environment)
{
  g_autoptr (GProxyResolver) resolver = make_resolver (url, environment);
  g_autoptr (SoupSession) session =
      soup_session_new_with_options ("timeout", TIMEOUT_SECONDS, "proxy-resolver", resolver, NULL);
  g_autoptr (SoupMessage) message = soup_message_new (SOUP_METHOD_HEAD, url);
  g_autoptr (GInputStream) body = NULL;
  g_autoptr (GError) error = NULL;

  if (message == NULL)
    return FALSE;
  soup_message_add_flags (message, SOUP_MESSAGE_NO_REDIRECT);
  body = soup_session_send (session, message, NULL, &error);

  /* The agent may trust a company's certificate that we do not, and somebody did answer. */
  return body != NULL || error->domain == G_TLS_ERROR;
}

int
main (void)
{
  g_auto (GStrv) environment = g_get_environ ();
  char url[LONGEST_ADDRESS];

  return fgets (url, sizeof url, stdin) != NULL && reach (url, environment) ? EXIT_SUCCESS
                                                                            : EXIT_FAILURE;
}
