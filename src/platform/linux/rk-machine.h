#pragma once

#include <glib.h>

/* The machine's own files, which a Flatpak does not see and has to ask the host about. */

gboolean rk_machine_has_file (const char *path);
/* On the PATH. */
gboolean rk_machine_has_program (const char *name);
/* NULL or empty if it cannot be read. @is_known, if given, is set to FALSE if the host did not
 * answer. */
char *rk_machine_read (const char *path, gsize *length, gboolean *is_known);
char *rk_machine_read_link (const char *path);
/* What /proc/PID/stat holds for each process. */
GStrv rk_machine_list_stats (void);
/* Whether process @pid has the file at @path open. */
gboolean rk_machine_is_open_in (const char *pid, const char *path);
