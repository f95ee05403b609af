#include "cli/rk-print.h"
#include "cli/rk-reply.h"
#include "cli/rk-terms.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "engine/rk-stop.h"
#include "platform/rk-process.h"

#include <glib/gi18n.h>

static RkTermOptions options;
static gboolean all;

static RkJob *
find_job (RkCli *cli, GError **error)
{
  return rk_store_find_job (cli->engine->store, cli->arguments[0], error);
}

static gboolean
run_edit (RkCli *cli, GError **error)
{
  g_autoptr (RkJob) job = find_job (cli, error);
  g_autofree char *text = NULL;
  RkTerms terms;

  if (job == NULL)
    return FALSE;
  options.own_time = options.on_reset || options.next_window ? 0 : job->not_before;
  if (!rk_terms_parse (cli, &options, &terms, &text, error))
    return FALSE;
  if (rk_terms_are_empty (&terms))
    return rk_reject (error,
                      _ ("Nothing to change was given. “rekindle edit --help” lists what can be."));
  return rk_queue_edit (cli->engine, job->id, &terms, error)
         && rk_reply_with_job (cli, job->id, error);
}

static gboolean
run_move (RkCli *cli, GError **error)
{
  static const char *const words[] = { "first", "last", "up", "down", NULL };
  g_autoptr (RkJob) job = find_job (cli, error);
  g_autofree char *where = rk_text_normalize (cli->n_arguments > 1 ? cli->arguments[1] : "first");
  int word = rk_text_index (words, where);
  guint index = 0;
  int place;

  if (job == NULL)
    return FALSE;
  g_ptr_array_find (cli->state->jobs, rk_state_find_job (cli->state, job->id), &index);
  if (word >= 0)
    place = (const int[]){ 1, G_MAXINT, (int) index, (int) index + 2 }[word];
  else if (!rk_text_to_number (where, "move", 1, G_MAXINT, &place, NULL))
    return rk_cli_reject_usage (cli, error);
  return rk_queue_move (cli->engine, job->id, place, error)
         && rk_reply_with_job (cli, job->id, error);
}

static gboolean
run_retry (RkCli *cli, GError **error)
{
  g_autoptr (RkJob) job = find_job (cli, error);

  return job != NULL && rk_queue_retry (cli->engine, job->id, error)
         && rk_reply_with_job (cli, job->id, error);
}

static GStrv
list_cancelled (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) accounts = rk_accounts_filter (cli->state, &cli->choice, error);
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();

  if (accounts == NULL)
    return NULL;
  for (guint i = 0; all && i < cli->state->jobs->len; i++)
    {
      const RkJob *job = cli->state->jobs->pdata[i];

      if (g_ptr_array_find (accounts, rk_state_find_account (cli->state, job->account), NULL))
        g_strv_builder_add (ids, job->id);
    }
  for (int i = 0; i < cli->n_arguments; i++)
    {
      g_autoptr (RkJob) job = rk_store_find_job (cli->engine->store, cli->arguments[i], error);

      if (job == NULL
          || (!rk_job_is_active (job) && job->state != RK_JOB_CANCELLED
              && !rk_fail (error, _ ("Job %s has ended already."), job->id)))
        return NULL;
      g_strv_builder_add (ids, job->id);
    }
  return g_strv_builder_end (ids);
}

static gboolean
run_cancel (RkCli *cli, GError **error)
{
  g_auto (GStrv) ids = NULL;

  if (all == (cli->n_arguments > 0))
    return rk_cli_reject_usage (cli, error);
  ids = list_cancelled (cli, error);
  if (ids == NULL || !rk_stop_cancel (cli->engine, (const char *const *) ids, error)
      || !rk_reply_with_jobs (cli, (const char *const *) ids, cli->n_arguments != 1, error))
    return FALSE;

  if (cli->json == NULL && *ids == NULL)
    rk_print ("%s", _ ("Nothing is queued."));
  for (char **id = ids; cli->json == NULL && *id != NULL; id++)
    {
      const RkJob *before = rk_state_find_job (cli->state, *id);
      g_autoptr (RkJob) after = rk_store_find_job (cli->engine->store, *id, NULL);

      if (before != NULL && after != NULL && rk_job_runs_on (before, after))
        rk_print (_ ("Job %s was handed to an open terminal. Press Esc there to stop its turn."),
                  *id);
    }
  return TRUE;
}

static gboolean
run_takeover (RkCli *cli, GError **error)
{
  g_autoptr (RkJob) job =
      cli->n_arguments > 0 ? find_job (cli, error) : rk_stop_find_latest (cli->engine, error);
  g_autoptr (RkTakeover) takeover =
      job != NULL ? rk_stop_take_over (cli->engine, job, error) : NULL;

  if (takeover == NULL)
    return FALSE;
  if (cli->json == NULL)
    {
      g_clear_pointer (&cli->engine, rk_engine_close);
      return rk_process_become ((const char *const *) takeover->command, takeover->environment,
                                takeover->folder, error);
    }
  rk_put_texts (cli->json, "command", takeover->command);
  rk_put_text (cli->json, "cwd", takeover->folder);
  return rk_reply_with_job (cli, job->id, error);
}

const RkCommand rk_edit_command = {
  .name = "edit",
  .usage = "edit ID [-m TEXT] [--at TIME] [--legs N]",
  .summary = N_ ("Change a job"),
  .options =
      (const GOptionEntry[]){
          RK_TEXT_AND_TIME_OPTIONS (options),
          RK_RUN_OPTIONS (options),
          RK_FLAG ("no-paid", 0, &options.forbid_paid, N_ ("Take --allow-paid back")),
          RK_FLAG ("keep-reserve", 0, &options.keep_reserve, N_ ("Take --use-reserve back")),
          RK_FLAG ("no-until", 0, &options.no_until, N_ ("Drop the stop time")),
          G_OPTION_ENTRY_NULL,
      },
  .min_arguments = 1,
  .max_arguments = 1,
  .run = run_edit,
};

const RkCommand rk_move_command = {
  .name = "move",
  .usage = "move ID [first | last | up | down | PLACE]",
  .summary = N_ ("Move a job to the front of the queue, or elsewhere"),
  .min_arguments = 1,
  .max_arguments = 2,
  .run = run_move,
};

const RkCommand rk_retry_command = {
  .name = "retry",
  .usage = "retry ID",
  .summary = N_ ("Queue an ended job again, or run a waiting one now"),
  .details =
      N_ ("Text that has reached the session is not sent again:\nthe agent is told to continue."),
  .min_arguments = 1,
  .max_arguments = 1,
  .run = run_retry,
};

const RkCommand rk_cancel_command = {
  .name = "cancel",
  .usage = "cancel ID… | --all",
  .summary = N_ ("Drop a job, and stop its run and its tools"),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("all", 'a', &all, N_ ("Cancel every job")),
          G_OPTION_ENTRY_NULL,
      },
  .max_arguments = RK_ANY_NUMBER,
  .run = run_cancel,
};

const RkCommand rk_takeover_command = {
  .name = "takeover",
  .usage = "takeover [ID]",
  .summary = N_ ("Stop a run, and open its session here"),
  .details = N_ ("With no id it takes the job that is running, or else the one that ran "
                 "last.\nWith --json it prints the command and does not run it."),
  .max_arguments = 1,
  .run = run_takeover,
};
