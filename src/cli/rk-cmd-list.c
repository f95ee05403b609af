#include "agents/rk-agent.h"
#include "cli/rk-print.h"
#include "cli/rk-reply.h"
#include "core/rk-text.h"
#include "engine/rk-audit.h"

#include <glib/gi18n.h>

#define SUBJECT_COLUMNS 60
#define ENTRIES_SHOWN 40

static gboolean all;
static gboolean jsonl;
static char *lines_option;

static void
add_job (RkTextTable *table, const RkState *state, const RkJob *job, const RkStep *step)
{
  g_autofree char *time = step != NULL
                              ? rk_format_step_time (state, step)
                              : rk_time_format_full (job->finished_at, state->now, state->zone);
  g_autofree char *legs =
      job->kind != RK_JOB_PREHEAT ? g_strdup_printf ("%d/%d", job->legs_used, job->legs) : NULL;
  g_autofree char *summary = rk_job_summary (job, SUBJECT_COLUMNS);
  g_autofree char *reason = step != NULL ? rk_format_step_reason (state, step)
                                         : rk_reason_describe (job->reason, job->detail);
  g_autofree char *cure = step != NULL ? rk_format_step_advice (state, step) : NULL;

  rk_table_add_row (table, 7, job->id, rk_job_state_label (job->state), time,
                    state->accounts->len > 1 ? job->account : NULL, rk_job_mode (job), legs,
                    summary);
  rk_table_add_note (table, job->reason != RK_REASON_FINISHED && job->reason != RK_REASON_CANCELLED
                                ? reason
                                : NULL);
  rk_table_add_note (table, cure);
}

/* From the oldest that ended to the last in the queue, so that a terminal shows what is current. */
static GPtrArray *
list_jobs (const RkState *state, const GPtrArray *history, GPtrArray *accounts, const RkPlan *plan)
{
  GPtrArray *jobs = g_ptr_array_new ();

  for (guint i = 0; i < history->len + state->jobs->len; i++)
    {
      gboolean has_ended = i < history->len;
      RkJob *job =
          has_ended ? history->pdata[history->len - 1 - i] : state->jobs->pdata[i - history->len];

      /* One that ends just now may be in both. */
      if (!(has_ended && rk_plan_find_step (plan, job->id) != NULL)
          && g_ptr_array_find (accounts, rk_state_find_account (state, job->account), NULL))
        g_ptr_array_add (jobs, job);
    }
  return jobs;
}

static void
print_jobs (const RkState *state, const GPtrArray *jobs, const RkPlan *plan)
{
  g_autoptr (RkTextTable) table = rk_table_new ("");

  rk_table_add_header (table, 7, _ ("Job"), _ ("State"), _ ("When"),
                       state->accounts->len > 1 ? _ ("Account") : NULL, _ ("Mode"), _ ("Legs"),
                       NULL);
  for (guint i = 0; i < jobs->len; i++)
    {
      const RkJob *job = jobs->pdata[i];

      add_job (table, state, job, rk_plan_find_step (plan, job->id));
    }
  rk_table_print (table);
}

static void
put_jobs (RkCli *cli, const GPtrArray *jobs, const RkPlan *plan)
{
  rk_cli_begin_list (cli, "jobs");
  for (guint i = 0; i < jobs->len; i++)
    {
      const RkJob *job = jobs->pdata[i];

      rk_put_job (cli->json, NULL, cli->state, job, rk_plan_find_step (plan, job->id));
      rk_cli_print_item (cli);
    }
}

static gboolean
run_list (RkCli *cli, GError **error)
{
  g_autoptr (RkPlan) plan = rk_plan_new (cli->state, cli->state->now, 0);
  g_autoptr (GPtrArray) accounts = rk_accounts_filter (cli->state, &cli->choice, error);
  g_autoptr (GPtrArray) history = NULL;
  g_autoptr (GPtrArray) jobs = NULL;

  if (accounts == NULL)
    return FALSE;
  history = all ? rk_store_load_history (cli->engine->store, -1, error) : g_ptr_array_new ();
  if (history == NULL)
    return FALSE;

  jobs = list_jobs (cli->state, history, accounts, plan);
  if (cli->json != NULL)
    put_jobs (cli, jobs, plan);
  else if (jobs->len > 0)
    print_jobs (cli->state, jobs, plan);
  else
    rk_print ("%s",
              all ? _ ("There are no jobs.")
                  : _ ("Nothing is queued. “rekindle list --all” shows jobs that have ended."));
  return TRUE;
}

static void
add_entry (RkCli *cli, RkTextTable *table, const RkLogEntry *entry, gboolean names_job)
{
  const RkState *state = cli->state;
  g_autofree char *event =
      rk_format_event (entry->reason, entry->detail, entry->at, entry->until, state->zone);
  g_autofree char *time = rk_time_format (entry->at, state->now, state->zone);

  if (cli->json != NULL)
    {
      rk_begin_object (cli->json, NULL);
      rk_put_time (cli->json, "at", entry->at);
      rk_put_text (cli->json, "job", entry->job);
      rk_put_reason (cli->json, entry->reason, entry->detail);
      rk_put_time (cli->json, "until", entry->until);
      json_builder_end_object (cli->json);
      rk_cli_print_item (cli);
      return;
    }
  rk_table_add_row (table, 3, time, names_job ? entry->job : NULL, event);
}

static gboolean
show_log (RkCli *cli, const char *job_id, int limit, const char *indent, GError **error)
{
  g_autoptr (GPtrArray) entries = rk_store_load_log (cli->engine->store, job_id, limit, error);
  g_autoptr (RkTextTable) table = rk_table_new (indent);

  if (entries == NULL)
    return FALSE;
  if (cli->json != NULL)
    rk_cli_begin_list (cli, "log");
  for (guint i = 0; i < entries->len; i++)
    add_entry (cli, table, entries->pdata[i], job_id == NULL);
  rk_table_print (table);

  if (cli->json == NULL && entries->len == 0)
    rk_print ("%s%s", indent, _ ("The log is empty."));
  return TRUE;
}

static void
add_field (RkTextTable *table, const char *name, const char *value)
{
  if (value != NULL)
    rk_table_add_row (table, 2, name, value);
}

static void
print_details (const RkState *state, const RkJob *job, const RkStep *step)
{
  g_autoptr (RkTextTable) table = rk_table_new ("  ");
  g_autofree char *summary = rk_job_summary (job, SUBJECT_COLUMNS);
  g_autofree char *heading = g_strdup_printf ("%s  %s", job->id, summary);
  g_autofree char *reason = step != NULL ? rk_format_step_reason (state, step)
                                         : rk_reason_describe (job->reason, job->detail);
  g_autofree char *cure = rk_reason_cure (job->reason, job->detail);
  g_autofree char *time = step != NULL
                              ? rk_format_step_time (state, step)
                              : rk_time_format_full (job->finished_at, state->now, state->zone);
  g_autofree char *terms = rk_format_terms (state, job);
  g_autofree char *legs =
      job->kind != RK_JOB_PREHEAT ? g_strdup_printf ("%d", job->legs_used) : NULL;
  g_autofree char *reset = job->window_ends_at != 0
                               ? rk_time_format_full (job->window_ends_at, state->now, state->zone)
                               : NULL;
  g_autofree char *used =
      job->quota_used > 0 ? g_strdup_printf (_ ("%.0f%% of a five-hour window"), job->quota_used)
                          : NULL;

  rk_print_heading (heading);
  add_field (table, _ ("State"), rk_job_state_label (job->state));
  rk_table_add_note (table, reason);
  rk_table_add_note (table, cure);
  add_field (table, step != NULL ? _ ("When") : _ ("Ended"), time);
  add_field (table, _ ("Reset"), reset);
  add_field (table, _ ("Account"), job->account);
  add_field (table, _ ("Session"), job->session);
  rk_table_add_note (table, terms);
  add_field (table, _ ("Fallback"), job->fallback_model);
  add_field (table, _ ("Legs used"), legs);
  add_field (table, _ ("Quota used"), used);
  rk_table_print (table);
}

static void
print_section (const char *heading, const char *text)
{
  if (text == NULL)
    return;
  rk_print_heading (heading);
  rk_print ("%s", text);
}

static gboolean
run_show (RkCli *cli, GError **error)
{
  g_autoptr (RkJob) found = rk_store_find_job (cli->engine->store, cli->arguments[0], error);
  g_autoptr (RkPlan) plan = found != NULL && rk_job_is_active (found)
                                ? rk_plan_new (cli->state, cli->state->now, 0)
                                : NULL;
  const RkStep *step = plan != NULL ? rk_plan_find_step (plan, found->id) : NULL;
  const RkJob *job = step != NULL ? step->job : found;

  if (found == NULL)
    return FALSE;
  if (cli->json != NULL)
    rk_put_job (cli->json, "job", cli->state, job, step);
  else
    {
      print_details (cli->state, job, step);
      print_section (_ ("Text"), job->text);
      print_section (_ ("Last reply"), job->reply);
      print_section (_ ("Files changed"), job->files);
      print_section (_ ("Commits"), job->commits);
      rk_print_heading (_ ("Log"));
    }
  return show_log (cli, job->id, ENTRIES_SHOWN, "  ", error);
}

static gboolean
export_audit (RkCli *cli, GError **error)
{
  const RkAgent *agent =
      cli->choice.agent != NULL ? rk_agent_find (cli->choice.agent, error) : NULL;
  g_autoptr (GPtrArray) lines = rk_audit_load (cli->home, agent != NULL ? agent->name : NULL);

  if (cli->choice.agent != NULL && agent == NULL)
    return FALSE;
  g_clear_object (&cli->json);
  for (guint i = 0; i < lines->len; i++)
    puts (lines->pdata[i]);
  return TRUE;
}

static gboolean
run_log (RkCli *cli, GError **error)
{
  g_autoptr (RkJob) job = cli->n_arguments > 0
                              ? rk_store_find_job (cli->engine->store, cli->arguments[0], error)
                              : NULL;
  int limit = all ? -1 : ENTRIES_SHOWN;

  if (jsonl && cli->n_arguments == 0)
    return export_audit (cli, error);
  if ((cli->n_arguments > 0 && job == NULL)
      || (lines_option != NULL
          && !rk_text_to_number (lines_option, "--lines", 1, 100000, &limit, error)))
    return FALSE;
  return show_log (cli, job != NULL ? job->id : NULL, limit, "", error);
}

const RkCommand rk_list_command = {
  .name = "list",
  .usage = "list [--all]",
  .summary = N_ ("Show the queue"),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("all", 'a', &all, N_ ("Also show jobs that have ended")),
          G_OPTION_ENTRY_NULL,
      },
  .run = run_list,
};

const RkCommand rk_show_command = {
  .name = "show",
  .usage = "show ID",
  .summary = N_ ("Show a job with its text, last reply and log"),
  .min_arguments = 1,
  .max_arguments = 1,
  .run = run_show,
};

const RkCommand rk_log_command = {
  .name = "log",
  .usage = "log [ID] [--lines N | --all | --jsonl]",
  .summary = N_ ("Show what has happened"),
  .options =
      (const GOptionEntry[]){
          RK_OPTION ("lines", 'n', &lines_option, N_ ("Show this many entries, and not 40"), "N"),
          RK_FLAG ("all", 'a', &all, N_ ("Show all of them")),
          RK_FLAG ("jsonl", 0, &jsonl, N_ ("Export the audit log of hook calls and relays")),
          G_OPTION_ENTRY_NULL,
      },
  .max_arguments = 1,
  .run = run_log,
};
