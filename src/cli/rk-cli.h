#pragma once

#include "cli/rk-json-out.h"
#include "engine/rk-accounts.h"

#include <stdio.h>

/* One call of the program. */
typedef struct
{
  const char *usage;            /* of the command, for errors */
  const char *const *arguments; /* what follows the command, less the options */
  int n_arguments;
  RkChoice choice;
  char *home;
  RkEngine *engine;
  RkState *state;             /* as it was when it was loaded */
  JsonBuilder *json;          /* the open top-level object with --json, and otherwise NULL */
  const char *item_separator; /* NULL unless a list has begun */
  gboolean has_failed;        /* Exit with 1, although there is no error to print. */
} RkCli;

typedef enum
{
  RK_NEEDS_ACCOUNTS, /* the store, with this environment's accounts in it */
  RK_NEEDS_STORE,    /* for hosts: does nothing if there is none yet */
  RK_NEEDS_NOTHING,
} RkNeeds;

typedef struct
{
  const char *name;
  const char *usage;
  const char *summary; /* NULL hides the command */
  const char *details;
  const GOptionEntry *options;
  int min_arguments;
  int max_arguments;
  RkNeeds needs;
  gboolean (*run) (RkCli *cli, GError **error);
  /* Hears of a failure in running or in opening the store. May be NULL. */
  void (*failed) (RkCli *cli, const GError *error);
} RkCommand;

#define RK_ANY_NUMBER G_MAXINT

/* Values are taken as the bytes that they are: GLib would refuse UTF-8 in the C locale. */
#define RK_OPTION(name, letter, variable, description, value)                                      \
  {                                                                                                \
    name, letter, G_OPTION_FLAG_NONE, G_OPTION_ARG_FILENAME, variable, description, value          \
  }
#define RK_FLAG(name, letter, variable, description)                                               \
  {                                                                                                \
    name, letter, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE, variable, description, NULL               \
  }

extern const RkCommand rk_account_command, rk_add_command, rk_auto_command, rk_cancel_command,
    rk_config_command, rk_doctor_command, rk_edit_command, rk_gui_command, rk_lang_command,
    rk_learn_command, rk_list_command, rk_log_command, rk_move_command, rk_plan_command,
    rk_preheat_command, rk_quota_command, rk_rehearse_command, rk_resume_command, rk_retry_command,
    rk_serve_command, rk_sessions_command, rk_show_command, rk_status_command, rk_takeover_command,
    rk_tick_command, rk_uninstall_command, rk_work_command;
extern const RkCommand rk_push_command, rk_install_command, rk_statusline_command, rk_tap_command;

/* `rekindle hook`, which the agents call. Returns the exit status. */
int rk_cli_hook (char **arguments);

gboolean rk_cli_reject_usage (RkCli *cli, GError **error);
/* The arguments from @first on, as one text: a time need not be quoted. */
char *rk_cli_join_arguments (RkCli *cli, int first);
/* The typed answer, normalized, or NULL if nobody is there to ask. */
char *rk_cli_ask (RkCli *cli, const char *question);
gboolean rk_cli_can_ask (RkCli *cli);
gboolean rk_cli_check_folder (const char *folder, GError **error);
gboolean rk_cli_load_state (RkCli *cli, GError **error);

/* Begins the last member of the JSON object, as an array of any length. Each element is printed
 * once it is put, since a tree takes 10 KB for each. So nothing may fail from here on. */
void rk_cli_begin_list (RkCli *cli, const char *name);
void rk_cli_print_item (RkCli *cli);
/* Prints the object, or what is left of it. */
void rk_cli_print_json (RkCli *cli);
