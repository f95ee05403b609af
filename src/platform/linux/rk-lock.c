#include "platform/rk-lock.h"

#include "core/rk-error.h"
#include "core/rk-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct RkLock
{
  int descriptor;
};

static gboolean
has_open (const char *pid, const struct stat *file)
{
  g_autofree char *folder = g_build_filename ("/proc", pid, "fd", NULL);
  g_autoptr (GDir) descriptors = g_dir_open (folder, 0, NULL);

  for (const char *name; descriptors != NULL && (name = g_dir_read_name (descriptors)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      struct stat status;

      if (stat (path, &status) == 0 && status.st_ino == file->st_ino
          && status.st_dev == file->st_dev)
        return TRUE;
    }
  return FALSE;
}

/* On btrfs and overlays the list gives another device than stat() does, so that is not compared. */
static int
look_up_holder (const struct stat *file)
{
  g_autofree char *pattern = g_strdup_printf (
      "^\\d+: FLOCK +\\w+ +WRITE +(\\d+) \\w+:\\w+:%" G_GUINT64_FORMAT " ", (guint64) file->st_ino);
  g_autofree char *list = NULL;
  g_auto (GStrv) lines =
      g_strsplit (g_file_get_contents ("/proc/locks", &list, NULL, NULL) ? list : "", "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) found =
          strstr (*line, "FLOCK") != NULL ? rk_text_match (*line, pattern) : NULL;

      if (found != NULL && has_open (found[1], file))
        return (int) g_ascii_strtoll (found[1], NULL, 10);
    }
  return 0;
}

RkLock *
rk_lock_take (const char *path, RkLockMode mode, GError **error)
{
  struct flock range = { .l_type = mode == RK_LOCK_SHARED ? F_RDLCK : F_WRLCK };
  g_autoptr (RkLock) lock = g_new (RkLock, 1);

  lock->descriptor = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock->descriptor >= 0
      && TEMP_FAILURE_RETRY (
             fcntl (lock->descriptor, mode == RK_LOCK_TRY ? F_OFD_SETLK : F_OFD_SETLKW, &range))
             == 0)
    return g_steal_pointer (&lock);

  if (errno != EAGAIN)
    rk_fail (error, _ ("%1$s cannot be locked: %2$s."), path, g_strerror (errno));
  return NULL;
}

void
rk_lock_release (RkLock *lock)
{
  if (lock->descriptor >= 0)
    close (lock->descriptor);
  g_free (lock);
}

gboolean
rk_lock_is_held (const char *path)
{
  struct flock range = { .l_type = F_WRLCK };
  int descriptor = open (path, O_RDONLY | O_CLOEXEC);
  gboolean is_held;

  if (descriptor < 0)
    return FALSE;
  is_held = fcntl (descriptor, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  close (descriptor);
  return is_held;
}

int
rk_lock_find_holder (const char *path)
{
  int descriptor = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  int holder;

  if (descriptor < 0)
    return errno == ENOENT ? 0 : RK_UNSEEN_HOLDER;
  holder = fstat (descriptor, &status) == 0 ? look_up_holder (&status) : 0;
  /* The list leaves out other containers and machines. */
  if (holder == 0 && flock (descriptor, LOCK_SH | LOCK_NB) != 0)
    holder = RK_UNSEEN_HOLDER;
  close (descriptor);
  return holder;
}
