#include "cli/rk-print.h"
#include "cli/rk-reply.h"
#include "cli/rk-session-table.h"
#include "cli/rk-terms.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "engine/rk-sessions.h"

#include <glib/gi18n.h>

#define MOST_OFFERED 9

static RkTermOptions options;
static gboolean all;
static gboolean watch;
static gboolean yes;
static char *project;

static gboolean
pick (RkCli *cli, GPtrArray *candidates, int *number, GError **error)
{
  int n_offered = (int) MIN (MOST_OFFERED, candidates->len);
  g_autofree char *answer = NULL;
  char piped[32];

  if (cli->json == NULL)
    rk_session_table_print (cli->state, candidates, n_offered, TRUE);
  answer = rk_cli_ask (cli, _ ("Resume which one? [1]"));
  if (!rk_cli_can_ask (cli) && cli->json == NULL && fgets (piped, sizeof piped, stdin) != NULL)
    answer = rk_text_normalize (piped);

  if (answer == NULL)
    return rk_reject (error,
                      _ ("No session was chosen. Name one, or take the likeliest with --yes."));
  return *answer == '\0'
         /* Translators: the subject of "%1$s takes a whole number". */
         || rk_text_to_number (answer, _ ("The choice"), 1, n_offered, number, error);
}

static GPtrArray *
choose_sessions (RkCli *cli, GError **error)
{
  g_autoptr (GPtrArray) chosen = g_ptr_array_new_with_free_func ((GDestroyNotify) rk_session_free);
  g_autoptr (GPtrArray) candidates = NULL;
  RkSession *named;
  int number = 1;

  if (cli->n_arguments == 1)
    {
      named = rk_sessions_find (cli->state, &cli->choice, cli->arguments[0], error);
      if (named == NULL)
        return NULL;
      g_ptr_array_add (chosen, named);
      return g_steal_pointer (&chosen);
    }

  candidates = rk_sessions_list_candidates (cli->engine, cli->state, &cli->choice, project, ".",
                                            watch, error);
  if (candidates == NULL || (!all && !yes && !pick (cli, candidates, &number, error)))
    return NULL;
  if (all)
    return g_steal_pointer (&candidates);
  g_ptr_array_add (chosen, g_ptr_array_steal_index (candidates, number - 1));
  return g_steal_pointer (&chosen);
}

static gboolean
run_resume (RkCli *cli, GError **error)
{
  g_autoptr (GStrvBuilder) queued = g_strv_builder_new ();
  g_autoptr (GPtrArray) sessions = NULL;
  g_autofree char *text = NULL;
  g_auto (GStrv) ids = NULL;
  RkTerms terms;

  if (all && cli->n_arguments > 0)
    return rk_cli_reject_usage (cli, error);
  if (!rk_terms_parse (cli, &options, &terms, &text, error)
      || (project != NULL && !rk_cli_check_folder (project, error)))
    return FALSE;
  terms.watch = watch;

  sessions = choose_sessions (cli, error);
  if (sessions == NULL)
    return FALSE;
  for (guint i = 0; i < sessions->len; i++)
    {
      g_autofree char *id = rk_queue_resume (cli->engine, sessions->pdata[i], &terms, error);

      if (id == NULL)
        return FALSE;
      g_strv_builder_add (queued, id);
    }

  ids = g_strv_builder_end (queued);
  if (all && !rk_reply_with_jobs (cli, (const char *const *) ids, TRUE, error))
    return FALSE;
  /* With --all, JSON still has the "job" that scripts expect of every resume. */
  return (all && cli->json == NULL) || rk_reply_with_job (cli, ids[0], error);
}

const RkCommand rk_resume_command = {
  .name = "resume",
  .usage = "resume [SESSION | --all] [--yes]",
  .summary = N_ ("Continue a stopped session when quota is back"),
  .details = N_ ("With no session, you pick one. The likeliest is the latest stopped session "
                 "in\nthis folder, or else anywhere."),
  .options =
      (const GOptionEntry[]){
          RK_FLAG ("yes", 'y', &yes, N_ ("Take the likeliest session without asking")),
          RK_FLAG ("all", 'a', &all, N_ ("Resume each recently stopped session in turn")),
          RK_FLAG ("watch", 'w', &watch, N_ ("Guard a session that is still working")),
          RK_OPTION ("prompt", 0, &options.message, N_ ("Say this, and not the usual “continue”"),
                     N_ ("TEXT")),
          RK_OPTION ("project", 0, &project, N_ ("Only sessions in this folder"), N_ ("DIR")),
          RK_RUN_OPTIONS (options),
          G_OPTION_ENTRY_NULL,
      },
  .max_arguments = 1,
  .run = run_resume,
};
