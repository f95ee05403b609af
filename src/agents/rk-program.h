#pragma once

#include "agents/rk-agent.h"
#include "core/rk-settings.h"

/* The subcommand that makes Rekindle's own program act as an agent's. */
#define RK_STAND_IN_COMMAND "stand-in"

/* Finds the account's program as a process with @environment would, helped by what the account
 * remembers of the user's shell. Returns NULL if there is none. */
RkProgram *rk_program_find (const RkAccount *account, const RkSettings *settings,
                            char **environment);
void rk_program_free (RkProgram *program);

/* A builder that holds the program's command, for arguments to be added. */
GStrvBuilder *rk_program_begin_call (const RkProgram *program);

/* The part of this process's environment that the account should remember. It has no token. */
GStrv rk_program_capture_environment (const RkAccount *account);

/* Of @environment, the variables in @names. */
GStrv rk_environment_pick (GStrv into, char **environment, const char *const *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkProgram, rk_program_free)
