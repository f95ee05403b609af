#include "engine/rk-alarm.h"

#include "platform/rk-power.h"

#define SCHEDULER_NOTE "scheduler"
#define ALARM_NOTE "alarm"
#define FAILURE_NOTE "alarm-failure"

/* In place of a description, while nobody can say what the scheduler has. */
#define UNSETTLED "unsettled"

/* The tick starts this early, and waits for the second. */
#define LEAD 20
/* How late work may be whose command was killed before it could answer. */
#define COVER_SLACK (10 * RK_MINUTE)

/* Each store has an alarm of its own. */
static char *
name_alarm (const char *home)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, home, -1);

  return g_strdup_printf ("rekindle-%.8s", digest);
}

static RkLock *
take_lock (RkEngine *engine, GError **error)
{
  g_autofree char *path = rk_engine_get_lock_path (engine, "alarm");

  return rk_lock_take (path, RK_LOCK_WAIT, error);
}

static gboolean
save_notes (RkEngine *engine, const RkScheduler *scheduler, const char *alarm,
            const GError *failure, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autofree char *earlier_failure = rk_alarm_get_failure (engine);

  if (failure != NULL && g_strcmp0 (earlier_failure, failure->message) != 0)
    rk_engine_log (engine, NULL, RK_REASON_ALARM_FAILED, failure->message, 0);
  rk_store_save_note (engine->store, SCHEDULER_NOTE, scheduler != NULL ? scheduler->name : NULL);
  rk_store_save_note (engine->store, ALARM_NOTE, alarm);
  rk_store_save_note (engine->store, FAILURE_NOTE, failure != NULL ? failure->message : NULL);
  return rk_store_commit (transaction, error);
}

/* Returns FALSE if no alarm is needed. */
static gboolean
plan_alarm (RkEngine *engine, const RkView *view, RkAlarm *alarm)
{
  const RkPlan *plan = view->plan;
  gboolean is_busy = plan->is_busy || rk_store_owes_news (engine->store);
  RkTime next = rk_time_earlier (plan->due_at != 0 ? plan->due_at - LEAD : 0, plan->chore_at);

  /* A timer set for a time that passes meanwhile never fires, and a run needs watching over. */
  alarm->at = is_busy || next <= view->state->now + RK_SOON ? 0 : next;
  alarm->wake_at =
      plan->wake_at != 0 && rk_alarm_may_wake (&view->state->settings) ? plan->wake_at : 0;
  return is_busy || next != 0;
}

/* @times is NULL for no alarm. */
static gboolean
change_alarm (RkEngine *engine, const RkScheduler *scheduler, const RkAlarm *times, GError **error)
{
  g_autofree char *current = rk_store_get_note (engine->store, ALARM_NOTE);
  g_autofree char *earlier_failure = rk_alarm_get_failure (engine);
  g_autofree char *name = name_alarm (engine->home);
  RkAlarm alarm = { name, engine->program, engine->home, times != NULL ? times->at : 0,
                    times != NULL ? times->wake_at : 0 };
  g_autofree char *wanted = times != NULL ? scheduler->describe (&alarm) : NULL;
  g_autoptr (GError) failure = NULL;

  if (earlier_failure == NULL && g_strcmp0 (wanted, current) == 0)
    return TRUE;
  /* A kill before the next note must not leave one that vouches for the old alarm. */
  if (earlier_failure == NULL && !save_notes (engine, scheduler, UNSETTLED, NULL, error))
    return FALSE;

  if (wanted != NULL)
    scheduler->set (&alarm, &failure);
  /* With no work left, an alarm that stays behind does no harm. */
  else if (!scheduler->clear (name, NULL))
    wanted = g_strdup (current != NULL ? UNSETTLED : NULL);
  return save_notes (engine, scheduler, failure == NULL ? wanted : current, failure, error);
}

gboolean
rk_alarm_choose_scheduler (RkEngine *engine, GError **error)
{
  g_autoptr (RkLock) lock = take_lock (engine, error);
  g_autoptr (RkState) state = lock != NULL ? rk_engine_load (engine, error) : NULL;
  g_autofree char *name = name_alarm (engine->home);
  const RkScheduler *before = rk_alarm_get_scheduler (engine);
  const RkScheduler *chosen;
  RkSchedulerHealth health = { 0 };

  if (state == NULL)
    return FALSE;
  chosen = rk_alarm_find_scheduler (&state->settings);

  if (before != NULL && before != chosen)
    before->clear (name, NULL);
  else if (chosen != NULL && rk_alarm_is_set (engine))
    chosen->examine (name, &health);
  /* Forgetting an alarm that has gone missing makes the next update set it. */
  return health.is_armed || save_notes (engine, chosen, NULL, NULL, error);
}

const RkScheduler *
rk_alarm_get_scheduler (RkEngine *engine)
{
  g_autofree char *name = rk_store_get_note (engine->store, SCHEDULER_NOTE);

  for (const RkScheduler *const *scheduler = rk_schedulers; *scheduler != NULL; scheduler++)
    if (g_strcmp0 ((*scheduler)->name, name) == 0)
      return *scheduler;
  return NULL;
}

const RkScheduler *
rk_alarm_find_scheduler (const RkSettings *settings)
{
  gboolean is_auto = rk_settings_is (settings, RK_SETTING_SCHEDULER, "auto");

  for (const RkScheduler *const *scheduler = rk_schedulers; *scheduler != NULL; scheduler++)
    if (is_auto ? (*scheduler)->is_installed ()
                : rk_settings_is (settings, RK_SETTING_SCHEDULER, (*scheduler)->name))
      return *scheduler;
  return NULL;
}

/* To change an alarm can take a moment, so one that rings soon enough is kept. */
static void
ring_by (RkEngine *engine, const RkScheduler *scheduler, RkTime time)
{
  g_autoptr (RkView) view = rk_engine_view (engine, 0, 0, NULL);
  RkAlarm alarm = { 0 };

  if (view == NULL)
    return;
  if (!plan_alarm (engine, view, &alarm) || alarm.at > time)
    alarm.at = 0;
  change_alarm (engine, scheduler, &alarm, NULL);
}

/* The update that follows reports any failure. */
RkLock *
rk_alarm_cover (RkEngine *engine, RkTime not_before)
{
  RkLock *lock = take_lock (engine, NULL);
  const RkScheduler *scheduler = rk_alarm_get_scheduler (engine);

  if (lock != NULL && scheduler != NULL)
    ring_by (engine, scheduler, MAX (not_before, rk_time_now () + COVER_SLACK));
  rk_store_stamp_early (engine->store);
  return lock;
}

gboolean
rk_alarm_update (RkEngine *engine, GError **error)
{
  g_autoptr (RkLock) lock = take_lock (engine, error);
  const RkScheduler *scheduler = rk_alarm_get_scheduler (engine);
  g_autoptr (RkView) view = NULL;
  RkAlarm alarm = { 0 };

  if (lock == NULL || scheduler == NULL)
    return lock != NULL;
  view = rk_engine_view (engine, 0, 0, error);
  return view != NULL
         && change_alarm (engine, scheduler, plan_alarm (engine, view, &alarm) ? &alarm : NULL,
                          error);
}

gboolean
rk_alarm_remove (RkEngine *engine, const char *home, GError **error)
{
  G_GNUC_UNUSED g_autoptr (RkLock) lock = engine != NULL ? take_lock (engine, NULL) : NULL;
  g_autofree char *name = name_alarm (home);
  const RkScheduler *in_use =
      engine != NULL && rk_alarm_is_set (engine) ? rk_alarm_get_scheduler (engine) : NULL;

  for (const RkScheduler *const *scheduler = rk_schedulers; *scheduler != NULL; scheduler++)
    if (*scheduler != in_use)
      (*scheduler)->clear (name, NULL);
  if (in_use != NULL && !in_use->clear (name, error))
    return FALSE;
  /* A store that cannot be written to will set no alarm either. */
  if (engine != NULL)
    save_notes (engine, NULL, NULL, NULL, NULL);
  return TRUE;
}

gboolean
rk_alarm_is_set (RkEngine *engine)
{
  g_autofree char *alarm = rk_store_get_note (engine->store, ALARM_NOTE);

  return alarm != NULL;
}

gboolean
rk_alarm_is_uninstalled (RkEngine *engine, const RkState *state)
{
  return (state->jobs->len + state->rules->len > 0 || rk_gears_any_on (state->gears))
         && rk_alarm_get_scheduler (engine) == NULL
         && rk_alarm_find_scheduler (&state->settings) != NULL;
}

char *
rk_alarm_get_failure (RkEngine *engine)
{
  return rk_store_get_note (engine->store, FAILURE_NOTE);
}

void
rk_alarm_examine (RkEngine *engine, const RkScheduler *scheduler, RkSchedulerHealth *health)
{
  g_autofree char *name = name_alarm (engine->home);

  scheduler->examine (name, health);
}

gboolean
rk_alarm_may_wake (const RkSettings *settings)
{
  return rk_settings_is (settings, RK_SETTING_WAKE, "always")
         || (rk_settings_is (settings, RK_SETTING_WAKE, "mains") && !rk_power_is_on_battery ());
}
