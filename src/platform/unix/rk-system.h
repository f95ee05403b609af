#pragma once

#include "platform/rk-child.h"
#include "platform/rk-process-family.h"

/* What the code in this folder needs of each system, besides the rest of the platform's headers. */

/* Of the program that is running. */
char *rk_system_get_own_path (void);

/* As rk_lock_find_holder(), for the file at @path, which is open as @descriptor. */
int rk_system_find_lock_holder (const char *path, int descriptor);

/* Starts @child with @launcher, which is set up for it. It gets @signal_number if we die. */
GSubprocess *rk_system_spawn (GSubprocessLauncher *launcher, const RkChild *child,
                              int signal_number, GError **error);

/* Runs the shell script at @path in a new window of the user's terminal. */
gboolean rk_system_open_script (const char *path, GError **error);

/* For running @argv here: in a Flatpak, the companion takes the place of the host's launcher. */
GStrv rk_system_localize (const char *const *argv);
