/* Preloaded, it stops a process dead before a chosen step, so that a test can kill at that point.
 *
 * The file that FREEZE_PLAN names holds "WORD STEP GRAIN DELAY". The processes that have WORD as an
 * argument count their steps together, as bytes of FREEZE_PLAN.steps. The one that comes to STEP
 * writes its pid to FREEZE_PLAN.pid, and stops DELAY microseconds later. */

#include <dlfcn.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__ (&(name))) dlsym (RTLD_NEXT, #name))

/* Each takes in the steps of those before it. */
typedef enum
{
  COMMITS, /* and the starts and ends of processes */
  WRITES,
  PAGES,
} Grain;

static const char *plan;
static pid_t owner;
static long chosen_step;
static long chosen_grain;
static long delay;

/* Past the probe's own write(). Returns the file's new length. */
static long
append (const char *suffix, const char *text)
{
  char path[PATH_MAX];
  long length;
  int file;

  snprintf (path, sizeof path, "%s%s", plan, suffix);
  file = open (path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  syscall (SYS_write, file, text, strlen (text));
  length = lseek (file, 0, SEEK_CUR);
  close (file);
  return length;
}

static void
step (Grain grain)
{
  struct sigevent stop = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGSTOP };
  struct itimerspec when = { .it_value.tv_nsec = delay * 1000 };
  timer_t timer;
  char pid[16];

  if (getpid () != owner || grain > chosen_grain || append (".steps", ".") != chosen_step)
    return;
  snprintf (pid, sizeof pid, "%d", owner);
  append (".pid", pid);
  if (delay == 0)
    raise (SIGSTOP);
  else if (timer_create (CLOCK_MONOTONIC, &stop, &timer) == 0)
    timer_settime (timer, 0, &when, NULL);
}

__attribute__ ((constructor)) static void
begin (int argc, char **argv)
{
  char line[128] = "";
  char *numbers;
  FILE *file;

  plan = getenv ("FREEZE_PLAN");
  file = plan != NULL ? fopen (plan, "re") : NULL;
  if (file == NULL)
    return;
  numbers = fgets (line, sizeof line, file) != NULL ? strchr (line, ' ') : NULL;
  fclose (file);
  if (numbers == NULL)
    return;

  *numbers++ = '\0';
  chosen_step = strtol (numbers, &numbers, 10);
  chosen_grain = strtol (numbers, &numbers, 10);
  delay = strtol (numbers, NULL, 10);
  for (int i = 1; i < argc; i++)
    if (strcmp (argv[i], line) == 0)
      owner = getpid ();
  step (COMMITS);
}

__attribute__ ((destructor)) static void
end (void)
{
  step (COMMITS);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

/* The store's first deed after a commit is to touch its stamp. */
gboolean
g_file_set_contents_full (const char *path, const char *text, gssize length,
                          GFileSetContentsFlags flags, int mode, GError **error)
{
  step (COMMITS);
  return NEXT (g_file_set_contents_full) (path, text, length, flags, mode, error);
}

int
fdatasync (int file)
{
  step (WRITES);
  return NEXT (fdatasync) (file);
}

/* GLib wakes its threads with eight bytes. */
ssize_t
write (int file, const void *bytes, size_t length)
{
  if (length != sizeof (uint64_t))
    step (WRITES);
  return NEXT (write) (file, bytes, length);
}

ssize_t
send (int socket, const void *bytes, size_t length, int flags)
{
  step (WRITES);
  return NEXT (send) (socket, bytes, length, flags);
}

int
shutdown (int socket, int how)
{
  step (WRITES);
  return NEXT (shutdown) (socket, how);
}

ssize_t
pwrite64 (int file, const void *bytes, size_t length, off64_t offset)
{
  step (PAGES);
  return NEXT (pwrite64) (file, bytes, length, offset);
}

int
unlink (const char *path)
{
  step (WRITES);
  return NEXT (unlink) (path);
}

int
rename (const char *from, const char *to)
{
  step (WRITES);
  return NEXT (rename) (from, to);
}

pid_t
fork (void)
{
  step (COMMITS);
  return NEXT (fork) ();
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
