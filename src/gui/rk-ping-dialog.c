#include "gui/rk-ping-dialog.h"

#include "core/rk-text.h"
#include "core/rk-time-parse.h"
#include "engine/rk-schedule.h"
#include "gui/rk-draft-bar.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

/* As the template lists them. */
enum
{
  TIME_OF_RESET,
  TIME_OF_PING,
};

struct _RkPingDialog
{
  RkDialog parent_instance;

  GtkButton *submit;
  AdwComboRow *account;
  AdwComboRow *meaning;
  GtkEditable *time;
  GtkLabel *problem;
  RkDraftBar *bar;

  GStrv accounts;
  char *job;
  RkJobState job_state;
};

G_DEFINE_FINAL_TYPE (RkPingDialog, rk_ping_dialog, RK_TYPE_DIALOG)

static RkDraft *
read_draft (RkPingDialog *self, gboolean is_final)
{
  GTimeZone *zone = rk_model_get_state (rk_dialog_get_model (self))->zone;
  const char *text = gtk_editable_get_text (self->time);
  guint account = adw_combo_row_get_selected (self->account);
  g_autoptr (RkDraft) draft = g_new0 (RkDraft, 1);
  g_autoptr (GError) error = NULL;

  draft->kind = RK_JOB_PREHEAT;
  draft->job = g_strdup (self->job);
  draft->job_state = self->job_state;
  draft->account =
      g_strdup (account < g_strv_length (self->accounts) ? self->accounts[account] : "");
  if (adw_combo_row_get_selected (self->meaning) == TIME_OF_RESET)
    rk_schedule_parse_one_reset (text, rk_time_now (), zone, &draft->at, &error);
  else
    rk_time_parse (text, rk_time_now (), zone, RK_PARSE_DEFAULT, &draft->at, &error);
  rk_widget_flag (self->time, self->problem,
                  error != NULL && (is_final || *text != '\0') ? error->message : NULL);
  return error == NULL ? g_steal_pointer (&draft) : NULL;
}

static void
changed_cb (RkPingDialog *self)
{
  if (gtk_widget_get_realized (GTK_WIDGET (self)))
    rk_draft_bar_foresee (self->bar, read_draft (self, FALSE));
}

static void
submit_cb (RkPingDialog *self)
{
  RkDraft *draft = read_draft (self, TRUE);

  if (draft != NULL)
    rk_draft_bar_submit (self->bar, draft);
}

static void
rk_ping_dialog_finalize (GObject *object)
{
  g_strfreev (RK_PING_DIALOG (object)->accounts);
  g_free (RK_PING_DIALOG (object)->job);
  G_OBJECT_CLASS (rk_ping_dialog_parent_class)->finalize (object);
}

static void
rk_ping_dialog_class_init (RkPingDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_ping_dialog_finalize;
  g_type_ensure (RK_TYPE_DRAFT_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("ping-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkPingDialog, submit);
  gtk_widget_class_bind_template_child (widget_class, RkPingDialog, account);
  gtk_widget_class_bind_template_child (widget_class, RkPingDialog, meaning);
  gtk_widget_class_bind_template_child (widget_class, RkPingDialog, time);
  gtk_widget_class_bind_template_child (widget_class, RkPingDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, RkPingDialog, bar);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, submit_cb);
}

static void
rk_ping_dialog_init (RkPingDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
rk_ping_dialog_present (RkMainWindow *window, const RkJob *job)
{
  RkPingDialog *self = rk_dialog_new (RK_TYPE_PING_DIALOG, window);
  const RkState *state = rk_model_get_state (rk_main_window_get_model (window));
  g_autoptr (GListModel) titles = rk_accounts_list_titles (state);

  self->accounts = rk_accounts_list_names (state);
  adw_combo_row_set_model (self->account, titles);
  gtk_widget_set_visible (GTK_WIDGET (self->account), job == NULL && state->accounts->len > 1);
  if (job != NULL)
    {
      g_autofree char *time = rk_time_format_for_entry (job->not_before, state->zone);

      self->job = g_strdup (job->id);
      self->job_state = job->state;
      gtk_button_set_label (self->submit,
                            rk_job_is_active (job) ? _ ("_Save") : _ ("_Queue Again"));
      adw_combo_row_set_selected (
          self->account, rk_text_index ((const char *const *) self->accounts, job->account));
      adw_combo_row_set_selected (self->meaning, TIME_OF_PING);
      gtk_editable_set_text (self->time, job->not_before > state->now ? time : "");
    }
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->time));
  changed_cb (self);
}
