#include "gui/rk-widgets.h"

#include "agents/rk-agent.h"
#include "core/rk-text.h"
#include "gui/rk-compat.h"

#define LINE_COLUMNS 300
#define TEXT_BYTES 6000

typedef struct
{
  void (*update) (gpointer widget);
  gboolean is_stale;
} Follower;

static void
catch_up_cb (GtkWidget *widget)
{
  Follower *follower = g_object_get_data (G_OBJECT (widget), "rk-follower");

  if (!follower->is_stale || !gtk_widget_get_mapped (widget))
    return;
  follower->is_stale = FALSE;
  follower->update (widget);
}

static void
model_changed_cb (GtkWidget *widget)
{
  ((Follower *) g_object_get_data (G_OBJECT (widget), "rk-follower"))->is_stale = TRUE;
  catch_up_cb (widget);
}

/* Setting the same text again would drop the user's selection, and wake a screen reader. */
static void
show (GtkLabel *label, const char *text)
{
  if (!g_str_equal (gtk_label_get_text (label), text))
    gtk_label_set_text (label, text);
  gtk_widget_set_visible (GTK_WIDGET (label), *text != '\0');
}

void
rk_widget_follow (gpointer widget, RkModel *model, GCallback update)
{
  Follower *follower = g_new0 (Follower, 1);

  follower->update = (void (*) (gpointer)) update;
  g_object_set_data_full (widget, "rk-follower", follower, g_free);
  g_signal_connect_object (model, "changed", G_CALLBACK (model_changed_cb), widget,
                           G_CONNECT_SWAPPED);
  g_signal_connect_after (widget, "map", G_CALLBACK (catch_up_cb), NULL);
  follower->update (widget);
}

void
rk_widget_set_class (gpointer widget, const char *css_class, gboolean has_it)
{
  if (has_it)
    gtk_widget_add_css_class (widget, css_class);
  else
    gtk_widget_remove_css_class (widget, css_class);
}

void
rk_widget_choose_class (gpointer widget, const char *const *family, const char *css_class)
{
  for (; *family != NULL; family++)
    rk_widget_set_class (widget, *family, g_strcmp0 (*family, css_class) == 0);
}

void
rk_widget_set_label (gpointer widget, const char *label)
{
  if (g_strcmp0 (g_object_get_data (widget, "rk-label"), label) == 0)
    return;
  g_object_set_data_full (widget, "rk-label", g_strdup (label), g_free);
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

void
rk_widget_flag (gpointer widget, GtkLabel *explanation, const char *message)
{
  rk_widget_set_class (widget, "error", message != NULL);
  gtk_widget_set_tooltip_text (widget, message);
  gtk_accessible_update_state (
      widget, GTK_ACCESSIBLE_STATE_INVALID,
      message != NULL ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
  if (explanation != NULL)
    rk_label_show_line (explanation, message);
}

void
rk_label_show_line (GtkLabel *label, const char *text)
{
  g_autofree char *line = rk_text_summary (text != NULL ? text : "", LINE_COLUMNS);

  show (label, line);
}

void
rk_label_show_text (GtkLabel *label, const char *text)
{
  const char *whole = text != NULL ? text : "";
  gboolean is_cut = strlen (whole) > TEXT_BYTES;
  g_autofree char *start =
      g_strndup (whole, is_cut ? (gsize) (g_utf8_find_prev_char (whole, whole + TEXT_BYTES) - whole)
                               : TEXT_BYTES);
  g_autofree char *safe = rk_text_printable (start);
  g_autofree char *shown = g_strconcat (safe, is_cut ? "…" : "", NULL);

  show (label, shown);
}

char *
rk_account_get_title (const RkState *state, const RkAccount *account)
{
  for (guint i = 0; i < state->accounts->len; i++)
    if (state->accounts->pdata[i] != account
        && rk_agent_of (state->accounts->pdata[i]) == rk_agent_of (account)
        && !g_str_equal (account->name, account->agent))
      return g_strdup_printf ("%s · %s", rk_agent_of (account)->title, account->name);
  return g_strdup (rk_agent_of (account)->title);
}

GListModel *
rk_accounts_list_titles (const RkState *state)
{
  GtkStringList *titles = gtk_string_list_new (NULL);

  for (guint i = 0; i < state->accounts->len; i++)
    gtk_string_list_take (titles, rk_account_get_title (state, state->accounts->pdata[i]));
  return G_LIST_MODEL (titles);
}

GStrv
rk_accounts_list_names (const RkState *state)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < state->accounts->len; i++)
    g_strv_builder_add (names, ((RkAccount *) state->accounts->pdata[i])->name);
  return g_strv_builder_end (names);
}

char *
rk_time_format_for_entry (RkTime time, GTimeZone *zone)
{
  g_autoptr (GDateTime) utc = g_date_time_new_from_unix_utc (time);
  g_autoptr (GDateTime) local = g_date_time_to_timezone (utc, zone);

  return g_date_time_format (local, time % RK_MINUTE == 0 ? "%F %H:%M" : "%F %H:%M:%S");
}

char *
rk_path_from_typed (const char *typed)
{
  g_autofree char *stripped = g_strstrip (g_strdup (typed));
  /* Windows' “Copy as path” puts it in quotes. */
  gboolean is_quoted = *stripped == '"' && g_str_has_suffix (stripped + 1, "\"");
  g_autofree char *text = g_strndup (stripped + is_quoted, strlen (stripped) - (is_quoted ? 2 : 0));
  gboolean is_in_home = text[0] == '~' && (text[1] == '\0' || G_IS_DIR_SEPARATOR (text[1]));

  return g_strconcat (is_in_home ? g_get_home_dir () : "", text + is_in_home, NULL);
}

GtkWidget *
rk_mark_new (GtkWidget *parent, const char *css_class)
{
  GtkWidget *mark = g_object_new (ADW_TYPE_BIN, "can-target", FALSE, "accessible-role",
                                  GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_widget_add_css_class (mark, css_class);
  gtk_widget_set_parent (mark, parent);
  return mark;
}

GdkRGBA
rk_widget_get_rule_color (GtkWidget *widget)
{
  GdkRGBA color = rk_compat_get_color (widget);

  color.alpha *=
      adw_style_manager_get_high_contrast (adw_style_manager_get_default ()) ? 0.4F : 0.09F;
  return color;
}

void
rk_paint_area (GtkSnapshot *snapshot, const GdkRGBA *color, GdkRectangle area)
{
  gtk_snapshot_append_color (snapshot, color,
                             &GRAPHENE_RECT_INIT ((float) area.x, (float) area.y,
                                                  (float) area.width, (float) area.height));
}

void
rk_actionable_set (gpointer actionable, const char *detailed_name)
{
  g_autoptr (GVariant) target = NULL;
  g_autofree char *action = NULL;

  if (g_strcmp0 (g_object_get_data (actionable, "rk-action"), detailed_name) == 0)
    return;
  g_object_set_data_full (actionable, "rk-action", g_strdup (detailed_name), g_free);
  /* GTK warns whenever the action and the target do not fit, even in passing. */
  gtk_actionable_set_action_name (actionable, NULL);
  gtk_widget_set_sensitive (actionable, TRUE);
  if (detailed_name == NULL
      || !g_action_parse_detailed_name (detailed_name, &action, &target, NULL))
    return;
  gtk_actionable_set_action_target_value (actionable, target);
  gtk_actionable_set_action_name (actionable, action);
}

void
rk_widget_activate (gpointer widget, const char *detailed_action)
{
  g_autoptr (GVariant) target = NULL;
  g_autofree char *action = NULL;

  if (g_action_parse_detailed_name (detailed_action, &action, &target, NULL))
    gtk_widget_activate_action_variant (widget, action, target);
}

void
rk_button_show (GtkButton *button, const char *label, const char *detailed_action)
{
  if (label != NULL && g_strcmp0 (gtk_button_get_label (button), label) != 0)
    gtk_button_set_label (button, label);
  rk_actionable_set (button, label != NULL ? detailed_action : NULL);
  gtk_widget_set_visible (GTK_WIDGET (button), label != NULL);
}

char *
rk_action_with (const char *action, const char *target)
{
  g_autoptr (GVariant) value = g_variant_ref_sink (g_variant_new_string (target));

  return g_action_print_detailed_name (action, value);
}

static void
setup_value_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_list_item_set_child (item, gtk_label_new (NULL));
}

static void
bind_value_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_label_set_label (GTK_LABEL (gtk_list_item_get_child (item)),
                       gtk_string_object_get_string (gtk_list_item_get_item (item)));
}

void
rk_combo_row_keep_value_whole (AdwComboRow *row)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  g_signal_connect (factory, "setup", G_CALLBACK (setup_value_cb), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_value_cb), NULL);
  /* The list keeps the usual one, which ticks the chosen item. */
  adw_combo_row_set_list_factory (row, adw_combo_row_get_factory (row));
  adw_combo_row_set_factory (row, factory);
}

void
rk_spin_button_ignore_wheel (GtkSpinButton *button)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (button));

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_SCROLL (controller))
        gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_NONE);
    }
}
