#pragma once

#include <gio/gio.h>

/* Call first in main(). */
void rk_process_init (void);
/* The companion and the window, whichever of them is asking. They lie side by side, but the window
 * need not be installed. */
char *rk_process_get_program (void);
char *rk_process_get_window_program (void);
char *rk_process_get_network_program (void);
int rk_process_get_pid (void);
/* All of standard input. */
char *rk_process_read_input (void);
/* From now on a request to end only makes rk_process_is_ending() true. */
void rk_process_defer_ending (void);
gboolean rk_process_is_ending (void);
/* Calls @func on the main loop when the process is asked to end. */
void rk_process_on_ending (GSourceFunc func, gpointer data);

/* Starts a program that outlives this process and its terminal. */
gboolean rk_process_launch (const char *const *argv, char **environment, GError **error);
/* Turns this process into another program. Returns only on failure. */
gboolean rk_process_become (const char *const *argv, char **environment, const char *folder,
                            GError **error);

#define RK_UNKNOWN_IDENTITY "?"

/* What tells the process from others that had its pid. NULL if it is gone, and RK_UNKNOWN_IDENTITY
 * if the system does not say. */
char *rk_process_get_identity (int pid);
/* Empty if it is gone. */
GStrv rk_process_get_arguments (int pid);
/* Whether pids from @domain, as Claude Code writes it, mean the same here. */
gboolean rk_process_shares_domain (const char *domain);
/* Looks only at names: no value leaves this function. */
gboolean rk_process_has_any_variable (int pid, const char *const *names);

/* The pid at the other end of a local socket, or -1 if the system does not say. */
int rk_process_get_peer (GSocket *socket);

/* Asks the process to end, and waits a few seconds for that. */
void rk_process_end (int pid, const char *identity);
/* Ends every process that has @variable set to @value, and all that those started. */
void rk_process_end_marked (const char *variable, const char *value);
/* The same, but only for children of @parent that were started after @since, which is in the
 * microseconds of g_get_real_time(). */
void rk_process_end_new_children (int parent, const char *variable, const char *value,
                                  gint64 since);
/* A child whose environment is hidden counts too. macOS hides that of its own shells. */
gboolean rk_process_has_marked_child (int parent, const char *variable, const char *value);
