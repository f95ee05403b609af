#pragma once

#include "cli/rk-cli.h"

/* The weekly rules of the chosen accounts, with any pause and skipped days. With @foretells, also
 * says whether the next ping will run: that of @added, or else of any. */
gboolean rk_rules_show (RkCli *cli, gboolean foretells, const RkRule *added, GError **error);
/* Prints nothing unless the rules are paused or off. */
void rk_rules_print_pause (const RkState *state);
