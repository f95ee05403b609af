#include "gui/rk-toast.h"

#include "core/rk-text.h"
#include "gui/rk-schedule-page.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

#define KEY "rk-toasts"
#define MOST_UNDOS 100
#define TOAST_COLUMNS 200
/* To read it, think again, and reach its button. */
#define SECONDS_TO_ANSWER 15

typedef struct
{
  AdwToast *shown;   /* weak */
  char *undo_action; /* of that one, if its button undoes something */
  GPtrArray *undos;  /* of RkChange */
} Toasts;

static Toasts *
get_toasts (gpointer window)
{
  return g_object_get_data (window, KEY);
}

static void
free_toasts (gpointer data)
{
  Toasts *self = data;

  g_clear_weak_pointer (&self->shown);
  g_free (self->undo_action);
  g_ptr_array_unref (self->undos);
  g_free (self);
}

static void
dismissed_cb (RkMainWindow *window, AdwToast *toast)
{
  if (toast == get_toasts (window)->shown)
    g_clear_weak_pointer (&get_toasts (window)->shown);
}

static void
show (RkMainWindow *window, const char *message, const char *button, const char *action)
{
  Toasts *self = get_toasts (window);
  g_autofree char *line = rk_text_summary (message, TOAST_COLUMNS);
  /* A label of our own wraps, and takes no markup. */
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", line, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "xalign", 0.0, NULL);
  AdwToast *toast = g_object_new (ADW_TYPE_TOAST, "custom-title", label, NULL);

  if (self->shown != NULL)
    adw_toast_dismiss (self->shown);
  g_set_weak_pointer (&self->shown, toast);
  g_clear_pointer (&self->undo_action, g_free);
  if (button != NULL)
    {
      adw_toast_set_timeout (toast, SECONDS_TO_ANSWER);
      adw_toast_set_button_label (toast, button);
      adw_toast_set_detailed_action_name (toast, action);
    }
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (dismissed_cb), window,
                           G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (rk_main_window_get_toasts (window), toast);
}

static void
show_undo (RkMainWindow *window, const char *message, const char *action)
{
  show (window, message, _ ("_Undo"), action);
  get_toasts (window)->undo_action = g_strdup (action);
}

static void
undo_cb (GSimpleAction *action, GVariant *target, gpointer window)
{
  GPtrArray *undos = get_toasts (window)->undos;

  if (undos->len == 0)
    return;
  rk_change_free (rk_model_change_schedule (rk_main_window_get_model (window),
                                            g_ptr_array_steal_index (undos, undos->len - 1)));
  rk_toast_tell (window, _ ("Undone"));
}

/* The key undoes only what the user can see: an entry's text, what a toast tells of, or the
 * calendar. */
static void
undo_key_cb (GSimpleAction *action, GVariant *target, gpointer window)
{
  Toasts *self = get_toasts (window);
  GtkWidget *focus = gtk_root_get_focus (window);

  if (GTK_IS_TEXT (focus) && gtk_widget_get_mapped (focus))
    gtk_widget_activate_action (focus, "text.undo", NULL);
  else if (self->shown != NULL && self->undo_action != NULL)
    rk_widget_activate (window, self->undo_action);
  else if (RK_IS_SCHEDULE_PAGE (rk_main_window_get_page (window)))
    undo_cb (action, target, window);
}

void
rk_toast_actions_install (RkMainWindow *window)
{
  static const GActionEntry actions[] = { { "undo", undo_cb }, { "undo-key", undo_key_cb } };
  Toasts *self = g_new0 (Toasts, 1);

  self->undos = g_ptr_array_new_with_free_func ((GDestroyNotify) rk_change_free);
  g_object_set_data_full (G_OBJECT (window), KEY, self, free_toasts);
  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
}

void
rk_toast_tell (RkMainWindow *window, const char *message)
{
  show (window, message, NULL, NULL);
}

void
rk_toast_offer (RkMainWindow *window, const char *message, const char *button,
                const char *job_action, const char *job_id)
{
  g_autofree char *action = rk_action_with (job_action, job_id);

  show (window, message, button, action);
}

void
rk_toast_tell_cancelled (RkMainWindow *window, const char *job_id, const char *message)
{
  g_autofree char *action = rk_action_with ("win.restore-job", job_id);

  show_undo (window, message, action);
}

void
rk_toast_change_schedule (RkMainWindow *window, RkChange *change, const char *message)
{
  GPtrArray *undos = get_toasts (window)->undos;

  if (undos->len == MOST_UNDOS)
    g_ptr_array_remove_index (undos, 0);
  g_ptr_array_add (undos, rk_model_change_schedule (rk_main_window_get_model (window), change));
  show_undo (window, message, "win.undo");
}

void
rk_toast_forget_changes (RkMainWindow *window)
{
  g_ptr_array_set_size (get_toasts (window)->undos, 0);
}
