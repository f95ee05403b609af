#include "engine/rk-checkup-private.h"

#include "core/rk-interface.h"
#include "engine/rk-alarm.h"
#include "engine/rk-host.h"
#include "platform/rk-notify.h"

#include <glib/gi18n.h>

#define OVERDUE_AFTER (5 * RK_MINUTE)

static void
check_lingering (RkCheckup *self)
{
  if (self->health.outlives_logout)
    rk_checkup_add (self, NULL, NC_ ("check", "lingering"), RK_CHECK_OK,
                    _ ("Alarms go on after you log out"), NULL);
  else if (self->scheduler->outlive_logout == NULL)
    rk_checkup_add (self, NULL, "lingering", RK_CHECK_OK,
                    _ ("Alarms go on while you are logged in, also with the screen locked"), NULL);
  else
    {
      rk_checkup_add (self, NULL, "lingering", RK_CHECK_WARNING, _ ("Alarms stop when you log out"),
                      _ ("Stay logged in, or run “loginctl enable-linger”."));
      rk_checkup_offer (self, RK_FIX_LINGER);
    }
}

static void
check_wake (RkCheckup *self, gboolean has_scheduler)
{
  const RkSettings *settings = &self->state->settings;
  const char *stay_awake = _ ("Keep it from sleeping, or the work waits until it wakes.");

  if (has_scheduler && !self->health.can_wake && self->scheduler->wake_cure != NULL)
    rk_checkup_add (self, NULL, "wake", RK_CHECK_WARNING, _ ("Waking the machine is switched off"),
                    _ (self->scheduler->wake_cure));
  else if (rk_schedulers[0]->never_wakes || (!has_scheduler && rk_schedulers[0]->wake_cure != NULL))
    rk_checkup_add (self, NULL, "wake", RK_CHECK_WARNING,
                    _ ("This machine cannot be woken from sleep"), stay_awake);
  else if (!has_scheduler || !self->health.can_wake)
    rk_checkup_add (self, NULL, NC_ ("check", "wake"), RK_CHECK_WARNING,
                    _ ("This machine cannot be woken from sleep, which takes systemd 254 or later"),
                    stay_awake);
  else if (rk_settings_is (settings, RK_SETTING_WAKE, "never"))
    {
      rk_checkup_add (self, NULL, "wake", RK_CHECK_WARNING,
                      _ ("Waking the machine is switched off"), stay_awake);
      rk_checkup_offer (self, RK_FIX_WAKE);
    }
  else if (!rk_alarm_may_wake (settings))
    rk_checkup_add (
        self, NULL, "wake", RK_CHECK_WARNING,
        _ ("The machine is on battery, and will not be woken"),
        rk_interface_pick (
            _ ("Plug it in and queue again, or run “rekindle config wake always”."),
            _ ("Plug it in and queue again, or allow waking on battery in Preferences.")));
  else
    rk_checkup_add (self, NULL, "wake", RK_CHECK_OK, _ ("The machine will be woken from sleep"),
                    NULL);
}

static void
check_notifications (RkCheckup *self)
{
  if (rk_settings_is (&self->state->settings, RK_SETTING_NOTIFICATIONS, "no"))
    rk_checkup_add (self, NULL, NC_ ("check", "notifications"), RK_CHECK_OK, _ ("Switched off"),
                    NULL);
  else if (rk_notify_is_available ())
    rk_checkup_add (self, NULL, "notifications", RK_CHECK_OK, _ ("The desktop shows them"), NULL);
  else
    rk_checkup_add (
        self, NULL, "notifications", RK_CHECK_WARNING, _ ("No desktop is there to show them"),
        rk_interface_pick (_ ("Queue work from a desktop session, or read “rekindle log”."),
                           _ ("The log has all that they would say.")));
}

static void
check_last_tick (RkCheckup *self)
{
  const RkState *state = self->state;
  RkTime last = rk_host_get_last_tick (self->engine);
  g_autofree char *when =
      last != 0 ? rk_time_format_full (last, state->now, state->zone) : g_strdup (_ ("None yet"));
  RkTime due_since = 0;

  for (guint i = 0; i < state->rules->len && state->paused_until != RK_NEVER; i++)
    {
      const RkRule *rule = state->rules->pdata[i];

      due_since = rk_time_earlier (due_since, rk_state_next_ping (state, rule));
    }
  /* Any job whose time has come gets a look at least every ten minutes. */
  for (guint i = 0; i < state->jobs->len; i++)
    {
      const RkJob *job = state->jobs->pdata[i];

      if (job->state == RK_JOB_WAITING && job->reason != RK_REASON_BEHIND
          && rk_state_find_barrier (state, job) == NULL)
        due_since =
            rk_time_earlier (due_since, MAX (MAX (MAX (job->not_before, job->retry_at),
                                                  MAX (job->created_at, job->obstacle_until)),
                                             last + 10 * RK_MINUTE));
    }

  if (due_since != 0 && due_since < state->now - OVERDUE_AFTER)
    rk_checkup_take (self, NULL, NC_ ("check", "last tick"), RK_CHECK_FAILED,
                     g_strdup_printf (_ ("Work is overdue. Last tick: %s"), when),
                     g_strdup (rk_interface_pick (
                         _ ("Run “rekindle tick” to catch up, and see to the scheduler."),
                         _ ("See to the scheduler."))));
  else
    rk_checkup_add (self, NULL, "last tick", RK_CHECK_OK, when, NULL);
}

gboolean
rk_checkup_scheduler (RkCheckup *self)
{
  g_autofree char *failure = rk_alarm_get_failure (self->engine);
  RkVerdict trouble = self->is_served || self->has_window ? RK_CHECK_WARNING : RK_CHECK_FAILED;

  if (self->scheduler == NULL && self->is_served)
    rk_checkup_add (self, NULL, NC_ ("check", "scheduler"), RK_CHECK_OK,
                    _ ("None, but “rekindle serve” is running"), NULL);
  else if (self->scheduler == NULL && self->has_window)
    rk_checkup_add (self, NULL, "scheduler", RK_CHECK_WARNING,
                    _ ("No scheduler is there to start Rekindle"),
                    _ ("Work runs only while the window is open."));
  else if (self->scheduler == NULL)
    rk_checkup_add (
        self, NULL, "scheduler", RK_CHECK_FAILED, _ ("No scheduler is there to start Rekindle"),
        rk_schedulers[1] == NULL ? _ ("Will not run unless you keep “rekindle serve” running.")
                                 : _ ("Will not run unless you keep “rekindle serve” running, or "
                                      "set up systemd or cron."));
  else if (failure != NULL)
    rk_checkup_add_reason (self, NULL, "scheduler", trouble, RK_REASON_ALARM_FAILED, failure);
  else if (!self->health.is_running)
    rk_checkup_take (
        self, NULL, "scheduler", trouble,
        g_strdup_printf (_ ("%s is not running"), self->scheduler->name),
        g_strdup_printf (
            rk_interface_pick (
                _ ("Will not run unless you start %s, or keep “rekindle serve” running."),
                _ ("Will not run unless you start %s, or keep this window open.")),
            self->scheduler->name));
  else if (self->was_uninstalled || (rk_alarm_is_set (self->engine) && !self->health.is_armed))
    {
      rk_checkup_add (
          self, NULL, "scheduler", trouble,
          self->was_uninstalled ? _ ("The alarm was uninstalled")
                                : _ ("The alarm has gone missing"),
          rk_interface_pick (
              _ ("Will not run unless you set it again with “rekindle config scheduler auto”."),
              _ ("Until it is set again, work runs only while this window is open.")));
      rk_checkup_offer (self, RK_FIX_ALARM);
    }
  else
    {
      rk_checkup_add (self, NULL, "scheduler", RK_CHECK_OK, self->scheduler->name, NULL);
      return TRUE;
    }
  return FALSE;
}

void
rk_checkup_absence (RkCheckup *self, gboolean has_scheduler)
{
  if (has_scheduler)
    check_lingering (self);
  check_wake (self, has_scheduler);
}

void
rk_checkup_machine (RkCheckup *self)
{
  rk_checkup_absence (self, rk_checkup_scheduler (self));
  check_notifications (self);
  check_last_tick (self);
}
