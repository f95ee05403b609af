#include "gui/rk-job-dialog.h"

#include "core/rk-format.h"
#include "core/rk-text.h"
#include "gui/rk-job-view.h"
#include "gui/rk-toast.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

#define TITLE_COLUMNS 120
#define ENTRIES_SHOWN 40

typedef enum
{
  PART_REPLY,
  PART_TEXT,
  PART_FILES,
  PART_COMMITS,
  PART_LOG,
  N_PARTS,
} Part;

struct _RkJobDialog
{
  RkDialog parent_instance;

  GtkLabel *summary;
  GtkLabel *terms;
  GtkLabel *results;
  GtkLabel *status;
  GtkLabel *cure;
  GtkFlowBox *offers;
  GtkBox *parts;

  char *id;
  char *texts[N_PARTS];
  GtkWidget *sections[N_PARTS];
  GtkLabel *labels[N_PARTS];
  GtkButton *buttons[RK_MOST_OFFERS];
};

typedef struct
{
  char *id;
  RkJob *job;
  GPtrArray *log;
} Reading;

G_DEFINE_FINAL_TYPE (RkJobDialog, rk_job_dialog, RK_TYPE_DIALOG)

static void
show_part (RkJobDialog *self, Part part, const char *text)
{
  rk_text_set (&self->texts[part], text);
  rk_label_show_text (self->labels[part], text);
  gtk_widget_set_visible (self->sections[part], !rk_text_is_empty (text));
}

static void
show_job (RkJobDialog *self, const RkJob *job)
{
  RkModel *model = rk_dialog_get_model (self);
  g_autofree char *summary = rk_job_summary (job, TITLE_COLUMNS);
  g_autofree char *terms = rk_job_describe_terms (rk_model_get_state (model), job);
  g_autofree char *results = rk_job_describe_results (job);
  g_autofree char *status = rk_job_describe_status (model, job);
  g_autofree char *cure = rk_reason_cure (job->reason, job->detail);
  g_autofree char *advice = rk_job_describe_advice (model, job);
  RkOffer offers[RK_MOST_OFFERS + 1] = { 0 };

  rk_label_show_line (self->summary, summary);
  rk_label_show_line (self->terms, terms);
  rk_label_show_line (self->results, results);
  rk_label_show_text (self->status, status);
  rk_label_show_text (self->cure, advice != NULL ? advice : cure);
  show_part (self, PART_REPLY, job->reply);
  show_part (self, PART_TEXT, job->text);
  show_part (self, PART_FILES, job->files);
  show_part (self, PART_COMMITS, job->commits);

  rk_job_list_offers (model, job, offers);
  for (int i = 0; i < RK_MOST_OFFERS; i++)
    {
      g_autofree char *action =
          offers[i].label != NULL ? rk_action_with (offers[i].action, job->id) : NULL;

      rk_button_show (self->buttons[i], offers[i].label, action);
      gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->buttons[i])),
                              action != NULL);
    }
}

static void
show_log (RkJobDialog *self, const GPtrArray *log)
{
  const RkState *state = rk_model_get_state (rk_dialog_get_model (self));
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < log->len; i++)
    {
      const RkLogEntry *entry = log->pdata[i];
      g_autofree char *time = rk_time_format (entry->at, state->now, state->zone);
      g_autofree char *event =
          rk_format_event (entry->reason, entry->detail, entry->at, entry->until, state->zone);

      g_string_append_printf (lines, "%s%s · %s", i > 0 ? "\n" : "", time, event);
    }
  show_part (self, PART_LOG, lines->str);
}

static void
free_reading (gpointer data)
{
  Reading *reading = data;

  g_free (reading->id);
  g_clear_pointer (&reading->job, rk_job_free);
  g_clear_pointer (&reading->log, g_ptr_array_unref);
  g_free (reading);
}

static gboolean
read_work (RkEngine *engine, gpointer data, GError **error)
{
  Reading *reading = data;

  reading->job = rk_store_find_job (engine->store, reading->id, error);
  if (reading->job != NULL)
    reading->log = rk_store_load_log (engine->store, reading->id, ENTRIES_SHOWN, error);
  return reading->log != NULL;
}

static void
read_done (gpointer self, gpointer data, const GError *error)
{
  if (error != NULL)
    {
      rk_label_show_text (RK_JOB_DIALOG (self)->status, error->message);
      return;
    }
  show_job (self, ((Reading *) data)->job);
  show_log (self, ((Reading *) data)->log);
}

/* In order, or an older reading could be the last to arrive. */
static void
update (RkJobDialog *self)
{
  static const RkOperation operation = { read_work, read_done, free_reading, .only_reads = TRUE,
                                         .keeps_order = TRUE };
  Reading reading = { g_strdup (self->id) };

  rk_model_run (rk_dialog_get_model (self), &operation, self, g_memdup2 (&reading, sizeof reading));
}

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *part)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget),
                          RK_JOB_DIALOG (widget)->texts[g_variant_get_int32 (part)]);
  rk_toast_tell (rk_dialog_get_window (widget), _ ("Copied"));
}

static void
add_part (RkJobDialog *self, Part part, const char *title)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (RK_RESOURCE ("job-part.ui"));
  g_autofree char *copy = g_strdup_printf ("job.copy(%d)", part);

  self->sections[part] = GTK_WIDGET (gtk_builder_get_object (builder, "part"));
  self->labels[part] = GTK_LABEL (gtk_builder_get_object (builder, "text"));
  adw_preferences_group_set_title (ADW_PREFERENCES_GROUP (self->sections[part]), title);
  rk_actionable_set (gtk_builder_get_object (builder, "copy"), copy);
  gtk_box_append (self->parts, self->sections[part]);
}

static void
rk_job_dialog_finalize (GObject *object)
{
  RkJobDialog *self = RK_JOB_DIALOG (object);

  for (Part part = 0; part < N_PARTS; part++)
    g_free (self->texts[part]);
  g_free (self->id);
  G_OBJECT_CLASS (rk_job_dialog_parent_class)->finalize (object);
}

static void
rk_job_dialog_class_init (RkJobDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_job_dialog_finalize;
  gtk_widget_class_install_action (widget_class, "job.copy", "i", copy_cb);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("job-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkJobDialog, summary);
  gtk_widget_class_bind_template_child (widget_class, RkJobDialog, terms);
  gtk_widget_class_bind_template_child (widget_class, RkJobDialog, results);
  gtk_widget_class_bind_template_child (widget_class, RkJobDialog, status);
  gtk_widget_class_bind_template_child (widget_class, RkJobDialog, cure);
  gtk_widget_class_bind_template_child (widget_class, RkJobDialog, offers);
  gtk_widget_class_bind_template_child (widget_class, RkJobDialog, parts);
}

static void
rk_job_dialog_init (RkJobDialog *self)
{
  const char *titles[N_PARTS] = { _ ("Last Reply"), _ ("Prompt"), _ ("Files Changed"),
                                  _ ("Commits"), _ ("Log") };

  gtk_widget_init_template (GTK_WIDGET (self));
  for (Part part = 0; part < N_PARTS; part++)
    add_part (self, part, titles[part]);
  for (int i = 0; i < RK_MOST_OFFERS; i++)
    {
      self->buttons[i] = GTK_BUTTON (gtk_button_new ());
      gtk_flow_box_append (self->offers, g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "focusable", FALSE,
                                                       "child", self->buttons[i], NULL));
    }
}

void
rk_job_dialog_present (RkMainWindow *window, const RkJob *job)
{
  RkJobDialog *self;

  if (RK_IS_JOB_DIALOG (rk_main_window_get_top (window)))
    gtk_window_destroy (GTK_WINDOW (rk_main_window_get_top (window)));
  self = rk_dialog_new (RK_TYPE_JOB_DIALOG, window);
  self->id = g_strdup (job->id);
  show_job (self, job);
  rk_widget_follow (self, rk_main_window_get_model (window), G_CALLBACK (update));
  gtk_window_present (GTK_WINDOW (self));
  /* Neither a button that a stray Enter would press, nor a label that would select all its text. */
  gtk_widget_grab_focus (
      gtk_widget_get_ancestor (GTK_WIDGET (self->parts), GTK_TYPE_SCROLLED_WINDOW));
}
