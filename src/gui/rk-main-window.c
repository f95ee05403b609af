#include "gui/rk-main-window.h"

#include "gui/rk-checkup-dialog.h"
#include "gui/rk-compat.h"
#include "gui/rk-composer.h"
#include "gui/rk-dialog.h"
#include "gui/rk-gear-actions.h"
#include "gui/rk-job-actions.h"
#include "gui/rk-log-dialog.h"
#include "gui/rk-ping-dialog.h"
#include "gui/rk-preferences.h"
#include "gui/rk-queue-page.h"
#include "gui/rk-schedule-page.h"
#include "gui/rk-setup-actions.h"
#include "gui/rk-shortcuts-dialog.h"
#include "gui/rk-stage.h"
#include "gui/rk-toast.h"
#include "gui/rk-today-page.h"
#include "gui/rk-trouble.h"
#include "gui/rk-welcome-page.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

#define NARROW_WIDTH 600
#define LOOK_AGE_ON_RETURN (2 * RK_MINUTE)

struct _RkMainWindow
{
  AdwApplicationWindow parent_instance;

  GtkWidget *new_button;
  GtkWidget *switcher;
  GtkWidget *plain_title;
  AdwViewSwitcherBar *switcher_bar;
  RkStrip *strip;
  AdwToastOverlay *toasts;
  GtkStack *content;
  AdwBin *welcome;

  AdwViewStack *pages;
  AdwViewStackPage *queue_page;

  RkModel *own_model;
  RkModel *model;
  RkStage *stage;  /* during a rehearsal */
  GSList *dialogs; /* topmost first */

  RkTime seen_until; /* when Today was last in front of the user */
  gboolean is_seen;
  gboolean is_narrow;
  guint adapt_source;
};

G_DEFINE_FINAL_TYPE (RkMainWindow, rk_main_window, ADW_TYPE_APPLICATION_WINDOW)

static const struct
{
  const char *name;
  GtkWidget *(*create) (RkModel *model);
} page_kinds[] = { { "today", rk_today_page_new },
                   { "schedule", rk_schedule_page_new },
                   { "queue", rk_queue_page_new } };

static gboolean
shows_pages (RkMainWindow *self)
{
  return gtk_stack_get_visible_child (self->content) == GTK_WIDGET (self->pages);
}

static void
adapt_cb (gpointer data)
{
  RkMainWindow *self = data;

  g_clear_handle_id (&self->adapt_source, g_source_remove);
  gtk_widget_set_visible (self->new_button, shows_pages (self));
  gtk_widget_set_visible (self->switcher, shows_pages (self) && !self->is_narrow);
  gtk_widget_set_visible (self->plain_title, !shows_pages (self) || self->is_narrow);
  if (self->is_narrow)
    adw_view_switcher_bar_set_stack (self->switcher_bar, self->pages);
  adw_view_switcher_bar_set_reveal (self->switcher_bar, shows_pages (self) && self->is_narrow);
}

static void
note_attention (RkMainWindow *self)
{
  if (self->is_seen)
    self->seen_until = rk_time_now ();
  self->is_seen = self->model != NULL && self->model == self->own_model
                  && gtk_window_is_active (GTK_WINDOW (self))
                  && g_strcmp0 (adw_view_stack_get_visible_child_name (self->pages), "today") == 0;
}

/* A page is built when it is first shown. */
static void
build_page_cb (RkMainWindow *self)
{
  note_attention (self);
  for (gsize i = 0; self->model != NULL && shows_pages (self) && i < G_N_ELEMENTS (page_kinds); i++)
    {
      GtkWidget *holder = adw_view_stack_get_child_by_name (self->pages, page_kinds[i].name);

      if (holder == adw_view_stack_get_visible_child (self->pages)
          && adw_bin_get_child (ADW_BIN (holder)) == NULL)
        adw_bin_set_child (ADW_BIN (holder), page_kinds[i].create (self->model));
    }
}

static gboolean
is_first_run (RkMainWindow *self)
{
  const RkState *state = rk_model_get_state (self->model);

  return self->model == self->own_model && rk_model_get_memo (self->model, RK_MEMO_WELCOMED) == NULL
         && state->jobs->len + state->rules->len + rk_model_get_history (self->model)->len == 0;
}

/* What the user made of a scratch store would be thrown away. */
static void
allow_changes (RkMainWindow *self, gboolean is_welcoming)
{
  static const char *const actions[] = { "take-over", "rehearse", "preferences", "check-up" };
  GActionMap *map = G_ACTION_MAP (self);
  gboolean is_real = self->stage == NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    g_object_set (g_action_map_lookup_action (map, actions[i]), "enabled", is_real, NULL);
  g_object_set (g_action_map_lookup_action (map, "new"), "enabled", is_real && !is_welcoming, NULL);
  gtk_widget_set_sensitive (adw_view_stack_get_child_by_name (self->pages, "schedule"), is_real);
}

static void
update (RkMainWindow *self)
{
  const RkState *state = rk_model_get_state (self->model);
  /* Deleting the last rule must not bring the welcome back. */
  gboolean is_welcoming = is_first_run (self) && rk_main_window_get_page (self) == NULL;
  gboolean needs_user = FALSE;

  if (is_welcoming != (adw_bin_get_child (self->welcome) != NULL))
    adw_bin_set_child (self->welcome, is_welcoming ? rk_welcome_page_new (self->model) : NULL);
  gtk_stack_set_visible_child (self->content, is_welcoming ? GTK_WIDGET (self->welcome)
                                                           : GTK_WIDGET (self->pages));
  build_page_cb (self);
  adapt_cb (self);

  for (guint i = 0; i < state->jobs->len; i++)
    needs_user |= ((RkJob *) state->jobs->pdata[i])->state == RK_JOB_NEEDS_YOU;
  adw_view_stack_page_set_badge_number (self->queue_page, state->jobs->len);
  adw_view_stack_page_set_needs_attention (self->queue_page, needs_user);

  if (self->stage != NULL)
    rk_strip_show (self->strip, rk_stage_get_narration (self->stage), _ ("End Rehearsal"),
                   "win.end-rehearsal", FALSE);
  else if (is_welcoming)
    rk_strip_show (self->strip, NULL, NULL, NULL, FALSE);
  else
    rk_trouble_show (self->strip, self->model);
  allow_changes (self, is_welcoming);
}

static void
show_model (RkMainWindow *self, RkModel *model)
{
  if (model != self->model)
    {
      rk_main_window_close_dialogs (self);
      gtk_root_set_focus (GTK_ROOT (self), NULL);
      rk_toast_forget_changes (self);
      if (self->model != NULL)
        g_signal_handlers_disconnect_by_func (self->model, update, self);
      g_set_object (&self->model, NULL);
      for (gsize i = 0; i < G_N_ELEMENTS (page_kinds); i++)
        adw_bin_set_child (
            ADW_BIN (adw_view_stack_get_child_by_name (self->pages, page_kinds[i].name)), NULL);
      adw_view_stack_set_visible_child_name (self->pages, "today");
      g_set_object (&self->model, model);
      g_signal_connect_object (model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
    }
  update (self);
}

static void
page_cb (GSimpleAction *action, GVariant *target, gpointer data)
{
  RkMainWindow *self = data;
  GtkWidget *page;

  adw_view_stack_set_visible_child_name (self->pages, g_variant_get_string (target, NULL));
  page = rk_main_window_get_page (self);
  if (page != NULL && !gtk_widget_grab_focus (page))
    gtk_root_set_focus (GTK_ROOT (self), NULL);
}

static void
new_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  GtkWidget *page = rk_main_window_get_page (self);

  if (RK_IS_SCHEDULE_PAGE (page))
    rk_schedule_page_create (RK_SCHEDULE_PAGE (page));
  else
    rk_composer_present (self, NULL);
}

static void
dialog_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  const char *name = g_action_get_name (G_ACTION (action));

  rk_main_window_close_dialogs (self);
  if (g_str_equal (name, "preferences"))
    rk_preferences_present (self);
  else if (g_str_equal (name, "check-up"))
    rk_checkup_dialog_present (self);
  else if (g_str_equal (name, "log"))
    rk_log_dialog_present (self);
  else if (g_str_equal (name, "preheat-once"))
    rk_ping_dialog_present (self, NULL);
  else
    rk_shortcuts_dialog_present (self);
}

static void
refresh_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  rk_model_look (RK_MAIN_WINDOW (self)->model, NULL, 0);
}

static void
stage_changed_cb (RkMainWindow *self)
{
  RkModel *scratch = rk_stage_get_model (self->stage);

  if (scratch != NULL && scratch != self->model)
    g_signal_connect_object (scratch, "failed", G_CALLBACK (rk_toast_tell), self,
                             G_CONNECT_SWAPPED);
  show_model (self, scratch != NULL ? scratch : self->own_model);
}

static void
rehearse_cb (GSimpleAction *action, GVariant *target, gpointer data)
{
  RkMainWindow *self = data;
  const GPtrArray *accounts = rk_model_get_state (self->own_model)->accounts;

  self->stage =
      rk_stage_begin (accounts->len > 0 ? rk_agent_of (accounts->pdata[0]) : rk_agents[0]);
  g_signal_connect_object (self->stage, "changed", G_CALLBACK (stage_changed_cb), self,
                           G_CONNECT_SWAPPED);
  update (self);
}

static void
end_rehearsal (RkMainWindow *self)
{
  if (self->stage == NULL)
    return;
  g_signal_handlers_disconnect_by_data (self->stage, self);
  g_clear_pointer (&self->stage, rk_stage_end);
}

static void
end_rehearsal_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  end_rehearsal (self);
  show_model (self, RK_MAIN_WINDOW (self)->own_model);
}

static void
activity_changed_cb (RkMainWindow *self)
{
  note_attention (self);
  if (self->model != NULL && gtk_window_is_active (GTK_WINDOW (self)))
    rk_model_look (self->model, NULL, LOOK_AGE_ON_RETURN);
}

static void
dialog_closed_cb (RkMainWindow *self, GtkWindow *dialog)
{
  self->dialogs = g_slist_remove (self->dialogs, dialog);
}

static void
restore_size (RkMainWindow *self, const char *memo)
{
  g_autoptr (GVariant) size =
      memo != NULL ? g_variant_parse (G_VARIANT_TYPE ("(iib)"), memo, NULL, NULL, NULL) : NULL;
  gboolean is_maximized;
  int width;
  int height;

  if (size == NULL)
    return;
  g_variant_get (size, "(iib)", &width, &height, &is_maximized);
  g_object_set (self, "default-width", width, "default-height", height, "maximized", is_maximized,
                NULL);
  self->is_narrow = width < NARROW_WIDTH && !is_maximized;
}

static gboolean
rk_main_window_close_request (GtkWindow *window)
{
  RkMainWindow *self = RK_MAIN_WINDOW (window);
  g_autofree char *size = NULL;
  int width;
  int height;

  gtk_window_get_default_size (window, &width, &height);
  size = g_strdup_printf ("(%d, %d, %s)", width, height,
                          gtk_window_is_maximized (window) ? "true" : "false");
  rk_main_window_close_dialogs (self);
  if (self->own_model != NULL)
    {
      rk_model_set_memo (self->own_model, RK_MEMO_SIZE, size);
      note_attention (self);
      rk_today_page_clear_until (self->own_model, self->seen_until);
      g_signal_handlers_disconnect_by_data (self->model, self);
      g_signal_handlers_disconnect_by_data (self->own_model, self);
    }
  end_rehearsal (self);
  return GTK_WINDOW_CLASS (rk_main_window_parent_class)->close_request (window);
}

static void
rk_main_window_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  RkMainWindow *self = RK_MAIN_WINDOW (widget);

  GTK_WIDGET_CLASS (rk_main_window_parent_class)->size_allocate (widget, width, height, baseline);
  /* Nothing may be shown or hidden while sizes are given out. */
  if (self->is_narrow != (width < NARROW_WIDTH) && self->adapt_source == 0)
    self->adapt_source = g_idle_add_once (adapt_cb, self);
  self->is_narrow = width < NARROW_WIDTH;
}

static void
rk_main_window_dispose (GObject *object)
{
  RkMainWindow *self = RK_MAIN_WINDOW (object);

  g_clear_handle_id (&self->adapt_source, g_source_remove);
  g_clear_object (&self->model);
  g_clear_object (&self->own_model);
  G_OBJECT_CLASS (rk_main_window_parent_class)->dispose (object);
}

static void
rk_main_window_class_init (RkMainWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = rk_main_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = rk_main_window_close_request;
  widget_class->size_allocate = rk_main_window_size_allocate;

  g_type_ensure (RK_TYPE_STRIP);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("main-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, new_button);
  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, plain_title);
  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, strip);
  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, content);
  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, welcome);

  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, RkMainWindow, queue_page);
  gtk_widget_class_bind_template_callback (widget_class, build_page_cb);
  gtk_widget_class_bind_template_callback (widget_class, activity_changed_cb);
}

static void
rk_main_window_init (RkMainWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

RkMainWindow *
rk_main_window_new (GtkApplication *application, RkModel *model, const GError *failure)
{
  static const GActionEntry actions[] = {
    { "page", page_cb, "s" },    { "new", new_cb },
    { "refresh", refresh_cb },   { "preferences", dialog_cb },
    { "check-up", dialog_cb },   { "log", dialog_cb },
    { "shortcuts", dialog_cb },  { "preheat-once", dialog_cb },
    { "rehearse", rehearse_cb }, { "end-rehearsal", end_rehearsal_cb },
  };
  RkMainWindow *self = g_object_new (RK_TYPE_MAIN_WINDOW, "application", application, NULL);

  if (model == NULL)
    {
      g_autofree char *markup = g_markup_escape_text (failure->message, -1);

      adw_bin_set_child (self->welcome,
                         g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "dialog-error-symbolic",
                                       "title", _ ("Rekindle Cannot Open Its Data"), "description",
                                       markup, NULL));
      adapt_cb (self);
      return self;
    }

  self->own_model = g_object_ref (model);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  rk_toast_actions_install (self);
  rk_job_actions_install (self);
  rk_setup_actions_install (self);
  rk_gear_actions_install (self);
  g_signal_connect_object (model, "failed", G_CALLBACK (rk_toast_tell), self, G_CONNECT_SWAPPED);
  restore_size (self, rk_model_get_memo (model, RK_MEMO_SIZE));
  show_model (self, model);
  return self;
}

RkModel *
rk_main_window_get_model (RkMainWindow *self)
{
  return self->model;
}

void
rk_main_window_add_dialog (RkMainWindow *self, GtkWindow *dialog)
{
  gtk_window_set_transient_for (dialog, GTK_WINDOW (rk_main_window_get_top (self)));
  self->dialogs = g_slist_prepend (self->dialogs, dialog);
  g_signal_connect_object (dialog, "unrealize", G_CALLBACK (dialog_closed_cb), self,
                           G_CONNECT_SWAPPED);
}

void
rk_main_window_close_dialogs (RkMainWindow *self)
{
  while (self->dialogs != NULL)
    gtk_window_destroy (self->dialogs->data);
  rk_compat_close_dialogs (ADW_APPLICATION_WINDOW (self));
}

GtkWidget *
rk_main_window_get_top (RkMainWindow *self)
{
  return self->dialogs != NULL ? self->dialogs->data : self;
}

GtkWidget *
rk_main_window_get_page (RkMainWindow *self)
{
  return adw_bin_get_child (ADW_BIN (adw_view_stack_get_visible_child (self->pages)));
}

AdwToastOverlay *
rk_main_window_get_toasts (RkMainWindow *self)
{
  return self->dialogs != NULL ? rk_dialog_get_toasts (self->dialogs->data) : self->toasts;
}
