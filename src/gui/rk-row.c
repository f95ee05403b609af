#include "gui/rk-row.h"

#include "gui/rk-widgets.h"

/* Below this, the button goes under the text. */
#define ROOMY_WIDTH 480
#define STATUS_LINES 2
#define TEXT_COLUMN 1

struct _RkRow
{
  GtkListBoxRow parent_instance;

  GtkImage *icon;

  GtkWidget *grid;
  GtkLabel *title;
  GtkLabel *subtitle;
  GtkLabel *status;
  GtkButton *button;
  GtkMenuButton *menu_button;

  GMenuModel *menu;
};

G_DEFINE_FINAL_TYPE (RkRow, rk_row, GTK_TYPE_LIST_BOX_ROW)

/* A popover is slow to build, and most are never opened. */
static void
create_popup_cb (GtkMenuButton *button, gpointer data)
{
  gtk_menu_button_set_menu_model (button, RK_ROW (data)->menu);
}

static void
adapt_cb (RkRow *self)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));
  GtkLayoutChild *place = gtk_layout_manager_get_layout_child (
      gtk_widget_get_layout_manager (self->grid), GTK_WIDGET (self->button));
  int width = window != NULL ? gtk_widget_get_width (window) : ROOMY_WIDTH;
  gboolean is_stacked;

  if (width == 0)
    g_object_get (window, "default-width", &width, NULL);
  is_stacked = width < ROOMY_WIDTH && gtk_widget_get_visible (GTK_WIDGET (self->status));
  g_object_set (place, "column", is_stacked ? TEXT_COLUMN : TEXT_COLUMN + 1, "row", is_stacked,
                NULL);
}

static void
rk_row_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (rk_row_parent_class)->realize (widget);
  g_signal_connect_object (gtk_native_get_surface (gtk_widget_get_native (widget)), "layout",
                           G_CALLBACK (adapt_cb), widget, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  adapt_cb (RK_ROW (widget));
}

static void
rk_row_dispose (GObject *object)
{
  g_clear_object (&RK_ROW (object)->menu);
  G_OBJECT_CLASS (rk_row_parent_class)->dispose (object);
}

static void
rk_row_class_init (RkRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = rk_row_dispose;
  widget_class->realize = rk_row_realize;
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("row.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkRow, icon);

  gtk_widget_class_bind_template_child (widget_class, RkRow, grid);
  gtk_widget_class_bind_template_child (widget_class, RkRow, title);
  gtk_widget_class_bind_template_child (widget_class, RkRow, subtitle);
  gtk_widget_class_bind_template_child (widget_class, RkRow, status);
  gtk_widget_class_bind_template_child (widget_class, RkRow, button);
  gtk_widget_class_bind_template_child (widget_class, RkRow, menu_button);
}

static void
rk_row_init (RkRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->menu_button, create_popup_cb, self, NULL);
}

void
rk_row_show (RkRow *self, const RkRowContent *content)
{
  static const char *const tones[] = { "success", "warning", "error", "accent", "dim-label", NULL };

  if (g_strcmp0 (gtk_image_get_icon_name (self->icon), content->icon) != 0)
    gtk_image_set_from_icon_name (self->icon, content->icon);
  rk_widget_choose_class (self->icon, tones, content->tone);
  gtk_widget_set_visible (GTK_WIDGET (self->icon), content->icon != NULL);

  rk_label_show_line (self->title, content->title);
  rk_label_show_line (self->subtitle, content->subtitle);
  (content->shows_all ? rk_label_show_text : rk_label_show_line) (self->status, content->status);
  gtk_label_set_ellipsize (self->status,
                           content->shows_all ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
  gtk_label_set_lines (self->status, content->shows_all ? -1 : STATUS_LINES);
  rk_widget_set_label (self,
                       gtk_label_get_text (content->title != NULL ? self->title : self->status));

  rk_actionable_set (self, content->action);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (self), content->action != NULL);

  rk_button_show (self->button, content->button_label, content->button_action);
  rk_widget_set_class (self->button, "suggested-action", content->is_suggested);

  adapt_cb (self);

  g_set_object (&self->menu, content->menu);
  gtk_widget_set_visible (GTK_WIDGET (self->menu_button), content->menu != NULL);
}
