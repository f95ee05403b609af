#include "agents/rk-program.h"
#include "cli/rk-cli.h"
#include "cli/rk-print.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "engine/rk-configure.h"
#include "platform/rk-process.h"

#include <glib/gi18n.h>

#define VALUE_COLUMNS 24

static gboolean unset;
static char *folder_option;

/* This list gets pasted into bug reports, and a topic's name is as secret as a password. */
static char *
hide_secrets (RkSetting setting, const char *value)
{
  g_autoptr (GUri) uri = setting == RK_SETTING_PUSH_URL || setting == RK_SETTING_PROXY
                             ? g_uri_parse (value, G_URI_FLAGS_NONE, NULL)
                             : NULL;

  if (uri == NULL)
    return g_strdup (value);
  return g_uri_join (G_URI_FLAGS_ENCODED, g_uri_get_scheme (uri),
                     g_uri_get_userinfo (uri) != NULL ? "***" : NULL, g_uri_get_host (uri),
                     g_uri_get_port (uri),
                     setting == RK_SETTING_PUSH_URL ? "/***" : g_uri_get_path (uri), NULL, NULL);
}

static void
show_settings (RkCli *cli)
{
  g_autoptr (RkTextTable) table = rk_table_new ("");

  if (cli->json != NULL)
    rk_begin_object (cli->json, "settings");
  for (RkSetting setting = 0; setting < RK_N_SETTINGS; setting++)
    {
      g_autofree char *value =
          hide_secrets (setting, rk_settings_get (&cli->state->settings, setting));

      g_autofree char *shortened =
          rk_text_summary (value, setting == RK_SETTING_CONTINUE_PROMPT ? VALUE_COLUMNS : 200);

      if (cli->json != NULL)
        rk_put_text (cli->json, rk_setting_key (setting), value);
      else
        rk_table_add_row (table, 3, rk_setting_key (setting), shortened,
                          rk_setting_summary (setting));
    }
  if (cli->json != NULL)
    json_builder_end_object (cli->json);
  rk_table_print (table);
}

static gboolean
run_config (RkCli *cli, GError **error)
{
  g_autoptr (RkState) state = NULL;
  RkSetting setting;

  if (unset && cli->n_arguments != 1)
    return rk_cli_reject_usage (cli, error);
  if (cli->n_arguments == 0)
    {
      show_settings (cli);
      return TRUE;
    }

  if (!rk_setting_find (cli->arguments[0], &setting, error)
      || ((unset || cli->n_arguments == 2)
          && !rk_configure (cli->engine, setting, cli->arguments[1], error)))
    return FALSE;
  state = rk_engine_load (cli->engine, error);
  if (state == NULL)
    return FALSE;

  if (cli->json != NULL)
    {
      rk_put_text (cli->json, "key", rk_setting_key (setting));
      rk_put_text (cli->json, "value", rk_settings_get (&state->settings, setting));
    }
  else
    rk_print ("%s", rk_settings_get (&state->settings, setting));
  return TRUE;
}

static gboolean
list_accounts (RkCli *cli, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (cli->engine, error);
  g_autoptr (RkTextTable) table = rk_table_new ("");

  if (state == NULL)
    return FALSE;
  if (cli->json != NULL)
    rk_begin_array (cli->json, "accounts");
  else
    rk_table_add_header (table, 4, _ ("Account"), _ ("Agent"), _ ("Folder"), NULL);

  for (guint i = 0; i < state->accounts->len; i++)
    {
      const RkAccount *account = state->accounts->pdata[i];
      g_autofree char *folder = rk_format_folder (account->folder);

      if (cli->json != NULL)
        rk_put_account (cli->json, account);
      else
        rk_table_add_row (table, 4, account->name, account->agent, folder,
                          rk_accounts_is_default (account) ? _ ("default") : NULL);
    }
  if (cli->json != NULL)
    json_builder_end_array (cli->json);
  rk_table_print (table);
  return TRUE;
}

static gboolean
log_in (RkCli *cli, const char *name, GError **error)
{
  const RkAccount *account =
      rk_accounts_choose (cli->state, &(RkChoice){ cli->choice.agent, name }, error);
  g_auto (GStrv) environment = g_get_environ ();
  g_autoptr (RkProgram) program =
      account != NULL ? rk_program_find (account, &cli->state->settings, environment) : NULL;
  g_autoptr (GStrvBuilder) call = NULL;
  g_auto (GStrv) arguments = NULL;
  g_auto (GStrv) command = NULL;

  if (program == NULL)
    return account != NULL
           && rk_fail (error,
                       _ ("The agent’s program cannot be found. “rekindle doctor” has the cure."));
  arguments = g_strsplit (program->agent->login_arguments, " ", -1);
  call = rk_program_begin_call (program);
  g_strv_builder_addv (call, (const char **) arguments);
  command = g_strv_builder_end (call);
  g_clear_pointer (&cli->engine, rk_engine_close);
  return rk_process_become ((const char *const *) command, program->environment, g_get_home_dir (),
                            error);
}

static gboolean
run_account (RkCli *cli, GError **error)
{
  const char *action = cli->n_arguments > 0 ? cli->arguments[0] : "list";

  if (g_str_equal (action, "add") && cli->n_arguments + (folder_option != NULL) == 3)
    return rk_accounts_add (cli->engine, cli->arguments[1], cli->choice.agent,
                            folder_option != NULL ? folder_option : cli->arguments[2], error)
           && list_accounts (cli, error);
  if (g_str_equal (action, "remove") && cli->n_arguments == 2)
    return rk_accounts_remove (cli->engine, cli->arguments[1], error) && list_accounts (cli, error);
  if (g_str_equal (action, "login") && cli->n_arguments <= 2)
    return log_in (cli, cli->n_arguments == 2 ? cli->arguments[1] : cli->choice.account, error);
  return g_str_equal (action, "list") && cli->n_arguments <= 1 ? list_accounts (cli, error)
                                                               : rk_cli_reject_usage (cli, error);
}

const RkCommand rk_config_command = {
  .name = "config",
  .usage = "config [KEY [VALUE | --unset]]",
  .summary = N_ ("Show or change settings"),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("unset", 0, &unset, N_ ("Bring the setting’s default back")),
          G_OPTION_ENTRY_NULL,
      },
  .max_arguments = 2,
  .run = run_config,
};

const RkCommand rk_account_command = {
  .name = "account",
  .usage = "account list | add NAME DIR | remove NAME | login [NAME]",
  .summary = N_ ("Manage the agents’ logins that Rekindle serves"),
  .details =
      N_ ("An account is an agent and its config folder. The default one is found by\nitself. "
          "Removing one also removes its ended jobs, and leaves the folder alone."),
  .options =
      (const GOptionEntry[]){
          RK_OPTION ("dir", 0, &folder_option, N_ ("With add: the config folder"), N_ ("DIR")),
          G_OPTION_ENTRY_NULL,
      },
  .max_arguments = 3,
  .run = run_account,
};
