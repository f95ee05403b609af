#include "gui/rk-job-view.h"

#include "core/rk-format.h"
#include "core/rk-text.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

#define TITLE_COLUMNS 120
#define REPLY_COLUMNS 240

static void
append_part (GString *line, const char *part)
{
  if (!rk_text_is_empty (part))
    g_string_append_printf (line, "%s%s", line->len > 0 ? " · " : "", part);
}

static void
append_account (GString *line, const RkState *state, const char *name)
{
  const RkAccount *account = state->accounts->len > 1 ? rk_state_find_account (state, name) : NULL;
  g_autofree char *title = account != NULL ? rk_account_get_title (state, account) : NULL;

  append_part (line, title);
}

static guint
count_lines (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);

  return g_strv_length (lines);
}

static void
choose_icon (const RkJob *job, RkRowContent *content)
{
  static const struct
  {
    const char *icon;
    const char *tone;
  } looks[] = {
    /* A spinner would redraw the window for hours. */
    [RK_JOB_RUNNING] = { "system-run-symbolic", "accent" },
    [RK_JOB_NEEDS_YOU] = { "dialog-warning-symbolic", "warning" },
    [RK_JOB_DONE] = { "object-select-symbolic", "success" },
    [RK_JOB_BLOCKED] = { "changes-prevent-symbolic", "warning" },
    [RK_JOB_FAILED] = { "dialog-error-symbolic", "error" },
    [RK_JOB_SKIPPED] = { "media-skip-forward-symbolic", "dim-label" },
    [RK_JOB_CANCELLED] = { "process-stop-symbolic", "dim-label" },
  };

  content->icon =
      looks[job->state].icon != NULL ? looks[job->state].icon : rk_job_kind_icon (job->kind);
  content->tone = looks[job->state].tone;
}

static void
add_item (GMenu *menu, const char *label, const char *action, const RkJob *job)
{
  g_autofree char *detailed = rk_action_with (action, job->id);

  g_menu_append (menu, label, detailed);
}

static GMenuModel *
build_menu (const RkJob *job, const RkOffer *offers, gboolean can_move)
{
  g_autoptr (GMenu) moves = g_menu_new ();
  GMenu *menu = g_menu_new ();

  add_item (menu, _ ("Details"), "win.show-job", job);
  for (; offers->label != NULL; offers++)
    add_item (menu, offers->label, offers->action, job);
  if (can_move)
    {
      add_item (moves, _ ("Move to Top"), "queue.move-first", job);
      add_item (moves, _ ("Move Up"), "queue.move-up", job);
      add_item (moves, _ ("Move Down"), "queue.move-down", job);
      g_menu_append_section (menu, NULL, G_MENU_MODEL (moves));
    }
  return G_MENU_MODEL (menu);
}

/* Running now cannot help a job that waits for quota, or for its turn. */
static gboolean
waits_for_clock (const RkJob *job)
{
  return job->state == RK_JOB_WAITING && MAX (job->not_before, job->retry_at) > rk_time_now ();
}

static const RkStep *
find_step (RkModel *model, const RkJob *job)
{
  return rk_job_is_active (job) ? rk_plan_find_step (rk_model_get_plan (model), job->id) : NULL;
}

/* Returns where the next offer goes. */
static RkOffer *
offer_yielding (const RkStep *step, RkOffer *offers)
{
  if (step->reason == RK_REASON_RESERVE)
    *offers++ = (RkOffer){ _ ("Use Reserve"), "win.use-reserve" };
  else if (step->conflict.job == step->job && rk_conflict_can_be_held (&step->conflict))
    *offers++ = (RkOffer){ _ ("Hold"), "win.hold-job" };
  return offers;
}

void
rk_job_list_offers (RkModel *model, const RkJob *job, RkOffer offers[static RK_MOST_OFFERS + 1])
{
  const RkStep *step = find_step (model, job);
  RkOffer take_over = { _ ("Take Over"), "win.take-over" };
  gboolean has_session = job->transcript != NULL;
  gboolean has_run = has_session && job->started_at != 0
                     && (job->state == RK_JOB_RUNNING || job->state == RK_JOB_DONE
                         || job->state == RK_JOB_BLOCKED);
  gboolean is_late_ping = job->kind == RK_JOB_PREHEAT && !rk_job_is_active (job);

  if (job->reason == RK_REASON_CONSENT)
    *offers++ = (RkOffer){ _ ("Allow…"), "win.ask-consent" };
  if (job->reason == RK_REASON_LOGGED_OUT)
    *offers++ = (RkOffer){ _ ("Log In"), "win.log-in-for-job" };
  if (step != NULL)
    offers = offer_yielding (step, offers);
  if (has_run)
    *offers++ = take_over;
  if (job->state >= RK_JOB_NEEDS_YOU && job->state != RK_JOB_DONE)
    *offers++ = (RkOffer){ is_late_ping ? _ ("Run Now") : _ ("Retry"), "win.retry-job" };
  if (job->state != RK_JOB_DONE && !(job->kind == RK_JOB_PREHEAT && job->state == RK_JOB_RUNNING))
    *offers++ = (RkOffer){ _ ("Edit…"), "win.edit-job" };
  /* Never first, where the second click of a double one on Retry would land. */
  if (step != NULL && step->reason == RK_REASON_HELD)
    *offers++ = (RkOffer){ _ ("Do Not Hold"), "win.release-job" };
  else if (waits_for_clock (job))
    *offers++ = (RkOffer){ _ ("Run Now"), "win.retry-job" };
  if (has_session && !has_run)
    *offers++ = take_over;
  if (rk_job_is_active (job))
    *offers++ = (RkOffer){ job->state == RK_JOB_RUNNING ? _ ("Stop…") : _ ("Cancel Job"),
                           "win.cancel-job" };
  *offers = (RkOffer){ 0 };
}

char *
rk_job_describe_status (RkModel *model, const RkJob *job)
{
  const RkState *state = rk_model_get_state (model);
  const RkStep *step = find_step (model, job);
  g_autofree char *reason = step != NULL ? rk_format_step_reason (state, step)
                                         : rk_reason_describe (job->reason, job->detail);
  g_autofree char *time = NULL;
  GString *line = g_string_new (NULL);

  if (!rk_job_is_active (job))
    time = rk_time_format (job->finished_at, state->now, state->zone);
  else if (job->state == RK_JOB_RUNNING)
    {
      g_autofree char *since = rk_time_format (job->started_at, state->now, state->zone);

      time = g_strdup_printf (_ ("Since %s"), since);
    }
  else if (step != NULL && step->at > state->now)
    time = rk_format_step_time (state, step);

  append_part (line, time);
  append_part (line, reason);
  return g_string_free (line, FALSE);
}

char *
rk_job_describe_advice (RkModel *model, const RkJob *job)
{
  const RkStep *step = find_step (model, job);

  return step != NULL ? rk_format_step_advice (rk_model_get_state (model), step) : NULL;
}

char *
rk_job_describe_results (const RkJob *job)
{
  guint n_files = count_lines (job->files);
  guint n_commits = count_lines (job->commits);
  g_autofree char *files = g_strdup_printf (ngettext ("%u file", "%u files", n_files), n_files);
  g_autofree char *commits =
      g_strdup_printf (ngettext ("%u commit", "%u commits", n_commits), n_commits);
  g_autofree char *quota = g_strdup_printf (_ ("%.0f%% of a window"), job->quota_used);
  GString *line = g_string_new (NULL);

  append_part (line, n_files > 0 ? files : NULL);
  append_part (line, n_commits > 0 ? commits : NULL);
  append_part (line, job->quota_used >= 1 ? quota : NULL);
  return g_string_free (line, line->len == 0);
}

const char *
rk_job_kind_icon (RkJobKind kind)
{
  static const char *const icons[] = { "daytime-sunrise-symbolic", "media-playback-start-symbolic",
                                       "mail-unread-symbolic" };

  return icons[kind];
}

char *
rk_job_describe_terms (const RkState *state, const RkJob *job)
{
  g_autofree char *terms = rk_format_terms (state, job);
  GString *line = g_string_new (NULL);

  append_account (line, state, job->account);
  append_part (line, terms);
  return g_string_free (line, FALSE);
}

/* Shorter than the terms, and with what a narrow row must not lose at its start. */
static char *
describe_subject (const RkState *state, const RkJob *job)
{
  g_autofree char *folder = rk_format_folder (job->folder);
  g_autofree char *legs =
      g_strdup_printf (_ ("leg %1$d of %2$d"), MIN (job->legs_used + 1, job->legs), job->legs);
  g_autofree char *results = rk_job_describe_results (job);
  g_autofree char *stop = rk_job_is_active (job) ? rk_format_stop_time (state, job) : NULL;
  g_autofree char *context =
      rk_job_is_active (job) ? rk_format_context (job->context_tokens) : NULL;
  GString *line = g_string_new (NULL);

  append_part (line, folder);
  append_part (line, rk_job_mode (job));
  append_part (line, job->allow_paid ? _ ("may spend credits") : NULL);
  append_part (line, rk_job_is_active (job) && job->kind != RK_JOB_PREHEAT ? legs : NULL);
  append_part (line, job->origin >= RK_ORIGIN_LIMIT ? _ ("automatic") : NULL);
  append_part (line, stop);
  append_part (line, context);
  append_part (line, results);
  append_account (line, state, job->account);
  append_part (line, job->kind == RK_JOB_MESSAGE && job->title != NULL
                             && g_strcmp0 (job->title, job->text) != 0
                         ? job->title
                         : NULL);
  return g_string_free (line, FALSE);
}

static char *
describe_outcome (RkModel *model, const RkJob *job)
{
  g_autofree char *status = rk_job_describe_status (model, job);
  g_autofree char *cure =
      job->reason != RK_REASON_RESERVE ? rk_job_describe_advice (model, job) : NULL;
  g_autofree char *reply = job->reason == RK_REASON_FINISHED && job->reply != NULL
                               ? rk_text_summary (job->reply, REPLY_COLUMNS)
                               : NULL;

  if (reply != NULL)
    /* Translators: how a job ended, and the agent's last reply. */
    return g_strdup_printf (_ ("%1$s: “%2$s”"), status, reply);
  return g_strjoin ("\n", status, cure, NULL);
}

static void
show_job (RkRow *row, RkModel *model, const RkJob *job, const RkOffer *offers, gboolean can_move)
{
  g_autofree char *title = rk_job_summary (job, TITLE_COLUMNS);
  g_autofree char *subtitle = describe_subject (rk_model_get_state (model), job);
  g_autofree char *status = describe_outcome (model, job);
  g_autofree char *action = rk_action_with ("win.show-job", job->id);
  g_autofree char *button_action =
      offers[0].label != NULL ? rk_action_with (offers[0].action, job->id) : NULL;
  g_autoptr (GMenuModel) menu = build_menu (job, offers, can_move);
  RkRowContent content = { .title = title,
                           .subtitle = subtitle,
                           .status = status,
                           .shows_all =
                               job->state == RK_JOB_NEEDS_YOU
                               || (rk_job_is_active (job) && strchr (status, '\n') != NULL),
                           .action = action,
                           .button_label = offers[0].label,
                           .button_action = button_action,
                           .menu = menu };

  choose_icon (job, &content);
  rk_row_show (row, &content);
}

RkRow *
rk_section_add_job (RkSection *section, RkModel *model, const RkJob *job, gboolean can_move)
{
  RkRow *row = rk_section_add (section, job->id);
  RkOffer offers[RK_MOST_OFFERS + 1];

  if (row == NULL)
    return NULL;
  rk_job_list_offers (model, job, offers);
  show_job (row, model, job, offers, can_move);
  return row;
}

char *
rk_session_describe (const RkState *state, const RkSession *session)
{
  g_autofree char *folder = rk_format_folder (session->folder);
  g_autofree char *context = rk_format_context (session->context_tokens);
  GString *line = g_string_new (NULL);

  append_account (line, state, session->account);
  append_part (line, folder);
  append_part (line, session->model);
  append_part (line, session->mode);
  append_part (line, context);
  append_part (line, rk_session_is_open (session) ? _ ("open now") : NULL);
  return g_string_free (line, FALSE);
}

const char *
rk_session_get_title (const RkSession *session)
{
  return session->title != NULL ? session->title : _ ("Untitled session");
}
