#include "engine/rk-checkup-private.h"

#include "agents/rk-agent.h"
#include "engine/rk-alarm.h"
#include "engine/rk-configure.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-host.h"
#include "engine/rk-look.h"

#include <glib/gi18n.h>

/* Work this close is started by the tick that the user's own command calls up. */
#define BEFORE_WALKING_AWAY RK_SOON

const char *const rk_verdict_names[] = { "ok", "warning", "failed", NULL };

static void
free_check (gpointer data)
{
  RkCheck *check = data;

  g_free (check->account);
  g_free (check->finding);
  g_free (check->cure);
  g_free (check);
}

static RkCheckup
begin (RkEngine *engine, const RkState *state, const RkScheduler *scheduler)
{
  RkCheckup self = { .engine = engine,
                     .state = state,
                     .scheduler = scheduler,
                     .is_served = rk_host_is_serving (engine),
                     .has_window = rk_host_has_window (engine),
                     .checks = g_ptr_array_new_with_free_func (free_check) };

  if (scheduler != NULL)
    rk_alarm_examine (engine, scheduler, &self.health);
  return self;
}

void
rk_checkup_take (RkCheckup *self, const RkAccount *account, const char *name, RkVerdict verdict,
                 char *finding, char *cure)
{
  RkCheck *check = g_new (RkCheck, 1);

  *check =
      (RkCheck){ name, account != NULL ? g_strdup (account->name) : NULL, verdict, finding, cure };
  g_ptr_array_add (self->checks, check);
}

void
rk_checkup_add (RkCheckup *self, const RkAccount *account, const char *name, RkVerdict verdict,
                const char *finding, const char *cure)
{
  rk_checkup_take (self, account, name, verdict, g_strdup (finding), g_strdup (cure));
}

void
rk_checkup_add_reason (RkCheckup *self, const RkAccount *account, const char *name,
                       RkVerdict verdict, RkReason reason, const char *detail)
{
  rk_checkup_take (self, account, name, verdict, rk_reason_describe (reason, detail),
                   rk_reason_cure (reason, detail));
}

void
rk_checkup_offer (RkCheckup *self, RkFix fix)
{
  ((RkCheck *) self->checks->pdata[self->checks->len - 1])->fix = fix;
}

const char *
rk_check_label (const RkCheck *check)
{
  return g_dpgettext2 (NULL, "check", check->name);
}

GPtrArray *
rk_checkup_run (RkEngine *engine, GPtrArray *accounts, GError **error)
{
  g_autoptr (RkState) state = NULL;
  RkCheckup self;

  for (guint i = 0; i < accounts->len; i++)
    if (!rk_look (engine, ((RkAccount *) accounts->pdata[i])->name, NULL, NULL, error))
      return NULL;
  state = rk_engine_load (engine, error);
  if (state == NULL)
    return NULL;

  self = begin (engine, state, rk_alarm_find_scheduler (&state->settings));
  self.accounts = accounts;
  self.was_uninstalled = rk_alarm_is_uninstalled (engine, state);
  for (guint i = 0; i < accounts->len; i++)
    {
      RkAccount *account = rk_state_find_account (state, ((RkAccount *) accounts->pdata[i])->name);

      if (account != NULL)
        rk_checkup_account (&self, account);
    }

  rk_checkup_machine (&self);
  return self.checks;
}

gboolean
rk_checkup_fix (RkEngine *engine, RkFix fix, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  const RkScheduler *scheduler = state != NULL ? rk_alarm_find_scheduler (&state->settings) : NULL;

  if (state == NULL)
    return FALSE;
  if (fix == RK_FIX_WAKE)
    return rk_configure (engine, RK_SETTING_WAKE, NULL, error);
  if (fix == RK_FIX_LINGER && scheduler != NULL && scheduler->outlive_logout != NULL)
    return scheduler->outlive_logout (error);
  return rk_alarm_choose_scheduler (engine, error) && rk_dispatch_sync (engine, error);
}

GPtrArray *
rk_checkup_starting (RkEngine *engine, const RkScheduler *scheduler, const RkState *state,
                     const RkAccount *account, RkTime at)
{
  RkCheckup self = begin (engine, state, scheduler);
  const char *token = rk_agent_of (account)->token_variable;
  gboolean is_far = at == 0 || at > state->now + BEFORE_WALKING_AWAY;
  gboolean has_scheduler = (!is_far && self.scheduler != NULL) || rk_checkup_scheduler (&self);

  if (account->problem == RK_REASON_OFFLINE
      || (account->problem == RK_REASON_NONE && account->look != RK_LOOK_READ
          && account->quota.credits == RK_CREDITS_UNKNOWN))
    rk_checkup_quota (&self, account);
  if (!is_far)
    return self.checks;

  /* All else that the agent needs of the shell is remembered. */
  if (has_scheduler && !self.is_served && token != NULL && g_getenv (token) != NULL)
    rk_checkup_unattended (&self, account);
  if (has_scheduler || self.is_served)
    rk_checkup_absence (&self, has_scheduler);
  return self.checks;
}
