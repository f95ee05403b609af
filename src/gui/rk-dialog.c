#include "gui/rk-dialog.h"

typedef struct
{
  RkMainWindow *window;
  RkModel *model;
} RkDialogPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (RkDialog, rk_dialog, ADW_TYPE_WINDOW)

static void
fit_into (GtkWindow *self, GtkWindow *parent)
{
  int width;
  int height;
  int most_width;
  int most_height;

  gtk_window_get_default_size (self, &width, &height);
  gtk_window_get_default_size (parent, &most_width, &most_height);
  gtk_window_set_default_size (self, MIN (width, most_width), MIN (height, most_height));
}

static void
rk_dialog_constructed (GObject *object)
{
  AdwWindow *window = ADW_WINDOW (object);
  g_autoptr (GtkWidget) content = g_object_ref (adw_window_get_content (window));

  G_OBJECT_CLASS (rk_dialog_parent_class)->constructed (object);
  adw_window_set_content (window, adw_toast_overlay_new ());
  adw_toast_overlay_set_child (rk_dialog_get_toasts (RK_DIALOG (object)), content);
}

static void
rk_dialog_finalize (GObject *object)
{
  RkDialogPrivate *private = rk_dialog_get_instance_private (RK_DIALOG (object));

  g_clear_object (&private->model);
  G_OBJECT_CLASS (rk_dialog_parent_class)->finalize (object);
}

static void
rk_dialog_class_init (RkDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = rk_dialog_constructed;
  G_OBJECT_CLASS (klass)->finalize = rk_dialog_finalize;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_DIALOG);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                       NULL);
}

static void
rk_dialog_init (RkDialog *self)
{
  gtk_window_set_modal (GTK_WINDOW (self), TRUE);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (self), TRUE);
}

gpointer
rk_dialog_new (GType type, RkMainWindow *window)
{
  RkDialog *self = g_object_new (type, NULL);
  RkDialogPrivate *private = rk_dialog_get_instance_private (self);

  private->window = window;
  private->model = g_object_ref (rk_main_window_get_model (window));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "win", G_ACTION_GROUP (window));
  fit_into (GTK_WINDOW (self), GTK_WINDOW (window));
  rk_main_window_add_dialog (window, GTK_WINDOW (self));
  return self;
}

RkMainWindow *
rk_dialog_get_window (gpointer self)
{
  return ((RkDialogPrivate *) rk_dialog_get_instance_private (self))->window;
}

RkModel *
rk_dialog_get_model (gpointer self)
{
  return ((RkDialogPrivate *) rk_dialog_get_instance_private (self))->model;
}

AdwToastOverlay *
rk_dialog_get_toasts (RkDialog *self)
{
  return ADW_TOAST_OVERLAY (adw_window_get_content (ADW_WINDOW (self)));
}
