#include "gui/rk-account-list.h"

#include "agents/rk-agent.h"
#include "core/rk-format.h"
#include "engine/rk-accounts.h"
#include "gui/rk-compat.h"
#include "gui/rk-section.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

struct _RkAccountList
{
  AdwPreferencesGroup parent_instance;

  RkSection *accounts;
  AdwExpanderRow *form;
  AdwComboRow *agent;
  GtkEditable *name;
  GtkEditable *folder;
  GtkLabel *problem;

  RkModel *model;
};

G_DEFINE_FINAL_TYPE (RkAccountList, rk_account_list, ADW_TYPE_PREFERENCES_GROUP)

static void
update (RkAccountList *self)
{
  const RkState *state = rk_model_get_state (self->model);

  rk_section_begin (self->accounts);
  for (guint i = 0; i < state->accounts->len; i++)
    {
      const RkAccount *account = state->accounts->pdata[i];
      g_autofree char *title = rk_account_get_title (state, account);
      g_autofree char *folder = rk_format_folder (account->folder);
      g_autofree char *subtitle = g_strjoin (" · ", folder, account->subscription, NULL);
      g_autofree char *action = rk_action_with ("accounts.ask-to-remove", account->name);
      RkRow *row = rk_section_add (self->accounts, account->name);

      if (row != NULL)
        rk_row_show (row,
                     &(RkRowContent){ .title = title,
                                      .subtitle = subtitle,
                                      .button_label =
                                          rk_accounts_is_default (account) ? NULL : _ ("Remove…"),
                                      .button_action = action });
    }
  rk_section_end (self->accounts);
}

/* @words are its name, agent and folder. */
static gboolean
add_work (RkEngine *engine, gpointer words, GError **error)
{
  return rk_accounts_add (engine, ((GStrv) words)[0], ((GStrv) words)[1], ((GStrv) words)[2],
                          error);
}

static void
add_done (gpointer owner, gpointer words, const GError *error)
{
  RkAccountList *self = owner;

  rk_widget_flag (self->form, self->problem, error != NULL ? error->message : NULL);
  if (error != NULL)
    return;
  gtk_editable_set_text (self->name, "");
  gtk_editable_set_text (self->folder, "");
  adw_expander_row_set_expanded (self->form, FALSE);
}

static void
add_cb (RkAccountList *self)
{
  static const RkOperation operation = { add_work, add_done, (GDestroyNotify) g_strfreev };
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->name)));
  g_autofree char *folder = rk_path_from_typed (gtk_editable_get_text (self->folder));

  if (!g_path_is_absolute (folder))
    rk_widget_flag (self->form, self->problem,
                    _ ("Give the whole path of the config folder, such as ~/.claude-work."));
  else
    rk_model_run (self->model, &operation, self,
                  g_strdupv ((char *[]){
                      name, (char *) rk_agents[adw_combo_row_get_selected (self->agent)]->name,
                      folder, NULL }));
}

static void
folder_chosen_cb (gpointer self, const char *path)
{
  g_autofree char *folder = rk_format_folder (path);

  gtk_editable_set_text (RK_ACCOUNT_LIST (self)->folder, folder);
}

static void
browse_cb (RkAccountList *self)
{
  rk_compat_choose (self, RK_CHOOSE_FOLDER, _ ("Config Folder"), NULL, folder_chosen_cb);
}

static gboolean
remove_work (RkEngine *engine, gpointer name, GError **error)
{
  return rk_accounts_remove (engine, name, error);
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  static const RkOperation operation = { remove_work, NULL, g_free };

  rk_model_run (RK_ACCOUNT_LIST (widget)->model, &operation, NULL,
                g_variant_dup_string (name, NULL));
}

static void
ask_to_remove_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  g_autofree char *heading =
      g_strdup_printf (_ ("Remove “%s”?"), g_variant_get_string (name, NULL));

  rk_compat_ask (
      widget, heading,
      _ ("Rekindle removes its hooks there, and forgets the account and its finished jobs. The "
         "login and the sessions are left alone."),
      (RkAnswer[]){ { _ ("_Cancel") }, { _ ("_Remove"), "accounts.remove", name, TRUE }, { 0 } });
}

static void
rk_account_list_finalize (GObject *object)
{
  g_clear_object (&RK_ACCOUNT_LIST (object)->model);
  G_OBJECT_CLASS (rk_account_list_parent_class)->finalize (object);
}

static void
rk_account_list_class_init (RkAccountListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_account_list_finalize;
  gtk_widget_class_install_action (widget_class, "accounts.ask-to-remove", "s", ask_to_remove_cb);
  gtk_widget_class_install_action (widget_class, "accounts.remove", "s", remove_cb);
  g_type_ensure (RK_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("account-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkAccountList, accounts);
  gtk_widget_class_bind_template_child (widget_class, RkAccountList, form);
  gtk_widget_class_bind_template_child (widget_class, RkAccountList, agent);
  gtk_widget_class_bind_template_child (widget_class, RkAccountList, name);
  gtk_widget_class_bind_template_child (widget_class, RkAccountList, folder);
  gtk_widget_class_bind_template_child (widget_class, RkAccountList, problem);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
  gtk_widget_class_bind_template_callback (widget_class, browse_cb);
}

static void
rk_account_list_init (RkAccountList *self)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  gtk_widget_init_template (GTK_WIDGET (self));
  for (const RkAgent *const *agent = rk_agents; *agent != NULL; agent++)
    gtk_string_list_append (titles, (*agent)->title);
  adw_combo_row_set_model (self->agent, G_LIST_MODEL (titles));
}

AdwPreferencesGroup *
rk_account_list_new (RkModel *model)
{
  RkAccountList *self = g_object_new (RK_TYPE_ACCOUNT_LIST, NULL);

  self->model = g_object_ref (model);
  rk_widget_follow (self, model, G_CALLBACK (update));
  return ADW_PREFERENCES_GROUP (self);
}
