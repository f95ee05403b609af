#include "engine/rk-announce.h"

#include "engine/rk-alarm.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-news.h"
#include "engine/rk-push.h"
#include "platform/rk-notify.h"
#include "platform/rk-process.h"
#include "platform/rk-translation.h"

/* Shared by the entries of which only the latest needs to stay on the desktop. */
static char *
name_topic (RkEngine *engine, const RkLogEntry *entry)
{
  if (rk_reason_is_costly (entry->reason) || entry->reason == RK_REASON_WINDOW_FILLS
      || entry->reason == RK_REASON_WEEK_FILLS)
    return g_uuid_string_random ();
  if (entry->job == NULL || entry->reason == RK_REASON_MISSED)
    return g_build_filename (engine->home, rk_reason_code (entry->reason), NULL);
  return g_build_filename (engine->home, entry->job, NULL);
}

/* @target is a home and, if there is one, a job. */
static void
open_window (const char *const *target, char **of_click)
{
  g_auto (GStrv) environment = rk_translation_undo (g_strdupv (of_click));
  g_autofree char *window = rk_process_get_window_program ();
  g_autoptr (GError) error = NULL;

  /* The store may have been purged since, or have been a rehearsal's. */
  if (target[0] == NULL || !rk_store_exists (target[0]))
    return;
  if (!rk_process_launch ((const char *[]){ window, "--home", target[0],
                                            target[1] != NULL ? "--job" : NULL, target[1], NULL },
                          environment, &error))
    g_warning ("%s", error->message);
}

static gboolean
show (RkEngine *engine, const RkState *state, const RkLogEntry *entry, GError **error)
{
  g_autoptr (RkJob) job =
      entry->job != NULL ? rk_store_find_job (engine->store, entry->job, NULL) : NULL;
  g_autoptr (RkNews) news = rk_news_new (entry, job, state->zone, TRUE);
  g_autofree char *window = rk_process_get_window_program ();
  g_autofree char *topic = name_topic (engine, entry);
  const char *target[] = { engine->home, entry->job, NULL };
  RkNotice notice = {
    .title = news->title,
    .body = news->body,
    .is_urgent = news->is_urgent,
    .target = g_file_test (window, G_FILE_TEST_IS_EXECUTABLE) ? target : NULL,
    .topic = topic,
    /* Two workers may overtake each other. Numbers start anew with a store, but so do jobs. */
    .order = entry->job != NULL && entry->reason != RK_REASON_MISSED ? entry->number : 0,
  };

  return rk_notify_show (&notice, error);
}

static gboolean
show_unsent (RkEngine *engine, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (GPtrArray) entries = rk_store_take_unsent_log (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (GError) failure = NULL;

  if (state == NULL)
    return FALSE;
  rk_push_queue (engine, state, entries);
  if (!rk_store_commit (transaction, error))
    return FALSE;
  rk_dispatch_push (engine);
  if (entries->len == 0 || rk_settings_is (&state->settings, RK_SETTING_NOTIFICATIONS, "no"))
    return TRUE;

  for (guint i = 0; i < entries->len && failure == NULL; i++)
    if (!rk_news_is_superseded (entries, i))
      show (engine, state, entries->pdata[i], &failure);
  return rk_engine_log_outage (engine, RK_REASON_NOTIFY_FAILED, failure, error);
}

static gboolean
mark_sent (RkEngine *engine, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);

  rk_store_mark_log_sent (engine->store);
  return rk_store_commit (transaction, error);
}

gboolean
rk_announce (RkEngine *engine, GError **error)
{
  g_autofree char *lock_path = rk_engine_get_lock_path (engine, "announce");
  g_autofree char *alarm_failure = NULL;

  /* Whoever has the lock looks again after letting go of it, so others need not wait. */
  while (rk_store_has_unsent_log (engine->store))
    {
      g_autoptr (RkLock) lock = rk_lock_take (lock_path, RK_LOCK_TRY, NULL);

      if (lock == NULL)
        return TRUE;
      if (!show_unsent (engine, error) || !mark_sent (engine, error))
        return FALSE;
    }
  /* The alarm stayed in case this was killed. To try a failing one again would make more news. */
  alarm_failure = rk_alarm_get_failure (engine);
  return alarm_failure != NULL || rk_alarm_update (engine, error);
}

void
rk_announce_linger (void)
{
  rk_notify_await_clicks (open_window);
}
