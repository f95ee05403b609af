#include "platform/linux/rk-machine.h"

#include "platform/flatpak/rk-flatpak.h"

#include <sys/stat.h>
#include <unistd.h>

static char *
read_all_stats (void)
{
  g_autoptr (GDir) proc = g_dir_open ("/proc", 0, NULL);
  GString *stats = g_string_new (NULL);

  for (const char *name; proc != NULL && (name = g_dir_read_name (proc)) != NULL;)
    {
      gint64 pid = g_ascii_strtoll (name, NULL, 10);
      g_autofree char *path = g_build_filename ("/proc", name, "stat", NULL);
      g_autofree char *stat = NULL;

      /* A program's name may have a line break in it. */
      if (pid > 0 && pid != getpid () && g_file_get_contents (path, &stat, NULL, NULL))
        g_string_append_printf (stats, "%s\n", g_strdelimit (stat, "\n", ' '));
    }
  return g_string_free (stats, FALSE);
}

gboolean
rk_machine_has_file (const char *path)
{
  return rk_flatpak_is_active () ? rk_flatpak_test ("test -e \"$1\"", path, NULL)
                                 : g_file_test (path, G_FILE_TEST_EXISTS);
}

gboolean
rk_machine_has_program (const char *name)
{
  g_autofree char *path = NULL;

  if (rk_flatpak_is_active ())
    return rk_flatpak_test ("command -v \"$1\"", name, NULL);
  path = g_find_program_in_path (name);
  return path != NULL;
}

char *
rk_machine_read (const char *path, gsize *length, gboolean *is_known)
{
  char *contents = NULL;

  if (rk_flatpak_is_active ())
    contents = rk_flatpak_ask ("cat \"$1\"", path, NULL, length);
  else
    g_file_get_contents (path, &contents, length, NULL);
  if (is_known != NULL)
    *is_known = contents != NULL || !rk_flatpak_is_active ();
  return contents;
}

char *
rk_machine_read_link (const char *path)
{
  return rk_flatpak_is_active ()
             ? rk_flatpak_ask ("printf %s \"$(readlink \"$1\")\"", path, NULL, NULL)
             : g_file_read_link (path, NULL);
}

GStrv
rk_machine_list_stats (void)
{
  g_autofree char *stats = rk_flatpak_is_active ()
                               ? rk_flatpak_ask ("cat /proc/[0-9]*/stat", NULL, NULL, NULL)
                               : read_all_stats ();

  return g_strsplit (stats != NULL ? stats : "", "\n", -1);
}

gboolean
rk_machine_is_open_in (const char *pid, const char *path)
{
  g_autofree char *folder = g_build_filename ("/proc", pid, "fd", NULL);
  g_autoptr (GDir) descriptors = NULL;
  struct stat file;

  if (rk_flatpak_is_active ())
    return rk_flatpak_test (
        "for each in \"$1\"/*; do [ \"$each\" -ef \"$2\" ] && exit; done; false", folder, path);

  descriptors = stat (path, &file) == 0 ? g_dir_open (folder, 0, NULL) : NULL;
  for (const char *name; descriptors != NULL && (name = g_dir_read_name (descriptors)) != NULL;)
    {
      g_autofree char *link = g_build_filename (folder, name, NULL);
      struct stat status;

      if (stat (link, &status) == 0 && status.st_ino == file.st_ino && status.st_dev == file.st_dev)
        return TRUE;
    }
  return FALSE;
}
