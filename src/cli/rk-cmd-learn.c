#include "cli/rk-print.h"
#include "cli/rk-reply.h"
#include "cli/rk-rules-out.h"
#include "core/rk-error.h"
#include "core/rk-lesson-text.h"
#include "engine/rk-lessons.h"
#include "engine/rk-schedule.h"

#include <glib/gi18n.h>

static gboolean apply;

static void
put_rules (JsonBuilder *json, const char *name, const GPtrArray *rules)
{
  rk_begin_array (json, name);
  for (guint i = 0; i < rules->len; i++)
    {
      const RkRule *rule = rules->pdata[i];
      g_autofree char *reset = rk_rule_format_reset (rule);
      g_auto (GStrv) days = rk_days_list (rule->days);

      rk_begin_object (json, NULL);
      rk_put_texts (json, "days", days);
      rk_put_text (json, "reset", reset);
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
}

static void
put_minutes (JsonBuilder *json, const char *name, RkTime amount)
{
  rk_put_number (json, name, (amount + RK_MINUTE / 2) / RK_MINUTE);
}

static void
put_percent (JsonBuilder *json, const char *name, double percent)
{
  if (percent >= 0)
    rk_put_number (json, name, (gint64) (percent + 0.5));
  else
    rk_put_text (json, name, NULL);
}

static void
put_report (JsonBuilder *json, const RkLesson *lesson)
{
  rk_begin_object (json, "report");
  rk_put_time (json, "from", lesson->from);
  rk_put_time (json, "until", lesson->until);
  rk_put_number (json, "working_days", lesson->n_days);
  rk_put_number (json, "windows_used", lesson->fills->len);
  rk_put_number (json, "windows_full", lesson->n_full);
  put_percent (json, "mean_used_percent", lesson->mean_used);
  put_minutes (json, "locked_out_minutes", lesson->locked);
  put_minutes (json, "longer_limits_minutes", lesson->locked_longer);
  put_minutes (json, "estimated_lost_minutes", lesson->lost);
  put_minutes (json, "estimated_saved_minutes", lesson->saved);
  rk_begin_array (json, "weekdays");
  for (int day = 0; day < 7; day++)
    {
      g_auto (GStrv) names = rk_days_list (1 << day);

      rk_begin_object (json, NULL);
      rk_put_text (json, "day", names[0]);
      put_minutes (json, "estimated_lost_minutes", lesson->lost_on[day]);
      put_minutes (json, "estimated_left_minutes", lesson->left_on[day]);
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
  rk_begin_array (json, "windows");
  for (guint i = 0; i < lesson->fills->len; i++)
    {
      const RkFill *fill = &g_array_index (lesson->fills, RkFill, i);

      rk_begin_object (json, NULL);
      rk_put_time (json, "start", fill->start);
      put_percent (json, "used_percent", fill->used);
      rk_put_flag (json, "is_estimate", fill->is_estimate);
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
  json_builder_end_object (json);
}

static void
print_weekdays (const RkLesson *lesson)
{
  g_autoptr (RkTextTable) table = rk_table_new ("  ");
  gboolean suggests = lesson->advice == RK_ADVICE_CHANGE;

  rk_table_add_header (table, 4, _ ("Day"), _ ("Usual hours"), lesson->lost > 0 ? _ ("Lost") : NULL,
                       suggests ? _ ("With the suggestion") : NULL);
  for (int day = 0; day < 7; day++)
    {
      g_autofree char *name = rk_days_format (1 << day);
      g_autofree char *hours = rk_format_working_hours (lesson->working_hours, G_DATE_MONDAY + day);
      g_autofree char *lost = rk_format_amount (lesson->lost_on[day]);
      g_autofree char *left = rk_format_amount (lesson->left_on[day]);

      if (hours != NULL || lesson->lost_on[day] > 0)
        rk_table_add_row (table, 4, name, hours, lesson->lost > 0 ? lost : NULL,
                          suggests ? left : NULL);
    }
  putchar ('\n');
  rk_table_print_whole (table);
}

static void
print_report (const RkLesson *lesson)
{
  /* Translators: the placeholder is the name of an account. */
  g_autofree char *heading = g_strdup_printf (_ ("The last 30 days of %s"), lesson->account);
  g_autofree char *windows = rk_format_windows_used (lesson);
  g_autofree char *lockouts = rk_format_lockouts (lesson);
  g_autofree char *advice = rk_format_advice (lesson);
  g_autofree char *rules = rk_format_rules (lesson->rules, lesson->account);

  rk_print_heading (heading);
  if (windows != NULL)
    rk_print ("%s", windows);
  if (lockouts != NULL)
    rk_print ("%s", lockouts);
  if (memchr (lesson->working_hours, TRUE, sizeof lesson->working_hours) != NULL)
    print_weekdays (lesson);
  if (windows != NULL)
    putchar ('\n');
  if (lesson->advice == RK_ADVICE_CHANGE)
    {
      /* Translators: the placeholder is a list of days and times, such as "Mon–Fri 11:00". */
      g_autofree char *suggestion = g_strdup_printf (_ ("Suggested resets: %s"), rules);

      rk_print_heading (suggestion);
    }
  rk_print ("%s", advice);
}

/* As commands, so that any of them is brought back by pasting its line. */
static void
print_replaced (const GPtrArray *replaced)
{
  for (guint i = 0; i < replaced->len; i++)
    {
      const RkRule *rule = replaced->pdata[i];
      g_autofree char *reset = rk_rule_format_reset (rule);
      g_auto (GStrv) names = rk_days_list (rule->days);
      g_autofree char *days = g_strjoinv (",", names);

      if (i == 0)
        rk_print ("%s", ngettext ("It replaced a rule, which this command brings back:",
                                  "It replaced some rules, which these commands bring back:",
                                  replaced->len));
      rk_print ("  rekindle preheat add %s %s --account %s", days, reset, rule->account);
    }
}

/* Says whether the account's next ping will run. */
static gboolean
foretell (RkCli *cli, const char *account, GError **error)
{
  g_autoptr (RkView) view =
      rk_engine_view (cli->engine, 0, cli->state->now + RK_WEEK + RK_DAY, error);

  if (view == NULL)
    return FALSE;
  if (cli->json == NULL)
    rk_rules_print_pause (view->state);
  for (guint i = 0; i < view->plan->steps->len; i++)
    {
      const RkStep *step = &g_array_index (view->plan->steps, RkStep, i);

      if (step->rule != NULL && g_str_equal (step->rule->account, account))
        {
          rk_reply_with_forecast (cli, view, step);
          break;
        }
    }
  return TRUE;
}

static gboolean
adopt (RkCli *cli, const RkLesson *lesson, GError **error)
{
  /* Learning may have taken a while. */
  g_autoptr (RkState) state = rk_engine_load (cli->engine, error);
  g_autoptr (RkChange) change = state != NULL ? rk_lesson_to_change (lesson, state) : NULL;
  g_autoptr (GPtrArray) replaced = g_ptr_array_new ();

  if (change == NULL || !rk_schedule_change (cli->engine, change, error))
    return FALSE;
  for (guint i = 0; i < state->rules->len; i++)
    if (g_str_equal (((RkRule *) state->rules->pdata[i])->account, lesson->account))
      g_ptr_array_add (replaced, state->rules->pdata[i]);

  if (cli->json != NULL)
    put_rules (cli->json, "replaced", replaced);
  else
    {
      rk_print ("\n%s", _ ("The suggestion is now your schedule."));
      print_replaced (replaced);
    }
  return foretell (cli, lesson->account, error);
}

static void
print_next_steps (const RkCli *cli, const GPtrArray *lessons)
{
  const RkLesson *lesson = lessons->pdata[0];
  g_autofree char *own = rk_format_rules (cli->state->rules, lesson->account);
  g_autofree char *command =
      g_strconcat ("rekindle learn --apply", cli->state->accounts->len > 1 ? " --account " : NULL,
                   lesson->account, NULL);

  if (lesson->advice == RK_ADVICE_CHANGE && own != NULL)
    /* Translators: a command, and a list of days and times. */
    rk_print (_ ("“%1$s” puts them in place of %2$s."), command, own);
  else if (lesson->advice == RK_ADVICE_CHANGE)
    rk_print (_ ("“%s” adopts them."), command);
  else if (apply)
    rk_print ("%s", _ ("Nothing was changed."));
  for (guint i = 1; i < lessons->len; i++)
    if (((RkLesson *) lessons->pdata[i])->n_days > 0)
      rk_print (_ ("“rekindle learn --account %s” shows another account that you used."),
                ((RkLesson *) lessons->pdata[i])->account);
}

static gboolean
run_learn (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) accounts = rk_accounts_filter (cli->state, &cli->choice, error);
  g_autoptr (GPtrArray) lessons =
      accounts != NULL ? rk_lessons_load (cli->engine, cli->state, accounts, error) : NULL;
  const RkLesson *lesson;
  gboolean adopts;

  if (lessons == NULL)
    return FALSE;
  if (apply && lessons->len > 1 && ((RkLesson *) lessons->pdata[1])->n_days >= RK_LEAST_DAYS)
    return rk_reject (error,
                      _ ("There are several accounts. Choose one with --agent or --account."));
  lesson = lessons->pdata[0];
  adopts = apply && lesson->advice == RK_ADVICE_CHANGE;

  if (cli->json != NULL)
    {
      rk_put_text (cli->json, "account", lesson->account);
      rk_put_text (cli->json, "advice", rk_advice_names[lesson->advice]);
      rk_put_flag (cli->json, "applied", adopts);
      put_rules (cli->json, "rules", lesson->rules);
      put_report (cli->json, lesson);
    }
  else
    print_report (lesson);
  if (cli->json == NULL && !adopts)
    print_next_steps (cli, lessons);
  return !adopts || adopt (cli, lesson, error);
}

const RkCommand rk_learn_command = {
  .name = "learn",
  .usage = "learn [--apply]",
  .summary = N_ ("Suggest preheats from the last 30 days of use"),
  .details = N_ ("Replays your month to find the reset times that would have cost the least\n"
                 "waiting. It reads transcripts on this machine, and sends no request."),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("apply", 0, &apply, N_ ("Adopt the suggestion in place of the account’s rules")),
          G_OPTION_ENTRY_NULL,
      },
  .run = run_learn,
};
