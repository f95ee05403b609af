#include "agents/rk-agent.h"
#include "cli/rk-cli.h"
#include "cli/rk-past-out.h"
#include "cli/rk-print.h"
#include "core/rk-text.h"
#include "core/rk-time-parse.h"
#include "engine/rk-alarm.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-host.h"
#include "engine/rk-look.h"
#include "engine/rk-pacing.h"

#include <glib/gi18n.h>

#define STEPS_IN_STATUS 6
#define ENDED_IN_STATUS 3
#define SUBJECT_COLUMNS 36
#define BAR_CELLS 10
#define READING_LIFETIME (10 * RK_MINUTE)
#define PROBLEM_LIFETIME 15
#define MOST_DAYS 366

static gboolean refresh;
static char *from_option;
static char *days_option;

/* Takes a look at each chosen account whose last one is older than @age. */
static gboolean
look_if_older (RkCli *cli, RkTime age, GError **error)
{
  g_autoptr (GPtrArray) accounts = rk_accounts_filter (cli->state, &cli->choice, error);
  gboolean has_looked = FALSE;

  for (guint i = 0; accounts != NULL && i < accounts->len; i++)
    {
      const RkAccount *account = accounts->pdata[i];
      RkTime last_look = ABS (cli->state->now - account->look_ended_at);

      /* The user may have come to see whether their cure worked. */
      if (account->look != RK_LOOK_NONE && last_look < age
          && (rk_reason_state (account->problem) != RK_JOB_NEEDS_YOU
              || last_look < PROBLEM_LIFETIME))
        continue;
      if (!rk_look (cli->engine, account->name, NULL, NULL, error))
        return FALSE;
      has_looked = TRUE;
    }
  return accounts != NULL
         && (!has_looked
             || (rk_dispatch_sync (cli->engine, error) && rk_cli_load_state (cli, error)));
}

static void
add_window (RkTextTable *table, const RkState *state, const RkWindow *window)
{
  int used = rk_format_window_percent (window);
  g_autofree char *age = rk_time_format_distance (MIN (window->seen_at, state->now), state->now);
  g_autofree char *reset = rk_format_window_reset (state, window);
  g_autofree char *seen = g_strdup_printf (_ ("(seen %s)"), age);
  g_autofree char *pace = rk_format_pace (window->kind, window->fills_at, state->now, state->zone);
  g_autofree char *percent = g_strdup_printf ("%d%%", used);
  g_autoptr (GString) bar = g_string_new (NULL);

  for (int i = 0; i < BAR_CELLS; i++)
    g_string_append (bar, i * 100 / BAR_CELLS + 5 <= used ? "█" : "░");
  rk_table_add_row (table, 5, rk_format_window_name (window), bar->str, percent, reset, seen);
  rk_table_add_note (table, pace);
}

static void
print_account (const RkState *state, const RkAccount *account)
{
  g_autoptr (RkTextTable) table = rk_table_new ("  ");
  g_autoptr (GString) heading = g_string_new (rk_agent_of (account)->title);
  g_autofree char *problem = rk_reason_describe (account->problem, account->problem_detail);
  g_autofree char *cure = rk_reason_cure (account->problem, account->problem_detail);

  if (account->version != NULL)
    g_string_append_printf (heading, " %s", account->version);
  if (account->subscription != NULL)
    g_string_append_printf (heading, " · %s", account->subscription);
  if (state->accounts->len > 1)
    g_string_append_printf (heading, " · %s", account->name);
  rk_print_heading (heading->str);

  for (guint i = 0; i < account->quota.windows->len; i++)
    add_window (table, state, &g_array_index (account->quota.windows, RkWindow, i));
  rk_table_print (table);

  if (rk_quota_lacks_five_hours (&account->quota))
    rk_print ("  %s", _ ("This plan has no five-hour window, so there is nothing to preheat."));
  if (account->problem != RK_REASON_NONE)
    rk_print ("  %s. %s", problem, cure != NULL ? cure : "");
  else if (account->look == RK_LOOK_FAILED || account->look == RK_LOOK_UNSUPPORTED)
    rk_print ("  %s", _ ("Quota could not be read. “rekindle doctor” says more."));
  else if (refresh
           && rk_quota_next_safe_reading (&account->quota, state->now,
                                          rk_state_ceiling (state, account, NULL))
                  != state->now)
    rk_print ("  %s", _ ("Quota is not read just before a reset, since the agent could remember "
                         "the answer past it."));
  if (account->quota.credits == RK_CREDITS_ON)
    {
      g_autofree char *note = g_strdup_printf (_ ("Paid credits are on, so runs stop at %d%%."),
                                               (int) rk_state_ceiling (state, account, NULL));

      rk_print ("  %s", note);
    }
}

static void
show_accounts (RkCli *cli)
{
  RkState *state = cli->state;
  g_autoptr (GPtrArray) accounts = rk_accounts_filter (state, &cli->choice, NULL);

  rk_pacing_measure (cli->engine, state);
  if (cli->json != NULL)
    rk_begin_array (cli->json, "accounts");
  for (guint i = 0; accounts != NULL && i < accounts->len; i++)
    if (cli->json != NULL)
      rk_put_account (cli->json, accounts->pdata[i]);
    else
      print_account (state, accounts->pdata[i]);
  if (cli->json != NULL)
    json_builder_end_array (cli->json);
}

static void
add_step (RkTextTable *table, const RkState *state, const RkStep *step)
{
  g_autofree char *time = rk_format_step_time (state, step);
  g_autofree char *what = step->job != NULL ? rk_job_summary (step->job, SUBJECT_COLUMNS)
                                            : g_strdup (rk_job_kind_label (step->kind));
  g_autofree char *reason = rk_format_step_reason (state, step);
  g_autofree char *cure = rk_format_step_advice (state, step);

  rk_table_add_row (table, 6, time, step->job != NULL ? step->job->id : NULL,
                    state->accounts->len > 1 ? step->account->name : NULL, what,
                    step->job != NULL ? rk_job_mode (step->job) : NULL, reason);
  rk_table_add_note (table, cure);
}

/* Shows the steps from @from to @until, and any that need the user. */
static void
show_steps (RkCli *cli, const RkPlan *plan, RkTime from, RkTime until, guint limit,
            const char *indent)
{
  g_autoptr (GPtrArray) accounts = rk_accounts_filter (cli->state, &cli->choice, NULL);
  g_autoptr (RkTextTable) table = rk_table_new (indent);
  guint n_steps = 0;
  guint n_hidden = 0;

  if (cli->json != NULL)
    rk_begin_array (cli->json, "steps");
  for (guint i = 0; accounts != NULL && i < plan->steps->len; i++)
    {
      const RkStep *step = &g_array_index (plan->steps, RkStep, i);

      if (!g_ptr_array_find (accounts, step->account, NULL)
          || (step->at != 0 && (step->at < from || step->at >= until)))
        continue;
      if (++n_steps > limit
          && (rk_reason_state (step->reason) != RK_JOB_NEEDS_YOU || n_steps - n_hidden > 2 * limit))
        n_hidden++;
      else if (cli->json != NULL)
        rk_put_step (cli->json, step);
      else
        add_step (table, cli->state, step);
    }

  rk_table_print (table);
  if (cli->json != NULL)
    json_builder_end_array (cli->json);
  else if (n_steps == 0)
    rk_print (
        "%s%s", indent,
        _ ("Nothing is planned. Try “rekindle resume”, “rekindle add” or “rekindle preheat”."));
  else if (n_hidden > 0)
    {
      g_autofree char *more = g_strdup_printf (
          ngettext ("%u more is in “rekindle plan”.", "%u more are in “rekindle plan”.", n_hidden),
          n_hidden);

      rk_print ("%s%s", indent, more);
    }
}

static void
show_ended (RkCli *cli, GPtrArray *history)
{
  const RkState *state = cli->state;
  g_autoptr (RkTextTable) table = rk_table_new ("  ");
  guint i = 0;

  if (cli->json != NULL)
    rk_begin_array (cli->json, "recent");
  for (; i < history->len && ((RkJob *) history->pdata[i])->finished_at > state->now - RK_DAY; i++)
    {
      const RkJob *job = history->pdata[i];
      g_autofree char *time = rk_time_format_full (job->finished_at, state->now, state->zone);
      g_autofree char *what = rk_job_summary (job, SUBJECT_COLUMNS);
      g_autofree char *reason = rk_reason_describe (job->reason, job->detail);

      if (cli->json != NULL)
        rk_put_job (cli->json, NULL, state, job, NULL);
      else
        rk_table_add_row (table, 4, time, job->id, what, reason);
    }

  if (cli->json != NULL)
    json_builder_end_array (cli->json);
  else if (i > 0)
    {
      rk_print_heading (_ ("Lately"));
      rk_table_print (table);
    }
}

static void
show_hosts (RkCli *cli)
{
  const RkState *state = cli->state;
  const RkScheduler *scheduler = rk_alarm_get_scheduler (cli->engine);
  g_autofree char *failure = rk_alarm_get_failure (cli->engine);
  gboolean is_served = rk_host_is_serving (cli->engine);
  RkTime last_tick = rk_host_get_last_tick (cli->engine);
  g_autofree char *tick = rk_time_format_full (last_tick, state->now, state->zone);
  g_autoptr (GString) line = g_string_new (NULL);

  if (cli->json != NULL)
    {
      rk_put_text (cli->json, "scheduler", scheduler != NULL ? scheduler->name : "none");
      rk_put_flag (cli->json, "alarm_set", rk_alarm_is_set (cli->engine) && failure == NULL);
      rk_put_flag (cli->json, "serving", is_served);
      rk_put_time (cli->json, "last_tick_at", last_tick);
      return;
    }

  if (failure != NULL)
    g_string_printf (line, _ ("The alarm could not be set: %s"), failure);
  else if (rk_alarm_is_set (cli->engine) && scheduler != NULL)
    g_string_printf (line, _ ("The alarm is set with %s"), scheduler->name);
  else if (is_served)
    g_string_assign (line, _ ("“rekindle serve” is running"));
  else if (state->jobs->len > 0 || (state->rules->len > 0 && state->paused_until != RK_NEVER))
    g_string_assign (line, _ ("No alarm is set, so nothing runs without “rekindle serve”"));
  else
    g_string_assign (line, _ ("No alarm is needed"));
  if (last_tick != 0)
    g_string_append_printf (g_string_append (line, " · "), _ ("last tick %s"), tick);
  rk_print_heading (_ ("Scheduler"));
  rk_print ("  %s", line->str);
}

static gboolean
run_status (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) history =
      look_if_older (cli, RK_NEVER, error)
          ? rk_store_load_history (cli->engine->store, ENDED_IN_STATUS, error)
          : NULL;
  g_autoptr (RkPlan) plan = NULL;

  if (history == NULL)
    return FALSE;
  plan = rk_plan_new (cli->state, cli->state->now, cli->state->now + RK_WEEK);
  show_accounts (cli);
  if (cli->json == NULL)
    rk_print_heading (_ ("Next"));
  show_steps (cli, plan, 0, RK_NEVER, STEPS_IN_STATUS, "  ");
  show_ended (cli, history);
  show_hosts (cli);
  return TRUE;
}

static gboolean
run_quota (RkCli *cli, GError **error)
{
  if (!look_if_older (cli, refresh ? 0 : READING_LIFETIME, error))
    return FALSE;
  show_accounts (cli);
  return TRUE;
}

static gboolean
run_plan (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) accounts = rk_accounts_filter (cli->state, &cli->choice, error);
  g_autoptr (RkPlan) plan = NULL;
  RkTime from = cli->state->now;
  int days = 7;

  if (accounts == NULL
      || (from_option != NULL
          && !rk_time_parse (from_option, from, cli->state->zone,
                             RK_PARSE_ALLOW_PAST | RK_PARSE_ALLOW_DAY | RK_PARSE_LOOK_BACK, &from,
                             error))
      || (days_option != NULL
          && !rk_text_to_number (days_option, "--days", 1, MOST_DAYS, &days, error)))
    return FALSE;

  if (!rk_past_show (cli, accounts, from, from + days * RK_DAY, error))
    return FALSE;
  plan = rk_plan_new (cli->state, from, from + days * RK_DAY);
  show_steps (cli, plan, from, from + days * RK_DAY, G_MAXINT, "");
  return TRUE;
}

const RkCommand rk_status_command = {
  .name = "status",
  .usage = "status",
  .summary = N_ ("Show quota, what runs next and why"),
  .run = run_status,
};

const RkCommand rk_quota_command = {
  .name = "quota",
  .usage = "quota [--refresh]",
  .summary = N_ ("Show how full each window is"),
  .details =
      N_ ("Quota is read with no model request,\nif the last reading is over ten minutes old."),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("refresh", 'r', &refresh, N_ ("Read it now")),
          G_OPTION_ENTRY_NULL,
      },
  .run = run_quota,
};

const RkCommand rk_plan_command = {
  .name = "plan",
  .usage = "plan [--from TIME] [--days N]",
  .summary = N_ ("Show every coming step"),
  .options =
      (const GOptionEntry[]){
          RK_OPTION ("from", 0, &from_option,
                     N_ ("Start here. A past time shows what happened too"), N_ ("TIME")),
          RK_OPTION ("days", 0, &days_option, N_ ("Cover this many days, and not 7"), "N"),
          G_OPTION_ENTRY_NULL,
      },
  .run = run_plan,
};
