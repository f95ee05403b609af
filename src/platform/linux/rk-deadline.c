#include "platform/rk-deadline.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <sys/timerfd.h>
#include <unistd.h>

struct RkDeadline
{
  int timer;
  guint source;
  GFileMonitor *zone_monitor;
  void (*func) (gpointer data);
  gpointer data;
};

static gboolean
timer_fired_cb (int timer, GIOCondition condition, gpointer data)
{
  RkDeadline *deadline = data;
  guint64 n_expiries;

  /* The read fails with ECANCELED when the clock was set. */
  if (read (timer, &n_expiries, sizeof n_expiries) > 0 || errno == ECANCELED)
    deadline->func (deadline->data);
  return G_SOURCE_CONTINUE;
}

RkDeadline *
rk_deadline_new (void (*func) (gpointer data), gpointer data)
{
  g_autoptr (GFile) zone = g_file_new_for_path ("/etc/localtime");
  RkDeadline *deadline = g_new0 (RkDeadline, 1);

  deadline->func = func;
  deadline->data = data;
  deadline->timer = timerfd_create (CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
  deadline->source = g_unix_fd_add (deadline->timer, G_IO_IN, timer_fired_cb, deadline);
  deadline->zone_monitor = g_file_monitor_file (zone, G_FILE_MONITOR_NONE, NULL, NULL);
  if (deadline->zone_monitor != NULL)
    g_signal_connect_swapped (deadline->zone_monitor, "changed", G_CALLBACK (func), data);
  return deadline;
}

void
rk_deadline_free (RkDeadline *deadline)
{
  if (deadline->zone_monitor != NULL)
    g_file_monitor_cancel (deadline->zone_monitor);
  g_clear_object (&deadline->zone_monitor);
  g_source_remove (deadline->source);
  close (deadline->timer);
  g_free (deadline);
}

void
rk_deadline_set (RkDeadline *deadline, RkTime at)
{
  struct itimerspec when = { .it_value.tv_sec = at };

  timerfd_settime (deadline->timer, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &when, NULL);
}
