#include "platform/rk-terminal.h"

#include "core/rk-text.h"
#include "platform/rk-process.h"
#include "platform/rk-terminal-system.h"

#include <glib/gi18n.h>
#include <glib/gprintf.h>

gboolean
rk_terminal_open (const char *const *argv, GError **error)
{
  g_autofree char *companion = rk_process_get_program ();
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) command = NULL;

  g_strv_builder_add_many (builder, companion, RK_HOLD_COMMAND, NULL);
  g_strv_builder_addv (builder, (const char **) argv);
  command = g_strv_builder_end (builder);
  return rk_system_open_terminal ((const char *const *) command, error);
}

int
rk_terminal_hold (const char *const *argv)
{
  g_autoptr (GError) error = NULL;

  if (rk_system_run_in_terminal (argv, &error))
    return EXIT_SUCCESS;
  if (error != NULL)
    {
      g_autofree char *message = rk_text_printable (error->message);

      g_fprintf (stderr, "%s\n", message);
    }
  g_fprintf (stderr, "\n%s\n", _ ("Press Enter to close this window."));
  getchar ();
  return EXIT_FAILURE;
}
