#include "gui/rk-today-page.h"

#include "core/rk-format.h"
#include "core/rk-spans.h"
#include "gui/rk-gear-actions.h"
#include "gui/rk-job-actions.h"
#include "gui/rk-job-view.h"
#include "gui/rk-quota-card.h"
#include "gui/rk-timeline.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

#define FIRST_LOOK_BACK (3 * RK_DAY)

struct _RkTodayPage
{
  AdwBin parent_instance;

  GtkFlowBox *cards;
  RkTimeline *timeline;
  GtkWidget *selection;
  GtkLabel *explanation;
  GtkButton *show_job;
  RkSection *stopped;
  RkSection *next;
  RkSection *away;
  GtkWidget *empty;
  GtkWidget *searching;

  RkModel *model;
  guint n_cards;
};

G_DEFINE_FINAL_TYPE (RkTodayPage, rk_today_page, ADW_TYPE_BIN)

static void
show_cards (RkTodayPage *self, const RkState *state)
{
  for (; self->n_cards < state->accounts->len; self->n_cards++)
    gtk_flow_box_append (self->cards,
                         g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "focusable", FALSE, "child",
                                       g_object_new (RK_TYPE_QUOTA_CARD, NULL), NULL));
  for (; self->n_cards > state->accounts->len; self->n_cards--)
    gtk_flow_box_remove (self->cards,
                         GTK_WIDGET (gtk_flow_box_get_child_at_index (self->cards, 0)));

  gtk_flow_box_set_max_children_per_line (self->cards, CLAMP (self->n_cards, 1, 2));
  for (guint i = 0; i < self->n_cards; i++)
    rk_quota_card_show (RK_QUOTA_CARD (gtk_flow_box_child_get_child (
                            gtk_flow_box_get_child_at_index (self->cards, (int) i))),
                        self->model, state->accounts->pdata[i]);
}

static void
show_session (RkRow *row, const RkState *state, const RkSession *session)
{
  const RkAccount *account = rk_state_find_account (state, session->account);
  const RkWindow *full =
      rk_quota_find_full (&account->quota, session->model, rk_state_ceiling (state, account, NULL));
  /* A reading since the stop knows better than the session, since limits are sometimes lifted. */
  RkTime reset = MAX (full != NULL ? full->resets_at : 0,
                      account->quota.read_at > session->limit.seen_at + RK_QUOTA_CACHE
                          ? 0
                          : session->limit.resets_at);
  g_autofree char *when = rk_time_format (reset, state->now, state->zone);
  g_autofree char *label = reset > state->now ? g_strdup_printf (_ ("Resume at %s"), when)
                                              : g_strdup (C_ ("button", "Resume"));
  g_autofree char *since = rk_time_format (session->last_turn_at, state->now, state->zone);
  g_autofree char *status = g_strdup_printf (_ ("Stopped at %s"), since);
  g_autofree char *subtitle = rk_session_describe (state, session);
  g_autofree char *action = rk_job_actions_name_resume (session);
  g_autoptr (GMenuModel) menu = rk_gear_menu_new (state, session);

  rk_row_show (row, &(RkRowContent){ .icon = "media-playback-pause-symbolic",
                                     .tone = "warning",
                                     .title = rk_session_get_title (session),
                                     .subtitle = subtitle,
                                     .status = status,
                                     .button_label = label,
                                     .button_action = action,
                                     .is_suggested = TRUE,
                                     .menu = menu });
}

/* The scan that shows a finished resume may come a moment after the job has ended. */
static gboolean
is_seen_to (RkTodayPage *self, const RkSession *session)
{
  const GPtrArray *history = rk_model_get_history (self->model);
  const RkJob *last = history->len > 0 ? history->pdata[0] : NULL;

  return rk_state_find_resume (rk_model_get_state (self->model), session->id) != NULL
         || (last != NULL && last->state == RK_JOB_DONE
             && g_strcmp0 (last->session, session->id) == 0
             && last->started_at > session->last_turn_at);
}

static gboolean
show_stopped (RkTodayPage *self, const RkState *state)
{
  const GPtrArray *sessions = rk_model_get_stopped (self->model);

  rk_section_begin (self->stopped);
  for (guint i = 0; i < sessions->len; i++)
    {
      const RkSession *session = sessions->pdata[i];
      RkRow *row =
          !is_seen_to (self, session) && rk_state_find_account (state, session->account) != NULL
              ? rk_section_add (self->stopped, session->transcript)
              : NULL;

      if (row != NULL)
        show_session (row, state, session);
    }
  return rk_section_end (self->stopped);
}

static void
show_ping (RkTodayPage *self, const RkState *state, const RkStep *step)
{
  g_autofree char *key = g_strdup_printf ("%d %" G_GINT64_FORMAT, step->rule->id, step->at);
  RkRow *row = rk_section_add (self->next, key);

  if (row != NULL)
    {
      g_autofree char *account =
          state->accounts->len > 1 ? rk_account_get_title (state, step->account) : NULL;
      g_autofree char *time = rk_format_step_time (state, step);
      g_autofree char *reason = rk_format_step_reason (state, step);
      g_autofree char *status = g_strjoin (" · ", time, reason, NULL);

      rk_row_show (row, &(RkRowContent){ .icon = rk_job_kind_icon (step->kind),
                                         .title = rk_job_kind_label (step->kind),
                                         .subtitle = account,
                                         .status = status,
                                         .action = "win.page::schedule" });
    }
}

static gboolean
show_next (RkTodayPage *self, const RkState *state)
{
  const GArray *steps = rk_model_get_plan (self->model)->steps;

  rk_section_begin (self->next);
  for (guint i = 0; i < state->jobs->len; i++)
    if (((RkJob *) state->jobs->pdata[i])->state == RK_JOB_NEEDS_YOU)
      rk_section_add_job (self->next, self->model, state->jobs->pdata[i], FALSE);
  for (guint i = 0; i < steps->len; i++)
    {
      const RkStep *step = &g_array_index (steps, RkStep, i);

      if (step->job == NULL && step->at < state->now + RK_WEEK)
        show_ping (self, state, step);
      else if (step->job != NULL && step->job->state != RK_JOB_NEEDS_YOU)
        rk_section_add_job (self->next, self->model, step->job, FALSE);
    }
  return rk_section_end (self->next);
}

static RkTime
get_seen_until (RkModel *model)
{
  const char *memo = rk_model_get_memo (model, RK_MEMO_SEEN_UNTIL);

  return memo != NULL ? g_ascii_strtoll (memo, NULL, 10) : rk_time_now () - FIRST_LOOK_BACK;
}

static gboolean
show_away (RkTodayPage *self, const RkState *state)
{
  const GPtrArray *history = rk_model_get_history (self->model);
  RkTime seen_until = get_seen_until (self->model);

  rk_section_begin (self->away);
  for (guint i = 0; i < history->len; i++)
    {
      const RkJob *job = history->pdata[i];

      if (job->finished_at >= seen_until && rk_reason_tell (job->reason) == RK_TELL_USER)
        rk_section_add_job (self->away, self->model, job, FALSE);
    }
  return rk_section_end (self->away);
}

static void
update (RkTodayPage *self)
{
  const RkState *state = rk_model_get_state (self->model);

  show_cards (self, state);
  /* The lists wait for the first of them, so that none is pushed from under the pointer. */
  if (rk_model_get_stopped (self->model) != NULL)
    gtk_widget_set_visible (
        self->empty,
        show_stopped (self, state) + show_next (self, state) + show_away (self, state) == 0);
  gtk_widget_set_visible (self->searching, rk_model_get_stopped (self->model) == NULL);
}

static void
span_selected_cb (RkTodayPage *self, const RkSpan *span)
{
  g_autofree char *action =
      span != NULL && span->job != NULL ? rk_action_with ("win.show-job", span->job) : NULL;

  gtk_widget_set_visible (self->selection, span != NULL);
  rk_label_show_line (self->explanation, span != NULL ? span->explanation : NULL);
  rk_button_show (self->show_job, action != NULL ? _ ("Details") : NULL, action);
}

static void
pan_cb (GtkWidget *widget, const char *action, GVariant *share)
{
  rk_timeline_pan (RK_TODAY_PAGE (widget)->timeline, g_variant_get_double (share));
}

static void
zoom_cb (GtkWidget *widget, const char *action, GVariant *direction)
{
  rk_timeline_zoom (RK_TODAY_PAGE (widget)->timeline, g_variant_get_int32 (direction));
}

static void
now_cb (GtkWidget *widget, const char *action, GVariant *target)
{
  rk_timeline_go_to_now (RK_TODAY_PAGE (widget)->timeline);
}

static void
clear_cb (GtkWidget *widget, const char *action, GVariant *target)
{
  rk_today_page_clear_until (RK_TODAY_PAGE (widget)->model, rk_time_now () + 1);
}

static void
rk_today_page_finalize (GObject *object)
{
  g_object_unref (RK_TODAY_PAGE (object)->model);
  G_OBJECT_CLASS (rk_today_page_parent_class)->finalize (object);
}

static void
rk_today_page_class_init (RkTodayPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_today_page_finalize;
  gtk_widget_class_install_action (widget_class, "timeline.pan", "d", pan_cb);
  gtk_widget_class_install_action (widget_class, "timeline.zoom", "i", zoom_cb);
  gtk_widget_class_install_action (widget_class, "timeline.now", NULL, now_cb);
  gtk_widget_class_install_action (widget_class, "away.clear", NULL, clear_cb);

  g_type_ensure (RK_TYPE_SECTION);
  g_type_ensure (RK_TYPE_TIMELINE);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("today-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, cards);
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, timeline);
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, selection);
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, explanation);
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, show_job);
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, stopped);
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, next);
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, away);
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, empty);
  gtk_widget_class_bind_template_child (widget_class, RkTodayPage, searching);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, span_selected_cb);
}

static void
rk_today_page_init (RkTodayPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
rk_today_page_new (RkModel *model)
{
  RkTodayPage *self = g_object_new (RK_TYPE_TODAY_PAGE, NULL);

  self->model = g_object_ref (model);
  rk_timeline_set_model (self->timeline, model);
  rk_widget_follow (self, model, G_CALLBACK (update));
  return GTK_WIDGET (self);
}

void
rk_today_page_clear_until (RkModel *model, RkTime time)
{
  g_autofree char *memo = g_strdup_printf ("%" G_GINT64_FORMAT, MAX (time, get_seen_until (model)));

  rk_model_set_memo (model, RK_MEMO_SEEN_UNTIL, memo);
}
