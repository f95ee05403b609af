#include "gui/rk-hook-list.h"

#include "core/rk-text.h"
#include "gui/rk-hook-actions.h"
#include "gui/rk-section.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

struct _RkHookList
{
  AdwPreferencesGroup parent_instance;

  RkSection *accounts;
  GtkListBox *taps;
  GtkLabel *changes;
  GtkLabel *problem;

  RkModel *model;
  GHashTable *switches; /* by account */
  char *surveyed;       /* the accounts' names */
};

G_DEFINE_FINAL_TYPE (RkHookList, rk_hook_list, ADW_TYPE_PREFERENCES_GROUP)

static char *
describe (const RkSurvey *survey)
{
  char *text = g_strdup (survey->finding);

  if (!survey->can_mend)
    rk_text_add_items (&text, survey->cure, "\n");
  if (!survey->has_entries && survey->cure == NULL)
    rk_text_add_items (&text, survey->plan, "\n");
  for (guint i = 0; i < survey->collisions->len; i++)
    rk_text_add_items (&text, survey->collisions->pdata[i], "\n\n");
  return text;
}

static const char *
name_next_step (const RkSurvey *survey)
{
  if (!survey->has_entries)
    return _ ("Install");
  if (!survey->can_mend)
    return _ ("Remove");
  if (survey->state == RK_HOOKS_MISSING)
    return _ ("Repair");
  return survey->state == RK_HOOKS_UNTRUSTED ? _ ("Trust…") : _ ("Replace…");
}

static void
show_account (RkRow *row, const char *title, const RkSurvey *survey)
{
  g_autofree char *status = describe (survey);
  g_autofree char *install = rk_action_with ("hooks.install", survey->account);
  g_autofree char *remove = rk_action_with ("hooks.remove", survey->account);
  g_autoptr (GMenu) menu = g_menu_new ();
  gboolean has_trouble = survey->cure != NULL || survey->collisions->len > 0;

  g_menu_append (menu, _ ("Remove"), remove);
  rk_row_show (
      row,
      &(RkRowContent){ .icon = has_trouble           ? "dialog-warning-symbolic"
                               : survey->has_entries ? "object-select-symbolic"
                                                     : "action-unavailable-symbolic",
                       .tone = has_trouble           ? "warning"
                               : survey->has_entries ? "success"
                                                     : "dim-label",
                       .title = title,
                       .status = status,
                       .shows_all = TRUE,
                       .button_label = name_next_step (survey),
                       .button_action = survey->has_entries && !survey->can_mend ? remove : install,
                       .menu = survey->can_mend ? G_MENU_MODEL (menu) : NULL });
}

static void
switched_cb (GtkWidget *toggle)
{
  gtk_widget_activate_action (
      toggle, gtk_switch_get_active (GTK_SWITCH (toggle)) ? "hooks.tap" : "hooks.untap", "s",
      g_object_get_data (G_OBJECT (toggle), "account"));
}

static GtkWidget *
add_switch (RkHookList *self, const char *account, const char *title)
{
  /* Translators: the placeholder is an account, such as Claude Code. */
  g_autofree char *label = g_strdup_printf (_ ("Status Line of %s"), title);
  GtkWidget *toggle = g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), label);
  adw_action_row_set_subtitle (row, _ ("Take fresh quota from it. Your own line stays as it is."));
  adw_action_row_add_suffix (row, toggle);
  adw_action_row_set_activatable_widget (row, toggle);
  gtk_list_box_append (self->taps, GTK_WIDGET (row));

  g_object_set_data_full (G_OBJECT (toggle), "account", g_strdup (account), g_free);
  g_signal_connect (toggle, "notify::active", G_CALLBACK (switched_cb), NULL);
  g_hash_table_insert (self->switches, g_strdup (account), toggle);
  return toggle;
}

static void
show_tap (RkHookList *self, const char *title, const RkSurvey *survey)
{
  GtkWidget *toggle = g_hash_table_lookup (self->switches, survey->account);

  if (toggle == NULL)
    toggle = add_switch (self, survey->account, title);
  g_signal_handlers_block_by_func (toggle, switched_cb, NULL);
  gtk_switch_set_active (GTK_SWITCH (toggle), survey->has_tap);
  g_signal_handlers_unblock_by_func (toggle, switched_cb, NULL);
}

static void
news_cb (gpointer widget, const RkHookNews *news)
{
  RkHookList *self = widget;
  const RkState *state = rk_model_get_state (self->model);

  rk_section_begin (self->accounts);
  for (guint i = 0; i < news->surveys->len; i++)
    {
      const RkSurvey *survey = news->surveys->pdata[i];
      const RkAccount *account = rk_state_find_account (state, survey->account);
      g_autofree char *title = account != NULL ? rk_account_get_title (state, account) : NULL;
      RkRow *row = account != NULL ? rk_section_add (self->accounts, account->name) : NULL;

      if (row != NULL)
        show_account (row, title, survey);
      if (row != NULL && survey->can_tap)
        show_tap (self, title, survey);
    }
  rk_section_end (self->accounts);

  gtk_widget_set_visible (GTK_WIDGET (self->taps), g_hash_table_size (self->switches) > 0);
  rk_label_show_text (self->changes, news->changes);
  rk_label_show_text (self->problem, news->failures);
}

static void
survey (RkHookList *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "hooks.survey", "s", "");
}

/* A survey may ask an agent, so it is made only when the accounts have changed. */
static void
update (RkHookList *self)
{
  g_auto (GStrv) names = rk_accounts_list_names (rk_model_get_state (self->model));
  g_autofree char *joined = g_strjoinv (" ", names);
  GtkListBoxRow *row;

  if (g_strcmp0 (joined, self->surveyed) == 0)
    return;
  rk_text_set (&self->surveyed, joined);
  g_hash_table_remove_all (self->switches);
  while ((row = gtk_list_box_get_row_at_index (self->taps, 0)) != NULL)
    gtk_list_box_remove (self->taps, GTK_WIDGET (row));
  survey (self);
}

static void
rk_hook_list_finalize (GObject *object)
{
  RkHookList *self = RK_HOOK_LIST (object);

  g_clear_object (&self->model);
  g_hash_table_unref (self->switches);
  g_free (self->surveyed);
  G_OBJECT_CLASS (rk_hook_list_parent_class)->finalize (object);
}

static void
rk_hook_list_class_init (RkHookListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_hook_list_finalize;
  g_type_ensure (RK_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("hook-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkHookList, accounts);
  gtk_widget_class_bind_template_child (widget_class, RkHookList, taps);
  gtk_widget_class_bind_template_child (widget_class, RkHookList, changes);
  gtk_widget_class_bind_template_child (widget_class, RkHookList, problem);
  gtk_widget_class_bind_template_callback (widget_class, survey);
}

static void
rk_hook_list_init (RkHookList *self)
{
  self->switches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  /* GTK 4.8 shows a group to the children only if the widget had actions before it had them. */
  gtk_widget_insert_action_group (GTK_WIDGET (self), "hooks", NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}

AdwPreferencesGroup *
rk_hook_list_new (RkModel *model)
{
  RkHookList *self = g_object_new (RK_TYPE_HOOK_LIST, NULL);

  self->model = g_object_ref (model);
  rk_hook_actions_add (self, model, news_cb);
  rk_widget_follow (self, model, G_CALLBACK (update));
  return ADW_PREFERENCES_GROUP (self);
}
