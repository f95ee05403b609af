#include "cli/rk-reply.h"
#include "cli/rk-terms.h"
#include "core/rk-error.h"
#include "core/rk-time-parse.h"
#include "engine/rk-sessions.h"
#include "platform/rk-path.h"
#include "platform/rk-terminal.h"

#include <glib/gi18n.h>
#include <glib/gprintf.h>

static RkTermOptions options;
static char *session_option;
static char *project;

static gboolean
is_keyword (const char *keyword)
{
  return g_ascii_strcasecmp (session_option != NULL ? session_option : "auto", keyword) == 0;
}

static gboolean
run_add (RkCli *cli, GError **error)
{
  g_autofree char *folder = rk_path_resolve (project != NULL ? project : ".");
  g_autofree char *words = rk_cli_join_arguments (cli, 0);
  g_autoptr (RkSession) session = NULL;
  g_autofree char *text = NULL;
  g_autofree char *id = NULL;
  const RkAccount *account = NULL;
  RkTermOptions typed = options;
  RkTerms terms;

  if (cli->n_arguments > 0
      && (options.message != NULL || options.message_file != NULL || options.at != NULL))
    return rk_reject (error,
                      _ ("It is not clear what “%s” belongs to. Put the text in -m, and quotes "
                         "around values with spaces."),
                      words);
  if (cli->n_arguments > 1
      && rk_time_parse (cli->arguments[0], cli->state->now, cli->state->zone, RK_PARSE_ALLOW_DAY,
                        &(RkTime){ 0 }, NULL))
    return rk_reject (error, _ ("“%s” looks like a time. Give it with --at, and the text with -m."),
                      cli->arguments[0]);
  if (cli->n_arguments > 0)
    typed.message = words;
  if (typed.message == NULL && typed.message_file == NULL)
    {
      if (rk_terminal_has_input ())
        g_fprintf (stderr, "%s\n",
                   _ ("Type the message, and end it with Ctrl+D on a line of its own."));
      typed.message_file = (char *) "-";
    }
  if (!rk_cli_check_folder (folder, error) || !rk_terms_parse (cli, &typed, &terms, &text, error))
    return FALSE;

  if (is_keyword ("new"))
    account = rk_accounts_choose (cli->state, &cli->choice, error);
  else if (is_keyword ("auto"))
    session = rk_sessions_find_latest (cli->engine, cli->state, &cli->choice, folder, error);
  else
    session = rk_sessions_find (cli->state, &cli->choice, session_option, error);
  if (account == NULL && session == NULL)
    return FALSE;

  id = rk_queue_message (cli->engine, session != NULL ? session->account : account->name, session,
                         folder, &terms, error);
  return rk_reply_with_job (cli, id, error);
}

const RkCommand rk_add_command = {
  .name = "add",
  .usage = "add [-m TEXT] [--at TIME] [--session ID|auto|new]",
  .summary = N_ ("Queue a message"),
  .details = N_ ("With no text it reads standard input. With no time it goes as soon as there "
                 "is\nquota, which may be now."),
  .options =
      (const GOptionEntry[]){
          RK_TEXT_AND_TIME_OPTIONS (options),
          RK_OPTION ("session", 0, &session_option,
                     N_ ("By id, the folder’s latest (default), or new"), "ID|auto|new"),
          RK_OPTION ("project", 0, &project, N_ ("That folder, if it is not the current one"),
                     N_ ("DIR")),
          RK_RUN_OPTIONS (options),
          G_OPTION_ENTRY_NULL,
      },
  .max_arguments = RK_ANY_NUMBER,
  .run = run_add,
};
