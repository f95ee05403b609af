#include "gui/rk-rule-popover.h"

#include "core/rk-text.h"
#include "core/rk-week.h"
#include "engine/rk-schedule.h"
#include "gui/rk-widgets.h"
#include "platform/rk-translation.h"

#include <glib/gi18n.h>

struct _RkRulePopover
{
  GtkPopover parent_instance;

  GtkEditable *ping;
  GtkEditable *reset;
  GtkBox *days;
  GtkDropDown *account;
  GtkLabel *problem;
  GtkButton *skip;
  GtkWidget *delete_all;

  GtkToggleButton *toggles[7]; /* from Monday on */
  GStrv accounts;
  RkRule rule;
  GDate date;
  GtkEditable *typed; /* the time that the other one follows */
  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (RkRulePopover, rk_rule_popover, GTK_TYPE_POPOVER)

static guint edited_signal;

static void
fill_time (RkRulePopover *self, GtkEditable *entry, int reset)
{
  g_autofree char *text = rk_clock_format (
      rk_week_wrap (reset - (entry == self->ping ? RK_WINDOW_MINUTES : 0)) % RK_DAY_MINUTES);

  self->is_filling = TRUE;
  gtk_editable_set_text (entry, text);
  self->is_filling = FALSE;
}

static gboolean
read_reset (RkRulePopover *self, int *reset, GError **error)
{
  if (!rk_schedule_parse_reset (gtk_editable_get_text (self->typed), reset, error))
    return FALSE;
  if (self->typed == self->ping)
    *reset = (*reset + RK_WINDOW_MINUTES) % RK_DAY_MINUTES;
  return TRUE;
}

static void
clear_flags (RkRulePopover *self)
{
  rk_widget_flag (self->ping, NULL, NULL);
  rk_widget_flag (self->reset, NULL, NULL);
  rk_widget_flag (self->days, self->problem, NULL);
}

static void
time_changed_cb (RkRulePopover *self, GtkEditable *entry)
{
  int reset;

  if (self->is_filling)
    return;
  self->typed = entry;
  clear_flags (self);
  if (read_reset (self, &reset, NULL))
    fill_time (self, entry == self->ping ? self->reset : self->ping, reset);
}

static void
finish (RkRulePopover *self, RkChange *change, const char *message)
{
  gtk_popover_popdown (GTK_POPOVER (self));
  g_signal_emit (self, edited_signal, 0, change, message);
}

static void
save_cb (RkRulePopover *self)
{
  const char *account = self->accounts[gtk_drop_down_get_selected (self->account)];
  g_autoptr (GError) error = NULL;
  RkChange *change;
  int days = 0;
  int reset;

  for (int i = 0; i < 7; i++)
    days |= gtk_toggle_button_get_active (self->toggles[i]) << i;
  if (!read_reset (self, &reset, &error))
    rk_widget_flag (self->typed, self->problem, error->message);
  else if (days == 0)
    rk_widget_flag (self->days, self->problem, _ ("Choose at least one day."));
  else if (days == self->rule.days && reset == self->rule.minute
           && g_str_equal (account, self->rule.account))
    gtk_popover_popdown (GTK_POPOVER (self));
  else
    {
      change = rk_change_new ();
      rk_change_remove (change, self->rule.account, self->rule.days, self->rule.minute);
      rk_change_add (change, account, days, reset);
      finish (self, change, _ ("Preheat changed"));
    }
}

static void
delete_days (RkRulePopover *self, int days)
{
  g_autofree char *names = rk_days_format (days);
  /* Translators: the placeholder is days, such as "Mon–Fri". */
  g_autofree char *message = g_strdup_printf (_ ("Preheat deleted for %s"), names);
  RkChange *change = rk_change_new ();

  rk_change_remove (change, self->rule.account, days, self->rule.minute);
  finish (self, change, message);
}

static void
delete_cb (RkRulePopover *self)
{
  delete_days (self, RK_DAY_BIT (g_date_get_weekday (&self->date)));
}

static void
delete_all_cb (RkRulePopover *self)
{
  delete_days (self, self->rule.days);
}

static void
skip_cb (RkRulePopover *self)
{
  gtk_popover_popdown (GTK_POPOVER (self));
  gtk_widget_activate_action (GTK_WIDGET (self), "schedule.skip", "u",
                              g_date_get_julian (&self->date));
}

static void
list_accounts (RkRulePopover *self, const RkState *state)
{
  g_autoptr (GListModel) titles = rk_accounts_list_titles (state);

  g_strfreev (self->accounts);
  self->accounts = rk_accounts_list_names (state);
  gtk_drop_down_set_model (self->account, titles);
  gtk_drop_down_set_selected (
      self->account, rk_text_index ((const char *const *) self->accounts, self->rule.account));
  gtk_widget_set_visible (GTK_WIDGET (self->account), state->accounts->len > 1);
}

static void
rk_rule_popover_finalize (GObject *object)
{
  g_strfreev (RK_RULE_POPOVER (object)->accounts);
  g_free (RK_RULE_POPOVER (object)->rule.account);
  G_OBJECT_CLASS (rk_rule_popover_parent_class)->finalize (object);
}

static void
rk_rule_popover_class_init (RkRulePopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_rule_popover_finalize;
  edited_signal = g_signal_new ("edited", RK_TYPE_RULE_POPOVER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_STRING);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("rule-popover.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkRulePopover, ping);
  gtk_widget_class_bind_template_child (widget_class, RkRulePopover, reset);
  gtk_widget_class_bind_template_child (widget_class, RkRulePopover, days);
  gtk_widget_class_bind_template_child (widget_class, RkRulePopover, account);
  gtk_widget_class_bind_template_child (widget_class, RkRulePopover, problem);
  gtk_widget_class_bind_template_child (widget_class, RkRulePopover, skip);
  gtk_widget_class_bind_template_child (widget_class, RkRulePopover, delete_all);
  gtk_widget_class_bind_template_callback (widget_class, time_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, save_cb);
  gtk_widget_class_bind_template_callback (widget_class, delete_cb);
  gtk_widget_class_bind_template_callback (widget_class, delete_all_cb);
  gtk_widget_class_bind_template_callback (widget_class, skip_cb);
}

static void
rk_rule_popover_init (RkRulePopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (int column = 0; column < 7; column++)
    {
      int day = ((int) rk_translation_get_first_weekday () - G_DATE_MONDAY + column) % 7;
      g_autofree char *name = rk_days_format (1 << day);

      self->toggles[day] = GTK_TOGGLE_BUTTON (gtk_toggle_button_new_with_label (name));
      g_signal_connect_swapped (self->toggles[day], "toggled", G_CALLBACK (clear_flags), self);
      gtk_box_append (self->days, GTK_WIDGET (self->toggles[day]));
    }
}

void
rk_rule_popover_edit (RkRulePopover *self, RkModel *model, const RkRule *rule, const GDate *date)
{
  const RkState *state = rk_model_get_state (model);
  GDate today = rk_time_to_date (state->now, state->zone);
  /* xgettext:no-c-format */
  g_autofree char *day = rk_date_format (date, _ ("%a %-d"));
  /* Translators: the placeholder is a day, such as "Tue 5". */
  g_autofree char *skip = g_strdup_printf (_ ("Skip %s"), day);

  rk_text_set (&self->rule.account, rule->account);
  self->rule.days = rule->days;
  self->rule.minute = rule->minute;
  self->date = *date;
  self->typed = self->reset;

  fill_time (self, self->ping, rule->minute);
  fill_time (self, self->reset, rule->minute);
  for (int i = 0; i < 7; i++)
    gtk_toggle_button_set_active (self->toggles[i], rule->days & (1 << i));
  list_accounts (self, state);
  gtk_widget_set_visible (self->delete_all, (rule->days & (rule->days - 1)) != 0);
  gtk_button_set_label (self->skip, rk_state_skips (state, date) ? _ ("Do Not Skip") : skip);
  gtk_widget_set_visible (GTK_WIDGET (self->skip), g_date_compare (date, &today) >= 0);
  clear_flags (self);
  gtk_popover_popup (GTK_POPOVER (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->reset));
}
