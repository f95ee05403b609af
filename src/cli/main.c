#include "config.h"

#include "agents/rk-program.h"
#include "cli/rk-cli.h"
#include "cli/rk-describe.h"
#include "cli/rk-print.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "engine/rk-dispatch.h"
#include "platform/rk-process.h"
#include "platform/rk-terminal.h"
#include "platform/rk-translation.h"

#include <glib/gi18n.h>

#define EXIT_BAD_INPUT 2

static const RkCommand *const commands[] = {
  &rk_status_command,     &rk_quota_command,     &rk_plan_command,     &rk_sessions_command,
  &rk_resume_command,     &rk_add_command,       &rk_auto_command,     &rk_preheat_command,
  &rk_learn_command,      &rk_list_command,      &rk_show_command,     &rk_edit_command,
  &rk_move_command,       &rk_retry_command,     &rk_cancel_command,   &rk_takeover_command,
  &rk_log_command,        &rk_doctor_command,    &rk_rehearse_command, &rk_config_command,
  &rk_lang_command,       &rk_push_command,      &rk_account_command,  &rk_install_command,
  &rk_statusline_command, &rk_uninstall_command, &rk_tap_command,      &rk_gui_command,
  &rk_serve_command,      &rk_tick_command,      &rk_work_command,
};

static struct
{
  gboolean json;
  gboolean version;
  char *agent;
  char *account;
  char *home;
  GStrv arguments;
} common;

static const GOptionEntry common_options[] = {
  RK_FLAG ("json", 0, &common.json, N_ ("Print one JSON object")),
  RK_OPTION ("agent", 0, &common.agent, N_ ("Choose by agent"), N_ ("NAME")),
  RK_OPTION ("account", 0, &common.account, N_ ("Choose by account"), N_ ("NAME")),
  RK_OPTION ("home", 0, &common.home, N_ ("Keep the data here, as REKINDLE_HOME does"), N_ ("DIR")),
  RK_FLAG ("version", 0, &common.version, N_ ("Print the version")),
  { G_OPTION_REMAINING, 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_FILENAME_ARRAY, &common.arguments, NULL,
    NULL },
  G_OPTION_ENTRY_NULL,
};

static void
print_as_is (const char *text)
{
  fputs (text, stdout);
}

/* Takes the first argument that is neither an option nor an option's value out of @argv. */
static char *
take_command_name (GStrv argv)
{
  static const char *const with_value[] = { "--agent", "--account", "--home", NULL };

  for (char **word = argv + 1; *word != NULL; word++)
    if (**word != '-' && !g_strv_contains (with_value, word[-1]))
      {
        char *name = *word;

        memmove (word, word + 1, g_strv_length (word) * sizeof *word);
        return name;
      }
  return NULL;
}

static const RkCommand *
find_command (const char *name, GError **error)
{
  const RkCommand *similar = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      if (g_str_equal (commands[i]->name, name))
        return commands[i];
      if (commands[i]->summary != NULL && g_ascii_strncasecmp (commands[i]->name, name, 3) == 0)
        similar = commands[i];
    }
  if (similar != NULL)
    rk_reject (error, _ ("There is no command “%1$s”. Did you mean “%2$s”?"), name, similar->name);
  else
    rk_reject (error, _ ("There is no command “%s”. “rekindle help” lists them."), name);
  return NULL;
}

static void
print_overview (void)
{
  g_autoptr (RkTextTable) table = rk_table_new ("  ");

  rk_print ("%s\n", _ ("Rekindle preheats your agent’s usage window, resumes work that the limit "
                       "stopped,\nand delivers delayed messages."));
  rk_print_heading (_ ("Usage: rekindle [COMMAND] [--json] [OPTION…]"));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (commands[i]->summary != NULL)
      rk_table_add_row (table, 2, commands[i]->name, _ (commands[i]->summary));
  rk_table_print (table);
  rk_print ("\n%s", _ ("“rekindle COMMAND --help” says more. Times are written as 09:00, "
                       "9am,\n“tomorrow 12:30pm”, “fri 8:00”, +2h or in ISO 8601."));
}

static gboolean
parse_options (const RkCommand *command, GStrv *argv, gboolean wants_help, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autofree char *program = g_strconcat ("rekindle ", command->usage, NULL);
  g_autofree char *summary =
      g_strjoin ("\n\n", _ (command->summary != NULL ? command->summary : command->name),
                 command->details != NULL ? _ (command->details) : NULL, NULL);
  g_autoptr (GError) failure = NULL;

  if (wants_help)
    {
      g_strfreev (*argv);
      *argv = g_strsplit ("rekindle --help", " ", -1);
    }
  /* GLib would put its own “[OPTION…]” in front of the command. */
  g_set_prgname (program);
  g_option_context_set_summary (context, summary);
  if (command->options != NULL)
    g_option_context_add_main_entries (context, command->options, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, common_options, GETTEXT_PACKAGE);
  if (g_option_context_parse_strv (context, argv, &failure))
    return TRUE;
  /* Translators: what is wrong with an option, and a command's name. */
  return rk_reject (error, _ ("%1$s. “rekindle %2$s --help” lists the options."), failure->message,
                    command->name);
}

static gboolean
open_store (RkCli *cli, RkNeeds needs, GError **error)
{
  if (cli->engine == NULL)
    cli->engine = rk_engine_open (cli->home, error);
  if (cli->engine == NULL || needs == RK_NEEDS_STORE)
    return cli->engine != NULL;

  /* A runner that died while no host was there must not be shown as running. */
  return rk_dispatch_recover (cli->engine, error) && rk_cli_load_state (cli, error);
}

static gboolean
run_command (const RkCommand *command, RkCli *cli, GError **error)
{
  static const char *const none[] = { NULL };

  cli->usage = command->usage;
  cli->arguments = common.arguments != NULL ? (const char *const *) common.arguments : none;
  cli->n_arguments = (int) g_strv_length ((char **) cli->arguments);
  cli->choice = (RkChoice){ common.agent, common.account };
  cli->home = rk_engine_choose_home (common.home);
  if (cli->engine != NULL
      && (command->needs == RK_NEEDS_NOTHING || !g_str_equal (cli->engine->home, cli->home)))
    g_clear_pointer (&cli->engine, rk_engine_close);
  if (common.json)
    {
      rk_translation_start_plain ();
      cli->json = json_builder_begin_object (json_builder_new ());
    }

  if (cli->n_arguments < command->min_arguments || cli->n_arguments > command->max_arguments)
    return rk_cli_reject_usage (cli, error);
  if (command->needs != RK_NEEDS_STORE || rk_store_exists (cli->home))
    if ((command->needs != RK_NEEDS_NOTHING && !open_store (cli, command->needs, error))
        || !command->run (cli, error))
      {
        if (command->failed != NULL)
          command->failed (cli, *error);
        return FALSE;
      }
  if (cli->json != NULL)
    rk_cli_print_json (cli);
  return TRUE;
}

static gboolean
run (RkCli *cli, char **original_argv, GError **error)
{
  g_auto (GStrv) argv = g_strdupv (original_argv);
  g_autofree char *name = take_command_name (argv);
  gboolean wants_help = g_strcmp0 (name, "help") == 0;
  const RkCommand *command;

  /* Neither a worker nor the status line's tap speaks to the user. */
  if (g_strcmp0 (name, RK_WORK_COMMAND) != 0 && g_strcmp0 (name, rk_tap_command.name) != 0)
    {
      cli->engine = rk_engine_open_early (argv);
      rk_engine_start_translation (cli->engine);
    }
  if (wants_help)
    rk_text_take (&name, take_command_name (argv));
  if (name == NULL
      && (wants_help || g_strv_contains ((const char *const *) argv, "--help")
          || g_strv_contains ((const char *const *) argv, "-h")))
    {
      print_overview ();
      return TRUE;
    }

  command = find_command (name != NULL ? name : "status", error);
  if (command == NULL || !parse_options (command, &argv, wants_help, error))
    return FALSE;
  if (common.version)
    rk_print ("Rekindle %s", RK_VERSION);
  return common.version || run_command (command, cli, error);
}

static int
hold (char **command)
{
  g_autoptr (RkEngine) engine = rk_engine_open_early (command);

  rk_engine_start_translation (engine);
  g_clear_pointer (&engine, rk_engine_close);
  return rk_terminal_hold ((const char *const *) command);
}

int
main (int argc, char **argv)
{
  const RkCommandTable table = { commands, G_N_ELEMENTS (commands), common_options };
  const RkAgent *agent = argc > 2 ? rk_agent_find (argv[2], NULL) : NULL;
  g_autoptr (GError) error = NULL;
  RkCli cli = { 0 };
  gboolean succeeded;

  if (agent != NULL && g_str_equal (argv[1], RK_STAND_IN_COMMAND))
    return agent->stand_in ((const char *const *) argv + 3);
  if (agent != NULL && agent->gate != NULL && g_str_equal (argv[1], RK_GATE_COMMAND))
    return agent->gate ((const char *const *) argv + 3);

  rk_process_init ();
  /* In the C locale, GLib would print question marks for all but ASCII. */
  g_set_print_handler (print_as_is);
  /* Bad usage would exit with 2, which blocks the user's prompt. */
  if (argc > 1 && g_str_equal (argv[1], "hook"))
    return rk_cli_hook (argv + 2);
  /* Its arguments are another command's, and so must not be parsed. */
  if (argc > 2 && g_str_equal (argv[1], RK_HOLD_COMMAND))
    return hold (argv + 2);
  if (argc > 1 && g_str_equal (argv[1], RK_COMPLETE_COMMAND))
    return rk_describe_completions (&table, argv + 2);
  if (argc == 2 && g_str_equal (argv[1], RK_MANUAL_COMMAND))
    return rk_describe_manual (&table);
  succeeded = run (&cli, argv, &error);

  g_clear_pointer (&cli.state, rk_state_free);
  g_clear_pointer (&cli.engine, rk_engine_close);
  g_clear_object (&cli.json);
  g_free (cli.home);

  if (succeeded)
    return cli.has_failed || fflush (stdout) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
  rk_print_error (error->message);
  return g_error_matches (error, RK_ERROR, RK_ERROR_INPUT) ? EXIT_BAD_INPUT : EXIT_FAILURE;
}
