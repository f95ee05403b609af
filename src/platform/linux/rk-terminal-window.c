/* An emulator gets a script, because not all leave a command's words as they are: Konsole replaces
 * $NAME in them, QTerminal splits the first, and Ghostty before 1.2 hands them to a shell. */

#include "platform/unix/rk-system.h"

#include "core/rk-error.h"
#include "platform/linux/rk-machine.h"
#include "platform/rk-translation.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *program;
  const char *lead[3]; /* after which all arguments are the command */
  const char *desktop; /* as XDG_CURRENT_DESKTOP names the one that comes with it */
} Emulator;

/* The first two stand for whichever one the user or the system has chosen. */
static const Emulator emulators[] = {
  { "xdg-terminal-exec", { NULL } },
  { "x-terminal-emulator", { "-e" } },
  { "ptyxis", { "--new-window", "--" }, "GNOME" },
  { "kgx", { "--" }, "GNOME" },
  { "gnome-terminal", { "--" }, "GNOME" },
  { "konsole", { "-e" }, "KDE" },
  { "xfce4-terminal", { "-x" }, "XFCE" },
  { "mate-terminal", { "-x" }, "MATE" },
  { "qterminal", { "-e" }, "LXQt" },
  { "lxterminal", { "-e" }, "LXDE" },
  { "ghostty", { "-e" } },
  { "kitty", { "--" } },
  { "alacritty", { "-e" } },
  { "wezterm", { "start", "--" } },
  { "foot", { "--" } },
  { "terminator", { "-x" } },
  { "tilix", { "-e" } },
  { "urxvt", { "-e" } },
  /* It is often installed unasked, so it must not beat another desktop's emulator. */
  { "xterm", { "-e" }, "xterm" },
};

static gboolean
suits_desktop (const Emulator *emulator)
{
  const char *current = g_getenv ("XDG_CURRENT_DESKTOP");

  return emulator->desktop == NULL || (current != NULL && strstr (current, emulator->desktop));
}

static const Emulator *
choose_emulator (void)
{
  const Emulator *foreign = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (emulators); i++)
    {
      if (!rk_machine_has_program (emulators[i].program))
        continue;
      if (suits_desktop (&emulators[i]))
        return &emulators[i];
      if (foreign == NULL)
        foreign = &emulators[i];
    }
  return foreign;
}

static const char *const *
get_lead (const char *program)
{
  static const char *const usual[] = { "-e", NULL };
  g_autofree char *name = g_path_get_basename (program);

  for (gsize i = 0; i < G_N_ELEMENTS (emulators); i++)
    if (g_str_equal (emulators[i].program, name))
      return emulators[i].lead;
  return usual;
}

/* The program, with any options that $TERMINAL gives it, or NULL. */
static GStrv
find_terminal (void)
{
  const char *wanted = g_getenv ("TERMINAL");
  g_auto (GStrv) words = NULL;
  const Emulator *emulator;

  if (wanted != NULL && g_shell_parse_argv (wanted, NULL, &words, NULL)
      && rk_machine_has_program (words[0]))
    return g_steal_pointer (&words);
  emulator = choose_emulator ();
  return emulator != NULL ? g_strdupv ((char *[]){ (char *) emulator->program, NULL }) : NULL;
}

gboolean
rk_system_open_script (const char *path, GError **error)
{
  g_auto (GStrv) terminal = find_terminal ();
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) environment = rk_translation_undo (g_get_environ ());
  g_auto (GStrv) command = NULL;

  if (terminal == NULL)
    return rk_fail (error, _ ("No terminal can be found. Install one, or name yours in the "
                              "TERMINAL environment variable."));

  g_strv_builder_addv (builder, (const char **) terminal);
  g_strv_builder_addv (builder, (const char **) get_lead (terminal[0]));
  /* The temporary folder may be one from which nothing can be run. */
  g_strv_builder_add_many (builder, "/bin/sh", path, NULL);
  command = g_strv_builder_end (builder);
  return rk_process_launch ((const char *const *) command, environment, error);
}
