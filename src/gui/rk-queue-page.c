#include "gui/rk-queue-page.h"

#include "engine/rk-queue.h"
#include "gui/rk-job-view.h"
#include "gui/rk-widgets.h"

struct _RkQueuePage
{
  AdwBin parent_instance;

  GtkWidget *lists;
  GtkWidget *empty;
  RkSection *needs_you;
  RkSection *running;
  RkSection *waiting;
  RkSection *finished;

  RkModel *model;
};

typedef struct
{
  char *job;
  char *other; /* the one whose place it takes, or NULL to go by @steps */
  int steps;
} Move;

G_DEFINE_FINAL_TYPE (RkQueuePage, rk_queue_page, ADW_TYPE_BIN)

static void
free_move (gpointer data)
{
  g_free (((Move *) data)->job);
  g_free (((Move *) data)->other);
  g_free (data);
}

/* The waiting job that is @steps from @job, or the furthest that way. */
static const RkJob *
find_neighbour (GPtrArray *jobs, const RkJob *job, int steps)
{
  const RkJob *other = NULL;
  int step = steps > 0 ? 1 : -1;
  guint index;

  if (!g_ptr_array_find (jobs, job, &index))
    return NULL;
  for (index += step; index < jobs->len && steps != 0; index += step)
    if (((RkJob *) jobs->pdata[index])->state == RK_JOB_WAITING)
      {
        other = jobs->pdata[index];
        steps -= step;
      }
  return other;
}

/* The place is found only now, since the page may not show the move before this one yet. */
static gboolean
move_work (RkEngine *engine, gpointer data, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  const Move *move = data;
  const RkJob *other;
  guint index;

  if (state == NULL)
    return FALSE;
  other = move->other != NULL
              ? rk_state_find_job (state, move->other)
              : find_neighbour (state->jobs, rk_state_find_job (state, move->job), move->steps);
  return !g_ptr_array_find (state->jobs, other, &index)
         || rk_queue_move (engine, move->job, (int) index + 1, error);
}

static void
run_move (GtkWidget *page, Move move)
{
  static const RkOperation operation = { move_work, NULL, free_move, .keeps_order = TRUE };

  rk_model_run (RK_QUEUE_PAGE (page)->model, &operation, NULL, g_memdup2 (&move, sizeof move));
}

static void
move_cb (GtkWidget *page, const char *action, GVariant *id)
{
  run_move (page, (Move){ g_variant_dup_string (id, NULL),
                          .steps = g_str_equal (action, "queue.move-down") ? 1
                                   : g_str_equal (action, "queue.move-up") ? -1
                                                                           : G_MININT });
}

static gboolean
drop_cb (GtkWidget *row, const GValue *value)
{
  run_move (gtk_widget_get_ancestor (row, RK_TYPE_QUEUE_PAGE),
            (Move){ g_strdup (g_object_get_data (g_value_get_object (value), "rk-job")),
                    g_strdup (g_object_get_data (G_OBJECT (row), "rk-job")) });
  return TRUE;
}

static GdkContentProvider *
drag_prepare_cb (GtkWidget *row)
{
  return gdk_content_provider_new_typed (RK_TYPE_ROW, row);
}

static void
drag_begin_cb (GtkDragSource *source, GdkDrag *drag, GtkWidget *row)
{
  g_autoptr (GdkPaintable) live = gtk_widget_paintable_new (row);
  g_autoptr (GdkPaintable) picture = gdk_paintable_get_current_image (live);

  gtk_drag_source_set_icon (source, picture, 0, 0);
}

static void
add_move_key (GtkEventController *keys, guint key, const char *action, const char *job_id)
{
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new_with_arguments (gtk_keyval_trigger_new (key, GDK_ALT_MASK),
                                       gtk_named_action_new (action), "s", job_id));
}

static void
make_movable (GtkWidget *row, const char *job_id)
{

  GtkEventController *source =
      g_object_new (GTK_TYPE_DRAG_SOURCE, "actions", GDK_ACTION_MOVE, NULL);
  GtkDropTarget *target = gtk_drop_target_new (RK_TYPE_ROW, GDK_ACTION_MOVE);
  GtkEventController *keys = gtk_shortcut_controller_new ();

  g_object_set_data_full (G_OBJECT (row), "rk-job", g_strdup (job_id), g_free);
  g_signal_connect_swapped (source, "prepare", G_CALLBACK (drag_prepare_cb), row);
  g_signal_connect (source, "drag-begin", G_CALLBACK (drag_begin_cb), row);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), row);
  add_move_key (keys, GDK_KEY_Up, "queue.move-up", job_id);
  add_move_key (keys, GDK_KEY_Down, "queue.move-down", job_id);
  gtk_widget_add_controller (row, source);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (target));
  gtk_widget_add_controller (row, keys);
}

static void
fill (RkQueuePage *self, RkSection *section, const GPtrArray *jobs, RkJobState state)
{
  rk_section_begin (section);
  for (guint i = 0; i < jobs->len; i++)
    {
      const RkJob *job = jobs->pdata[i];
      RkRow *row = MIN (job->state, RK_JOB_DONE) == state
                       ? rk_section_add_job (section, self->model, job, state == RK_JOB_WAITING)
                       : NULL;

      if (row != NULL && state == RK_JOB_WAITING
          && g_object_get_data (G_OBJECT (row), "rk-job") == NULL)
        make_movable (GTK_WIDGET (row), job->id);
    }
  rk_section_end (section);
}

static void
update (RkQueuePage *self)
{
  const GPtrArray *jobs = rk_model_get_state (self->model)->jobs;
  const GPtrArray *history = rk_model_get_history (self->model);

  fill (self, self->needs_you, jobs, RK_JOB_NEEDS_YOU);
  fill (self, self->running, jobs, RK_JOB_RUNNING);
  fill (self, self->waiting, jobs, RK_JOB_WAITING);
  fill (self, self->finished, history, RK_JOB_DONE);
  gtk_widget_set_visible (self->lists, jobs->len + history->len > 0);
  gtk_widget_set_visible (self->empty, jobs->len + history->len == 0);
  rk_model_want_history (self->model, rk_section_get_limit (self->finished) + 1);
}

static void
rk_queue_page_finalize (GObject *object)
{
  g_object_unref (RK_QUEUE_PAGE (object)->model);
  G_OBJECT_CLASS (rk_queue_page_parent_class)->finalize (object);
}

static void
rk_queue_page_class_init (RkQueuePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_queue_page_finalize;
  gtk_widget_class_install_action (widget_class, "queue.move-first", "s", move_cb);
  gtk_widget_class_install_action (widget_class, "queue.move-up", "s", move_cb);
  gtk_widget_class_install_action (widget_class, "queue.move-down", "s", move_cb);
  g_type_ensure (RK_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("queue-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkQueuePage, lists);
  gtk_widget_class_bind_template_child (widget_class, RkQueuePage, empty);
  gtk_widget_class_bind_template_child (widget_class, RkQueuePage, needs_you);
  gtk_widget_class_bind_template_child (widget_class, RkQueuePage, running);
  gtk_widget_class_bind_template_child (widget_class, RkQueuePage, waiting);
  gtk_widget_class_bind_template_child (widget_class, RkQueuePage, finished);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
rk_queue_page_init (RkQueuePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
rk_queue_page_new (RkModel *model)
{
  RkQueuePage *self = g_object_new (RK_TYPE_QUEUE_PAGE, NULL);

  self->model = g_object_ref (model);
  rk_widget_follow (self, model, G_CALLBACK (update));
  return GTK_WIDGET (self);
}
