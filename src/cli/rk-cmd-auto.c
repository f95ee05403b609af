#include "agents/rk-agent.h"
#include "cli/rk-cli.h"
#include "cli/rk-print.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "engine/rk-gears.h"
#include "engine/rk-queue.h"
#include "engine/rk-sessions.h"

#include <glib/gi18n.h>

static char *scope_option;
static char *session_option;
static char *project_option;

static gboolean
read_scope (RkScope *scope, GError **error)
{
  g_autofree char *plain = scope_option != NULL ? rk_text_normalize (scope_option) : NULL;
  int index = plain != NULL            ? rk_text_index (rk_scope_names, plain)
              : session_option != NULL ? RK_SCOPE_SESSION
                                       : RK_SCOPE_PROJECT;

  *scope = MAX (index, 0);
  return index >= 0
         || rk_reject (error, _ ("--scope takes task, session, project or all, not “%s”."),
                       scope_option);
}

static void
put_card (JsonBuilder *json, const RkAccount *account, const RkGearCard *card)
{
  rk_begin_object (json, NULL);
  rk_put_text (json, "agent", account->agent);
  rk_put_flag (json, "on", card->is_on);
  rk_put_text (json, "gear", rk_scope_names[card->deciding]);
  rk_begin_object (json, "scopes");
  for (RkScope scope = 0; scope < RK_N_SCOPES; scope++)
    rk_put_text (json, rk_scope_names[scope], rk_gear_value_names[card->values[scope]]);
  json_builder_end_object (json);
  rk_put_text (json, "project", card->project);
  rk_put_number (json, "hook_calls", card->counts.calls);
  rk_put_number (json, "relays", card->counts.relays);
  rk_put_number (json, "failures", card->counts.failures);
  rk_put_text (json, "network",
               card->network_checked_at == 0 ? NULL
               : card->network_answered      ? "ok"
                                             : "failed");
  rk_put_time (json, "network_checked_at", card->network_checked_at);
  json_builder_end_object (json);
}

static void
print_relays (const RkState *state, const RkAccount *account)
{
  for (guint i = 0; i < state->jobs->len; i++)
    {
      const RkJob *job = state->jobs->pdata[i];
      g_autofree char *summary = rk_job_summary (job, 50);

      if (job->origin >= RK_ORIGIN_LIMIT
          && g_str_equal (rk_state_find_account (state, job->account)->agent, account->agent))
        /* Translators: a job's id, and its subject. */
        rk_print (_ ("Queued by itself: %1$s  %2$s"), job->id, summary);
    }
}

static gboolean
show_card (RkCli *cli, const RkPlace *place, gboolean is_whole, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (cli->engine, error);
  const RkAccount *account =
      state != NULL ? rk_accounts_choose (state, &(RkChoice){ .account = place->account }, error)
                    : NULL;
  g_auto (RkGearCard) card = { 0 };
  g_autofree char *text = NULL;

  if (account == NULL)
    return FALSE;
  card = rk_gears_read_card (cli->engine, state, place);
  if (cli->json != NULL)
    {
      put_card (cli->json, account, &card);
      return TRUE;
    }
  text = is_whole ? rk_gear_card_describe (&card, state, place) : rk_gear_card_summarize (&card);
  rk_print_heading (rk_agent_of (account)->title);
  rk_print ("%s", text);
  print_relays (state, account);
  if (card.is_on && rk_gears_lack_host (cli->engine))
    rk_print ("%s", _ ("No scheduler is there to start Rekindle, so nothing runs without its "
                       "window or “rekindle serve”."));
  return TRUE;
}

/* A gear belongs to an agent, so one account speaks for each. */
static gboolean
is_first_of_agent (const GPtrArray *accounts, guint index)
{
  for (guint i = 0; i < index; i++)
    if (rk_agent_of (accounts->pdata[i]) == rk_agent_of (accounts->pdata[index]))
      return FALSE;
  return TRUE;
}

static void
serve_account (RkCli *cli, const RkPlace *place, gboolean is_first, RkScope scope, int value)
{
  g_autoptr (GError) error = NULL;
  RkPlace shown = *place;

  if (value >= 0 && scope == RK_SCOPE_ALL && project_option == NULL)
    shown.folder = NULL;
  if ((value != RK_GEAR_ON || rk_queue_prepare_account (cli->engine, place->account, &error))
      && is_first && (value < 0 || rk_gears_set (cli->engine, place, scope, value, &error)))
    show_card (cli, &shown, value < 0, &error);
  /* One agent's trouble does not keep the other's gear from being set. */
  if (error != NULL)
    rk_print_error (error->message);
  cli->has_failed |= error != NULL;
}

static gboolean
run_auto (RkCli *cli, GError **error)
{
  g_autofree char *action = rk_text_normalize (cli->n_arguments > 0 ? cli->arguments[0] : "status");
  const char *folder = project_option != NULL ? project_option : ".";
  int value = rk_text_index (rk_gear_value_names, action);
  g_autoptr (RkSession) session = NULL;
  g_autoptr (GPtrArray) accounts = NULL;
  RkScope scope;

  if (value < 0 && !g_str_equal (action, "status"))
    return rk_cli_reject_usage (cli, error);
  if (!read_scope (&scope, error) || !rk_cli_check_folder (folder, error))
    return FALSE;
  if (session_option != NULL || scope <= RK_SCOPE_SESSION)
    {
      session =
          session_option != NULL
              ? rk_sessions_find (cli->state, &cli->choice, session_option, error)
              : rk_sessions_find_latest (cli->engine, cli->state, &cli->choice, folder, error);
      if (session == NULL)
        return FALSE;
    }
  accounts = rk_accounts_filter (
      cli->state, session != NULL ? &(RkChoice){ .account = session->account } : &cli->choice,
      error);
  if (accounts == NULL)
    return FALSE;

  if (cli->json != NULL)
    rk_begin_array (cli->json, "auto");
  for (guint i = 0; i < accounts->len; i++)
    serve_account (cli,
                   &(RkPlace){ ((RkAccount *) accounts->pdata[i])->name,
                               session != NULL ? session->id : NULL,
                               session != NULL ? session->folder : folder },
                   is_first_of_agent (accounts, i), scope, value);
  if (cli->json != NULL)
    json_builder_end_array (cli->json);
  return TRUE;
}

const RkCommand rk_auto_command = {
  .name = "auto",
  .usage = "auto on | off | inherit | status [--scope SCOPE]",
  .summary = N_ ("Resume by itself whatever the limit stops"),
  .details =
      N_ ("The scopes are task, session, project and all. The narrowest one that is set\n"
          "decides. Without --scope, it is the session if you name one, and else the\nproject."),
  .options =
      (const GOptionEntry[]){
          RK_OPTION ("scope", 0, &scope_option, N_ ("Which gear to set"), N_ ("SCOPE")),
          RK_OPTION ("session", 0, &session_option,
                     N_ ("This session, and not the folder’s latest"), N_ ("ID")),
          RK_OPTION ("project", 0, &project_option, N_ ("This folder, and not the current one"),
                     N_ ("DIR")),
          G_OPTION_ENTRY_NULL,
      },
  .max_arguments = 1,
  .run = run_auto,
};
