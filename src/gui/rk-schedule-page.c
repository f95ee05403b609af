#include "gui/rk-schedule-page.h"

#include "core/rk-text.h"
#include "gui/rk-compat.h"
#include "gui/rk-pause-popover.h"
#include "gui/rk-rule-popover.h"
#include "gui/rk-schedule-files.h"
#include "gui/rk-strip.h"
#include "gui/rk-suggest-bar.h"
#include "gui/rk-toast.h"
#include "gui/rk-week-block.h"
#include "gui/rk-week-grid.h"
#include "gui/rk-widgets.h"
#include "platform/rk-translation.h"

#include <glib/gi18n.h>

/* As far as the plan reaches. */
#define MOST_WEEKS_AHEAD (RK_PLAN_DAYS / 7 - 1)

struct _RkSchedulePage
{
  AdwBin parent_instance;

  GtkWidget *previous;
  GtkWidget *next;
  GtkLabel *dates;
  GtkMenuButton *pause_button;
  GtkMenuButton *menu_button;
  GMenu *account_menu;
  RkStrip *strip;
  GtkBox *days;
  GtkBox *hours;
  RkWeekGrid *grid;
  GtkWidget *hint;
  RkSuggestBar *suggestions;

  RkModel *model;
  GtkWidget *popover;
  char *opened_account; /* of the block that the popover is for */
  int opened_reset;
  GSimpleAction *account; /* Its state is the account that new and imported rules go to. */
  GtkWidget *day_buttons[7];
  GDate first_day;
  int weeks_ahead;
};

G_DEFINE_FINAL_TYPE (RkSchedulePage, rk_schedule_page, ADW_TYPE_BIN)

static RkMainWindow *
get_window (RkSchedulePage *self)
{
  return RK_MAIN_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
}

static const char *
get_account (RkSchedulePage *self)
{
  const RkState *state = rk_model_get_state (self->model);
  g_autoptr (GVariant) chosen = g_action_get_state (G_ACTION (self->account));
  const RkAccount *account = rk_state_find_account (state, g_variant_get_string (chosen, NULL));

  if (account == NULL && state->accounts->len > 0)
    account = state->accounts->pdata[0];
  return account != NULL ? account->name : "";
}

static GDate
get_date (RkSchedulePage *self, int column)
{
  GDate date = self->first_day;

  g_date_add_days (&date, column);
  return date;
}

static int
get_day_bit (RkSchedulePage *self, int minute)
{
  return RK_DAY_BIT (rk_week_get_weekday (&self->first_day, minute));
}

static void
show_days (RkSchedulePage *self, const RkState *state, const GDate *today)
{
  for (int column = 0; column < 7; column++)
    {
      GtkWidget *button = self->day_buttons[column];
      GDate date = get_date (self, column);
      gboolean is_skipped = rk_state_skips (state, &date);
      /* Translators: a g_date_time_format() pattern, for the heading of a calendar's column. */
      /* xgettext:no-c-format */
      g_autofree char *heading = rk_date_format (&date, _ ("%a\n%-d"));
      g_autofree char *name = rk_date_format (&date, _ ("%a %-d %b"));
      g_autofree char *tip =
          g_strdup_printf (is_skipped ? _ ("Do Not Skip %s") : _ ("Skip %s"), name);

      rk_label_show_text (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), heading);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", g_date_get_julian (&date));
      rk_widget_set_label (button, tip);
      gtk_widget_set_tooltip_text (button, tip);
      rk_widget_set_class (button, "skipped", is_skipped);
      rk_widget_set_class (button, "today", g_date_compare (&date, today) == 0);
      gtk_widget_set_sensitive (button, g_date_compare (&date, today) >= 0);
    }
}

static void
show_pause (RkSchedulePage *self, const RkState *state)
{
  g_autofree char *until = rk_time_format_full (state->paused_until, state->now, state->zone);
  g_autofree char *text = state->paused_until == RK_NEVER
                              ? g_strdup (_ ("Weekly preheats are off"))
                              : g_strdup_printf (_ ("Weekly preheats are paused until %s"), until);

  rk_strip_show (self->strip, state->paused_until > state->now ? text : NULL, _ ("Switch On"),
                 "schedule.pause(0)", FALSE);
}

static void
update (RkSchedulePage *self)
{
  const RkState *state = rk_model_get_state (self->model);
  GDate today = rk_time_to_date (state->now, state->zone);
  g_autofree char *month = NULL;
  gboolean is_preview;
  GArray *items;

  self->first_day = rk_week_find_start (&today, rk_translation_get_first_weekday ());
  g_date_add_days (&self->first_day, 7 * self->weeks_ahead);
  /* Translators: a g_date_time_format() pattern, for a month and its year. */
  /* xgettext:no-c-format */
  month = rk_date_format (&self->first_day, _ ("%OB %Y"));
  rk_label_show_line (self->dates, month);
  gtk_widget_set_sensitive (self->previous, self->weeks_ahead > 0);
  gtk_widget_set_sensitive (self->next, self->weeks_ahead < MOST_WEEKS_AHEAD);
  show_days (self, state, &today);
  show_pause (self, state);

  items = rk_week_list_items (state, rk_model_get_plan (self->model), &self->first_day);
  is_preview = rk_suggest_bar_preview (self->suggestions, items, &self->first_day);
  for (guint i = 0; state->accounts->len > 1 && i < items->len; i++)
    {
      RkWeekItem *item = &g_array_index (items, RkWeekItem, i);

      item->owner = rk_account_get_title (state, rk_state_find_account (state, item->account));
    }
  rk_week_grid_show (self->grid, items, &self->first_day,
                     rk_week_to_minute (&self->first_day, state->now, state->zone));
  gtk_widget_set_visible (self->hint, state->rules->len == 0 && !is_preview);
}

static void
change_schedule (RkSchedulePage *self, RkChange *change, const char *message)
{
  rk_suggest_bar_end_preview (self->suggestions);
  rk_toast_change_schedule (get_window (self), change, message);
}

static void
edited_cb (RkSchedulePage *self, RkChange *change, const char *message)
{
  const RkRule *added = change->added->len > 0 ? change->added->pdata[0] : NULL;
  int column = 0;

  change_schedule (self, change, message);
  while (added != NULL && column < 7
         && !(added->days & get_day_bit (self, column * RK_DAY_MINUTES)))
    column++;
  if (added != NULL)
    rk_week_grid_select (self->grid, added->account, column * RK_DAY_MINUTES + added->minute);
}

static void
focus_opened (RkSchedulePage *self)
{
  if (rk_week_grid_select (self->grid, self->opened_account, self->opened_reset) == NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->grid));
}

static gboolean
focus_later_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  RkSchedulePage *self = RK_SCHEDULE_PAGE (widget);

  if (gtk_widget_is_focus (GTK_WIDGET (self->grid)))
    focus_opened (self);
  return G_SOURCE_REMOVE;
}

/* Newer versions of GTK move the focus once more, after this signal. */
static void
popover_closed_cb (RkSchedulePage *self)
{
  focus_opened (self);
  gtk_widget_add_tick_callback (GTK_WIDGET (self), focus_later_cb, NULL, NULL);
}

static void
open_cb (RkSchedulePage *self, const RkWeekItem *item)
{
  const RkRule *rule = rk_state_find_rule (rk_model_get_state (self->model), item->account,
                                           rk_week_wrap (item->end) % RK_DAY_MINUTES);
  GdkRectangle area;
  int turn = 0;

  if (item->job != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-job", "s", item->job);
  if (item->job != NULL || rule == NULL)
    return;

  if (self->popover == NULL)
    {
      self->popover = g_object_new (RK_TYPE_RULE_POPOVER, NULL);
      g_signal_connect_swapped (self->popover, "edited", G_CALLBACK (edited_cb), self);
      g_signal_connect_swapped (self->popover, "closed", G_CALLBACK (popover_closed_cb), self);
      gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
    }
  rk_text_set (&self->opened_account, item->account);
  self->opened_reset = item->end;
  area = rk_week_grid_get_focus_area (self->grid, GTK_WIDGET (self), &turn);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover), &area);
  gtk_popover_set_position (GTK_POPOVER (self->popover),
                            area.y + area.height / 2 < gtk_widget_get_height (GTK_WIDGET (self)) / 2
                                ? GTK_POS_BOTTOM
                                : GTK_POS_TOP);
  rk_rule_popover_edit (RK_RULE_POPOVER (self->popover), self->model, rule,
                        &item->turns[turn].date);
}

static gboolean
is_taken (RkSchedulePage *self, const char *account, int reset)
{
  const RkRule *rule = rk_state_find_rule (rk_model_get_state (self->model), account,
                                           rk_week_wrap (reset) % RK_DAY_MINUTES);

  return rule != NULL && (rule->days & get_day_bit (self, reset));
}

static void
create_cb (RkSchedulePage *self, int reset, int n_days)
{
  g_autoptr (RkChange) change = rk_change_new ();
  const RkWeekItem *item;
  int days = 0;

  for (int i = 0; i < n_days; i++)
    if (!is_taken (self, get_account (self), reset + i * RK_DAY_MINUTES))
      days |= get_day_bit (self, reset + i * RK_DAY_MINUTES);
  rk_change_add (change, get_account (self), days, rk_week_wrap (reset) % RK_DAY_MINUTES);
  if (days != 0)
    change_schedule (self, g_steal_pointer (&change), _ ("Preheat added"));
  item = rk_week_grid_select (self->grid, get_account (self), reset);
  if (item != NULL)
    open_cb (self, item);
}

static RkChange *
begin_removal (RkSchedulePage *self, const RkWeekItem *item)
{
  RkChange *change = rk_change_new ();

  rk_change_remove (change, item->account, get_day_bit (self, item->end),
                    rk_week_wrap (item->end) % RK_DAY_MINUTES);
  return change;
}

static void
move_cb (RkSchedulePage *self, const RkWeekItem *item, int reset)
{
  g_autofree char *account = g_strdup (item->account);
  g_autofree char *time = rk_week_format_minute (&self->first_day, reset);
  g_autofree char *message = g_strdup_printf (_ ("Moved to reset %s"), time);
  RkChange *change;

  /* The two would become one, and the next move would take that away. */
  if (is_taken (self, account, reset))
    {
      rk_toast_tell (get_window (self), _ ("There is a preheat at that time already"));
      return;
    }
  change = begin_removal (self, item);
  rk_change_add (change, account, get_day_bit (self, reset), rk_week_wrap (reset) % RK_DAY_MINUTES);
  change_schedule (self, change, message);
  rk_week_grid_select (self->grid, account, reset);
  rk_compat_announce (GTK_WIDGET (self), message);
}

static void
delete_cb (RkSchedulePage *self, const RkWeekItem *item)
{
  if (item->job != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.cancel-job", "s", item->job);
  else
    change_schedule (self, begin_removal (self, item), _ ("Preheat deleted"));
}

static void
turn_cb (GSimpleAction *action, GVariant *weeks, gpointer data)
{
  RkSchedulePage *self = data;

  self->weeks_ahead = CLAMP (self->weeks_ahead + g_variant_get_int32 (weeks), 0, MOST_WEEKS_AHEAD);
  update (self);
}

static void
skip_cb (GSimpleAction *action, GVariant *julian_day, gpointer data)
{
  RkSchedulePage *self = data;
  g_autoptr (GDate) date = g_date_new_julian (g_variant_get_uint32 (julian_day));
  gboolean is_skipped = !rk_state_skips (rk_model_get_state (self->model), date);
  g_autofree char *name = rk_date_format (date, _ ("%a %-d %b"));
  g_autofree char *message =
      g_strdup_printf (is_skipped ? _ ("%s is skipped") : _ ("%s is no longer skipped"), name);
  RkChange *change = rk_change_new ();

  rk_change_skip (change, date, is_skipped);
  change_schedule (self, change, message);
}

/* Until the start of the day that is @days ahead. 0 ends a pause, and -1 means for good. */
static void
pause_cb (GSimpleAction *action, GVariant *days, gpointer data)
{
  RkSchedulePage *self = data;
  const RkState *state = rk_model_get_state (self->model);
  GDate date = rk_time_to_date (state->now, state->zone);
  int n_days = g_variant_get_int32 (days);
  RkChange *change = rk_change_new ();

  g_date_add_days (&date, MAX (n_days, 0));
  change->paused_until = n_days < 0    ? RK_NEVER
                         : n_days == 0 ? 0
                                       : rk_time_from_wall (&date, 0, state->zone, 0);
  change_schedule (self, change, n_days == 0 ? _ ("Preheats switched on") : _ ("Preheats paused"));
  gtk_widget_grab_focus (GTK_WIDGET (self->grid));
}

/* Each time anew, so that its calendar is at today. */
static void
create_pause_popover_cb (GtkMenuButton *button, gpointer data)
{
  gtk_menu_button_set_popover (button, g_object_new (RK_TYPE_PAUSE_POPOVER, NULL));
}

static void
suggest_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  rk_suggest_bar_suggest (RK_SCHEDULE_PAGE (self)->suggestions);
}

static void
import_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  rk_schedule_files_import (get_window (self), get_account (self));
}

static void
export_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  rk_schedule_files_export (get_window (self), get_account (self));
}

static void
list_accounts_cb (GtkMenuButton *button, gpointer data)
{
  RkSchedulePage *self = data;
  const RkState *state = rk_model_get_state (self->model);

  g_menu_remove_all (self->account_menu);
  g_simple_action_set_state (self->account, g_variant_new_string (get_account (self)));
  for (guint i = 0; state->accounts->len > 1 && i < state->accounts->len; i++)
    {
      const RkAccount *account = state->accounts->pdata[i];
      g_autofree char *title = rk_account_get_title (state, account);
      g_autofree char *action = rk_action_with ("schedule.account", account->name);
      g_autoptr (GString) label = g_string_new (title);

      g_string_replace (label, "_", "__", 0);
      g_menu_append (self->account_menu, label->str, action);
    }
}

static void
add_headings (RkSchedulePage *self)
{
  for (int column = 0; column < 7; column++)
    {
      self->day_buttons[column] =
          g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "child",
                        g_object_new (GTK_TYPE_LABEL, "justify", GTK_JUSTIFY_CENTER, "ellipsize",
                                      PANGO_ELLIPSIZE_END, NULL),
                        NULL);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (self->day_buttons[column]), "u", 0);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (self->day_buttons[column]), "schedule.skip");
      gtk_box_append (self->days, self->day_buttons[column]);
    }
  for (int hour = 0; hour < 24; hour++)
    {
      g_autofree char *text = rk_clock_format (hour * 60);

      gtk_box_append (self->hours, g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 1.0,
                                                 "yalign", 0.0, NULL));
    }
}

static gboolean
rk_schedule_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (RK_SCHEDULE_PAGE (widget)->grid));
}

static void
rk_schedule_page_dispose (GObject *object)
{
  g_clear_pointer (&RK_SCHEDULE_PAGE (object)->popover, gtk_widget_unparent);
  G_OBJECT_CLASS (rk_schedule_page_parent_class)->dispose (object);
}

static void
rk_schedule_page_finalize (GObject *object)
{
  g_object_unref (RK_SCHEDULE_PAGE (object)->model);
  g_free (RK_SCHEDULE_PAGE (object)->opened_account);
  G_OBJECT_CLASS (rk_schedule_page_parent_class)->finalize (object);
}

static void
rk_schedule_page_class_init (RkSchedulePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = rk_schedule_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = rk_schedule_page_finalize;
  widget_class->grab_focus = rk_schedule_page_grab_focus;

  g_type_ensure (RK_TYPE_STRIP);
  g_type_ensure (RK_TYPE_SUGGEST_BAR);
  g_type_ensure (RK_TYPE_WEEK_GRID);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("schedule-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, previous);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, next);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, dates);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, pause_button);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, menu_button);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, account_menu);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, strip);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, days);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, hours);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, grid);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, hint);
  gtk_widget_class_bind_template_child (widget_class, RkSchedulePage, suggestions);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, create_cb);
  gtk_widget_class_bind_template_callback (widget_class, move_cb);
  gtk_widget_class_bind_template_callback (widget_class, open_cb);
  gtk_widget_class_bind_template_callback (widget_class, delete_cb);
}

static void
rk_schedule_page_init (RkSchedulePage *self)
{
  static const GActionEntry actions[] = {
    { "turn", turn_cb, "i" },  { "skip", skip_cb, "u" }, { "pause", pause_cb, "i" },
    { "import", import_cb },   { "export", export_cb },  { "account", NULL, "s", "''" },
    { "suggest", suggest_cb },
  };
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (group), actions, G_N_ELEMENTS (actions), self);
  self->account = G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (group), "account"));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "schedule", G_ACTION_GROUP (group));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->menu_button, list_accounts_cb, self, NULL);
  gtk_menu_button_set_create_popup_func (self->pause_button, create_pause_popover_cb, NULL, NULL);
  add_headings (self);
}

GtkWidget *
rk_schedule_page_new (RkModel *model)
{
  RkSchedulePage *self = g_object_new (RK_TYPE_SCHEDULE_PAGE, NULL);

  self->model = g_object_ref (model);
  rk_suggest_bar_start (self->suggestions, model, self->grid);
  rk_widget_follow (self, model, G_CALLBACK (update));
  return GTK_WIDGET (self);
}

void
rk_schedule_page_create (RkSchedulePage *self)
{
  rk_week_grid_create (self->grid);
}
