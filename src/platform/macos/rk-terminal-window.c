#include "platform/unix/rk-system.h"

/* Terminal takes no command, only a script to open. Telling it one by AppleScript would have the
 * user asked for leave to control it. */
gboolean
rk_system_open_script (const char *path, GError **error)
{
  g_autofree char *output =
      rk_child_call ((const char *[]){ "open", "-a", "Terminal", path, NULL }, NULL, error);

  return output != NULL;
}
