#include "gui/rk-draft-bar.h"

#include "gui/rk-job-actions.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

/* Foreseeing asks the scheduler, which is too much for every key. */
#define SETTLE_MS 150

struct _RkDraftBar
{
  AdwBin parent_instance;

  GtkImage *icon;
  GtkWidget *spinner;
  GtkLabel *verdict;
  GtkLabel *remarks;

  RkDraft *waiting;
  guint settle_source;
  guint serial; /* of the only answer that is still wanted */
  gboolean is_submitting;
};

typedef struct
{
  RkDraft *draft;
  guint serial;
  RkModel *model;
  RkForecast *forecast;
  char *job;
} Request;

G_DEFINE_FINAL_TYPE (RkDraftBar, rk_draft_bar, ADW_TYPE_BIN)

static void
free_request (gpointer data)
{
  Request *request = data;

  /* Here, since the dialog may be gone by now. */
  if (request->job != NULL && request->draft->job == NULL && request->draft->kind != RK_JOB_PREHEAT)
    rk_model_set_memo (request->model, RK_MEMO_DRAFT, NULL);
  rk_draft_free (request->draft);
  g_clear_pointer (&request->forecast, rk_forecast_free);
  g_free (request->job);
  g_free (request);
}

static void
run (RkDraftBar *self, const RkOperation *operation, RkDraft *draft)
{
  RkModel *model = rk_dialog_get_model (gtk_widget_get_root (GTK_WIDGET (self)));
  Request request = { draft, self->serial, model };

  rk_model_run (model, operation, self, g_memdup2 (&request, sizeof request));
}

/* With no @tone, it shows that it is busy. */
static void
show (RkDraftBar *self, const char *tone, const char *verdict, const char *remarks)
{
  static const char *const tones[] = { "success", "warning", "error", NULL };

  gtk_image_set_from_icon_name (self->icon, g_strcmp0 (tone, "success") == 0
                                                ? "object-select-symbolic"
                                                : "dialog-warning-symbolic");
  rk_widget_choose_class (self->icon, tones, tone);
  gtk_widget_set_visible (GTK_WIDGET (self->icon), tone != NULL);
  gtk_widget_set_visible (self->spinner, tone == NULL);
  rk_label_show_text (self->verdict, verdict);
  rk_label_show_text (self->remarks, remarks);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

static void
forget (RkDraftBar *self)
{
  g_clear_handle_id (&self->settle_source, g_source_remove);
  g_clear_pointer (&self->waiting, rk_draft_free);
  self->serial++;
}

static gboolean
foresee_work (RkEngine *engine, gpointer data, GError **error)
{
  Request *request = data;

  request->forecast = rk_draft_foresee (engine, request->draft, error);
  return request->forecast != NULL;
}

static void
foresee_done (gpointer owner, gpointer data, const GError *error)
{
  const RkForecast *forecast = ((Request *) data)->forecast;
  g_autofree char *remarks = error == NULL ? g_strjoinv (" ", forecast->lines + 1) : NULL;

  if (((Request *) data)->serial != RK_DRAFT_BAR (owner)->serial)
    return;
  if (error != NULL)
    show (owner, "error", error->message, NULL);
  else
    show (owner, forecast->will_run ? "success" : "warning", forecast->lines[0], remarks);
}

static void
settled_cb (gpointer data)
{
  static const RkOperation operation = { foresee_work, foresee_done, free_request,
                                         .only_reads = TRUE };
  RkDraftBar *self = data;

  self->settle_source = 0;
  run (self, &operation, g_steal_pointer (&self->waiting));
}

static gboolean
submit_work (RkEngine *engine, gpointer data, GError **error)
{
  Request *request = data;

  request->job = rk_draft_submit (engine, request->draft, error);
  return request->job != NULL;
}

static void
submit_done (gpointer owner, gpointer data, const GError *error)
{
  RkDraftBar *self = owner;
  GtkRoot *dialog = gtk_widget_get_root (GTK_WIDGET (self));

  self->is_submitting = FALSE;
  if (dialog == NULL)
    return;
  gtk_widget_set_sensitive (adw_window_get_content (ADW_WINDOW (dialog)), TRUE);
  if (error != NULL)
    {
      show (self, "error", error->message, NULL);
      return;
    }
  rk_job_actions_tell_queued (rk_dialog_get_window (dialog), ((Request *) data)->job);
  gtk_window_destroy (GTK_WINDOW (dialog));
}

/* It would seem cancelled, and yet be queued. */
static gboolean
close_requested_cb (RkDraftBar *self)
{
  return self->is_submitting;
}

static void
rk_draft_bar_unroot (GtkWidget *widget)
{
  forget (RK_DRAFT_BAR (widget));
  GTK_WIDGET_CLASS (rk_draft_bar_parent_class)->unroot (widget);
}

static void
rk_draft_bar_class_init (RkDraftBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->unroot = rk_draft_bar_unroot;
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("draft-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkDraftBar, icon);
  gtk_widget_class_bind_template_child (widget_class, RkDraftBar, spinner);
  gtk_widget_class_bind_template_child (widget_class, RkDraftBar, verdict);
  gtk_widget_class_bind_template_child (widget_class, RkDraftBar, remarks);
}

static void
rk_draft_bar_init (RkDraftBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
rk_draft_bar_foresee (RkDraftBar *self, RkDraft *draft)
{
  forget (self);
  self->waiting = draft;
  if (draft == NULL)
    gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  else
    self->settle_source = g_timeout_add_once (SETTLE_MS, settled_cb, self);
}

void
rk_draft_bar_submit (RkDraftBar *self, RkDraft *draft)
{
  static const RkOperation operation = { submit_work, submit_done, free_request };
  GtkRoot *dialog = gtk_widget_get_root (GTK_WIDGET (self));

  forget (self);
  if (self->is_submitting)
    {
      rk_draft_free (draft);
      return;
    }
  self->is_submitting = TRUE;
  g_signal_connect_object (dialog, "close-request", G_CALLBACK (close_requested_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_widget_set_sensitive (adw_window_get_content (ADW_WINDOW (dialog)), FALSE);
  show (self, NULL, _ ("Checking the login and quota…"), NULL);
  run (self, &operation, draft);
}
