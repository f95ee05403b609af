#include "gui/rk-setting-row.h"

#include "core/rk-text.h"
#include "engine/rk-configure.h"
#include "gui/rk-dialog.h"
#include "gui/rk-toast.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

typedef struct
{
  RkModel *model;
  RkSetting setting;
  GtkWidget *control; /* may be the row itself */
  GStrv values;       /* of a choice */
  char *shown;
  int n_saves;
  gboolean is_filling;
} Binding;

typedef struct
{
  RkSetting setting;
  char *value;
} Save;

static Binding *
get_binding (gpointer row)
{
  return g_object_get_data (row, "rk-binding");
}

static void
free_binding (gpointer data)
{
  Binding *binding = data;

  g_object_unref (binding->model);
  g_strfreev (binding->values);
  g_free (binding->shown);
  g_free (binding);
}

/* Only a value that has changed is filled in, so that what is being typed stays. */
static void
update (GtkWidget *row)
{
  Binding *self = get_binding (row);
  const RkSettings *settings = &rk_model_get_state (self->model)->settings;
  const char *value = rk_settings_get (settings, self->setting);

  if (self->n_saves > 0 || g_strcmp0 (self->shown, value) == 0)
    return;
  rk_text_set (&self->shown, value);
  self->is_filling = TRUE;
  if (GTK_IS_SWITCH (self->control))
    gtk_switch_set_active (GTK_SWITCH (self->control), g_str_equal (value, "yes"));
  else if (GTK_IS_SPIN_BUTTON (self->control))
    gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->control),
                               rk_settings_get_number (settings, self->setting));
  else if (self->values != NULL)
    adw_combo_row_set_selected (ADW_COMBO_ROW (row),
                                rk_text_index ((const char *const *) self->values, value));
  else
    gtk_editable_set_text (GTK_EDITABLE (row), value);
  self->is_filling = FALSE;
}

/* NULL stands for the default. */
static char *
read_value (Binding *self)
{
  const char *text;

  if (GTK_IS_SWITCH (self->control))
    return g_strdup (gtk_switch_get_active (GTK_SWITCH (self->control)) ? "yes" : "no");
  if (GTK_IS_SPIN_BUTTON (self->control))
    return g_strdup_printf ("%d",
                            gtk_spin_button_get_value_as_int (GTK_SPIN_BUTTON (self->control)));
  if (self->values != NULL)
    return g_strdup (self->values[adw_combo_row_get_selected (ADW_COMBO_ROW (self->control))]);
  text = gtk_editable_get_text (GTK_EDITABLE (self->control));
  if (*text == '\0')
    return NULL;
  return g_str_has_suffix (rk_setting_key (self->setting), ".path") ? rk_path_from_typed (text)
                                                                    : g_strdup (text);
}

static void
free_save (gpointer data)
{
  g_free (((Save *) data)->value);
  g_free (data);
}

static gboolean
save_work (RkEngine *engine, gpointer data, GError **error)
{
  return rk_configure (engine, ((Save *) data)->setting, ((Save *) data)->value, error);
}

static void
save_done (gpointer row, gpointer data, const GError *error)
{
  Binding *self = get_binding (row);
  GtkRoot *dialog = gtk_widget_get_root (row);

  self->n_saves--;
  rk_widget_flag (row, NULL, error != NULL ? error->message : NULL);
  if (error != NULL && dialog != NULL)
    rk_toast_tell (rk_dialog_get_window (dialog), error->message);
  if (error == NULL || !ADW_IS_ENTRY_ROW (row))
    g_clear_pointer (&self->shown, g_free);
  if (error == NULL && ADW_IS_ENTRY_ROW (row))
    rk_model_look (self->model, NULL, 0);
  update (row);
}

static void
changed_cb (GtkWidget *row)
{
  static const RkOperation operation = { save_work, save_done, free_save, .keeps_order = TRUE };
  Binding *self = get_binding (row);
  Save save = { self->setting };

  if (self->is_filling || gtk_widget_get_root (row) == NULL)
    return;
  save.value = read_value (self);
  self->n_saves++;
  rk_model_run (self->model, &operation, row, g_memdup2 (&save, sizeof save));
}

static GtkWidget *
build_choice (Binding *self, const RkOption *options)
{
  g_autoptr (GStrvBuilder) values = g_strv_builder_new ();
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  for (; options->value != NULL; options++)
    {
      g_strv_builder_add (values, options->value);
      gtk_string_list_append (labels, options->label != NULL ? _ (options->label) : options->value);
    }
  self->values = g_strv_builder_end (values);
  self->control = g_object_new (ADW_TYPE_COMBO_ROW, "model", labels, NULL);
  rk_combo_row_keep_value_whole (ADW_COMBO_ROW (self->control));
  g_signal_connect (self->control, "notify::selected", G_CALLBACK (changed_cb), NULL);
  return self->control;
}

static GtkWidget *
build_around (Binding *self, GtkWidget *control, const char *signal)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "activatable-widget", control, NULL);

  self->control = control;
  gtk_widget_set_valign (control, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), control);
  g_signal_connect_swapped (control, signal, G_CALLBACK (changed_cb), row);
  return row;
}

GtkWidget *
rk_setting_row_new (RkModel *model, RkSetting setting, const char *title, const RkOption *options)
{
  Binding *self = g_new0 (Binding, 1);
  GtkWidget *row;
  int least;
  int most;

  self->model = g_object_ref (model);
  self->setting = setting;
  if (options != NULL && g_str_equal (options[0].value, "yes") && options[2].value == NULL)
    row = build_around (self, gtk_switch_new (), "notify::active");
  else if (options != NULL)
    row = build_choice (self, options);
  else if (rk_setting_get_range (setting, &least, &most))
    {
      row = build_around (self, gtk_spin_button_new_with_range (least, most, 1), "value-changed");
      rk_spin_button_ignore_wheel (GTK_SPIN_BUTTON (self->control));
    }
  else
    {
      row = self->control = g_object_new (ADW_TYPE_ENTRY_ROW, "show-apply-button", TRUE, NULL);
      g_signal_connect (row, "apply", G_CALLBACK (changed_cb), NULL);
    }

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
  rk_widget_set_label (self->control, title);
  if (ADW_IS_ACTION_ROW (row))
    adw_action_row_set_subtitle (ADW_ACTION_ROW (row), rk_setting_summary (setting));
  g_object_set_data_full (G_OBJECT (row), "rk-binding", self, free_binding);
  rk_widget_follow (row, model, G_CALLBACK (update));
  return row;
}
