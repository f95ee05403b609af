#include "platform/rk-deadline.h"

#include "platform/rk-watch.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/timerfd.h>
#include <unistd.h>

struct RkDeadline
{
  int timer;
  guint source;
  RkWatch *zone;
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
  RkDeadline *deadline = g_new0 (RkDeadline, 1);

  deadline->func = func;
  deadline->data = data;
  deadline->timer = timerfd_create (CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
  deadline->source = g_unix_fd_add (deadline->timer, G_IO_IN, timer_fired_cb, deadline);
  deadline->zone = rk_watch_new (G_FILE_TYPE_REGULAR, 0, func, data);
  rk_watch_set_paths (deadline->zone, (char *[]){ (char *) "/etc/localtime", NULL });
  return deadline;
}

void
rk_deadline_free (RkDeadline *deadline)
{
  rk_watch_free (deadline->zone);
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
