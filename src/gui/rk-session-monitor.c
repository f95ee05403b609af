#include "gui/rk-session-monitor.h"

#include "agents/rk-agent.h"
#include "engine/rk-sessions.h"
#include "platform/rk-watch.h"

/* A session at work writes in bursts. */
#define SETTLE_MS 500

struct _RkSessionMonitor
{
  GObject parent_instance;

  RkModel *model;
  RkWatch *folders;
  GPtrArray *stopped;
  RkTime scanned_at;
  gboolean is_scanning;
  gboolean wants_scan;
};

typedef struct
{
  GPtrArray *known;
  RkTime since;
  RkTime began_at;
  GPtrArray *stopped;
  GStrv folders;
} Scan;

G_DEFINE_FINAL_TYPE (RkSessionMonitor, rk_session_monitor, G_TYPE_OBJECT)

static guint changed_signal;

static void scan (RkSessionMonitor *self);

static void
free_scan (gpointer data)
{
  Scan *self = data;

  g_ptr_array_unref (self->known);
  g_clear_pointer (&self->stopped, g_ptr_array_unref);
  g_strfreev (self->folders);
  g_free (self);
}

static gboolean
scan_work (RkEngine *engine, gpointer data, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();
  Scan *self = data;

  if (state == NULL)
    return FALSE;
  for (guint i = 0; i < state->accounts->len; i++)
    {
      const RkAccount *account = state->accounts->pdata[i];
      g_auto (GStrv) own = rk_agent_of (account)->list_session_folders (account);

      g_strv_builder_addv (folders, (const char **) own);
    }
  self->folders = g_strv_builder_end (folders);
  self->began_at = state->now;
  /* Files' times come from a coarser clock, which lags. */
  self->stopped =
      rk_sessions_list_stopped (state, self->known, MIN (self->since, state->now) - 1, error);
  return self->stopped != NULL;
}

static void
folders_changed_cb (gpointer data)
{
  scan (data);
}

static RkTime
find_latest_stop (const GPtrArray *sessions)
{
  return sessions->len > 0 ? ((const RkSession *) sessions->pdata[0])->last_turn_at : 0;
}

static void
scan_done (gpointer owner, gpointer data, const GError *error)
{
  RkSessionMonitor *self = owner;
  Scan *result = data;

  self->is_scanning = FALSE;
  if (error == NULL)
    {
      gboolean has_news = self->stopped != NULL
                          && find_latest_stop (result->stopped) > find_latest_stop (self->stopped);

      g_clear_pointer (&self->stopped, g_ptr_array_unref);
      self->stopped = g_steal_pointer (&result->stopped);
      if (self->scanned_at == RK_NEVER)
        self->scanned_at = result->began_at;
      /* Something may have been written between the scan and now. */
      self->wants_scan |= rk_watch_set_paths (self->folders, result->folders);
      g_signal_emit (self, changed_signal, 0, has_news);
    }
  else
    {
      self->scanned_at = MIN (self->scanned_at, result->since);
      if (self->stopped == NULL)
        self->stopped = g_ptr_array_ref (result->known);
      g_signal_emit (self, changed_signal, 0, FALSE);
    }
  if (self->wants_scan)
    scan (self);
}

static void
scan (RkSessionMonitor *self)
{
  static const RkOperation operation = { scan_work, scan_done, free_scan, .only_reads = TRUE };
  Scan *request;

  self->wants_scan = self->is_scanning;
  if (self->is_scanning)
    return;
  self->is_scanning = TRUE;

  request = g_new0 (Scan, 1);
  request->known = self->stopped != NULL ? g_ptr_array_ref (self->stopped) : g_ptr_array_new ();
  request->since = self->scanned_at;
  /* Unless a restart comes meanwhile, the scan's own time replaces this. */
  self->scanned_at = RK_NEVER;
  rk_model_run (self->model, &operation, self, request);
}

static void
rk_session_monitor_finalize (GObject *object)
{
  RkSessionMonitor *self = RK_SESSION_MONITOR (object);

  g_clear_pointer (&self->stopped, g_ptr_array_unref);
  rk_watch_free (self->folders);
  G_OBJECT_CLASS (rk_session_monitor_parent_class)->finalize (object);
}

static void
rk_session_monitor_class_init (RkSessionMonitorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = rk_session_monitor_finalize;
  changed_signal = g_signal_new ("changed", RK_TYPE_SESSION_MONITOR, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
}

static void
rk_session_monitor_init (RkSessionMonitor *self)
{
  self->folders = rk_watch_new (G_FILE_TYPE_DIRECTORY, SETTLE_MS, folders_changed_cb, self);
}

RkSessionMonitor *
rk_session_monitor_new (RkModel *model)
{
  RkSessionMonitor *self = g_object_new (RK_TYPE_SESSION_MONITOR, NULL);

  self->model = model;
  scan (self);
  return self;
}

void
rk_session_monitor_restart (RkSessionMonitor *self)
{
  self->scanned_at = 0;
  scan (self);
}

const GPtrArray *
rk_session_monitor_get_stopped (RkSessionMonitor *self)
{
  return self->stopped;
}
