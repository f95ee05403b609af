#include "platform/rk-terminal.h"

#include "platform/rk-command-line.h"
#include "platform/rk-terminal-system.h"
#include "platform/rk-translation.h"
#include "platform/unix/rk-system.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Unlike SIG_IGN, a handler is not inherited by the command. */
static void
leave_to_command (int signal_number)
{
}

gboolean
rk_terminal_has_input (void)
{
  return isatty (STDIN_FILENO);
}

int
rk_terminal_get_columns (void)
{
  struct winsize size;

  if (ioctl (STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
    return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}

gboolean
rk_system_run_in_terminal (const char *const *command, GError **error)
{
  g_auto (GStrv) argv = rk_system_localize (command);
  g_auto (GStrv) environment = rk_translation_undo (g_get_environ ());
  gboolean has_run;
  int status = 0;

  signal (SIGINT, leave_to_command);
  signal (SIGQUIT, leave_to_command);
  has_run =
      g_spawn_sync (NULL, argv, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
                    NULL, NULL, NULL, NULL, &status, error);
  signal (SIGINT, SIG_DFL);
  return has_run && g_spawn_check_wait_status (status, NULL);
}

gboolean
rk_system_open_terminal (const char *const *command, GError **error)
{
  g_autofree char *line = rk_shell_join_for_sh (command);
  g_autofree char *script = g_strdup_printf ("#!/bin/sh\ncommand -p rm \"$0\"\nexec %s\n", line);
  g_autofree char *path = NULL;
  /* Apple's Terminal knows a script by this ending. */
  int file = g_file_open_tmp ("rekindle-XXXXXX.command", &path, error);

  if (file < 0)
    return FALSE;
  fchmod (file, 0700);
  close (file);
  if (g_file_set_contents_full (path, script, -1, G_FILE_SET_CONTENTS_NONE, 0700, error)
      && rk_system_open_script (path, error))
    return TRUE;
  g_unlink (path);
  return FALSE;
}
