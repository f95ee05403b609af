#include "platform/rk-terminal.h"

#include "platform/rk-process.h"

#include <glib/gstdio.h>

typedef struct
{
  const char *installed;
  const char *wanted; /* $TERMINAL */
  const char *desktop;
  const char *start; /* of the command line, with | between its words */
} Case;

static const Case cases[] = {
  { "xterm konsole x-terminal-emulator xdg-terminal-exec", "", "KDE", "xdg-terminal-exec" },
  { "xterm konsole x-terminal-emulator", "", "KDE", "x-terminal-emulator|-e" },
  { "xterm gnome-terminal konsole", "", "KDE", "konsole|-e" },
  { "konsole gnome-terminal", "", "ubuntu:GNOME", "gnome-terminal|--" },
  { "gnome-terminal foot", "", "sway", "foot|--" },
  { "xterm xfce4-terminal", "", "", "xfce4-terminal|-x" },
  { "xterm konsole qterminal", "", "LXQt", "qterminal|-e" },
  { "xterm", "", "GNOME", "xterm|-e" },
  { "xdg-terminal-exec wezterm", "wezterm", "", "wezterm|start|--" },
  { "xterm kitty", "kitty --title 'two words'", "", "kitty|--title|two words|--" },
  { "xterm unheard-of", "unheard-of", "", "unheard-of|-e" },
  { "xterm", "removed", "", "xterm|-e" },
  { "xterm", "'", "", "xterm|-e" },
};

/* Each writes its command line to the pipe "called" beside it. */
static char *
install_terminals (const char *names)
{
  static const char script[] = "#!/bin/sh\nIFS='|'\necho \"${0##*/}|$*\" >\"$PATH/called\"\n";
  g_autofree char *folder = g_build_filename (g_get_home_dir (), "bin", NULL);
  char *called = g_build_filename (folder, "called", NULL);
  g_auto (GStrv) programs = g_strsplit (names, " ", -1);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_assert_cmpint (mkfifo (called, 0600), ==, 0);
  for (char **name = programs; *name != NULL; name++)
    {
      g_autofree char *path = g_build_filename (folder, *name, NULL);

      g_assert_true (
          g_file_set_contents_full (path, script, -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
    }
  g_setenv ("PATH", folder, TRUE);
  return called;
}

static void
test_choice (gconstpointer data)
{
  const Case *c = data;
  g_autofree char *called = install_terminals (c->installed);
  g_autofree char *companion = rk_process_get_program ();
  g_autofree char *start = g_strconcat (c->start, "|/bin/sh|", NULL);
  g_autofree char *script = NULL;
  g_auto (GStrv) words = NULL;
  g_autofree char *line = NULL;
  g_autoptr (GError) error = NULL;
  const char *path;

  g_setenv ("TERMINAL", c->wanted, TRUE);
  g_setenv ("XDG_CURRENT_DESKTOP", c->desktop, TRUE);
  rk_terminal_open ((const char *[]){ "go", "it's $odd", NULL }, &error);
  g_assert_no_error (error);

  g_assert_true (g_file_get_contents (called, &line, NULL, NULL));
  g_assert_true (g_str_has_prefix (line, start));

  /* The emulator sees no word that it could misread. */
  path = g_strchomp (line) + strlen (start);
  g_assert_null (strpbrk (path, "|$' "));
  g_assert_true (g_file_get_contents (path, &script, NULL, NULL));
  g_assert_true (g_shell_parse_argv (strstr (script, "\nexec "), NULL, &words, NULL));
  g_assert_cmpstrv (words,
                    ((const char *[]){ "exec", companion, "hold", "go", "it's $odd", NULL }));
  g_unlink (path);
}

static void
test_none (void)
{
  g_autoptr (GError) error = NULL;

  g_setenv ("PATH", g_get_home_dir (), TRUE);
  g_unsetenv ("TERMINAL");
  g_assert_false (rk_terminal_open ((const char *[]){ "go", NULL }, &error));
  g_assert_nonnull (strstr (error->message, "TERMINAL"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = g_strdup_printf ("/terminal/choice/%" G_GSIZE_FORMAT, i);

      g_test_add_data_func (name, &cases[i], test_choice);
    }
  g_test_add_func ("/terminal/none", test_none);
  return g_test_run ();
}
