#include "net/rk-reach.h"

#include "platform/rk-child.h"
#include "platform/rk-process.h"

#define TIMEOUT_SECONDS 15

gboolean
rk_reach (const char *url, char **environment)
{
  g_autofree char *program = rk_process_get_network_program ();
  g_auto (RkChildResult) result = { 0 };
  /* On stdin, since an address may hold a password. */
  RkChild child = { .argv = (const char *[]){ program, NULL },
                    .environment = environment,
                    .input = url,
                    .timeout_seconds = TIMEOUT_SECONDS };

  return rk_child_run (&child, &result, NULL) && result.succeeded;
}
