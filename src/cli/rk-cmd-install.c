#include "agents/rk-setup.h"
#include "cli/rk-cli.h"
#include "cli/rk-print.h"
#include "core/rk-error.h"
#include "engine/rk-install.h"
#include "engine/rk-stop.h"
#include "engine/rk-tap.h"
#include "platform/rk-process.h"

#include <glib/gi18n.h>

#define TAP_PATIENCE (500 * G_TIME_SPAN_MILLISECOND)

static gboolean replace_skill;
static gboolean trust;
static gboolean purge;

static void
put_sentences (RkCli *cli, const char *name, GPtrArray *sentences, const char *indent)
{
  if (cli->json != NULL)
    rk_begin_array (cli->json, name);
  for (guint i = 0; i < sentences->len; i++)
    if (cli->json != NULL)
      rk_put_text (cli->json, NULL, sentences->pdata[i]);
    else
      rk_print ("%s%s", indent, (char *) sentences->pdata[i]);
  if (cli->json != NULL)
    json_builder_end_array (cli->json);
}

static void
begin_account (RkCli *cli, const RkAccount *account)
{
  if (cli->json == NULL)
    {
      rk_print ("%s (%s)", rk_agent_of (account)->title, account->name);
      return;
    }
  rk_begin_object (cli->json, NULL);
  rk_put_text (cli->json, "account", account->name);
  rk_put_text (cli->json, "agent", account->agent);
}

/* One account's failure does not keep the others from their turn. */
static void
put_changes (RkCli *cli, GPtrArray *changes, const GError *failure)
{
  cli->has_failed |= failure != NULL;
  put_sentences (cli, "changes", changes, "  ");
  if (cli->json != NULL)
    rk_put_text (cli->json, "error", failure != NULL ? failure->message : NULL);
  else if (failure != NULL)
    {
      fflush (stdout);
      rk_print_error (failure->message);
    }
  else if (changes->len == 0)
    rk_print ("  %s", _ ("Nothing needed changing."));
}

static gboolean
agrees (RkCli *cli, const char *terms, const char *question)
{
  g_autofree char *answer = NULL;

  if (terms == NULL || !rk_cli_can_ask (cli))
    return FALSE;
  rk_print ("%s\n", terms);
  answer = rk_cli_ask (cli, question);
  return g_strcmp0 (answer, "y") == 0 || g_strcmp0 (answer, "yes") == 0;
}

static RkConsent
get_consent (RkCli *cli, const RkAccount *account)
{
  g_autoptr (RkSurvey) survey =
      rk_cli_can_ask (cli) ? rk_install_survey (cli->engine, account) : NULL;
  RkConsent consent = RK_CONSENT_NONE;

  if (replace_skill
      /* Translators: keep y/N, which is what the user types. */
      || (survey != NULL && agrees (cli, survey->skill_terms, _ ("Replace it? [y/N]"))))
    consent |= RK_CONSENT_REPLACE_SKILL;
  /* Translators: keep y/N, which is what the user types. */
  if (trust || (survey != NULL && agrees (cli, survey->trust_terms, _ ("Trust them? [y/N]"))))
    consent |= RK_CONSENT_TRUST;
  return consent;
}

static void
install (RkCli *cli, const RkAccount *account)
{
  g_autoptr (GPtrArray) changes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) failure = NULL;
  g_autoptr (RkSurvey) survey = NULL;

  rk_install_add (cli->engine, account, get_consent (cli, account), changes, &failure);
  put_changes (cli, changes, failure);

  survey = rk_install_survey (cli->engine, account);
  if (failure == NULL && survey->cure != NULL)
    g_ptr_array_add (notes, g_strdup_printf ("%s. %s", survey->finding, survey->cure));
  else if (failure == NULL && cli->json == NULL)
    g_ptr_array_add (notes, g_strdup_printf ("%s.", survey->finding));
  put_sentences (cli, "notes", notes, "  ");
  put_sentences (cli, "collisions", survey->collisions, "  ! ");
  if (cli->json != NULL)
    rk_put_text (cli->json, "state", rk_hook_state_names[survey->state]);
}

static void
set_tap (RkCli *cli, const RkAccount *account)
{
  g_autoptr (GPtrArray) changes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) failure = NULL;
  g_autoptr (RkSurvey) survey = NULL;

  if (cli->n_arguments > 0)
    {
      rk_install_set_tap (cli->engine, account, g_str_equal (cli->arguments[0], "on"), changes,
                          &failure);
      put_changes (cli, changes, failure);
    }
  survey = rk_install_survey (cli->engine, account);
  if (cli->json != NULL)
    rk_put_flag (cli->json, "tapped", survey->has_tap);
  else if (failure == NULL)
    rk_print ("  %s", survey->has_tap ? _ ("The status line is tapped for fresh quota.")
                                      : _ ("The status line is not tapped."));
}

static void
serve_each (RkCli *cli, GPtrArray *accounts, void (*serve) (RkCli *, const RkAccount *))
{
  if (cli->json != NULL)
    rk_begin_array (cli->json, "accounts");
  for (guint i = 0; i < accounts->len; i++)
    {
      begin_account (cli, accounts->pdata[i]);
      serve (cli, accounts->pdata[i]);
      if (cli->json != NULL)
        json_builder_end_object (cli->json);
    }
  if (cli->json != NULL)
    json_builder_end_array (cli->json);
}

static gboolean
run_install (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) accounts = rk_accounts_filter (cli->state, &cli->choice, error);

  if (accounts != NULL)
    serve_each (cli, accounts, install);
  return accounts != NULL;
}

static gboolean
run_statusline (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) accounts = NULL;

  if (cli->n_arguments > 0
      && !g_strv_contains ((const char *[]){ "on", "off", NULL }, cli->arguments[0]))
    return rk_cli_reject_usage (cli, error);
  accounts = rk_accounts_filter (cli->state, &cli->choice, error);
  if (accounts == NULL)
    return FALSE;
  for (guint i = accounts->len; i-- > 0;)
    if (rk_agent_of (accounts->pdata[i])->setup->read_status == NULL)
      g_ptr_array_remove_index (accounts, i);
  if (accounts->len == 0)
    return rk_fail (error, _ ("Only Claude Code has a status line to tap."));
  serve_each (cli, accounts, set_tap);
  return TRUE;
}

/* The user's line is not shown until the tap has ended, so it cannot wait for a busy store. */
static gpointer
give_up (gpointer data)
{
  g_usleep (TAP_PATIENCE);
  _Exit (EXIT_SUCCESS);
}

static gboolean
run_tap (RkCli *cli, GError **error)
{
  g_autofree char *status = rk_process_read_input ();

  fputs (status, stdout);
  fflush (stdout);
  g_thread_unref (g_thread_new ("patience", give_up, NULL));
  if (cli->choice.account != NULL && rk_store_exists (cli->home))
    cli->engine = rk_engine_open (cli->home, NULL);
  if (cli->engine != NULL)
    rk_tap_take (cli->engine, cli->choice.account, status, NULL);
  return TRUE;
}

/* Only the chosen accounts' hooks go. The alarm and the data serve the others too. */
static gboolean
uninstall_chosen (RkCli *cli, GPtrArray *report, GError **error)
{
  g_autoptr (GPtrArray) accounts = NULL;

  if (purge)
    return rk_reject (error, _ ("--purge is for all accounts. Leave out --agent and --account."));
  cli->engine = rk_engine_open (cli->home, error);
  cli->state = cli->engine != NULL ? rk_accounts_load (cli->engine, error) : NULL;
  accounts = cli->state != NULL ? rk_accounts_filter (cli->state, &cli->choice, error) : NULL;
  for (guint i = 0; accounts != NULL && i < accounts->len; i++)
    if (!rk_install_remove (cli->engine, accounts->pdata[i], report, error))
      return FALSE;
  return accounts != NULL;
}

static gboolean
run_uninstall (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) report = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *home = rk_format_folder (cli->home);
  gboolean is_whole = cli->choice.agent == NULL && cli->choice.account == NULL;
  gboolean succeeded = is_whole ? rk_stop_uninstall (cli->home, purge, report, error)
                                : uninstall_chosen (cli, report, error);

  put_sentences (cli, "changes", report, "");
  fflush (stdout);
  if (!succeeded)
    return FALSE;
  if (cli->json != NULL)
    {
      rk_put_text (cli->json, "home", cli->home);
      rk_put_flag (cli->json, "purged", purge);
    }
  else if (purge)
    rk_print (_ ("The alarm is removed, and so is the data in %s."), home);
  else if (is_whole)
    rk_print (_ ("The alarm is removed, so nothing runs until you queue something again. The data "
                 "stays in %s."),
              home);
  else if (report->len == 0)
    rk_print ("%s", _ ("Nothing needed changing."));
  return TRUE;
}

const RkCommand rk_install_command = {
  .name = "install",
  .usage = "install [--trust] [--replace-skill]",
  .summary = N_ ("Add the chat commands and hooks to your agents"),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("trust", 0, &trust, N_ ("Have Codex record that you trust the hooks")),
          RK_FLAG ("replace-skill", 0, &replace_skill,
                   N_ ("Replace another tool’s delay skill, until you uninstall")),
          G_OPTION_ENTRY_NULL,
      },
  .run = run_install,
};

const RkCommand rk_statusline_command = {
  .name = "statusline",
  .usage = "statusline [on|off]",
  .summary = N_ ("Take fresh quota from Claude Code’s status line"),
  .max_arguments = 1,
  .run = run_statusline,
};

const RkCommand rk_tap_command = {
  .name = RK_TAP_COMMAND,
  .usage = RK_TAP_COMMAND,
  .needs = RK_NEEDS_NOTHING,
  .run = run_tap,
};

const RkCommand rk_uninstall_command = {
  .name = "uninstall",
  .usage = "uninstall [--purge]",
  .summary = N_ ("Remove the hooks, the skills, the status line tap and the alarm"),
  .details = N_ ("With --agent or --account, only those accounts’ hooks, skills and tap go."),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("purge", 0, &purge, N_ ("Also stop all work, and delete Rekindle’s data")),
          G_OPTION_ENTRY_NULL,
      },
  .needs = RK_NEEDS_NOTHING,
  .run = run_uninstall,
};
