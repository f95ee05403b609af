#include "platform/unix/rk-system.h"

#include "core/rk-error.h"
#include "core/rk-text.h"
#include "platform/flatpak/rk-flatpak.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define WINDOW_SUFFIX "-gtk"

static const int ending_signals[] = { SIGTERM, SIGINT, SIGHUP };
static volatile sig_atomic_t is_ending;

static void
note_ending (int signal_number)
{
  is_ending = TRUE;
}

static void
leave_session (gpointer data)
{
  setsid ();
}

static char *
get_sibling (const char *suffix)
{
  g_autofree char *path = rk_system_get_own_path ();

  if (path != NULL && g_str_has_suffix (path, WINDOW_SUFFIX))
    path[strlen (path) - strlen (WINDOW_SUFFIX)] = '\0';
  return g_strconcat (path, suffix, NULL);
}

char *
rk_process_get_program (void)
{
  return rk_flatpak_is_active () ? g_strdup (rk_flatpak_get_launcher ()) : get_sibling ("");
}

char *
rk_process_get_window_program (void)
{
  return get_sibling (WINDOW_SUFFIX);
}

char *
rk_process_get_network_program (void)
{
  return get_sibling ("-net");
}

int
rk_process_get_pid (void)
{
  return rk_flatpak_is_active () ? rk_flatpak_get_pid () : getpid ();
}

void
rk_system_end_process (int pid, gboolean by_force)
{
  g_autofree char *number = g_strdup_printf ("%d", pid);

  if (rk_flatpak_is_active ())
    rk_flatpak_test ("kill -s \"$1\" \"$2\"", by_force ? "KILL" : "TERM", number);
  else
    kill (pid, by_force ? SIGKILL : SIGTERM);
}

GStrv
rk_system_localize (const char *const *argv)
{
  const char *own = rk_flatpak_is_active () ? rk_flatpak_find_own (*argv) : NULL;
  GStrv localized = g_strdupv ((char **) argv);

  if (own != NULL)
    rk_text_set (localized, own);
  return localized;
}

void
rk_process_defer_ending (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (ending_signals); i++)
    signal (ending_signals[i], note_ending);
}

gboolean
rk_process_is_ending (void)
{
  return is_ending;
}

void
rk_process_on_ending (GSourceFunc func, gpointer data)
{
  g_unix_signal_add (SIGTERM, func, data);
  g_unix_signal_add (SIGINT, func, data);
}

gboolean
rk_process_launch (const char *const *argv, char **environment, GError **error)
{
  if (rk_flatpak_is_active ())
    return rk_flatpak_launch (argv, environment, error);
  return g_spawn_async ("/", (char **) argv, environment,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL
                            | G_SPAWN_STDERR_TO_DEV_NULL,
                        leave_session, NULL, NULL, error);
}

gboolean
rk_process_become (const char *const *argv, char **environment, const char *folder, GError **error)
{
  fflush (stdout);
  if (rk_flatpak_is_active () && rk_flatpak_find_own (*argv) != *argv)
    return rk_flatpak_become (argv, environment, folder, error);
  signal (SIGPIPE, SIG_DFL);
  if (chdir (folder) == 0)
    execve (argv[0], (char **) argv, environment);
  /* Translators: a program, a folder and the system's error message. */
  return rk_fail (error, _ ("%1$s cannot be started in %2$s: %3$s."), argv[0], folder,
                  g_strerror (errno));
}

/* From inside a Flatpak, the host's processes have no pid. */
int
rk_process_get_peer (GSocket *socket)
{
  g_autoptr (GCredentials) peer = g_socket_get_credentials (socket, NULL);

  return peer != NULL ? g_credentials_get_unix_pid (peer, NULL) : -1;
}
