#include "gui/rk-pause-popover.h"

#include "gui/rk-toast.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

struct _RkPausePopover
{
  GtkPopover parent_instance;

  GtkCalendar *calendar;
};

G_DEFINE_FINAL_TYPE (RkPausePopover, rk_pause_popover, GTK_TYPE_POPOVER)

static void
date_chosen_cb (RkPausePopover *self)
{
  RkMainWindow *window = RK_MAIN_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
  const RkState *state = rk_model_get_state (rk_main_window_get_model (window));
  g_autoptr (GDateTime) chosen = gtk_calendar_get_date (self->calendar);
  GDate today = rk_time_to_date (state->now, state->zone);
  GDate date = rk_time_to_date (g_date_time_to_unix (chosen), g_date_time_get_timezone (chosen));
  int n_days = g_date_days_between (&today, &date);

  if (n_days <= 0)
    {
      rk_toast_tell (window, _ ("Choose a day that is still to come"));
      return;
    }
  gtk_popover_popdown (GTK_POPOVER (self));
  gtk_widget_activate_action (GTK_WIDGET (self), "schedule.pause", "i", n_days);
}

static void
rk_pause_popover_class_init (RkPausePopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("pause-popover.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkPausePopover, calendar);
  gtk_widget_class_bind_template_callback (widget_class, date_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
rk_pause_popover_init (RkPausePopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
