#pragma once

#include <glib.h>

gboolean rk_terminal_has_input (void);
/* The width of stdout's terminal, or 0 if it goes elsewhere. */
int rk_terminal_get_columns (void);
