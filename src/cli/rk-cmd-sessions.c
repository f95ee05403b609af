#include "cli/rk-cli.h"
#include "cli/rk-print.h"
#include "cli/rk-session-table.h"
#include "engine/rk-sessions.h"

#include <glib/gi18n.h>

#define RECENT (30 * RK_DAY)
#define MOST_SHOWN 20

static gboolean all;
static char *project;

static void
put_session (JsonBuilder *json, const RkState *state, const RkSession *session)
{
  rk_begin_object (json, NULL);
  rk_put_text (json, "id", session->id);
  rk_put_text (json, "agent", rk_state_find_account (state, session->account)->agent);
  rk_put_text (json, "account", session->account);
  rk_put_text (json, "cwd", session->folder);
  rk_put_text (json, "title", session->title);
  rk_put_text (json, "model", session->model);
  rk_put_text (json, "effort", session->effort);
  rk_put_text (json, "permission_mode", session->mode);
  rk_put_time (json, "last_turn_at", session->last_turn_at);
  rk_put_number (json, "context_tokens", session->context_tokens);
  rk_put_flag (json, "open", rk_session_is_open (session));
  rk_put_flag (json, "archived", session->is_archived);
  if (session->limit.kind != RK_LIMIT_NONE)
    {
      rk_begin_object (json, "limit");
      rk_put_text (json, "kind", rk_limit_names[session->limit.kind]);
      rk_put_time (json, "resets_at", session->limit.resets_at);
      json_builder_end_object (json);
    }
  else
    rk_put_text (json, "limit", NULL);
  json_builder_end_object (json);
}

static gboolean
run_sessions (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) sessions = rk_sessions_list (cli->engine, cli->state, &cli->choice, project,
                                                     all ? 0 : cli->state->now - RECENT, error);

  /* A folder that is gone may still have sessions. */
  if (sessions == NULL
      || (sessions->len == 0 && project != NULL && !rk_cli_check_folder (project, error)))
    return FALSE;

  if (cli->json != NULL)
    {
      rk_cli_begin_list (cli, "sessions");
      for (guint i = 0; i < sessions->len; i++)
        {
          put_session (cli->json, cli->state, sessions->pdata[i]);
          rk_cli_print_item (cli);
        }
    }
  else if (sessions->len == 0)
    rk_print ("%s", all ? _ ("There are no sessions.")
                        : _ ("There are no sessions from the last 30 days."));
  else
    {
      rk_session_table_print (cli->state, sessions, all ? G_MAXUINT : MOST_SHOWN, FALSE);
      if (!all && sessions->len > MOST_SHOWN)
        rk_print (ngettext ("%u more is shown with --all.", "%u more are shown with --all.",
                            sessions->len - MOST_SHOWN),
                  sessions->len - MOST_SHOWN);
    }
  return TRUE;
}

const RkCommand rk_sessions_command = {
  .name = "sessions",
  .usage = "sessions [--all] [--project DIR]",
  .summary = N_ ("List recent sessions, stopped ones first"),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("all", 'a', &all, N_ ("List all of them, however old")),
          RK_OPTION ("project", 0, &project, N_ ("Only those in this folder"), N_ ("DIR")),
          G_OPTION_ENTRY_NULL,
      },
  .run = run_sessions,
};
