#include "engine/rk-checkup-private.h"

#include "agents/rk-program.h"
#include "core/rk-interface.h"
#include "engine/rk-accounts.h"
#include "engine/rk-install.h"
#include "engine/rk-unattended.h"

#include <glib/gi18n.h>

static gboolean
is_older (const char *version, const char *than)
{
  g_autofree char *first = g_utf8_collate_key_for_filename (version, -1);
  g_autofree char *second = g_utf8_collate_key_for_filename (than, -1);

  return strcmp (first, second) < 0;
}

/* Someone who uses one agent may well have the other's folder left over. */
static gboolean
is_missed (const RkCheckup *self, const RkAccount *account)
{
  gboolean has_other = FALSE;

  for (guint i = 0; i < self->accounts->len; i++)
    {
      const RkAccount *other =
          rk_state_find_account (self->state, ((RkAccount *) self->accounts->pdata[i])->name);

      has_other |= other != NULL && other->problem != RK_REASON_NO_CLI;
    }
  return !has_other || rk_accounts_has_work (self->state, account->name);
}

static gboolean
check_program (RkCheckup *self, const RkAccount *account)
{
  const RkAgent *agent = rk_agent_of (account);
  char *reinstall = g_strdup_printf (
      rk_interface_pick (
          _ ("Install the current version with “%1$s”, or give its "
             "place with “rekindle config %2$s.path”."),
          _ ("Install the current version with “%1$s”, or give the place of %2$s in Preferences.")),
      agent->install_command, agent->name);

  if (account->problem == RK_REASON_NO_CLI)
    {
      rk_checkup_take (self, account, NC_ ("check", "program"),
                       is_missed (self, account) ? RK_CHECK_FAILED : RK_CHECK_WARNING,
                       rk_reason_describe (account->problem, account->problem_detail), reinstall);
      rk_checkup_offer (self, RK_FIX_SETTINGS);
      return FALSE;
    }
  if (account->problem == RK_REASON_NONE && account->problem_detail != NULL)
    {
      rk_checkup_take (self, account, "program", RK_CHECK_FAILED,
                       g_strdup_printf (_ ("%1$s does not work: %2$s"), account->program,
                                        account->problem_detail),
                       reinstall);
      rk_checkup_offer (self, RK_FIX_SETTINGS);
      return FALSE;
    }

  rk_checkup_add (self, account, "program", RK_CHECK_OK, account->program, NULL);
  if (account->version != NULL && !is_older (account->version, agent->tested_version))
    {
      rk_checkup_take (self, account, NC_ ("check", "version"), RK_CHECK_OK,
                       g_strdup_printf ("%s %s", agent->title, account->version), NULL);
      g_free (reinstall);
    }
  else
    rk_checkup_take (self, account, "version", RK_CHECK_WARNING,
                     g_strdup_printf (_ ("%1$s is older than %2$s, which Rekindle is tested with"),
                                      agent->title, agent->tested_version),
                     reinstall);
  return TRUE;
}

static gboolean
check_login (RkCheckup *self, const RkAccount *account)
{
  if (rk_reason_state (account->problem) == RK_JOB_NEEDS_YOU)
    {
      rk_checkup_add_reason (self, account,
                             account->problem == RK_REASON_LOGGED_OUT ? "login" : "billing",
                             RK_CHECK_FAILED, account->problem, account->problem_detail);
      rk_checkup_offer (self,
                        account->problem == RK_REASON_LOGGED_OUT ? RK_FIX_LOGIN : RK_FIX_NONE);
      return FALSE;
    }

  rk_checkup_add (self, account, NC_ ("check", "login"), RK_CHECK_OK,
                  account->subscription != NULL ? account->subscription : _ ("Logged in"), NULL);
  if (account->quota.credits == RK_CREDITS_ON)
    rk_checkup_take (self, account, NC_ ("check", "billing"), RK_CHECK_OK,
                     g_strdup_printf (_ ("Subscription. Paid credits are on, so runs stop at %d%%"),
                                      (int) rk_state_ceiling (self->state, account, NULL)),
                     NULL);
  else
    rk_checkup_add (self, account, "billing", RK_CHECK_OK,
                    account->quota.credits == RK_CREDITS_OFF
                        ? _ ("Subscription, with paid credits off")
                        : _ ("Subscription"),
                    NULL);
  return TRUE;
}

static void
check_hooks (RkCheckup *self, const RkAccount *account)
{
  g_autoptr (RkSurvey) survey = rk_install_survey (self->engine, account);

  rk_checkup_add (self, account, NC_ ("check", "hooks"),
                  survey->cure != NULL ? RK_CHECK_WARNING : RK_CHECK_OK, survey->finding,
                  survey->cure);
  rk_checkup_offer (self, survey->can_mend ? RK_FIX_HOOKS : RK_FIX_NONE);
  if (survey->collisions->len == 0)
    return;
  g_ptr_array_add (survey->collisions, NULL);
  rk_checkup_take (self, account, NC_ ("check", "other tools"), RK_CHECK_WARNING,
                   g_strdup (survey->rivals),
                   g_strjoinv (" ", (char **) survey->collisions->pdata));
}

void
rk_checkup_quota (RkCheckup *self, const RkAccount *account)
{
  g_autofree char *login = rk_agent_get_login_command (account);

  if (account->problem == RK_REASON_OFFLINE)
    rk_checkup_add (
        self, account, NC_ ("check", "quota"), RK_CHECK_WARNING,
        _ ("The agent’s service cannot be reached"),
        rk_interface_pick (_ ("Check the network, or name a proxy with “rekindle config proxy”."),
                           _ ("Check the network, or name a proxy in Preferences.")));
  else if (account->look == RK_LOOK_FAILED || account->look == RK_LOOK_UNSUPPORTED)
    rk_checkup_take (
        self, account, "quota", RK_CHECK_WARNING,
        g_strdup (_ ("Quota cannot be read, so jobs go a minute after a recorded reset, and paid "
                     "credits show only once one request is billed")),
        account->look == RK_LOOK_FAILED
            ? g_strdup (_ ("The service may be at fault. Try again later."))
            : g_strdup_printf (
                _ ("A login made with “%s” can read it, unless the agent’s non-essential "
                   "traffic is switched off."),
                login));
  else if (rk_quota_lacks_five_hours (&account->quota))
    rk_checkup_add (self, account, "quota", RK_CHECK_OK,
                    _ ("Can be read. This plan has no five-hour window, so preheats are skipped"),
                    NULL);
  else
    rk_checkup_add (self, account, "quota", RK_CHECK_OK, _ ("Can be read with no model request"),
                    NULL);
}

void
rk_checkup_unattended (RkCheckup *self, const RkAccount *account)
{
  const char *token = rk_agent_of (account)->token_variable;
  const char *stay =
      rk_interface_pick (_ ("Will not run unless you keep “rekindle serve” running."),
                         _ ("Will not run unless you keep this window open."));
  g_autofree char *login = rk_agent_get_login_command (account);
  g_auto (RkInspection) inspection = { 0 };
  RkVerdict failure = self->is_served || self->has_window ? RK_CHECK_WARNING : RK_CHECK_FAILED;

  rk_unattended_inspect (self->engine, self->scheduler, self->state, account, &inspection);
  if (inspection.login == RK_LOGIN_SUBSCRIPTION)
    rk_checkup_take (self, account, NC_ ("check", "unattended"), RK_CHECK_OK,
                     g_strdup_printf (_ ("Found and logged in with the bare environment of %s too"),
                                      self->scheduler->name),
                     NULL);
  else if (inspection.login == RK_LOGIN_NONE && self->scheduler->call != NULL
           && (token == NULL || g_getenv (token) == NULL))
    /* Translators: launchd is the scheduler of macOS. */
    rk_checkup_add (self, account, "unattended", failure,
                    _ ("The agent cannot read its login from the Keychain when launchd starts it"),
                    stay);
  else if (inspection.login == RK_LOGIN_NONE)
    rk_checkup_take (
        self, account, "unattended", failure,
        g_strdup (
            _ ("The login is only in this shell’s environment, which the scheduler does not have")),
        g_strdup_printf (
            rk_interface_pick (
                _ ("Will not run unless you log in with “%s”, or keep “rekindle serve” running."),
                _ ("Will not run unless you log in with “%s”, or keep this window open.")),
            login));
  else
    rk_checkup_take (
        self, account, "unattended", failure,
        g_strdup_printf (_ ("The agent does not work in the scheduler’s bare environment: %s"),
                         inspection.detail != NULL ? inspection.detail : _ ("it cannot be found")),
        g_strdup (stay));
}

void
rk_checkup_account (RkCheckup *self, RkAccount *account)
{
  if (!check_program (self, account) || !check_login (self, account))
    return;
  rk_checkup_quota (self, account);
  check_hooks (self, account);
  /* With nothing queued yet, what counts is what queuing would remember. */
  if (account->environment == NULL || *account->environment == NULL)
    {
      g_strfreev (account->environment);
      account->environment = rk_program_capture_environment (account);
    }
  if (self->scheduler != NULL)
    rk_checkup_unattended (self, account);
}
