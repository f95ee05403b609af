#include "gui/rk-shortcuts-dialog.h"

#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

struct _RkShortcutsDialog
{
  RkDialog parent_instance;

  AdwPreferencesPage *page;
};

G_DEFINE_FINAL_TYPE (RkShortcutsDialog, rk_shortcuts_dialog, RK_TYPE_DIALOG)

/* One with no keys is a heading. */
static const char *const shortcuts[][2] = {
  { N_ ("General") },
  { N_ ("Today"), "<Alt>1" },
  { N_ ("Schedule"), "<Alt>2" },
  { N_ ("Queue"), "<Alt>3" },
  { N_ ("New job or preheat"), "<Control>n" },
  { N_ ("Undo"), "<Control>z" },
  { N_ ("Read quota"), "F5" },
  { N_ ("Check-Up"), "<Control>k" },
  { N_ ("Log"), "<Control>l" },
  { N_ ("Preferences"), "<Control>comma" },
  { N_ ("Main Menu"), "F10" },
  { N_ ("Keyboard Shortcuts"), "<Control>question" },
  { N_ ("Close the window"), "<Control>w <Control>q" },
  { N_ ("Schedule") },
  { N_ ("Go to another time"), "Up Down" },
  { N_ ("Go to another day"), "Left Right" },
  { N_ ("Go to the blocks"), "Tab" },
  { N_ ("Add or edit"), "Return" },
  { N_ ("Move by ten minutes"), "<Shift>Up <Shift>Down" },
  { N_ ("Move by a day"), "<Shift>Left <Shift>Right" },
  { N_ ("Delete"), "Delete" },
  { N_ ("Another week"), "Page_Up Page_Down" },
  { N_ ("Queue") },
  { N_ ("Move a waiting job"), "<Alt>Up <Alt>Down" },
  { N_ ("Queue the draft"), "<Control>Return" },
};

static GtkWidget *
build_row (const char *title, const char *accelerators)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, NULL);
  GtkWidget *keys = g_object_new (GTK_TYPE_BOX, "spacing", 6, "valign", GTK_ALIGN_CENTER, NULL);
  g_auto (GStrv) each = g_strsplit (accelerators, " ", -1);

  for (char **accelerator = each; *accelerator != NULL; accelerator++)
    {
      GdkModifierType modifiers;
      guint key;
      g_autofree char *text = gtk_accelerator_parse (*accelerator, &key, &modifiers)
                                  ? gtk_accelerator_get_label (key, modifiers)
                                  : NULL;

      gtk_box_append (GTK_BOX (keys), g_object_new (GTK_TYPE_LABEL, "label", text, "css-classes",
                                                    (const char *[]){ "key", NULL }, NULL));
    }
  adw_action_row_add_suffix (row, keys);
  return GTK_WIDGET (row);
}

static void
rk_shortcuts_dialog_class_init (RkShortcutsDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("keys-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkShortcutsDialog, page);
}

static void
rk_shortcuts_dialog_init (RkShortcutsDialog *self)
{
  AdwPreferencesGroup *group = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i][1] == NULL)
      {
        group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (shortcuts[i][0]), NULL);
        adw_preferences_page_add (self->page, group);
      }
    else
      adw_preferences_group_add (group, build_row (_ (shortcuts[i][0]), shortcuts[i][1]));
}

void
rk_shortcuts_dialog_present (RkMainWindow *window)
{
  gtk_window_present (rk_dialog_new (RK_TYPE_SHORTCUTS_DIALOG, window));
}
