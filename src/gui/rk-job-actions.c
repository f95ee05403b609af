#include "gui/rk-job-actions.h"

#include "core/rk-error.h"
#include "core/rk-format.h"
#include "core/rk-text.h"
#include "engine/rk-forecast.h"
#include "engine/rk-queue.h"
#include "engine/rk-sessions.h"
#include "engine/rk-stop.h"
#include "gui/rk-compat.h"
#include "gui/rk-composer.h"
#include "gui/rk-job-dialog.h"
#include "gui/rk-ping-dialog.h"
#include "gui/rk-toast.h"
#include "platform/rk-terminal.h"

#include <glib/gi18n.h>

/* What an action works on, and what comes of that. */
typedef struct
{
  char *subject;
  char *account;
  RkJob *job;
  RkTerms terms;
  char *verdict;
  gboolean can_be_held;
  gboolean runs_on;
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  g_free (request->subject);
  g_free (request->account);
  g_clear_pointer (&request->job, rk_job_free);
  g_free (request->verdict);
  g_free (request);
}

static void
run (RkMainWindow *window, const RkOperation *operation, Request request)
{
  rk_model_run (rk_main_window_get_model (window), operation, window,
                g_memdup2 (&request, sizeof request));
}

static Request
about (GVariant *target)
{
  return (Request){ g_variant_dup_string (target, NULL) };
}

static const RkJob *
find_active (RkMainWindow *window, GVariant *id)
{
  return rk_state_find_job (rk_model_get_state (rk_main_window_get_model (window)),
                            g_variant_get_string (id, NULL));
}

static gboolean
tell_error (RkMainWindow *window, const GError *error)
{
  if (error != NULL)
    rk_toast_tell (window, error->message);
  return error != NULL;
}

static gboolean
find_work (RkEngine *engine, gpointer data, GError **error)
{
  Request *request = data;

  request->job = rk_store_find_job (engine->store, request->subject, error);
  return request->job != NULL;
}

static void
show_done (gpointer window, gpointer data, const GError *error)
{
  const RkJob *job = ((Request *) data)->job;

  /* A notification can outlive its job. */
  if (g_error_matches (error, RK_ERROR, RK_ERROR_INPUT))
    rk_toast_tell (window, _ ("That job is no longer there"));
  else if (!tell_error (window, error))
    rk_job_dialog_present (window, job);
}

static void
show_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  static const RkOperation operation = { find_work, show_done, free_request, .only_reads = TRUE };

  run (window, &operation, about (id));
}

static void
edit_done (gpointer window, gpointer data, const GError *error)
{
  const RkJob *job = ((Request *) data)->job;

  if (!tell_error (window, error))
    (job->kind == RK_JOB_PREHEAT ? rk_ping_dialog_present : rk_composer_present) (window, job);
}

static void
edit_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  static const RkOperation operation = { find_work, edit_done, free_request, .only_reads = TRUE };

  run (window, &operation, about (id));
}

static gboolean
foretell_work (RkEngine *engine, gpointer data, GError **error)
{
  Request *request = data;
  g_autoptr (RkView) view = rk_engine_view (engine, 0, 0, error);
  const RkStep *step = view != NULL ? rk_plan_find_step (view->plan, request->subject) : NULL;
  g_autoptr (RkForecast) forecast = step != NULL ? rk_forecast_new (engine, view, step) : NULL;

  request->can_be_held =
      step != NULL && step->conflict.job == step->job && rk_conflict_can_be_held (&step->conflict);
  if (request->can_be_held)
    request->verdict = rk_format_conflict (view->state, step);
  else if (forecast != NULL)
    request->verdict = g_strdup (forecast->lines[0]);
  return view != NULL && find_work (engine, request, error);
}

static void
foretell_done (gpointer window, gpointer data, const GError *error)
{
  Request *request = data;
  g_autofree char *reason = NULL;

  if (tell_error (window, error))
    return;
  reason = rk_reason_describe (request->job->reason, request->job->detail);
  if (request->job->route == RK_ROUTE_CONSENT && rk_job_is_active (request->job))
    gtk_widget_activate_action (window, "win.ask-consent", "s", request->job->id);
  else if (request->can_be_held)
    rk_toast_offer (window, request->verdict, _ ("_Hold"), "win.hold-job", request->job->id);
  else
    rk_toast_tell (window, request->verdict != NULL ? request->verdict : reason);
}

static gboolean
resume_work (RkEngine *engine, gpointer data, GError **error)
{
  Request *request = data;
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (RkSession) session =
      state != NULL ? rk_sessions_find (state, &(RkChoice){ .account = request->account },
                                        request->subject, error)
                    : NULL;

  rk_text_take (&request->subject,
                session != NULL ? rk_queue_resume (engine, session, &(RkTerms){ 0 }, error) : NULL);
  return request->subject != NULL && foretell_work (engine, request, error);
}

static void
resume_cb (GSimpleAction *action, GVariant *target, gpointer window)
{
  static const RkOperation operation = { resume_work, foretell_done, free_request };
  Request request = { 0 };

  g_variant_get (target, "(ss)", &request.account, &request.subject);
  rk_toast_tell (window, _ ("Checking the login and quota…"));
  run (window, &operation, request);
}

static gboolean
retry_work (RkEngine *engine, gpointer data, GError **error)
{
  return rk_queue_retry (engine, ((Request *) data)->subject, error)
         && foretell_work (engine, data, error);
}

static void
retry_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  static const RkOperation operation = { retry_work, foretell_done, free_request };

  run (window, &operation, about (id));
}

static gboolean
change_work (RkEngine *engine, gpointer data, GError **error)
{
  Request *request = data;

  return rk_queue_edit (engine, request->subject, &request->terms, error)
         && foretell_work (engine, data, error);
}

static void
change (RkMainWindow *window, GVariant *id, RkTerms terms)
{
  static const RkOperation operation = { change_work, foretell_done, free_request };
  Request request = about (id);

  request.terms = terms;
  run (window, &operation, request);
}

static void
hold_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  change (window, id, (RkTerms){ .sets_hold = TRUE, .hold = RK_HOLD_ALWAYS });
}

static void
release_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  change (window, id, (RkTerms){ .sets_hold = TRUE, .hold = RK_HOLD_NEVER });
}

static void
use_reserve_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  change (window, id, (RkTerms){ .reserve = RK_WISH_YES });
}

static gboolean
restore_work (RkEngine *engine, gpointer data, GError **error)
{
  return rk_queue_restore (engine, ((Request *) data)->subject, error)
         && foretell_work (engine, data, error);
}

static void
restore_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  static const RkOperation operation = { restore_work, foretell_done, free_request };

  run (window, &operation, about (id));
}

static gboolean
cancel_work (RkEngine *engine, gpointer data, GError **error)
{
  Request *request = data;
  g_autoptr (RkJob) after =
      find_work (engine, request, error)
              && rk_stop_cancel (engine, (const char *[]){ request->subject, NULL }, error)
          ? rk_store_find_job (engine->store, request->subject, error)
          : NULL;

  request->runs_on = after != NULL && rk_job_runs_on (request->job, after);
  return after != NULL;
}

static void
cancel_done (gpointer window, gpointer data, const GError *error)
{
  const RkJob *before = ((Request *) data)->job;

  if (tell_error (window, error) || !rk_job_is_active (before))
    return;
  if (((Request *) data)->runs_on)
    rk_toast_tell (window,
                   _ ("The job was handed to an open terminal. Press Esc there to stop its turn."));
  else if (before->state == RK_JOB_RUNNING)
    rk_toast_tell (window, _ ("The run has stopped"));
  else
    rk_toast_tell_cancelled (window, before->id, _ ("Job cancelled"));
}

static void
stop_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  static const RkOperation operation = { cancel_work, cancel_done, free_request };

  run (window, &operation, about (id));
}

static void
cancel_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  const RkJob *job = find_active (window, id);

  if (job == NULL || job->state != RK_JOB_RUNNING)
    stop_cb (action, id, window);
  else
    rk_compat_ask (
        rk_main_window_get_top (window), _ ("Stop the Run?"),
        _ ("The agent and its tools are stopped where they are. The conversation, and the changes "
           "made so far, are kept."),
        (RkAnswer[]){ { _ ("_Keep Running") }, { _ ("_Stop"), "win.stop-job", id, TRUE }, { 0 } });
}

static gboolean
take_over_work (RkEngine *engine, gpointer data, GError **error)
{
  Request *request = data;

  return find_work (engine, request, error) && rk_stop_can_take_over (engine, request->job, error)
         && rk_terminal_open ((const char *[]){ engine->program, "takeover", request->job->id,
                                                "--home", engine->home, NULL },
                              error);
}

static void
take_over_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  static const RkOperation operation = { take_over_work, NULL, free_request };

  rk_toast_tell (window, _ ("Opening a terminal…"));
  run (window, &operation, about (id));
}

static void
log_in_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  const RkJob *job = find_active (window, id);

  if (job != NULL)
    gtk_widget_activate_action (window, "win.log-in", "s", job->account);
}

void
rk_job_actions_install (RkMainWindow *window)
{
  static const GActionEntry actions[] = {
    { "show-job", show_cb, "s" },
    { "edit-job", edit_cb, "s" },
    { "retry-job", retry_cb, "s" },
    { "hold-job", hold_cb, "s" },
    { "release-job", release_cb, "s" },
    { "use-reserve", use_reserve_cb, "s" },
    { "cancel-job", cancel_cb, "s" },
    { "restore-job", restore_cb, "s" },
    { "stop-job", stop_cb, "s" },
    { "take-over", take_over_cb, "s" },
    { "resume-session", resume_cb, "(ss)" },
    { "log-in-for-job", log_in_cb, "s" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
}

void
rk_job_actions_tell_queued (RkMainWindow *window, const char *job_id)
{
  static const RkOperation operation = { foretell_work, foretell_done, free_request,
                                         .only_reads = TRUE };

  run (window, &operation, (Request){ g_strdup (job_id) });
}

char *
rk_job_actions_name_resume (const RkSession *session)
{
  g_autoptr (GVariant) target =
      g_variant_ref_sink (g_variant_new ("(ss)", session->account, session->id));

  return g_action_print_detailed_name ("win.resume-session", target);
}
