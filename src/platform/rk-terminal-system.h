#pragma once

#include <glib.h>

/* What rk-terminal.c needs of each system. */

/* Runs @command, word for word, in a new window that outlives this process. */
gboolean rk_system_open_terminal (const char *const *command, GError **error);
/* Runs @command in this terminal, leaves Ctrl+C to it, and waits. Returns whether it succeeded,
 * and sets @error only if it cannot be started. */
gboolean rk_system_run_in_terminal (const char *const *command, GError **error);
