#include "gui/rk-compat.h"

#include "gui/rk-widgets.h"

#if ADW_CHECK_VERSION(1, 5, 0)
#define ALERT(function) adw_alert_dialog_##function
#define ALERT_TYPE ADW_TYPE_ALERT_DIALOG
#define ABOUT_TYPE ADW_TYPE_ABOUT_DIALOG
#else
#define ALERT(function) adw_message_dialog_##function
#define ALERT_TYPE ADW_TYPE_MESSAGE_DIALOG
#define ABOUT_TYPE ADW_TYPE_ABOUT_WINDOW
#endif

typedef struct
{
  GtkWidget *widget;
  RkChooserKind kind;
  RkChosenFunc func;
} Choice;

static void
present (gpointer dialog, GtkWidget *parent)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  adw_dialog_present (dialog, parent);
#else
  gtk_window_set_transient_for (dialog, GTK_WINDOW (gtk_widget_get_root (parent)));
  gtk_window_set_destroy_with_parent (dialog, TRUE);
  gtk_window_present (dialog);
#endif
}

/* Takes over @file, which may be NULL. */
static void
finish_choice (Choice *choice, GFile *file)
{
  if (file != NULL && g_file_peek_path (file) != NULL && gtk_widget_get_realized (choice->widget))
    choice->func (choice->widget, g_file_peek_path (file));
  g_clear_object (&file);
  g_object_unref (choice->widget);
  g_free (choice);
}

#if GTK_CHECK_VERSION(4, 10, 0)

static void
chosen_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  GFile *(*const finish[]) (GtkFileDialog *, GAsyncResult *,
                            GError **) = { gtk_file_dialog_open_finish, gtk_file_dialog_save_finish,
                                           gtk_file_dialog_select_folder_finish };

  finish_choice (data, finish[((Choice *) data)->kind](GTK_FILE_DIALOG (source), result, NULL));
}

static void
begin_choice (Choice *choice, GtkWindow *window, const char *title, const char *suggested_name)
{
  void (*const begin[]) (GtkFileDialog *, GtkWindow *, GCancellable *, GAsyncReadyCallback,
                         gpointer) = { gtk_file_dialog_open, gtk_file_dialog_save,
                                       gtk_file_dialog_select_folder };
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();

  gtk_file_dialog_set_title (dialog, title);
  gtk_file_dialog_set_initial_name (dialog, suggested_name);
  begin[choice->kind](dialog, window, NULL, chosen_cb, choice);
}

#else

static void
chosen_cb (GtkFileChooser *chooser, int response, Choice *choice)
{
  finish_choice (choice,
                 response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL);
  g_object_unref (chooser);
}

static void
begin_choice (Choice *choice, GtkWindow *window, const char *title, const char *suggested_name)
{
  static const GtkFileChooserAction actions[] = { GTK_FILE_CHOOSER_ACTION_OPEN,
                                                  GTK_FILE_CHOOSER_ACTION_SAVE,
                                                  GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER };
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (title, window, actions[choice->kind], NULL, NULL);

  if (suggested_name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), suggested_name);
  g_signal_connect (chooser, "response", G_CALLBACK (chosen_cb), choice);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

#endif

void
rk_compat_ask (GtkWidget *parent, const char *heading, const char *body, const RkAnswer *answers)
{
  gpointer dialog =
      g_object_new (ALERT_TYPE, "heading", heading, "body", body, "close-response", "()", NULL);

  for (const RkAnswer *answer = answers; answer->label != NULL; answer++)
    {
      g_autoptr (GVariant) target =
          answer->target != NULL ? g_variant_ref_sink (answer->target) : NULL;
      g_autofree char *response = answer->action != NULL
                                      ? g_action_print_detailed_name (answer->action, target)
                                      : g_strdup ("()");

      ALERT (add_response) (dialog, response, answer->label);
      if (answer->is_destructive)
        ALERT (set_response_appearance) (dialog, response, ADW_RESPONSE_DESTRUCTIVE);
    }
  /* The id of a response is its action, with the target in it. */
  g_signal_connect_object (dialog, "response", G_CALLBACK (rk_widget_activate), parent,
                           G_CONNECT_SWAPPED);
  present (dialog, parent);
}

void
rk_compat_show_about (GtkWidget *parent, const char *first_property, ...)
{
  va_list arguments;

  va_start (arguments, first_property);
  present (g_object_new_valist (ABOUT_TYPE, first_property, arguments), parent);
  va_end (arguments);
}

void
rk_compat_close_dialogs (AdwApplicationWindow *window)
{
#if ADW_CHECK_VERSION(1, 5, 0)
  g_autoptr (GListModel) dialogs = adw_application_window_get_dialogs (window);

  for (guint i = g_list_model_get_n_items (dialogs); i-- > 0;)
    {
      g_autoptr (AdwDialog) dialog = g_list_model_get_item (dialogs, i);

      adw_dialog_force_close (dialog);
    }
#endif
}

void
rk_compat_choose (gpointer widget, RkChooserKind kind, const char *title,
                  const char *suggested_name, RkChosenFunc func)
{
  Choice *choice = g_new (Choice, 1);

  *choice = (Choice){ g_object_ref (widget), kind, func };
  begin_choice (choice, GTK_WINDOW (gtk_widget_get_root (widget)), title, suggested_name);
}

GdkRGBA
rk_compat_get_color (GtkWidget *widget)
{
  GdkRGBA color;

#if GTK_CHECK_VERSION(4, 10, 0)
  gtk_widget_get_color (widget, &color);
#else
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
#endif
  return color;
}

void
rk_compat_announce (GtkWidget *widget, const char *message)
{
#if GTK_CHECK_VERSION(4, 14, 0)
  gtk_accessible_announce (GTK_ACCESSIBLE (widget), message,
                           GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
#endif
}
