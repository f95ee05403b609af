#include "cli/rk-print.h"
#include "cli/rk-reply.h"
#include "cli/rk-rules-out.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "core/rk-time-parse.h"
#include "core/rk-time-words.h"
#include "engine/rk-queue.h"
#include "engine/rk-schedule.h"
#include "platform/rk-file.h"

#include <glib/gi18n.h>

static gboolean replace;

static gboolean
run_list (RkCli *cli, const RkAccount *account, GError **error)
{
  return rk_rules_show (cli, FALSE, NULL, error);
}

static gboolean
run_add (RkCli *cli, const RkAccount *account, GError **error)
{
  g_autofree char *words = rk_cli_join_arguments (cli, 1);
  g_autofree char *plain = rk_time_words_to_english (words);
  /* Either half may have spaces in it: the time starts at the first digit. */
  g_auto (GStrv) halves = rk_text_match (plain, "^(\\D*?),? (?:at )?(-?\\d.*|noon|midnight)$");
  g_autoptr (RkChange) change = rk_change_new ();
  int minute;
  int days;

  if (!rk_days_parse (halves != NULL ? halves[1] : cli->arguments[1], &days, error))
    return FALSE;
  if (halves == NULL && cli->n_arguments == 2)
    return rk_reject (
        error, _ ("The time of the reset is missing, as in “rekindle preheat add mon-fri 11:00”."));
  if (!rk_schedule_parse_reset (halves != NULL ? halves[2] : words + strlen (cli->arguments[1]) + 1,
                                &minute, error))
    return FALSE;

  rk_change_add (change, account->name, days, minute);
  return rk_schedule_change (cli->engine, change, error)
         && rk_rules_show (cli, TRUE, change->added->pdata[0], error);
}

static gboolean
run_remove (RkCli *cli, const RkAccount *account, GError **error)
{
  g_autoptr (RkChange) change = rk_change_new ();
  int id;

  if (!rk_text_to_number (cli->arguments[1], "preheat remove", 1, 99999, &id, error))
    return FALSE;
  for (guint i = 0; i < cli->state->rules->len; i++)
    {
      const RkRule *rule = cli->state->rules->pdata[i];

      if (rule->id == id)
        rk_change_remove (change, rule->account, rule->days, rule->minute);
    }
  if (change->removed->len == 0)
    return rk_reject (error, _ ("There is no rule %d. “rekindle preheat list” shows them."), id);
  return rk_schedule_change (cli->engine, change, error) && rk_rules_show (cli, FALSE, NULL, error);
}

static gboolean
pause_until (RkCli *cli, RkTime until, GError **error)
{
  g_autoptr (RkChange) change = rk_change_new ();

  change->paused_until = until;
  if (until == 0)
    g_array_append_vals (change->unskipped, cli->state->skipped_days->data,
                         cli->state->skipped_days->len);
  return rk_schedule_change (cli->engine, change, error)
         && rk_rules_show (cli, until == 0, NULL, error);
}

static gboolean
run_skip (RkCli *cli, const RkAccount *account, GError **error)
{
  g_autoptr (RkChange) change = rk_change_new ();
  g_autofree char *text = rk_cli_join_arguments (cli, 1);
  GDate date = rk_time_to_date (cli->state->now, cli->state->zone);
  RkTime time;

  /* From today's start, so that today can be named too. */
  if (!rk_time_parse (text, rk_time_from_wall (&date, 0, cli->state->zone, 0), cli->state->zone,
                      RK_PARSE_ALLOW_DAY, &time, error))
    return FALSE;
  date = rk_time_to_date (time, cli->state->zone);
  rk_change_skip (change, &date, TRUE);
  return rk_schedule_change (cli->engine, change, error) && rk_rules_show (cli, FALSE, NULL, error);
}

static gboolean
run_pause (RkCli *cli, const RkAccount *account, GError **error)
{
  gboolean says_until = g_ascii_strcasecmp (cli->arguments[1], "until") == 0;
  g_autofree char *text = rk_cli_join_arguments (cli, says_until ? 2 : 1);
  RkTime until;

  return rk_time_parse (text, cli->state->now, cli->state->zone, RK_PARSE_ALLOW_DAY, &until, error)
         && pause_until (cli, until, error);
}

static gboolean
run_off (RkCli *cli, const RkAccount *account, GError **error)
{
  if (!pause_until (cli, RK_NEVER, error))
    return FALSE;

  for (guint i = 0; cli->json == NULL && i < cli->state->jobs->len; i++)
    {
      const RkJob *job = cli->state->jobs->pdata[i];

      if (job->kind == RK_JOB_PREHEAT)
        rk_print (_ ("A single ping is still queued. “rekindle cancel %s” drops it."), job->id);
    }
  return TRUE;
}

static gboolean
run_on (RkCli *cli, const RkAccount *account, GError **error)
{
  return pause_until (cli, 0, error);
}

static gboolean
run_import (RkCli *cli, const RkAccount *account, GError **error)
{
  g_autoptr (GString) text = rk_file_read (cli->arguments[1], RK_SCHEDULE_FILE_LIMIT, error);
  g_autoptr (RkScheduleFile) file =
      text != NULL ? rk_schedule_file_parse (text->str, text->len, error) : NULL;
  g_autoptr (RkChange) change =
      file != NULL ? rk_schedule_import (cli->state, account->name, file, replace) : NULL;

  if (change == NULL || !rk_schedule_change (cli->engine, change, error))
    return FALSE;
  if (cli->json == NULL && *file->proxy != '\0')
    rk_print (_ ("The agents will go through the file’s proxy, %s."), file->proxy);
  return rk_rules_show (cli, TRUE, NULL, error);
}

static gboolean
run_export (RkCli *cli, const RkAccount *account, GError **error)
{
  g_autofree char *text = rk_schedule_export (cli->state, account->name);

  /* The file is JSON already. */
  g_clear_object (&cli->json);
  fputs (text, stdout);
  return TRUE;
}

static gboolean
queue_ping (RkCli *cli, const RkAccount *account, RkTime at, GError **error)
{
  g_autofree char *id = rk_queue_ping (cli->engine, account->name, at, error);

  return rk_reply_with_job (cli, id, error);
}

static gboolean
run_at (RkCli *cli, const RkAccount *account, GError **error)
{
  g_autofree char *text =
      rk_cli_join_arguments (cli, g_ascii_strcasecmp (cli->arguments[0], "at") == 0);
  RkTime at;

  return rk_time_parse (text, cli->state->now, cli->state->zone, RK_PARSE_DEFAULT, &at, error)
         && queue_ping (cli, account, at, error);
}

static gboolean
run_reset (RkCli *cli, const RkAccount *account, GError **error)
{
  g_autofree char *text = rk_cli_join_arguments (cli, 1);
  RkTime at;

  return rk_schedule_parse_one_reset (text, cli->state->now, cli->state->zone, &at, error)
         && queue_ping (cli, account, at, error);
}

static const struct
{
  const char *name;
  const char *usage;
  int min_arguments;
  int max_arguments;
  gboolean needs_account;
  gboolean (*run) (RkCli *cli, const RkAccount *account, GError **error);
} actions[] = {
  { "list", "preheat list", 0, 1, FALSE, run_list },
  { "add", "preheat add DAYS TIME", 2, RK_ANY_NUMBER, TRUE, run_add },
  { "remove", "preheat remove ID", 2, 2, FALSE, run_remove },
  { "pause", "preheat pause UNTIL", 2, RK_ANY_NUMBER, FALSE, run_pause },
  { "skip", "preheat skip DAY", 2, RK_ANY_NUMBER, FALSE, run_skip },
  { "off", "preheat off", 1, 1, FALSE, run_off },
  { "on", "preheat on", 1, 1, FALSE, run_on },
  { "import", "preheat import FILE", 2, 2, TRUE, run_import },
  { "export", "preheat export", 1, 1, TRUE, run_export },
  { "reset", "preheat reset TIME", 2, RK_ANY_NUMBER, TRUE, run_reset },
  { "at", "preheat at TIME", 2, RK_ANY_NUMBER, TRUE, run_at },
  { "now", "preheat now", 1, 1, TRUE, run_at },
  { "in", "preheat in WAIT", 2, RK_ANY_NUMBER, TRUE, run_at },
  { "+", "preheat +2h", 1, RK_ANY_NUMBER, TRUE, run_at },
};

/* A wait, in any language, is named "+". */
static char *
name_action (RkCli *cli)
{
  g_autofree char *words = rk_cli_join_arguments (cli, 0);
  g_autofree char *english = rk_time_words_to_english (words);

  if (*english == '+' || g_str_has_prefix (english, "in ")
      || g_regex_match_simple ("^\\d.* later$", english, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT))
    return g_strdup ("+");
  return rk_text_normalize (cli->n_arguments > 0 ? cli->arguments[0] : "list");
}

static gboolean
run_preheat (RkCli *cli, GError **error)
{
  g_autofree char *name = name_action (cli);

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      const RkAccount *account;

      if (!g_str_equal (name, actions[i].name))
        continue;
      cli->usage = actions[i].usage;
      if (cli->n_arguments < actions[i].min_arguments
          || cli->n_arguments > actions[i].max_arguments)
        return rk_cli_reject_usage (cli, error);
      account =
          actions[i].needs_account ? rk_accounts_choose (cli->state, &cli->choice, error) : NULL;
      return (account != NULL || !actions[i].needs_account) && actions[i].run (cli, account, error);
    }

  if (g_ascii_isdigit (*name))
    return rk_reject (error,
                      _ ("“%1$s” could be the time of the ping or of the reset. Say “preheat at "
                         "%1$s” or “preheat reset %1$s”, or +2h for a ping from now."),
                      cli->arguments[0]);
  return rk_reject (
      error, _ ("“%s” is not something that preheat does. “rekindle preheat --help” lists those."),
      cli->arguments[0]);
}

const RkCommand rk_preheat_command = {
  .name = "preheat",
  .usage = "preheat add DAYS TIME | reset TIME | at TIME | +2h | …",
  .summary = N_ ("Open a window early, so that it resets when you want"),
  .details = N_ ("Weekly rules, by the time of the reset:\n"
                 "  add DAYS TIME   as in: add mon-fri 11:00\n"
                 "  list\n"
                 "  remove ID\n"
                 "  pause UNTIL     as in: pause monday\n"
                 "  skip DAY        as in: skip tomorrow\n"
                 "  off             keeps the rules\n"
                 "  on              also ends a pause and all skips\n"
                 "  import FILE     a schedule.json\n"
                 "  export\n"
                 "\n"
                 "One ping:\n"
                 "  reset TIME      so that the window resets then\n"
                 "  at TIME         sent then\n"
                 "  +2h             sent that long from now"),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("replace", 0, &replace, N_ ("With import: drop the account’s other rules")),
          G_OPTION_ENTRY_NULL,
      },
  .max_arguments = RK_ANY_NUMBER,
  .run = run_preheat,
};
