#include "gui/rk-strip.h"

#include "gui/rk-widgets.h"

struct _RkStrip
{
  AdwBin parent_instance;

  GtkLabel *text;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE (RkStrip, rk_strip, ADW_TYPE_BIN)

static void
rk_strip_class_init (RkStripClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("strip.ui"));
  gtk_widget_class_set_css_name (widget_class, "strip");
  gtk_widget_class_bind_template_child (widget_class, RkStrip, text);
  gtk_widget_class_bind_template_child (widget_class, RkStrip, button);
}

static void
rk_strip_init (RkStrip *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
rk_strip_show (RkStrip *self, const char *text, const char *label, const char *action,
               gboolean is_problem)
{
  gtk_widget_set_visible (GTK_WIDGET (self), text != NULL);
  rk_widget_set_class (self, "trouble", is_problem);
  rk_label_show_line (self->text, text);
  rk_button_show (self->button, label, action);
}
