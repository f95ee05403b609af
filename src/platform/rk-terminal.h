#pragma once

#include <glib.h>

/* The companion's subcommand for rk_terminal_hold(). */
#define RK_HOLD_COMMAND "hold"

gboolean rk_terminal_has_input (void);
/* The width of stdout's terminal, or 0 if it goes elsewhere. */
int rk_terminal_get_columns (void);

/* Runs @argv, with no shell, in a new window of the user's terminal emulator, which outlives this
 * process. If @argv fails there, that window stays until the user has read why. */
gboolean rk_terminal_open (const char *const *argv, GError **error);
/* What runs in that window. Returns the exit status. */
int rk_terminal_hold (const char *const *argv);
