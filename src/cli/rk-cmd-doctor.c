#include "cli/rk-cli.h"
#include "cli/rk-print.h"
#include "engine/rk-checkup.h"
#include "engine/rk-rehearsal.h"

#include <glib/gi18n.h>

static void
put_check (JsonBuilder *json, const RkCheck *check)
{
  rk_begin_object (json, NULL);
  rk_put_text (json, "name", check->name);
  rk_put_text (json, "account", check->account);
  rk_put_text (json, "verdict", rk_verdict_names[check->verdict]);
  rk_put_text (json, "finding", check->finding);
  rk_put_text (json, "cure", check->cure);
  json_builder_end_object (json);
}

static void
add_check (RkTextTable *table, const RkCheck *check, gboolean names_account)
{
  static const char *const marks[] = { "✓", "!", "✗" };
  g_autofree char *label = g_strdup_printf (
      "%s %s %s", marks[check->verdict],
      names_account && check->account != NULL ? check->account : "", rk_check_label (check));

  rk_table_add_row (table, 2, label, check->finding);
  rk_table_add_note (table, check->cure);
}

static gboolean
run_doctor (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) accounts = rk_accounts_filter (cli->state, &cli->choice, error);
  g_autoptr (GPtrArray) checks =
      accounts != NULL ? rk_checkup_run (cli->engine, accounts, error) : NULL;
  g_autoptr (RkTextTable) table = rk_table_new ("");

  if (checks == NULL)
    return FALSE;
  if (cli->json != NULL)
    rk_begin_array (cli->json, "checks");
  for (guint i = 0; i < checks->len; i++)
    {
      const RkCheck *check = checks->pdata[i];

      cli->has_failed |= check->verdict == RK_CHECK_FAILED;
      if (cli->json != NULL)
        put_check (cli->json, check);
      else
        add_check (table, check, accounts->len > 1);
    }

  rk_table_print_whole (table);
  if (cli->json != NULL)
    {
      json_builder_end_array (cli->json);
      rk_put_flag (cli->json, "ok", !cli->has_failed);
    }
  return TRUE;
}

static void
stage_played_cb (const char *stage, const char *sentence, gpointer data)
{
  RkCli *cli = data;

  if (cli->json == NULL)
    {
      rk_print ("✓ %s", sentence);
      fflush (stdout);
      return;
    }
  rk_begin_object (cli->json, NULL);
  rk_put_text (cli->json, "stage", stage);
  rk_put_text (cli->json, "text", sentence);
  json_builder_end_object (cli->json);
}

static gboolean
run_rehearse (RkCli *cli, GError **error)
{
  const RkAgent *agent =
      cli->choice.agent != NULL ? rk_agent_find (cli->choice.agent, error) : rk_agents[0];
  g_autoptr (RkRehearsal) rehearsal = agent != NULL ? rk_rehearsal_new (agent, error) : NULL;

  if (rehearsal == NULL)
    return FALSE;
  if (cli->json != NULL)
    rk_begin_array (cli->json, "stages");
  if (!rk_rehearsal_play (rehearsal, 0, stage_played_cb, cli, NULL, error))
    return FALSE;

  if (cli->json != NULL)
    json_builder_end_array (cli->json);
  else
    rk_print ("%s", _ ("That used no quota and none of your sessions. “rekindle doctor” checks the "
                       "real set-up."));
  return TRUE;
}

const RkCommand rk_doctor_command = {
  .name = "doctor",
  .usage = "doctor",
  .summary = N_ ("Check everything that unattended work depends on"),
  .run = run_doctor,
};

const RkCommand rk_rehearse_command = {
  .name = "rehearse",
  .usage = "rehearse",
  .summary = N_ ("Play a limit, a resume and a preheat with a stand-in agent"),
  .needs = RK_NEEDS_NOTHING,
  .run = run_rehearse,
};
