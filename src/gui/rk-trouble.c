#include "gui/rk-trouble.h"

#include "engine/rk-accounts.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

/* Beside a working account, one that is not in use is left to its own card. */
static const RkAccount *
find_troubled (const RkState *state)
{
  for (guint i = 0; i < state->accounts->len; i++)
    {
      const RkAccount *account = state->accounts->pdata[i];

      if (rk_reason_state (account->problem) == RK_JOB_NEEDS_YOU
          && (state->accounts->len == 1 || rk_accounts_has_work (state, account->name)))
        return account;
    }
  return NULL;
}

static void
show_account (RkStrip *strip, const RkState *state, const RkAccount *account)
{
  g_autofree char *title = rk_account_get_title (state, account);
  g_autofree char *problem = rk_reason_describe (account->problem, account->problem_detail);
  /* Translators: an account, and what is wrong with it. */
  g_autofree char *text = g_strdup_printf (_ ("%1$s: %2$s"), title, problem);
  g_autofree char *log_in = rk_action_with ("win.log-in", account->name);

  if (account->problem == RK_REASON_LOGGED_OUT)
    rk_strip_show (strip, text, _ ("Log In"), log_in, TRUE);
  else
    rk_strip_show (strip, text, _ ("Check-Up"), "win.check-up", TRUE);
}

void
rk_trouble_show (RkStrip *strip, RkModel *model)
{
  const RkAlarmTrouble *alarm = rk_model_get_alarm_trouble (model);
  const RkAccount *account = find_troubled (rk_model_get_state (model));
  g_autofree char *alarm_failure = rk_reason_describe (RK_REASON_ALARM_FAILED, alarm->failure);

  if (rk_model_get_failure (model) != NULL)
    rk_strip_show (strip, rk_model_get_failure (model), NULL, NULL, TRUE);
  else if (account != NULL)
    show_account (strip, rk_model_get_state (model), account);
  else if (alarm->failure != NULL)
    rk_strip_show (strip, alarm_failure, _ ("Check-Up"), "win.check-up", TRUE);
  else if (alarm->was_uninstalled)
    rk_strip_show (strip, _ ("No alarm is set, so work runs only while this window is open"),
                   _ ("Set Alarm"), "win.set-alarm", TRUE);
  else if (alarm->is_missing)
    rk_strip_show (strip, _ ("With no scheduler in use, work runs only while this window is open"),
                   _ ("Check-Up"), "win.check-up", TRUE);
  else
    rk_strip_show (strip, NULL, NULL, NULL, FALSE);
}
