#include "net/rk-http.h"

#include "core/rk-error.h"
#include "platform/rk-child.h"
#include "platform/rk-process.h"

#include <glib/gi18n.h>

#define TIMEOUT_SECONDS 15
#define TOO_MANY_REQUESTS 429

/* On stdin, since an address may hold a password. */
static gboolean
call (const char *input, char **environment, RkChildResult *result, GError **error)
{
  g_autofree char *program = rk_process_get_network_program ();
  RkChild child = { .argv = (const char *[]){ program, NULL },
                    .environment = environment,
                    .input = input,
                    .timeout_seconds = TIMEOUT_SECONDS };

  return rk_child_run (&child, result, error);
}

gboolean
rk_http_reach (const char *url, char **environment)
{
  g_auto (RkChildResult) result = { 0 };

  return call (url, environment, &result, NULL) && result.succeeded;
}

gboolean
rk_http_post (const char *url, const char *content, char **environment, GError **error)
{
  g_autofree char *input = g_strjoin ("\n", url, content, NULL);
  g_auto (RkChildResult) result = { 0 };
  char *cause;
  int status;

  if (!call (input, environment, &result, error))
    return FALSE;
  status = (int) g_ascii_strtoll (result.output->str, &cause, 10);
  if (status / 100 == 2)
    return TRUE;
  if (status == 0)
    return rk_fail (error, "%s",
                    *g_strstrip (cause) != '\0' ? cause : _ ("the server did not answer"));
  g_set_error (error, RK_ERROR,
               status < 500 && status != TOO_MANY_REQUESTS ? RK_ERROR_INPUT : RK_ERROR_FAILED,
               _ ("the server answered with status %d"), status);
  return FALSE;
}

void
rk_http_tell (const char *socket, const char *lines, GSourceFunc is_wanted, gpointer data)
{
  g_autofree char *program = rk_process_get_network_program ();
  g_auto (RkChildResult) result = { 0 };
  RkChild child = { .argv = (const char *[]){ program, socket, NULL },
                    .input = lines,
                    .timeout_seconds = TIMEOUT_SECONDS,
                    .on_pulse = is_wanted,
                    .data = data };

  rk_child_run (&child, &result, NULL);
}
