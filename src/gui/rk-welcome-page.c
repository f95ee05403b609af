#include "gui/rk-welcome-page.h"

#include "agents/rk-agent.h"
#include "core/rk-format.h"
#include "core/rk-text.h"
#include "engine/rk-accounts.h"
#include "engine/rk-alarm.h"
#include "gui/rk-hook-actions.h"
#include "gui/rk-main-window.h"
#include "gui/rk-section.h"
#include "gui/rk-toast.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

struct _RkWelcomePage
{
  AdwBin parent_instance;

  RkSection *agents;
  GtkWidget *offer;
  AdwActionRow *plans;
  GtkSwitch *wants_hooks;
  GtkLabel *intent;
  GtkWidget *set_up;
  GtkWidget *look_again;

  RkModel *model;
  const RkScheduler *scheduler;
  GPtrArray *surveys; /* NULL until they have been made */
};

G_DEFINE_FINAL_TYPE (RkWelcomePage, rk_welcome_page, ADW_TYPE_BIN)

static void
show_missing (RkRow *row, const RkAgent *agent)
{
  g_autofree char *advice =
      g_strdup_printf (_ ("To get it, run “%s” and log in."), agent->install_command);

  rk_row_show (row, &(RkRowContent){ .icon = "action-unavailable-symbolic",
                                     .tone = "dim-label",
                                     .title = agent->title,
                                     .subtitle = _ ("Not found"),
                                     .status = advice,
                                     .shows_all = TRUE });
}

static void
show_found (RkWelcomePage *self, RkRow *row, const RkAccount *account)
{
  g_autofree char *title = rk_account_get_title (rk_model_get_state (self->model), account);
  g_autofree char *program = rk_format_folder (account->program);
  g_autofree char *problem = rk_reason_describe (account->problem, account->problem_detail);
  g_autofree char *log_in = rk_action_with ("win.log-in", account->name);
  gboolean is_well = account->problem == RK_REASON_NONE;

  if (account->look == RK_LOOK_NONE)
    {
      rk_row_show (row, &(RkRowContent){ .icon = "content-loading-symbolic",
                                         .title = title,
                                         .subtitle = _ ("Looking…") });
      return;
    }

  rk_row_show (row,
               &(RkRowContent){
                   .icon = is_well ? "object-select-symbolic" : "dialog-warning-symbolic",
                   .tone = is_well ? "success" : "warning",

                   .title = title,
                   .subtitle = program,
                   .status = is_well ? account->subscription : problem,
                   .button_label = account->problem == RK_REASON_LOGGED_OUT ? _ ("Log In") : NULL,
                   .button_action = log_in });
}

static void
show_offer (RkWelcomePage *self)
{
  g_autofree char *text = NULL;

  for (guint i = 0; self->surveys != NULL && i < self->surveys->len; i++)
    {
      const RkSurvey *survey = self->surveys->pdata[i];
      const RkAccount *account =
          rk_state_find_account (rk_model_get_state (self->model), survey->account);

      if (account == NULL || account->problem == RK_REASON_NO_CLI
          || survey->state == RK_HOOKS_ACTIVE)
        continue;
      rk_text_add_items (&text, survey->plan, "\n\n");
      for (guint j = 0; j < survey->collisions->len; j++)
        rk_text_add_items (&text, survey->collisions->pdata[j], "\n\n");
    }
  adw_action_row_set_subtitle (self->plans, text != NULL ? text : "");
  gtk_widget_set_visible (self->offer, text != NULL);
}

static void
update (RkWelcomePage *self)
{
  const RkState *state = rk_model_get_state (self->model);
  g_autofree char *intent =
      self->scheduler != NULL ? g_strdup_printf (
          _ ("Setting up lets Rekindle keep an alarm in %s while work is planned, so that it runs "
             "with this window closed. Your logins are never read."),
          self->scheduler->name)
                              : g_strdup (_ ("This system has no scheduler to use, so work runs "
                                             "only while this window is open."));
  gboolean has_agent = FALSE;

  rk_section_begin (self->agents);
  for (const RkAgent *const *agent = rk_agents; *agent != NULL; agent++)
    {
      gboolean is_found = FALSE;
      RkRow *row;

      for (guint i = 0; i < state->accounts->len; i++)
        {
          const RkAccount *account = state->accounts->pdata[i];

          row = rk_agent_of (account) == *agent && account->problem != RK_REASON_NO_CLI
                    ? rk_section_add (self->agents, account->name)
                    : NULL;
          if (row != NULL)
            show_found (self, row, account);
          is_found |= row != NULL;
        }
      row = is_found ? NULL : rk_section_add (self->agents, (*agent)->title);
      if (row != NULL)
        show_missing (row, *agent);
      has_agent |= is_found;
    }
  rk_section_end (self->agents);

  rk_label_show_text (self->intent, has_agent ? intent
                                              : _ ("Rekindle needs one of these. Meanwhile, a "
                                                   "rehearsal shows what it does, at no cost."));
  show_offer (self);
  gtk_widget_set_visible (self->set_up, has_agent);
  gtk_widget_set_sensitive (self->set_up, self->surveys != NULL);
  gtk_widget_set_visible (self->look_again, !has_agent);
}

static void
surveyed_cb (gpointer widget, const RkHookNews *news)
{
  RkWelcomePage *self = widget;

  g_clear_pointer (&self->surveys, g_ptr_array_unref);
  self->surveys = g_ptr_array_ref (news->surveys);
  update (self);
}

static gboolean
survey_work (RkEngine *engine, gpointer scheduler, GError **error)
{
  g_autoptr (RkState) state = rk_accounts_load (engine, error);

  if (state != NULL)
    *(const RkScheduler **) scheduler = rk_alarm_find_scheduler (&state->settings);
  return state != NULL;
}

static void
survey_done (gpointer owner, gpointer scheduler, const GError *error)
{
  RkWelcomePage *self = owner;

  self->scheduler = *(const RkScheduler **) scheduler;
  gtk_widget_set_opacity (GTK_WIDGET (self->intent), 1);
  rk_model_start (self->model);
  rk_model_look (self->model, NULL, 0);
  gtk_widget_activate_action (GTK_WIDGET (self), "hooks.survey", "s", "");
  update (self);
}

static void
survey (RkWelcomePage *self)
{
  static const RkOperation operation = { survey_work, survey_done, g_free };

  rk_model_run (self->model, &operation, self, g_new0 (gpointer, 1));
}

static gboolean
set_up_work (RkEngine *engine, gpointer data, GError **error)
{
  return rk_alarm_choose_scheduler (engine, error);
}

static void
installed_cb (gpointer window, const RkHookNews *news)
{
  if (news->failures != NULL)
    rk_toast_tell (window, news->failures);
  else if (news->changes != NULL)
    rk_toast_tell (window, _ ("Chat commands are installed"));
}

static void
set_up_done (gpointer owner, gpointer data, const GError *error)
{
  RkWelcomePage *self = owner;
  GtkRoot *window = gtk_widget_get_root (owner);

  if (error != NULL)
    {
      rk_label_show_text (self->intent, error->message);
      return;
    }

  /* The window does it, since this page is gone by the time that consent is asked for. */
  if (window != NULL && gtk_widget_get_visible (self->offer)
      && gtk_switch_get_active (self->wants_hooks))
    {
      rk_hook_actions_add (window, self->model, installed_cb);
      gtk_widget_activate_action (GTK_WIDGET (window), "hooks.install", "s", "");
    }
  rk_model_set_memo (self->model, RK_MEMO_WELCOMED, "yes");
}

static void
set_up_cb (RkWelcomePage *self)
{
  static const RkOperation operation = { set_up_work, set_up_done };

  rk_model_run (self->model, &operation, self, NULL);
}

static void
rk_welcome_page_finalize (GObject *object)
{
  g_object_unref (RK_WELCOME_PAGE (object)->model);
  g_clear_pointer (&RK_WELCOME_PAGE (object)->surveys, g_ptr_array_unref);
  G_OBJECT_CLASS (rk_welcome_page_parent_class)->finalize (object);
}

static void
rk_welcome_page_class_init (RkWelcomePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_welcome_page_finalize;
  g_type_ensure (RK_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("welcome-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkWelcomePage, agents);
  gtk_widget_class_bind_template_child (widget_class, RkWelcomePage, offer);
  gtk_widget_class_bind_template_child (widget_class, RkWelcomePage, plans);
  gtk_widget_class_bind_template_child (widget_class, RkWelcomePage, wants_hooks);
  gtk_widget_class_bind_template_child (widget_class, RkWelcomePage, intent);
  gtk_widget_class_bind_template_child (widget_class, RkWelcomePage, set_up);
  gtk_widget_class_bind_template_child (widget_class, RkWelcomePage, look_again);
  gtk_widget_class_bind_template_callback (widget_class, survey);
  gtk_widget_class_bind_template_callback (widget_class, set_up_cb);
}

static void
rk_welcome_page_init (RkWelcomePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
rk_welcome_page_new (RkModel *model)
{
  RkWelcomePage *self = g_object_new (RK_TYPE_WELCOME_PAGE, NULL);

  self->model = g_object_ref (model);
  rk_hook_actions_add (self, model, surveyed_cb);
  rk_widget_follow (self, model, G_CALLBACK (update));
  survey (self);
  return GTK_WIDGET (self);
}
