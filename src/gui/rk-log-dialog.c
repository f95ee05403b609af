#include "gui/rk-log-dialog.h"

#include "core/rk-format.h"
#include "gui/rk-search.h"
#include "gui/rk-section.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

#define SUBJECT_COLUMNS 80

struct _RkLogDialog
{
  RkDialog parent_instance;

  GtkEditable *search;
  RkSection *entries;
  AdwStatusPage *nothing;

  gboolean is_searching;
  gboolean wants_search;
};

typedef struct
{
  char *number;
  char *event;
  char *context;
  char *action;
} Line;

typedef struct
{
  GStrv words;
  guint limit;
  GArray *lines;
} Search;

G_DEFINE_FINAL_TYPE (RkLogDialog, rk_log_dialog, RK_TYPE_DIALOG)

static void update (RkLogDialog *self);

static void
clear_line (gpointer data)
{
  Line *line = data;

  g_free (line->number);
  g_free (line->event);
  g_free (line->context);
  g_free (line->action);
}

static void
free_search (gpointer data)
{
  g_strfreev (((Search *) data)->words);
  g_array_unref (((Search *) data)->lines);
  g_free (data);
}

static const char *
find_subject (RkEngine *engine, GHashTable *subjects, char *job_id)
{
  if (job_id != NULL && !g_hash_table_contains (subjects, job_id))
    {
      g_autoptr (RkJob) job = rk_store_find_job (engine->store, job_id, NULL);

      g_hash_table_insert (subjects, job_id,
                           job != NULL ? rk_job_summary (job, SUBJECT_COLUMNS) : NULL);
    }
  return job_id != NULL ? g_hash_table_lookup (subjects, job_id) : NULL;
}

static gboolean
search_work (RkEngine *engine, gpointer data, GError **error)
{
  Search *search = data;
  g_autoptr (GPtrArray) log = rk_store_load_log (
      engine->store, NULL, *search->words != NULL ? -1 : (int) search->limit, error);
  g_autoptr (GHashTable) subjects = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();

  for (guint i = log != NULL ? log->len : 0; i-- > 0 && search->lines->len < search->limit;)
    {
      const RkLogEntry *entry = log->pdata[i];
      const char *subject = find_subject (engine, subjects, entry->job);
      g_autofree char *time = rk_time_format (entry->at, rk_time_now (), zone);
      Line line = { g_strdup_printf ("%" G_GINT64_FORMAT, entry->number),
                    rk_format_event (entry->reason, entry->detail, entry->at, entry->until, zone),
                    g_strjoin (" · ", time, subject, NULL),
                    subject != NULL ? rk_action_with ("win.show-job", entry->job) : NULL };

      if (rk_search_matches (search->words,
                             (const char *[]){ line.event, line.context, entry->job, NULL }))
        g_array_append_val (search->lines, line);
      else
        clear_line (&line);
    }
  return log != NULL;
}

static void
search_done (gpointer owner, gpointer data, const GError *error)
{
  RkLogDialog *self = owner;
  Search *search = data;

  rk_section_begin (self->entries);
  for (guint i = 0; i < search->lines->len; i++)
    {
      const Line *line = &g_array_index (search->lines, Line, i);
      RkRow *row = rk_section_add (self->entries, line->number);

      if (row != NULL)
        rk_row_show (row, &(RkRowContent){ .subtitle = line->context,
                                           .status = line->event,
                                           .action = line->action });
    }
  gtk_widget_set_visible (GTK_WIDGET (self->nothing), !rk_section_end (self->entries));
  adw_status_page_set_title (self->nothing, error != NULL ? error->message
                                            : *search->words != NULL
                                                ? _ ("No Results")
                                                : _ ("Nothing Has Happened Yet"));

  self->is_searching = FALSE;
  if (self->wants_search)
    update (self);
}

static void
update (RkLogDialog *self)
{
  static const RkOperation operation = { search_work, search_done, free_search,
                                         .only_reads = TRUE };
  Search *search;

  self->wants_search = self->is_searching;
  if (self->is_searching)
    return;
  self->is_searching = TRUE;
  search = g_new (Search, 1);
  *search = (Search){ rk_search_split (gtk_editable_get_text (self->search)),
                      rk_section_get_limit (self->entries) + 1,
                      g_array_new (FALSE, FALSE, sizeof (Line)) };
  g_array_set_clear_func (search->lines, clear_line);
  rk_model_run (rk_dialog_get_model (self), &operation, self, search);
}

static void
rk_log_dialog_class_init (RkLogDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (RK_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("log-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkLogDialog, search);
  gtk_widget_class_bind_template_child (widget_class, RkLogDialog, entries);
  gtk_widget_class_bind_template_child (widget_class, RkLogDialog, nothing);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, rk_search_stop);
}

static void
rk_log_dialog_init (RkLogDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
rk_log_dialog_present (RkMainWindow *window)
{
  RkLogDialog *self = rk_dialog_new (RK_TYPE_LOG_DIALOG, window);

  rk_widget_follow (self, rk_main_window_get_model (window), G_CALLBACK (update));
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}
