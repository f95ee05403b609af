#include "gui/rk-suggest-bar.h"

#include "core/rk-lesson-text.h"
#include "engine/rk-lessons.h"
#include "gui/rk-suggest-dialog.h"
#include "gui/rk-toast.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

#define HOURS_LIFETIME (6 * RK_HOUR)

struct _RkSuggestBar
{
  AdwBin parent_instance;

  GtkWidget *key;
  GtkWidget *offer;
  GtkLabel *gain;

  RkModel *model;
  RkWeekGrid *grid;
  RkLesson *previewed;
  RkTime learned_at;
};

typedef struct
{
  GWeakRef dialog;
  GPtrArray *lessons;
} Request;

G_DEFINE_FINAL_TYPE (RkSuggestBar, rk_suggest_bar, ADW_TYPE_BIN)

static guint changed_signal;

static RkMainWindow *
get_window (RkSuggestBar *self)
{
  return RK_MAIN_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
}

static void
show_hours (RkSuggestBar *self, const GPtrArray *lessons)
{
  g_autoptr (GString) list = g_string_new (NULL);
  guint8 places[RK_WEEK_SLOTS] = { 0 };

  for (guint i = 0; i < lessons->len; i++)
    for (int place = 0; place < RK_WEEK_SLOTS; place++)
      places[place] |= ((RkLesson *) lessons->pdata[i])->working_hours[place];
  for (GDateWeekday day = G_DATE_MONDAY; day <= G_DATE_SUNDAY; day++)
    {
      g_autofree char *name = rk_days_format (RK_DAY_BIT (day));
      g_autofree char *hours = rk_format_working_hours (places, day);

      if (hours == NULL)
        continue;
      g_string_append (list, list->len > 0 ? "\n" : "");
      g_string_append_printf (list, C_ ("day and time", "%1$s %2$s"), name, hours);
    }
  rk_week_grid_shade (self->grid, places);
  gtk_widget_set_visible (self->key, list->len > 0);
  gtk_widget_set_tooltip_text (self->key, list->str);
  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_last_child (self->key)),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, list->str, -1);
}

static gboolean
learn_work (RkEngine *engine, gpointer data, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  Request *request = data;

  if (state != NULL)
    request->lessons = rk_lessons_load (engine, state, state->accounts, error);
  return request->lessons != NULL;
}

static void
learn_done (gpointer owner, gpointer data, const GError *error)
{
  Request *request = data;
  g_autoptr (RkSuggestDialog) dialog = g_weak_ref_get (&request->dialog);

  if (request->lessons != NULL)
    show_hours (owner, request->lessons);
  if (dialog != NULL)
    rk_suggest_dialog_show (dialog, request->lessons, error);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  g_weak_ref_clear (&request->dialog);
  g_clear_pointer (&request->lessons, g_ptr_array_unref);
  g_free (request);
}

static void
learn (RkSuggestBar *self, RkSuggestDialog *dialog)
{
  static const RkOperation operation = { learn_work, learn_done, free_request, .only_reads = TRUE };
  Request *request = g_new0 (Request, 1);

  g_weak_ref_init (&request->dialog, dialog);
  self->learned_at = rk_model_get_state (self->model)->now;
  rk_model_run (self->model, &operation, self, request);
}

static void
update (RkSuggestBar *self)
{
  if (ABS (rk_model_get_state (self->model)->now - self->learned_at) >= HOURS_LIFETIME)
    learn (self, NULL);
}

/* Suggested blocks are no rules yet, so the calendar cannot be edited while it shows them. */
static void
set_previewed (RkSuggestBar *self, RkLesson *lesson)
{
  GtkWidget *grid = GTK_WIDGET (self->grid);

  g_clear_pointer (&self->previewed, rk_lesson_unref);
  self->previewed = lesson != NULL ? rk_lesson_ref (lesson) : NULL;
  rk_widget_set_class (grid, "preview", lesson != NULL);
  gtk_widget_set_can_target (grid, lesson == NULL);
  gtk_widget_set_can_focus (grid, lesson == NULL);
  gtk_widget_set_visible (self->offer, lesson != NULL);
  gtk_widget_grab_focus (lesson != NULL ? gtk_widget_get_last_child (self->offer) : grid);
  g_signal_emit (self, changed_signal, 0);
}

static void
preview_cb (RkSuggestBar *self, RkLesson *lesson)
{
  g_autofree char *saved = rk_format_amount (lesson->saved);
  /* Translators: the placeholder is a length of time, such as "5.2 h". */
  g_autofree char *gain = g_strdup_printf (_ ("An estimated %s less waiting a month"), saved);

  gtk_label_set_text (self->gain, gain);
  set_previewed (self, lesson);
}

static void
apply_cb (RkSuggestBar *self, RkLesson *lesson)
{
  RkChange *change = rk_lesson_to_change (lesson, rk_model_get_state (self->model));

  rk_suggest_bar_end_preview (self);
  rk_toast_change_schedule (get_window (self), change, _ ("Suggestion applied"));
}

static void
accept_cb (RkSuggestBar *self)
{
  if (self->previewed != NULL)
    apply_cb (self, self->previewed);
}

static void
rk_suggest_bar_finalize (GObject *object)
{
  RkSuggestBar *self = RK_SUGGEST_BAR (object);

  g_clear_pointer (&self->previewed, rk_lesson_unref);
  g_clear_object (&self->model);
  G_OBJECT_CLASS (rk_suggest_bar_parent_class)->finalize (object);
}

static void
rk_suggest_bar_class_init (RkSuggestBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_suggest_bar_finalize;
  changed_signal = g_signal_new ("changed", RK_TYPE_SUGGEST_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("suggest-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkSuggestBar, key);
  gtk_widget_class_bind_template_child (widget_class, RkSuggestBar, offer);
  gtk_widget_class_bind_template_child (widget_class, RkSuggestBar, gain);
  gtk_widget_class_bind_template_callback (widget_class, accept_cb);
  gtk_widget_class_bind_template_callback (widget_class, rk_suggest_bar_end_preview);
}

static void
rk_suggest_bar_init (RkSuggestBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
rk_suggest_bar_start (RkSuggestBar *self, RkModel *model, RkWeekGrid *grid)
{
  self->model = g_object_ref (model);
  self->grid = grid;
  rk_widget_follow (self, model, G_CALLBACK (update));
}

void
rk_suggest_bar_suggest (RkSuggestBar *self)
{
  RkSuggestDialog *dialog = rk_suggest_dialog_new (get_window (self));

  g_signal_connect_object (dialog, "preview", G_CALLBACK (preview_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (dialog, "apply", G_CALLBACK (apply_cb), self, G_CONNECT_SWAPPED);
  learn (self, dialog);
  gtk_window_present (GTK_WINDOW (dialog));
}

gboolean
rk_suggest_bar_preview (RkSuggestBar *self, GArray *items, const GDate *first_day)
{
  const RkLesson *lesson = self->previewed;

  if (lesson == NULL
      || rk_state_find_account (rk_model_get_state (self->model), lesson->account) == NULL)
    return FALSE;
  for (guint i = items->len; i-- > 0;)
    if (g_array_index (items, RkWeekItem, i).job == NULL
        || !g_str_equal (g_array_index (items, RkWeekItem, i).account, lesson->account))
      g_array_remove_index (items, i);

  for (guint i = 0; i < 7 * lesson->rules->len; i++)
    {
      const RkRule *rule = lesson->rules->pdata[i / 7];
      RkWeekItem item = { .kind = RK_JOB_PREHEAT };

      item.end = (int) (i % 7) * RK_DAY_MINUTES + rule->minute;
      if (!(rule->days & RK_DAY_BIT (rk_week_get_weekday (first_day, item.end))))
        continue;
      item.start = item.end - RK_WINDOW_MINUTES;
      item.account = g_strdup (lesson->account);
      /* Translators: what a block of the calendar is: a preheat that the user may accept. */
      item.title = g_strdup (_ ("Suggested"));
      g_array_append_val (items, item);
    }
  return TRUE;
}

void
rk_suggest_bar_end_preview (RkSuggestBar *self)
{
  if (self->previewed != NULL)
    set_previewed (self, NULL);
}
