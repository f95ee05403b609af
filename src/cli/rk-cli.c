#include "cli/rk-cli.h"

#include "core/rk-error.h"
#include "core/rk-text.h"
#include "platform/rk-terminal.h"

#include <glib/gi18n.h>
#include <glib/gprintf.h>
#include <stdio.h>

gboolean
rk_cli_reject_usage (RkCli *cli, GError **error)
{
  return rk_reject (error, _ ("Usage: rekindle %s"), cli->usage);
}

char *
rk_cli_join_arguments (RkCli *cli, int first)
{
  return g_strjoinv (" ", (char **) cli->arguments + first);
}

char *
rk_cli_ask (RkCli *cli, const char *question)
{
  char answer[256];

  if (!rk_cli_can_ask (cli))
    return NULL;
  fflush (stdout);
  g_fprintf (stderr, "%s ", question);
  return fgets (answer, sizeof answer, stdin) != NULL ? rk_text_normalize (answer) : NULL;
}

gboolean
rk_cli_can_ask (RkCli *cli)
{
  return cli->json == NULL && rk_terminal_has_input ();
}

gboolean
rk_cli_check_folder (const char *folder, GError **error)
{
  return g_file_test (folder, G_FILE_TEST_IS_DIR)
         || rk_reject (error, _ ("There is no folder %s."), folder);
}

gboolean
rk_cli_load_state (RkCli *cli, GError **error)
{
  g_clear_pointer (&cli->state, rk_state_free);
  cli->state = rk_accounts_load (cli->engine, error);
  return cli->state != NULL;
}
